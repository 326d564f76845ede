"""Models compared by BIC, by AIC, or on held-out points."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from .run import Run
from .table import Table, show

Blank = Literal["too many parameters", "too few distinct points", "spike", "empty component"]


@dataclass(frozen=True)
class Criterion:
    """What models may be ranked by. A Model and a Run have a field of its name, and higher is better."""

    label: str
    decimals: int  # that are worth printing


CRITERIA = {
    "bic": Criterion("BIC", 1),
    "aic": Criterion("AIC", 1),
    "held_out": Criterion("held-out mean log density", 3),
}


@dataclass(frozen=True)
class Model:
    """One k and one family. One that is left blank has a reason, and no scores."""

    k: int
    family: str
    parameters: int
    log_likelihood: float | None = None
    bic: float | None = None
    blank: Blank | None = None
    aic: float | None = None
    held_out: float | None = None


@dataclass(frozen=True, eq=False)
class Selection:
    """What `select` returns. `best` is the Run of the model that is highest by the `criterion`."""

    models: tuple[Model, ...]
    best: Run
    run: Callable[[int, str], Run]  # the Run behind any k and family of the table
    criterion: str = "bic"

    @property
    def ks(self) -> list[int]:
        """The numbers of components that were tried."""
        return sorted({model.k for model in self.models})

    @property
    def families(self) -> list[str]:
        """The families that were tried."""
        return list(dict.fromkeys(model.family for model in self.models))

    def table(self) -> Table:
        """The criterion, with a row for each k and a column for each family. A blank is None."""
        return Table(
            {"k": k} | {m.family: getattr(m, self.criterion) for m in self.models if m.k == k}
            for k in self.ks
        )

    def ranking(self) -> Table:
        """A row for each model that is not blank, best first."""
        table = Table(map(vars, ranked(self.models, self.criterion))).without("blank")
        return table.without("held_out") if self.best.held_out is None else table

    def __repr__(self) -> str:
        best = self.best
        score = show(getattr(self.best, self.criterion))
        chosen = f"{best.family}, k={best.mixture.k}, {self.criterion}={score}"
        return f"Selection({len(self.models)} models, best: {chosen})"

    def _repr_html_(self) -> str:
        best = self.best
        criterion = CRITERIA[self.criterion]
        highest = f"{getattr(best, self.criterion):.{criterion.decimals + 1}f}"
        caption = f"{criterion.label}; the highest is {highest}, for {best.family} with k = {best.mixture.k}"
        return self.table().rounded(criterion.decimals).html(caption)


def ranked(models: Iterable[Model], criterion: str = "bic") -> list[Model]:
    """The models that are not blank, best first. Of equal ones, as at k = 1, the plainest leads."""
    return sorted((m for m in models if not m.blank), key=lambda m: -round(getattr(m, criterion), 6))
