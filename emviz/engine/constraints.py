"""The M-step for Σ when the components must have something in common.

    Σⱼ = λⱼ Dⱼ Aⱼ Dⱼᵀ      volume λ, shape A (diagonal, det A = 1), orientation D (a rotation)

Given the weights wⱼ and the unconstrained covariances Sⱼ, each rule finds the Σⱼ of its family that minimise

    misfit = Σⱼ wⱼ (ln det Σⱼ + tr Σⱼ⁻¹ Sⱼ)

After Celeux and Govaert (1995). Some have no closed form, and improve on the `old` Σ until nothing is gained.
S and Σ are (k, d, d), w is (k,), and variances v are (k, d). Further axes in front hold further mixtures.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from .arrays import Array, Indices
from .floor import THINNEST

Rule = Callable[[Array, Array, Array], Array]  # from S (or v), w and the old Σ (or its variances)

SETTLED = 1e-8  # a gain in misfit too small to go on for
MOST_ROUNDS = 200


def misfit(sigma: Array, S: Array, w: Array) -> Array:
    """What the M-step minimises: −2 F(g, θ) / m, but for terms without Σ."""
    spread = np.sqrt(_diagonal(sigma))
    scale = spread[..., :, None] * spread[..., None, :]  # columns in very different units lose no digits
    trace = _diagonal(np.linalg.solve(sigma / scale, S / scale)).sum(axis=-1)
    return (w * (np.linalg.slogdet(sigma / scale)[1] + 2 * np.log(spread).sum(axis=-1) + trace)).sum(axis=-1)


# Volume and shape: the variances along a component's own axes, from the variances v of Sⱼ along them.


def free(v: Array, w: Array, old: Array) -> Array:
    """No constraint."""
    return v


def same(v: Array, w: Array, old: Array) -> Array:
    """λ A = Σⱼ wⱼ vⱼ. It serves whole matrices too."""
    weights = w.reshape(w.shape + (1,) * (v.ndim - w.ndim))
    return (weights * v).sum(axis=w.ndim - 1, keepdims=True).repeat(w.shape[-1], axis=w.ndim - 1)


def spheres(v: Array, w: Array, old: Array) -> Array:
    """λⱼ = the mean of vⱼ, and A = I."""
    return _mean(v).repeat(v.shape[-1], axis=-1)


def same_spheres(v: Array, w: Array, old: Array) -> Array:
    """λ = the mean of Σⱼ wⱼ vⱼ, and A = I."""
    return spheres(same(v, w, old), w, old)


def same_volume(v: Array, w: Array, old: Array) -> Array:
    """Aⱼ = vⱼ / |vⱼ| and λ = Σⱼ wⱼ |vⱼ|, where |v| is the geometric mean."""
    volumes = np.exp(_mean(np.log(v)))
    return v / volumes * same(volumes, w, old)


def same_shape(v: Array, w: Array, old: Array) -> Array:
    """In turn: λⱼ = the mean of vⱼ / A, and A = Σⱼ wⱼ vⱼ / λⱼ."""
    shape = old[..., :1, :]
    for _ in range(MOST_ROUNDS):
        before, shape = shape, w[..., None, :] @ (v / _mean(v / shape))
        if np.abs(shape / before - 1).max() ** 2 < SETTLED:
            break
    return _mean(v / shape) * shape


# Orientation: which axes those are.


def upright(variances: Rule) -> Rule:
    """D = I: the data's own axes."""

    def rule(S: Array, w: Array, old: Array) -> Array:
        return variances(_diagonal(S), w, _diagonal(old))[..., None] * np.eye(S.shape[-1])

    return rule


def own_axes(variances: Rule) -> Rule:
    """Dⱼ = the eigenvectors of Sⱼ, so that long axes are matched with long ones."""

    def rule(S: Array, w: Array, old: Array) -> Array:
        v, D = np.linalg.eigh(S)
        return _compose(D, variances(_positive(v), w, _positive(np.linalg.eigvalsh(old[..., :1, :, :]))))

    return rule


def shared_axes(variances: Rule) -> Rule:
    """One D for all. In turn: the best variances along it, and the best turn of it in each plane."""

    def rule(S: Array, w: Array, old: Array) -> Array:
        # The old Σⱼ share their axes, and so does a blend of them. An uneven blend has no other axes.
        blend = np.sqrt(np.arange(2, w.shape[-1] + 2))[:, None, None] * old
        D = np.linalg.eigh(blend.sum(axis=-3, keepdims=True))[1]
        before: Array | float = np.inf
        for _ in range(MOST_ROUNDS):
            v = _positive(_diagonal(D.swapaxes(-1, -2) @ S @ D))
            fitted = variances(v, w, v)
            now = (w[..., None] * np.log(fitted)).sum(axis=(-1, -2))  # the misfit, less d
            if (before - now < SETTLED).all():
                break
            before, pull = now, w[..., None] / fitted
            for p, q in _planes(S.shape[-1]):
                D = _turned(D, S, pull, p, q)
        return _compose(D, fitted)

    return rule


# Two families constrain whole matrices, whatever their axes, and so do not depend on the columns' units.


def same_determinant(S: Array, w: Array, old: Array) -> Array:
    """Σⱼ = λ Sⱼ / |Sⱼ| and λ = Σⱼ wⱼ |Sⱼ|, where |S| = (det S)^(1/d)."""
    volumes = np.exp(np.linalg.slogdet(S)[1] / S.shape[-1])[..., None, None]
    return S / volumes * same(volumes, w, old)


def proportional(S: Array, w: Array, old: Array) -> Array:
    """Σⱼ = λⱼ C. In turn: λⱼ = tr(C⁻¹ Sⱼ) / d, and C = Σⱼ wⱼ Sⱼ / λⱼ."""
    spread = np.sqrt(_diagonal(old[..., :1, :, :]))
    scale = spread[..., :, None] * spread[..., None, :]
    S, C, volumes = S / scale, old[..., :1, :, :] / scale, np.inf
    for _ in range(MOST_ROUNDS):
        before, volumes = volumes, (np.linalg.inv(C) * S).sum(axis=(-1, -2), keepdims=True) / S.shape[-1]
        if np.abs(before / volumes - 1).max() ** 2 < SETTLED:
            break
        C = (w[..., None, None] / volumes * S).sum(axis=-3, keepdims=True)
    return volumes * C * scale


def _turned(D: Array, S: Array, pull: Array, p: Indices, q: Indices) -> Array:
    """D with each pair of its axes (p, q) turned by the best angle θ.

    With the variances held, the misfit is a constant + α cos 2θ + β sin 2θ.
    """
    T = D.swapaxes(-1, -2) @ S @ D
    gap = pull[..., p] - pull[..., q]
    alpha = (gap * (T[..., p, p] - T[..., q, q])).sum(axis=-2) / 2
    beta = (gap * T[..., p, q]).sum(axis=-2)
    theta = np.arctan2(-beta, 0.0 - alpha)[..., None, None, :] / 2
    cos, sin, first, second = np.cos(theta), np.sin(theta), D[..., p], D[..., q]
    D = D.copy()
    D[..., p], D[..., q] = cos * first + sin * second, cos * second - sin * first
    return D


@cache
def _planes(d: int) -> list[tuple[Indices, Indices]]:
    """Every pair of axes, in rounds. No axis is in a round twice, so a round's turns can be made at once."""
    p, q = np.triu_indices(d, 1)
    rounds = p ^ q
    return [(p[rounds == n], q[rounds == n]) for n in np.unique(rounds)]


def _compose(D: Array, variances: Array) -> Array:
    sigma = (D * _positive(variances)[..., None, :]) @ D.swapaxes(-1, -2)
    return (sigma + sigma.swapaxes(-1, -2)) / 2


def _positive(v: Array) -> Array:
    return np.maximum(v, THINNEST * v.max(axis=-1, keepdims=True))


def _diagonal(matrices: Array) -> Array:
    return matrices.diagonal(0, -2, -1)


def _mean(v: Array) -> Array:
    return v.sum(axis=-1, keepdims=True) / v.shape[-1]
