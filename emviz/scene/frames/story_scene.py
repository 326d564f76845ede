"""The scene of a story: what exists at each step of its script, and how that is played."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine import Assumptions, Floor, Mixture, Snapshot, log_density
from ...engine.arrays import Array, Indices
from ...engine.families.catalogue import family_for
from ...results import Dataset, Run, Settings
from ...results.new_points import checked
from ..geometry.ellipses import RADIUS
from ..moment import Moment
from ..scene import Scene
from ..shown_columns import MOST_POINTS, image_side
from ..timing import Beat, Timing
from .story_script import TIMINGS, TOLD, StoryStep

FIRST_DRAW = 2  # the step; after it the picks and draws are quicker


def standing_still(data: Dataset, steps: int) -> Run:
    """The truth of some data, unchanged for so many steps. Panels read their mixture from a Run."""
    assert data.truth is not None
    truth = checked(data.truth, "the truth")
    family = family_for("VVV" if truth.density.has_covariances else truth.density.name, truth.d)
    snapshot = Snapshot(
        "start",
        truth,
        float(log_density(data.points, truth).sum()),
        data.points,
        Floor.fine(data.points),
        family.name,
        assumptions=Assumptions(truth.density, truth.noise),
    )
    return Run((snapshot,) * steps, data, Settings(0, 0))


@dataclass(frozen=True, eq=False)
class StoryScene(Scene):
    """The mixture stands still, and the script says what happens to the points."""

    script: tuple[StoryStep, ...] = ()

    shows_g = False  # a point has the colour of the component that made it
    comes_in_turn = True

    @cached_property
    def shown(self) -> Indices:
        """The rows shown are the first ones, since those are seen being made."""
        return np.arange(min(len(self.run.data), MOST_POINTS))

    @cached_property
    def image_side(self) -> int:
        return image_side(self.run.mixture.means, are_means=True)

    @property
    def maker(self) -> str:
        return "story"

    def values_in_view(self, column: int) -> Array:
        """The points, and the span of each ellipse: a rare component may make no point."""
        mixture = self.run.mixture
        reach = RADIUS * np.sqrt(mixture.variances[:, column])
        spans = mixture.means[:, column] + np.outer(np.linspace(-1, 1, 9), reach)
        return np.append(self.points[:, column], spans)

    def phase(self, step: int) -> str:
        return self.script[step].act

    def count(self, step: int) -> int:
        """A story counts its points."""
        return self.script[step].made

    def progress(self, step: int) -> str:
        if step == 0:
            return self.words.say("where.k", k=self.run.mixture.k)
        return self.words.say("where.drawn", n=self.count(step))

    def points_made(self, moment: Moment) -> int:
        """A point that is still on its way from its component does not count."""
        return self.count(moment.step if moment.t == 1 else moment.step - 1)

    def singled_out(self, moment: Moment) -> int | None:
        """The component that is picked stands out once the pointer has stopped on it."""
        now = self.script[moment.step]
        return None if now.act == "pick" and moment.t < 1 else now.picked

    def colouring_mixture(self, step: int) -> Mixture | None:
        return self.run.mixture if self.script[step].has_colours else None

    def colouring_shares(self, step: int, rows: Indices) -> Array | None:
        if not self.script[step].has_colours:
            return None
        return np.eye(len(self.run.mixture.all_weights))[self.origins[rows]]

    def timing(self, step: int) -> Timing:
        return TIMINGS[self.script[step].act]

    def scripted_beats(self, most_frames: int) -> list[Beat]:
        """The first points come slowly, and the others ever faster."""
        beats = []
        glides = most_frames >= 4 * len(self.script)
        for step, now in enumerate(self.script):
            move, hold, fps = self.timing(step)
            if now.act == "draw" and now.made > TOLD:
                move = 0
                hold = 1.2 if now.made == len(self.run.data) else max(0.12, 2 / now.made)
            elif now.act in ("pick", "draw") and step > FIRST_DRAW:
                move *= 0.7
                hold *= 0.6
            beats.append(Beat(self.moment(step), hold, move, fps if glides else 0))
        return beats

    def scripted_pages(self, every_step: bool) -> list[Moment]:
        """A document goes from the points that are told straight to all of them."""
        return [
            self.moment(step)
            for step, now in enumerate(self.script)
            if every_step or now.made <= TOLD or now.made == len(self.run.data)
        ]
