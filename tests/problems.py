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
