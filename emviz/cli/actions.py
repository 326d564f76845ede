"""From the command line's flags to runs and files. All that can be checked before the long work is."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import emviz

from .. import options
from ..datasets import BUILT_IN, reading_in
from ..datasets.builtin import ARTICLE, ARTICLES_RULE, PICTURES_MAX_K
from ..engine import Dataset, Run, Settings
from ..fitting.replay import SEQUENTIAL, replayed
from ..fitting.runs import METHOD_NAMES
from ..formats.files import STILLS, check_format, output_path
from ..look_options import NAMES as DRAWING
from ..scene.columns import chosen_dims
from ..scene.look import Look
from ..scene.panels import panel_names
from ..scene.scene import check_drawable
from ..scene.story import POINTS
from ..scene.truth import true_mixture
from .flags import ASSUMING, BASIC, STOPPING

Given = dict[str, Any]
FITTING = ("k", "family", "held_out", *ASSUMING, *STOPPING, *BASIC, *SEQUENTIAL)


def pick(given: Given, names: Sequence[str]) -> Given:
    """Those of some options that were given."""
    return {name: given[name] for name in names if given.get(name) is not None}


def runs(given: Given, *, drawn: bool) -> Run | dict[str, Run]:
    """The run that the options describe, or with --versus one for each value."""
    name, values = given.get("versus") or ("", [None])
    variants = {f"{name} = {value}": given | ({name: value} if name else {}) for value in values}
    variants = {label: replayed(given["data"], variant) for label, variant in variants.items()}
    for variant in variants.values():
        _check_algorithm(variant)
        if variant["data"] is None and not _is_basic(variant):
            variant["rule"] = variant["rule"] or ARTICLES_RULE
    data = load(given)
    for variant in variants.values():
        if data.pixels is not None and not _is_basic(variant) and variant["max_k"] is None:
            variant["max_k"] = PICTURES_MAX_K
    for variant in variants.values() if drawn else ():
        check_picture(variant, data)
    made = {}
    for label, variant in variants.items():
        fitter: Callable[..., Run] = emviz.fit if _is_basic(variant) else emviz.grow
        made[label] = fitter(data, progress=True, **pick(variant, FITTING))
    return made if name else made.popitem()[1]


def story(given: Given) -> Dataset:
    """Data that know their truth; or else a sample, in the same columns, of the mixture that fits them."""
    if given.get("versus"):
        raise ValueError("--story tells of one mixture; leave out --versus")
    if not pick(given, FITTING) and given["data"] in (None, *BUILT_IN) and (data := load(given)).truth:
        return data
    run = runs(given, drawn=False)
    assert isinstance(run, Run)
    data = run.data
    sample = run.mixture.sample(POINTS, columns=data.columns)
    return replace(sample, name=data.name, source=data.source, unit=data.unit)


def load(given: Given) -> Dataset:
    """The data that the options describe."""
    return emviz.load(ARTICLE if given["data"] is None else given["data"], **reading_in(given))


def output_file(name: str, suffixes: Collection[str], given: Given) -> Path:
    """The path of a file to write, which is none of those that are read."""
    sources = (given.get("data"), given.get("held_out"))
    return output_path(name, suffixes, [Path(one) for one in sources if isinstance(one, str)])


def check_output(path: Path, given: Given) -> None:
    """Refuse a look, or a format, that cannot be had."""
    check_format(path, _look(given).size, bool(given.get("every_step")))
    if given.get("speed") is not None:
        options.speed(given["speed"])


def check_picture(given: Given, data: Dataset) -> None:
    """Refuse a picture that these data and this kind of run cannot give."""
    look = _look(given)
    check_drawable(given.get("k") or given.get("max_k") or 1)
    method = options.choice("method", given.get("method") or "em", METHOD_NAMES)
    panel_names(look.panels or "data", Settings(0, 1, None if _is_basic(given) else "bic", method=method))
    if look.truth:
        true_mixture(data)
    if look.dims is not None:
        chosen_dims(look.dims, data.columns)


def write(subject: Any, path: Path, given: Given, *, still: bool | None = None) -> None:
    """Draw a picture or an animation: by default, a picture if the suffix can be one."""
    if path.suffix.lower() in STILLS if still is None else still:
        from ..formats.picture import save_picture

        save_picture(emviz.plot(subject, **pick(given, (*DRAWING, "step", "transparent"))), path)
    else:
        animation = emviz.animate(subject, **pick(given, (*DRAWING, "speed", "opening")))
        animation.save(path, every_step=bool(given.get("every_step")), progress=True)


def _look(given: Given) -> Look:
    from ..painters import fonts

    look = Look(**pick(given, DRAWING))
    fonts.typesetter(look.lang)
    return look


def _is_basic(given: Given) -> bool:
    """Whether k is given, or follows from known labels or from the starting means."""
    return bool(pick(given, ("k", "known"))) or isinstance(given.get("start"), list)


def _check_algorithm(given: Given) -> None:
    basic = _is_basic(given)
    for name in pick(given, SEQUENTIAL if basic else BASIC):
        flag = "--" + name.replace("_", "-")
        raise ValueError(
            f"{flag} is for sequential EM, and -k asks for basic EM; leave one of them out"
            if basic
            else f"{flag} is for basic EM; add -k, or leave {flag} out"
        )
