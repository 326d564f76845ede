"""What an explorer opens with, in a notebook or on a page: the user's options, checked."""

from dataclasses import dataclass
from typing import Any, Self

from .. import options
from ..datasets import READING, Data
from ..engine.mixture import Mixture
from ..fitting.options.given import pick, reading_in
from ..fitting.options.option_table import OPTIONS
from ..fitting.replay import replayed
from ..graphics.typesetter import Typesetter
from ..look_options import NAMES
from ..results.public_mixture import is_mixture
from ..scene.frames.subjects import are_runs, subject_of
from ..scene.look import Look
from ..scene.panels import view_in
from . import choices
from .calls import ALGORITHMS, Source, source_of, with_built_in
from .controls import CONTROLS, OF_THE_PICTURE, Values

ON_A_PAGE = ("file", "guide", "examples", "editor")
PARTS = (*CONTROLS, "pointer", "future", "save", "code", *ON_A_PAGE)  # that `controls` may name


@dataclass(frozen=True)
class Opening:
    """All that is needed to open an explorer. A page carries one."""

    values: Values
    look: Look
    step: int | None
    wanted: tuple[str, ...]  # the PARTS to show
    fixed: frozenset[str]  # "size" and "theme", if they are not to follow the browser
    finished: Any = None  # the user's runs, in place of fits of its own

    @classmethod
    def of(cls, data: Data = None, *, controls: Any = None, step: int | None = None, **given: Any) -> Self:
        """Check the options of `explore`, and return what they open on."""
        named = () if controls is None else options.several(controls)
        asked = tuple(options.choice("control", name, PARTS) for name in named)
        of_basic = set(asked) & set(ALGORITHMS["basic"])
        of_sequential = set(asked) & set(ALGORITHMS["sequential"])
        # A worked example replays basic EM, which would hide controls that only sequential EM has.
        if not of_sequential > of_basic:
            given = replayed(data, given)
        drawing = pick(given, NAMES)
        reading = reading_in(given)
        settings = {name: given[name] for name in given if name in OPTIONS or name not in (*NAMES, *READING)}
        look = Look(**drawing)
        finished = _finished(data)
        if finished:
            _refuse_fitting([*(settings | reading)], asked)
            dataset = subject_of(data, look, Typesetter()).lead.run.data
            values = choices.default_values([Source("", dataset, dataset)])
        else:
            if of_basic > of_sequential and "algorithm" not in asked:
                settings.setdefault("seed", 0)  # which opens on basic EM, where those controls apply
            values = choices.opening_values(with_built_in([source_of(data, reading)]), settings)
        values |= {"dims": look.dims, "view": view_in(look), "truth": look.truth}
        fixed = frozenset(drawing.keys() & {"size", "theme"})
        return cls(values, look, step, PARTS if controls is None else asked, fixed, finished)


def _finished(data: Any) -> Any:
    """The runs or the mixture that the user passed in, or None if these are points to fit."""
    if is_mixture(data):
        return Mixture.of(data)
    return data if are_runs(data) else None


def _refuse_fitting(given: list[str], controls: tuple[str, ...]) -> None:
    """Refuse the options and controls that would change a fit, since it is finished."""
    fitting = given + [name for name in controls if name in CONTROLS and name not in OF_THE_PICTURE]
    if fitting:
        raise ValueError(f"a Run is already fitted; leave out {', '.join(fitting)}, or pass its data")
