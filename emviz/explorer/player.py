"""The picture, and the buttons that move through a run."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import Any

import ipywidgets as widgets

from ..scene.moment import Moment
from ..scene.scene import Scene
from ..scene.timeline import timeline
from .images import FrameImages, SpareTime

TICK = 50  # milliseconds of film for each tick of the Play widget


class Clock:
    """A run's timeline, by ticks of the clock."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    @cached_property
    def _frames(self) -> tuple[list[Moment], list[int]]:
        frames = timeline(self._scene)
        return [f.moment for f in frames], [0, *accumulate(round(1000 * f.seconds) for f in frames[:-1])]

    @property
    def last_tick(self) -> int:
        return -(-self._frames[1][-1] // TICK)

    def moment_at(self, tick: int) -> Moment:
        moments, starts = self._frames
        return moments[bisect_right(starts, tick * TICK) - 1]

    def tick_after(self, step: int) -> int:
        """The tick from which playing goes on to what follows a step."""
        moments, starts = self._frames
        following = bisect_left(moments, step + 1, key=lambda moment: moment.step)
        return starts[following] // TICK if following < len(moments) else self.last_tick


class Player:
    """Shows one run at a time. `on_step` is told of each step that comes to rest on screen.

    The Play widget is only a clock. It ticks in the browser, and each tick that reaches the kernel shows
    the frame that is due, so a slow machine drops frames instead of queueing them.
    """

    def __init__(self, images: FrameImages, on_step: Callable[[], None]) -> None:
        self.images, self.moment = images, Moment(0)
        self.spare_time, self._halted = SpareTime(), True
        self._on_step, self._clock, self._moving = on_step, Clock(images.scene), False

        width, height = images.drawing.page.size
        # Fixed proportions keep the page still while one image replaces another.
        self.image = widgets.Image(
            format="jpeg",
            width=width,
            height=height,
            layout={"width": "100%", "height": "auto", "margin": "0", "grid_area": "1 / 1"},
        )
        self.play = widgets.Play(interval=TICK, show_repeat=False, layout={"width": "76px", "flex": "none"})
        self.scrubber = widgets.IntSlider(
            description="step", layout={"flex": "1", "width": "auto", "min_width": "170px"}
        )
        self.scrubber.style.description_width = "32px"
        self.buttons = {
            "back": self._button("‹", "One step back: half an iteration", lambda: self.step - 1),
            "forward": self._button("›", "One step forward: half an iteration", lambda: self.step + 1),
            "stage": self._button("stage »", "To the end of this stage, or of the next", self._next_stage),
            "end": self._button("end", "To the end", lambda: len(self.images.scene.run) - 1),
        }
        self.bar = widgets.HBox([self.play, *self.buttons.values(), self.scrubber])

        self._playing = "playing" if self.play.has_trait("playing") else "_playing"  # ipywidgets 8 and 7
        self.play.observe(self._ticked, "value")
        self.play.observe(self._toggled, self._playing)
        self.scrubber.observe(lambda change: None if self._moving else self.go(change.new), "value")

    @property
    def step(self) -> int:
        return self.moment.step

    def load(self, images: FrameImages, step: int, *, rewound: bool) -> None:
        """Show a step of another run. If `rewound`, playing begins at the run's start."""
        if images is not self.images:
            self.images, self._clock = images, Clock(images.scene)
        self.buttons["stage"].layout.display = None if images.scene.sequential else "none"
        self.go(step, rewound=rewound)

    def go(self, step: int, *, rewound: bool = False) -> None:
        """Stop playing, and show a step."""
        scene = self.images.scene
        last = len(scene.run) - 1
        step = max(0, min(step, last))
        self._halted = True
        direction = -1 if step < self.step else 1
        self._show(scene.moment(step), 0 if rewound or not step else self._clock.tick_after(step))
        ahead = (step + direction * n for n in (1, 2, -1))
        self.spare_time.spend_on(self.images.jpeg(scene.moment(s)) for s in ahead if 0 <= s <= last)

    def _show(self, moment: Moment, tick: int | None = None) -> None:
        """Put a moment on screen, and the scrubber and (given a tick) the stopped clock in step with it."""
        self.image.value = self.images.jpeg(moment)
        self.moment, self._moving = moment, True
        try:
            with self.scrubber.hold_sync():
                self.scrubber.max = len(self.images.scene.run) - 1
                self.scrubber.value = moment.step
            if tick is not None:
                with self.play.hold_sync():
                    setattr(self.play, self._playing, False)
                    self.play.max = self._clock.last_tick
                    self.play.value = tick
        finally:
            self._moving = False
        if moment.t == 1:
            self._on_step()

    def _ticked(self, change: Any) -> None:
        if self._moving:
            return
        if self._halted and not getattr(self.play, self._playing):
            # Either the stop button has rewound the clock, or a tick was on its way when we stopped it.
            self.go(self.step if change.new else 0)
        elif (moment := self._clock.moment_at(change.new)) != self.moment:
            self.spare_time.stop()
            self._show(moment)

    def _toggled(self, change: Any) -> None:
        if self._moving:
            return
        self._halted = False
        if not change.new:
            self._show(self.images.scene.moment(self._clock.moment_at(self.play.value).step))

    def _next_stage(self) -> int:
        ends = [stage.steps[-1] for stage in self.images.scene.stages]
        return next((end for end in ends if end > self.step), ends[-1])

    def _button(self, label: str, tooltip: str, target: Callable[[], int]) -> widgets.Button:
        width = "34px" if len(label) == 1 else "auto"
        button = widgets.Button(description=label, tooltip=tooltip, layout={"width": width, "flex": "none"})
        button.on_click(lambda _: self.go(target()))
        return button
