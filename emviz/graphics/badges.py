"""Where the numbered badges go. Everything here is in pixels from the panel's lower left corner.

A badge rides on the outline of a moving shape. It takes the spot that covers the fewest points during a whole
movement, and keeps it, so that it glides with the shape instead of hopping about.
"""

from collections.abc import Sequence
from math import dist

import numpy as np

from .marks import Array, Indices, Mask

SIZE = 15  # the radius of a badge with one digit
WIDE = 18  # and with two
APART = 2 * WIDE  # the least distance between the centres of two badges
BESIDE_ARROW = 40  # from the edge to the badge of something that lies beyond it
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False) + np.pi / 2
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
STANDOFFS = np.array([0, SIZE - 2, SIZE + 10])  # on the rim, touching it, or just clear of it
STANDOFF_COSTS = [0.0, 0.2, 0.6]  # the nearer the better


def spots(outline: Array, panel: Array) -> Array:
    """The places round one outline where its badge may sit, as (72, 2), all inside the panel."""
    along = DIRECTIONS @ outline.T
    rim = outline[along.argmax(axis=1)]  # its farthest point in each direction
    # A badge on the rim of a very small or thin shape would hide it.
    thickness = np.ptp(along, axis=1).min()
    clear = min(max(2 * SIZE - thickness / 2, 0), SIZE + 4)
    places = rim + np.maximum(STANDOFFS, clear)[:, None, None] * DIRECTIONS
    return np.clip(places.reshape(-1, 2), WIDE, panel - WIDE)


def choose_spots(outlines: Sequence[Sequence[Array]], points: Array, panel: Array) -> Indices:
    """The number of a spot for each shape. `outlines[n][j]` is shape j at the nth of a few times."""
    times = len(outlines)
    importance = np.ones(times)
    importance[-1] = times  # the shapes stay longest where they end
    chosen: list[int] = []
    taken = np.empty((times, 0, 2))  # where the badges so far are, at each time
    for j in range(len(outlines[0])):
        places = np.array([spots(shapes[j], panel) for shapes in outlines])  # (times, spots, 2)
        cost = np.tile(_standing_costs(outlines[-1][j], panel), (times, 1))
        for n, shapes in enumerate(outlines):
            gaps = _squared_gaps(places[n], points, APART)
            covered_points = _count(gaps < (SIZE + 6) ** 2)
            nearby_points = _count(gaps < APART**2)
            nearby_badges = _count_near(places[n], taken[n], APART + 4)
            off_its_own = _count_near(places[n], shapes[j], 2 * SIZE) == 0  # pushed off by the panel's edge
            other_rims = np.concatenate([np.empty((0, 2)), *shapes[:j], *shapes[j + 1 :]])
            on_another = _count_near(places[n], other_rims[::2], SIZE + 8) > 0  # it would name the wrong one
            cost[n] += 2 * covered_points + 0.1 * nearby_points
            cost[n] += 8 * nearby_badges
            cost[n, off_its_own] += 1.5
            cost[n, on_another] += 1.2
        best = int((importance @ cost).argmin())
        chosen.append(best)
        taken = np.concatenate([taken, places[:, [best]]], axis=1)
    return np.array(chosen)


def _standing_costs(outline: Array, panel: Array) -> Array:
    """What each spot costs in an empty panel. Those that face outwards are best: that side seldom changes."""
    outward = outline.mean(axis=0) - panel / 2
    faces_out = DIRECTIONS @ outward / (np.hypot(*outward) + APART)
    return np.repeat(STANDOFF_COSTS, len(DIRECTIONS)) - 0.6 * np.tile(faces_out, len(STANDOFFS))


def glide(places: Array, old: int, new: int, t: float) -> Array:
    """A share t of the way from one spot to another, going round the rim and not across the points."""
    if old == new or t >= 1:
        return places[new]
    n = len(DIRECTIONS)
    shorter_way = (new - old + n // 2) % n - n // 2  # in directions, either way round
    turn = old + t * shorter_way
    rings = places.reshape(len(STANDOFFS), n, 2)
    ring = (1 - t) * rings[old // n] + t * rings[new // n]
    return np.array([np.interp(turn, np.arange(n), along, period=n) for along in ring.T])


def keep_apart(places: Array, panel: Array) -> Array:
    """The same badges, each moved as little as clears it of those before it."""
    places = places.copy()
    for j in range(1, len(places)):
        if min(dist(places[j], other) for other in places[:j].tolist()) < APART:
            rings = (np.arange(3, 8 * APART, 3)[:, None, None] * DIRECTIONS).reshape(-1, 2)
            nearby = np.clip(places[j] + rings, WIDE, panel - WIDE)
            places[j] = nearby[_count_near(nearby, places[:j], APART).argmin()]
    return places


def in_a_row(places: Array, width: float) -> Array:
    """The same badges, moved only sideways to clear each other, so that their heights stay true."""
    places = places.copy()
    shifts = np.array(sorted(range(-200, 201, 2), key=abs))
    for j in range(1, len(places)):
        x, y = places[j]
        nearby = np.column_stack([np.clip(x + shifts, 6, width - 6), np.full(len(shifts), y)])
        places[j] = nearby[_count_near(nearby, places[:j], 2 * SIZE).argmin()]
    return places


def _count_near(places: Array, others: Array, distance: float) -> Array:
    """For each place, how many others lie within a distance of it."""
    return _count(_squared_gaps(places, others, distance) < distance**2)


def _squared_gaps(places: Array, others: Array, reach: float) -> Array:
    """The squared distance from each place to the others, leaving out those beyond the reach of all."""
    x, y = others.T
    left = places[:, 0].min()
    right = places[:, 0].max()
    bottom = places[:, 1].min()
    top = places[:, 1].max()
    near = (x > left - reach) & (x < right + reach) & (y > bottom - reach) & (y < top + reach)
    return (places[:, :1] - x[near]) ** 2 + (places[:, 1:] - y[near]) ** 2


def _count(rows: Mask) -> Array:
    """How many are true in each row. A matrix product is quicker than a sum."""
    return rows @ np.ones(rows.shape[1])
