"""Pictures as data."""

import struct
import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

import emviz
from emviz.scene.geometry.paints import paints

COLOURS = np.random.default_rng(0).integers(0, 256, (6, 8, 3), dtype=np.uint8)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "P"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_read_as_a_viewer_shows_it(tmp_path, mode, orientation):
    (exif := Image.Exif())[0x0112] = orientation
    Image.fromarray(COLOURS).convert(mode).save(path := tmp_path / "IMG.PNG", exif=exif)
    with Image.open(path) as stored:
        expected = np.asarray(ImageOps.exif_transpose(stored).convert("L" if "L" in mode else "RGB"))
    data = emviz.load(path)
    assert data.pixels.shape == expected.shape[:2]
    assert_array_equal(data.points.reshape(expected.shape), expected)
    assert data.columns == (("grey",) if "L" in mode else ("red", "green", "blue"))


def test_transparent_pixels_are_no_points(tmp_path):
    opaque = COLOURS[..., 0] > 90
    Image.fromarray(np.dstack([COLOURS, 255 * opaque]).astype(np.uint8)).save(tmp_path / "logo.png")
    data = emviz.load(tmp_path / "logo.png")
    assert_array_equal(data.pixels, opaque)
    assert_array_equal(data.points, COLOURS[opaque])


DEEP = np.random.default_rng(0).integers(0, 2**16, (6, 8, 4)).astype(np.uint16)


def deep_png(samples):
    """A PNG of 16 bits, which Pillow cannot write in colour."""

    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    height, width, channels = samples.shape
    header = struct.pack(">IIBBBBB", width, height, 16, {1: 0, 2: 4, 3: 2, 4: 6}[channels], 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in samples)
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


@pytest.mark.parametrize(("channels", "colours"), [(1, 1), (2, 1), (3, 3), (4, 3)])
def test_sixteen_bits_keep_their_levels(tmp_path, channels, colours):
    samples = DEEP[..., :channels].copy()
    samples[..., colours:] = 2**16 - 1  # opaque
    (tmp_path / "scan.png").write_bytes(deep_png(samples))
    assert_array_equal(emviz.load(tmp_path / "scan.png").points, samples[..., :colours].reshape(-1, colours))


@pytest.mark.parametrize("levels", [DEEP[..., 0], DEEP[..., 0].astype(np.float32) / 2**16])
def test_a_deep_tiff_keeps_its_levels(tmp_path, levels):
    Image.fromarray(levels).save(tmp_path / "scan.tif")
    assert_array_equal(emviz.load(tmp_path / "scan.tif").points[:, 0], levels.ravel())


def test_a_dim_picture_is_fitted_and_can_be_seen(tmp_path):
    levels = np.random.default_rng(0).normal(np.repeat([300, 370], [300, 100]), 8).round().reshape(20, 20, 1)
    (tmp_path / "dim.png").write_bytes(deep_png(levels))
    run = emviz.fit(tmp_path / "dim.png", 2)
    assert_allclose([*run.mixture.weights, *run.mixture.means[:, 0]], [0.75, 0.25, 300, 370], rtol=0.01)
    dark, light = paints(run.data, run.mixture.means)[:, 0].tolist()
    assert 100 < dark < light - 30 < 225


def test_a_phones_photograph_keeps_its_shape_and_its_colours(tmp_path):
    colours = np.array([[(20, 90, 200), (60, 160, 40)], [(200, 30, 30), (240, 220, 120)]], dtype=np.uint8)
    Image.fromarray(colours).resize((4000, 3000), Image.Resampling.NEAREST).save(tmp_path / "photo.jpg")
    run = emviz.fit(tmp_path / "photo.jpg", 4, method="kmeans")
    assert run.data.pixels.shape == (193, 258)
    assert_allclose(run.mixture.means, colours.reshape(4, 3), atol=2)


def test_what_is_refused(tmp_path):
    Image.fromarray(COLOURS).resize((400, 300)).save(whole := tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes(whole.read_bytes()[:900])
    (tmp_path / "text.png").write_text("1,2\n3,4\n")
    Image.new("1", (12_000, 11_000)).save(tmp_path / "huge.png")
    for name in ("cut.jpg", "text.png", "huge.png"):
        with pytest.raises(ValueError, match=f"cannot read {name}; .* 120 megapixels"):
            emviz.load(tmp_path / name)
    Image.new("RGBA", (4, 4)).save(tmp_path / "empty.png")
    with pytest.raises(ValueError, match="transparent all over"):
        emviz.load(tmp_path / "empty.png")


def test_a_picture_of_few_colours_gets_narrow_components(tmp_path):
    Image.fromarray(np.array([[(0, 0, 160), (255, 255, 255), (220, 0, 0)]] * 9, np.uint8)).save(
        tmp_path / "flag.png"
    )
    assert emviz.fit(tmp_path / "flag.png", 3).mixture.covariances.max() < 1
