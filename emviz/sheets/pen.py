"""How a sheet writes its words, letters and numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..engine.arrays import Array, Mask
from ..language import CATALOGUES
from ..language.words import Words
from .blocks import Line, Math, Piece

TYPED_DIGITS = 13  # a number that needs more has been worked out
POINT_DIGITS = 12  # significant ones, of such a point
GIVEN_DIGITS = 6  # and of such a start
INDEX = re.compile(r"(?<=_)j|(?<=\{i)j")  # a component's, in a formula


@dataclass(frozen=True)
class Pen:
    """Writes in a language and a notation, and rounds to so many decimals."""

    words: Words
    digits: int

    def say(self, key: str, **values: object) -> str:
        return self.words.say(f"sheet.{key}", **values)

    def sentence(self, key: str, *numbers: object, tells: bool = False, **names: object) -> Line:
        """Some words, in which what stands between dollar signs is a formula, with `numbers` at each "?"."""
        pieces: list[Piece] = []
        remaining = iter(numbers)
        for n, part in enumerate(CATALOGUES[self.words.lang][f"sheet.{key}"].split("$")):
            if n % 2:
                pieces.append(Math(re.sub(r"\?", lambda _: str(next(remaining)), self.symbol(part))))
            elif part:
                pieces.append(part.format(**names))
        return Line(pieces, tells)

    def symbol(self, source: str, j: int | None = None) -> str:
        """A formula in the notation's letters; and with j, as it is for that component."""
        return self.words.notation.formula(source if j is None else INDEX.sub(str(j), source))

    def equation(self, left: str, *sides: str | Sequence[str], tells: bool = False) -> Line:
        """What is asked for, and the answer to it in steps. A long side comes in pieces."""
        sources: list[str] = []
        for side in sides:
            first, *others = [side] if isinstance(side, str) else side
            sources += [f"= {first}" if sources else first, *others]
        return Line([Math(f"{left} ="), *(Math(source, is_answer=True) for source in sources)], tells)

    def share(self, value: float) -> str:
        """A responsibility, or a sum of them."""
        return f"{value:.{self.digits}f}"

    def number(self, value: float, scale: float = 0) -> str:
        """A number to the decimals, or below 0.1 to as many digits. Beside `scale`, rounding noise is 0."""
        if abs(value) <= 1e-12 * scale:
            return "0"
        if 0.1 <= abs(value) < 1e9:
            return f"{value:.{self.digits}f}"
        return _in_tex(f"{value:#.{self.digits}g}", least_power=-3)

    def place(self, value: float, span: float) -> str:
        """A mean, with the digits that tell it from the points, which lie within `span` of each other."""
        if not 0 < 2 * span < abs(value):
            return self.number(value, span)
        decimals = self.digits + max(0, -_power(span) - 1)
        return _in_tex(f"{value:#.{min(17, _power(value) + 1 + decimals)}g}", least_power=-3)

    def finer(self, points: Array) -> "Pen":
        """The pen for numbers that multiply some points, which needs more digits if those lie far from 0."""
        return replace(self, digits=self.digits + _extra_digits(points))

    def exponential(self, log: float) -> str:
        """e to a power, even where that is too small for a float."""
        if not np.isfinite(log) or abs(log) < 600:
            return self.number(float(np.exp(log)))
        power, rest = divmod(log / np.log(10), 1)
        return rf"{10**rest:.{self.digits - 1}f} \cdot 10^{{{power:.0f}}}"

    def array(self, values: Array) -> str:
        """A number, a vector or a matrix that has been worked out."""
        scale = float(np.abs(values).max())
        return arranged(values, [self.number(value, scale) for value in values.ravel().tolist()])


def _extra_digits(points: Array) -> int:
    """How many digits all the points begin with, in the column that has most: 2 for some years."""
    spans = np.nanmax(points, axis=0) - np.nanmin(points, axis=0)
    ratios = np.nanmax(np.abs(points), axis=0)[spans > 0] / spans[spans > 0]
    return round(np.log10(ratios.max(initial=1)))


def given(values: Array | float, digits: int = GIVEN_DIGITS) -> str:
    """A number, a vector or a matrix of the problem: as it was typed, or else to so many digits."""
    values = np.asarray(values)
    cells = []
    for value in (values.ravel() + 0.0).tolist():
        typed = f"{value:.{TYPED_DIGITS}g}"
        cells.append(_in_tex(typed if float(typed) == value else f"{value:.{digits}g}").replace("nan", "?"))
    return arranged(values, cells)


def written(points: Array, gaps: Mask, pen: Pen) -> list[list[str]]:
    """Each value of some points: as it was typed; or where it fills a gap, as it has been worked out."""
    cells = [[given(value, POINT_DIGITS) for value in point] for point in points]
    for i, a in np.argwhere(gaps):
        cells[i][a] = pen.place(points[i, a], float(np.ptp(points[:, a])))
    return cells


def given_mean(mean: Array, points: Array) -> str:
    """A mean of the problem, with the digits that tell it from the points."""
    return given(mean, GIVEN_DIGITS + _extra_digits(points))


def given_weight(weight: float) -> str:
    """A weight of the start: as a fraction such as 1/3, if it is one that decimals would round."""
    fraction = Fraction(weight).limit_denominator(100)
    is_rounded = 10**GIVEN_DIGITS % fraction.denominator > 0
    return str(fraction) if is_rounded and abs(fraction - weight) < 1e-14 else given(weight)


def factor(number: str) -> str:
    """A number as it can follow a sign, or be squared."""
    return f"({number})" if number.startswith("-") or r"\cdot" in number else number


def summed(terms: Iterable[str], before: str = "", after: str = "") -> list[str]:
    """A sum in pieces, with anything that stands before and after it."""
    first, *others = terms
    pieces = [before + first, *(rf"+\, {term}" for term in others)]
    return [*pieces[:-1], pieces[-1] + after]


def _in_tex(written: str, least_power: int = -4) -> str:
    """A number as Python writes it, with a small or a large one in powers of ten."""
    mantissa, _, power = written.partition("e")
    if not power and 0 < abs(float(mantissa)) < 10.0**least_power:
        digits = len(mantissa.lstrip("-0."))
        mantissa, _, power = f"{float(mantissa):.{digits - 1}e}".partition("e")
    mantissa = mantissa.removesuffix(".")
    return rf"{mantissa} \cdot 10^{{{int(power)}}}" if power else mantissa


def _power(value: float) -> int:
    """The power of ten of a number's first digit."""
    return int(np.floor(np.log10(abs(value))))


def arranged(values: Array, cells: list[str]) -> str:
    """Some written numbers, in the shape of their values."""
    if values.size == 1:
        return cells[0]
    if values.ndim == 1:
        return "(" + r",\ ".join(cells) + ")"
    rows = (" & ".join(row) for row in np.reshape(cells, values.shape))
    columns = "r" * len(values)
    # Markdown would take a double backslash for a single one, so \cr ends the rows.
    return rf"\left(\begin{{array}}{{{columns}}}" + r" \cr ".join(rows) + r"\end{array}\right)"
