"""Data that break EM programs and pictures."""

import numpy as np
from problems import CLEAR

import emviz


def blobs(centres, size=100, seed=0):
    random = np.random.default_rng(seed)
    return np.concatenate([random.normal(centre, 1, (size, len(centre))) for centre in centres])


def tilted(d=2, seed=0, sizes=(60, 140, 100), apart=6):
    """Tilted, unequal clusters of non-unit variance, and their labels."""
    random = np.random.default_rng(seed)
    parts = [
        random.normal(size=(size, d)) @ (random.normal(size=(d, d)) + 1.5 * np.eye(d))
        + random.normal(0, apart, d)
        for size in sizes
    ]
    return np.concatenate(parts), np.repeat(np.arange(len(sizes)), sizes)


def three(seed=0):
    return blobs([(0, 0), (8, 0), (4, 7)], seed=seed)


def mistyped(seed=0):
    points = three(seed)
    points[5, seed % 2] = 1e6
    return points


def named(points, *columns, name=""):
    return emviz.Dataset(points, columns, name=name)


def blackboard(seed):
    """A run on a few points in one column or two: plain, lopsided, tied, or with one far off."""
    random = np.random.default_rng(seed)
    d = 1 + seed % 2
    m = random.integers(4, 13)
    points = random.uniform(-5, 5, (m, d)).round(1)
    kind = seed // 2 % 4
    if kind == 1:
        points[: m // 2] = points[0] + random.normal(0, 0.1, (m // 2, d)).round(2)
    elif kind == 2:
        points = random.integers(0, 4, (m, d)) + np.arange(m)[:, None] // (m - 2) * 3.0
    elif kind == 3:
        points[0, 0] = 10.0 ** random.integers(1, 7)
    k = 2 + seed // 8 % 2
    start = emviz.Mixture(
        np.ones(k), random.uniform(-8, 8, (k, d)).round(), random.choice([0.25, 1, 4], (k, 1, 1)) * np.eye(d)
    )
    scale = 10.0 ** random.choice([0, 0, 2, -3])
    start = emviz.Mixture(start.weights, scale * start.means, scale**2 * start.covariances)
    if seed % 9 == 7:
        return emviz.grow(scale * points)
    if seed % 9 == 8:
        return emviz.fit(scale * points, start=start.means, method="kmeans")
    return emviz.fit(scale * points, start=start)


def _ratings():
    return np.random.default_rng(0).integers(1, 6, (300, 2))


def _stray_start():
    means = [(500, 500), (508, 500), (-900, -900)]
    return emviz.fit(blobs(means[:2]), start=emviz.Mixture([1, 1, 1], means, [np.eye(2)] * 3))


RUNS = {
    "faithful": lambda: emviz.fit("faithful", 2),
    "article": lambda: emviz.grow("article"),
    "ring": lambda: emviz.grow(CLEAR["two rings"](np.random.default_rng(0))[0]),
    "squared": lambda: emviz.grow("article", rule="squared", R=0.6),
    "printed rule": lambda: emviz.grow("article", rule="article", delta=0.02),
    "iris": lambda: emviz.grow("iris", rule="squared"),
    "k=20": lambda: emviz.fit(blobs([(7 * (n % 5), 7 * (n // 5)) for n in range(20)], 40), 20),
    "k=1": lambda: emviz.fit("faithful", 1),
    "mistyped": lambda: emviz.grow(mistyped()),
    "far apart": lambda: emviz.grow(blobs([(0, 0), (1e6, 1e6)])),
    "offset": lambda: emviz.fit(three() + 1e9, 3),
    "units": lambda: emviz.fit(three() * [1e-9, 1e9], 3),
    "constant": lambda: emviz.fit(three() * [1, 0] + [0, 7], 2),
    "collinear": lambda: emviz.grow(three()[:, :1] * [1, 2]),
    "ratings": lambda: emviz.fit(_ratings(), 6, start="random"),
    "empty component": _stray_start,
    "long names": lambda: emviz.fit(
        named(three(), "cost $ per_$ " * 9, "Длина лепестка, " * 8, name="a very long $name$ " * 9), 3
    ),
    "three points": lambda: emviz.grow([(0, 0), (1, 3), (4, 1)]),
    "one point": lambda: emviz.fit([(2, 3)], 1),
    "many points": lambda: emviz.fit(blobs([(0, 0), (4, 0), (2, 3)], 4000), 3, delta=0.02),
    "draws": lambda: emviz.fit("draws", 2, start="article"),
    "galaxies": lambda: emviz.grow("galaxies"),
    "1-D rounded": lambda: emviz.grow(emviz.load("faithful", columns="waiting"), family="E"),
    "1-D mistyped": lambda: emviz.grow(mistyped()[:, 0]),
    "1-D offset": lambda: emviz.fit(three()[:60, 0] + 1e9, 4, start="random"),
    "1-D copies": lambda: emviz.fit(np.append(three()[:100, 0], [10.0] * 10), start=[0.0, 9.0]),
    "1-D k=12": lambda: emviz.fit(blobs([(6 * n,) for n in range(12)], 30), 12),
    "1-D one point": lambda: emviz.fit([3], 1),
    "family": lambda: emviz.fit("iris", 3, family="VEV"),
    "max_iter": lambda: emviz.fit("article", 6, start="article", delta=0, max_iter=3),
}
LONG = {
    "5000 iterations": lambda: emviz.fit(blobs([(0, 0)]), 4, start="article", delta=0, max_iter=5000),
    "20 stages by BIC": lambda: emviz.grow(RUNS["k=20"]().data, delta=0.05),
    "stops at once": lambda: emviz.grow("article", m0=400),
}
