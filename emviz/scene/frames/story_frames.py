"""The frames of a mixture making its points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from ...graphics.axis import Axis
from ...graphics.markers import CIRCLE, UP
from ...graphics.marks import Box, Mark, Symbol
from ...graphics.typesetter import Typesetter
from ..geometry.hit_testing import HitTest
from ..look import Look
from ..moment import OPENING, Moment
from ..narration.headings import beat_of
from ..narration.verdicts import Band, band_of_no_step
from ..panels import panel_names, view_among
from ..truth import origins
from .drawing import Drawing
from .single_run import SingleRun
from .story_scene import StoryScene, standing_still
from .story_script import TOLD, points_of, script_for

PANELS = ("data", "means", "weights", "shares")
OF_A_MIXTURE = (*PANELS, "regions", "surface")  # the panels that need no fit
GOLDEN = 0.618  # its multiples spread evenly between whole numbers, and look like chance


@dataclass(frozen=True, eq=False)
class Story(SingleRun):
    """A Subject in which nothing is fitted. It is laid out as one run is."""

    lead: StoryScene

    @classmethod
    def of(cls, given: Any, look: Look, typesetter: Typesetter, fixed_axes: tuple[Axis, ...] = ()) -> Self:
        """The story of a mixture, or of data that know their truth; or else an error."""
        data = points_of(given)
        script = script_for(origins(data))
        run = standing_still(data, len(script))
        look = replace(look, panels=PANELS if look.panels is None else look.panels, truth=False)
        panels = panel_names(look.panels, run.settings)
        if set(panels) - set(OF_A_MIXTURE):
            raise ValueError(f"a mixture has not been fitted, so its panels may be {', '.join(OF_A_MIXTURE)}")
        scene = StoryScene(run, look, typesetter, view_among(panels), fixed_axes, script=script)
        return cls(scene, panels).checked()

    def band(self, moment: Moment) -> Band:
        """The formulas of a moment. Nothing is tested, so there is no verdict."""
        scene = self.lead
        band = band_of_no_step(scene, moment)
        return Band(band.formulas if band else scene.formulas(scene.phase(moment.step)))

    def speech(self, moment: Moment) -> list[str]:
        phase = "opening" if moment.opening else self.lead.phase(moment.step)
        return [self._title(moment), self.lead.words.say(f"speech.{phase}")]

    def drawing(self, size: tuple[int, int] | None = None, scale: float | None = None) -> Drawing:
        """Its panels, with a pointer on the weights and the newest point ringed. At the end, points alone."""
        drawing = super().drawing(size, scale)

        def told(name: str, marks: Callable[[Moment], list[Mark]], moment: Moment) -> list[Mark]:
            now = self.lead.script[moment.step]
            if now.act == "problem" and name not in ("title", "band"):
                return marks(OPENING)
            if now.picked is not None and name == "weights":
                bar = next(area.box for area in drawing.areas if area.name == name)
                return [*marks(moment), self._pointer(bar, moment, now.picked)]
            if now.picked is not None and now.act == "draw" and name == "data" and drawing.hit_test:
                return [*marks(moment), *self._newest(drawing.hit_test, moment, now.picked)]
            return marks(moment)

        parts = {name: (box, partial(told, name, marks)) for name, (box, marks) in drawing.parts.items()}
        return replace(drawing, parts=parts)

    def _title(self, moment: Moment) -> str:
        scene = self.lead
        if beat_of(scene, moment) == "draw" and scene.script[moment.step].made > TOLD:
            return scene.words.say("title.draw.more")
        return super()._title(moment)

    def _pointer(self, bar: Box, moment: Moment, j: int) -> Mark:
        """A pointer that runs along the bar of the weights, and stops in the part of component j."""
        now = self.lead.script[moment.step]
        theme = self.lead.theme
        weights = self.lead.run.mixture.all_weights
        is_picking = now.act == "pick"
        number = now.made + 1 if is_picking else now.made  # of the point that is being made
        within_part = 0.15 + 0.7 * (GOLDEN * number % 1)
        along = weights[:j].sum() + weights[j] * within_part
        x = bar.left + bar.width * along * (moment.t if is_picking else 1)
        return Symbol("pointer", UP, x, bar.bottom - 1, 15, theme.text, theme.paper, 2)

    def _newest(self, hits: HitTest, moment: Moment, j: int) -> list[Mark]:
        """The newest point, in a ring. It flies out from the mean of component j; noise has none."""
        scene = self.lead
        theme = scene.theme
        place = hits.places_at(moment)[scene.script[moment.step].made - 1]
        start = hits.pixels(scene.run.mixture.means)[j] if j >= 0 else place
        colour = theme.colours[j] if j >= 0 else theme.noise
        x, y = (start + moment.t * (place - start)).tolist()
        return [
            Symbol("ring", CIRCLE, x, y, 36, stroke=theme.text, width=3),
            Symbol("newest", CIRCLE, x, y, 20, colour, theme.paper, 2),
        ]
