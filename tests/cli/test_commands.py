"""The command line."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image

import emviz
from emviz.engine import Snapshot
from emviz.fitting.search.multistart import Multistart


@pytest.fixture
def no_em(monkeypatch):
    """A search, or the first E-step of a run, fails the test."""
    then = Snapshot.then

    def then_unless_e(self, phase, **more):
        if phase == "E":
            pytest.fail("EM has begun")
        return then(self, phase, **more)

    monkeypatch.setattr(Snapshot, "then", then_unless_e)
    monkeypatch.setattr(Multistart, "__init__", lambda *_, **__: pytest.fail("EM has begun"))


def test_animate(command):
    status, out, err = command("animate faithful -k 2 -o f.gif --size 480x270 --speed 4")
    assert (status, err) == (0, "")
    for line in (
        "columns   eruptions, waiting",
        "k         2",
        "log L     -1130.264",
        "converged",
        "f.gif (",
    ):
        assert line in out
    with Image.open("f.gif") as gif:
        assert gif.size == (480, 270)
        assert gif.n_frames > 10


@pytest.mark.parametrize(("name", "magic"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_plot(command, tmp_path, name, magic):
    assert command(f"plot iris -k 3 --step 2 --dims 2,3 -o {name}")[0] == 0
    assert (tmp_path / name).read_bytes().startswith(magic)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("", lambda: emviz.grow("article", rule="squared")),
        ("--rule squared --R 0.6 --m0 250", lambda: emviz.grow("article", rule="squared", R=0.6, m0=250)),
        ("article --max-k 2 --max-iter 4", lambda: emviz.grow("article", max_k=2, max_iter=4)),
        (
            "iris -k 2 --start random --seed 5 --delta 0.1 --columns 0,1",
            lambda: emviz.fit(emviz.load("iris", columns=[0, 1]), 2, start="random", seed=5, delta=0.1),
        ),
    ],
)
def test_fit_gives_what_python_gives(command, line, call):
    result, run = json.loads(command(f"fit {line} --json")[1]), call()
    assert (result["log_likelihood"], result["stop"]) == (run.log_likelihood, run.stop)
    assert result["covariances"] == run.mixture.covariances.tolist()


def test_the_summary_admits_a_stage_that_was_cut_short(command):
    assert "had not converged after 3 iterations" in command("fit --max-iter 3")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("animate --R 1.5", "R must be above 0 and below 1"),
        ("animate --R abc", "not a valid float"),
        ("animate two.csv -k 3", "only 2 distinct points; choose k of at most 2"),
        ("animate inf.csv", "line 3, column 'b' is infinity; remove"),
        ("animate missing.csv", "there is no file 'missing.csv'"),
        ("animate .", "is a folder"),
        ("animate faithfull", "one of article"),
        ("animate -o nowhere/em.gif", "there is no folder 'nowhere'; create it"),
        ("animate -o em.avi", "the suffix '.avi' is unknown here; end the file name with one of .gif"),
        ("plot -o em", "has no suffix"),
        ("animate -k 2 --m0 5", "--m0 is for sequential EM, and -k asks for basic EM"),
        ("animate --seed 1", "--seed is for basic EM; add -k"),
        ("animate -k 21", "can show 20 components"),
        ("animate --size big", "such as 1280x720"),
        ("animate --speed 0", "speed must be"),
        ("animate --dims x,z", "no column 'z'"),
        ("animate --colour", "No such option"),
        ("dance", "No such command"),
    ],
)
def test_bad_input_gets_one_line_before_any_fitting(command, tmp_path, no_em, line, message):
    (tmp_path / "two.csv").write_text("a,b\n" + "1,2\n3,4\n" * 5)
    (tmp_path / "inf.csv").write_text("a,b\n1,2\n3,inf\n")
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["inf.csv", "two.csv"]


@pytest.mark.parametrize("line", ["fit", "fit faithful", "fit faithful -k 2", "select faithful"])
def test_a_fit_that_begins_is_noticed(command, no_em, line):
    with pytest.raises(pytest.fail.Exception, match="EM has begun"):
        command(line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plot wide.csv -k 1 --dims 900", "'p4', …, 'p199' (200 in all), or an index from 0 to 199"),
        (
            "fit wide.csv -k 1 --held-out other.csv",
            "(200 in all); give them the same names, beginning with p77",
        ),
        ("fit wide.csv -k 1 --columns p0", "columns left out: p1, p2, p3, p4, p5, …, p199 (199 in all)"),
    ],
)
def test_the_names_of_many_columns_are_not_all_listed(command, tmp_path, line, message):
    header = ",".join(f"p{n}" for n in range(200))
    rows = "".join(",".join([f"{n}.5"] * 200) + "\n" for n in range(6))
    (tmp_path / "wide.csv").write_text(f"{header}\n{rows}")
    (tmp_path / "other.csv").write_text(f"{header.replace('p77', 'q77')}\n{rows}")
    _, out, err = command(f"{line} --family VVI")
    assert message in out + err
    assert "p100" not in out + err


@pytest.mark.parametrize("name", ["", "animate", "plot", "fit"])
def test_help_has_examples(command, name):
    assert f"python -m emviz {name}" in command(f"{name} --help")[1]


@pytest.mark.slow
def test_a_console_without_greek_letters():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    line = [sys.executable, "-m", "emviz", "fit", "faithful", "-k", "2"]
    assert b"converged" in subprocess.run(line, env=environment, capture_output=True, check=True).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar(tmp_path):
    import pty
    import termios

    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    line = [sys.executable, "-m", "emviz", "animate", "faithful", "-k", "1", "--size", "320x180"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        shown = os.read(reader, 4096)
    os.close(reader)
    assert b"Drawing" in shown


def test_a_story_a_picture_and_held_out_points(command):
    small = "--size 320x180 --speed 8"
    assert "9.5" in command(f"animate tilted --story {small}")[1]
    assert "eruptions, waiting" in command(f"animate faithful -k 2 --story -o story.html {small}")[1]
    Image.radial_gradient("L").resize((40, 30)).save("moon.png")
    assert "columns   grey" in command(f"animate moon.png -k 2 --max-iter 3 {small}")[1]
    printed = json.loads(command("select faithful -k 1-3 --held-out 0.5 --criterion held_out --json")[1])
    assert printed["held_out"] == max(model["held_out"] for model in printed["models"])
    assert printed["m"] == 136


def test_other_densities_and_known_labels(command, tmp_path):
    out = command("fit coins -k 2 --start 6,5 --fixed weights --delta 0 --max-iter 10")[1]
    assert "0.796744" in out
    assert "density   binomial" in out
    labels = ["low", "", "-1", "", "high", ""]
    rows = [f"{x},{label}" for x, label in zip([1, 2, 0, 9, 12, 11] * 3, labels * 3, strict=True)]
    (tmp_path / "calls.csv").write_text("\n".join(["calls,kind", *rows]))
    printed = json.loads(command("fit calls.csv -k 2 --density poisson --known kind --json")[1])
    assert printed["labels"] == [1, 1, 1, 0, 0, 0] * 3
    assert json.loads(command("fit outliers -k 3 --noise --prior --json")[1])["noise"] > 0.1
