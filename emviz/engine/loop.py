"""The one loop: E, M, and again, with a snapshot after each."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points, frozen
from .assumptions import PLAIN, Assumptions
from .basic import shares_of
from .covariances import is_diagonal, outer
from .e_pass import Shares
from .families.catalogue import Family, family_called, family_for
from .families.floor import Floor
from .gaps.observed import has_gaps
from .leaps.top import Leaper, steps_of
from .methods import EM, K_MEANS_FAMILY, METHODS, Method, Share
from .mixture import Mixture
from .refit import constrained
from .snapshot import Snapshot
from .stack import stacked
from .steps import Steps
from .stopping import DELTA, Tolerance

MAX_ITER = 500
ROUNDING = 1e-9  # log L may fall by this much in its last digits


def iterate(
    now: Snapshot, method: Method, tolerance: Tolerance, max_iter: int
) -> Generator[Snapshot, None, Snapshot]:
    """E, M, and again, until the tolerance is met. Returns the last snapshot."""
    steps = steps_of(now)
    leaper = Leaper(now, steps) if method.leaps else None
    shares, _ = steps.e_pass(stacked([now.mixture]), _g_by(now.aim, steps))
    fills_gaps = has_gaps(now.points)
    before = None  # the g of the last E-step, under a method that has its own
    for count in range(1, max_iter + 1):
        if method.share:
            shares = _shared_by(method.share, now, steps, shares, before)
        if fills_gaps:
            shares = _with_change_in_gaps(shares, now)
        now = _e_step(now, method, shares, before)
        yield now

        before = shares.g
        after_e_step = now
        now, shares = _m_step(now, method, steps, shares)
        converged = _has_settled(after_e_step, now, tolerance) and not method.random
        if leaper and tolerance.is_patient and not leaper.has_arrived:
            converged = False  # where EM crawls, Δg is small all the way
        if converged or count == max_iter:
            now = replace(now, stop="converged" if converged else "max_iter")
            break
        yield now

        if leaper and (leap := leaper.after(now)):
            now = leap
            yield now
            shares, _ = steps.e_pass(stacked([now.mixture]), _g_by(now.aim, steps))
    yield now
    return now


def _has_settled(before: Snapshot, now: Snapshot, tolerance: Tolerance) -> bool:
    """Whether Δg = maxᵢⱼ |gᵢⱼ − g′ᵢⱼ| ≤ δ; or under the other rule, whether this M-step has gained little."""
    if tolerance.is_on_gain:
        gain, limit = tolerance.weighed(now.objective - before.objective, now.objective)
        return gain <= limit
    return now.delta_g is not None and now.delta_g <= tolerance.delta


def _with_change_in_gaps(shares: Shares, now: Snapshot) -> Shares:
    """With gaps, g may stand still while what is expected in them moves. With k = 1 it always does.

    So Δg there also counts how far the means and Σ have moved, in the components' average deviations.
    Like a change of g, that counts as 1 at most.
    """
    old = now.g_source
    new = now.mixture
    if old is None or shares.delta_g is None:
        return shares
    deviations = np.sqrt(shares_of(new.weights) @ new.variances + now.floor.units**2)
    of_means = np.abs(new.means - old.means) / deviations
    of_sigma = np.abs(new.sigma - old.sigma) / outer(deviations, diagonal=is_diagonal(new.sigma))
    moved = max(of_means.max(), of_sigma.max() if new.density.has_covariances else 0)
    return shares._replace(delta_g=float(np.clip(moved, shares.delta_g, 1)))


def _g_by(mixture: Mixture | None, steps: Steps) -> Array | None:
    """The g of some mixture, if there is one, as the E-pass has it."""
    if mixture is None:
        return None
    shares, _ = steps.e_pass(stacked([mixture]))
    return shares.g


def _shared_by(share: Share, now: Snapshot, steps: Steps, by_bayes: Shares, before: Array | None) -> Shares:
    """The shares by a method's own E-step."""
    g = share(now.points, now.mixture, by_bayes.g[0].T, (now.seed, now.iteration + 1))
    return steps.e_pass.shares_by(g.T[None], by_bayes.stack, before)


def _e_step(now: Snapshot, method: Method, shares: Shares, before: Array | None) -> Snapshot:
    """The snapshot of the E-step that has made these shares."""
    reassigned = None
    if method.hard and before is not None:
        reassigned = float((shares.g != before).any(axis=1).mean())
    kept = None if method.trusted else shares.g[0].T
    return now.then(
        "E", iteration=now.iteration + 1, delta_g=shares.delta_g, reassigned=reassigned, kept=kept
    )


def _m_step(now: Snapshot, method: Method, steps: Steps, shares: Shares) -> tuple[Snapshot, Shares]:
    """The snapshot of the M-step. Its log L takes a pass over the points, which gives the next shares too."""
    assumptions = now.assumptions
    stack = steps.m_step(shares.moments, shares.stack)
    mixture = assumptions.unstacked(stack)
    if method.refit:
        mixture = method.refit(now.points, shares.g[0].T, now.mixture, mixture, now.floor)
        stack = stacked([mixture])
    following, log_likelihood = steps.e_pass(stack, None if method.share else shares.g)
    if method.plain and _is_misled(now, mixture, log_likelihood.item(), following):
        mixture = mixture.changed(sigma=now.mixture.sigma)
        following, log_likelihood = steps.e_pass(stacked([mixture]), _g_by(now.mixture, steps))
    now = now.then("M", mixture=mixture, log_likelihood=log_likelihood.item(), delta_g=now.delta_g)
    return now, following


def _is_misled(now: Snapshot, new: Mixture, log_likelihood: float, shares: Shares) -> bool:
    """Whether the objective has fallen because rounding has blurred a very thin Σ."""
    prior_may_fall = now.assumptions.prior is not None and shares.has_thin
    if log_likelihood >= now.log_likelihood - ROUNDING and not prior_may_fall:
        return False
    if not (now.floor.loses_digits(new) or now.floor.loses_digits(now.mixture)):
        return False
    return log_likelihood + now.assumptions.log_prior(new) < now.objective - ROUNDING


def begin(
    points: Array,
    mixture: Mixture,
    floor: Floor,
    family: str,
    method: Method,
    assumptions: Assumptions = PLAIN,
) -> Snapshot:
    """The first snapshot of a run."""
    family = family if assumptions.density.has_covariances else assumptions.density.name
    kind = family_for(K_MEANS_FAMILY if method.equal_spheres else family, mixture.d)
    assumptions = assumptions.within(kind)
    if method.equal_spheres:
        mixture = mixture.reweighted(np.full(mixture.k, 1 / mixture.k))
    mixture, log_likelihood = admitted(points, mixture, kind, floor, assumptions)
    start = Snapshot("start", mixture, log_likelihood, points, kind.floor(floor), kind.name)
    return replace(start, method=method.name, assumptions=assumptions)


def restarted(start: Snapshot, floor: Floor) -> Snapshot:
    """The first snapshot of a run or a stage, on a floor that may be higher."""
    if not floor.collapsed(start.mixture).any():
        return replace(start, floor=floor)
    family = family_called(start.family)
    mixture, log_likelihood = admitted(start.points, start.mixture, family, floor, start.assumptions)
    return replace(start, floor=floor, mixture=mixture, log_likelihood=log_likelihood)


def admitted(
    points: Array, start: Mixture, family: Family, floor: Floor, assumptions: Assumptions
) -> tuple[Mixture, float]:
    """The nearest mixture to a start that the family, the floor and the assumptions allow; and its log L."""
    stack = constrained(stacked([assumptions.start_from(start)]), assumptions.density, family.shaper(floor))
    mixture = assumptions.unstacked(stack)
    _, log_p = assumptions.e_step(points, mixture)
    return mixture, float(log_p.sum())


def basic_em(
    points: ArrayLike,
    mixture: Mixture,
    *,
    delta: float = DELTA,
    max_iter: int = MAX_ITER,
    floor: Floor | None = None,
    family: str = "VVV",
    method: Method = EM,
    seed: int = 0,
    assumptions: Assumptions | None = None,
) -> Iterator[Snapshot]:
    """EM(X, k, w, θ, δ) from the given mixture: yields the start, then each E and each M."""
    x = frozen(as_points(points))
    mixture = Mixture.of(mixture)
    assumptions = assumptions or Assumptions(mixture.density, mixture.noise)
    start = replace(begin(x, mixture, floor or Floor.fine(x), family, method, assumptions), seed=seed)
    yield start
    yield from iterate(start, method, Tolerance(delta), max_iter)


def hard_em(points: ArrayLike, mixture: Mixture, method: str, **options: Any) -> Iterator[Snapshot]:
    """`basic_em` by a method's name: "kmeans" until no point is reassigned, or "stochastic"."""
    return basic_em(points, mixture, method=METHODS[method], **options)
