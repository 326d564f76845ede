"""A plan's stand-in is refused exactly where its run is."""

import numpy as np
import pytest
from awkward import blobs, mistyped, three

from emviz.fitting.fit_and_grow import carry_out
from emviz.fitting.plan import plan_fit, plan_grow
from emviz.graphics.typesetter import Typesetter
from emviz.scene.frames.rehearsal import rehearse
from emviz.scene.frames.subjects import subject_of
from emviz.scene.look import Look
from emviz.scene.panels import PANELS

FLAT = np.column_stack([three(), three().sum(axis=1), np.full(300, 7)])
PLANS = {
    "plain": lambda: plan_fit("iris", k=3, max_iter=4),
    "assuming": lambda: plan_fit("iris", known=0.1, prior=True, noise=True, held_out=0.2, max_iter=4),
    "leaps": lambda: plan_fit("galaxies", k=2, start="article", method="accelerated", delta=0, max_iter=4),
    "k-means": lambda: plan_fit("faithful", k=2, method="kmeans"),
    "coins": lambda: plan_fit("coins", k=2),
    "sequential": lambda: plan_grow("article", rule="squared", max_k=3, max_iter=2, noise=True),
    "flat": lambda: plan_fit(FLAT * [1e-9, 1e9, 1, 1], k=3),
    "mistyped": lambda: plan_grow(np.column_stack([mistyped(), blobs([(0,)], 300)]), max_k=2),
    "one point": lambda: plan_fit([(2, 3, 4)], k=1),
}


def refusal(show, run, panels):
    try:
        show(subject_of(run, Look(panels=panels), Typesetter()))
    except ValueError as error:
        return str(error)
    return None


@pytest.mark.parametrize("name", PLANS)
def test_a_stand_in_is_refused_where_the_run_is(name):
    plan = PLANS[name]()
    run = carry_out(plan)
    assert len(run) <= plan.most_steps
    for panels in (None, *PANELS):
        late = refusal(lambda subject: subject.drawing(), run, panels)
        assert refusal(rehearse, plan.stand_in(), panels) == late, panels
