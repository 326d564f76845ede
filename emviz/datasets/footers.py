"""What stands under a table, or at its edge, without being a point: totals, means, sources and sizes."""

import re
from collections import deque
from collections.abc import Iterator

import numpy as np

from ..engine.arrays import Array, Mask

SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|avg|median|s\.?d|st\.? ?dev|std|variance|min|max|count"
    r"|итого|всего|сумма|среднее|summe|gesamt|mittelwert|moyenne|[合總总][計计和]|平均[值數数]?|標準差|标准差)[.:：]?"
    r"|(source|notes?|источник|примечание|(資料|资料)?[來来]源)[:：].*",
    re.I,
)
DEEPEST = 10  # rows
SEEN = 2000  # rows whose words are remembered


def without_footer(
    rows: Iterator[tuple[int, list[str]]], notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """The rows, but for the last few if they are labelled as summaries. A note says so once all are read."""
    last: deque[tuple[int, list[str]]] = deque()
    words: set[str] = set()  # a class called "average" labels no summary
    for count, row in enumerate(rows):
        last.append(row)
        if len(last) > DEEPEST:
            yield (passed := last.popleft())
            if count < SEEN:
                words.update(passed[1])

    def is_footer(cells: list[str]) -> bool:
        label = next((cell for cell in cells if cell.strip()), "")
        repeated = label in words or any(label in other for _, other in list(last)[:-1])
        return bool(SUMMARY.fullmatch(label.strip())) and not repeated

    dropped = []
    while len(last) > 2 and (is_footer(last[-1][1]) or not "".join(last[-1][1]).strip()):
        line, cells = last.pop()
        dropped += [str(line)] * any(map(str.strip, cells))
    if dropped:
        notes.append(f"lines left out under the table, as summaries: {', '.join(reversed(dropped))}")
    yield from last


def unlabelled(points: Array, keep: Mask, named: bool) -> tuple[int, str] | None:
    """A row of a file that describes the others, and what it is: their total, or how many they are."""
    rows = np.flatnonzero(keep)
    if len(rows) < 10:
        return None
    if not named and points[0].tolist() == [len(keep) - 1, points.shape[1]]:
        return int(rows[0]), "the table's size"
    total = points[:-1].sum(axis=0)
    if (np.abs(total) > 2 * np.abs(points[:-1]).max(axis=0)).all() and np.allclose(
        points[-1], total, 1e-4, 0
    ):
        return int(rows[-1]), "the total of the others"
    return None
