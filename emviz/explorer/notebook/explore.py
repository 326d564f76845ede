"""`explore`: from a user's options to an Explorer."""

from textwrap import fill
from typing import Any

from ...datasets import Data
from ...formats.film import typesetter_for
from ...look_options import takes_look
from ..opening import ON_A_PAGE, PARTS, Opening
from ..state import State
from . import kernel
from .explorer import Explorer


@takes_look
def explore(
    data: Data = None,
    k: int | None = None,
    *,
    controls: Any = None,
    step: int | None = None,
    size: Any = None,
    theme: str | None = None,
    **given: Any,
) -> Explorer:
    """Sliders for EM in a notebook. Given a Run, or several, or a Mixture, only the player.

    With no data, it replays the article's example as its author ran it, under the rule "squared".
    Any option of `load` says how the data are read.
    Any option of `grow` or `fit` sets an opening value. With `k`, the explorer opens on basic EM.

    controls     Which to show; by default, all that apply. They are:
                 {controls}
    step         The step to open on: by default the last, or with the future hidden the first.
    size         A width and height to lay the picture out for. By default it suits the window.
    theme        light, dark or print. By default it follows the notebook.
    """
    given |= {"size": size, "theme": theme}
    if k is not None:
        given["k"] = k
    opening = Opening.of(data, controls=controls, step=step, **given)
    explorer = Explorer(State(opening, typesetter_for(opening.look.lang)))
    kernel.adopt(explorer)
    return explorer


def _controls_in_words() -> str:
    """The names that `controls` takes, wrapped for the docstring of `explore`."""
    in_a_notebook = ", ".join(name for name in PARTS if name not in ON_A_PAGE)
    text = f"{in_a_notebook}; and for a saved page, {', '.join(ON_A_PAGE)}."
    return fill(text, 100, initial_indent=" " * 13, subsequent_indent=" " * 13).lstrip()


explore.__doc__ = str(explore.__doc__).replace("{controls}", _controls_in_words())
