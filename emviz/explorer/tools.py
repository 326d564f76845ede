"""What the pointer does to the picture: inspect a point, spray or erase points, or drag a starting mean."""

from collections.abc import Callable
from dataclasses import replace

import ipywidgets as widgets
import numpy as np

from ..engine import Dataset
from ..engine.arrays import Array
from ..scene.hit_testing import HitTest
from ..scene.scene import Scene
from .calls import Given, Source
from .controls import Controls
from .player import Player
from .pointer import Event, Pointer
from .worked import worked_e_step

RADII = {"inspect": 0, "spray": 30, "erase": 34, "means": 0}  # of the brush, in design pixels
DROPS = 3  # points for each puff of the spray
STRIDE = 12  # pixels that the pointer moves between puffs


class PointerTools:
    """Turns the pointer's events into settings. `hold` keeps the axes still; `notify` shows a message."""

    def __init__(
        self,
        player: Player,
        controls: Controls | None,
        hold: Callable[[], None],
        notify: Callable[[str], None],
    ) -> None:
        self._player, self._controls, self._hold, self._notify = player, controls, hold, notify
        self._random = np.random.default_rng(0)
        self._inspected: tuple[Dataset, int] | None = None
        self._last: Array = np.zeros(2)
        self._grabbed, self._anew = 0, False
        # A point's numbers lie over the charts, where they need no scrolling and move nothing.
        over_the_charts = {
            "grid_area": "1 / 1",
            "margin": "13.5% 0 auto auto",
            "max_width": "44%",
            "height": "auto",
        }
        self.pointer, self.worked = Pointer(self.handle), widgets.HTML(layout=over_the_charts)
        tips = ("Click a point to see its E-step", "Add points", "Remove points", "Drag the starting means")
        self.tools = widgets.ToggleButtons(options=list(RADII), tooltips=tips, style={"button_width": "68px"})
        self.tools.observe(self._picked, "value")

    def handle(self, events: list[Event]) -> None:
        """Act on some events of the pointer."""
        scene, hits = self._player.images.scene, self._player.images.drawing.hit_test
        if hits is None:
            self._notify("The pointer works on one data panel, of one column or two.")
            return
        _, _, width, height = self._player.images.drawing.page.frame
        strokes: list[tuple[str, Array]] = [
            (kind, np.array([x * width, y * height])) for kind, x, y in events
        ]
        if self.tools.value == "inspect" or not self._controls:
            for place in (place for kind, place in strokes if kind == "down"):
                self._inspect(scene, hits, place)
        elif self.tools.value == "means":
            self._drag(scene, hits, strokes, self._controls)
        elif len(scene.dims) < scene.run.mixture.d:
            self._notify("Points can be drawn only in data of one or two columns.")
        else:
            self._paint(scene, hits, strokes, self._controls)

    def begin_anew(self) -> None:
        """Let the next spray replace all the points."""
        self.tools.value, self._anew = "spray", True
        self._notify("Spray to begin: the first stroke starts a new drawing. These points stay in the menu.")

    def refresh(self) -> None:
        """Bring the inspected point's numbers up to date with the picture."""
        scene = self._player.images.scene
        if not self._inspected or not np.array_equal(self._inspected[0].points, scene.run.data.points):
            self._inspected, self.worked.value, self.pointer.ring = None, "", []
        elif hits := self._player.images.drawing.hit_test:
            row, (width, height) = self._inspected[1], self._player.images.drawing.page.frame[2:]
            self.worked.value = worked_e_step(scene, self._player.step, int(scene.shown[row]))
            x, y = hits.places[row]
            self.pointer.ring = [x / width, y / height]

    def _picked(self, _change: object) -> None:
        self._anew, self._inspected = False, None
        self.pointer.brush = RADII[self.tools.value] / self._player.images.drawing.page.frame.width
        self.refresh()
        if self.tools.value == "means" and self._controls:
            run = self._player.images.scene.run
            if run.settings.rule:
                self._start_from(run.mixture.means, self._controls)
            self._player.go(0)

    def _inspect(self, scene: Scene, hits: HitTest, place: Array) -> None:
        nearest = hits.nearest(place)
        self._inspected = None if nearest is None else (scene.run.data, nearest)
        self.refresh()

    def _drag(
        self, scene: Scene, hits: HitTest, strokes: list[tuple[str, Array]], controls: Controls
    ) -> None:
        run = scene.run
        means = (run.mixture if run.settings.rule else run[0].mixture).means.copy()
        for kind, place in strokes:
            if kind == "down":
                self._grabbed = int(hits.distances(means, place).argmin())
            means[min(self._grabbed, len(means) - 1), scene.dims] = hits.values(place)[0]
        self._start_from(means, controls)

    def _start_from(self, means: Array, controls: Controls) -> None:
        self._hold()
        controls.change("means", algorithm="basic", k=len(means), start=Given(means.tolist(), literal=True))

    def _paint(
        self, scene: Scene, hits: HitTest, strokes: list[tuple[str, Array]], controls: Controls
    ) -> None:
        # The settings may hold points that could not be fitted yet, and so are not on screen.
        data = controls.values["data"].dataset
        points, radius = data.points, RADII[self.tools.value]
        puffs = []
        for kind, place in strokes:
            count = 1 if kind == "down" else int(np.hypot(*(place - self._last)) / STRIDE)
            if count:
                puffs += list(np.linspace(place, self._last, count, endpoint=False))
                self._last = place
        puffs = [puff for puff in puffs if hits.contains(puff)]
        if not puffs:
            return
        if self.tools.value == "spray":
            drops = self._random.normal(np.repeat(puffs, DROPS, axis=0), radius / 2)
            drops = drops[hits.contains(drops)]
            points = np.vstack(
                [points[: 0 if self._anew else None], hits.values(drops)[:, np.argsort(scene.dims)]]
            )
        else:
            points = points[np.all([hits.distances(points, puff) > radius for puff in puffs], axis=0)]
        if len(points) and not np.array_equal(points, data.points):
            label, self._anew = controls.drawing_label(anew=self._anew), False
            self._hold()
            drawn = replace(data, points=points, classes=None, name="", notes=())
            controls.change("points", data=Source(label, drawn, repr("points.csv"), None, drawn=True))
