"""A mixture's parameters, printed so that they can be read."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from textwrap import fill
from typing import Any

import numpy as np

from ..engine.arrays import Array
from ..engine.covariances import MOST_TILTED
from ..engine.mixture import Mixture
from .table import WIDTH, Table, show


def component_table(mixture: Mixture, columns: Sequence[str] = ()) -> Table:
    """A row for each component, and one for the noise. Of wide data, it has variances for covariances."""
    density = mixture.density
    columns = columns or mixture.columns or [f"x{a + 1}" for a in range(mixture.d)]
    rows: list[dict[str, Any]] = [
        {"component": j + 1, "weight": float(mixture.weights[j]), "mean": mixture.means[j]}
        for j in range(mixture.k)
    ]
    variances = list(mixture.variances)
    if noise := mixture.noise:
        rows.append({"component": "noise", "weight": noise.weight, "mean": (noise.low + noise.high) / 2})
        variances.append((noise.high - noise.low) ** 2 / 12)
    if not density.has_covariances:
        return MeansTable(row | density.other_parameters(row["mean"]) for row in rows)
    if mixture.d > MOST_TILTED:
        return MeansTable(row | {"variances": own} for row, own in zip(rows, variances, strict=True))
    covariances = [*mixture.covariances, *map(np.diag, variances[mixture.k :])]
    return ComponentTable(
        (row | {"covariance": S} for row, S in zip(rows, covariances, strict=True)), columns
    )


def spreads(mixture: Mixture) -> dict[str, Array]:
    """Σ for a table, by name: the covariances; or of wide data, whose Σ is diagonal, the variances."""
    if mixture.d > MOST_TILTED:
        return {"variances": mixture.variances}
    return {"covariances": mixture.covariances}


class ComponentTable(Table):
    """A row for each component. Where that is too wide for a terminal, each prints as a block of its own."""

    def __init__(self, rows: Iterable[dict[str, Any]], columns: Sequence[str]) -> None:
        super().__init__(rows)
        self._columns = columns

    def __str__(self) -> str:
        if _fits(text := str(self._by_component())):
            return text
        return "\n\n".join(f"{_heading(row)}\n{_wrapped(self._by_column(row))}" for row in self)

    def __repr__(self) -> str:
        return str(self)

    def html(self, caption: str = "") -> str:
        """The table as HTML, with a block for each component if it is wide."""
        if _fits(str(table := self._by_component())):
            return table.html(caption)
        blocks = (self._by_column(row).html(_heading(row)) for row in self)
        return "".join([f"<p><b>{escape(caption)}</b></p>" if caption else "", *blocks])

    def _by_component(self) -> Table:
        means = (_means(row["mean"], row["covariance"]) for row in self)
        if len(self._columns) == 1:  # a bare number under "covariance" could be taken for σ
            return Table(
                {
                    "component": row["component"],
                    "weight": row["weight"],
                    "mean": mean,
                    "variance": row["covariance"],
                }
                for row, (mean,) in zip(self, means, strict=True)
            )
        return Table(row | {"mean": f"[{', '.join(mean)}]"} for row, mean in zip(self, means, strict=True))

    def _by_column(self, row: dict[str, Any]) -> Table:
        """A row for each of the data's columns, with its mean and its row of Σ."""
        parts = zip(self._columns, _means(row["mean"], row["covariance"]), row["covariance"], strict=True)
        return Table(
            {"column": f"{a + 1} {name}", "mean": mean}
            | {f"Σ {b + 1}": f"{value:.6g}" for b, value in enumerate(covariances)}
            for a, (name, mean, covariances) in enumerate(parts)
        )


class MeansTable(Table):
    """A row for each component that has no Σ to show. Where a row is too wide, the mean prints under it."""

    def __str__(self) -> str:
        text = super().__str__()
        if _fits(text) or len(self[0]["mean"]) > MOST_TILTED:  # of which only the ends are shown
            return text
        means = (fill(" ".join(f"{value:.3g}" for value in row["mean"].round(3)), WIDTH) for row in self)
        return "\n\n".join(f"{_heading(row)}\n{mean}" for row, mean in zip(self, means, strict=True))

    def __repr__(self) -> str:
        return str(self)


def _means(mean: Array, covariance: Array) -> list[str]:
    """Each mean with digits enough to place it within a thousandth of its standard deviation."""
    texts = []
    for mu, sigma in zip(mean.tolist(), np.sqrt(np.abs(covariance.diagonal())).tolist(), strict=True):
        if abs(float(show(mu)) - mu) > sigma / 1000 > 0:
            texts.append(repr(round(mu, 3 - math.floor(math.log10(sigma)))))
        else:
            texts.append(show(mu))
    return texts


def _heading(row: dict[str, Any]) -> str:
    return f"component {row['component']}, weight {show(row['weight'])}"


def _fits(text: str) -> bool:
    return max(map(len, text.splitlines()), default=0) <= WIDTH


def _wrapped(table: Table) -> str:
    """A wide table in parts, each of which repeats the first column."""
    first, *others = table[0]
    widths = {key: 2 + max(len(key), *(len(row[key]) for row in table)) for key in table[0]}
    parts = [[first]]
    for key in others:
        if len(parts[-1]) > 1 and sum(widths[one] for one in (*parts[-1], key)) > WIDTH:
            parts.append([first])
        parts[-1].append(key)
    return "\n\n".join(str(Table({key: row[key] for key in part} for row in table)) for part in parts)
