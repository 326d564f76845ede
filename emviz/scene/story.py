"""A mixture making its points, as a Run. A snapshot's `iteration` is how many it has made."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..engine import Assumptions, Floor, Mixture, Snapshot, log_density
from ..engine.families.catalogue import family_for
from ..results import Dataset, Run, Settings
from ..results.new_points import checked, sample
from .truth import origins

POINTS = 400  # that a mixture makes, unless a sample of it is given
TOLD = 3  # points that are picked and drawn in two steps
SINGLY = 10  # points that come one at a time
BATCHES = 26  # in which the others come


def story_of(given: Any) -> Run:
    """From a mixture, or from data that know their truth."""
    data = given if isinstance(given, Dataset) else sample(Mixture.of(given), POINTS)
    indices = origins(data)
    if data.truth is None or not -bool(data.truth.noise) <= indices.min() <= indices.max() < data.truth.k:
        raise ValueError(
            "these data do not know which component made each point; fit them with emviz.fit, "
            "or pass a Mixture or its sample"
        )
    m = len(data)
    truth = checked(data.truth, "the truth")
    if (np.diff(indices % len(truth.all_weights)) >= 0).all():  # class by class, as the built-in sets are
        order = np.random.RandomState(0).permutation(m)
        data = replace(data, points=data.points[order], classes=np.where(indices < 0, -1, indices + 1)[order])
    family = family_for("VVV" if truth.density.has_covariances else truth.density.name, truth.d).name
    model = Snapshot(
        "model",
        truth,
        float(log_density(data.points, truth).sum()),
        data.points,
        Floor.fine(data.points),
        family,
    )
    steps = [replace(model, assumptions=Assumptions(truth.density, truth.noise))]
    counts = [*range(1, SINGLY), *np.geomspace(SINGLY, max(m, SINGLY), BATCHES).round().astype(int).tolist()]
    for count in sorted({min(count, m) for count in counts}):
        steps += [steps[-1].then("pick")] if count <= TOLD else []
        steps.append(steps[-1].then("draw", iteration=count))
    return Run((*steps, steps[-1].then("forget"), steps[-1].then("problem")), data, Settings(0, 0))
