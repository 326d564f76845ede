"""The forgiving layer over the engine: it checks input and picks starts."""

from .choice import select
from .runs import fit, grow

__all__ = ["fit", "grow", "select"]
