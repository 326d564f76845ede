"""What a column is, by its name and its values: a measurement, an identifier, classes or counts."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ..engine.arrays import Array
from ..options import several
from .columns import Column, Reading
from .labels import spellings
from .numerals import MISSING

MOST_CLASSES = 20
MOST_CODES = 10  # of classes that only their values and their place give away
CODED_ROWS = 30  # fewer rows cannot give such classes away
WIDE = 64  # measurements, as in an 8x8 image; beside so many, codes can show even among whole numbers
FEWEST_ROWS = 10  # from which values alone can show an identifier

# Each pattern is matched against a name's words, in lower case, with one space between them.
IDENTIFIER = re.compile(
    r"|#|№.*|index|row( ?names?)?|unnamed \d+|n[or]|.* (n[or]|zip|postcode|date|timestamp)|zip|postcode|date"
    r"|round|trial|experiment|timestamp|номер|дата|.*(編號|编号|學號|学号|序號|序号|日期)"
)
ID = re.compile(r".*id|ids|ident(ifier)?|id(?!e|le|io|ol)[a-z]{3,}|id(x|n[or])")
NOT_ID = re.compile(  # words that merely end in id
    r".*(acid|lipid|fluid|liquid|solid|valid|humid|morbid|turbid|rapid|rigid|grid|hybrid|[cp]aid|covid|amid"
    r"|oxid|orid|glycerid|ptid|smid|heid|resid|[ilnoprt]oid(?<!photoid))"
    r"|([abklmt]|ar|ra|vo|ma|sk|squ|aph|orch|carot|madr)id"
)
CLASSES = re.compile(
    r"(.* )?(class(es)?|labels?|targets?|clusters?|components?|groups?|species|category|cultivar|variety"
    r"|outcome|diagnosis|класс|метка|кластер|группа|[類类][別别]|標籤|标签)( ?(id|no|nr|number|code))?"
)
COUNTS = re.compile(r"(.* )?(freq\w*|counts?|частота|[頻频次人][數数])|n|f|number|obs(erved)?|количество")
SHARES = re.compile(
    r"(.* )?(shares?|proportions?|prop|fractions?|percent\w*|pct|%|probabilit\w+|prob|p|density"
    r"|доля|比例)( .*)?"
)
CUMULATIVE = re.compile(r"(.* )?(cum\w*|c ?f|cdf|накопл\w+|累[計计積积]\w*)( .*)?")
SWITCHES = {"true": 1.0, "false": 0.0}


def why_not_measured(
    table: Sequence[Column], j: int, *, may_count_up: bool = False, may_be_sparse: bool = False
) -> str:
    """Why a column is not fitted unless it is asked for, or nothing if it is a measurement."""
    column = table[j]
    has_numbers = column.numeric and not np.isnan(column.values).all()
    if is_mostly_empty(column) and not (may_be_sparse and has_numbers):
        return "mostly empty"
    if not column.numeric:
        return "mostly not numbers"
    if not len(_whole_numbers(column)):
        return ""
    if holds_classes(column, table):
        return "class labels"
    return "identifiers or dates" if _identifies(table, j, may_count_up=may_count_up) else ""


def _identifies(table: Sequence[Column], j: int, *, may_count_up: bool = False) -> bool:
    """Whether a column of whole numbers holds identifiers or dates."""
    column = table[j]
    values = _whole_numbers(column)
    if not len(values):
        return False
    # Reading R's row names back and writing them again puts them second, under X.
    is_first = j == 0 or (j == 1 and table[0].name == "" and column.name == "X")
    # An empty name counts only for a first column, in a table whose other columns have names.
    name_counts = bool(column.name) or (is_first and any(other.name for other in table))
    if name_counts and _is_named_as_identifier(column):
        return True
    if len(values) < FEWEST_ROWS:
        return False
    if is_first and (values.min() in (0, 1) or len(values) >= 3 * FEWEST_ROWS):
        values = np.sort(values)  # the rows may have been shuffled
    return _are_dates(values) or (not may_count_up and _count_up(values))


def holds_classes(column: Column, table: Sequence[Column]) -> bool:
    """Whether a column has a few values, each in several rows: words, or whole numbers as classes."""
    if column.numeric:
        return is_coded(column, table) or _is_coded_by_name(column, table)
    labels = set(spellings(column.values).values()) - {""}
    dates = all(re.match(r"\d+[-/.]\d+[-/.]\d+", label) for label in labels)
    most = min(MOST_CLASSES, len(column.values) // 2)
    return 2 <= len(labels) <= most and not dates and not is_mostly_empty(column)


def _is_coded_by_name(column: Column, table: Sequence[Column]) -> bool:
    """Whether a column has a few whole numbers under a name such as class, or y."""
    # Beside x1 and x2, y is what they predict. Beside x, it is the other coordinate.
    is_y = _words(column) == "y" and not any(_words(other) == "x" for other in table) and len(table) > 2
    if not (is_y or is_named_as_classes(column)):
        return False
    most = 3 if is_y else MOST_CLASSES
    codes = len(np.unique(_whole_numbers(column)))
    return 1 <= codes <= min(most, 2 * len(column.values) // 3)


def is_named_as_classes(column: Column) -> bool:
    """Whether a column is called class, label, target, cluster or the like."""
    return bool(CLASSES.fullmatch(_words(column)))


def is_coded(column: Column, table: Sequence[Column]) -> bool:
    """Whether a first or last column has a few whole values that recur, and is unlike the measurements.

    Row numbers, remarks and empty columns may stand further out.
    """
    if not (_has_codes(column) and _is_at_an_end(column, table)):
        return False
    others = [one for j, one in enumerate(table) if one is not column and _may_be_measured(table, j)]
    if others and all(map(_has_fractions, others)):
        return True
    if len(others) < WIDE:
        return False
    return _has_a_value_of_its_own(column, others) or _labels_square_images(column, others)


def _has_codes(column: Column) -> bool:
    """Whether a column of many rows has only a few values, which are whole and each recur."""
    if len(column.values) < CODED_ROWS or column.fault:
        return False
    _, times = np.unique(_whole_numbers(column), return_counts=True)
    return bool(2 <= len(times) <= MOST_CODES and times.min() >= 2)


def _is_at_an_end(column: Column, table: Sequence[Column]) -> bool:
    """Whether no measurements or classes stand before a column, or none after it."""
    place = table.index(column)
    before = range(place)
    after = range(place + 1, len(table))
    return all(_says_nothing(table, j) for j in before) or all(_says_nothing(table, j) for j in after)


def _may_be_measured(table: Sequence[Column], j: int) -> bool:
    """Whether a column holds numbers that are neither identifiers nor named as classes."""
    column = table[j]
    if not column.numeric or is_mostly_empty(column):
        return False
    return _has_fractions(column) or not (is_named_as_classes(column) or _identifies(table, j))


def _has_fractions(column: Column) -> bool:
    return not _are_whole(column.values[~np.isnan(column.values)])


def _has_a_value_of_its_own(column: Column, others: Sequence[Column]) -> bool:
    """Whether a column holds a code that no other column does, as a 7 beside pixels that are 0 or 1."""
    codes = np.unique(_whole_numbers(column))
    return any(all(code not in other.values for other in others) for code in codes)


def _labels_square_images(column: Column, others: Sequence[Column]) -> bool:
    """Whether the other columns make a square image, and this one could not as well be its corner pixel."""
    is_square = math.isqrt(len(others)) ** 2 == len(others)
    corners = (others[0], others[-1])
    return is_square and _divides_the_rows(column) and not any(map(_divides_the_rows, corners))


def _divides_the_rows(column: Column) -> bool:
    """Whether a column has codes of which none fills nine rows in ten, as the background does in a corner."""
    if not _has_codes(column):
        return False
    _, times = np.unique(_whole_numbers(column), return_counts=True)
    return bool(times.max() < 0.9 * times.sum())


def _says_nothing(table: Sequence[Column], j: int) -> bool:
    """Whether a column holds neither measurements nor classes."""
    if is_mostly_empty(table[j]):
        return True
    return _identifies(table, j) if table[j].numeric else not holds_classes(table[j], table)


def with_switches_as_numbers(table: Sequence[Column], reading: Reading) -> Sequence[Column]:
    """A table in which True and False are 1 and 0, if they are chosen or all that it measures is 0 or 1."""
    labels = {str(key).casefold() for key in (reading.classes, reading.known) if np.ndim(key) == 0}
    words = [one for one in table if not one.numeric and one.name.casefold() not in labels]
    switches = [one for one in words if _is_switch(one) and not is_named_as_classes(one)]
    if reading.columns is not None:
        chosen = {str(key).casefold() for key in several(reading.columns)}
        switches = [
            one for one in switches if one.name.casefold() in chosen or str(table.index(one)) in chosen
        ]
    elif switches and not _measures_only_bits(table):
        return table
    return [_as_bits(one) if one in switches else one for one in table]


def _measures_only_bits(table: Sequence[Column]) -> bool:
    measured = (one.values for j, one in enumerate(table) if not why_not_measured(table, j))
    return all(np.isin(values[~np.isnan(values)], (0, 1)).all() for values in measured)


def _as_bits(switch: Column) -> Column:
    return Column(switch.name, np.array([SWITCHES.get(word.casefold(), np.nan) for word in switch.values]))


def are_counts(column: Column) -> bool:
    """Whether a column is named as counts, and holds whole numbers."""
    return bool(COUNTS.fullmatch(_words(column)) and len(_whole_numbers(column)))


def frequencies_in(table: Sequence[Column]) -> Column | None:
    """The column of a frequency table's counts or shares. The others list the cells of a grid."""
    plain = [one for one in table if not CUMULATIVE.fullmatch(_words(one))]
    candidates = [one for one in plain if are_counts(one)] or [
        one for one in plain if _are_shares(one, table)
    ]
    if not candidates or np.nanmin(candidates[-1].values) < 0:
        return None
    counts = candidates[-1]
    m = len(counts.values)
    others = [j for j, one in enumerate(table) if one is not counts and not restates(one, counts)]
    axes = [table[j].values for j in others if not why_not_measured(table, j, may_count_up=True)]
    groups = [table[j].values for j in others if holds_classes(table[j], table)]
    if not (axes and _make_a_grid(axes, m)):
        return None
    cells = set(zip(*axes, *groups, strict=True))
    return counts if len(cells) == m else None  # a frequency table lists each cell once


def _make_a_grid(axes: Sequence[Array], m: int) -> bool:
    """Whether columns are mostly evenly spaced, and their m rows could fill a quarter of their grid."""
    cells = 1
    for axis in axes:
        gaps = np.diff(np.unique(axis[np.isfinite(axis)]))
        if len(gaps) < 2 or np.isclose(gaps, np.median(gaps), rtol=0.01, atol=0).mean() < 0.5:
            return False
        cells *= len(gaps) + 1
    return 4 * m >= cells


def restates(column: Column, counts: Column) -> bool:
    """Whether a column holds, by its name and its values, the shares or the running sum of some counts."""
    if not (column.numeric and (_is_named_as_shares(column) or CUMULATIVE.fullmatch(_words(column)))):
        return False
    both = np.isfinite(column.values) & np.isfinite(counts.values)
    ours = column.values[both]
    theirs = counts.values[both]
    return any(
        ours @ sums > 0.999 * np.linalg.norm(ours) * np.linalg.norm(sums)  # they are in proportion
        for sums in (theirs, theirs.cumsum())
    )


def is_mostly_empty(column: Column) -> bool:
    """Whether over half of a column's cells have no value."""
    empty = np.isnan(column.values) if column.numeric else column.values == ""
    return not column.fault and bool(empty.mean() > 0.5)


def _words(column: Column) -> str:
    """A name such as customerID or ID_patient as "customer id" or "id patient"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2}|\d)", " ", column.name)
    return " ".join(re.findall(r"[^\W_]+|[#№%]", spaced)).casefold()


def _is_named_as_identifier(column: Column) -> bool:
    if column.name == "NO":  # nitric oxide
        return False
    words = _words(column)
    return bool(IDENTIFIER.fullmatch(words)) or any(
        ID.fullmatch(word) and not NOT_ID.fullmatch(word) for word in words.split()
    )


def _whole_numbers(column: Column) -> Array:
    """A column's values if all that it has are whole numbers, and otherwise none."""
    if not column.numeric or column.unit:
        return np.empty(0)
    values = column.values[~np.isnan(column.values)]
    return values if _are_whole(values) else np.empty(0)


def _are_whole(values: Array) -> bool:
    return bool(np.isfinite(values).all() and np.array_equal(values, np.round(values)))


def _are_shares(column: Column, table: Sequence[Column]) -> bool:
    """Whether a column sums to 1; or by its name or unit holds shares, and sums to 100 or integrates to 1."""
    if not (column.numeric and np.isfinite(column.values).all()):
        return False
    totals = [1.0]
    rounding = 0.02
    if _is_named_as_shares(column):
        rounding = 0.05
        gaps = (np.diff(np.unique(one.values)) for one in table if one.numeric and one is not column)
        totals += [100, *(1 / float(np.median(steps)) for steps in gaps if len(steps))]
    elif len(_whole_numbers(column)):
        return False
    return bool(np.isclose(column.values.sum(), totals, rtol=rounding, atol=0).any())


def _is_named_as_shares(column: Column) -> bool:
    return column.unit == "%" or any(pattern.fullmatch(_words(column)) for pattern in (SHARES, COUNTS))


def _is_switch(column: Column) -> bool:
    """Whether a column holds only True and False, and perhaps missing values."""
    if not len(column.values) or str(column.values[0]).casefold() not in (*SWITCHES, *MISSING):
        return False
    words = {word.casefold() for word in set(column.values.tolist())} - MISSING
    return bool(words) and words <= SWITCHES.keys()


def _count_up(values: Array) -> bool:
    """Whether values rise by one from row to row, but for a few rows that have been removed."""
    steps = np.diff(values)
    return len(steps) > 0 and bool(steps.min() == 1 and (steps == 1).mean() >= 0.9)


def _are_dates(values: Array) -> bool:
    """Whether whole numbers are all like 20240131."""
    year = values // 10_000
    month = values // 100 % 100
    day = values % 100
    return bool(
        ((year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all()
    )
