"""The geometry of Gaussians: ellipses, and mixtures part-way between two steps."""

from collections.abc import Sequence

import numpy as np

from ...engine import Mixture, Snapshot
from ...engine.arrays import Array
from ..at_a_step import split_component

RADIUS = float(np.sqrt(-2 * np.log(1 - 0.95)))  # 2.448: the Mahalanobis distance that holds 95% in 2-D
ANGLES = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def ellipse(mean: Array, covariance: Array, crossings: Sequence[Array] = ()) -> Array:
    """A closed 95% ellipse, μ + r L (cos t, sin t), as (n, 2).

    It also has a vertex wherever it meets x or y in `crossings`. Those keep it true, however small a part
    of it is in view.
    """
    L = RADIUS * np.linalg.cholesky(covariance)
    if not crossings:
        return mean + CIRCLE @ L.T
    angles = [ANGLES]
    for centre, row, lines in zip(mean, L, crossings, strict=False):
        cosines = (lines - centre) / np.hypot(*row)
        turn = np.arccos(cosines[np.abs(cosines) < 1])
        angles.append((np.arctan2(row[1], row[0]) + np.concatenate([turn, -turn])) % (2 * np.pi))
    t = np.sort(np.concatenate(angles))
    return mean + np.column_stack([np.cos(t), np.sin(t)]) @ L.T


def between(snapshot: Snapshot, t: float) -> Mixture:
    """The mixture a share t of the way through a step. Σ is blended as a matrix, so nothing spins."""
    before = snapshot.previous
    after = snapshot.mixture
    if t >= 1 or before is None or before is after:
        return after
    if snapshot.phase == "split":
        before = _doubled(before, split_component(snapshot))
    return _with_specks(before, after).towards(_with_specks(after, before), t)


def _doubled(mixture: Mixture, j: int) -> Mixture:
    """The same mixture, with half of component j's weight given to a copy of it."""
    order = [*range(mixture.k), j]
    weights = mixture.weights[order]
    weights[[j, -1]] /= 2
    return mixture.reordered(order).changed(weights=weights)


def _with_specks(mixture: Mixture, other: Mixture) -> Mixture:
    """A mixture, with any further components of another as weightless specks."""
    k = mixture.k
    if k >= other.k:
        return mixture
    return Mixture(
        [*mixture.weights, *np.zeros_like(other.weights[k:])],
        [*mixture.means, *other.means[k:]],
        [*mixture.sigma, *other.sigma[k:] * 1e-4],
        mixture.density,
        mixture.noise,
    )
