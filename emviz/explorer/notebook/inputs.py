"""The table of controls as ipywidgets."""

from collections.abc import Callable, Collection
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets as widgets

from ...fitting.options.kinds import Range
from ..choices import Shown, tidy
from ..controls import GROUPS, group_of, hint, is_folded
from ..state import State

NONE = "none"  # stands for None, which to a Dropdown means that no line is chosen


class Inputs:
    """A slider or a menu for each control. A change by the user calls `on_change` with its name and value."""

    def __init__(self, state: State, wanted: Collection[str], on_change: Callable[[str, Any], None]) -> None:
        self._state = state
        self._wanted = wanted
        self._on_change = on_change
        self._updating = False
        self.widgets = {name: _widget(shown) for name, shown in self._controls().items()}
        self.leading: list[Any] = []
        self.folded: list[Any] = []
        self._cards = {}
        grouped: dict[str, list[Any]] = {group: [] for group in GROUPS}
        for name, widget in self.widgets.items():
            widget.description = state.label(f"control.{name}")
            widget.layout.width = "auto"
            widget.observe(lambda change, name=name: self._changed(name, change.new), "value")
            text = state.lettered(hint(name, state.look.lang))
            hints = [widgets.HTML(escape(text))] if text else []
            self._cards[name] = widgets.VBox([widget, *hints], _dom_classes=["emviz-control"])
            cards = grouped[group_of(name)] if is_folded(name, wanted) else self.leading
            cards.append(self._cards[name])
        for group, cards in grouped.items():
            heading = widgets.Label(state.say(f"page.group.{group}"), _dom_classes=["emviz-heading"])
            self.folded.append(widgets.VBox([heading, *cards], _dom_classes=["emviz-group"]))
        self.update()

    def update(self) -> None:
        """Make the widgets show the settings, and hide those that do not apply."""
        self._updating = True
        try:
            for name, shown in self._controls().items():
                self._update(name, shown)
            for group in self.folded:
                is_empty = all(card.layout.display == "none" for card in group.children[1:])
                group.layout.display = "none" if is_empty else None
        finally:
            self._updating = False

    def _update(self, name: str, shown: Shown) -> None:
        widget = self.widgets[name]
        display = None if shown.applies and name in self._wanted else "none"
        widget.layout.display = display
        self._cards[name].layout.display = display
        # One trait at a time, and the limits first: sent together, a value may meet the old limits.
        if isinstance(shown.holds, Range):
            widget.max = max(shown.holds.high, widget.min)
            widget.min = shown.holds.low
            widget.max = shown.holds.high
            widget.continuous_update = self._state.is_live
        elif list(widget.options) != list(shown.holds):
            widget.options = shown.holds
        # Only a value that differs is sent, since an echo would tug at a dragged handle.
        if tidy(name, widget.value) != tidy(name, shown.value):
            widget.value = shown.value

    def _controls(self) -> dict[str, Shown]:
        return {name: _without_none(shown) for name, shown in self._state.controls().items()}

    def _changed(self, name: str, value: Any) -> None:
        if not self._updating:
            self._on_change(name, None if isinstance(value, str) and value == NONE else value)


def _without_none(shown: Shown) -> Shown:
    """The same control, with NONE wherever its menu has None."""
    if isinstance(shown.holds, Range):
        return shown
    menu = [(label, NONE if value is None else value) for label, value in shown.holds]
    return replace(shown, value=NONE if shown.value is None else shown.value, holds=menu)


def _widget(shown: Shown) -> Any:
    holds = shown.holds
    if not isinstance(holds, Range):
        return widgets.Dropdown(options=holds, value=shown.value)
    limits = {"value": shown.value, "min": holds.low, "max": holds.high, "step": holds.step}
    if holds.logarithmic:
        return widgets.FloatLogSlider(**limits, readout_format=".2g")
    if holds.step == 1:
        return widgets.IntSlider(**limits)
    return widgets.FloatSlider(**limits)
