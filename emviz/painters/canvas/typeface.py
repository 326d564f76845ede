"""DejaVu Sans for a browser, which may not have it. Other scripts are left to the browser's fonts."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import matplotlib
from fontTools import subset
from fontTools.ttLib import TTFont

FILES = {False: "DejaVuSans.ttf", True: "DejaVuSans-Bold.ttf"}


def woff(characters: Iterable[str], *, bold: bool) -> str:
    """A font with just these characters, in base 64."""
    subsetter = subset.Subsetter(
        subset.Options(hinting=False, name_IDs=[0, 1, 2, 13], drop_tables=["FFTM", "MATH"])
    )
    subsetter.populate(text="".join(characters) + " ")
    with TTFont(Path(matplotlib.get_data_path(), "fonts/ttf", FILES[bold]), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file := BytesIO())
    return b64encode(file.getvalue()).decode()
