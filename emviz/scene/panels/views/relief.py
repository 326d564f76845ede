"""The mixture's density as a surface, seen from above one corner."""

import numpy as np

from ....engine import Mixture
from ....engine.arrays import Array
from ....engine.basic import bayes_rule
from ....graphics.theme import rgb
from ...geometry.colouring import Colouring, Ownership
from ...geometry.ellipses import between
from ...geometry.ranges import column_axes
from ...moment import Moment
from ...scene import Scene

CELLS = 56  # along each side
# Where the floor's x, the floor's y and the height point on the panel, and where the near corner is.
PROJECTION = np.array([(0.58, 0.17), (-0.42, 0.25), (0.0, 0.66)])
NEAR = np.array([0.42, 0.0])
LIGHT = np.array([-0.55, -0.35, 0.76])


def project(x: Array | float, y: Array | float, z: Array | float = 0.0) -> Array:
    """From the unit cube to the panel, whose sides also run from 0 to 1."""
    return NEAR + np.stack(np.broadcast_arrays(x, y, z), axis=-1) @ PROJECTION


class Relief:
    """Tiles over a scene's two columns, coloured by responsibility and lit from the left."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.axes = [axis.widened(1.2 * axis.length) for axis in column_axes(scene)]
        self._colouring = Colouring(scene)
        lines = np.linspace(0, 1, CELLS + 1)
        self._u, self._v = np.meshgrid(lines, lines, indexing="ij")
        self._points = np.column_stack(
            [self.axes[0].value(self._u.ravel()), self.axes[1].value(self._v.ravel())]
        )
        self._top = max(float(np.exp(self._at(scene.run.mixture)[1].max())), 1e-300)

    def tiles(self, moment: Moment) -> tuple[Array, Array]:
        """The tiles' corners (n, 4, 2) and colours (n, 3), with the farthest first."""
        g, log_p = self._at(between(self.scene.run[moment.step], moment.t))
        z = np.minimum(np.exp(log_p) / self._top, 1.1).reshape(self._u.shape)
        places = project(self._u, self._v, z)
        corners = np.stack([places[:-1, :-1], places[1:, :-1], places[1:, 1:], places[:-1, 1:]], axis=2)

        normals = np.stack([*(-0.5 * CELLS * s for s in np.gradient(z)), np.ones_like(z)], axis=-1)
        lit = 0.72 + 0.36 * np.maximum(normals @ LIGHT / np.linalg.norm(normals, axis=-1), 0)
        owned = self._colouring.rgb(Ownership.of(g, self.scene.run[moment.step].k)).reshape(*z.shape, 3)
        share = np.minimum(1.25 * z**0.45, 1)[..., None]
        colours = (share * owned + (1 - share) * rgb(self.scene.theme.densities[0])) * lit[..., None]
        order = np.argsort(-(0.42 * self._u + 0.58 * self._v)[:-1, :-1].ravel(), kind="stable")
        return corners.reshape(-1, 4, 2)[order], np.clip(colours[:-1, :-1].reshape(-1, 3)[order], 0, 1)

    def _at(self, mixture: Mixture) -> tuple[Array, Array]:
        """g and ln p at the corners of the tiles."""
        return bayes_rule(self._points, mixture.marginal(self.scene.dims))
