"""Held-out points, and the criteria of `select`."""

import numpy as np
import oracles
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import emviz

TRUTH = emviz.load("tilted").truth


@pytest.mark.parametrize("fitter", [lambda *data, **more: emviz.fit(*data, 3, **more), emviz.grow])
def test_held_out_points_are_judged_at_every_step_and_never_fitted(fitter):
    data, unseen = TRUTH.sample(150), TRUTH.sample(70, seed=1)
    run, plain = fitter(data, held_out=unseen), fitter(data)
    assert_array_equal(run.mixture.covariances, plain.mixture.covariances)
    assert plain.held_out is None
    expected = [oracles.log_density(unseen.points, now.mixture).mean() for now in run]
    assert_allclose([row["held_out"] for row in run.table()], expected)


def test_a_share_parts_the_rows_in_one_way():
    data = TRUTH.sample(100)
    first, second = (emviz.fit(data, k, held_out=0.3, seed=k) for k in (2, 3))
    assert_array_equal(first.data.points, second.data.points)
    together = np.concatenate([first.data.points, first[0].held_out_points])
    assert len(first.data) == 70
    assert_array_equal(np.sort(together, axis=0), np.sort(data.points, axis=0))
    assert_array_equal(first.data.classes, data.classes[np.isin(data.points[:, 0], first.data.points[:, 0])])


def test_held_out_columns_go_by_name():
    points = emviz.load("faithful").points[:9]
    turned = pd.DataFrame({"Waiting": points[:, 1], "depth": 1.5, "eruptions": points[:, 0]})
    assert_array_equal(emviz.fit("faithful", 1, held_out=turned)[0].held_out_points, points)


@pytest.mark.parametrize("criterion", ["bic", "aic", "held_out"])
def test_select_ranks_by_its_criterion(criterion):
    data, unseen = TRUTH.sample(120, seed=4), TRUTH.sample(300, seed=1)
    selection = emviz.select(data, range(1, 7), families=["VVI", "VVV"], held_out=unseen, criterion=criterion)
    scores = {}
    for model in (model for model in selection.models if not model.blank):
        mixture = selection.run(model.k, model.family).mixture
        log_l, nu = (
            oracles.log_density(data.points, mixture).sum(),
            model.k * (5 + (model.family == "VVV")) - 1,
        )
        expected = {"bic": 2 * log_l - nu * np.log(120), "aic": 2 * log_l - 2 * nu}
        expected["held_out"] = oracles.log_density(unseen.points, mixture).mean()
        scores[model.k, model.family] = expected[criterion]
        assert selection.table()[model.k - 1][model.family] == pytest.approx(expected[criterion], abs=0.06)
    assert (selection.best.mixture.k, selection.best.family) == max(scores, key=scores.get)
    assert selection.ranking()[0][criterion] == getattr(selection.best, criterion)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"held_out": 1}, "a share above 0 and below 1"),
        ({"held_out": True}, "a share above 0 and below 1"),
        ({"held_out": 0.0001}, "takes 0 of the 272"),
        ({"held_out": "tilted"}, "have the columns x, y"),
        ({"held_out": [1.0, 2.0]}, "make them agree"),
        ({"criterion": "held_out"}, "give held_out"),
        ({"criterion": "icl"}, "unknown criterion"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        emviz.select("faithful", 1, **options)
