"""The panels that a frame can have."""

from typing import Any

from .. import options

VIEWS = ("data", "classification", "uncertainty", "surface")  # of the points; a frame has at most one
CHARTS = ("delta_g", "log_likelihood", "flagged", "bic")
PANELS = (*VIEWS, "weights", "classes", *CHARTS)


def panel_names(panels: Any, rule: str | None) -> list[str]:
    """The panels that a user has asked for, or those that tell this kind of run best."""
    if panels is None:
        charts = ["delta_g", "log_likelihood"] if rule is None else ["flagged", "delta_g"]
        return ["data", "weights", *charts, *["bic"] * (rule == "bic")]
    names = list(dict.fromkeys(options.choice("panel", name, PANELS) for name in options.several(panels)))
    if not names:
        raise ValueError(f"panels must name at least one of {', '.join(PANELS)}")
    if len(views := [name for name in names if name in VIEWS]) > 1:
        raise ValueError(f"{' and '.join(views)} are views of the same points; choose one for each picture")
    if "flagged" in names and rule is None:
        raise ValueError("the panel 'flagged' shows U, which only a sequential run has; leave it out")
    return names
