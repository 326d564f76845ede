"""A Convention: what each argument of a student's step is, and each thing that it returns.

With one, any step can be called as if it had emviz's own signature.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..engine import Mixture
from ..engine.arrays import Array, frozen
from ..engine.assumptions import PARTS
from ..results.public_mixture import MismatchError, is_mixture
from .calling import ShapeError, StepError, calling
from .cases import Case, Course
from .quantities import Scale, in_letters, laid_out, own_form, shape_of, taken_back
from .source import Step, names_returned

Results = dict[str, Array]  # by quantity, in emviz's own forms
MOST_PIECES = 12


class Slot(NamedTuple):
    """A parameter, a field of a record, or a result."""

    name: str  # the student's, or ""
    quantity: str
    form: str


class Record(NamedTuple):
    """A parameter that holds all the mixture's parts: a class of the student's, a dict or a tuple."""

    name: str
    kind: str
    make: Callable[[list[tuple[str, Any]]], Any]  # from the names and values of its fields
    slots: tuple[Slot, ...]


class Piece(NamedTuple):
    """One of the things that a step has returned."""

    name: str
    values: Array | None  # None if they are no real numbers


@dataclass(frozen=True, eq=False)
class Task:
    """A student's function, and what it is meant to be."""

    name: str  # "e_step", "m_step" or "log_likelihood"
    step: Step
    course: Course
    strict: bool = False  # only emviz's own signatures will do
    scale: Scale | None = None

    @property
    def title(self) -> str:
        """What the student calls it."""
        name = str(getattr(self.step, "__name__", ""))
        return name if name.isidentifier() else self.name

    @cached_property
    def names_returned(self) -> list[str]:
        return names_returned(self.step)


@dataclass(frozen=True)
class Convention:
    """How to call a step, and how to read what it returns."""

    task: Task
    arguments: tuple[Slot | Record, ...]
    keywords: int = 0  # how many of them, at the end, go by name
    results: tuple[tuple[int, Slot], ...] = ()  # each with its place among the pieces

    def __call__(self, case: Case, *, warnings_raise: bool = False) -> Results:
        return self.read(self.pieces(case, warnings_raise=warnings_raise), case)

    def pieces(self, case: Case, *, warnings_raise: bool = False) -> list[Piece]:
        """Call the step, and take what it returns apart."""
        given = [(one.name, self.value(one, case)) for one in self.arguments]
        count = len(given) - self.keywords
        try:
            with calling(self.task.name, warnings_raise=warnings_raise):
                result = self.task.step(*(value for _, value in given[:count]), **dict(given[count:]))
                pieces = self._taken_apart(result)
        except StepError as error:
            # If Mixture has refused an M-step's parts, say which of them is wrong.
            if isinstance(error.__cause__, MismatchError) and self.task.name == "m_step":
                for part, values in zip(PARTS, error.__cause__.args, strict=True):
                    self._check(Slot("", part, own_form(part)), _real_array(values), case)
            raise
        if result is None:
            raise ShapeError(f"{self.task.name} returned None; is `return` missing?")
        return pieces[:MOST_PIECES]

    def read(self, pieces: list[Piece], case: Case) -> Results:
        """The step's results in emviz's own forms. One of another shape raises a ShapeError."""
        results = {}
        for place, slot in self.results:
            values = self._check(slot, pieces[place].values if place < len(pieces) else None, case)
            values = taken_back(values, slot.quantity, slot.form, case)
            scale = self._scale_of(slot.quantity)
            results[slot.quantity] = scale.back(values, self.task.course) if scale else values
        return results

    def value(self, argument: Slot | Record, case: Case) -> Any:
        """What the step gets for one argument. It is a copy, which the step may change."""
        if isinstance(argument, Record):
            parts = [(slot.name, self.value(slot, case)) for slot in argument.slots]
            with calling(argument.kind):
                return argument.make(parts)
        values = case.given(self.task.name, argument.quantity)
        if not isinstance(values, np.ndarray):
            return values
        return laid_out(self.on_its_scale(argument.quantity, values), argument.quantity, argument.form)

    def on_its_scale(self, quantity: str, values: Array) -> Array:
        """Some values as the student has them: σ for σ², say."""
        scale = self._scale_of(quantity)
        return scale.to(values, self.task.course) if scale else values

    @property
    def inputs(self) -> list[Slot]:
        """The arguments, with a record's fields in its place."""
        return [slot for one in self.arguments for slot in (one.slots if isinstance(one, Record) else [one])]

    @property
    def outputs(self) -> dict[str, Slot]:
        """The results by quantity."""
        return {slot.quantity: slot for _, slot in self.results}

    def label(self, slot: Slot) -> str:
        """What a slot holds, in words."""
        if scale := self._scale_of(slot.quantity):
            return scale.name
        return "variances" if slot.quantity == "covariances" and "e" not in slot.form else slot.quantity

    def __str__(self) -> str:
        call = f"{self.task.title}({', '.join(map(self._in_words, self.arguments))})"
        results = [self._in_words(slot._replace(name="")) for _, slot in sorted(self.results)]
        return f"{call} → {', '.join(results)}" if results else call

    def _in_words(self, one: Slot | Record) -> str:
        if isinstance(one, Record):
            return f"{one.name}: {one.kind}({', '.join(map(self._in_words, one.slots))})"
        label = "Mixture" if one.quantity == "mixture" else self.label(one)
        what = f"{label} {in_letters(one.form)}" if one.form else label
        return what if one.name in ("", label) else f"{one.name}: {what}"

    def _scale_of(self, quantity: str) -> Scale | None:
        scale = self.task.scale
        return scale if scale and scale.quantity == quantity else None

    def _check(self, slot: Slot, values: Array | None, case: Case) -> Array:
        """The values, if they have the slot's shape."""
        step = self.task.name
        shape = shape_of(slot.form, case)
        wanted = f"{in_letters(slot.form)} = {shape}" if slot.form else "one number"
        if values is None:
            raise ShapeError(f"{step} gave no real numbers as {slot.quantity}, which must be {wanted}")
        if values.shape != shape:
            message = f"{step} gave {slot.quantity} of shape {values.shape}, not {wanted}"
            raise ShapeError(message, slot.quantity, values)
        return values

    def _taken_apart(self, result: Any) -> list[Piece]:
        names = self.task.names_returned
        is_whole = self.task.name != "m_step" and _real_array(result) is not None  # g may be a list of rows
        if is_whole or not isinstance(result, tuple | list) or _fields(result):
            return list(_pieces(names[0] if len(names) == 1 else self.task.title, result))
        names = names if len(names) == len(result) else [""] * len(result)
        return [piece for name, value in zip(names, result, strict=True) for piece in _pieces(name, value)]


def _pieces(name: str, value: Any) -> Iterator[Piece]:
    """A value as one piece; or if it is a record, or a tuple of unlike things, its parts."""
    parts = _fields(value)
    if parts:
        return (Piece(str(key), _real_array(part)) for key, part in parts.items())
    values = _real_array(value)
    if values is None and isinstance(value, tuple):
        return (Piece("", _real_array(part)) for part in value)
    return iter([Piece(name, values)])


def _fields(value: Any) -> Mapping[Any, Any]:
    """The parts of a record by name; none for anything else."""
    if is_mixture(value) and (isinstance(value, Mixture) or hasattr(value, "covariance_type")):
        return dict(zip(PARTS, Mixture.of(value).parts, strict=True))
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return {} if hasattr(value, "__array__") else getattr(value, "__dict__", {})


def _real_array(values: Any) -> Array | None:
    """A copy of some real numbers as an array, or None if they are anything else."""
    try:
        return None if values is None or np.iscomplexobj(values) else frozen(values)
    except (TypeError, ValueError):
        return None
