"""What users hold: Dataset, Mixture, Run and Selection; their tables; and the checks on new points."""

from .. import engine
from .dataset import Dataset
from .public_mixture import Mixture
from .run import Run, Settings
from .selection import Model, Selection
from .table import Table

__all__ = ["Dataset", "Mixture", "Model", "Run", "Selection", "Settings", "Table"]

# The manual gives all of these under `emviz.engine` too, beside the formulas that they go with.
vars(engine).update({name: globals()[name] for name in __all__})
engine.__all__ = sorted({*engine.__all__, *__all__})
