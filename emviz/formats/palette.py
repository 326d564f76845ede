"""One palette for a whole GIF, so that a still pixel keeps its colour."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..graphics.marks import Array

Packed = NDArray[np.uint32]  # colours as 0xAABBGGRR
UNCHANGED = 0  # the index that no colour has: a frame uses it for pixels that stay as they were


def pack(rgba: NDArray[np.uint8]) -> Packed:
    """(…, 4) bytes as one number a pixel, without a copy."""
    return rgba.view("<u4")[..., 0]


class Palette:
    """Some colours exactly, and up to `extra` more: those that best cover the rest of some sample frames."""

    def __init__(self, samples: Iterable[Packed], exact: Array, extra: int) -> None:
        edges = np.concatenate([_edges(frame) for frame in samples])
        seen, counts = np.unique(edges, return_counts=True)
        candidates = _unpack(seen)
        colours = list(np.unique(np.round(exact * 255), axis=0).astype(np.float32))
        count = min(255, len(colours) + extra)
        errors = _distances(candidates, np.array(colours)).min(axis=1)
        importance = counts**0.7
        while len(colours) < count and errors.any():
            worst_served = candidates[np.argmax(errors * importance)]
            colours.append(worst_served)
            errors = np.minimum(errors, _distances(candidates, worst_served.reshape(1, 3)).ravel())
        self._colours = np.array(colours)
        self._twice_transposed = 2 * self._colours.T
        self._squares = (self._colours**2).sum(axis=1)
        self._indices = np.zeros(1 << 24, dtype=np.uint8)  # filled in as colours are met

    def __bytes__(self) -> bytes:
        """The red, green and blue of all 256 entries. The first only holds the place of UNCHANGED."""
        entries = np.vstack([self._colours[:1], self._colours]).astype(np.uint8)
        return entries.tobytes().ljust(3 * 256, b"\0")

    def indices(self, colours: Packed) -> NDArray[np.uint8]:
        """The index of the nearest colour to each. Pillow's own look-up is approximate, and greys white."""
        without_alpha = colours & np.uint32(0xFFFFFF)
        indices = self._indices.take(without_alpha)
        unmet = np.flatnonzero(indices == UNCHANGED)  # the pixels whose colours have no index yet
        unmet_colours = without_alpha.take(unmet)
        new = np.unique(unmet_colours)
        # Of a squared distance, this leaves out the part that is the same for every entry of the palette.
        nearness = _unpack(new) @ self._twice_transposed
        nearness -= self._squares
        self._indices[new] = 1 + nearness.argmax(axis=1)
        indices[unmet] = self._indices.take(unmet_colours)
        return indices


def _edges(frame: Packed) -> Packed:
    """The pixels that differ from their left neighbour. Counting only these is quicker, and favours edges."""
    pixels = frame[:, 1:]
    return pixels[pixels != frame[:, :-1]]


def _unpack(colours: Packed) -> NDArray[np.float32]:
    return colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _distances(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
    """Squared distances as (len(a), len(b)). They are whole numbers small enough to be exact."""
    return np.einsum("ij,ij->i", a, a)[:, None] - 2 * a @ b.T + np.einsum("ij,ij->i", b, b)
