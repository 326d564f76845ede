"""Models compared by BIC."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .run import Run
from .table import Table, show

Blank = Literal["too many parameters", "too few distinct points", "spike"]


@dataclass(frozen=True)
class Model:
    """One k and one family. One that is left blank has a reason, and no log L or BIC."""

    k: int
    family: str
    parameters: int
    log_likelihood: float | None = None
    bic: float | None = None
    blank: Blank | None = None


@dataclass(frozen=True, eq=False)
class Selection:
    """What `select` returns. `best` is the Run of the model with the highest BIC."""

    models: tuple[Model, ...]
    best: Run
    run: Callable[[int, str], Run]  # the Run behind any k and family of the table

    @property
    def ks(self) -> list[int]:
        """The numbers of components that were tried."""
        return sorted({model.k for model in self.models})

    @property
    def families(self) -> list[str]:
        """The families that were tried."""
        return list(dict.fromkeys(model.family for model in self.models))

    def table(self) -> Table:
        """BIC, with a row for each k and a column for each family. A blank is None."""
        return Table({"k": k} | {m.family: m.bic for m in self.models if m.k == k} for k in self.ks)

    def ranking(self) -> Table:
        """A row for each model that is not blank, best first."""
        return Table(map(vars, ranked(self.models))).without("blank")

    def __repr__(self) -> str:
        best = f"{self.best.family}, k={self.best.mixture.k}, bic={show(self.best.bic)}"
        return f"Selection({len(self.models)} models, best: {best})"

    def _repr_html_(self) -> str:
        best = self.best
        caption = f"BIC; the highest is {best.bic:.2f}, for {best.family} with k = {best.mixture.k}"
        return self.table().rounded(1).html(caption)


def ranked(models: tuple[Model, ...]) -> list[Model]:
    """The models that are not blank, best first. Of equal ones, as at k = 1, the plainest leads."""
    return sorted((m for m in models if m.bic is not None), key=lambda m: -round(m.bic or 0, 6))
