"""A small case on which a step goes wrong, written out so that it can be worked by hand."""

import numpy as np

from ..engine import Mixture
from ..engine.arrays import Array
from ..engine.assumptions import PARTS
from ..engine.basic import log_phis
from ..engine.covariances import squared_distances
from .calling import parts_of
from .cases import Case

SIMPLEST = {  # by the step, and by whether the density has covariances
    ("e_step", True): "one point, two components, equal weights and Σ = I",
    ("e_step", False): "one point, two components and equal weights",
    ("m_step", True): "one component that has all of four points round the origin",
    ("m_step", False): "one component that has all of four points",
}


def numbers(values: Array) -> str:
    """Numbers as text, to four digits, in brackets as numpy has them."""
    if values.ndim:
        return f"[{', '.join(map(numbers, values))}]"
    return f"{round(float(values), 12) + 0.0:.4g}"  # adding 0.0 turns -0 into 0


def introduction(step: str, case: Case) -> str:
    """A sentence that says which complications make a step go wrong."""
    simplest = SIMPLEST[step, case.mixture.density.has_covariances]
    if step == "e_step" and len(case.points) > 1 and "several points" not in case.complications:
        simplest = simplest.replace("one point", "copies of one point")
    if not case.complications:
        return f"It goes wrong already in the simplest case: {simplest}."
    added = " and ".join(case.complications)
    return f"The simplest case is {simplest}. It goes wrong once you add {added}, as here:"


def given(step: str, case: Case) -> list[str]:
    """A line for each argument that the step is called with."""
    arguments = {"points": case.points}
    if step == "e_step":
        arguments.update(zip(parts_of(case.mixture.density), case.mixture.parts, strict=False))
    else:
        arguments["g"] = case.g
    return [f"{name} = {numbers(values)}" for name, values in arguments.items()]


def worked_e_step(case: Case, theirs: Array, row: int) -> list[str]:
    """Lines that work out one point's terms, and its g."""
    point = case.points[row : row + 1]
    mixture = case.mixture
    lines = []
    phis = np.exp(log_phis(point, mixture))[0]
    for j, (w, phi) in enumerate(zip(mixture.weights, phis, strict=True)):
        steps = []
        if mixture.density.has_covariances:
            distance = squared_distances(point, mixture.means, np.linalg.cholesky(mixture.covariances))[0, j]
            steps = [
                f"(x − μ)ᵀ Σ⁻¹ (x − μ) = {distance:.4g}",
                f"det Σ = {np.linalg.det(mixture.covariances[j]):.4g}",
            ]
        steps += [f"φ = {phi:.4g}", f"w φ = {w * phi:.4g}"]
        lines.append(f"For x = {numbers(point[0])} and j = {j}: {', '.join(steps)}.")
    return [*lines, f"So g[{row}] should be {numbers(case.g[row])}, and yours is {numbers(theirs[row])}."]


def worked_m_step(case: Case, theirs: Mixture, right: Mixture, part: int, j: int) -> list[str]:
    """Lines that work out the sums behind one part of component j."""
    g = case.g[:, j]
    offsets = case.points - right.means[j]
    sums = (
        f"m = {len(g)}",
        f"Σᵢ gᵢⱼ xᵢ = {numbers(g @ case.points)}",
        f"μ = {numbers(right.means[j])} and Σᵢ gᵢⱼ (xᵢ − μ)(xᵢ − μ)ᵀ = {numbers((g * offsets.T) @ offsets)}",
    )
    wanted = numbers(np.asarray(right.parts[part][j]))
    found = numbers(np.asarray(theirs.parts[part][j]))
    return [
        f"For j = {j}: N = Σᵢ gᵢⱼ = {g.sum():.4g}, {sums[part]}.",
        f"So {PARTS[part]}[{j}] should be {wanted}, and yours is {found}.",
    ]
