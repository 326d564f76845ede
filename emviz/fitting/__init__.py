"""The forgiving layer over the engine: it checks input and picks starts."""

from .fit_and_grow import fit, grow
from .selecting import select

__all__ = ["fit", "grow", "select"]
