"""`check`: a student's E-step and M-step, compared with the engine's."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np

from .. import engine
from ..engine import Mixture
from ..engine.arrays import Array
from ..engine.assumptions import PARTS
from ..engine.densities import Density, density_named
from . import mistakes
from .student_steps import ShapeError, Step, StepError, mixture_from, numbers_from, responsibilities_from

FAR = "points far from every mean"


@dataclass(frozen=True)
class Finding:
    """How one step fared. It has passed if there is no `difference`."""

    step: str
    difference: str = ""
    mistakes: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        if not self.difference:
            return [f"{self.step} agrees with the engine."]
        named = [f"Likely mistake: {name}. To mend it: {mistakes.ADVICE[name]}." for name in self.mistakes]
        return [f"{self.step} does not agree with the engine.", self.difference, *named]


@dataclass(frozen=True)
class Report:
    """What `check` returns. It is true if it has passed, and prints as text or HTML."""

    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        """Whether every step that was given agrees with the engine."""
        return not any(finding.difference for finding in self.findings)

    @property
    def mistakes(self) -> tuple[str, ...]:
        """The names of the usual mistakes that were recognised."""
        return tuple(name for finding in self.findings for name in finding.mistakes)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join("\n  ".join(finding.lines()) for finding in self.findings)

    def _repr_html_(self) -> str:
        blocks = []
        for finding in self.findings:
            first, *rest = map(escape, finding.lines())
            mark, colour = ("✗", "#D55E00") if finding.difference else ("✓", "#2AA88F")
            style = f"border-left: 5px solid {colour}; padding: 2px 10px; margin: 6px 0"
            blocks.append(f"<div style='{style}'>{'<br>'.join([f'<b>{mark} {first}</b>', *rest])}</div>")
        return "".join(blocks)


def check(
    *,
    e_step: Step | None = None,
    m_step: Step | None = None,
    density: str = "gaussian",
    trials: int | None = None,
) -> Report:
    """Compare your own steps with the engine's, and name the usual mistakes.

    e_step  takes points (m, d) and a Mixture, and returns g (m, k)
    m_step  takes points (m, d) and g (m, k), and returns a Mixture
    density, trials
            as in `fit`
    """
    steps = {"e_step": e_step, "m_step": m_step}
    given = {name: step for name, step in steps.items() if step is not None}
    if not given or not all(map(callable, given.values())):
        raise ValueError("check needs a function as e_step, as m_step, or both; pass it without calling it")
    findings = {name: Finding(name) for name in given}
    for about, points, mixture in _problems(density_named(density, trials)):
        for name, step in given.items():  # E and then M, as in a run
            if findings[name].difference:
                continue
            try:
                difference, named = (_mark_e if name == "e_step" else _mark_m)(step, points, mixture)
            except StepError as error:
                difference, named = str(error), ["wrong shape"] if isinstance(error, ShapeError) else []
            if difference and about == FAR and name == "e_step":  # it was right on all that came before
                difference, named = f"{difference} On ordinary points it is right.", ["underflow"]
            if difference:
                findings[name] = Finding(name, f"On {about}: {difference}", tuple(named))
    return Report(tuple(findings.values()))


def _problems(density: Density) -> Iterator[tuple[str, Array, Mixture]]:
    """Tilted, unequal clusters away from the origin. m, d and k all differ, so that no wrong axis fits."""
    random = np.random.RandomState(0)
    if not density.has_covariances:
        for d, k in ((1, 3), (3, 4)):
            means = random.uniform(0.15, 0.85, (k, d)) * min(
                density.limits[1], 12 if density.trials is None else np.inf
            )
            mixture = Mixture(np.arange(1, k + 1) / (k * (k + 1) / 2), means, density=density)
            yield f"{k} components in {d} dimensions", mixture.sample(41).points, mixture
        return
    for d, k in ((2, 3), (3, 4)):
        factors = np.tril(random.uniform(-0.7, 0.7, (k, d, d)), -1) + random.uniform(
            0.7, 1.4, (k, d, 1)
        ) * np.eye(d)
        means = random.normal(0, 1.2, (k, d)) + np.array([500, -200, 80][:d])
        weights = np.arange(1, k + 1) / (k * (k + 1) / 2)
        labels = random.choice(k, 41, p=weights)
        points = means[labels] + np.einsum("iab,ib->ia", factors[labels], random.normal(size=(41, d)))
        mixture = Mixture(weights, means + 0.4, factors @ factors.swapaxes(1, 2))
        yield f"{k} clusters in {d} dimensions", points, mixture
    yield FAR, points + 150.0 * (np.arange(41) % 20 == 19)[:, None], mixture


def _mark_e(e_step: Step, points: Array, mixture: Mixture) -> tuple[str, list[str]]:
    right = engine.e_step(points, mixture)
    if (turned := numbers_from(e_step, points, mixture).T).shape == right.shape:
        difference = f"g has shape {turned.T.shape}, and should have {right.shape}."
        return difference, ["g transposed", *mistakes.in_e_step(turned, points, mixture)]
    g = responsibilities_from(e_step, points, mixture)
    difference = _first_difference("g", g, right)
    return difference, mistakes.in_e_step(g, points, mixture) if difference and np.isfinite(g).all() else []


def _mark_m(m_step: Step, points: Array, mixture: Mixture) -> tuple[str, list[str]]:
    g = engine.e_step(points, mixture)
    theirs, right = (
        mixture_from(m_step, points, g, mixture.density),
        engine.m_step(points, g, mixture.density),
    )
    differences = (_first_difference(*parts) for parts in zip(PARTS, theirs.parts, right.parts, strict=True))
    return next(filter(None, differences), ""), mistakes.in_m_step(theirs, points, g)


def _first_difference(name: str, theirs: Array, right: Array) -> str:
    for index in () if mistakes.agree(theirs, right) else np.ndindex(right.shape):
        if not mistakes.agree(theirs[index], right[index]):
            return f"{name}{list(index)} is {theirs[index]:.6g}, and should be {right[index]:.6g}."
    return ""
