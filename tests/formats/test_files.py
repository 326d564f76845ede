"""A failed export leaves an existing file whole."""

import resource
import signal
import time

import pytest
from processes import command

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("suffix", [".gif", ".mp4", ".pdf", ".pptx", ".html"])
def test_a_full_disk_leaves_the_old_file(suffix, tmp_path):
    (old := tmp_path / f"em{suffix}").write_text("old")
    process = command(
        "animate", "textbook", "-k", 1, "--size", "640x360", "-o", old, limit=(resource.RLIMIT_FSIZE, 8000)
    )
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", [".mp4", ".pdf"])
def test_ctrl_c_leaves_the_old_file(suffix, tmp_path):
    (old := tmp_path / f"em{suffix}").write_text("old")
    process = command("animate", "-o", old)
    while not any(tmp_path.glob(".*.part")):
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.5)  # into the drawing
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].strip() == "emviz: interrupted"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
