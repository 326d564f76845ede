"""The script of a story: a mixture makes its points, and then they lose their colours."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ...engine import Mixture
from ...engine.arrays import Indices
from ...results import Dataset
from ...results.new_points import sample
from ..timing import Timing
from ..truth import origins

POINTS = 400  # that a mixture makes, unless a sample of it is given
TOLD = 3  # points that are picked and drawn in two steps
SINGLY = 10  # points that come one at a time
BATCHES = 26  # in which the others come

Act = Literal["model", "pick", "draw", "forget", "problem"]
TIMINGS: dict[Act, Timing] = {
    "model": Timing(0.0, 2.5, 0),
    "pick": Timing(0.6, 1.2, 16),
    "draw": Timing(0.5, 1.1, 16),
    "forget": Timing(1.2, 1.8, 12),
    "problem": Timing(0.0, 3.5, 0),
}


@dataclass(frozen=True)
class StoryStep:
    """One step of a story."""

    act: Act  # the key of its captions and formulas
    made: int  # how many points exist after it
    picked: int | None = None  # the component that makes a point, while they come singly; noise is -1

    @property
    def has_colours(self) -> bool:
        """Whether the points still show which component made them."""
        return self.act not in ("forget", "problem")


def points_of(given: Any) -> Dataset:
    """The points that a story makes, in their order: a sample of a mixture, or data that know their truth."""
    data = given if isinstance(given, Dataset) else sample(Mixture.of(given), POINTS)
    makers = origins(data)
    truth = data.truth
    lowest = -1 if truth and truth.noise else 0
    if truth is None or makers.min() < lowest or makers.max() >= truth.k:
        raise ValueError(
            "these data do not know which component made each point; fit them with emviz.fit, "
            "or pass a Mixture or its sample"
        )
    if data.has_gaps:
        raise ValueError("a mixture makes no gaps; for its story, leave missing out")
    with_noise_last = np.where(makers < 0, truth.k, makers)
    if (np.diff(with_noise_last) < 0).any():
        return data
    # They come class by class, as in the built-in sets, which would not look like chance.
    order = np.random.RandomState(0).permutation(len(data))
    classes = np.where(makers < 0, -1, makers + 1)
    return replace(data, points=data.points[order], classes=classes[order])


def script_for(makers: Indices) -> tuple[StoryStep, ...]:
    """The steps of a story, given the component that makes each point."""
    m = len(makers)
    batches = np.geomspace(SINGLY, max(m, SINGLY), BATCHES).round().astype(int).tolist()
    counts = sorted({min(count, m) for count in [*range(1, SINGLY), *batches]})
    steps = [StoryStep("model", 0)]
    for count in counts:
        before = steps[-1].made
        picked = int(makers[before]) if count == before + 1 else None
        if count <= TOLD:
            steps.append(StoryStep("pick", before, picked))
        steps.append(StoryStep("draw", count, picked))
    return (*steps, StoryStep("forget", m), StoryStep("problem", m))
