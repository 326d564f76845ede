"""Other densities, priors, noise, known labels and fixed parameters: one contract, and known answers."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.special import gammaln, logsumexp

import emviz
from emviz import Mixture
from emviz.engine import DENSITIES, Noise
from emviz.engine.arrays import log_factorials

TRUTHS = {
    "gaussian": Mixture([0.3, 0.7], [(0, 0), (4, 1)], [[[1, 0.6], [0.6, 1]], [[0.5, -0.2], [-0.2, 2]]]),
    "binomial": Mixture([0.3, 0.7], [(3, 8), (14, 11)], density="binomial", trials=20),
    "poisson": Mixture([0.3, 0.7], [(2, 9), (12, 4)], density="poisson"),
    "bernoulli": Mixture([0.3, 0.7], [[0.1, 0.9, 0.2] * 4, [0.8, 0.15, 0.7] * 4], density="bernoulli"),
    "exponential": Mixture([0.3, 0.7], [(0.1, 3, 0.3), (3, 0.2, 4)], density="exponential"),
}
OPTIONS = {
    "plain": {},
    "prior": {"prior": True},
    "noise": {"noise": True},
    "known": {"known": 0.1},
    "fixed weights": {"fixed": "weights"},
    "fixed means": {"fixed": "means"},
    "fixed covariances": {"fixed": "covariances"},
    "a family": {"family": "VEV", "prior": True, "noise": True},
    "all": {"prior": True, "noise": True, "known": 0.01, "fixed": "means"},
}
CASES = [
    (density, name)
    for density in DENSITIES
    for name, options in OPTIONS.items()
    if not (density in ("poisson", "exponential") and "prior" in options)
    and (density == "gaussian" or name not in ("fixed covariances", "a family"))
]
EXACT = {"delta": 1e-10, "max_iter": 20_000}


def log_phi(points, mixture):
    density, means = mixture.density, mixture.means
    if density.name == "gaussian":
        pairs = zip(means, mixture.covariances, strict=True)
        return np.column_stack([stats.multivariate_normal(*pair).logpdf(points) for pair in pairs])
    if density.name == "exponential":
        return stats.expon(scale=means).logpdf(points[:, None]).sum(axis=2)
    each = (
        stats.poisson(means)
        if density.name == "poisson"
        else stats.binom(density.trials, means / density.trials)
    )
    return each.logpmf(points[:, None]).sum(axis=2)


def objective(run, mixture):
    """From scipy's densities."""
    points, assumed, (k, d) = run.data.points, run.assumptions, mixture.means.shape
    logs = log_phi(points, mixture) + np.log(mixture.weights)
    if mixture.noise:
        volume = np.prod(np.ptp(points, axis=0) + mixture.density.whole_numbers)
        logs = np.column_stack([logs, np.full(len(points), np.log(mixture.noise.weight / volume))])
    known = np.full(len(points), -1) if assumed.known is None else assumed.known
    total = np.where(known < 0, logsumexp(logs, axis=1), logs[np.arange(len(points)), known]).sum()
    if assumed.prior and mixture.density.trials:
        return total + stats.beta(2, 2).logpdf(mixture.means / mixture.density.trials).sum()
    for mean, sigma in zip(mixture.means, mixture.covariances, strict=True) if assumed.prior else ():
        total += stats.multivariate_normal(points.mean(axis=0), sigma / 0.01).logpdf(mean)
        total += stats.invwishart(d + 2, np.cov(points.T) / k ** (2 / d)).logpdf(sigma)
    return total


@pytest.mark.parametrize(("density", "name"), CASES)
def test_the_steps_keep_their_promises(density, name):
    options, data = OPTIONS[name], TRUTHS[density].sample(150)
    run = emviz.fit(data, 3, start="random", max_iter=25, **options)
    assert (np.diff([now.objective for now in run]) >= -1e-9).all()
    for now in run[1:]:
        assert_allclose(now.responsibilities.sum(axis=1), 1)
        assert now.mixture.all_weights.sum() == pytest.approx(1)
        assert now.lower_bound <= now.objective + 1e-9
        assert now.phase == "M" or now.lower_bound == pytest.approx(now.objective, rel=1e-11)
    for now in run[:6]:
        assert now.objective == pytest.approx(objective(run, now.mixture), rel=1e-9)
    if part := options.get("fixed"):
        assert_array_equal(getattr(run.mixture, part), getattr(run[0].mixture, part))


@pytest.mark.parametrize(("density", "name"), [case for case in CASES if case[1] != "a family"])
def test_em_ends_where_no_free_parameter_can_do_better(density, name):
    options = OPTIONS[name]
    run = emviz.fit(TRUTHS[density].sample(150), start=TRUTHS[density], delta=1e-9, max_iter=3000, **options)
    end, random = run.mixture, np.random.default_rng(0)
    for part in {"weights", "means", "covariances"} - {options.get("fixed")}:
        values = getattr(end, part)
        nudge = random.normal(0, 1e-3, values.shape)
        nudge = {
            "weights": nudge - nudge.mean(),
            "means": nudge * (values > 0.01) * (values < 0.99 + 99 * (density != "bernoulli")),
        }.get(part)
        nudge = 1e-3 * values if nudge is None else nudge
        for sign in (1, -1):
            assert objective(run, replace(end, **{part: values + sign * nudge})) <= run.objective + 1e-7


@pytest.mark.parametrize(("density", "name"), [case for case in CASES if case[1] != "a family"])
def test_a_large_samples_parameters_are_recovered(density, name):
    options, truth = OPTIONS[name], TRUTHS[density]
    if "noise" in options:
        box = {
            "gaussian": (-6, 10),
            "binomial": (-0.5, 20.5),
            "poisson": (-0.5, 30.5),
            "bernoulli": (-0.5, 1.5),
            "exponential": (0, 45),
        }
        noise = Noise(0.2, *(np.full(truth.d, edge) for edge in box[density]))
        truth = replace(truth, weights=0.8 * truth.weights, noise=noise)
    start = truth if "fixed" in options else "best"
    found = emviz.fit(truth.sample(12_000), 2, start=start, **options).mixture
    assert_allclose(found.all_weights, truth.all_weights, atol=0.02)
    assert_allclose(found.means, truth.means, atol=0.03, rtol=0.03) if density != "gaussian" else None
    assert_allclose(found.means, truth.means, atol=0.2)
    assert_allclose(found.covariances, truth.covariances, atol=0.07, rtol=0.05)


@pytest.mark.parametrize("density", DENSITIES)
def test_the_search_and_bic_find_k(density):
    data = TRUTHS[density].sample(400)
    grown, selection = emviz.grow(data, max_k=5), emviz.select(data, range(1, 5), families="VVV")
    assert grown.mixture.k == selection.best.mixture.k == 2
    nu = 1 + 2 * (5 if density == "gaussian" else data.points.shape[1])
    assert selection.best.bic == pytest.approx(
        2 * objective(grown, grown.mixture) - nu * np.log(400), abs=0.01
    )


def test_the_search_takes_noise_and_a_prior():
    grown = emviz.grow("outliers", noise=True, prior=True, max_k=6)
    selected = emviz.select("outliers", (2, 3, 4), families="VVV", noise=True, prior=True).best
    assert grown.mixture.k == selected.mixture.k == 3
    assert ((grown.labels == -1) == (grown.data.classes == -1)).mean() > 0.95
    assert_array_equal(grown.mixture.predict([(-5, 8), (100, 100)]), [-1, -1])


@pytest.mark.parametrize(
    ("fixed", "nu"), [("weights", 10), ("means", 7), ("covariances", 5), (["weights", "covariances"], 4)]
)
def test_bic_counts_only_what_is_fitted(fixed, nu):
    run = emviz.fit("faithful", 2, fixed=fixed)
    assert run.bic == pytest.approx(2 * run.log_likelihood - nu * np.log(272))


def test_two_coins():
    """Do and Batzoglou (2008)."""
    run = emviz.fit(
        [5, 9, 8, 4, 7], start=[6, 5], density="binomial", trials=10, fixed="weights", delta=0, max_iter=10
    )
    assert_allclose(run[2].mixture.means[:, 0], [7.1301, 5.8134], atol=5e-5)
    assert_allclose(run.mixture.means[:, 0], [7.9674, 5.1966], atol=5e-5)


def test_death_notices():
    """Hasselblad (1969)."""
    run = emviz.fit("notices", start=[1, 3], **EXACT)
    assert_allclose(
        [*run.mixture.weights, *run.mixture.means[:, 0]], [0.35989, 0.64011, 1.2561, 2.6634], atol=1e-5
    )
    assert run.log_likelihood == pytest.approx(-1989.9459, abs=5e-5)


def test_the_prior_is_mclusts():
    """`me` with `priorControl()`, in mclust 6."""
    points = emviz.load("faithful").points
    both, one = (
        emviz.fit(x, start=(points[:, 0] > 3).astype(int), prior=True, **EXACT)
        for x in (points, points[:, 1])
    )
    assert_allclose(both.mixture.weights, [0.356076, 0.643924], atol=1e-6)
    assert_allclose(both.mixture.means, [(2.037034, 54.485265), (4.290052, 79.972833)], atol=1e-5)
    assert_allclose(both.mixture.covariances[0].ravel(), [0.0706689, 0.474769, 0.474769, 32.06048], rtol=1e-6)
    assert both.log_likelihood == pytest.approx(-1130.5093, abs=5e-5)
    assert_allclose(one.mixture.covariances.ravel(), [32.58932, 33.54501], rtol=1e-6)


# log L, BIC, the noise's weight and its points: `me` with Vinv of the data's box, in mclust 6.1.3
NOISE = {
    "VVV": (-1147.51188, -2401.3938, 0.146787, 34),
    "EEE": (-1239.10100, -2550.9815, 0.226956, 55),
    "VII": (-1236.80016, -2546.3798, 0.185234, 39),
    "VEV": (-1168.58433, -2432.3418, 0.149832, 34),
}


@pytest.mark.parametrize("family", NOISE)
def test_the_noise_is_mclusts(family):
    run = emviz.fit("outliers", start=np.repeat([0, 1, 2], [90, 50, 130]), noise=True, family=family, **EXACT)
    found = run.log_likelihood, run.bic, run.mixture.noise.weight, (run.labels == -1).sum()
    assert_allclose(found, NOISE[family], rtol=1e-6, atol=1e-5)


@pytest.mark.parametrize("unknown", [-1, None, np.nan, "", "-1"])
def test_known_labels_are_mclusts(unknown):
    """`MclustSSC`, in mclust 6.1.3."""
    labels = [name if n % 5 == 0 else unknown for n, name in enumerate(emviz.load("iris").classes.tolist())]
    run = emviz.fit("iris", known=labels, **EXACT)
    assert_allclose([run.log_likelihood, run.bic], [-182.20626, -584.88047], atol=1e-5)
    assert_array_equal(run.labels[::5], np.repeat([0, 1, 2], 10))


def test_whole_labels_are_the_components_indices_also_with_points_held_out():
    known = np.where(np.arange(150) % 7 == 0, np.repeat([2, -1, 0], 50), -1)
    run = emviz.fit("iris", 3, known=known, held_out=0.3)
    assert set(run.labels[run.data.classes == "setosa"]) == {2}
    assert (run.assumptions.known[run.data.classes == "versicolor"] == -1).all()


def test_a_pixel_that_is_never_on_does_not_make_a_new_point_impossible():
    run = emviz.fit([[0, 1], [0, 0], [0, 1]], 1, density="bernoulli", held_out=[[1, 1]])
    assert -40 < run.held_out < -20


def test_log_factorials():
    counts = np.array([0, 1, 5, 511, 512, 513, 1e4, 1e9])
    assert_allclose(log_factorials(counts), gammaln(counts + 1), rtol=1e-14)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("faithful", {"density": "poisson"}, "whole numbers from 0 .* 'eruptions' has 3.6; choose other"),
        ("notices", {"density": "bernoulli"}, "from 0 to 1, but"),
        ("notices", {"density": "binomial"}, "needs trials"),
        ("notices", {"density": "binomial", "trials": 5}, "has 6; .* raise trials"),
        ("notices", {"density": "poisson", "trials": 9}, "has no trials"),
        ("notices", {"density": "cauchy"}, "unknown density"),
        ("notices", {"prior": True}, "has no prior"),
        ("notices", {"family": "E"}, "has no covariance family"),
        ("notices", {"fixed": "covariances"}, "no covariances to hold"),
        ("notices", {"fixed": ["means", "weights"]}, "nothing to fit"),
        ("notices", {"held_out": [-1]}, "has -1"),
        ("coins", {"start": [11, 5]}, "means must be from 0 to 10"),
        ("iris", {"noise": 0.1}, "noise must be True or False"),
        ("iris", {"method": "kmeans", "prior": True}, "k-means takes no"),
        ("iris", {"known": [0, 1]}, "a label for each of the 150"),
        ("iris", {"known": [-1] * 150}, "label some points"),
        ("iris", {"known": 0.5}, "3 different labels but k is 2"),
        ("faithful", {"known": 0.5}, "no classes to reveal"),
        ("iris", {"noise": True, "e_step": emviz.e_step}, "no place for noise"),
    ],
)
def test_what_is_refused(data, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        emviz.fit(data, 2, **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("strays", [[(100, 100)], 15, [(1e4, 0), (0, -1e4), (9e3, 9e3)]])
def test_noise_takes_far_outliers_and_leaves_each_cluster_its_gaussian(strays, seed):
    random, centres = np.random.default_rng(seed), [(0, 0), (6, 6), (0, 8)]
    strays = random.uniform(-60, 60, (strays, 2)) if isinstance(strays, int) else strays
    points = np.concatenate([random.normal(np.repeat(centres, 100, axis=0)), strays])
    best = emviz.fit(points, start=Mixture([1, 1, 1], centres, [np.eye(2)] * 3), noise=True).log_likelihood
    found = [
        emviz.fit(points, 3, noise=True),
        emviz.select(points, range(2, 6), families="VVV", noise=True).best,
    ]
    found += [] if seed else [emviz.grow(points, noise=True, max_k=6)]
    assert_allclose([run.log_likelihood for run in found], best, atol=0.05)


@pytest.mark.parametrize("rates", [(2, 20, 200, 2000), (1, 8, 20, 40, 70, 110, 160, 220), (1e6, 1.01e6, 5e6)])
def test_poisson_rates_far_apart_are_all_found(rates):
    counts, k = np.random.default_rng(0).poisson(np.repeat(rates, 200)), len(rates)
    best = emviz.fit(counts, start=np.array(rates, float), density="poisson").log_likelihood
    assert_allclose(
        [emviz.fit(counts, k, density="poisson", seed=n).log_likelihood for n in (0, 1)], best, atol=0.05
    )
    assert emviz.select(counts, range(k - 1, k + 2), density="poisson").best.mixture.k == k


@pytest.mark.parametrize("start", ["article", "random"])
def test_no_named_start_gives_counts_twin_or_empty_components(start):
    for seed in range(8):
        for counts in ([5, 9, 8, 4, 7], [6, 7, 6, 7]):
            means = emviz.fit(counts, 2, trials=10, start=start, seed=seed, max_iter=1)[0].mixture.means
            assert np.ptp(means) > 0.4
    assert emviz.fit("digits", 3, start=start, prior=True).mixture.weights.min() > 0.1
