"""The panels that a frame can have, one to a file. The API, the commands and the layout read this table."""

from collections.abc import Sequence
from typing import Any

from ... import options
from ...engine import METHODS
from ...results import Run, Settings
from ..look import Look
from ..view_table import DATA, VIEWS, View
from .charts import climb, delta_g, distortion, flagged, gain, generalisation, reassigned
from .panel import PanelType
from .plots import bound, landscape, responsibilities
from .tables import classes, means, shares, weights
from .views import data, recoloured, surface

PANELS: dict[str, PanelType] = {
    "data": data.PANEL,
    "classification": data.PANEL,
    "uncertainty": data.UNCERTAINTY,
    "regions": data.REGIONS,
    "surface": surface.PANEL,
    "weights": weights.PANEL,
    "shares": shares.PANEL,
    "means": means.PANEL,
    "classes": classes.PANEL,
    "bound": bound.SUCCESSIVE,
    "one_bound": bound.ONE,
    "responsibilities": responsibilities.PANEL,
    "landscape": landscape.PANEL,
    "picture": recoloured.PANEL,
    "delta_g": delta_g.PANEL,
    "gain": gain.PANEL,
    "log_likelihood": climb.LOG_LIKELIHOOD,
    "log_posterior": climb.LOG_POSTERIOR,
    "flagged": flagged.PANEL,
    "bic": climb.BIC,
    "reassigned": reassigned.PANEL,
    "distortion": distortion.PANEL,
    "held_out": generalisation.PANEL,
}


def with_role(role: str, names: Sequence[str] | None = None) -> list[str]:
    """The panels that have a role: among some names, or else among all."""
    return [name for name in (PANELS if names is None else names) if PANELS[name].role == role]


def view_among(names: Sequence[str]) -> View:
    """The view of the points that is one of some panels; the plain one if none is."""
    return next((view for name, view in VIEWS.items() if name in names), DATA)


def view_in(look: Look) -> str:
    """The name of the view of the points that a look asks for."""
    named = [str(name).casefold() for name in options.several(look.panels)]
    return view_among(named).name


def in_words() -> str:
    """All the names, for a help text."""
    first, *views = with_role("view")
    others = [name for name, panel in PANELS.items() if panel.role != "view"]
    return f"{first} (or {', '.join(views[:-1])} or {views[-1]}), {', '.join(others[:-1])} and {others[-1]}"


def usual_panels(run: Run) -> list[str]:
    """The panels that tell this kind of run best."""
    method = METHODS[run.settings.method]
    if run.data.pixels is not None:
        return ["data", "picture"]
    if run[0].held_out_points is not None:
        if method.equal_spheres:
            return ["data", "shares", "held_out", "distortion"]
        if run.assumptions.prior:
            return ["data", "weights", "held_out", "log_posterior"]
        return ["data", "weights", "held_out"]
    if run.settings.rule:
        return ["data", "weights", "flagged" if run.settings.m0 else "bic", stopping_chart(run)]
    if method.equal_spheres:
        return ["data", "shares", "reassigned", "distortion"]
    objective = "log_posterior" if run.assumptions.prior else "log_likelihood"
    return ["data", "weights", stopping_chart(run), objective]


def stopping_chart(run: Run) -> str:
    """The chart of what decides when a run's EM stops."""
    if METHODS[run.settings.method].hard:
        return "reassigned"
    return "gain" if run.settings.tolerance.is_on_gain else "delta_g"


def panel_names(panels: Any, settings: Settings) -> list[str]:
    """The panels that a user has asked for, checked."""
    names = list(dict.fromkeys(options.choice("panel", name, PANELS) for name in options.several(panels)))
    if not names:
        raise ValueError(f"panels must name at least one of {', '.join(PANELS)}")
    views = with_role("view", names)
    if len(views) > 1:
        raise ValueError(f"{' and '.join(views)} are views of the same points; choose one for each picture")
    for name in names:
        PANELS[name].check_settings(settings)
    return names
