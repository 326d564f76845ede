"""The panels that a frame can have, one to a file. The API, the commands and the layout read this table."""

from collections.abc import Sequence
from typing import Any

from ... import options
from ...engine import METHODS, Settings
from . import bound, classes, climb, data, delta_g, flagged, landscape, reassigned, surface, weights
from .base import PanelType

PANELS: dict[str, PanelType] = {
    "data": data.PANEL,
    "classification": data.PANEL,
    "uncertainty": data.UNCERTAINTY,
    "surface": surface.PANEL,
    "weights": weights.PANEL,
    "classes": classes.PANEL,
    "bound": bound.PANEL,
    "landscape": landscape.PANEL,
    "delta_g": delta_g.PANEL,
    "log_likelihood": climb.LOG_LIKELIHOOD,
    "flagged": flagged.PANEL,
    "bic": climb.BIC,
    "reassigned": reassigned.PANEL,
}


def with_role(role: str, names: Sequence[str] | None = None) -> list[str]:
    """Those of some panels, or of all, that have a role."""
    return [name for name in (PANELS if names is None else names) if PANELS[name].role == role]


def in_words() -> str:
    """All the names, for a help text."""
    first, *views = with_role("view")
    others = [name for name, panel in PANELS.items() if panel.role != "view"]
    return f"{first} (or {', '.join(views[:-1])} or {views[-1]}), {', '.join(others[:-1])} and {others[-1]}"


def panel_names(panels: Any, settings: Settings) -> list[str]:
    """The panels that a user has asked for, or those that tell this kind of run best."""
    if panels is None and settings.rule is None:
        return [
            "data",
            "weights",
            "reassigned" if METHODS[settings.method].hard else "delta_g",
            "log_likelihood",
        ]
    if panels is None:
        return ["data", "weights", "flagged" if settings.m0 else "bic", "delta_g"]
    names = list(dict.fromkeys(options.choice("panel", name, PANELS) for name in options.several(panels)))
    if not names:
        raise ValueError(f"panels must name at least one of {', '.join(PANELS)}")
    if len(views := with_role("view", names)) > 1:
        raise ValueError(f"{' and '.join(views)} are views of the same points; choose one for each picture")
    for name in names:
        PANELS[name].check_settings(settings)
    return names
