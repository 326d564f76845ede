"""The floor stops a singularity, and touches nothing else."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import frame

import emviz
from emviz.cli.summary import as_text
from emviz.engine import textbook

CHOOSERS = {
    "fit": lambda points, k: emviz.fit(points, k),
    "grow": lambda points, k: emviz.grow(points),
    "select": lambda points, k: emviz.select(points, k, families="VVV").best,
}


def assert_fixed_point(run):
    """One more iteration of the textbook's code changes nothing."""
    after = textbook.em(run.data.points, *run.mixture.parts, max_iter=1)
    for part, same in zip(run.mixture.parts, after, strict=True):
        assert_allclose(part, same, rtol=5e-3, atol=1e-3)


@pytest.mark.parametrize("chooser", ["fit", "grow"])
def test_tied_groups_keep_their_own_variances(chooser):
    run = CHOOSERS[chooser]([0, 0, 0, 1, 9, 10, 10, 10], 2)
    assert_allclose(run.mixture.covariances.ravel(), [0.1875, 0.1875])
    assert not run[-1].collapsed.any()


@pytest.mark.parametrize("seed", range(25))
def test_groups_from_a_blackboard(seed):
    random = np.random.default_rng(seed)
    step = random.choice([0.01, 0.5, 1])
    groups = [20 * j + random.choice(np.arange(0, 5, step), random.integers(2, 5), False) for j in range(3)]
    run = emviz.fit(np.concatenate(groups), 3)
    assert_allclose(run.mixture.covariances.ravel(), [group.var() for group in groups], rtol=1e-4)


@pytest.mark.parametrize(
    ("data", "log_likelihood"), [([0, 0.4, 3, 5, 8, 9.5], -11.310), ("textbook", -13.906)]
)
def test_small_problems_end_at_a_fixed_point_of_the_textbook(data, log_likelihood):
    run = emviz.fit(data, 3)
    assert run.log_likelihood == pytest.approx(log_likelihood, abs=1e-3)
    assert_fixed_point(run)


def test_every_iteration_on_show_is_the_textbooks():
    run = emviz.fit([0, 0.4, 3, 5, 8, 9.5], 3)
    for n in range(1, run[-1].iteration + 1):
        expected = textbook.em(run.data.points, *run[0].mixture.parts, delta=0, max_iter=n)
        assert_allclose(run[2 * n].mixture.covariances, expected[2])


def test_the_articles_rule_is_plain_em_on_few_points():
    run = emviz.grow([0, 0, 0, 1, 9, 10, 10, 10, 10.5, 4, 4.2], rule="article", max_k=2, R=0.9, delta=1e-6)
    assert run.mixture.k == 2
    assert_fixed_point(run)


def test_only_the_component_that_collapses_is_held_and_it_is_named():
    run = emviz.fit([1, 1.1, 25, 27, 29, 31, 60], 3)
    assert_allclose(run.mixture.covariances.ravel(), [0.0025, 5, 1], rtol=0.01)  # the step is 2
    assert run[-1].collapsed.tolist() == [False, False, True]
    assert "collapsed component 3, whose variance is held at the floor" in as_text(run)
    assert "held at the floor" in run._repr_html_()
    assert "held at the floor" in frame(run).text("notes")
    assert "held at the floor" not in frame(run, 0).text("notes")


def test_k_means_keeps_a_small_distortion():
    run = emviz.fit([0, 0.1, 5, 5.1, 12, 12.1], 3, method="kmeans")
    assert_allclose(run.mixture.covariances.ravel(), 0.0025)


@pytest.mark.parametrize("family", ["VII", "VVI", "VEI", "VVE", "VEV", "EVV"])
def test_a_lone_point_gains_nothing_from_a_floor_that_is_let_down(family):
    points = np.vstack([np.random.default_rng(0).normal(size=(60, 2)).round(1), [(30, 40)]])
    run = emviz.fit(points, 2, family=family)
    assert run[-1].collapsed.tolist() == [False, True]
    assert np.linalg.eigvalsh(run.mixture.covariances).min() > 0.05**2 * 0.999


def test_components_that_the_floor_has_merged_can_part():
    points = np.repeat([-8, -7, 1, 2, 4], [2, 9, 6, 6, 7])
    run = emviz.fit(points, 4, family="E")
    assert_allclose(run.mixture.means.ravel(), [-79 / 11, 1, 2, 4], atol=1e-3)


@pytest.mark.parametrize("chooser", CHOOSERS)
@pytest.mark.parametrize(("d", "size", "width"), [(1, 40, 900), (2, 12, 300), (3, 30, 50)])
def test_narrow_clusters_beside_a_wide_one(chooser, d, size, width):
    random, labels = np.random.default_rng(d), np.repeat([0, 1, 2], [size, size, 150])
    centres, widths = np.array([-1, 1, 6 * width]), np.array([0.1, 0.1, width])
    points = centres[labels, None] + widths[labels, None] * random.normal(size=(len(labels), d))
    run = CHOOSERS[chooser](points, 3)
    assert run.log_likelihood == pytest.approx(emviz.fit(points, start=labels).log_likelihood, abs=0.01)


@pytest.mark.parametrize("seed", [0, 1007, 1082])
def test_heaps_on_round_values_are_no_clusters(seed):
    random = np.random.default_rng(seed)
    careful, careless = random.normal(70, 10, 300).round(), 5 * (random.normal(70, 10, 200) / 5).round()
    assert emviz.grow(np.concatenate([careful, careless, [71.3]])).mixture.k == 1


@pytest.mark.parametrize("family", ["EEE", "EEV", "EVV", "VEE", "VVV"])
@pytest.mark.parametrize("seed", [16, 19, 25, 30])
def test_log_likelihood_never_falls_beside_a_far_outlier(family, seed):
    random, d = np.random.default_rng(seed), 2 + seed % 2
    clusters = random.normal(size=(60, d)), random.normal(6, 1, (60, d))
    points = np.vstack([*clusters, random.normal(size=d) * 10 ** random.uniform(4, 8)])
    run = emviz.fit(points, 2 + seed % 3, start="article", family=family, max_iter=30)
    assert all(now.log_likelihood > before.log_likelihood - 1e-8 for before, now in pairwise(run))
