"""DejaVu Sans for a browser, which may not have it. Other scripts are left to the browser's fonts."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import matplotlib

FILES = {False: "DejaVuSans.ttf", True: "DejaVuSans-Bold.ttf"}


def font_file(*, bold: bool) -> Path:
    return Path(matplotlib.get_data_path(), "fonts/ttf", FILES[bold])


def woff(characters: Iterable[str], *, bold: bool) -> str:
    """A font with just these characters, in base 64."""
    from fontTools import subset, ttLib  # slow to import, and the explorer needs only the file

    subsetter = subset.Subsetter(
        subset.Options(hinting=False, name_IDs=[0, 1, 2, 13], drop_tables=["FFTM", "MATH"])
    )
    subsetter.populate(text="".join(characters) + " ")
    with ttLib.TTFont(font_file(bold=bold), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        file = BytesIO()
        font.save(file)
    return b64encode(file.getvalue()).decode()
