"""The table of controls, and all else round the picture, as form.js shows it."""

from dataclasses import asdict
from typing import Any

from ....datasets.columns import QuestionError
from ....fitting.options.kinds import Range
from ... import recipes
from ...calls import Given
from ...choices import Shown
from ...controls import checked, group_of, hint, is_folded
from ...feed import Feed, Message
from ...state import State


def described(lab: Feed, shown: State) -> Message:
    """The controls of the `lab`, and the status of the state that is `shown`."""
    state = lab.state
    return {
        "controls": [_control(name, one, state) for name, one in state.controls().items()],
        "status": asdict(shown.status()),
        "report": state.data.report() if state.values["data"].yours else "",
        "code": _code(state),
        "live": state.is_live,
        "future": state.look.future,
        "tool": lab.tools.tool,
        "tools": lab.tools.usable(),
        "canUndo": state.can_undo,
    }


def question(asked: QuestionError, state: State) -> Message:
    """What a student is asked about a file, and the answers to choose from."""
    return {
        "text": state.say(f"ask.{asked.option}", about=asked.about),
        "answers": [state.say(f"ask.{asked.option}.{answer}") for answer in asked.answers],
    }


def value_from(name: str, sent: Any, state: State) -> Any:
    """What a control's input stands for: a menu sends the number of a line, and a slider its value."""
    holds = state.controls()[name].holds
    if not isinstance(holds, Range):
        _, value = holds[min(sent, len(holds) - 1)]
        return value
    return checked(name, sent, state.values)


def _control(name: str, shown: Shown, state: State) -> Message:
    """One control, as form.js takes it."""
    control = {
        "name": name,
        "label": state.label(f"control.{name}"),
        "hint": state.lettered(hint(name, state.look.lang)),
        "place": _place(name, state),
        "hidden": not (shown.applies and name in state.opening.wanted),
    }
    if isinstance(shown.holds, Range):
        return control | {"range": asdict(shown.holds), "value": shown.value}
    labels, values = zip(*shown.holds, strict=True)
    return control | {"menu": labels, "value": values.index(shown.value)}


def _place(name: str, state: State) -> str:
    """The part of the form that a control stands in."""
    if name in ("data", "algorithm"):
        return "source"
    return f"group-{group_of(name)}" if is_folded(name, state.opening.wanted) else "leading"


def _code(state: State) -> str:
    """The Python for this picture, unless it needs data or a start that only the page has."""
    if state.finished or state.unfitted is not None:
        return ""
    has_name = isinstance(state.call.source.origin, str)
    needs_variables = any(isinstance(value, Given) and not value.literal for _, value in state.call.keywords)
    if needs_variables or not has_name:
        return ""
    return recipes.python(state, lambda _, word: word)
