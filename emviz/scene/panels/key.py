"""What the data panel's marks mean. The key has a row to itself, so that it covers no point."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ...graphics.markers import CIRCLE, THIN_CROSS
from ...graphics.marks import Box, Mark, Path, Symbol
from ...graphics.theme import (
    DASHES,
    DOTS,
    ELLIPSE,
    GHOST,
    GHOST_OPACITY,
    MIXTURE,
    RING,
    THRESHOLD,
    TRUTH,
    VERDICT,
    WAY,
    Theme,
    blend,
)
from ...language.formulas import SYMBOLS
from ..at_a_step import g_source, ghost, is_flagging
from ..geometry.colouring import are_hollow
from ..geometry.histogram import FEW
from ..layout import GUTTER
from ..moment import Moment
from ..scene import Scene
from .panel import Panel
from .views.images import hidden_ground
from .views.regions import BOUNDARY

Sample = list[Path] | list[Symbol]  # at the origin


def _line(colour: str, width: float, **more: Any) -> Sample:
    return [Path("sample", [np.array([(0.0, 0.0), (32.0, 0.0)])], colour, width, **more)]


def _dots(*dots: tuple[float, str], rim: str = "", width: float = 1) -> Sample:
    """A row of dots, each given by its size and its colour."""
    return [Symbol("sample", CIRCLE, 6 + 13 * n, 0, *dot, rim, width) for n, dot in enumerate(dots)]


def _ramp(theme: Theme) -> Sample:
    return _dots(*((12, blend(theme.paper, theme.colours[0], n / 4)) for n in range(1, 5)))


SAMPLES: dict[str, Callable[[Theme], Sample]] = {
    "ellipse": lambda theme: _line(theme.colours[0], ELLIPSE),
    "component": lambda theme: _line(theme.colours[0], ELLIPSE),
    "ghost": lambda theme: _line(theme.colours[0], GHOST, dashes=DASHES, cap="butt", opacity=GHOST_OPACITY),
    "density": lambda theme: _line(theme.densities[-1], 16, cap="butt"),
    "mixture": lambda theme: _line(theme.mixture, MIXTURE, cap="butt"),
    "level": lambda theme: _line(theme.text, THRESHOLD),
    "doubt": lambda theme: _line(theme.text, THRESHOLD),
    "responsibility": lambda theme: _dots(
        *((12, blend(theme.colours[0], theme.unsure, n / 3)) for n in range(4))
    ),
    "between": lambda theme: _dots((12, theme.colours[0]), (12, theme.unsure), (12, theme.colours[1])),
    "pixels": lambda theme: _dots((12, "#8A2B1E"), (12, "#4F7A3A"), (12, "#A9C8E8")),
    "threshold": lambda theme: _dots((17, theme.densities[1]), rim=theme.text, width=THRESHOLD),
    "flagged": lambda theme: _dots((13, theme.flag), rim=theme.flag_rim, width=1.1),
    "misclassified": lambda theme: _dots((19, ""), rim=theme.text, width=RING),
    "hollow": lambda theme: _dots((11, theme.paper), rim=theme.colours[0], width=2),
    "gap": lambda theme: [
        Path("sample", [np.array([(14.0, -7.0), (14.0, 7.0)])], theme.muted, 2, cap="butt")
    ],
    "expected": lambda theme: _dots((11, theme.paper), rim=theme.colours[0], width=2),
    "hidden": lambda theme: _line(hidden_ground(theme), 16, cap="butt"),
    "boundary": lambda theme: _line(theme.text, BOUNDARY),
    "cell": lambda theme: _line(theme.text, BOUNDARY),
    "mean": lambda theme: _dots((20, theme.colours[0]), rim=theme.text, width=2),
    "mean.line": lambda theme: _line(theme.colours[0], ELLIPSE),
    "way": lambda theme: _line(theme.muted, GHOST, dashes=WAY, cap="butt"),
    "truth": lambda theme: _line(theme.earlier, TRUTH, dashes=DOTS),
    "truth.classes": lambda theme: _line(theme.earlier, TRUTH, dashes=DOTS),
    "by_class": lambda theme: _dots(*((12, colour) for colour in theme.colours[:3])),
    "held_out": lambda theme: _dots((10, ""), rim=theme.bound, width=1.8),
    "known": lambda theme: _dots((15, theme.colours[0]), rim=theme.text, width=2.4),
    "noise": lambda theme: [Symbol("sample", THIN_CROSS, 6, 0, 13, theme.noise)],
    "noise.bar": lambda theme: _line(theme.densities[-1], 16, cap="butt"),
    "observed": lambda theme: _line(theme.tints(theme.bar_tint)[0], 16, cap="butt"),
    "heads": lambda theme: _dots((17, theme.text), rim=theme.text, width=1.6),
    "tails": lambda theme: _dots((17, theme.paper), rim=theme.text, width=1.6),
    "shares": lambda theme: _line(theme.colours[0], 16, cap="butt"),
    "probability": _ramp,
    "images": _ramp,
    "examples": lambda theme: _dots(*((12, blend(theme.colours[0], theme.unsure, n / 2)) for n in range(3))),
    "size": lambda theme: _dots((5, theme.colours[0]), (18, theme.colours[0])),
}


def entries(scene: Scene, moment: Moment, own: Sequence[str]) -> list[str]:
    """The kinds of mark on show, those that matter most first. A density's panel has its `own`."""
    if moment.opening:
        shown = {
            "heads": "heads" in own,
            "tails": "tails" in own,
            "hidden": "hidden" in own,
            "gap": _has_gaps(scene),
            "by_class": scene.look.truth and scene.run.data.classes is not None,
            **_of_what_is_known(scene, own),
        }
    elif own:
        noise = "noise" if "examples" in own else "noise.bar"
        shown = {
            "flagged": _shows_U(scene, moment),
            **dict.fromkeys(own, True),
            noise: bool(scene.run[moment.step].mixture.noise),
            **_of_what_is_known(scene, own),
        }
    else:
        shown = _of_gaussians(scene, moment)
    return [kind for kind, is_shown in shown.items() if is_shown]


def _has_gaps(scene: Scene) -> bool:
    """Whether some point lacks one of the two or more columns shown."""
    return len(scene.dims) > 1 and scene.run.data.has_gaps and bool(scene.gaps[:, scene.dims].any())


def _shows_U(scene: Scene, moment: Moment) -> bool:
    is_about_U = scene.run[moment.step].phase in ("flag", "add") and not moment.result
    return is_about_U and scene.view.follows_steps


def _of_what_is_known(scene: Scene, own: Sequence[str]) -> dict[str, bool]:
    """Whether the truth, known labels and held-out points are on show."""
    truth = "truth" if scene.run.data.truth else "truth.classes"
    return {
        truth: scene.look.truth and (not own or "mixture" in own),
        "known": scene.run.assumptions.known is not None,
        "held_out": len(scene.held_out) > 0 and not own,
    }


def _of_gaussians(scene: Scene, moment: Moment) -> dict[str, bool]:
    """For each kind of mark that the panel of one column or of two can have, whether it is on show."""
    now = scene.run[moment.step]
    view = scene.view
    flat = len(scene.dims) == 1
    bars = flat and len(now.points) > FEW
    has_every_column = now.mixture.d == len(scene.dims) <= 2
    has_U = _shows_U(scene, moment)
    flagging = is_flagging(scene, moment)
    k_means = scene.method.equal_spheres
    mean = "mean.line" if flat else "mean"
    noise = "noise.bar" if bars else "noise"
    wrong = "hollow" if are_hollow(scene, moment) else "misclassified"
    threshold = "level" if flat else "threshold"
    shows_g = view.follows_steps and scene.shows_g and not (bars or scene.shows_own_colours)
    return {
        "flagged": has_U,
        "gap": _has_gaps(scene),
        "expected": _has_gaps(scene) and g_source(scene, moment.step) is not None,
        "pixels": scene.shows_own_colours,
        "mixture": flat and not k_means,
        "component": flat and not k_means,
        "ellipse": not flat and not k_means,
        mean: k_means,
        "way": k_means and not flat and moment.step > 1,
        "cell": k_means and has_every_column and not view.shows_regions,
        "boundary": view.shows_regions,
        noise: bool(now.mixture.noise),
        **_of_what_is_known(scene, ()),
        wrong: view.classifies and scene.run.data.classes is not None,
        "size": view.shows_doubt and not bars,
        "doubt": view.shows_doubt and flat,
        "density": view.follows_steps and not (flat or flagging or k_means),
        "between" if scene.has_two_colours else "responsibility": shows_g
        and not (has_U or scene.method.hard),
        "ghost": ghost(scene, moment) is not None and not k_means,
        threshold: flagging and has_every_column,
    }


class KeyPanel(Panel):
    """A row with as many of the key's entries as fit."""

    def __init__(self, scene: Scene, cell: Box, own: Sequence[str]) -> None:
        self._own = own
        self._scene = scene
        self._box = cell.inset(GUTTER + 2, 0, 2)
        self._row = lru_cache(maxsize=4)(self._row_of)

    def marks(self, moment: Moment) -> list[Mark]:
        run = self._scene.run
        flag = run[moment.step - 1] if run[moment.step].phase == "add" else run[moment.step]
        return self._row(tuple(entries(self._scene, moment, self._own)), flag.flagged)

    def _row_of(self, kinds: tuple[str, ...], flagged: int | None) -> list[Mark]:
        scene = self._scene
        marks = list[Mark]()
        x = self._box.left
        middle = self._box.bottom - 17
        baseline = self._box.bottom - 10
        for kind in kinds:
            sample = SAMPLES[kind](scene.theme)
            start = x + (42 if isinstance(sample[0], Path) else 13 * len(sample) + 12)
            label: Mark
            if kind in ("threshold", "level"):
                label = scene.words.formula(
                    kind, SYMBOLS["threshold"], start, baseline, scene.theme.text, VERDICT
                )
                end = start + scene.words.formula_width(SYMBOLS["threshold"], VERDICT)
            else:
                words = scene.words.say(f"key.{kind}", n=flagged, m=len(scene.run.data))
                label = scene.typesetter.text(kind, words, start, baseline, scene.theme.text)
                end = start + label.length
            if end > self._box.right:
                break
            marks += [*(_moved(mark, x, middle) for mark in sample), label]
            x = end + 26
        return marks


def _moved(mark: Path | Symbol, x: float, y: float) -> Mark:
    if isinstance(mark, Path):
        return replace(mark, lines=[np.add(line, (x, y)) for line in mark.lines])
    return replace(mark, x=mark.x + x, y=mark.y + y)
