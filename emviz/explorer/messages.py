"""What the explorer says in words, and the files that it saves."""

import csv
import io
import re
from collections.abc import Callable
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ..engine import Dataset
from ..engine.endings import why_stopped
from ..formats.files import replacing
from ..scene.look import Look
from ..scene.subject import Subject
from . import recipes
from .calls import Call

NOTE = "line-height: 1.4; overflow-wrap: anywhere"


class Messages:
    """How the run ends, which columns are used, a place for messages, and the code for what is shown."""

    def __init__(self) -> None:
        self.status, self.report, self.notice, self.code = (widgets.HTML() for _ in range(4))

    def describe(self, subject: Subject, step: int, call: Call | str) -> None:
        run, drawing = subject.lead.run, {"step": step} | drawing_options(subject)
        ending = f"<b>Ends at k = {run.mixture.k}:</b> {escape(why_stopped(run))}."
        said = ending if subject.lead.look.future or step == len(run) - 1 else "How will it end?"
        self.status.value = "" if len(subject.scenes) > 1 else f"<div style='line-height: 1.4'>{said}</div>"
        report = run.data.report() if run.data.notes or not run.data.source else ""
        self.report.value = f"<div style='{NOTE}'>{escape(report)}</div>" if report else ""
        lines = filter(None, (recipes.python(call, drawing), recipes.shell(call, drawing)))
        style = "display: block; line-height: 1.4; font-size: 12px; user-select: all; background: none"
        self.code.value = "".join(f"<code style='{style}'>{escape(line)}</code>" for line in lines)

    def notify(self, text: str, *, problem: bool = False) -> None:
        style = f"{NOTE}; color: #D55E00; font-weight: bold" if problem else NOTE
        self.notice.value = f"<div role='status' style='{style}'>{escape(text)}</div>" if text else ""

    def save(self, name: str, suffix: str, write: Callable[[Path], object]) -> Path | None:
        """Write a file beside the notebook, under a name that is not taken, and say so."""
        stem = re.sub(r"\W+", "-", name.lower()).strip("-") or "em"
        names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in count(1))
        path = next(path for path in names if not (path.exists() or path.is_symlink()))
        self.notify(f"Saving {path}…")
        try:
            write(path)
        except OSError as error:
            self.notify(f"{path} was not saved: {error}", problem=True)
            return None
        self.notify(f"Saved {path} in {path.resolve().parent}")
        return path


def drawing_options(subject: Subject) -> dict[str, Any]:
    """The options of `plot` and `animate` that are not at their defaults."""
    scene = subject.lead
    usual, listed = Look(), {"dims": list(scene.dims), "panels": subject.panels}
    given = {
        name: getattr(scene.look, name) for name in ("dims", "panels", "over", "future", "theme", "lang")
    }
    if listed["dims"] == list(range(scene.run.mixture.d)) and len(scene.dims) <= 2:
        given["dims"] = None
    return {
        name: listed.get(name, value) for name, value in given.items() if value is not getattr(usual, name)
    }


def write_csv(data: Dataset, path: Path) -> None:
    """The points, with every digit."""
    text = io.StringIO()
    csv.writer(text).writerows([data.columns, *data.points.tolist()])
    with replacing(path) as file:
        file.write(text.getvalue().encode())
