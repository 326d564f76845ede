"""A place in a run's film."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Moment:
    """What one frame shows."""

    step: int
    t: float = 1.0  # how far the picture has moved from the step before to this one
    hurried: bool = False  # part of a fast-forward through many iterations
    skipped: int = 0  # on a hurried page: how many iterations have gone by since the page before
    closing: bool = False  # the frame that says why the run stopped
    result: bool = False  # at a flag, shows the fit itself instead of U
    opening: bool = False  # the points alone


OPENING = Moment(0, opening=True)
