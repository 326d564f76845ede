"""GIFs, decoded again."""

import base64
import io
import struct

import nbformat
import numpy as np
import pytest
from awkward import LONG, RUNS
from IPython.core.formatters import DisplayFormatter
from nbconvert import HTMLExporter
from PIL import Image, ImageSequence
from reading import scene, subject

import emviz
from emviz.formats import files
from emviz.formats.patches import in_ticks
from emviz.painters.raster import FrameRenderer
from emviz.scene.timeline import timeline


def decoded(path):
    with Image.open(path) as gif:
        for frame in ImageSequence.Iterator(gif):
            yield np.asarray(frame.convert("RGB")), frame.info["duration"]


def colour_tables(data):
    """How many palettes a GIF holds, by walking its blocks."""
    tables, at = 1, 13 + 3 * 2 ** ((data[10] & 7) + 1)
    while data[at] != 0x3B:
        if data[at] == 0x2C:
            local = data[at + 9] >> 7
            tables += local
            at += 9 + local * 3 * 2 ** ((data[at + 9] & 7) + 1)
        at += 2
        while data[at]:
            at += data[at] + 1
        at += 1
    return tables


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    animation = emviz.animate(emviz.fit("faithful", 2))
    return animation, animation.save(tmp_path_factory.mktemp("film") / "em.gif")


@pytest.mark.parametrize("speed", [0.1, 1, 10])
def test_every_delay_is_one_that_browsers_keep(speed):
    frames = timeline(scene(RUNS["squared"]()), speed)
    timed = in_ticks(frames)
    assert all(milliseconds >= 20 and milliseconds % 10 == 0 for _, milliseconds in timed)
    assert sum(time for _, time in timed) / 1000 == pytest.approx(sum(time for _, time in frames), abs=0.01)
    assert timed[-1][0].closing


def test_the_gif_loops_with_one_palette(film):
    data = film[1].read_bytes()
    assert data[:6] == b"GIF89a"
    assert struct.unpack("<HH", data[6:10]) == (1280, 720)
    assert b"NETSCAPE2.0\x03\x01\x00\x00" in data
    assert colour_tables(data) == 1


@pytest.mark.slow
def test_the_gif_shows_the_timeline_and_never_shimmers(film):
    animation, path = film
    shown = subject(animation.run)
    drawing, renderer, pictures = shown.drawing(), FrameRenderer(), decoded(path)
    left, before = 0, None
    for moment, milliseconds in in_ticks(timeline(shown.lead)):
        if not left:  # frames that look the same are merged
            picture, left = next(pictures)
        left -= milliseconds
        assert left >= 0
        truth = renderer.render(drawing.picture(moment))[..., :3].copy()
        assert np.abs(picture - truth.astype(np.int16)).max() < 64
        for flat in ((255, 255, 255), (0, 0x72, 0xB2), (0xF2, 0xF3, 0xF5)) if moment.t == 1 else ():
            assert (picture[(truth == flat).all(axis=2)] == flat).all()
        if before:
            assert not ((picture != before[0]).any(axis=2) & (truth == before[1]).all(axis=2)).any()
        before = picture, truth
    assert (left, next(pictures, None)) == (0, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        RUNS["squared"],
        LONG["5000 iterations"],
        lambda: emviz.grow(np.random.default_rng(0).uniform(size=(2500, 2)), rule="article", max_iter=15),
    ],
    ids=["default", "5000 iterations", "20 stages on many points"],
)
def test_a_gif_is_at_most_4_MB(make, tmp_path):
    path = emviz.animate(make()).save(tmp_path / "em.gif")
    assert path.stat().st_size <= 4_000_000
    assert 6000 <= sum(duration for _, duration in decoded(path)) <= 45_000


@pytest.mark.slow
def test_an_animation_plays_in_a_notebook_and_in_its_export(film):
    animation, path = film
    bundle, _ = DisplayFormatter().format(animation)
    source = base64.b64encode(bundle["image/png"]).decode()
    output = nbformat.v4.new_output("execute_result", bundle | {"image/png": source})
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    assert (
        f'src="data:image/png;base64,{source}'
        in HTMLExporter(sanitize_html=True).from_notebook_node(notebook)[0]
    )

    with Image.open(io.BytesIO(bundle["image/png"])) as png:
        still = np.asarray(png.convert("RGB"))
        for n, (picture, milliseconds) in enumerate(decoded(path), 1):
            png.seek(n)
            assert (np.asarray(png.convert("RGB")) == picture).all()
            assert png.info["duration"] == milliseconds
        assert (png.n_frames, png.info["loop"]) == (n + 1, 0)
    assert (still == picture).all()


@pytest.mark.parametrize("failure", [OSError("No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file(film, tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    path = tmp_path / "em.gif"
    path.write_text("the old one")
    monkeypatch.setattr(files.os, "fsync", fail)
    with pytest.raises(type(failure)):
        film[0].save(path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("em.gif", "the old one")]


def test_saving_over_a_link_keeps_the_link_and_the_permissions(film, tmp_path):
    target, link = tmp_path / "real.gif", tmp_path / "link.gif"
    target.touch(0o600)
    link.symlink_to(target)
    film[0].save(link)
    assert link.is_symlink()
    assert target.read_bytes() == film[1].read_bytes()
    assert target.stat().st_mode & 0o777 == 0o600
