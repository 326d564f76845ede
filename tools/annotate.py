"""Write docs/frame.png: one frame, with a letter on each part that docs/first-lecture.md explains.

python -m tools.annotate
"""

from pathlib import Path

import numpy as np

import emviz

PICTURE = Path(__file__).parent.parent / "docs/frame.png"
# In pixels from the top left corner: where each letter stands, and what it points to.
CALLOUTS = (
    ((890, 44), (816, 44)),
    ((540, 490), (460, 392)),
    ((440, 170), (506, 208)),
    ((250, 250), (304, 320)),
    ((1075, 92), (1075, 128)),
    ((1000, 300), (1030, 238)),
    ((1060, 510), (1010, 440)),
    ((775, 612), (735, 660)),
)

if __name__ == "__main__":
    start = emviz.Mixture([0.5, 0.5], [(2.4, 78), (4.2, 62)], np.array([np.diag([0.12, 25])] * 2))
    figure = emviz.plot(emviz.fit("faithful", start=start), step=8)
    for letter, ((x, y), (to_x, to_y)) in zip("ABCDEFGH", CALLOUTS, strict=True):
        figure.axes[0].annotate(
            letter,
            (to_x, 720 - to_y),
            (x, 720 - y),
            xycoords="figure pixels",
            annotation_clip=False,
            ha="center",
            va="center",
            size=22,
            color="white",
            weight="bold",
            bbox={"boxstyle": "square,pad=0.3", "facecolor": "#8B3FD9", "linewidth": 0},
            arrowprops={"arrowstyle": "-|>", "color": "#8B3FD9", "linewidth": 2},
        )
    figure.savefig(PICTURE)
