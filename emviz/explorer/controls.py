"""The sliders and menus."""

import math
from collections.abc import Callable, Collection
from itertools import count
from typing import Any

import ipywidgets as widgets

from ..engine.families import families_in
from ..engine.sequential import default_m0
from ..fitting.checks import family_named
from ..fitting.runs import METHOD_NAMES, RULES
from ..fitting.starts import STARTS
from ..scene.captions import english
from ..scene.scene import MOST_COMPONENTS
from .calls import Given, Source, applicable, for_any_data, rule_of

NAMES = ("data", "algorithm", "R", "m0", "k", "start", "seed", "method", "delta", "rule", "max_k", "family")
LIVE_UP_TO = 3000  # points; with more, a slider refits when it is released


class Controls:
    """Holds the settings. Each change by the user calls `on_change` with the setting's name.

    If a slider has moved by one notch, as with an arrow key, the call brings the settings a notch further.
    """

    def __init__(
        self,
        sources: list[Source],
        values: dict[str, Any],
        shown: Collection[str],
        on_change: Callable[[str, dict[str, Any] | None], None],
    ) -> None:
        self._shown, self._on_change, self._adjusting = shown, on_change, False
        self.values = values
        self._sources = sources
        delta = math.log10(values["delta"])
        self.widgets: dict[str, Any] = {
            "data": widgets.Dropdown(description="data"),
            "algorithm": widgets.Dropdown(
                description="EM", options=[("sequential", "sequential"), ("basic, with k given", "basic")]
            ),
            "R": widgets.FloatSlider(
                description="R", min=min(0.01, values["R"]), max=max(0.99, values["R"]), step=0.01
            ),
            "m0": widgets.IntSlider(description="m₀"),
            "k": widgets.IntSlider(description="k", min=1, max=max(10, values["k"])),
            "start": widgets.Dropdown(description="start"),
            "seed": widgets.IntSlider(description="seed", max=max(20, values["seed"])),
            "delta": widgets.FloatLogSlider(
                description="δ",
                min=min(-6, math.floor(delta)),
                max=max(-0.25, delta),
                step=0.25,
                readout_format=".2g",
            ),
            "method": widgets.Dropdown(description="method", options=METHOD_NAMES),
            "rule": widgets.Dropdown(description="rule", options=RULES),
            "family": widgets.Dropdown(description="family"),
            "max_k": widgets.IntSlider(description="max k", min=1, max=MOST_COMPONENTS),
        }
        self._adjust()
        for name, widget in self.widgets.items():
            widget.layout.width, widget.style.description_width = "auto", "52px"
            widget.observe(lambda change, name=name: self._changed(name, change.old, change.new), "value")

    @property
    def live(self) -> bool:
        """Whether the data are few enough to refit during a drag."""
        return len(self.values["data"].dataset) <= LIVE_UP_TO

    def change(self, cause: str, **values: Any) -> None:
        """Change some settings from outside, as the pointer does."""
        self.values.update(values)
        if self.values["m0"]:
            self.values["m0"] = min(self.values["m0"], len(self.values["data"].dataset))
        self._adjust()
        self._on_change(cause, None)

    def drawing_label(self, *, anew: bool) -> str:
        """The menu's name for edited points: that of the drawing in hand, or one that no other has."""
        label: str = self.values["data"].label
        if self.values["data"].drawn and not anew:
            return label
        taken = {one.label for one in self._sources}
        return next(name for n in count(1) if (name := f"drawn {n}" if n > 1 else "drawn") not in taken)

    def _changed(self, name: str, old: Any, new: Any) -> None:
        if self._adjusting:
            return
        self.values[name] = _tidy(name, new)
        if name == "family":
            self.values[name] = for_any_data(new)
        if name == "rule" and self.values["m0"] == 0:
            self.values["m0"] = None  # only BIC can do without m₀
        if name in ("data", "k") and isinstance(self.values["start"], Given):
            self.values["start"] = "best"  # means that were given fit one k, and one data set
        if name == "data":
            self.values["m0"] = None  # a count of points means little in another data set
        self._adjust()
        further = _one_notch_further(self.widgets[name], old, new)
        self._on_change(name, None if further is None else self.values | {name: _tidy(name, further)})

    def _adjust(self) -> None:
        """Make the widgets show the settings, and hide those that do not apply."""
        m = len(self.values["data"].dataset)
        values = self.values | {"rule": rule_of(self.values)}
        if values["m0"] is None:  # until it is moved, m₀ follows the rule's default
            values["m0"] = default_m0(values["rule"], m)
        d = len(values["data"].dataset.columns)
        families = tuple(
            (f"{f.name}: {english.CAPTIONS[f'family.{f.name}']}", f.name) for f in families_in(d)
        )
        values["family"] = family_named(values["family"], d).name
        applies = {"data", "algorithm", *applicable(values)}
        # What the pointer has made joins its menu.
        source, start = values["data"], values["start"]
        self._sources = [source if one.label == source.label else one for one in self._sources]
        self._sources += [] if source in self._sources else [source]
        menus = {
            "family": families,
            "data": tuple((one.label, one) for one in self._sources),
            "start": (
                *([("yours", start)] if isinstance(start, Given) else []),
                *((name, name) for name in STARTS),
            ),
        }
        self._adjusting = True
        try:
            self.widgets["m0"].min, self.widgets["m0"].max = int(values["rule"] != "bic" and m > 0), m
            self.widgets["k"].max = max(10, values["k"])
            for name, entries in menus.items():
                if tuple(self.widgets[name].options) != entries:
                    self.widgets[name].options = entries
            for name, widget in self.widgets.items():
                if _tidy(name, widget.value) != values[name]:  # an echo would tug at a handle being dragged
                    widget.value = values[name]
                widget.layout.display = None if name in applies and name in self._shown else "none"
                if widget.has_trait("continuous_update"):
                    widget.continuous_update = self.live
        finally:
            self._adjusting = False


def _tidy(name: str, value: Any) -> Any:
    """0.30000000000000004 would make an ugly call."""
    return float(f"{value:.{2 if name == 'delta' else 6}g}") if isinstance(value, float) else value


def _one_notch_further(widget: Any, old: Any, new: Any) -> Any:
    if not widget.has_trait("step"):
        return None
    logarithmic = widget.has_trait("base")
    old, new = (math.log10(old), math.log10(new)) if logarithmic else (old, new)
    further = 2 * new - old
    if not math.isclose(abs(new - old), widget.step, rel_tol=0.01) or not widget.min <= further <= widget.max:
        return None
    return 10**further if logarithmic else further
