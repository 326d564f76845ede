"""Where the numbered badges go. Everything here is in pixels from the panel's lower left corner.

A badge rides on its ellipse. For each stage it takes the spot that covers the fewest points, and keeps it,
so that it glides with the ellipse instead of hopping about.
"""

from collections.abc import Sequence

import numpy as np

from .marks import Array, Indices, Mask

SIZE, WIDE = 15, 18  # a badge's radius, for one digit and for two
APART = 2 * WIDE
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False) + np.pi / 2
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
STANDOFFS = np.array([0, SIZE - 2, SIZE + 10])  # on the rim, touching it, or just clear of it


def spots(outline: Array, panel: Array) -> Array:
    """The places round one ellipse where its badge may sit, as (72, 2), all inside the panel."""
    along = DIRECTIONS @ outline.T
    rim = outline[along.argmax(axis=1)]  # its farthest point in each direction
    # A badge on the rim of a very small or thin ellipse would hide it.
    clear = min(max(2 * SIZE - np.ptp(along, axis=1).min() / 2, 0), SIZE + 4)
    places = rim + np.maximum(STANDOFFS, clear)[:, None, None] * DIRECTIONS
    return np.clip(places.reshape(-1, 2), WIDE, panel - WIDE)


def choose_spots(outlines: Sequence[Sequence[Array]], points: Array, panel: Array) -> Indices:
    """A spot for each component, given its outline at a few steps of a stage, the last one last."""
    importance = np.ones(len(outlines))
    importance[-1] = len(outlines)
    chosen: list[int] = []
    taken = np.empty((len(outlines), 0, 2))
    for j in range(len(outlines[0])):
        places = np.array([spots(step[j], panel) for step in outlines])  # (steps, spots, 2)
        cost = np.tile(np.repeat([0.0, 0.2, 0.6], len(DIRECTIONS)), (len(outlines), 1))
        outward = outlines[-1][j].mean(axis=0) - panel / 2  # a side that changes little from stage to stage
        cost -= 0.6 * np.tile(DIRECTIONS @ outward / (np.hypot(*outward) + APART), len(STANDOFFS))
        for n, step in enumerate(outlines):
            gaps = _squared_gaps(places[n], points, APART)
            cost[n] += 2 * _count(gaps < (SIZE + 6) ** 2) + 0.1 * _count(gaps < APART**2)
            cost[n] += 8 * _count_near(places[n], taken[n], APART + 4)
            cost[n] += 1.5 * (_count_near(places[n], step[j], 2 * SIZE) == 0)  # pushed off by the edge
            rims = np.concatenate([np.empty((0, 2)), *step[:j], *step[j + 1 :]])[::2]
            cost[n] += 1.2 * (_count_near(places[n], rims, SIZE + 8) > 0)  # it would name the wrong one
        chosen.append(int((importance @ cost).argmin()))
        taken = np.concatenate([taken, places[:, chosen[-1], None]], axis=1)
    return np.array(chosen)


def glide(places: Array, old: int, new: int, t: float) -> Array:
    """A share t of the way from one spot to another, going round the rim and not across the points."""
    if old == new or t >= 1:
        return places[new]
    n = len(DIRECTIONS)
    turn = old + t * ((new - old + n // 2) % n - n // 2)
    rings = places.reshape(len(STANDOFFS), n, 2)
    ring = (1 - t) * rings[old // n] + t * rings[new // n]
    return np.array([np.interp(turn, np.arange(n), along, period=n) for along in ring.T])


def keep_apart(places: Array, panel: Array) -> Array:
    """The same badges, each moved as little as clears it of those before it."""
    places = places.copy()
    for j in range(1, len(places)):
        if _count_near(places[j : j + 1], places[:j], APART)[0]:
            rings = (np.arange(3, 8 * APART, 3)[:, None, None] * DIRECTIONS).reshape(-1, 2)
            nearby = np.clip(places[j] + rings, WIDE, panel - WIDE)
            places[j] = nearby[_count_near(nearby, places[:j], APART).argmin()]
    return places


def in_a_row(places: Array, width: float) -> Array:
    """The same badges, moved only sideways to clear each other, so that their heights stay true."""
    places = places.copy()
    for j in range(1, len(places)):
        shifts = np.array(sorted(range(-200, 201, 2), key=abs))
        nearby = np.column_stack(
            [np.clip(places[j, 0] + shifts, 6, width - 6), np.full(len(shifts), places[j, 1])]
        )
        places[j] = nearby[_count_near(nearby, places[:j], 2 * SIZE).argmin()]
    return places


def _count_near(places: Array, others: Array, distance: float) -> Array:
    """For each place, how many others lie within a distance of it."""
    return _count(_squared_gaps(places, others, distance) < distance**2)


def _squared_gaps(places: Array, others: Array, reach: float) -> Array:
    """From each place to those others that may be within reach of any."""
    x, y = others.T
    left = places[:, 0].min()
    right = places[:, 0].max()
    bottom = places[:, 1].min()
    top = places[:, 1].max()
    near = (x > left - reach) & (x < right + reach) & (y > bottom - reach) & (y < top + reach)
    return (places[:, :1] - x[near]) ** 2 + (places[:, 1:] - y[near]) ** 2


def _count(rows: Mask) -> Array:
    return rows @ np.ones(rows.shape[1])
