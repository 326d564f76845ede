"""The gallery: its list, its index and its folder."""

import re
from pathlib import Path

import pytest
from PIL import Image

import emviz
from emviz import cli
from emviz.gallery.building import SIGNS, index
from emviz.gallery.entries import SECTIONS

FOLDER = Path(__file__).parents[2] / "gallery"
ENTRIES = [entry for section in SECTIONS for entry in section.entries]


def test_every_figure_of_both_articles_is_listed():
    numbers = [int(found[1]) for entry in ENTRIES if (found := re.match(r"Figure (\d+)\.", entry.heading))]
    assert numbers == [*range(1, 6), *range(7, 18)]
    assert {"figure-05.gif", "sequential.gif", "histogram.png", "fifteen-points.png", "iris.png"} <= {
        e.file for e in ENTRIES
    }


def test_figures_7_to_17_come_from_one_run_that_ends_at_four():
    names = {"emviz": emviz}
    exec(SECTIONS[1].setup, names)
    run = names["run"]
    assert (run.settings.rule, run.settings.R, run.settings.m0, run.mixture.k) == ("squared", 0.6, 133, 4)
    stage = run.stage(2)
    assert [s.delta_g for s in stage] == [s.delta_g for s in run if s.stage == 2 and s.phase != "flag"]
    assert (stage[0].phase, stage[1].iteration, stage.stop) == ("start", 1, "converged")


def test_the_committed_folder_is_complete_and_small():
    assert (FOLDER / "README.md").read_text("utf-8") == index()
    kept = [path for path in FOLDER.iterdir() if path.suffix != ".html"]
    assert {path.name for path in kept} == {"README.md", *(entry.file for entry in ENTRIES)}
    assert sum(path.stat().st_size for path in kept) < 15e6


@pytest.mark.slow
def test_the_command_builds_every_picture(tmp_path):
    cli.main(["gallery", str(tmp_path / "new")])
    shown = re.findall(r"!\[.*\]\((.*)\)", (tmp_path / "new" / "README.md").read_text("utf-8"))
    assert shown == [entry.file for entry in ENTRIES if not entry.page]
    for name in shown:
        with Image.open(tmp_path / "new" / name) as picture:
            assert picture.size == ((800, 450) if name == "missing.gif" else (1280, 720))
    links = re.findall(r'href="(?!http|data:)([^"]+)"', (tmp_path / "new" / "index.html").read_text("utf-8"))
    assert set(links) == {"explorer.html", "worksheet.html", *shown}
    assert {path.name for path in (tmp_path / "new").iterdir()} == {
        *links,
        "index.html",
        "README.md",
        "worksheet.md",
    }
    for name, sign in SIGNS.items():  # so it can be built again in the same folder
        assert (tmp_path / "new" / name).read_text("utf-8").startswith(sign)


@pytest.mark.parametrize("name", ["README.md", "index.html", "explorer.html"])
def test_another_index_or_page_is_never_overwritten(name, tmp_path):
    (tmp_path / name).write_text("# My course")
    with pytest.raises(SystemExit):
        cli.main(["gallery", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["# My course"]


@pytest.mark.parametrize("name", SIGNS)
def test_an_index_that_only_quotes_the_gallerys_is_not_overwritten(name, tmp_path):
    (tmp_path / name).write_text(mine := f"My course\n\n#{SIGNS[name]}")
    with pytest.raises(SystemExit):
        cli.main(["gallery", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == [mine]
