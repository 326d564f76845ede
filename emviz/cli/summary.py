"""A run's result in words, and as JSON."""

import json
from collections import Counter
from pathlib import Path
from textwrap import fill

import numpy as np

from ..engine import METHODS
from ..explorer.web.writing.runtime import CDN, FOLDER
from ..options import listed
from ..results import Dataset, Run, Selection
from ..results.component_tables import component_table, spreads
from ..results.run import have_same_held_out, have_same_points
from ..results.selection import CRITERIA
from ..results.table import WIDTH, Table, components_in, show

ARTICLES = {"spike": "a ", "empty component": "an "}  # of the reasons for a blank


def why_stopped(run: Run) -> str:
    """Why a run ended, and whether that was short of the top."""
    reason = _reason(run)
    if run.cut_short and run.stop != "max_iter":
        return f"{reason}; this fit had not converged after {run.settings.max_iter} iterations"
    if run.left_to_gain:
        climbed = "the log posterior" if run.assumptions.prior else "log L"
        joint = "and" if run.stop == "max_iter" else "but"
        return f"{reason}, {joint} short of the top: {climbed} can still rise by {run.left_to_gain:.3g}"
    return reason


def _test_met(run: Run) -> str:
    tolerance = run.settings.tolerance
    if tolerance.is_on_gain:
        gain, limit = tolerance.weighed(run.gain(-1), run.objective)
        name = "relative gain" if tolerance.is_relative else "gain"
        return f"a {name} of {gain:.3g} ≤ {limit:.3g}"
    return f"Δg ≤ δ = {tolerance.delta:g}"


def _reason(run: Run) -> str:
    end = run[-1]
    settings = run.settings
    method = METHODS[run.settings.method]
    match run.stop:
        case "converged" if method.hard:
            return f"converged, with no point reassigned at iteration {end.iteration}"
        case "converged":
            verb = "stalled" if run.left_to_gain else "converged"
            return f"{verb}, with {_test_met(run)} at iteration {end.iteration}"
        case "max_iter" if method.random:
            return f"stochastic EM has made its {settings.max_iter} draws"
        case "max_iter":
            return f"not converged at the limit, max_iter = {settings.max_iter}"
        case "m0":
            return f"U has {end.flagged} points, fewer than m₀ = {settings.m0}"
        case "bic":
            return "of the other fits that were tried, none is better by BIC"
        case "max_k" if end.phase == "undo":
            return f"a k above the limit, max_k = {settings.max_k}, is better by BIC; raise --max-k"
        case "max_k" if end.k == settings.max_k:
            return f"k has reached its limit, max_k = {settings.max_k}; raise --max-k to go on"
        case "max_k":
            return "k has reached the number of distinct points"
    # The step after the last snapshot has failed. Unless that was an M-step, it began a new iteration.
    iteration = end.iteration if end.phase == "E" else end.iteration + 1
    return f"{run.error}, in iteration {iteration}"


def as_text(run: Run, written: Path | None = None) -> str:
    """A few aligned lines: the data, the fit, why it stopped, and the file if one was written."""
    lines = [
        *_about(run.data),
        ("k", str(run.mixture.k)),
        ("family" if run.mixture.density.has_covariances else "density", run.family_as_asked),
        ("log L", f"{run.log_likelihood:.3f}"),
        ("BIC", f"{run.bic:.3f}"),
    ]
    if run.assumptions.prior:
        lines.append(("prior", f"the log posterior is {run.objective:.3f}"))
    if run.assumptions.known is not None:
        lines.append(("known", f"{(run.assumptions.known >= 0).sum()} points, whose labels count in log L"))
    if run.assumptions.fixed:
        lines.append(("fixed", ", ".join(sorted(run.assumptions.fixed))))
    if METHODS[run.settings.method].equal_spheres:
        lines.append(("J", show(run[-1].distortion)))
        lines.append(("shares", ", ".join(map(show, _shares(run)))))
    if run.held_out is not None:
        fitted = run.log_likelihood / len(run.data)
        lines.append(
            ("held out", f"mean log density {run.held_out:.3f}, and {fitted:.3f} where it was fitted")
        )
    if _flagged(run):
        lines.append(("|U|", f"{', '.join(map(show, _flagged(run)))} (at each k)"))
    if run[-1].collapsed.any():
        lines.append(
            ("collapsed", f"{components_in(run[-1].collapsed)}, whose variance is held at the floor")
        )
    if run[-1].empty.any():
        lines.append(("empty", components_in(run[-1].empty)))
    if run.mixture.density.has_covariances and run[-1].floor.flat_directions:
        lines.append(("flat", f"{_flat_columns(run)}; there Σ is only its floor"))
    lines.append(("stopped", why_stopped(run)))
    return _aligned(lines, written)


def sheet_as_text(data: Dataset, written: Path) -> str:
    return _aligned(_about(data), written)


def story_as_text(data: Dataset, written: Path) -> str:
    """The mixture that makes the points, and the file."""
    assert data.truth
    return f"{component_table(data.truth, data.columns)}\n\n{_aligned(_about(data), written)}"


def page_as_text(data: Dataset, written: Path, offline: bool) -> str:
    """What a page holds, and what it loads."""
    loads = f"{written.parent / FOLDER}; put both on a web server" if offline else CDN
    return _aligned([*_about(data), ("loads", loads)], written)


def _about(data: Dataset) -> list[tuple[str, str]]:
    name = ("data", ", ".join(dict.fromkeys([data.name, f"{len(data)} points"])))
    return [name, ("columns", listed(data.columns)), *(("", note) for note in data.notes)]


def _flagged(run: Run) -> list[int | None]:
    """How many points sequential EM has flagged, at each k."""
    return [snapshot.flagged for snapshot in run if snapshot.phase == "flag"]


def _shares(run: Run) -> list[float]:
    """Each component's share of the points, counted by their labels."""
    return (np.bincount(run.labels, minlength=run.mixture.k) / len(run.data)).tolist()


def _aligned(lines: list[tuple[str, str]], written: Path | None) -> str:
    """Labels and their values in two columns, and then the file if one was written."""
    text = [
        fill(
            f"{label:<10}{value}",
            WIDTH,
            subsequent_indent=" " * 10,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for label, value in lines
    ]
    if written:
        text.append(f"wrote     {written} ({_size(written)})")
    return "\n".join(text)


def _flat_columns(run: Run) -> str:
    """Which columns are constant, and which follow exactly from each other, in words."""
    names = np.array(run.data.columns)
    constant = run[-1].floor.grain.deviations == 0
    said = []
    if constant.any():
        said.append(f"{listed(names[constant])} {'is' if constant.sum() == 1 else 'are'} constant")
    tied = run[-1].floor.flat_columns & ~constant
    if tied.any():
        said.append(f"{listed(names[tied])} depend exactly on each other")
    return ", and ".join(said)


def fit_as_text(run: Run, written: Path | None = None) -> str:
    """The mixture, the classes against its components if they are known, and the summary."""
    tables = [run.mixture.table(run.data.columns)]
    if run.data.classes is not None:
        tables.append(run.confusion())
    return "\n\n".join([*map(str, tables), as_text(run, written)])


def comparison_as_text(runs: dict[str, Run], written: Path) -> str:
    """A row for each of several runs, then the data and the file. Scores of different data are left out."""
    every = list(runs.values())
    are_comparable = have_same_points(every)
    shows_held_out = are_comparable or have_same_held_out(every)
    rows = []
    for label, run in runs.items():
        scores = (
            {"log L": run.log_likelihood, "BIC": run.bic} if are_comparable else {"points": len(run.data)}
        )
        row = {"run": label, "k": run.mixture.k, **scores}
        if run.held_out is not None and shows_held_out:
            row["held out"] = run.held_out
        row["stopped"] = why_stopped(run)
        rows.append(row)
    report = every[0].data.report()
    if not are_comparable:
        reports = [f"{label}: {run.data.report()}" for label, run in runs.items()]
        report = "\n".join([*reports, "the runs have different data, so log L and BIC cannot compare them"])
    return f"{Table(rows).rounded(2)}\n\n{report}\nwrote {written} ({_size(written)})"


def selection_as_text(selection: Selection, written: Path | None) -> str:
    """The table of the criterion, why any of it is blank, and the best fit."""
    blanks = Counter(model.blank for model in selection.models if model.blank)
    why = "".join(f"\nblank for {ARTICLES.get(reason, '')}{reason}: {n}" for reason, n in blanks.items())
    criterion = CRITERIA[selection.criterion]
    table = selection.table().rounded(criterion.decimals)
    return f"{criterion.label} (higher is better)\n{table}{why}\n\n{fit_as_text(selection.best, written)}"


def as_json(run: Run, selection: Selection | None = None) -> str:
    """The result, with every digit."""
    result = {
        "columns": run.data.columns,
        "notes": run.data.notes,
        "m": len(run.data),
        "k": run.mixture.k,
        "family": run.family,
        "density": run.mixture.density.name,
        "trials": run.mixture.density.trials,
        "noise": run.mixture.noise.weight if run.mixture.noise else None,
        "log_likelihood": run.log_likelihood,
        "log_posterior": run[-1].log_posterior,
        "bic": run.bic,
        "aic": run.aic,
        "held_out": run.held_out,
        "iterations": run[-1].iteration,
        "stop": run.stop,
        "left_to_gain": run.left_to_gain,
        "flagged": _flagged(run),
        "weights": run.mixture.weights.tolist(),
        "means": run.mixture.means.tolist(),
        **{name: values.tolist() for name, values in spreads(run.mixture).items()},
        "collapsed": run[-1].collapsed.tolist(),
        "empty": run[-1].empty.tolist(),
        "labels": run.labels.tolist(),
    }
    if selection:
        result["models"] = [vars(model) for model in selection.models]
    return json.dumps(result)


def _size(path: Path) -> str:
    size = path.stat().st_size
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
