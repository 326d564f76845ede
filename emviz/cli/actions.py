"""From the command line's flags to runs and files.

A command makes its plans, rehearses its picture on their stand-ins, and only then fits.
"""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import emviz

from .. import options
from ..datasets import BUILT_IN
from ..datasets.builtin import ARTICLE, ARTICLES_RULE, PICTURES_MAX_K
from ..fitting.fit_and_grow import carry_out
from ..fitting.options.given import ONLY_BASIC, ONLY_SEQUENTIAL, is_basic, pick, reading_in, shows_k
from ..fitting.options.option_table import OPTIONS, options_of
from ..fitting.plan import Plan, plan_fit, plan_grow, plan_select
from ..fitting.replay import replayed
from ..fitting.selecting import compare, stand_in_selection
from ..formats.files import STILLS, check_format, output_path
from ..look_options import NAMES as DRAWING
from ..results import Dataset, Run, Selection
from ..scene.frames.rehearsal import check_step, rehearse
from ..scene.frames.story_script import POINTS
from ..scene.frames.subjects import subject_of
from ..scene.look import Look
from ..scene.scene import MOST_COMPONENTS, check_drawable

Given = dict[str, Any]
Plans = dict[str, Plan]  # by their labels
WHEN = ("step", "iteration")  # the two ways to say what a picture shows
ALONE = ""  # the label of a run that is not one of several


def plans_of(given: Given) -> Plans:
    """The plan that the options describe, or with --versus one for each value."""
    changes = given.get("versus") or {ALONE: {}}
    variants = {label: replayed(given["data"], given | change) for label, change in changes.items()}
    for variant in variants.values():
        _check_algorithm(variant)
    data = load(given)
    return {label: _plan(data, variant) for label, variant in variants.items()}


def drawn(plans: Plans, path: Path, given: Given, *, still: bool) -> Run | dict[str, Run]:
    """Fit some plans, and write their picture or their animation."""
    for plan in plans.values():
        check_drawable(plan.settings.max_k or plan.k)
    stand_ins = _subject({label: plan.stand_in() for label, plan in plans.items()})
    when = pick(given, WHEN) or {"step": -1}
    if len(when) > 1:
        raise ValueError("--step and --iteration both say what to draw; give one of them")
    ((name, steps),) = when.items()
    for step in options.several(steps):
        check_step(step, max(plan.most_steps for plan in plans.values()), name)
    if isinstance(steps, list):  # a storyboard has checks of its own
        emviz.plot(stand_ins, ["data"] * len(steps), **pick(given, DRAWING))
    else:
        _rehearse(stand_ins, given)
    runs = _subject({label: carry_out(plan) for label, plan in plans.items()})
    write(runs, path, given, still=still)
    return runs


def story(given: Given) -> Dataset:
    """Data that know their truth; or else a sample, in the same columns, of the mixture that fits them."""
    if given.get("versus"):
        raise ValueError("--story tells of one mixture; leave out --versus")
    if not pick(given, OPTIONS) and given["data"] in (None, *BUILT_IN):
        data = load(given)
        if data.truth:
            return data
    plan = plans_of(given)[ALONE]
    _rehearse(_sample_of(plan.stand_in()), given)
    return _sample_of(carry_out(plan))


def selected(given: Given, path: Path | None) -> Selection:
    """Compare the models. With a path, write their chart, or else the best run's animation."""
    plan = plan_select(load(given), progress=True, **pick(given, options_of("select")))
    if path is None:
        return compare(plan)
    still = is_still(path)
    if still:
        emviz.plot(stand_in_selection(plan), **pick(given, DRAWING))
    else:
        _rehearse_the_best(plan, given)
    selection = compare(plan)
    write(selection if still else selection.best, path, given, still=still)
    return selection


def load(given: Given) -> Dataset:
    """The data that the options describe."""
    return emviz.load(ARTICLE if given["data"] is None else given["data"], **reading_in(given))


def output_file(name: str, suffixes: Collection[str], given: Given) -> Path:
    """The path of a file to write, which is none of those that are read."""
    variants = (given.get("versus") or {}).values()
    sources = [given.get("data"), *(one.get("held_out") for one in (given, *variants))]
    return output_path(name, suffixes, [Path(one) for one in sources if isinstance(one, str)])


def check_output(path: Path, given: Given) -> None:
    """Refuse a look, or a format, that cannot be had."""
    check_format(path, Look(**pick(given, DRAWING)).size, bool(given.get("every_step")))
    if given.get("speed") is not None:
        options.speed(given["speed"])


def is_still(path: Path) -> bool:
    """Whether a file can hold a single picture."""
    return path.suffix.lower() in STILLS


def write(subject: Any, path: Path, given: Given, *, still: bool) -> None:
    """Draw a picture or an animation."""
    if still:
        from ..formats.still_picture import save_picture  # it loads matplotlib

        save_picture(emviz.plot(subject, **pick(given, (*DRAWING, *WHEN, "transparent"))), path)
    else:
        animation = emviz.animate(subject, **pick(given, (*DRAWING, "speed", "opening")))
        animation.save(path, every_step=bool(given.get("every_step")), progress=True)


def _check_algorithm(given: Given) -> None:
    """Refuse options of basic EM without -k, and those of sequential EM with it."""
    if not is_basic(given):
        return
    if not shows_k(given):
        flag = options.flag(next(iter(pick(given, ONLY_BASIC))))
        raise ValueError(f"{flag} is for basic EM; add -k, or leave {flag} out")
    sequential = pick(given, ONLY_SEQUENTIAL)
    if sequential:
        flag = options.flag(next(iter(sequential)))
        raise ValueError(f"{flag} is for sequential EM, and -k asks for basic EM; leave one of them out")


def _plan(data: Dataset, given: Given) -> Plan:
    chosen = pick(given, OPTIONS)
    if is_basic(chosen):
        return plan_fit(data, progress=True, **chosen)
    if given["data"] is None:
        chosen.setdefault("rule", ARTICLES_RULE)
    if data.pixels is not None:
        chosen.setdefault("max_k", PICTURES_MAX_K)
    return plan_grow(data, progress=True, **chosen)


def _subject(runs: dict[str, Run]) -> Run | dict[str, Run]:
    """Some runs, as `plot` and `animate` take them."""
    return runs.get(ALONE, runs)


def _sample_of(run: Run) -> Dataset:
    data = run.data
    sample = run.mixture.sample(POINTS, columns=data.columns)
    return replace(sample, name=data.name, source=data.source, unit=data.unit)


def _rehearse(stand_in: Any, given: Given) -> None:
    """Lay out a picture of a stand-in, so that a look is refused before the fit and not after it."""
    from ..formats.film import typesetter_for  # it loads matplotlib

    look = Look(**pick(given, DRAWING))
    rehearse(subject_of(stand_in, look, typesetter_for(look.lang)))


def _rehearse_the_best(plan: Plan, given: Given) -> None:
    """Refuse a picture that is refused whichever k wins."""
    check_drawable(plan.k)
    ks = [k for k in range(1, MOST_COMPONENTS + 1) if plan.options["k"] is None or k in plan.options["k"]]
    for k in ks:
        try:
            _rehearse(replace(plan, k=k).stand_in(), given)
        except ValueError:
            if k == ks[-1]:
                raise
        else:
            return
