"""The canvas painter, in JavaScript, and what Python has to send it."""

import re
from importlib.resources import files
from importlib.resources.abc import Traversable

from .encoding import MarkTable

__all__ = ["MarkTable", "script"]

MODULES = ("marks.js", "painter.js", "between.js", "embedded.js")


def script(*modules: Traversable) -> str:
    """The painter's modules and some that use them, joined into one. No two may define the same name."""
    sources = (
        path.read_text("utf-8") for path in (*(files(__package__) / name for name in MODULES), *modules)
    )
    return re.sub(r'^import \{[^}]*\} from "\.[^"]*";\n', "", "\n".join(sources), flags=re.M)
