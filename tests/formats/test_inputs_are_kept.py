"""No output replaces a file that was read."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import emviz


@pytest.fixture(autouse=True)
def photograph(tmp_path, monkeypatch):
    """The same picture under three names. It must be as it was when the test ends."""
    monkeypatch.chdir(tmp_path)
    path = Path("mine.png")
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (6, 8, 3), dtype=np.uint8)).save(path)
    before = path.read_bytes()
    Path("link.gif").symlink_to(path)
    Path("link.html").hardlink_to(path)
    yield
    assert path.read_bytes() == Path("link.html").read_bytes() == before


@pytest.mark.parametrize(
    "line",
    [
        "plot mine.png -k 2 -o mine.png",
        "plot mine.png -k 2 -o ./mine.png",
        "plot photo -k 2 --held-out mine.png -o mine.png",
        "select mine.png -o mine.png",
        "animate mine.png -k 2 -o link.gif",
        "page mine.png -k 2 -o link.html",
    ],
)
def test_the_command_line_refuses(command, line):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert "is an input" in err


@pytest.mark.parametrize(
    "save",
    [
        lambda run: emviz.plot(run).savefig("mine.png"),
        lambda run: emviz.plot(run).savefig("mine"),
        lambda run: emviz.animate(run).save("link.gif"),
    ],
)
def test_python_refuses(save):
    with pytest.raises(ValueError, match="is an input"):
        save(emviz.fit("mine.png", 2))


def test_marks_do_not_replace_a_hand_in(command):
    (hand_in := Path("ada.py")).write_text("pass")
    Path("marks.csv").symlink_to(hand_in)
    assert "is an input" in command("check ada.py -o marks.csv")[2]
    assert hand_in.read_text() == "pass"
