"""The data sets that come with emviz."""

import csv
from collections.abc import Callable, Sequence
from importlib.resources import files

import numpy as np

from ..engine import Dataset

BORISOV = "after E. Borisov (2013), http://mechanoid.su"


def article() -> Dataset:
    """Four round clusters of 100 points, like those of the article's sequential example."""
    clusters = [((3, 3), 0.3), ((4, 4), 0.7), ((7, 5), 0.85), ((8, 2), 0.5)]
    return _draw("Four clusters", [(mean, sigma * np.eye(2), 100) for mean, sigma in clusters], seed=12)


def two_clusters() -> Dataset:
    """Two tilted clusters of unequal size, for the article's first example."""
    clusters = [((3, 4.5), [[0.8, 0], [0.55, 0.6]], 120), ((7, 3.5), [[1.0, 0], [-0.5, 0.7]], 180)]
    return _draw("Two clusters", clusters, seed=0)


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


BUILT_IN: dict[str, Callable[[], Dataset]] = {
    "article": article,
    "two-clusters": two_clusters,
    "faithful": faithful,
    "iris": iris,
}


def _rows(name: str) -> list[list[str]]:
    return list(csv.reader((files(__package__) / "files" / name).read_text("utf-8").splitlines()))


def _draw(name: str, clusters: Sequence[tuple[object, object, int]], seed: int) -> Dataset:
    """Points μ + L z for each (μ, L, how many). RandomState's stream is the same in every numpy."""
    random = np.random.RandomState(seed)
    parts = [np.array(mean) + random.standard_normal((n, 2)) @ np.array(L).T for mean, L, n in clusters]
    classes = np.repeat(np.arange(1, len(parts) + 1), [len(part) for part in parts])
    return Dataset(np.concatenate(parts), ("x", "y"), classes, name, f"drawn by emviz, {BORISOV}")
