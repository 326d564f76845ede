"""See the EM algorithm fit a Gaussian mixture, step by step.

run = emviz.fit("faithful", 2, start="article")  # basic EM; emviz.grow adds components one by one
emviz.plot(run)  # any step, as a figure
emviz.animate(run).save("em.gif")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .datasets import load
from .engine import Snapshot, e_step, m_step
from .examples import example
from .fitting import fit, grow, select
from .homework import Report, check
from .results import Dataset, Mixture, Run, Selection

if TYPE_CHECKING:
    from .animation import Animation, animate
    from .explorer.notebook.explore import explore
    from .explorer.notebook.explorer import Explorer
    from .plotting import plot
    from .sheets.worksheet import Worksheet, worksheet

__version__ = "0.3.0"

__all__ = [
    "Animation",
    "Dataset",
    "Explorer",
    "Mixture",
    "Report",
    "Run",
    "Selection",
    "Snapshot",
    "Worksheet",
    "animate",
    "check",
    "e_step",
    "example",
    "explore",
    "fit",
    "grow",
    "load",
    "m_step",
    "plot",
    "select",
    "worksheet",
]

# These load matplotlib or other large libraries, so they are imported on first use.
_DRAWING = {
    "plot": ".plotting",
    "animate": ".animation",
    "Animation": ".animation",
    "worksheet": ".sheets.worksheet",
    "Worksheet": ".sheets.worksheet",
    "explore": ".explorer.notebook.explore",
    "Explorer": ".explorer.notebook.explorer",
}


def __getattr__(name: str) -> Any:
    if name not in _DRAWING:
        raise AttributeError(f"module 'emviz' has no attribute {name!r}")
    return getattr(import_module(_DRAWING[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__", "engine"]
