"""`explore`: from a user's options to an Explorer."""

from typing import Any

from ... import options
from ...datasets import Data
from ...look_options import NAMES, takes_look
from ...painters import fonts
from ...scene.look import Look
from ...scene.subjects import are_runs
from ..calls import KEYWORDS
from ..controls import CONTROLS
from ..state import OF_THE_PICTURE, State
from . import kernel
from .explorer import Explorer

EXTRAS = ("pointer", "future", "save", "code")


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
    """Sliders for EM in a notebook. Given a Run, or several, only the player.

    With no data, it replays the article's example as its author ran it, under the rule "squared".
    Any option of `load` says how the data are read.
    Any option of `grow` or `fit` sets an opening value. With `k`, the explorer opens on basic EM.

    controls     Which to show, of data, algorithm, R, m0, delta, rule, max_k, k, start, seed, method,
                 family, x, y, pointer, future, save and code. By default, all that apply.
    step         The step to open on: by default the last, or with the future hidden the first.
    size         A width and height to lay the picture out for. By default it suits the window.
    theme        light, dark or print. By default it follows the notebook.
    """
    names = (*CONTROLS, *EXTRAS)
    asked = (
        [] if controls is None else [options.choice("control", c, names) for c in options.several(controls)]
    )
    look: dict[str, Any] = {
        name: value for name, value in (given | {"size": size, "theme": theme}).items() if name in NAMES
    }
    look = {name: value for name, value in look.items() if value is not None}
    opening = {name: value for name, value in given.items() if name not in NAMES} | (
        {} if k is None else {"k": k}
    )
    fitting = [*opening, *(name for name in asked if name in CONTROLS and name not in OF_THE_PICTURE)]
    if are_runs(data) and fitting:
        raise ValueError(f"a Run is already fitted; leave out {', '.join(fitting)}, or pass its data")
    basic, sequential = (set(asked) & set(KEYWORDS[name]) for name in ("basic", "sequential"))
    if basic > sequential and "algorithm" not in asked:
        opening.setdefault("seed", 0)  # which opens on basic EM, where those controls apply
    chosen = Look(**look)
    state = State(data, opening, chosen, step, fonts.typesetter(chosen.lang))
    explorer = Explorer(state, names if controls is None else asked, fixed=look.keys() & {"size", "theme"})
    kernel.adopt(explorer)
    return explorer
