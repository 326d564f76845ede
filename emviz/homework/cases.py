"""What a student's steps are tried on: ordinary problems, and small cases that can be worked by hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import options
from ..engine import Density, Family, Mixture, e_step, log_density, m_step
from ..engine.arrays import Array
from ..engine.assumptions import PARTS
from ..engine.families.constraints import MOST_ROUNDS, same
from ..results.by_name import density_named, family_named
from ..results.new_points import sample

LOG_L = "log L"
MOST_D = 10
POINTS = 41  # in an ordinary problem; m, d and k all differ, so that no wrong axis fits
# What can be added to the simplest case of each step.
COMPLICATIONS = {
    "e_step": (
        "unequal weights",
        "a Σ that is not I",
        "a Σ of its own for each component",
        "unequal variances along the axes",
        "a tilted Σ",
        "offsets in a second column",
        "several points",
        "a third component",
    ),
    "m_step": (
        "a mean away from the origin",
        "tilted points",
        "a second component",
        "points that are shared",
        "components of unequal size",
        "a third component",
    ),
}


@dataclass(frozen=True, eq=False)
class Case:
    """The E-step gets the points and the mixture, and the M-step the points and g."""

    points: Array
    mixture: Mixture
    g: Array
    complications: tuple[str, ...] = ()

    def given(self, step: str, quantity: str) -> Any:
        """What a step gets if it asks for a quantity. An E-step that asks for g gets a blank one."""
        m, d = self.points.shape
        mixture = self.mixture
        if quantity in PARTS:
            return getattr(mixture, quantity)
        if quantity == "g":
            return np.full_like(self.g, 1 / mixture.k) if step == "e_step" else self.g
        if quantity == "N":
            return self.g.sum(axis=0)
        sizes = {"k": mixture.k, "d": d, "m": m, "trials": mixture.density.trials}
        return (sizes | {"points": self.points, "mixture": mixture})[quantity]

    def repeated(self) -> "Case":
        """The same case with k + 1 copies of each point, so that m is neither 1 nor k."""
        times = self.mixture.k + 1
        return replace(self, points=self.points.repeat(times, axis=0), g=self.g.repeat(times, axis=0))


@dataclass(frozen=True)
class Course:
    """The variant of EM that the steps are for."""

    density: Density
    family: Family
    d: int

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the parts that its mixtures have."""
        return PARTS if self.density.has_covariances else ("weights", "means")

    @property
    def ks(self) -> tuple[int, ...]:
        """The k of its ordinary cases. None is d, so that no wrong axis fits."""
        return (3, 4) if self.d < 3 else (self.d + 1,)

    def to_give(self, step: str) -> list[str]:
        """The quantities that a step may ask for, the usual ones first. An M-step gets the old mixture."""
        sizes = ["trials", "k", "d", "m"] if self.density.trials else ["k", "d", "m"]
        if step == "m_step":
            return ["points", "g", *sizes, "mixture", *PARTS, "N"]
        return ["points", "mixture", *PARTS, *sizes, "g"]

    def answers(self, step: str, case: Case) -> dict[str, Array]:
        """What a right step returns. An E-step may leave out log L."""
        if step == "m_step":
            mixture = self._in_family(m_step(case.points, case.g, self.density))
            return {part: getattr(mixture, part) for part in self.parts}
        log_l = np.array(log_density(case.points, case.mixture).sum())
        return {"g": case.g, LOG_L: log_l} if step == "e_step" else {LOG_L: log_l}

    def ordinary(self, k: int, offset: float = 0, m: int = POINTS) -> Case:
        """A case of tilted, unequal clusters that overlap, some way from the origin."""
        d = self.d
        random = np.random.RandomState(self.d + k)
        weights = np.arange(1, k + 1) / (k * (k + 1) / 2)
        if self.density.has_covariances:
            factors = np.tril(random.uniform(-0.7, 0.7, (k, d, d)), -1) / np.sqrt(max(1, d - 2))
            factors += random.uniform(0.7, 1.4, (k, d, 1)) * np.eye(d)
            means = random.normal(0, 1.2, (k, d)) + (1 + offset) * np.resize([5, -2, 0.8], d)
            truth = self._in_family(Mixture(weights, means, factors @ factors.swapaxes(1, 2)))
        else:
            spread = 0.35 / np.sqrt(max(1, self._most / 10))  # so that many trials still leave a doubt
            means = (0.5 + random.uniform(-spread, spread, (k, d))) * self._most
            truth = Mixture(weights, means, density=self.density)
        points = sample(truth, m).points
        shift = 0.4 if self.density.has_covariances else 0
        mixture = replace(truth, means=truth.means + shift)
        return Case(points, mixture, e_step(points, mixture))

    def at_extremes(self, unit: float) -> Case:
        """An ordinary case in other units, and with one rare component."""
        case = self.ordinary(3)
        mixture = case.mixture.changed(weights=[0.003, 0.4, 0.597])
        if self.density.has_covariances:
            mixture = mixture.changed(means=unit * mixture.means, sigma=unit**2 * mixture.sigma)
            return Case(unit * case.points, mixture, e_step(unit * case.points, mixture))
        return Case(case.points, mixture, e_step(case.points, mixture))

    def of_integers(self) -> Case:
        """An ordinary case, whose points are rounded and have numpy's type for whole numbers."""
        case = self.ordinary(3)
        points: Any = case.points.round().astype(int)
        return Case(points, case.mixture, e_step(points, case.mixture))

    def far(self, k: int) -> Case:
        """An ordinary case, with two of its points moved far from every mean."""
        case = self.ordinary(k)
        points = case.points.copy()
        points[[19, 39]] += 150
        return Case(points, case.mixture, e_step(points, case.mixture))

    def small(self, step: str) -> Iterator[Case]:
        """The simplest case; then with one complication, with two, and so on. None comes twice."""
        seen = set()
        make = self._for_m_step if step == "m_step" else self._for_e_step
        complications = COMPLICATIONS["m_step" if step == "m_step" else "e_step"]
        for count in range(len(complications) + 1):
            for chosen in combinations(complications, count):
                case = make(*(name in chosen for name in complications))
                key = b"".join(part.tobytes() for part in (case.points, case.g, *case.mixture.parts))
                allowed = np.allclose(self._in_family(case.mixture).covariances, case.mixture.covariances)
                if allowed and key not in seen:
                    seen.add(key)
                    yield replace(case, complications=chosen)

    def _for_e_step(
        self,
        weighted: bool,
        wide: bool,
        own: bool,
        oval: bool,
        tilted: bool,
        across: bool,
        several: bool,
        third: bool,
    ) -> Case:
        """A small case for the E-step. The arguments say which of its COMPLICATIONS it has, in order."""
        k = 3 if third else 2
        rows = 3 if several else 1
        y = 1 if across else 0  # the offset in the second column
        weights = np.full(k, 1 / k)
        if weighted:
            weights = np.array([0.2, 0.3, 0.5] if third else [0.2, 0.8])
        if self.density.has_covariances:
            sigma = np.eye(self.d)
            if tilted and self.d > 1:
                sigma[:2, :2] = [[2, 1], [1, 2]]
            if oval and self.d > 1:
                sigma[0, 0] *= 4
            if wide:
                sigma *= 4
            sizes = np.array([1, 4, 9] if own else [1, 1, 1])[:k]
            points = [(1, y), (2, 0), (-1, y)]
            means = [(0, 0), (3, -y), (-2, 0)]
            mixture = Mixture(weights, self._wide(means[:k]), sizes[:, None, None] * sigma)
        else:
            points = [(1, y), (0, 1), (1, 1)]
            shares = [(0.2, 0.5), (0.6, 0.5 + 0.3 * y), (0.4, 0.5)]
            mixture = Mixture(weights, self._most * self._wide(shares[:k], 0.5), density=self.density)
        x = self._wide(points[:rows])
        return Case(x, mixture, e_step(x, mixture))

    def _for_m_step(
        self, away: bool, tilted: bool, second: bool, shared: bool, unequal: bool, third: bool
    ) -> Case:
        """A small case for the M-step. The arguments say which of its COMPLICATIONS it has, in order."""
        if self.density.has_covariances:
            corners = [(2, 1), (-2, -1), (2, -1), (-2, 1)]
            if tilted and self.d > 1:
                corners = [(2, 2), (-2, -2), (1, -1), (-1, 1)]
            centre = (3, 1) if away else (0, 0)
            points = self._wide(np.add(corners, centre))
        else:
            points = self._wide([(1, 0), (0, 1), (1, 1), (1, 0)])
        if third:
            owners = [0, 0, 1, 2]  # the component of each point
        elif unequal:
            owners = [0, 0, 0, 1]
        elif second or shared:
            owners = [0, 0, 1, 1]
        else:
            owners = [0, 0, 0, 0]
        k = max(owners) + 1
        g = np.eye(k)[owners]
        if shared:  # half of each point stays with its owner, and half is shared out
            shares = np.array([0.5, 0.25, 0.25] if third else [0.5, 0.5])
            g = (g + shares) / 2
        mixture = Mixture(np.full(k, 1 / k), np.full((k, self.d), 0.5), [np.eye(self.d)] * k, self.density)
        return Case(points, mixture, g)

    @property
    def _most(self) -> float:
        """The scale of a count's mean."""
        return self.density.trials or 10

    def _wide(self, rows: ArrayLike, rest: float = 0) -> Array:
        """Rows of two columns, cut or padded to d."""
        given = np.array(rows, dtype=np.float64)[:, : self.d]
        return np.pad(given, ((0, 0), (0, self.d - given.shape[1])), constant_values=rest)

    def _in_family(self, mixture: Mixture) -> Mixture:
        """The mixture with its covariances made to obey the course's family."""
        if self.family.unconstrained:
            return mixture
        S = mixture.covariances
        w = mixture.weights
        with np.errstate(all="ignore"):  # a small case may be singular
            return replace(mixture, covariances=self.family.rule(S, w, same(S, w, S, 1), MOST_ROUNDS))


def course_for(
    family: str = "VVV", d: int | None = None, density: str = "gaussian", trials: int | None = None
) -> Course:
    """The Course with these options. Without d it is 2, or 1 for counts and for the families E and V."""
    phi = density_named(density, trials)
    if d is None:
        is_count = not phi.has_covariances and phi.trials != 1
        d = 1 if is_count or str(family).upper() in ("E", "V") else 2
    d = options.whole("d", d, 1, MOST_D)
    return Course(phi, family_named(family, d, phi), d)
