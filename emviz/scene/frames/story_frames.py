"""The frames of a mixture making its points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from ...graphics.axis import Axis
from ...graphics.markers import CIRCLE, UP
from ...graphics.marks import Box, Mark, Symbol
from ...graphics.typesetter import Typesetter
from ...results import Run
from ..at_a_step import picked
from ..geometry.hit_testing import HitTest
from ..look import Look
from ..moment import OPENING, Moment
from ..narration.headings import step_title
from ..panels import panel_names
from .drawing import Drawing
from .single_run import SingleRun

PANELS = ("data", "means", "weights", "shares")
OF_A_MIXTURE = (*PANELS, "regions", "surface")  # the panels that need no fit


@dataclass(frozen=True, eq=False)
class Story(SingleRun):
    """A Subject whose run comes from `story_of`."""

    @classmethod
    def of(cls, run: Run, look: Look, typesetter: Typesetter, fixed_axes: tuple[Axis, ...] = ()) -> Self:
        panels = PANELS if look.panels is None else look.panels
        if set(panel_names(panels, run.settings)) - set(OF_A_MIXTURE):
            raise ValueError(f"a mixture has not been fitted, so its panels may be {', '.join(OF_A_MIXTURE)}")
        return super().of(run, replace(look, panels=panels, truth=False), typesetter, fixed_axes)

    def speech(self, moment: Moment) -> list[str]:
        phase = "opening" if moment.opening else self.lead.run[moment.step].phase
        return [step_title(self.lead, moment, "em"), self.lead.words.say(f"speech.{phase}")]

    def drawing(self, size: tuple[int, int] | None = None, scale: float | None = None) -> Drawing:
        """Its panels, with a pointer on the weights and the newest point ringed. At the end, points alone."""
        drawing = super().drawing(size, scale)

        def told(name: str, marks: Callable[[Moment], list[Mark]], moment: Moment) -> list[Mark]:
            if self.lead.run[moment.step].phase == "problem" and name not in ("title", "band"):
                return marks(OPENING)
            j = picked(self.lead, moment)
            if j is not None and name == "weights":
                bar = next(area.box for area in drawing.areas if area.name == name)
                return [*marks(moment), self._pointer(bar, moment, j)]
            if j is not None and name == "data" and drawing.hit_test:
                return [*marks(moment), *self._newest(drawing.hit_test, moment, j)]
            return marks(moment)

        parts = {name: (box, partial(told, name, marks)) for name, (box, marks) in drawing.parts.items()}
        return replace(drawing, parts=parts)

    def _pointer(self, bar: Box, moment: Moment, j: int) -> Mark:
        """It runs along the bar, and stops somewhere in the part that is picked."""
        now = self.lead.run[moment.step]
        theme = self.lead.theme
        weights = now.mixture.all_weights
        n = now.iteration + (now.phase == "pick")
        along = weights[:j].sum() + weights[j] * (0.15 + 0.7 * (0.618 * n % 1))
        x = bar.left + bar.width * along * (moment.t if now.phase == "pick" else 1)
        return Symbol("pointer", UP, x, bar.bottom - 1, 15, theme.text, theme.paper, 2)

    def _newest(self, hits: HitTest, moment: Moment, j: int) -> list[Mark]:
        """It flies out from its component's mean."""
        now = self.lead.run[moment.step]
        theme = self.lead.theme
        if now.phase == "pick":
            return []
        place = hits.places[now.iteration - 1]
        mean, colour = (
            (hits.pixels(now.mixture.means)[j], theme.colours[j]) if j >= 0 else (place, theme.noise)
        )
        x, y = (mean + moment.t * (place - mean)).tolist()
        return [
            Symbol("ring", CIRCLE, x, y, 36, stroke=theme.text, width=3),
            Symbol("newest", CIRCLE, x, y, 20, colour, theme.paper, 2),
        ]
