"""What a mixture is for: drawing points from it, and judging points by it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import limits, options
from ..engine.arrays import Array, as_points
from ..engine.basic import bayes_rule, imputed
from ..engine.covariances import is_diagonal
from ..engine.densities import Density, takes_trials
from ..engine.mixture import Mixture
from .column_names import matching_columns, names_in
from .dataset import Dataset
from .missing_codes import decoded


def sample(mixture: Mixture, m: int, seed: int = 0, columns: Sequence[str] = ()) -> Dataset:
    """Draw m points. For each, pick a component j with probability wⱼ, and draw x from φ(x; θⱼ)."""
    m = options.whole("m", m, 1)
    limits.check_table(m, mixture.d)
    random = np.random.RandomState(options.whole("seed", seed, 0, 2**32 - 1))  # the same in every numpy
    mixture = checked(mixture, "the mixture")
    picks = random.choice(len(mixture.all_weights), m, p=mixture.all_weights)
    points = np.empty((m, mixture.d))
    for j, (mean, sigma) in enumerate(zip(mixture.means, mixture.sigma, strict=True)):
        points[picks == j] = mixture.density.sample(mean, sigma, (picks == j).sum(), random)
    stray = picks == mixture.k
    if mixture.noise:
        uniform = random.uniform(mixture.noise.low, mixture.noise.high, (stray.sum(), mixture.d))
        points[stray] = uniform.round() if mixture.density.whole_numbers else uniform
    classes = np.where(stray, -1, picks + 1)
    names = tuple(options.several(columns))
    return Dataset(points, names, classes, truth=mixture, density=mixture.density)


def judged(mixture: Mixture, given: Any) -> tuple[Array, Array]:
    """g and ln p for some new points."""
    return bayes_rule(_new_points(mixture, given), checked(mixture, "the mixture"))


def filled(mixture: Mixture, given: Any) -> Array:
    """A copy of some new points, with their gaps filled."""
    return np.array(imputed(_new_points(mixture, given), checked(mixture, "the mixture")))


def _new_points(mixture: Mixture, given: Any) -> Array:
    """An array, or anything with columns, as points. Columns go by name where both sides have names."""
    values = in_columns(mixture.columns, given, ("the fit has", "the points have"))
    try:
        points = as_points(decoded(values, mixture.na))
    except (TypeError, ValueError):
        raise ValueError(
            f"cannot read this {type(given).__name__} as points; give rows of numbers, all of one length"
        ) from None
    if points.ndim != 2 or points.shape[1] != mixture.d or not len(points):
        raise ValueError(f"the points have shape {np.shape(values)}; give (m, {mixture.d}), one row a point")
    if np.isinf(points).any():
        raise ValueError("the points hold infinity; leave those rows out")
    check_range(mixture.density, Dataset(points))
    return points


def in_columns(wanted: Sequence[str], given: Any, whose: tuple[str, str]) -> Any:
    """The wanted columns of a table, side by side; or anything else as it is."""
    columns = _named_columns(given)
    if not columns:
        return given
    places = matching_columns(wanted, [name for name, _ in columns], whose)
    chosen = [np.atleast_1d(columns[n][1]) for n in places or range(len(columns))]
    if len({column.shape for column in chosen}) > 1:
        raise ValueError("the columns differ in length; give one value in each for every point")
    return np.array(chosen).T


def _named_columns(given: Any) -> list[tuple[str, Any]]:
    """Each name with its values, if there are names."""
    if isinstance(given, Dataset):
        return list(zip(given.columns, given.points.T, strict=True))
    if isinstance(getattr(given, "name", None), str) and np.ndim(given) == 1:  # a DataFrame's column
        return [(given.name, given)]
    names = names_in(given)
    return [] if names is None else [(str(name), given[name]) for name in names]


def check_range(density: Density, data: Dataset) -> None:
    """Refuse points that a density cannot make."""
    allowed = density.allows(data.points)
    if allowed.all():
        return
    row, column = np.argwhere(~allowed)[0]
    value = data.points[row, column]
    kind = "whole numbers" if density.whole_numbers else "values"
    more = ", raise trials" if takes_trials(density.name) and value > density.limits[1] else ""
    raise ValueError(
        f"the density {density.name} takes {kind} {range_in_words(density)}, but column "
        f"{data.columns[column]!r} has {value:g}; choose other columns{more} or another density"
    )


def range_in_words(density: Density) -> str:
    """The values that a density's points and means can have."""
    low, high = density.limits
    return f"from {low:g} to {high:,.0f}" if high < np.inf else f"from {low:g} up"


def checked(mixture: Mixture, name: str) -> Mixture:
    """A user's Mixture, with its weights scaled to sum to 1; or an error that calls it by this name."""
    weights = mixture.all_weights
    sigma = mixture.sigma
    if not all(np.isfinite(values).all() for values in (weights, mixture.means, sigma)):
        raise ValueError(f"{name} holds NaN or infinity; give finite weights, means and covariances")
    if np.abs(sigma).max() > 1e150:
        raise ValueError(f"{name} has a variance beyond 1e150; rescale it")
    if (weights < 0).any() or not weights.any():
        raise ValueError(f"{name}'s weights must not be negative, nor all 0")
    low, high = mixture.density.limits
    if not ((mixture.means >= low) & (mixture.means <= high)).all():
        allowed = range_in_words(mixture.density)
        raise ValueError(f"under the density {mixture.density.name}, {name}'s means must be {allowed}")
    if mixture.density.has_covariances:
        _check_covariances(sigma, name)
    return mixture if weights.sum() == 1 else mixture.reweighted(weights / weights.sum())


def _check_covariances(sigma: Array, name: str) -> None:
    advice = f"{name}'s covariances must be symmetric and positive definite"
    if is_diagonal(sigma):
        sigma = sigma.reshape(-1, 1, 1)  # each variance is a Σ of its own
    if not np.allclose(sigma, sigma.swapaxes(1, 2), rtol=1e-6, atol=0):
        raise ValueError(advice)
    try:
        np.linalg.cholesky(sigma)
    except np.linalg.LinAlgError:
        raise ValueError(advice) from None
