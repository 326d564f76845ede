"""The data panels of the densities other than the Gaussian."""

from collections.abc import Callable

from ....graphics.marks import Box
from ...scene import Scene
from ..panel import Panel
from .bars import BarsPanel
from .images import ImagesPanel
from .tosses import tosses_panel

# Each is given its area's name, and a box that may be small. It keeps its labels inside that.
OWN_PANELS: dict[str, Callable[[Scene, str, Box], Panel]] = {
    "binomial": tosses_panel,
    "bernoulli": ImagesPanel,
}


def density_panel(scene: Scene, name: str, box: Box) -> Panel:
    """The data panel of a run that is not drawn as Gaussians. A density with none of its own gets bars."""
    if scene.shows_images:
        return ImagesPanel(scene, name, box)
    return OWN_PANELS.get(scene.run.mixture.density.name, BarsPanel)(scene, name, box)
