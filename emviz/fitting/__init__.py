"""The forgiving layer over the engine: it checks input and picks starts."""

from .choice import select
from .marking import Report, check
from .runs import fit, grow

__all__ = ["Report", "check", "fit", "grow", "select"]
