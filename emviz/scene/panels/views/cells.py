"""The data panel under k-means: the means, their ways so far, and their cells. It has no density."""

import numpy as np

from ....engine import Mixture
from ....graphics import badges
from ....graphics.arrows import at_edge
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Group, Mark, Path, Symbol
from ....graphics.theme import GHOST, WAY
from ...geometry.ranges import Pair
from ...moment import Moment
from ...scene import Scene
from .plane import PlanePanel
from .points import Labels, badge_marks


class CellsPanel(PlanePanel):
    """Two columns of the data, with the means and their cells in place of ellipses."""

    def _layers(self, moment: Moment, mixture: Mixture) -> tuple[list[Mark], list[Mark], list[Mark]]:
        scene = self._scene
        theme = self._scene.theme
        means = self._places_of(mixture)
        # Of more columns, the cells in a pair would not be those that the points go by.
        cells = self._winners(mixture) if mixture.d == 2 or scene.view.shows_regions else []
        moves = range(0, moment.step, 2)  # the start, and each M-step since
        earlier = [self._places_of(scene.run[step].mixture) for step in moves]
        lines = list(np.stack([*earlier, means], axis=1)) if earlier else []
        ways = Path("ways", lines, theme.muted, GHOST, dashes=WAY, cap="butt")
        means = at_edge(self.area.box, means, badges.BESIDE_ARROW)
        size = 38 if self._labels.badges else 14
        discs: list[Mark] = [
            Symbol(f"mean {j + 1}", CIRCLE, x, y, size, theme.colours[j], theme.text, 2.4)
            for j, (x, y) in enumerate(means.tolist())
        ]
        numbers = [badge_marks(scene, means)] if self._labels.badges else []
        return cells, [ways], [Group("means", discs), *numbers]


def plane_panel(scene: Scene, name: str, box: Box, pair: Pair, labels: Labels) -> PlanePanel:
    """The panel for two columns that suits the scene's method."""
    kind = CellsPanel if scene.method.equal_spheres else PlanePanel
    return kind(scene, name, box, pair, labels)
