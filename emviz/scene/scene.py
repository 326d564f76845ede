"""One run, made ready to be shown: what holds for all its frames."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from .. import options
from ..engine import METHODS, Family, Method, Mixture
from ..engine.arrays import Array, Indices, Mask
from ..engine.covariances import MOST_TILTED
from ..engine.families.catalogue import family_called
from ..graphics.axis import Axis
from ..graphics.theme import COLOURS, THEMES, Theme
from ..graphics.typesetter import Typesetter
from ..language.formulas import Variant, formulas
from ..language.notation import NOTATIONS
from ..language.words import Words
from ..results import Run
from ..results.class_counts import cross_counts
from .look import Look
from .moment import OPENING, Moment
from .shown_columns import chosen_dims, image_side, sizes_of_repeats, subsample, telling_column, telling_pair
from .stages import Stages
from .truth import origins, true_mixture
from .view_table import DATA, View

MOST_COMPONENTS = len(COLOURS)
MOST_HELD_OUT = 500  # points
# The classes, their counts in each component, the misclassified.
ClassCounts = tuple[list[Any], Indices, Mask]


@dataclass(frozen=True, eq=False)
class Scene:
    """A run, and the choices with which it is shown. `dataclasses.replace` gives it other choices."""

    run: Run
    look: Look
    typesetter: Typesetter
    view: View = DATA  # of the points
    fixed_axes: tuple[Axis, ...] = ()  # which hold still from one run to the next
    numbers: tuple[int, ...] = tuple(range(MOST_COMPONENTS))  # under which the components are shown, from 0
    beside: tuple[Run, ...] = ()  # other runs on show, with which it must look alike
    label: str = ""  # what sets it apart from those

    @cached_property
    def dims(self) -> tuple[int, ...]:
        """The columns shown."""
        columns = self.run.data.columns
        dims = self.look.dims
        if not self.draws_gaussians:  # whose panels go by one column
            return (telling_column(self.run),) if dims is None else chosen_dims(dims, columns)[:1]
        return (
            telling_pair(self.run, tuple(range(len(columns)))) if dims is None else chosen_dims(dims, columns)
        )

    @cached_property
    def shown(self) -> Indices:
        """The rows shown."""
        rows = subsample(self.run.data.points)
        return np.arange(len(rows)) if self.tells_story else rows  # which begins with the first points

    @cached_property
    def points(self) -> Array:
        return self.run.data.points[self.shown]

    @cached_property
    def repeats(self) -> Array | None:
        return sizes_of_repeats(self.points[:, self.dims]) if len(self.dims) == 2 else None

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.run)

    @cached_property
    def steps_without_leaps(self) -> list[int]:
        return [step for step, now in enumerate(self.run) if now.phase != "leap"]

    @cached_property
    def most_k(self) -> int:
        return max(stage.k for stage in self.stages)

    @cached_property
    def theme(self) -> Theme:
        """The theme, with the colours in the order of the run's components."""
        theme = THEMES[self.look.theme]
        return replace(theme, colours=tuple(theme.colours[number] for number in self.numbers))

    @cached_property
    def words(self) -> Words:
        return Words(self.look.lang, self.run.data, NOTATIONS[self.look.notation])

    @cached_property
    def origins(self) -> Indices:
        """For each point, the index of its class; -1 if it has none."""
        return origins(self.run.data)

    @cached_property
    def truth(self) -> Mixture | None:
        """What is laid under the fit."""
        return true_mixture(self.run.data, self.run.mixture.density) if self.look.truth else None

    @cached_property
    def held_out(self) -> Array:
        """The held-out points that are shown."""
        points = self.run[0].held_out_points
        return self.points[:0] if points is None else points[subsample(points)[:MOST_HELD_OUT]]

    @cached_property
    def class_counts(self) -> Callable[[int], ClassCounts]:
        """The known classes against the components of a step. Several panels ask, and it takes all points."""
        return lru_cache(maxsize=2)(partial(_class_counts, self.run))

    @property
    def method(self) -> Method:
        return METHODS[self.run.settings.method]

    @property
    def family(self) -> Family:
        return family_called(self.run.family)

    @property
    def is_gaussian(self) -> bool:
        return self.run.assumptions.density.has_covariances

    @property
    def draws_gaussians(self) -> bool:
        """Whether its components are drawn as ellipses or bells."""
        return self.is_gaussian and not self.shows_images

    @cached_property
    def image_side(self) -> int:
        """If each point is a square image, the pixels along its side; or else 0."""
        return image_side(self.run.mixture.means if self.tells_story else self.points, self.tells_story)

    @property
    def shows_images(self) -> bool:
        """Whether the data are wide images. No one or two of their pixels are worth a plot, unless named."""
        is_wide = self.run.mixture.d > MOST_TILTED
        names_a_pair = len(options.several(self.look.dims)) > 1
        return is_wide and not self.view.needs_gaussians and not names_a_pair and self.image_side > 0

    @property
    def sequential(self) -> bool:
        return self.run.settings.rule is not None

    @property
    def tells_story(self) -> bool:
        """Whether the run is no fit, but a mixture making its points."""
        return self.run[0].phase == "model"

    def formulas(self, beat: str) -> tuple[str, ...]:
        """Those of a beat, as they are for this run."""
        return formulas(beat, self.family, Variant.of(self.run.assumptions))

    def moment(self, step: int | str) -> Moment:
        """The still picture of a step, counted from the end if negative; or of "data", the points alone."""
        if step == "data":
            return OPENING
        steps = len(self.run)
        step = options.whole("step", step, -steps, steps - 1) % steps
        return Moment(step, closing=step == steps - 1)


def check_drawable(k: int) -> None:
    """Refuse what no frame can show."""
    if k > MOST_COMPONENTS:
        raise ValueError(f"a picture can show {MOST_COMPONENTS} components, not {k}; lower k or max_k")


def _class_counts(run: Run, step: int) -> ClassCounts:
    mixture = run[step].mixture
    assert run.data.classes is not None
    g, _ = run.assumptions.e_step(run.data.points, mixture)
    return cross_counts(run.data.classes, mixture.labels(g), g.shape[1])
