"""The frames of one run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from ...graphics.axis import Axis
from ...graphics.typesetter import Typesetter
from ...results import Run
from ..layout import Contents, Page, page_of
from ..look import Look
from ..moment import Moment
from ..narration import headings, speech
from ..narration.headings import Heading
from ..narration.verdicts import Band, band_of_no_step, band_of_step
from ..panels import PANELS, panel_names, usual_panels, view_among
from ..panels.panel import Panel, Slot
from ..scene import Scene, check_drawable
from .drawing import Drawing, compose, contents_of


@dataclass(frozen=True, eq=False)
class SingleRun:
    """A Subject with one scene."""

    lead: Scene
    panels: Sequence[str]

    @classmethod
    def of(cls, run: Run, look: Look, typesetter: Typesetter, fixed_axes: tuple[Axis, ...] = ()) -> Self:
        """A run with the panels that it can fill, or else an error."""
        panels = usual_panels(run) if look.panels is None else panel_names(look.panels, run.settings)
        numbered = any(PANELS[name].numbers_points for name in panels)
        scene = Scene(run, look, typesetter, view_among(panels), fixed_axes, numbers_points=numbered)
        return cls(scene, panels).checked()

    def checked(self) -> Self:
        """The subject itself, if each of its panels can show it; or else an error."""
        check_drawable(self.lead.most_k)
        self.lead.check_letters()
        for name in self.panels:
            PANELS[name].check(self)
        return self

    @property
    def scenes(self) -> Sequence[Scene]:
        return [self.lead]

    def moments(self, moment: Moment) -> list[Moment]:
        return [moment]

    def heading(self, moment: Moment) -> Heading:
        scene = self.lead
        name = scene.words.data_name or headings.algorithm(scene)
        title = self._title(moment)
        return headings.heading(scene, moment, title, name=name, family=headings.family_name(scene))

    def band(self, moment: Moment) -> Band:
        """The formulas at the foot of a frame. A panel may put its own in place of the step's."""
        band = band_of_no_step(self.lead, moment)
        for name in self.panels:
            band = band or PANELS[name].band(self.lead, moment)
        return band or band_of_step(self.lead, moment)

    def speech(self, moment: Moment) -> list[str]:
        explanation = speech.explanation(self.lead, moment, self.lead.method.name)
        return [
            self._title(moment),
            explanation,
            *speech.figures(self.lead, moment, self.band(moment).verdict),
        ]

    def panel(self, name: str, slot: Slot) -> Panel:
        return PANELS[name].make(self, slot)

    def frame(self, size: tuple[int, int] | None = None, scale: float | None = None) -> tuple[Page, Contents]:
        """Its page, at the size that was asked for or at another, and what that has to hold."""
        scene = self.lead
        has_key = scene.view.name in self.panels and not scene.view.is_surface and not scene.look.bare
        page = page_of(scene.look, size or scene.look.size, scale)
        return page, replace(contents_of(scene, self.panels), has_key=has_key)

    def drawing(self, size: tuple[int, int] | None = None, scale: float | None = None) -> Drawing:
        """Its frame, laid out."""
        page, contents = self.frame(size, scale)
        return compose(self, contents, self.panel, page)

    def _title(self, moment: Moment) -> str:
        return headings.step_title(self.lead, moment, self.lead.method.name)
