"""The mathematics. It imports nothing but numpy, and nothing else of emviz.

Read `textbook.py` first: it is all of basic EM on one page. Then `basic.py` with `densities/gaussian.py`,
`loop.py` and `sequential.py`. `e_pass.py` and `refit.py` are the same two steps in their quick form.

Nothing here checks its input or prints: `emviz.fit` and `emviz.results` do that.
"""

from .assumptions import Assumptions
from .basic import e_step, entropy, expected_log_likelihood, log_density, lower_bound, m_step
from .criteria import bic, low_density
from .densities import DENSITIES, Density
from .families.catalogue import FAMILIES, Family
from .families.floor import Floor
from .loop import basic_em, hard_em
from .methods import METHODS, Method, assign
from .mixture import Mixture
from .noise import Noise
from .sequential import sequential_em
from .snapshot import Snapshot

__all__ = [
    "DENSITIES",
    "FAMILIES",
    "METHODS",
    "Assumptions",
    "Density",
    "Family",
    "Floor",
    "Method",
    "Mixture",
    "Noise",
    "Snapshot",
    "assign",
    "basic_em",
    "bic",
    "e_step",
    "entropy",
    "expected_log_likelihood",
    "hard_em",
    "log_density",
    "low_density",
    "lower_bound",
    "m_step",
    "sequential_em",
]
