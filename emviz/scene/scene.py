"""One run, made ready to be shown: what holds for all its frames."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

import numpy as np

from .. import options
from ..engine import METHODS, Family, Method, Mixture
from ..engine.arrays import Array, Indices, Mask
from ..engine.basic import imputed
from ..engine.covariances import MOST_TILTED
from ..engine.families.catalogue import family_called
from ..graphics.axis import Axis
from ..graphics.theme import COLOURS, THEMES, Theme
from ..graphics.typesetter import Typesetter
from ..language.formulas import Variant, formulas
from ..language.notation import notation_of
from ..language.words import Words
from ..results import Run
from ..results.class_counts import cross_counts
from ..results.column_names import are_stand_ins
from ..results.run import have_same_points
from .look import Look
from .moment import OPENING, Moment
from .shown_columns import chosen_dims, image_side, sizes_of_repeats, subsample, telling_column, telling_pair
from .stages import Stages
from .timing import TIMINGS, Beat, Timing
from .truth import origins, true_mixture
from .view_table import DATA, View

MOST_COMPONENTS = len(COLOURS)
MOST_HELD_OUT = 500  # points
# The classes, their counts in each component, the misclassified.
ClassCounts = tuple[list[Any], Indices, Mask]


@dataclass(frozen=True, eq=False)
class Scene:
    """A run, and the choices with which it is shown. `dataclasses.replace` gives it other choices.

    Panels ask it what exists at a step, and what colours it. The answers here are those of a fit.
    """

    run: Run
    look: Look
    typesetter: Typesetter
    view: View = DATA  # of the points
    fixed_axes: tuple[Axis, ...] = ()  # which hold still from one run to the next
    numbers: tuple[int, ...] = tuple(range(MOST_COMPONENTS))  # under which the components are shown, from 0
    beside: tuple[Run, ...] = ()  # other runs on show, with which it must look alike
    label: str = ""  # what sets it apart from those
    numbers_points: bool = False  # whether each point has its number beside it

    shows_g: ClassVar[bool] = True  # whether the points' colours are responsibilities
    comes_in_turn: ClassVar[bool] = False  # whether the points appear one after another, in their order

    @cached_property
    def dims(self) -> tuple[int, ...]:
        """The columns shown."""
        columns = self.run.data.columns
        dims = self.look.dims
        if dims is not None:
            chosen = chosen_dims(dims, columns)
            return chosen if self.draws_gaussians else chosen[:1]  # other densities' panels go by one column
        if self.draws_gaussians:
            return telling_pair(self.run, tuple(range(len(columns))))
        return (telling_column(self.run),)

    @cached_property
    def shown(self) -> Indices:
        """The rows shown. A picture of one column has only those with a value in it."""
        rows = subsample(self.filled)
        if not self.run.data.has_gaps or len(self.dims) > 1 or self.shows_rows:
            return rows
        return rows[~np.isnan(self.run.data.points[rows, self.dims[0]])]

    @cached_property
    def filled(self) -> Array:
        """All the points, with any gaps filled as the result expects. Pictures are laid out by these."""
        return imputed(self.run.data.points, self.run.mixture)

    @cached_property
    def points(self) -> Array:
        """The points shown, with all their columns, and filled."""
        return self.filled[self.shown]

    @cached_property
    def as_observed(self) -> Array:
        """The points shown, with NaN in their gaps."""
        return self.run.data.points[self.shown]

    @cached_property
    def gaps(self) -> Mask:
        """Which values of the points shown are missing."""
        return np.isnan(self.as_observed)

    @cached_property
    def repeats(self) -> Array | None:
        """A size for each point shown, if most of them lie on others; or else None."""
        return sizes_of_repeats(self.as_observed[:, self.dims]) if len(self.dims) == 2 else None

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.run)

    @cached_property
    def mixtures(self) -> list[Mixture]:
        """Each mixture of the run, once."""
        return list({id(now.mixture): now.mixture for now in self.run}.values())

    @cached_property
    def steps_without_leaps(self) -> list[int]:
        return [step for step, now in enumerate(self.run) if now.phase != "leap"]

    @cached_property
    def most_k(self) -> int:
        """The most components that any step has."""
        return max(stage.k for stage in self.stages)

    @cached_property
    def theme(self) -> Theme:
        """The theme, with the colours in the order of the run's components."""
        theme = THEMES[self.look.theme]
        if self.has_two_colours:
            theme = replace(theme, unsure=theme.between)
        return replace(theme, colours=tuple(theme.colours[number] for number in self.numbers))

    @cached_property
    def words(self) -> Words:
        notation = notation_of(self.look.notation)
        return Words(self.look.lang, self.run.data, notation if self.is_gaussian else notation.not_normal)

    @cached_property
    def is_comparable(self) -> bool:
        """Whether the runs beside it have its points, so that their scores may stand side by side."""
        return have_same_points([self.run, *self.beside])

    @cached_property
    def origins(self) -> Indices:
        """For each point, the index of its class; -1 if it has none."""
        return origins(self.run.data)

    @cached_property
    def truth(self) -> Mixture | None:
        """The true mixture, if it is to be laid under the fit."""
        return true_mixture(self.run.data, self.run.mixture.density) if self.look.truth else None

    @cached_property
    def held_out(self) -> Array:
        """The held-out points that are shown."""
        points = self.run[0].held_out_points
        if points is None:
            return self.points[:0]
        points = points[~np.isnan(points[:, self.dims]).any(axis=1)]
        return points[subsample(points)[:MOST_HELD_OUT]]

    @cached_property
    def class_counts(self) -> Callable[[int], ClassCounts]:
        """The known classes against the components of a step. Several panels ask, and it takes all points."""
        return lru_cache(maxsize=2)(partial(_class_counts, self.run))

    @property
    def has_two_colours(self) -> bool:
        """Whether an unsure point can only lie between the first two colours, and may look so."""
        return sorted(self.numbers[: self.most_k]) == [0, 1] and not self.run.mixture.noise

    @property
    def shows_own_colours(self) -> bool:
        """Whether the points are a picture's pixels, and keep their colours whatever g is."""
        return self.run.data.pixels is not None and len(self.dims) > 1 and self.view.follows_steps

    @property
    def hides_values(self) -> bool:
        """Whether it is one of a bare comparison, which may be the question of an exam."""
        return self.look.bare and bool(self.beside)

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
        return image_side(self.filled[subsample(self.filled)])

    @property
    def shows_images(self) -> bool:
        """Whether the data are wide images. No one or two of their pixels are worth a plot, unless named."""
        is_wide = self.run.mixture.d > MOST_TILTED
        names_a_pair = len(options.several(self.look.dims)) > 1
        return is_wide and not self.view.needs_gaussians and not names_a_pair and self.image_side > 0

    @property
    def shows_rows(self) -> bool:
        """Whether each point is drawn whole, as an image or a strip."""
        return self.shows_images or self.run.mixture.density.trials == 1

    @property
    def sequential(self) -> bool:
        return self.run.settings.rule is not None

    @property
    def maker(self) -> str:
        """The key of the name of what made the run."""
        return "sequential" if self.sequential else self.method.name

    def column_name(self, column: int, *, unit: bool = True) -> str:
        """A column's name. If it has none, that which it has in a run beside this one."""
        sets = [run.data for run in (self.run, *self.beside)]
        named = next((data for data in sets if not are_stand_ins(data.columns)), self.run.data)
        return replace(self.words, data=named).column_name(column, unit=unit)

    def values_in_view(self, column: int) -> Array:
        """The values that the axis of a column is to hold."""
        return np.append(self.filled[:, column], self.held_out[:, column])

    def phase(self, step: int) -> str:
        """What a step does, as the key of its captions and formulas."""
        return self.run[step].phase

    def count(self, step: int) -> int:
        """The number by which a step is told from others of its phase: its iteration."""
        return self.run[step].iteration

    def progress(self, step: int) -> str:
        """How far a step has come, in words."""
        count = self.count(step)
        return self.words.say("where.iteration", n=count) if count else self.words.say("where.start")

    def points_made(self, moment: Moment) -> int:
        """How many of the points exist at a moment. A fit has them all from its start."""
        return len(self.run.data)

    def singled_out(self, moment: Moment) -> int | None:
        """The component that stands out at a moment, with -1 for noise. In a fit none does."""
        return None

    def colouring_mixture(self, step: int) -> Mixture | None:
        """The mixture whose components colour the points at a step; None while they are grey."""
        now = self.run[step]
        return now.previous if now.phase in ("add", "split") else now.g_source

    def colouring_shares(self, step: int, rows: Indices) -> Array | None:
        """Each component's share in the colour of some points at a step; None while they are grey."""
        now = self.run[step]
        if not self.method.plain:
            g = now.responsibilities
            return None if g is None else np.clip(g[rows], 0, 1)  # a student's may be anything
        source = self.colouring_mixture(step)
        return None if source is None else self.e_step(rows, source)

    def e_step(self, rows: Indices, mixture: Mixture) -> Array:
        """The g that a mixture gives some of the points, under the run's assumptions."""
        g, _ = self.run.assumptions.on(rows).e_step(self.run[0].points[rows], mixture)
        return g

    def timing(self, step: int) -> Timing:
        """How a step is played when there is no hurry."""
        return TIMINGS[self.phase(step)]

    def scripted_beats(self, most_frames: int) -> list[Beat]:
        """Its film, if that is laid down beforehand. A fit's is not: it is planned from what happens."""
        return []

    def scripted_pages(self, every_step: bool) -> list[Moment]:
        """The pages of its document, if they are laid down beforehand. A fit's are not."""
        return []

    def formulas(self, beat: str) -> tuple[str, ...]:
        """The formulas of a beat, as they are for this run."""
        return formulas(beat, self.family, Variant.of(self.run))

    def check_letters(self) -> None:
        """Refuse a notation with a letter that this run's formulas need."""
        beats = ["start.kmeans", "E.kmeans", "M.kmeans"] if self.method.equal_spheres else ["start", "E", "M"]
        if self.sequential:
            beats += ["flag", "add", "split", "undo"]
        if not self.view.follows_steps:
            beats.append(self.view.name)
        self.words.notation.check_against(source for beat in beats for source in self.formulas(beat))

    def moment(self, step: int | str) -> Moment:
        """The still picture of a step, counted from the end if negative; or of "data", the points alone."""
        if step == "data":
            return OPENING
        steps = len(self.run)
        step = options.whole("step", step, -steps, steps - 1) % steps
        return Moment(step, closing=step == steps - 1)

    def step_after(self, iteration: int | str) -> int | str:
        """The step at which an iteration ends, from 0 for the start; and -1 is the result."""
        if iteration == "data":
            return iteration
        ends = [0, *(step for step, now in enumerate(self.run) if now.phase == "M")]
        count = options.whole("iteration", iteration, -len(ends), len(ends) - 1)
        return -1 if count == -1 else ends[count]  # the last iteration of `grow` may be of a trial that fails


def check_drawable(k: int) -> None:
    """Refuse what no frame can show."""
    if k > MOST_COMPONENTS:
        raise ValueError(f"a picture can show {MOST_COMPONENTS} components, not {k}; lower k or max_k")


def _class_counts(run: Run, step: int) -> ClassCounts:
    mixture = run[step].mixture
    assert run.data.classes is not None
    g, _ = run.assumptions.e_step(run.data.points, mixture)
    return cross_counts(run.data.classes, mixture.labels(g), g.shape[1])
