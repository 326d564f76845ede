"""The data sets that come with emviz."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.resources import as_file, files
from typing import Any

import numpy as np

from ..engine import Mixture, Noise
from ..engine.densities.binomial import Bernoulli, Binomial
from ..engine.densities.poisson import Poisson
from ..results import Dataset
from .assembly import without_gaps

# With no data given, the commands and the explorer replay this example as its author ran it.
ARTICLE = "article"
ARTICLES_RULE = "squared"
PICTURES_MAX_K = 6  # in the commands and the explorer; on a picture, BIC would go on for minutes

BORISOV = "after E. Borisov (2013), http://mechanoid.su"
IN_R = "the article «EM演算法原理以及高斯混合模型實踐»"


def article() -> Dataset:
    """Four round clusters of 100 points, like those of the article's sequential example."""
    clusters = [((3, 3), 0.3), ((4, 4), 0.7), ((7, 5), 0.85), ((8, 2), 0.5)]
    return _draw("Round clusters", [(mean, sigma * np.eye(2), 100) for mean, sigma in clusters], seed=12)


def two_clusters() -> Dataset:
    """Two tilted clusters of unequal size, for the article's first example."""
    clusters = [((3, 4.5), [[0.8, 0], [0.55, 0.6]], 120), ((7, 3.5), [[1.0, 0], [-0.5, 0.7]], 180)]
    return _draw("Oval clusters", clusters, seed=0)


def tilted() -> Dataset:
    """Three clusters that differ in volume, shape and tilt."""
    clusters = [
        ((0, 0), [[1.0, 0], [1.25, 0.6]], 90),
        ((5, 2.2), [[0.65, 0], [0, 0.55]], 50),
        ((9.5, -1), [[1.7, 0], [-0.4, 0.7]], 90),
    ]
    return replace(_draw("Tilted clusters", clusters, seed=3), source="drawn by emviz")


def faithful() -> Dataset:
    """272 eruptions of the Old Faithful geyser: their length and the wait, in minutes."""
    header, *rows = _rows("faithful.csv")
    source = "Azzalini and Bowman (1990), from R's datasets package"
    return Dataset(np.array(rows, dtype=float), tuple(header), name="Old Faithful", source=source, unit="min")


def iris() -> Dataset:
    """150 irises of three species: four lengths, in centimetres."""
    header, *rows = _rows("iris.csv")
    cells = np.array(rows)
    source = "Anderson (1935) and Fisher (1936), from R's datasets package"
    return Dataset(cells[:, :4].astype(float), tuple(header[:4]), cells[:, 4], "Iris", source, "cm")


def draws() -> Dataset:
    """5000 draws from 0.4 N(3, 1²) + 0.6 N(−2, 2²), the R article's first example."""
    random = np.random.RandomState(0)
    points = np.concatenate([random.normal(3, 1, 2000), random.normal(-2, 2, 3000)])
    return Dataset(
        points,
        ("x",),
        np.repeat(["N(3, 1²)", "N(-2, 2²)"], [2000, 3000]),
        "5000 draws",
        f"drawn by emviz, after {IN_R}",
        truth=Mixture([0.6, 0.4], [-2, 3], [4, 1]),
    )


def fifteen() -> Dataset:
    """The 15 points on which the R article runs its own EM."""
    points = [-67, -48, 6, 8, 14, 16, 23, 24, 28, 29, 41, 49, 56, 60, 75]
    return Dataset(np.array(points, float), ("x",), name="15 points", source=IN_R)


def textbook() -> Dataset:
    """The seven points of a textbook's worked example."""
    source = "Deisenroth, Faisal and Ong, Mathematics for Machine Learning, chapter 11"
    return Dataset(np.array([-3, -2.5, -1, 0, 2, 4, 5]), ("x",), name="7 points", source=source)


def galaxies() -> Dataset:
    """The velocities of 82 galaxies, in thousands of km/s."""
    _, *rows = _rows("galaxies.csv")
    source = "Roeder (1990), from R's MASS package"
    return Dataset(
        np.array(rows, dtype=float), ("velocity",), name="Galaxies", source=source, unit="1000 km/s"
    )


def outliers() -> Dataset:
    """The three tilted clusters, with 40 points strewn evenly round them."""
    clusters = tilted()
    noise = Noise(40 / 270, np.array([-6.0, -9.0]), np.array([17.0, 9.0]))
    assert clusters.truth
    assert clusters.classes is not None
    strays = np.random.RandomState(1).uniform(noise.low, noise.high, (40, 2))
    truth = replace(clusters.truth, weights=clusters.truth.weights * (1 - noise.weight), noise=noise)
    points = np.concatenate([clusters.points, strays])
    classes = np.append(clusters.classes, [-1] * 40)
    return replace(clusters, points=points, classes=classes, name="Clusters and outliers", truth=truth)


def gaps() -> Dataset:
    """Two tilted clusters, in which y goes missing more and more often as x grows."""
    clusters = [((2, 2.5), [[0.9, 0], [0.6, 0.45]], 70), ((6.5, 4), [[1.3, 0], [1.15, 0.55]], 110)]
    whole = replace(_draw("Clusters with gaps", clusters, seed=4), source="drawn by emviz")
    x, y = whole.points.T
    is_lost = np.random.RandomState(1).uniform(size=len(x)) < 0.9 / (1 + np.exp(2 * (6 - x)))
    return without_gaps(replace(whole, points=np.column_stack([x, np.where(is_lost, np.nan, y)])))


def coins() -> Dataset:
    """The heads in five rounds of ten tosses. Each round was made with one of two coins."""
    heads = np.array([5.0, 9, 8, 4, 7])
    source = "Do and Batzoglou (2008)"
    return Dataset(heads, ("heads",), name="Coin tosses", source=source, density=Binomial(10))


def notices() -> Dataset:
    """For each day of three years, how many deaths of women over 80 a London newspaper gave notice of."""
    counts = np.repeat(np.arange(10.0), [162, 267, 271, 185, 111, 61, 27, 8, 3, 1])
    return Dataset(
        counts, ("notices a day",), name="Death notices", source="Hasselblad (1969)", density=Poisson()
    )


def digits() -> Dataset:
    """541 handwritten 2s, 3s and 4s, each as 8 by 8 pixels that are 0 or 1."""
    _, *rows = _rows("digits.csv")
    packed = np.array([list(bytes.fromhex(bits)) for _, bits in rows], dtype=np.uint8)  # 8 pixels a byte
    pixels = np.unpackbits(packed, axis=1)
    source = (
        "Alpaydin and Kaynak (1998), Optical Recognition of Handwritten Digits, "
        "https://doi.org/10.24432/C50P49, CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/); "
        "made black and white"
    )
    names = tuple(f"pixel {n}" for n in range(64))
    classes = np.array([int(digit) for digit, _ in rows])
    return Dataset(pixels.astype(np.float64), names, classes, "Digits", source, density=Bernoulli())


def photo() -> Dataset:
    """The colours of a photograph of a pagoda over a lake, 240 pixels by 160."""
    from .pictures import read_picture  # it loads imageio

    source = (
        "danielbuechele, https://www.flickr.com/photos/danielbuechele/6061409035, "
        "CC BY 2.0 (https://creativecommons.org/licenses/by/2.0/); made smaller"
    )
    with as_file(files(__package__) / "files" / "photo.jpg") as path:
        return replace(read_picture(path), name="Pagoda", source=source)


BUILT_IN: dict[str, Callable[[], Dataset]] = {
    "article": article,
    "two-clusters": two_clusters,
    "tilted": tilted,
    "faithful": faithful,
    "iris": iris,
    "draws": draws,
    "fifteen": fifteen,
    "textbook": textbook,
    "galaxies": galaxies,
    "outliers": outliers,
    "gaps": gaps,
    "coins": coins,
    "notices": notices,
    "digits": digits,
    "photo": photo,
}
# How its source ran each worked example. The commands and the explorer replay that.
WORKED: dict[str, dict[str, Any]] = {
    "coins": {"k": 2, "start": [[6.0], [5.0]], "fixed": ["weights"]},
    "textbook": {"k": 3, "start": Mixture([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3])},
    "digits": {"k": 3},
}
NOT_IN_MENUS = ("photo",)  # too many points for a slider, and a page cannot decode it


def _rows(name: str) -> list[list[str]]:
    return list(csv.reader((files(__package__) / "files" / name).read_text("utf-8").splitlines()))


def _draw(name: str, clusters: Sequence[tuple[object, object, int]], seed: int) -> Dataset:
    """Draw points μ + L z for each (μ, L, how many). RandomState's stream is the same in every numpy."""
    random = np.random.RandomState(seed)
    means, factors, counts = (np.array(column) for column in zip(*clusters, strict=True))
    parts = [np.array(mean) + random.standard_normal((n, 2)) @ np.array(L).T for mean, L, n in clusters]
    classes = np.repeat(np.arange(1, len(clusters) + 1), counts)
    truth = Mixture(counts / counts.sum(), means, factors @ factors.swapaxes(1, 2))
    source = f"drawn by emviz, {BORISOV}"
    return Dataset(np.concatenate(parts), ("x", "y"), classes, name, source, truth=truth)
