"""Refusing a picture before its run is fitted.

A subject is made of a stand-in for the run, and so meets the very checks that the run would meet.
"""

from typing import Any

from ... import options
from ..layout import arrange
from ..panels.panel import Slot
from ..truth import true_mixture
from .subjects import Runs


def rehearse(subject: Runs) -> None:
    """Refuse what its drawing would refuse. Of the panels only the tables are made, since others are slow."""
    scene = subject.lead
    if scene.look.truth:
        true_mixture(scene.run.data)
    _ = scene.dims  # which checks the columns that are named
    page, contents = subject.frame()
    cells = arrange(page, contents).cells
    for name in contents.tables:
        subject.panel(name, Slot(cells[name]))


def check_step(step: Any, most: float, name: str = "step") -> None:
    """Refuse a step, or an iteration, that no run of at most so many steps has."""
    if step == "data":
        return
    if not options.is_whole(step):
        raise ValueError(f"{name} must be a whole number, not {step!r}")
    if not -most <= step < most:
        raise ValueError(f"{name} must be within the run, which can have {most} steps at most, not {step}")
