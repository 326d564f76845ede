"""The first part of a sheet: the points, the start, what is assumed, and the formulas."""

import numpy as np

from ..engine import METHODS
from ..engine.assumptions import PARTS
from ..engine.densities.binomial import LEAST, Beta
from ..engine.densities.gaussian import SHRINKAGE, NormalInverseWishart
from ..engine.families.catalogue import VARIABLE, family_called, family_for
from ..language.formulas import (
    COUNT,
    DOUBT,
    DOUBT_ALONE,
    EXPECTED,
    LOG_L,
    PHI,
    SCATTER,
    SIGMA,
    SUM,
    WITH_KNOWN,
    Variant,
    constraint,
    expected_alone,
    formulas,
    in_one_dimension,
    with_gaps,
)
from ..results import Run
from ..results.column_names import are_stand_ins
from .blocks import Block, Heading, Line, Math, Piece, Table
from .pen import POINT_DIGITS, Pen, given, given_mean, given_weight
from .updates import has_a_plain_formula, mean_letter, sigma_letter

BELL = r"\varphi(x;\, \mu, \sigma^2) = \exp(-(x - \mu)^2 / (2 \sigma^2))\ /\ \sqrt{2 \pi \sigma^2}"
S_J = rf"S_j = {SCATTER} /\, N_j"
LAMBDA_J = r"\Lambda_j = \Lambda + \kappa\, (\mu_j - \mu_0)(\mu_j - \mu_0)^\mathrm{T}"


def problem(run: Run, pen: Pen) -> list[Block]:
    is_k_means = METHODS[run.settings.method].equal_spheres
    return [
        Heading(pen.say("problem"), 2),
        pen.sentence("points", *run.data.points.shape),
        _points(run, pen),
        pen.sentence("start.kmeans" if is_k_means else "start", run.mixture.k),
        _start(run, pen, is_k_means),
        *_assumptions(run, pen),
        *(line for key, sources in sheet_formulas(run).items() for line in _listed(key, sources, pen)),
    ]


def sheet_formulas(run: Run) -> dict[str, list[str]]:
    """The formulas that a run needs, in the article's letters, under the keys of their captions."""
    family = family_called(run.family)
    variant = Variant.of(run)

    def of(beat: str) -> list[str]:
        return list(formulas(beat, family, variant))

    if METHODS[run.settings.method].equal_spheres:
        return {"formulas.E": of("E.kmeans"), "formulas.M": of("M.kmeans"), "formulas.J": of("start.kmeans")}
    model = of("result")
    # Of a family's Σ, a frame says only what it is made of, and a sheet says how it is found.
    free = family_for("VVV", run.mixture.d) if run.mixture.density.has_covariances else family
    updates = [source for source in formulas("M", free, variant) if source != COUNT]
    if run.mixture.density.has_covariances:
        model += [BELL] if family.one_dimensional else formulas("surface", family)
        if "covariances" not in variant.fixed:
            updates[-1:] = _way_to_sigma(run, updates[-1])
    elif variant.density in PHI:
        model.append(PHI[variant.density])
    return {
        "formulas.model": model,
        "formulas.E": list(dict.fromkeys([*of("E"), *_for_gaps(run)])),
        "formulas.M": [COUNT, *map(with_gaps if variant.gaps else str, updates)],
        "formulas.L": [WITH_KNOWN if variant.known else LOG_L],
    }


def _for_gaps(run: Run) -> list[str]:
    """All that the E-step needs for gaps. A frame has no room for some of it."""
    if not run.data.has_gaps:
        return []
    alone = expected_alone(run.mixture.density.name)
    if not run.mixture.density.has_covariances:
        return [alone]
    return [alone, DOUBT_ALONE] if run.assumptions.diagonal else [EXPECTED, DOUBT]


def _way_to_sigma(run: Run, unconstrained: str) -> list[str]:
    """The formulas that lead to Σ, given the one for a Σ that no family constrains."""
    family = family_called(run.family)
    prior = run.assumptions.prior
    sources = [S_J, LAMBDA_J] if prior else []
    if family.unconstrained:
        sources.append(unconstrained)
    else:
        scatter = r"\tilde{S}_j" if prior else "S_j"
        sources.append(f"{scatter} ={unconstrained.partition('=')[2]}")
        sources += _in_family(run, scatter, "(N_j + 2d + 4)" if prior else "N_j")
    return [in_one_dimension(source) for source in sources] if family.one_dimensional else sources


def _in_family(run: Run, scatter: str, worth: str) -> list[str]:
    """How a family's Σ follows from the scatters, each of which is worth so many points."""
    family = family_called(run.family)
    if not has_a_plain_formula(run):
        return [constraint(family)]
    sources = []
    if family.volume is not VARIABLE:
        sources.append(rf"\bar{{S}} = {SUM}_j\, {worth}\, {scatter}\ /\ {SUM}_j\, {worth}")
        scatter = r"\bar{S}"
    if family.one_dimensional or not family.is_diagonal:
        shaped = scatter
    elif family.spherical:
        shaped = rf"(\mathrm{{tr}}\, {scatter}\, /\, d)\, I"
    else:
        shaped = rf"\mathrm{{diag}}({scatter})"
    return [*sources, f"{SIGMA}_j = {shaped}"]


def _listed(key: str, sources: list[str], pen: Pen) -> list[Line]:
    return [pen.sentence(key), *(Line([Math(pen.symbol(source))]) for source in sources)]


def _points(run: Run, pen: Pen) -> Table:
    """A row for each point; or if they are few enough, a column."""
    d = run.mixture.d
    names: list[Piece] = [pen.words.column_name(column) for column in range(d)]
    if are_stand_ins(run.data.columns):
        names = [Math(pen.symbol("x_i" if d == 1 else f"x_{{i{a + 1}}}")) for a in range(d)]
    header: list[Piece] = [Math(pen.symbol("i")), *names]
    rows: list[list[Piece]] = [
        [Math(str(i)), *(Math(given(value, POINT_DIGITS)) for value in point)]
        for i, point in enumerate(run.data.points, 1)
    ]
    if run.assumptions.known is not None:
        header.append(pen.say("known.column"))
        for row, j in zip(rows, run.assumptions.known.tolist(), strict=True):
            row.append(Math(str(j + 1)) if j >= 0 else "?")
    longest = max(len(cell.source) for row in rows for cell in row if isinstance(cell, Math))
    if len(rows) * (longest + 3) > 80:
        return Table(header, rows)
    first, *others = zip(header, *rows, strict=True)
    return Table(first, others)


def _start(run: Run, pen: Pen, is_k_means: bool) -> Table:
    start = run[0].mixture
    trials = start.density.trials or 1
    columns = {
        "j": [str(j + 1) for j in range(start.k)],
        "w_j": list(map(given_weight, start.weights.tolist())),
        mean_letter(run): [given_mean(mean / trials, run.data.points) for mean in start.means],
    }
    if is_k_means:
        del columns["w_j"]
    elif start.density.has_covariances:
        columns[sigma_letter(run)] = list(map(given, start.covariances))
    header = [Math(pen.symbol(source)) for source in columns]
    return Table(header, [list(map(Math, row)) for row in zip(*columns.values(), strict=True)])


def _assumptions(run: Run, pen: Pen) -> list[Line]:
    """A sentence for each thing that is assumed."""
    assumed = run.assumptions
    start = run[0].mixture
    prior = assumed.prior
    lines = []
    if METHODS[run.settings.method].equal_spheres:
        return [pen.sentence("ties")]
    if start.density.has_covariances and start.d == 1:
        lines.append(pen.sentence("variance"))
    if (start.density.trials or 1) > 1:
        lines.append(pen.sentence("trials", start.density.trials))
    if start.density.has_covariances and not family_called(run.family).unconstrained:
        lines.append(
            pen.sentence("family", family=run.family_as_asked, what=pen.words.say(f"family.{run.family}"))
        )
    if start.density.has_covariances and not has_a_plain_formula(run):
        lines.append(pen.sentence("family.parts"))
    if start.density.trials and np.isin(start.means, start.density.limits).any():
        lines.append(pen.sentence("certain", given(LEAST)))
    if start.noise:
        volume = float(np.prod(start.noise.high - start.noise.low))
        lines.append(pen.sentence("noise", given(start.noise.weight), given(volume)))
    if run.data.has_gaps:
        lines.append(pen.sentence("gaps"))
    if assumed.known is not None:
        lines.append(pen.sentence("known"))
    if isinstance(prior, Beta):
        lines.append(pen.sentence("beta", given(prior.a), given(prior.b)))
    if isinstance(prior, NormalInverseWishart):
        scale = given(prior.scale(start.k))
        centre = given_mean(prior.mean, run.data.points)
        lines.append(pen.sentence("prior", given(SHRINKAGE), centre, scale))
    if assumed.fixed:
        parts = ", ".join(pen.say(f"part.{part}") for part in PARTS if part in assumed.fixed)
        lines.append(pen.sentence("fixed", parts=parts))
    return lines
