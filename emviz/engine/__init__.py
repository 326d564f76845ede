"""The mathematics, on numpy alone. Read `basic.py` first, then `sequential.py`.

Nothing here checks its input: `emviz.fit` and `emviz.grow` do that.
"""

from .basic import basic_em, e_step, log_density, lower_bound, m_step
from .dataset import Dataset
from .families import FAMILIES, Family
from .floor import Floor
from .mixture import Mixture
from .run import Run, Settings
from .selection import Model, Selection
from .sequential import bic, low_density, sequential_em
from .snapshot import Snapshot
from .table import Table
from .variants import assign, hard_em

__all__ = [
    "FAMILIES",
    "Dataset",
    "Family",
    "Floor",
    "Mixture",
    "Model",
    "Run",
    "Selection",
    "Settings",
    "Snapshot",
    "Table",
    "assign",
    "basic_em",
    "bic",
    "e_step",
    "hard_em",
    "log_density",
    "low_density",
    "lower_bound",
    "m_step",
    "sequential_em",
]
