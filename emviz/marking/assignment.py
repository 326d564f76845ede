"""What a lecturer asks of every hand-in."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import options
from ..fitting.options.given import pick
from ..homework.cases import course_for
from ..homework.names import SPELLINGS, STEPS, names_for


@dataclass(frozen=True)
class Assignment:
    """It goes to each hand-in's process as JSON."""

    variant: dict[str, Any]  # the options of `check`
    steps: dict[str, str | None]  # those that must be there, each with its function's name if that is given
    takes_log_l: bool  # whether a function for log L is checked too, if there is one
    course_files: list[str]
    adapter: str | None

    @property
    def files(self) -> list[Path]:
        """The lecturer's own files."""
        return [Path(name) for name in (*self.course_files, self.adapter) if name]


def assignment_for(given: Mapping[str, Any]) -> Assignment:
    """The Assignment of the command's flags, which are all checked here."""
    variant = pick(given, ("family", "d", "density", "trials"))
    course_for(**variant)  # only to check them
    asked = [step for step in SPELLINGS if step in STEPS or given[step]]
    if given["only"] is not None:
        asked = [options.choice("step", given["only"], SPELLINGS)]
    for step in asked:
        if given[step] is not None and not given[step].isidentifier():
            raise ValueError(
                f"{given[step]!r} is no name of a function; for the methods of a class, write an --adapter"
            )
    steps = {step: given[step] for step in asked}
    adapter = _existing(given["adapter"]) if given["adapter"] else None
    if adapter:
        _check_adapter(Path(adapter), steps)
    course_files = list(map(_existing, given["course_files"]))
    return Assignment(variant | {"strict": given["strict"]}, steps, not given["only"], course_files, adapter)


def _existing(name: str) -> str:
    path = Path(name).expanduser()
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder {name!r}; check the path")
    return str(path.absolute())


def _check_adapter(path: Path, steps: Mapping[str, str | None]) -> None:
    """Refuse an adapter with which every hand-in would fail."""
    try:
        tree = ast.parse(path.read_bytes(), path.name)
    except SyntaxError as error:
        raise ValueError(f"the adapter cannot be read: {error}") from None
    names = [node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    names += [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
    for step, name in steps.items():
        if name not in names and not names_for(step, names):
            raise ValueError(f"the adapter {path.name} defines no {name or step}; add one, or give --only")
