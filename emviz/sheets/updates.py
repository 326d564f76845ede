"""The M-step of a sheet: each update, with the numbers put into its formula."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from ..engine import METHODS, Snapshot
from ..engine.arrays import Array
from ..engine.basic import EMPTY
from ..engine.densities.binomial import Beta
from ..engine.densities.gaussian import SHRINKAGE, NormalInverseWishart
from ..engine.families.catalogue import IDENTITY, VARIABLE, family_called
from ..engine.gaps.filling import Filled
from ..language.formulas import LETTERS, SIGMA
from ..language.notation import TEX
from ..results import Run
from ..results.by_hand import by_component, column_numbers
from .blocks import Line
from .pen import Pen, arranged, factor, given, given_mean, summed, written


def mean_letter(run: Run) -> str:
    """What a run's formulas call a component's mean, or its chance."""
    return TEX[LETTERS.get(run.mixture.density.name, "μ")] + "_j"


def sigma_letter(run: Run) -> str:
    return r"\sigma_j^2" if run.mixture.d == 1 else f"{SIGMA}_j"


@dataclass(frozen=True, eq=False)
class Updates:
    """The M-step that leads to the snapshot `after`, with the responsibilities g."""

    run: Run
    after: Snapshot
    g: Array
    pen: Pen

    def lines(self) -> list[Line]:
        fixed = self.run.assumptions.fixed
        is_k_means = METHODS[self.run.settings.method].equal_spheres
        lines = self._counts()
        if "weights" not in fixed and not is_k_means:
            lines += self._weights()
        if "means" not in fixed:
            lines += [line for j in range(self.after.k) for line in self._mean(j)]
        if "covariances" not in fixed and self.after.mixture.density.has_covariances and not is_k_means:
            lines += self._covariances()
        return lines

    @cached_property
    def _N(self) -> Array:
        return self.g.sum(axis=0)

    @cached_property
    def _filled(self) -> list[Filled]:
        """For each component, the points as its E-step has filled them."""
        assert self.after.previous is not None
        return by_component(self.after.points, self.after.previous)

    def _written(self, j: int, pen: Pen) -> list[list[str]]:
        """Each value of each point, as component j has it."""
        return written(self._filled[j].points, np.isnan(self.after.points), pen)

    @property
    def _span(self) -> float:
        return float(np.ptp(self._filled[0].points, axis=0).max())

    def _count(self, j: int) -> str:
        return self._share(self._N[j]) if self._is_hard or not self._N[j] else self.pen.number(self._N[j])

    @property
    def _is_hard(self) -> bool:
        return METHODS[self.run.settings.method].hard

    def _share(self, value: float) -> str:
        return f"{value:.0f}" if self._is_hard else self.pen.share(value)

    def _weighted(self, j: int, values: list[str]) -> list[str]:
        """The terms gᵢⱼ · value. A point that belongs wholly to one component is there or not, as it is."""
        if self._is_hard:
            return [value for value, share in zip(values, self.g[:, j], strict=True) if share] or ["0"]
        # In a component with next to no points, the shares would all round to 0.
        as_text = self.pen.share if self._N[j] > 0.1 else self.pen.number
        return [rf"{as_text(share)} \cdot {value}" for share, value in zip(self.g[:, j], values, strict=True)]

    def _counts(self) -> list[Line]:
        pen = self.pen
        return [
            pen.equation(pen.symbol("N_j", number), summed(map(self._share, self.g[:, j])), self._count(j))
            for j, number in enumerate(column_numbers(self.after))
        ]

    def _weights(self) -> list[Line]:
        pen = self.pen
        weights = self.after.mixture.all_weights
        return [
            pen.equation(
                pen.symbol("w_j", number), f"{self._count(j)} / {len(self.g)}", pen.number(weights[j])
            )
            for j, number in enumerate(column_numbers(self.after))
        ]

    def _mean(self, j: int) -> list[Line]:
        pen = self.pen
        points = self._filled[j].points
        mixture = self.after.mixture
        prior = self.run.assumptions.prior
        trials = mixture.density.trials or 1
        left = pen.symbol(mean_letter(self.run), j + 1)
        result = _vector(mixture.means[j] / trials, points, pen)
        if self._N[j] < EMPTY and not prior:
            return [pen.equation(left, result), pen.sentence("empty", tells=True, n=j + 1)]

        vectors = list(map(arranged, points, self._written(j, pen)))
        finer = replace(self, pen=pen.finer(points))
        above = finer._weighted(j, list(map(factor, vectors)) if mixture.d == 1 else vectors)
        below = [finer._count(j) if trials == 1 else rf"{trials} \cdot {finer._count(j)}"]
        if isinstance(prior, Beta):
            above.append(given(prior.a - 1))
            below.append(given(prior.a + prior.b - 2))
        elif isinstance(prior, NormalInverseWishart):
            centre = given_mean(prior.mean, points)
            above.append(rf"{given(SHRINKAGE)} \cdot {factor(centre) if mixture.d == 1 else centre}")
            below.append(given(SHRINKAGE))
        divisor = f"({' + '.join(below)})" if len(below) > 1 else factor(below[0])
        fraction = summed(above, "(", f") / {divisor}")
        if not prior and mixture.density.can_collapse:
            by_formula = self.g[:, j] @ points / self._N[j]
            if not np.allclose(by_formula, mixture.means[j], rtol=1e-6, atol=1e-9 * np.abs(points).max()):
                return [
                    pen.equation(left, fraction, _vector(by_formula, points, pen)),
                    *self._floor(left, result),
                ]
        return [pen.equation(left, fraction, result)]

    def _covariances(self) -> list[Line]:
        """The scatter of each component; then what a prior, the family and the floor make of it."""
        pen = self.pen
        mixture = self.after.mixture
        family = family_called(self.run.family)
        prior = self.run.assumptions.prior
        letter = sigma_letter(self.run)
        is_the_scatter = family.unconstrained and not prior
        points, doubts = np.swapaxes(self._filled, 0, 1)  # (k, m, d) each
        offsets = points - mixture.means[:, None]
        N = self._N[: mixture.k]
        S = np.einsum("mk,kma,kmb->kab", self.g[:, : mixture.k], offsets, offsets)
        S += np.einsum("mk,kma,ab->kab", self.g[:, : mixture.k], doubts**2, np.eye(mixture.d))
        S = np.where(N[:, None, None] < EMPTY, self._old_sigma, S / np.maximum(N, EMPTY)[:, None, None])
        lines = [
            line
            for j in range(mixture.k)
            for line in self._scatter(j, letter if is_the_scatter else "S_j", S[j])
        ]
        worth = N
        if isinstance(prior, NormalInverseWishart):
            more, S, worth = self._with_prior(prior, S, letter if family.unconstrained else r"\tilde{S}_j")
            lines += more
        if not family.unconstrained:
            more, S = self._in_family(S, worth)
            lines += more
        scale = self._span**2
        for j, sigma in enumerate(mixture.covariances):
            if not np.allclose(S[j], sigma, rtol=1e-6, atol=1e-14 * scale):
                lines += self._floor(pen.symbol(letter, j + 1), pen.array(sigma))
        return lines

    @property
    def _old_sigma(self) -> Array:
        assert self.after.previous is not None
        return self.after.previous.covariances

    def _scatter(self, j: int, letter: str, S: Array) -> list[Line]:
        """Σᵢ gᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / Nⱼ, one entry at a time."""
        pen = self.pen
        name = pen.symbol(letter, j + 1)
        d = len(S)
        points, doubts = self._filled[j]
        means = map(pen.place, self.after.mixture.means[j], np.ptp(points, axis=0))
        differences = [
            [f"({x} - {factor(mean)})" for x in column]
            for column, mean in zip(np.transpose(self._written(j, pen)), means, strict=True)
        ]
        lines = []
        for a, b in combinations_with_replacement(range(d), 2):
            products = [
                f"{one}^2" if a == b else one + other
                for one, other in zip(differences[a], differences[b], strict=True)
            ]
            for i in np.flatnonzero(np.isnan(self.after.points[:, a]) & (a == b)):
                products[i] = f"({products[i]} + {pen.number(doubts[i, a] ** 2)})"
            fraction = summed(self._weighted(j, products), "(", f") / {factor(self._count(j))}")
            left = name if d == 1 else f"({name})_{{{a + 1}{b + 1}}}"
            working = [fraction] if self._N[j] >= EMPTY else []
            lines.append(pen.equation(left, *working, pen.number(S[a, b], 1e-3 * self._span**2)))
        return lines if d == 1 else [*lines, pen.equation(name, pen.array(S))]

    def _with_prior(
        self, prior: NormalInverseWishart, S: Array, letter: str
    ) -> tuple[list[Line], Array, Array]:
        """The lines that add a prior's scatter to each S, what they come to, and its worth in points."""
        pen = self.pen
        means = self.after.mixture.means
        k, d = means.shape
        N = self._N[:k]
        extra = 2 * d + 4
        (posterior,), (worth,) = prior.covariances(N[None], means[None], S[None], np.array([k]))
        lines = []
        for j in range(k):
            offset = means[j] - prior.mean
            outer = np.outer(offset, offset)
            scatter = pen.array(prior.scale(k) + SHRINKAGE * outer)
            parts = rf"{given(prior.scale(k))} + {given(SHRINKAGE)} \cdot {pen.array(outer)}"
            fraction = (
                rf"({self._count(j)} \cdot {pen.array(S[j])} + {scatter}) / ({self._count(j)} + {extra})"
            )
            lines.append(pen.equation(pen.symbol(r"\Lambda_j", j + 1), parts, scatter))
            lines.append(pen.equation(pen.symbol(letter, j + 1), fraction, pen.array(posterior[j])))
        return lines, posterior, worth

    def _in_family(self, S: Array, worth: Array) -> tuple[list[Line], Array]:
        """The lines that lead from each S to its family's Σ, and what they come to."""
        pen = self.pen
        family = family_called(self.run.family)
        sigmas = self.after.mixture.covariances
        k, d, _ = sigmas.shape
        names = [pen.symbol(sigma_letter(self.run), j + 1) for j in range(k)]
        if not has_a_plain_formula(self.run):
            lines = [pen.equation(name, pen.array(sigma)) for name, sigma in zip(names, sigmas, strict=True)]
            return [pen.sentence("family.solved"), *lines], sigmas

        def shaped(matrix: Array) -> tuple[str, Array]:
            """A matrix made round or upright: in numbers, and the result."""
            variances = matrix.diagonal()
            if family.spherical and d > 1:
                return (
                    rf"({' + '.join(map(pen.number, variances))}) / {d} \cdot I",
                    variances.mean() * np.eye(d),
                )
            result = np.diag(variances) if family.is_diagonal else matrix
            return pen.array(result), result

        if family.volume is VARIABLE:
            each = list(map(shaped, S))
            lines = [
                pen.equation(name, *dict.fromkeys([numbers, pen.array(sigma)]))
                for name, (numbers, sigma) in zip(names, each, strict=True)
            ]
            return lines, np.array([sigma for _, sigma in each])
        pooled = np.average(S, axis=0, weights=worth)
        terms = (
            rf"{pen.number(one)} \cdot {pen.array(matrix)}" for one, matrix in zip(worth, S, strict=True)
        )
        mean = summed(terms, "(", f") / {pen.number(worth.sum())}")
        numbers, sigma = shaped(pooled)
        lines = [
            pen.equation(r"\bar{S}", mean, pen.array(pooled)),
            pen.equation(" = ".join(names), *dict.fromkeys([numbers, pen.array(sigma)])),
        ]
        return lines, np.array([sigma] * k)

    def _floor(self, name: str, result: str) -> list[Line]:
        return [self.pen.sentence("floor", tells=True), self.pen.equation(name, result, tells=True)]


def _vector(mean: Array, points: Array, pen: Pen) -> str:
    """A mean, in which what is only rounding is 0."""
    cleaned = np.where(np.abs(mean) < 1e-12 * np.abs(points).max(axis=0), 0, mean)
    return arranged(mean, list(map(pen.place, cleaned, np.ptp(points, axis=0))))


def has_a_plain_formula(run: Run) -> bool:
    """Whether a run's family only pools the scatters, or makes them round or upright, or both."""
    family = family_called(run.family)
    return {family.volume, family.shape, family.orientation} - {IDENTITY} == {family.volume}
