"""A failed export leaves an existing file whole."""

import os
import resource
import signal
import time
from itertools import product

import matplotlib.path
import pytest
from processes import command

from emviz.cli import main
from emviz.formats.files import ANIMATIONS, STILLS, replacing

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("verb", "suffix"), [*product(["animate"], ANIMATIONS), *product(["plot"], STILLS)])
def test_a_full_disk_leaves_the_old_file(verb, suffix, tmp_path):
    (old := tmp_path / f"em{suffix}").write_text("old")
    process = command(
        verb, "textbook", "-k", 1, "--size", "640x360", "-o", old, limit=(resource.RLIMIT_FSIZE, 8000)
    )
    assert len(process.communicate()[1].splitlines()) == 1
    assert process.returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", [".mp4", ".pdf"])
def test_ctrl_c_leaves_the_old_file(suffix, tmp_path):
    (old := tmp_path / f"em{suffix}").write_text("old")
    process = command("animate", "-o", old, start_new_session=True)
    while not any(tmp_path.glob(".*.part")):
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.5)  # into the drawing
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does, so that ffmpeg gets it too
    assert process.communicate()[1].strip() == "emviz: interrupted"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("verb", ["animate", "plot"])
def test_ctrl_c_in_the_middle_of_a_pdf_object_is_still_an_interrupt(verb, tmp_path, monkeypatch, capsys):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(matplotlib.path.Path, "get_extents", interrupt)  # a marker is reserved, and unwritten
    (old := tmp_path / "em.pdf").write_text("old")
    with pytest.raises(SystemExit, match="130"):
        main([verb, "textbook", "-o", str(old)])
    assert capsys.readouterr().err.strip() == "emviz: interrupted"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_save_after_ctrl_c_reports_its_own_error(tmp_path):
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        with pytest.raises(OSError, match="full"), replacing(tmp_path / "em.gif"):
            raise OSError("the disk is full") from None
