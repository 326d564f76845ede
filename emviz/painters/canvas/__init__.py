"""The canvas painter, in JavaScript, and what Python has to send it."""

import re
from importlib.resources import files
from importlib.resources.abc import Traversable

from .encoding import MarkTable

__all__ = ["MarkTable", "script"]

MODULES = ("marks.js", "painter.js", "between.js", "embedded.js")
RELATIVE_IMPORT = re.compile(r'^import \{[^}]*\} from "\.[^"]*";\n', flags=re.M)


def script(*modules: Traversable) -> str:
    """The painter's modules and some that use them, joined into one. No two may define the same name."""
    own = [files(__package__) / name for name in MODULES]
    joined = "\n".join(path.read_text("utf-8") for path in (*own, *modules))
    return RELATIVE_IMPORT.sub("", joined)
