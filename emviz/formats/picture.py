"""One figure as a PNG, SVG or PDF file."""

from pathlib import Path

from matplotlib.figure import Figure

from ..painters.style import plain_style
from .files import replacing


def save_picture(figure: Figure, path: Path) -> None:
    """Write the figure at its own size, whole or not at all."""
    with plain_style(), replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi="figure", bbox_inches=figure.bbox_inches)
