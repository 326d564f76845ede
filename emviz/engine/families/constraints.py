"""The M-step for Σ when the components must have something in common.

    Σⱼ = λⱼ Dⱼ Aⱼ Dⱼᵀ      volume λ, shape A (diagonal, det A = 1), orientation D (a rotation)

Given the weights wⱼ and the unconstrained covariances Sⱼ, each rule finds the Σⱼ of its family that minimise

    misfit = Σⱼ wⱼ (ln det Σⱼ + tr Σⱼ⁻¹ Sⱼ)

After Celeux and Govaert (1995). Some have no closed form, and improve on the `old` Σ until nothing is gained,
or for so many `rounds`. S and Σ are (k, d, d), w is (k,), and variances v are (k, d). Further axes in front
hold further mixtures.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..covariances import diagonals, from_variances, invert, is_diagonal
from .eigen import along, compose, eigen, rotation

Rule = Callable[[Array, Array, Array, int], Array]  # from S (or v), w, the old Σ (or its variances), rounds

SETTLED = 1e-8  # a gain in misfit too small to go on for
MOST_ROUNDS = 200


def misfit(sigma: Array, S: Array, w: Array) -> Array:
    """What the M-step minimises: −2 F(g, θ) / m, but for terms without Σ."""
    inverses, log_dets = invert(sigma)
    return (w * (log_dets + _trace(inverses, S))).sum(axis=-1)


# Volume and shape: the variances along a component's own axes, from the variances v of Sⱼ along them.


def free(v: Array, w: Array, old: Array, rounds: int) -> Array:
    """No constraint."""
    return v


def same(v: Array, w: Array, old: Array, rounds: int) -> Array:
    """λ A = Σⱼ wⱼ vⱼ. It serves whole matrices too."""
    return _pooled(v, w).repeat(w.shape[-1], axis=w.ndim - 1)


def spheres(v: Array, w: Array, old: Array, rounds: int) -> Array:
    """λⱼ = the mean of vⱼ, and A = I."""
    return _mean(v).repeat(v.shape[-1], axis=-1)


def same_spheres(v: Array, w: Array, old: Array, rounds: int) -> Array:
    """λ = the mean of Σⱼ wⱼ vⱼ, and A = I."""
    return spheres(same(v, w, old, rounds), w, old, rounds)


def same_volume(v: Array, w: Array, old: Array, rounds: int) -> Array:
    """Aⱼ = vⱼ / |vⱼ| and λ = Σⱼ wⱼ |vⱼ|, where |v| is the geometric mean."""
    volumes = np.exp(_mean(np.log(v)))
    return v * (_pooled(volumes, w) / volumes)


def same_shape(v: Array, w: Array, old: Array, rounds: int) -> Array:
    """In turn: λⱼ = the mean of vⱼ / A, and A = Σⱼ wⱼ vⱼ / λⱼ."""
    shape = old[..., :1, :]
    for _ in range(rounds):
        before = shape
        shape = _pooled(v / _mean(v / shape), w)
        if np.abs(shape / before - 1).max() ** 2 < SETTLED:
            break
    return _mean(v / shape) * shape


# Orientation: which axes those are.


def any_axes(rule: Rule) -> Rule:
    """No axes are needed, since the rule works on whole matrices."""
    return rule


def upright(variances: Rule) -> Rule:
    """D = I: the data's own axes."""

    def rule(S: Array, w: Array, old: Array, rounds: int) -> Array:
        v = variances(diagonals(S), w, diagonals(old), rounds)
        return from_variances(v, diagonal=is_diagonal(S))

    return rule


def own_axes(variances: Rule) -> Rule:
    """Dⱼ = the eigenvectors of Sⱼ, so that long axes are matched with long ones."""

    def rule(S: Array, w: Array, old: Array, rounds: int) -> Array:
        v, D = eigen(np.concatenate([old[..., :1, :, :], S], axis=-3))
        return compose(D[..., 1:, :, :], variances(v[..., 1:, :], w, v[..., :1, :], rounds))

    return rule


def shared_axes(variances: Rule) -> Rule:
    """One D for all. In turn: the best variances along it, and a turn of it that lowers the misfit."""

    def rule(S: Array, w: Array, old: Array, rounds: int) -> Array:
        def fitted_along(D: Array) -> tuple[Array, Array, Array]:
            T = along(D, S)
            v = variances(diagonals(T), w, old, rounds)
            return T, v, _pooled(_mean(np.log(v)), w)[..., None] * S.shape[-1]  # the misfit, less d

        # The old Σⱼ share their axes, and so does a blend of them. An uneven blend has no other axes.
        _, D = eigen(_pooled(old, np.sqrt(np.ones(w.shape).cumsum(axis=-1) + 1)))
        T, v, now = fitted_along(D)
        for _ in range(rounds):
            angles = _best_angles(T, v, w)
            before = now
            for shrink in (1 / 2, 1 / 2, 1 / 4, 1 / 4, 0, 0):  # turns in many planes at once can overshoot
                turned = D @ rotation(angles)
                T, v, now = fitted_along(turned)
                worse = now > before + SETTLED / 100
                if not worse.any():
                    break
                angles = np.where(worse, shrink * angles, angles)
            D = turned
            if (before - now < SETTLED).all():
                break
        return compose(D, v)

    return rule


def _best_angles(T: Array, v: Array, w: Array) -> Array:
    """For each plane (p, q), the angle θ that would be best if no other were turned.

    With the variances v held, the misfit is a constant − α cos 2θ − β sin 2θ.
    """
    pull = w[..., None] / v
    seen = diagonals(T)
    gap = pull[..., None, :] - pull[..., :, None]
    alpha = (gap * (seen[..., :, None] - seen[..., None, :])).sum(axis=-3, keepdims=True) / 2
    beta = (gap * T).sum(axis=-3, keepdims=True)
    return np.arctan2(beta - beta.swapaxes(-1, -2), 2 * np.abs(alpha)) / 2


# Two families constrain whole matrices, whatever their axes, and so do not depend on the columns' units.


def same_determinant(S: Array, w: Array, old: Array, rounds: int) -> Array:
    """Σⱼ = λ Sⱼ / |Sⱼ| and λ = Σⱼ wⱼ |Sⱼ|, where |S| = (det S)^(1/d)."""
    volumes = np.exp(invert(S)[1] / S.shape[-1])[..., None, None]
    return S * (_pooled(volumes, w) / volumes)


def proportional(S: Array, w: Array, old: Array, rounds: int) -> Array:
    """Σⱼ = λⱼ C. In turn: λⱼ = tr(C⁻¹ Sⱼ) / d, and C = Σⱼ wⱼ Sⱼ / λⱼ."""

    def volumes_for(C: Array) -> Array:
        return _trace(invert(C)[0], S)[..., None, None] / S.shape[-1]

    volumes = volumes_for(old[..., :1, :, :])
    for _ in range(rounds):
        C = _pooled(S / volumes, w)
        before = volumes
        volumes = volumes_for(C)
        if np.abs(before / volumes - 1).max() ** 2 < SETTLED:
            break
    return volumes * C


def _pooled(values: Array, w: Array) -> Array:
    """Σⱼ wⱼ valuesⱼ, with an axis of length 1 in place of j."""
    pooled = w[..., None, :] @ values.reshape(*w.shape, -1)
    return pooled.reshape(*w.shape[:-1], 1, *values.shape[w.ndim :])


def _trace(A: Array, B: Array) -> Array:
    """tr A B, for symmetric matrices."""
    return np.einsum("...ab,...ab->...", A, B)


def _mean(v: Array) -> Array:
    return v @ np.full((v.shape[-1], 1), 1 / v.shape[-1])
