"""A file that a student opens, and the question that it may raise."""

from base64 import b64decode
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ....datasets.assembly import EveryRowHasGapsError
from ...calls import Source, source_of


@dataclass(frozen=True)
class OwnFile:
    """A file, and the options of `load` that the student's answers have given so far."""

    name: str
    content: str  # in base 64
    reading: dict[str, Any] = field(default_factory=dict)

    def answered(self, options: dict[str, Any]) -> "OwnFile":
        return replace(self, reading=self.reading | options)

    def source(self) -> Source:
        """Its entry in the menu. If it has no complete row, its gaps are kept."""
        name = self.name.replace("/", " ").strip(". ") or "points"
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            path.write_bytes(b64decode(self.content))
            try:
                source = source_of(path, self.reading)
            except EveryRowHasGapsError:
                source = source_of(path, self.reading | {"missing": True})
        return replace(source, origin=name)
