"""One figure as a PNG, SVG or PDF file."""

from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from ..painters.figure import plain_style
from .files import replacing


def save_picture(figure: Figure, path: Path) -> None:
    """Write the figure at its own size, whole or not at all."""
    content = BytesIO()  # if the disk is full, matplotlib's PDF writer hides that error behind one of its own
    with replacing(path) as file, plain_style():
        figure.savefig(content, format=path.suffix[1:].lower(), dpi="figure", bbox_inches=figure.bbox_inches)
        file.write(content.getbuffer())
