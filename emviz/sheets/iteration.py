"""One iteration of a sheet: the E-step's table, the updates, and log L before and after."""

import numpy as np

from ..engine import METHODS, Mixture
from ..engine.arrays import Array, Indices
from ..engine.methods import plain_distances
from ..results import Run
from ..results.by_hand import Terms, by_component, column_numbers
from .blocks import Block, Heading, Line, Math, Piece, Table
from .pen import POINT_DIGITS, Pen, arranged, factor, given, summed, written
from .updates import Updates

MOST_COLUMNS = 10  # of answers, in one table
Columns = dict[str, list[str]]  # the cells of each, under its heading


def iteration(run: Run, number: int, pen: Pen) -> list[Block]:
    """The iteration with this number, from 1."""
    after = run[2 * number]
    before = after.previous
    g = after.responsibilities
    assert before is not None
    assert g is not None
    is_k_means = METHODS[run.settings.method].equal_spheres
    measured = _distances if is_k_means else _terms
    shares = {
        pen.symbol("g_{ij}", j): [f"{one:.0f}" if is_k_means else pen.share(one) for one in column]
        for j, column in zip(column_numbers(after), g.T, strict=True)
    }
    heights = _distortions if is_k_means else _likelihoods
    return [
        Heading(pen.say("iteration", n=number), 2),
        Heading(pen.words.say("phase.E"), 3),
        *_tables(run, [*measured(run, before, pen), shares], pen),
        *_expectations(run, before, pen),
        Heading(pen.words.say("phase.M"), 3),
        *Updates(run, after, g, pen).lines(),
        Heading(pen.say("distortion" if is_k_means else "log_likelihood"), 3),
        *heights(run, number, g, pen),
    ]


def _terms(run: Run, mixture: Mixture, pen: Pen) -> list[Columns]:
    """The columns of φ; and those of w·φ, with their sum."""
    terms = Terms.of(run.data.points, mixture)
    phis = {}
    products = {}
    for n, j in enumerate(column_numbers(run[0])):
        phi = r"\varphi_j" if j else "1 / V"
        phis[pen.symbol(phi, j)] = list(map(pen.exponential, terms.log_phi[:, n]))
        product = r"w_j\, \varphi_j" if j else "w_0 / V"
        products[pen.symbol(product, j)] = list(map(pen.exponential, terms.log_terms[:, n]))
    return [phis, products | {pen.symbol("p(x_i)"): list(map(pen.exponential, terms.log_p))}]


def _expectations(run: Run, mixture: Mixture, pen: Pen) -> list[Table]:
    """For each gap, what each component expects there; and for Gaussians with what variance."""
    gaps = np.isnan(run.data.points)
    rows = np.flatnonzero(gaps.any(axis=1))
    groups: list[Columns] = []
    for j, (points, doubts) in enumerate(by_component(run.data.points, mixture) if len(rows) else [], 1):
        cells = written(points, gaps, pen)
        groups.append({pen.symbol(r"\hat{x}_{ij}", j): [arranged(points[i], cells[i]) for i in rows]})
        if mixture.density.has_covariances:  # which have two columns, and so one gap in a row
            groups[-1][pen.symbol("C_{ij}", j)] = [pen.number(doubts[i].max() ** 2) for i in rows]
    return _tables(run, groups, pen, rows) if groups else []


def _distances(run: Run, mixture: Mixture, pen: Pen) -> list[Columns]:
    distances = plain_distances(run.data.points, mixture)
    scale = float(distances.max())
    return [
        {
            pen.symbol(r"\vert x_i - \mu_j \vert^2", j): [pen.number(one, scale) for one in column]
            for j, column in enumerate(distances.T, 1)
        }
    ]


def _tables(run: Run, groups: list[Columns], pen: Pen, only: Indices | None = None) -> list[Table]:
    """Some groups of columns beside the points: in one table, or in as few as a page is wide enough for."""
    shown = np.arange(len(run.data)) if only is None else only
    parts: list[Columns] = [{}]
    for group in groups:
        if parts[-1] and len(parts[-1]) + len(group) > MOST_COLUMNS:
            parts.append({})
        parts[-1] |= group
    tables = []
    for part in parts:
        header: list[Piece] = [Math(pen.symbol("i")), Math(pen.symbol("x_i")), *map(Math, part)]
        rows = [
            [Math(str(i)), Math(given(point, POINT_DIGITS)), *(Math(cell, is_answer=True) for cell in cells)]
            for i, point, *cells in zip(shown + 1, run.data.points[shown], *part.values(), strict=True)
        ]
        tables.append(Table(header, rows))
    return tables


def _likelihoods(run: Run, number: int, _g: Array, pen: Pen) -> list[Line]:
    """log L before and after an iteration, as a sum over the points; and under a prior what EM raises."""
    lines = []
    for when, now in (("before", run[2 * number - 1]), ("after", run[2 * number])):
        _, logs = run.assumptions.e_step(run.data.points, now.mixture)
        terms = summed(rf"\ln {factor(pen.exponential(log))}" for log in logs)
        worked = [pen.equation(r"\log L", terms, pen.number(now.log_likelihood))]
        if now.log_posterior is not None:
            prior = factor(pen.number(now.log_posterior - now.log_likelihood))
            total = f"{pen.number(now.log_likelihood)} + {prior}"
            left = pen.symbol(r"\log L + \ln p(\theta)")
            worked.append(pen.equation(left, total, pen.number(now.log_posterior), tells=True))
        lines += _under(when, worked, pen)
    return lines


def _distortions(run: Run, number: int, g: Array, pen: Pen) -> list[Line]:
    """J with this iteration's assignments, before and after the means have moved."""
    lines = []
    for when, now in (("before", run[2 * number - 1]), ("after", run[2 * number])):
        distances = np.sum(g * plain_distances(run.data.points, now.mixture), axis=1)
        terms = summed(pen.number(one, distances.max()) for one in distances)
        lines += _under(when, [pen.equation("J", terms, pen.number(now.distortion))], pen)
    return lines


def _under(when: str, lines: list[Line], pen: Pen) -> list[Line]:
    """Some lines, with the word for before or after in front of the first."""
    first, *others = lines
    return [Line([f"{pen.say(when)} ", *first.pieces]), *others]
