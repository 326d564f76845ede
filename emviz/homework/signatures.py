"""All the ways in which a step might want to be called, the likeliest first.

Each way gives every parameter a quantity and a form. It has a cost, which counts what is unusual in it.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass
from inspect import Parameter
from itertools import islice
from types import SimpleNamespace
from typing import Any, NamedTuple

from .conventions import Convention, Record, Slot, Task
from .quantities import allowed_by, forms_for, is_short, own_form, suggested_by, words_in
from .source import Step, function_of, in_reach, is_own, parts_used, with_helpers

MOST_WAYS = 10_000  # nearly all end in the first lines of a step
MOST_COST = 8
MOST_PARAMETERS = 10
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
Option = tuple[int, Slot]  # with its cost


class Layout(NamedTuple):
    """The parameters that are to be filled, before it is known with what."""

    names: tuple[str, ...]
    keywords: int  # how many of them, at the end, go by name
    cost: int = 0
    record: Record | None = None  # one of the parameters, if that is a record

    @property
    def leaves(self) -> list[str]:
        """The names of the parameters, and then those of the record's fields in place of its own."""
        if not self.record:
            return list(self.names)
        return [
            *(name for name in self.names if name != self.record.name),
            *(s.name for s in self.record.slots),
        ]

    def filled(self, slots: Sequence[Slot]) -> tuple[Slot | Record, ...]:
        """The arguments, given a slot for each of the leaves."""
        if not self.record:
            return tuple(slots)
        at = self.names.index(self.record.name)
        others = len(self.names) - 1
        return (*slots[:at], self.record._replace(slots=tuple(slots[others:])), *slots[at:others])


def own_signatures(task: Task) -> list[tuple[str, ...]]:
    """What emviz's own step takes."""
    if task.name == "m_step":
        return [("points", "g")]
    return [("points", "mixture"), ("points", "weights", "means", "covariances")]


def ways_to_call(task: Task) -> Iterator[Convention]:
    """Conventions for a step, with no results yet. Whatever its names, emviz's own is among them."""
    if not task.strict:
        yield from islice(_ways(task), MOST_WAYS)
    yield from _own_ways(task)


def _own_ways(task: Task) -> Iterator[Convention]:
    parameters = _parameters(task.step)
    for quantities in own_signatures(task):
        try:
            inspect.Signature(parameters).bind(*quantities)
        except TypeError:
            continue
        names = [one.name for one in parameters if one.kind in POSITIONAL] + [""] * len(quantities)
        slots = [Slot(name, one, own_form(one)) for name, one in zip(names, quantities, strict=False)]
        yield Convention(task, tuple(slots))
        return


def _ways(task: Task) -> Iterator[Convention]:
    needed = {"points", "g"} if task.name == "m_step" else {"points", *task.course.parts}
    searches = []
    for layout in _layouts(task):
        names = layout.leaves
        options = [_options(task, name, needed, n == 0) for n, name in enumerate(names)]
        if len(names) <= MOST_PARAMETERS:
            searches.append((layout, options))
    for cost in range(MOST_COST + 1):
        for layout, options in searches:
            for slots in _choices(options, cost - layout.cost, frozenset(needed), frozenset()):
                yield Convention(task, layout.filled(slots), layout.keywords)


def _options(task: Task, name: str, needed: set[str], first: bool) -> list[Option]:
    """What a parameter might be, the cheapest first, counting from 0."""
    options = []
    for quantity in task.course.to_give(task.name):
        if quantity not in allowed_by(name):
            continue
        is_needed = quantity in needed or (quantity == "mixture" and "means" in needed)
        if suggested_by(name):
            cost = 0 if quantity in suggested_by(name) else 2
        else:
            cost = 1 if first and quantity != "points" else 0
        if not is_needed:
            cost += 1 if quantity == "k" or quantity in suggested_by(name) else 2
        for form in forms_for(quantity, task.course):
            options.append((cost + _cost_of(quantity, form), Slot(name, quantity, form)))
    least = min((cost for cost, _ in options), default=0)
    return sorted(((cost - least, slot) for cost, slot in options), key=lambda option: option[0])


def _cost_of(quantity: str, form: str) -> int:
    if is_short(quantity, form):
        return 0
    return 2 if "[" in form or ("1" in form and form != "k1") else 1


def _choices(
    options: Sequence[list[Option]], cost: int, needed: frozenset[str], taken: frozenset[str]
) -> Iterator[tuple[Slot, ...]]:
    """Each choice of one option for each parameter that has this cost, and all that is needed just once."""
    if not options:
        if cost == 0 and not needed:
            yield ()
        return
    if len(needed) > len(options) + (0 if "weights" in taken else 2):  # a Mixture is three at once
        return
    for price, slot in options[0]:
        if price > cost:
            break
        holds = {"weights", "means", "covariances"} if slot.quantity == "mixture" else {slot.quantity}
        if taken.isdisjoint(holds):
            for rest in _choices(options[1:], cost - price, needed - holds, taken | holds):
                yield (slot, *rest)


def _parameters(step: Step) -> list[Parameter]:
    try:
        return list(inspect.signature(step).parameters.values())
    except ValueError:  # it has no signature
        return [Parameter("arguments", Parameter.VAR_POSITIONAL)]


def _to_fill(step: Step) -> Iterator[Layout]:
    """The parameters that need a value; and first with those as well whose names ask for one, such as k=3."""
    parameters = [one for one in _parameters(step) if one.kind in (*POSITIONAL, Parameter.KEYWORD_ONLY)]
    required = [one for one in parameters if one.default is Parameter.empty]
    names = tuple(one.name for one in required)
    keywords = sum(one.kind is Parameter.KEYWORD_ONLY for one in required)
    optional = tuple(
        one.name
        for one in parameters
        if one not in required and one.kind is not Parameter.POSITIONAL_ONLY
        if all(map(suggested_by, words_in(one.name)))
    )
    if optional:
        yield Layout(names + optional, keywords + len(optional))
    yield Layout(names, keywords)
    spare = [one.name for one in parameters if one not in required and one.kind in POSITIONAL]
    if any(one.kind is Parameter.VAR_POSITIONAL for one in _parameters(step)):
        spare += [""] * 4
    for total in (2, 4):  # as many as emviz's own signatures have
        if not keywords and len(names) < total <= len(names) + len(spare):
            yield Layout((*names, *spare)[:total], 0, cost=1)


def _layouts(task: Task) -> Iterator[Layout]:
    """The parameters as they are; and with each of them in turn as each record that it might be."""
    for layout in _to_fill(task.step):
        yield layout
        for name in layout.names:
            if name and "mixture" in allowed_by(name):
                cost = 0 if "mixture" in suggested_by(name) else 1
                for record in _records(task, name):
                    yield layout._replace(record=record, cost=layout.cost + cost)


def _records(task: Task, name: str) -> Iterator[Record]:
    """What a parameter might be if it holds the whole mixture. An annotation settles that."""
    function = function_of(task.step)
    reach = in_reach(function) if function else {}
    annotation: Any = function.__annotations__.get(name) if function else None
    if isinstance(annotation, str):
        annotation = reach.get(annotation.rpartition(".")[2])
    is_annotated = _is_own_class(annotation)
    for kind in [annotation] if is_annotated else dict.fromkeys(filter(_is_own_class, reach.values())):
        names = next(_to_fill(kind)).names
        is_record = is_dataclass(kind) or issubclass(kind, tuple)
        if is_annotated or is_record or any("means" in suggested_by(one) for one in names):
            yield _record(name, kind.__name__, _by_name(kind), names)
    if is_annotated:
        return
    attributes, keys, unpacked = parts_used(with_helpers(task.step), name)
    if attributes:
        yield _record(name, "object", _by_name(SimpleNamespace), attributes)
    if keys:
        yield _record(name, "dict", dict, keys)
    if unpacked or "mixture" in suggested_by(name):
        nameless = [""] * len(task.course.parts)
        yield _record(name, "tuple", lambda fields: tuple(value for _, value in fields), unpacked or nameless)


def _record(name: str, kind: str, make: Callable[[Any], Any], fields: Sequence[str]) -> Record:
    return Record(name, kind, make, tuple(Slot(field, "", "") for field in fields))


def _by_name(kind: type) -> Callable[[list[tuple[str, Any]]], Any]:
    return lambda fields: kind(**dict(fields))


def _is_own_class(value: Any) -> bool:
    if not isinstance(value, type) or value.__module__ in sys.stdlib_module_names:
        return False
    return is_own(getattr(sys.modules.get(value.__module__), "__file__", None) or "")
