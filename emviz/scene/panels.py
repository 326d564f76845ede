"""The panels that a frame can have."""

from collections.abc import Sequence
from typing import Any

from .. import options
from ..engine import METHODS, Run, Settings

VIEWS = ("data", "classification", "uncertainty", "surface")  # of the points; a frame has at most one
PLOTS = ("bound", "landscape")  # with axes of their own
CHARTS = ("delta_g", "log_likelihood", "flagged", "bic", "reassigned")  # along the run
PANELS = (*VIEWS, "weights", "classes", *PLOTS, *CHARTS)


def known_panels(panels: Any) -> list[str]:
    """The panels that a user has named, checked as far as can be without a run."""
    names = list(dict.fromkeys(options.choice("panel", name, PANELS) for name in options.several(panels)))
    if not names:
        raise ValueError(f"panels must name at least one of {', '.join(PANELS)}")
    if len(views := [name for name in names if name in VIEWS]) > 1:
        raise ValueError(f"{' and '.join(views)} are views of the same points; choose one for each picture")
    return names


def panel_names(panels: Any, settings: Settings) -> list[str]:
    """The panels that a user has asked for, or those that tell this kind of run best."""
    hard = METHODS[settings.method].hard
    if panels is None:
        if settings.rule is None:
            return ["data", "weights", "reassigned" if hard else "delta_g", "log_likelihood"]
        ends_the_run = "flagged" if settings.m0 else "bic"
        return ["data", "weights", ends_the_run, "delta_g"]
    names = known_panels(panels)
    if "flagged" in names and settings.rule is None:
        raise ValueError("the panel 'flagged' shows U, which only a sequential run has; leave it out")
    if "reassigned" in names and not hard:
        raise ValueError("the panel 'reassigned' is for k-means and stochastic EM; use 'delta_g'")
    return names


def contest_panels(panels: Any, runs: Sequence[Run]) -> list[str]:
    """The panels of runs side by side: their data, and one more that they share."""
    names = sorted(known_panels(["data", "log_likelihood"] if panels is None else panels), key=PANELS.index)
    shared = [name for name in names if name not in ("data", "classification")]
    if len(shared) > 1 or set(shared) - {"landscape", *CHARTS} or "flagged" in shared:
        raise ValueError(
            "side by side, panels may have data or classification, and one of "
            "log_likelihood, delta_g, bic, reassigned and landscape"
        )
    for run in runs:
        panel_names(names, run.settings)
    return names
