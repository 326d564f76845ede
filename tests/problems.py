"""Seeded problems with a known number of clusters."""

import numpy as np


def separated_clusters(seed):
    """Points and k: 1 to 6 tilted clusters of 50 to 150 points, σ from 0.5 to 1.3, over 8 apart."""
    random = np.random.default_rng(seed)
    k = 1 + seed % 6
    centres, parts = [], []
    while len(centres) < k:
        centre = random.uniform(0, 30, 2)
        if all(np.linalg.norm(centre - other) > 8 for other in centres):
            centres.append(centre)
    for centre in centres:
        rotation, _ = np.linalg.qr(random.normal(size=(2, 2)))
        parts.append(
            centre
            + random.normal(size=(random.integers(50, 151), 2)) * random.uniform(0.5, 1.3, 2) @ rotation
        )
    return np.concatenate(parts), k


def clusters(random, centres, sizes, spread=1.0):
    """Points and their labels."""
    labels = np.repeat(np.arange(len(centres)), sizes)
    centres = np.asarray(centres, dtype=float)
    return centres[labels] + spread * random.normal(size=(len(labels), centres.shape[1])), labels


def circle(k, radius):
    return [(radius * np.cos(angle), radius * np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, k, False)]


def stripes(random, k, d):
    """Long parallel clusters, turned so that every column is strongly correlated."""
    points, labels = clusters(random, np.outer(range(k), np.eye(d)[1] * 1.5), 80, [9, 0.2, *[1] * (d - 2)])
    return points @ np.linalg.qr(random.normal(size=(d, d)))[0], labels


def proportions(random):
    """Four lengths that all grow with size. The groups differ only in their ratios."""
    points, labels = clusters(random, 8 * np.eye(4)[:3], 80)
    return points + random.normal(0, 30, (len(points), 1)), labels


def scattered(random):
    points, labels = clusters(random, circle(3, 6), 120)
    return np.vstack([points, random.uniform(-14, 14, (45, 2))]), np.append(labels, [3] * 45)


# Clusters that anyone can see, and that adding one component at a time often misses.
CLEAR = {
    "ring of 8": lambda random: clusters(random, circle(8, 25), 14),
    "two rings": lambda random: clusters(random, [*circle(4, 7), *circle(8, 24)], 30),
    "3 x 5 grid": lambda random: clusters(random, 8 * np.argwhere(np.ones((3, 5))), 35),
    "corners of a cube": lambda random: clusters(random, 8 * np.argwhere(np.ones((2, 2, 2))), 40),
    "8 in a row": lambda random: clusters(random, [(7 * n, 0) for n in range(8)], 40),
    "10 on a line": lambda random: clusters(random, [(8 * n,) for n in range(10)], 30),
    "one column of 8 differs": lambda random: clusters(random, [np.zeros(8), 8 * np.eye(8)[5]], 200),
    "4 stripes": lambda random: stripes(random, 4, 2),
    "3 stripes in 4-D": lambda random: stripes(random, 3, 4),
    "proportions": proportions,
    "scattered points": scattered,
}


FIFTEEN = [-67, -48, 6, 8, 14, 16, 23, 24, 28, 29, 41, 49, 56, 60, 75]
