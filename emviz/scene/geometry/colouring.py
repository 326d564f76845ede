"""How each point is coloured: by its likeliest component, faded by how close the next one is."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Array, Indices, Mask
from ...graphics.markers import MARKERS, THIN_CROSS
from ...graphics.marks import Group, Points
from ...graphics.theme import blend, rgb
from ..at_a_step import flagged_mask, g_source, known_components, points_made, responsibilities
from ..moment import Moment
from ..scene import Scene
from ..truth import like_components
from .paints import as_hex, paints

FLAGGED = -1  # the owner of a point in U
NOISE = -2  # the owner of a point that is in no cluster
HOLLOW = 0  # the rim of a point with a gap, or of a misclassified one among many
PALE = 1  # that of a usual point
DARK = 2  # that of a point whose component is known
OWN = 3  # that of a pixel, whose shade is its own colour as 0xRRGGBB
LEVEL = 15  # such colours are rounded to multiples of this, so that many points share one mark
MOST_RINGS = 40
BATCH = 500  # points; one batch lies over another, so that no component hides the rest


@dataclass(frozen=True, eq=False)
class Ownership:
    """For each point, whose colour it has and how strongly."""

    owners: Indices
    strengths: Array  # from 0, unsure, to 1
    ink: float = 1  # how far an unsure point has come from the grey that it has before any E-step

    @classmethod
    def of(cls, g: Array, k: int) -> Self:
        """The winner's colour, as strong as the gap between the two largest responsibilities."""
        ranked = np.sort(g, axis=1)
        winners = g.argmax(axis=1)
        runner_up = ranked[:, -2] if g.shape[1] > 1 else 0
        return cls(np.where(winners < k, winners, NOISE), ranked[:, -1] - runner_up)

    def flagging(self, U: Mask) -> Self:
        """The same, with U in the colour of a flag."""
        return type(self)(np.where(U, FLAGGED, self.owners), np.where(U, 1.0, self.strengths), self.ink)

    def towards(self, other: Self, t: float) -> Self:
        """Part-way to another. A point that changes hands becomes unsure on the way."""
        same = self.owners == other.owners
        signed = (1 - t) * np.where(same, self.strengths, -self.strengths) + t * other.strengths
        ink = (1 - t) * self.ink + t * other.ink
        return type(self)(np.where(signed >= 0, other.owners, self.owners), np.abs(signed), ink)


class Colouring:
    """The points of a scene, as they look at each moment."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        theme = scene.theme
        # More steps from unsure to sure than the eye tells apart, yet all fit in a GIF's palette.
        self._steps = 12 if scene.most_k <= 8 else 6
        self._opening = _wholly_to(opening_owners(scene, scene.shown))
        self._known = known_components(scene, scene.shown)
        self.count = max(scene.most_k, self._opening.owners.max() + 1)  # of the colours in use
        self.shades = lru_cache(maxsize=4)(self._shades_with)
        self._own_colours = _packed(paints(scene.run.data, scene.points)) if scene.shows_own_colours else None
        most_k = max([scene.most_k, *(snapshot.k for run in scene.beside for snapshot in run)])
        self._has_markers = most_k >= theme.markers_from
        self._at_step = lru_cache(maxsize=8)(self._ownership_at)

    def _shades_with(self, ink: float) -> list[list[str]]:
        """The colour of a point, by its owner and then by its strength."""
        theme = self._scene.theme
        unsure = blend(theme.blank, theme.unsure, ink)
        return [
            [blend(unsure, colour, n / self._steps) for n in range(self._steps + 1)]
            for colour in (*theme.colours[: self.count], theme.noise, theme.flag)
        ]

    def ownership(self, moment: Moment) -> Ownership:
        """Whose colour each point shown has at a moment."""
        if moment.opening:
            return self._opening
        now = self._at_step(moment.step, moment.result)
        return now if moment.t >= 1 else self._at_step(moment.step - 1, False).towards(now, moment.t)

    def rgb(self, ownership: Ownership) -> Array:
        """Each point's red, green and blue, from 0 to 1, as (m, 3)."""
        table = np.array([[rgb(shade) for shade in shades] for shades in self.shades(ownership.ink)])
        return table[ownership.owners, self._shade(ownership)]

    def of_some(self, moment: Moment, places: Array, which: Indices) -> tuple[Array, list[str]]:
        """The places and the colours of some of the points shown, as far as they exist at a moment."""
        which = which[which < points_made(self._scene, moment)]
        if not len(which):
            return places[:0], []
        ownership = self.ownership(moment)
        looks = zip(ownership.owners[which], self._shade(ownership)[which], strict=True)
        return places[which], [self.shades(ownership.ink)[owner][shade] for owner, shade in looks]

    def misclassified(self, moment: Moment) -> Mask:
        """The points that are not of their component's main class."""
        scene = self._scene
        if not scene.view.classifies or moment.opening or scene.run.data.classes is None:
            return np.zeros(len(scene.points), dtype=bool)
        return scene.class_counts(moment.step)[2][scene.shown]

    def ringed(self, moment: Moment) -> Mask:
        """The misclassified points, unless they are so many that they are drawn hollow instead."""
        wrong = self.misclassified(moment)
        return np.zeros_like(wrong) if are_hollow(self._scene, moment) else wrong

    def points(self, moment: Moment, places: Array, size: float, hollow: Mask | None = None) -> Group:
        """The points at these places, with one mark for all that look alike. The surest lie on top.

        One whose place is NaN is left out.
        """
        scene = self._scene
        marked = self._has_markers and not moment.opening and g_source(scene, moment.step) is not None
        ownership = self.ownership(moment)
        shades = self.shades(ownership.ink)
        looks = self._looks(moment, ownership, size)
        if hollow is not None:
            looks[3, hollow & (ownership.owners != FLAGGED)] = HOLLOW  # a yellow rim would hardly show
        order = np.lexsort(looks[:, : points_made(scene, moment)])
        order = order[~np.isnan(places[order, 0])]
        if not len(order):
            return Group("points", [])
        looks = looks[:, order]
        places = places[order]
        changes = np.flatnonzero(np.diff(looks).any(axis=0)) + 1
        starts = [0, *changes.tolist()]
        stops = [*starts[1:], len(places)]
        marks = []
        for start, stop, look in zip(starts, stops, looks[:, starts].T.tolist(), strict=True):
            owner, shade, minus_quarters, rim, _ = look
            marker = THIN_CROSS if owner == NOISE else MARKERS[0]
            if marked and owner >= 0:
                marker = MARKERS[scene.numbers[owner] % len(MARKERS)]
            paint = self._paint(shades[owner], owner, shade, rim, size)
            marks.append(Points("alike", marker, places[start:stop], -minus_quarters / 4, *paint))
        return Group("points", marks)

    def _looks(self, moment: Moment, ownership: Ownership, size: float) -> Indices:
        """How each point looks, as (5, m). The points are drawn in the order of these rows, the last first.

        They are its owner, its shade, minus its size in quarters of a pixel, its rim and its batch.
        """
        known = self._known >= 0
        larger = 1.4 if known.sum() <= MOST_RINGS else 1.1
        sizes = self._sizes(moment) * np.where(known, larger, 1)
        quarters = np.round(4 * size * sizes).astype(int)
        rims = np.where(known, DARK, PALE)
        if are_hollow(self._scene, moment):
            rims[self.misclassified(moment)] = HOLLOW
        batches = np.where(known, len(known), np.arange(len(known))) // BATCH  # the known lie on top
        shades = self._shade(ownership)
        if self._own_colours is not None:
            in_U = ownership.owners == FLAGGED
            shades = np.where(in_U, shades, self._own_colours)
            rims[~in_U] = OWN
            batches = in_U * 1
        return np.array([ownership.owners, shades, -quarters, rims, batches])

    def _paint(
        self, shades: list[str], owner: int, shade: int, rim: int, size: float
    ) -> tuple[str, str, float]:
        """A point's fill, and the colour and the width of its rim. `shades` are those of its owner."""
        theme = self._scene.theme
        if rim == OWN:
            return f"#{shade:06X}", theme.earlier, size / 16
        colour = shades[shade]
        if rim == HOLLOW:
            return theme.paper, colour, size / 6
        if rim == DARK:
            return colour, theme.text, size / 4.5
        if 2 * shade <= self._steps:
            return colour, theme.unsure_rim, size / 12
        return colour, theme.flag_rim if owner == FLAGGED else theme.paper, size / 12

    def _shade(self, ownership: Ownership) -> Indices:
        return np.round(ownership.strengths * self._steps).astype(np.intp)

    def _sizes(self, moment: Moment) -> Array:
        """Each point's size, where the usual one is 1."""
        scene = self._scene
        if scene.view.shows_doubt and not moment.opening:
            g = responsibilities(scene, moment.step, scene.shown)
            assert g is not None
            doubt = 1 - g.max(axis=1)
            return np.sqrt(0.25 + 10 * doubt)  # the area grows with it
        return np.ones(len(scene.points)) if scene.repeats is None else scene.repeats

    def _ownership_at(self, step: int, result: bool) -> Ownership:
        scene = self._scene
        g = responsibilities(scene, step, scene.shown)
        U = flagged_mask(scene, step, result)
        source = g_source(scene, step)
        ownership = Ownership.of(g, source.k) if g is not None and source else _wholly_to(self._known)
        if not scene.view.follows_steps:
            return Ownership(ownership.owners, np.ones(len(scene.points)))
        return ownership if U is None else ownership.flagging(U[scene.shown])


def are_hollow(scene: Scene, moment: Moment) -> bool:
    """Whether too many points are misclassified for each to have a ring."""
    if not scene.view.classifies or moment.opening or scene.run.data.classes is None:
        return False
    wrong = (scene.class_counts(moment.step)[2][scene.shown]).sum()
    return bool(wrong > MOST_RINGS) and len(scene.dims) > 1


def opening_owners(scene: Scene, rows: Indices) -> Indices:
    """Whose colour some points have in the opening picture: by class with the truth, else if known; or -1."""
    if not scene.look.truth:
        return known_components(scene, rows)
    return like_components(scene.origins, scene.run.data, scene.run.mixture)[rows]


def _wholly_to(owners: Indices) -> Ownership:
    """Points in the full colours of their owners, and grey where the owner is -1."""
    return Ownership(np.maximum(owners, 0), (owners >= 0).astype(np.float64), ink=0)


def _packed(colours: NDArray[np.uint8]) -> Indices:
    """Rows of red, green and blue, rounded, as numbers 0xRRGGBB."""
    levels = np.round(colours / LEVEL).astype(np.intp) * LEVEL
    return levels @ np.array([0x10000, 0x100, 1])


def flat_colours(scene: Scene) -> list[str]:
    """Every colour that a frame of a scene can have, but for its soft edges."""
    theme = scene.theme
    *components, noise, flags = Colouring(scene).shades(1)
    colours = [*theme.neutrals(), *(shade for shades in components for shade in shades)]
    if scene.sequential:
        colours += flags
    if scene.run.mixture.noise:
        colours += noise
    if scene.view.shows_regions or scene.method.equal_spheres:
        colours += theme.tints(theme.region_tint)[: scene.most_k]
    if scene.run.data.pixels is not None:
        colours += map(as_hex, paints(scene.run.data, scene.run.mixture.means))
    if len(scene.dims) == 1:
        colours += [
            *theme.tints(theme.bar_tint)[: scene.most_k],
            *theme.tints(theme.strip_tint)[: scene.most_k],
        ]
    return colours
