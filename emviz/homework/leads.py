"""A small case on which a step goes wrong, written out so that it can be worked by hand."""

import numpy as np

from ..engine.arrays import Array
from ..engine.basic import log_density, log_phis
from ..engine.covariances import squared_distances
from .cases import LOG_L, Case
from .conventions import Convention, Results, Slot
from .quantities import own_form

MOST_TERMS = 6  # lines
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
    simplest = SIMPLEST["m_step" if step == "m_step" else "e_step", case.mixture.density.has_covariances]
    if step != "m_step" and len(case.points) > 1 and "several points" not in case.complications:
        simplest = simplest.replace("one point", "copies of one point")
    if not case.complications:
        return f"It goes wrong already in the simplest case: {simplest}."
    added = " and ".join(case.complications)
    return f"The simplest case is {simplest}. It goes wrong once you add {added}, as here:"


def given(convention: Convention, case: Case) -> list[str]:
    """A line for each array that the step is called with, in the step's own shapes."""
    slots = []
    for slot in convention.inputs:
        if slot.quantity == "mixture":
            slots += [Slot("", part, own_form(part)) for part in convention.task.course.parts]
        elif own_form(slot.quantity):
            slots.append(slot)
    return [f"{convention.label(one)} = {numbers(np.array(convention.value(one, case)))}" for one in slots]


def worked(
    convention: Convention, case: Case, theirs: Results, right: Results, quantity: str, at: tuple[int, ...]
) -> list[str]:
    """Lines that work out the row of a result in which the first wrong number is."""
    if quantity == LOG_L:
        lines = [line for row in range(len(case.points)) for line in _terms(case, row)][:MOST_TERMS]
        logs = numbers(log_density(case.points, case.mixture))
        total = (
            f"So log L, their sum, should be {numbers(right[LOG_L])}, and yours is {numbers(theirs[LOG_L])}."
        )
        return [*lines, f"For each point, ln Σⱼ w φ = {logs}.", total]
    row = at[0]
    lines = _terms(case, row) if quantity == "g" else [_sums(case, right, quantity, row)]
    form = convention.outputs[quantity].form
    before = ":, " * max(0, form.find(own_form(quantity)[0]))  # as the student would index it
    wanted = numbers(convention.on_its_scale(quantity, right[quantity])[row])
    found = numbers(convention.on_its_scale(quantity, theirs[quantity])[row])
    scale = convention.task.scale
    name = scale.name if scale and scale.quantity == quantity else quantity
    return [*lines, f"So {name}[{before}{row}] should be {wanted}, and yours is {found}."]


def _terms(case: Case, row: int) -> list[str]:
    """Lines that work out one point's terms."""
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
    return lines


def _sums(case: Case, right: Results, part: str, j: int) -> str:
    """A line with the sums behind one part of component j."""
    g = case.g[:, j]
    mean = right["means"][j]
    offsets = case.points - mean
    scatter = (g * offsets.T) @ offsets
    sums = {
        "weights": f"m = {len(g)}",
        "means": f"Σᵢ gᵢⱼ xᵢ = {numbers(g @ case.points)}",
        "covariances": f"μ = {numbers(mean)} and Σᵢ gᵢⱼ (xᵢ − μ)(xᵢ − μ)ᵀ = {numbers(scatter)}",
    }
    return f"For j = {j}: N = Σᵢ gᵢⱼ = {g.sum():.4g}, {sums[part]}."
