"""What stands under a table without being a point: totals, means, sources and remarks."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from .beginnings import Layout, Row
from .numerals import is_blank, is_quantity

SUMMARY = re.compile(
    r"((\w+ )?(totals?|mean|average)|avg|median|moyenne|итого|всего|сумма|среднее|summe|gesamt|mittelwert"
    r"|[合總总][計计和]|平均[值數数]?)[.:：]?|(source|notes?|источник|примечание|(資料|资料)?[來来]源)[:：].*",
    re.I,
)
# These count only at the very end: Max is also a name, and SD a state.
LAST_SUMMARY = re.compile(
    r"(sum|s\.?d|std?\.?( ?dev)?|variance|min|max|count|media|標準差|标准差)[.:：]?", re.I
)
DEEPEST = 10  # rows
SEEN = 2000  # rows whose words are remembered


def without_footer(
    rows: Iterable[Row], layout: Layout, is_text: bool, keeps_gaps: bool, notes: list[str]
) -> Iterator[Row]:
    """The rows, but for a footer. A note names its lines once all are read."""
    width = len(layout.units)
    first: list[Row] = []
    last: deque[Row] = deque()
    words: set[str] = set()  # a class called "average" labels no summary
    count = 0
    gaps = 0  # places within the table where empty rows part it
    for count, row in enumerate(rows, 1):
        last.append(row)
        if row.set_apart and count > 1:
            gaps += 1
        if len(last) > DEEPEST:
            passed = last.popleft()
            yield passed
            if count < SEEN:
                words.update(passed.cells)
                first.append(passed)

    def begins_footer(n: int, end: int) -> bool:
        """Whether last[n] is a summary or a remark, given that the footer so far begins at last[end]."""
        label, *others = (cell.strip("* ") for cell in last[n].cells if cell.strip())
        if label in words or any(label in row.cells for row in last if row is not last[n]):
            return False
        remark = width > 1 and not (others or is_quantity(label) or is_blank(label))
        if n == end - 1:
            return remark or bool(SUMMARY.fullmatch(label) or LAST_SUMMARY.fullmatch(label))
        return bool(SUMMARY.fullmatch(label)) and 2 * (end - n) < count

    # Where empty rows part the table itself, they set nothing apart. In text, one row is no block.
    least = 2 if is_text else 1
    blocks = [n for n, row in enumerate(last) if row.set_apart and least <= len(last) - n <= count / 8]
    end = blocks[0] if blocks and len(blocks) == gaps else len(last)
    if end < len(last) and _goes_on(last[end], [*first, *list(last)[:end]], layout, keeps_gaps):
        end = len(last)
    for n in reversed(range(2, end)):
        if begins_footer(n, end):
            end = n
    footer = list(last)[end:]
    if footer:
        lines = ", ".join(str(row.line) for row in footer)
        notes.append(f"lines left out under the table, as summaries: {lines}")
    yield from list(last)[:end]


def _goes_on(row: Row, above: Sequence[Row], layout: Layout, keeps_gaps: bool) -> bool:
    """Whether a row under an empty one is a point. In a table with gaps, the empty one is just another."""

    def measured(row: Row) -> list[str]:
        return [cell.strip() for cell, unit in zip(row.cells, layout.units, strict=False) if unit is not None]

    values = [cell for cell in measured(row) if not is_blank(cell)]
    if not values or not all(map(is_quantity, values)):
        return False
    if keeps_gaps:
        return True
    labels = {cell for cell in row.cells if not (is_blank(cell.strip()) or is_quantity(cell.strip()))}
    has_new_label = any(all(label not in other.cells for other in above) for label in labels)
    return not has_new_label and any(is_blank(cell) for other in above for cell in measured(other))
