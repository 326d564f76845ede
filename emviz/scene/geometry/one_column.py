"""The geometry of one column: bars or dots, curves, and under them a strip of g(x)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...engine import METHODS, Mixture, Snapshot, e_step, log_density
from ...engine.arrays import Array
from ...engine.assumptions import PLAIN
from ...engine.basic import log_terms
from ...graphics import badges
from ...graphics.axis import Axis, Tick
from ...graphics.numbers import SUBSCRIPTS, mean_and_sigma, nice_steps
from ..at_a_step import g_source, ghost, is_flagging
from ..moment import Moment
from ..scene import Scene
from .bar_layers import bar_layers, shares
from .contours import grid_lines
from .ellipses import between
from .histogram import FEW, Histogram, pile
from .ranges import without_strays

STRIP = 56  # the height of the strip, in pixels
GAP = 16  # between it and the axis
CAPTIONS = 56  # the height of the captions along the top
HEADROOM = 36  # between them and the tallest curve
MOST_CAPTIONS = 4
FLATTENS = 11  # a top this many times as high as a curve makes it look flat
OVER_LOWEST = 3  # the top is then only this many times as high
NARROW = 1 / 40  # of the axis; only a curve with a smaller σ may run off the top


@dataclass(frozen=True, eq=False)
class Curves:
    """The shapes of one moment: x in the data's units, and y as a density."""

    x: Array
    components: Array  # wⱼ φⱼ(x) as (k, n), and last any noise; their sum is the mixture
    ghosts: list[Array]
    means: Array  # each at the height of its badge
    badges: Array
    threshold: float | None  # R·p_max, on a flag frame
    low: list[tuple[float, float]]  # the stretches of x where the density is below it


class Line:
    """One column of a scene in a panel of a given size. Its curves are `beyond` times as long as its axis."""

    def __init__(
        self, scene: Scene, width: float, height: float, axis: Axis, top: float, beyond: float
    ) -> None:
        self.scene = scene
        self.pixels = np.array([width, height])
        self.axis = axis
        values = scene.points[:, scene.dims[0]]  # of the dots, if they are few
        finals = self._flat(scene.run.mixture)
        self.histogram = _histogram(scene)
        self.whole = scene.run.mixture.d == 1  # in a marginal, g and U are no functions of x
        # A student's E-step is not asked for g(x).
        methods = [METHODS[run.settings.method] for run in (scene.run, *scene.beside)]
        trusted = all(method.trusted for method in methods)
        has_g = trusted and scene.shows_g and not all(one.equal_spheres for one in methods)
        self.has_strip = self.whole and height > 220 and has_g
        self.has_captions = scene.run.mixture.k <= MOST_CAPTIONS and height > 300 and not scene.hides_values

        self.under = STRIP + GAP if self.has_strip else 0
        self.ceiling = height - CAPTIONS if self.has_captions else height  # pixels from the panel's foot
        room = max(self.ceiling - self.under - HEADROOM, 1)
        self.top = top
        self.per_pixel = top / room
        self.limits = (-self.under * self.per_pixel, (height - self.under) * self.per_pixel)

        self.point_size = float(np.clip(19 * (15 / len(values)) ** 0.3, 11, 19))
        self.dots = np.empty((0, 2))
        if not self.histogram:
            across = np.clip(self.axis.place(values), 0, 1) * width  # strays are piled at the edge
            levels = pile(across, self.point_size, scene.comes_in_turn)
            # In a pile that would be too tall, the dots overlap like coins.
            rise = min(self.point_size, 0.55 * (self.ceiling - self.under) / (levels.max() + 1))
            self.dots = np.column_stack([values, (levels * rise + 0.65 * self.point_size) * self.per_pixel])
        self._taken = self.dots  # the places that badges keep clear of
        self._reach = axis.widened(beyond * axis.length), beyond * width
        self.strip_x = self._along(finals, 2)
        self._layers = lru_cache(maxsize=4)(self._layers_at)
        self._spots = lru_cache(maxsize=None)(self._spots_in)

    def keep_badges_off(self, places: Array) -> None:
        """Have the badges stand over some more (x, y), as they do over the dots."""
        self._taken = np.concatenate([self._taken, places])

    def layers(self, moment: Moment) -> tuple[Array, Array]:
        """How the bars' heights, and the strip, are shared out: among the components, nobody, and U."""
        now = self._layers(None if moment.opening else moment.step, moment.result)
        if moment.t >= 1:
            return now
        before = self._layers(moment.step - 1, False)
        t = moment.t
        return (1 - t) * before[0] + t * now[0], (1 - t) * before[1] + t * now[1]

    def curves(self, moment: Moment) -> Curves:
        """The shapes of a moment."""
        if moment.opening:
            return Curves(np.empty(0), np.empty((0, 0)), [], np.empty((0, 2)), np.empty((0, 2)), None, [])
        now = self.scene.run[moment.step]
        mixture = self._flat(between(now, moment.t))
        before = ghost(self.scene, moment)
        if self.scene.method.equal_spheres:  # which has means, and no density
            height = (self.ceiling - self.under - HEADROOM / 2) * self.per_pixel
            means = np.column_stack([mixture.means[:, 0], np.full(mixture.k, height)])
            numbers = self._apart(self._beside_arrows(means))
            means[:, 1] = numbers[:, 1]
            return Curves(np.empty(0), np.empty((0, 0)), [], means, numbers, None, [])
        x, components = self._weighted(mixture)
        threshold = None
        low = []
        if is_flagging(self.scene, moment) and now.R is not None and self.whole:
            threshold = now.R * float(np.exp(log_density(now.points, mixture).max()))
            low = _stretches_below(x, components.sum(axis=0), threshold)
        ghosts = []
        if before is not None:
            ghost_x, ghost_ys = self._weighted(self._flat(before))
            ghosts = [np.column_stack([ghost_x, y]) for y in ghost_ys[: before.k]]
        numbers = self._badges(mixture, moment)
        means = np.column_stack([mixture.means[:, 0], numbers[:, 1]])
        return Curves(x, components, ghosts, means, numbers, threshold, low)

    def density_of(self, mixture: Mixture) -> tuple[Array, Array]:
        """Values of x along the axis, and a mixture's density at them."""
        x, components = self._weighted(self._flat(mixture))
        return x, components.sum(axis=0)

    def captions(self, moment: Moment) -> list[tuple[float, list[str]]]:
        """Each component's μ and σ, and the pixel above which they stand; none if they do not fit."""
        run = self.scene.run
        now = run[moment.step]
        settled = run[self.scene.stages.shown(moment.step).fitted]
        if moment.opening or not self.has_captions or now.k > MOST_CAPTIONS:
            return []
        words = self._words(now)
        settled_words = self._words(settled)
        lines = (line for pair in (*words, *settled_words) for line in pair)
        widest = max(self.scene.typesetter.width(line, bold=True) for line in lines)
        room = max(widest + 20, min(165, self.pixels[0] / now.k))
        if room * now.k > self.pixels[0] + 1:
            return []
        wanted = self.axis.place(self._flat(settled.mixture).means[:, 0]) * self.pixels[0]
        return list(zip(_spaced(wanted, room, self.pixels[0]).tolist(), words, strict=True))

    def _words(self, snapshot: Snapshot) -> list[list[str]]:
        """The lines of each component's caption: its μ, and but for k-means its σ."""
        flat = self._flat(snapshot.mixture)
        captions = []
        for j in range(flat.k):
            number = str(self.scene.numbers[j] + 1).translate(SUBSCRIPTS)
            mean, sigma = mean_and_sigma(flat.means[j, 0], np.sqrt(flat.covariances[j, 0, 0]))
            lines = [f"μ{number} = {mean}", f"σ{number} = {sigma}"]
            captions.append(lines[:1] if self.scene.method.equal_spheres else lines)
        return captions

    def _flat(self, mixture: Mixture) -> Mixture:
        return mixture.marginal(self.scene.dims)

    def _along(self, mixture: Mixture, fineness: float) -> Array:
        """The values of x at which a mixture's curves are worked out."""
        axis, pixels = self._reach
        return grid_lines(mixture, 0, axis, fineness * pixels)

    def _weighted(self, mixture: Mixture) -> tuple[Array, Array]:
        """Values of x, and wⱼ φⱼ(x) with a row for each component."""
        x = self._along(mixture, 3)
        # Far past the top a spike is out of sight, and a painter would choke on it.
        return x, np.minimum(np.exp(log_terms(x[:, None], mixture)).T, 50 * self.limits[1])

    def _spots_in(self, stage: int) -> Array:
        """For each badge, how many σ from the mean it rides: 0, unless that peak lies under another curve."""
        settled = self._flat(self.scene.run[self.scene.stages[stage].fitted].mixture)
        offsets = np.array([0, -0.4, 0.4, -0.8, 0.8, -1.2, 1.2, -1.6, 1.6, -2, 2])
        x = settled.means + np.sqrt(settled.covariances[:, 0]) * offsets
        g = e_step(x.ravel(), settled).reshape(settled.k, len(offsets), -1)
        own = np.array([g[j, :, j] for j in range(settled.k)])  # each component's g at its own spots
        is_clear = own > np.where(offsets == 0, 0.5, 0.9)
        return offsets[is_clear.argmax(axis=1)]

    def _beside_arrows(self, places: Array) -> Array:
        """The same (x, y), with those that are out of view moved to where a badge stands by its arrow."""
        inner = self.axis.widened(self.axis.length * (1 - 2 * badges.BESIDE_ARROW / self.pixels[0]))
        x, y = places.T
        return np.column_stack([np.where(self.axis.holds(x), x, np.clip(x, *inner.limits)), y])

    def _badges(self, mixture: Mixture, moment: Moment) -> Array:
        """Where each badge stands: just over its component's curve, and over any dots there."""
        spots = np.zeros(mixture.k)
        for step, share in ((moment.step, moment.t), (max(0, moment.step - 1), 1 - moment.t)):
            chosen = self._spots(self.scene.stages.shown(step).number)[: mixture.k]
            spots[: len(chosen)] += share * chosen
        sigmas = np.sqrt(mixture.covariances[:, 0, 0])
        means = mixture.means[:, 0]
        spots = np.where(self.axis.holds(means), spots, 0)
        peaks = mixture.weights * np.exp(-(spots**2) / 2) / sigmas / np.sqrt(2 * np.pi)
        x, _ = self._beside_arrows(np.column_stack([means + spots * sigmas, peaks])).T
        across = self.axis.place(x) * self.pixels[0]
        dots = np.clip(self.axis.place(self._taken[:, 0]), 0, 1) * self.pixels[0]
        is_near = np.abs(dots - across[:, None]) < 24  # (k, dots)
        over_dots = np.where(is_near, self._taken[:, 1] + 26 * self.per_pixel, 0).max(axis=1, initial=0)
        return self._apart(np.column_stack([x, np.maximum(peaks + 22 * self.per_pixel, over_dots)]))

    def _apart(self, wanted: Array) -> Array:
        """The nearest (x, y) at which some badges are in view, and clear of each other."""
        panel = np.array([self.pixels[0], self.ceiling - self.under])
        places = np.column_stack([self.axis.place(wanted[:, 0]) * panel[0], wanted[:, 1] / self.per_pixel])
        places = badges.keep_apart(np.clip(places, badges.WIDE, panel - badges.WIDE), panel)
        return np.column_stack([self.axis.value(places[:, 0] / panel[0]), places[:, 1] * self.per_pixel])

    def _layers_at(self, step: int | None, result: bool) -> tuple[Array, Array]:
        scene = self.scene
        along = self.strip_x[:, None] if self.has_strip else np.empty((0, 1))
        source = None if step is None else g_source(scene, step)
        g = None
        if source and self.has_strip:
            g, _ = PLAIN.e_step(along, source)
            if scene.method.share and not scene.method.random:  # of random draws it shows the chances
                g = scene.method.share(along, source, g, ())
        strip = shares(scene, g, len(along))
        bars = bar_layers(scene, self.histogram, step, result) if self.histogram else strip[:0]
        return bars, strip


def tallest(*scenes: Scene, axis: Axis) -> float:
    """The density that must be in view: the bars, and the fits' peaks. A spike may run off the top."""
    return max(_tallest(scene, axis) for scene in dict.fromkeys(scenes))


def density_ticks(scene: Scene, top: float) -> list[Tick]:
    """Round densities from 0 to about `top`. Dots under k-means have no density."""
    if scene.method.equal_spheres and len(scene.run.data) <= FEW:
        return []
    return Axis(0, 1.05 * top).multiples(nice_steps(top / 4.5)[0])


def _histogram(scene: Scene) -> Histogram | None:
    values = scene.run.data.points[:, scene.dims[0]]
    final = scene.run.mixture.marginal(scene.dims)
    detail = 0.7 * float(final.weights @ np.sqrt(final.covariances[:, 0, 0]))
    return Histogram(values, without_strays(values[~np.isnan(values)]), detail) if len(values) > FEW else None


def _tallest(scene: Scene, axis: Axis) -> float:
    run = scene.run
    histogram = _histogram(scene)
    bars = histogram.heights.max() if histogram else 0.0
    if scene.method.equal_spheres and bars:
        return bars

    def peak(snapshot: Snapshot) -> float:
        flat = snapshot.mixture.marginal(scene.dims)
        heights = np.exp(log_density(flat.means, flat))
        sound = ~snapshot.collapsed
        return float((heights[sound] if sound.any() else heights).max())

    final = min(peak(run[-1]), 2.5 * bars) if bars else peak(run[-1])
    passing = max(peak(run[step]) for step in (0, *(stage.fitted for stage in scene.stages)))
    if bars:
        return max(bars, final, min(passing, 1.3 * max(bars, final)))
    return _without_flattening(max(final, passing), scene, axis)


def _without_flattening(top: float, scene: Scene, axis: Axis) -> float:
    """A top that is low enough for no curve of any step to look flat. Narrow peaks then run off it."""
    flats = [mixture.marginal(scene.dims) for mixture in scene.mixtures]
    weights = np.concatenate([flat.weights for flat in flats])
    means = np.concatenate([flat.means[:, 0] for flat in flats])
    sigmas = np.sqrt(np.concatenate([flat.variances[:, 0] for flat in flats]))
    peaks = weights / sigmas / np.sqrt(2 * np.pi)
    in_view = axis.holds(means)
    # A curve with next to no weight, or one that is wider than the axis, is flat on any scale.
    matters = in_view & (weights > 0.1 / scene.most_k) & (sigmas < axis.length / 2)
    is_broad = in_view & (sigmas > NARROW * axis.length)
    lowest = peaks[matters].min(initial=np.inf)
    if top <= FLATTENS * lowest:
        return top
    return float(min(top, max(OVER_LOWEST * lowest, peaks[is_broad].max(initial=0))))


def _stretches_below(x: Array, y: Array, level: float) -> list[tuple[float, float]]:
    """The stretches of x in which a curve lies under a level."""
    below = y < level
    turns = np.flatnonzero(below[1:] != below[:-1])
    crossings = x[turns] + (level - y[turns]) / (y[turns + 1] - y[turns]) * (x[turns + 1] - x[turns])
    edges = list(crossings)
    if below[0]:
        edges.insert(0, x[0])
    if below[-1]:
        edges.append(x[-1])
    return list(zip(edges[::2], edges[1::2], strict=True))


def _spaced(wanted: Array, room: float, width: float) -> Array:
    """Places in the same order as those wanted and near them, but `room` apart and within the width."""
    order = np.argsort(wanted, kind="stable")
    steps = room * np.arange(len(wanted))
    free = wanted[order] - steps
    packed = (np.maximum.accumulate(free) + np.minimum.accumulate(free[::-1])[::-1]) / 2
    places = np.empty_like(wanted)
    places[order] = np.clip(packed, room / 2, width - room / 2 - steps[-1]) + steps
    return places
