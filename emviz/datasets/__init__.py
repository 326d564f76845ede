"""Built-in data sets, and users' own data."""

from .builtin import BUILT_IN
from .loading import READING, Data, load, load_alike

__all__ = ["BUILT_IN", "READING", "Data", "load", "load_alike"]
