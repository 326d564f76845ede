"""The views of the points, and what is true of each. A frame has at most one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    """A way to show the points and the mixture. Its name is its panel's, and the key of its captions."""

    name: str
    # It shows what each step does: the g that the step holds, U, and the mixture before.
    # The other views show only a step's mixture, with the g that follows from it.
    follows_steps: bool = False
    classifies: bool = False  # a point goes wholly to its likeliest component; the misclassified are marked
    shows_doubt: bool = False  # the less sure a point's label is, the larger it is drawn
    shows_regions: bool = False  # where each component wins is tinted
    is_surface: bool = False  # the density stands over the plane, with no points and no key
    needs_gaussians: bool = False  # it shows the space between the points, which bars and images do not have


DATA = View("data", follows_steps=True)
VIEWS = {
    view.name: view
    for view in (
        DATA,
        View("classification", classifies=True),
        View("uncertainty", shows_doubt=True, needs_gaussians=True),
        View("regions", shows_regions=True, needs_gaussians=True),
        View("surface", is_surface=True, needs_gaussians=True),
    )
}
