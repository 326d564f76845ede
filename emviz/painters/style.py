"""matplotlib's settings while it paints a frame."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib

_STYLED = ("agg.", "font.", "path.", "savefig.", "svg.", "text.")
_PLAIN: dict[Any, Any] = {k: v for k, v in matplotlib.rcParamsDefault.items() if k.startswith(_STYLED)}
EDITABLE: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42}  # text stays text, in TrueType fonts


def plain_style() -> AbstractContextManager[None]:
    """Set a user's style aside for a moment, so that a frame is the same everywhere."""
    return matplotlib.rc_context(_PLAIN | EDITABLE)
