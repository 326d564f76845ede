"""Colours and type sizes."""

from dataclasses import dataclass

TITLE, FORMULA, VERDICT, VALUE, HEADING, SMALL = 34, 32, 26, 24, 22, 20
BAR_TINT, STRIP_TINT = 0.3, 0.55  # how much ink the histogram and the strip of g have

# After the first four, each ink is the one farthest from all before it in Oklab, for full colour vision
# and for red-green blindness together. None is yellow or grey.
INKS = (
    *("#0072B2", "#D55E00", "#2AA88F", "#661144", "#A866EE", "#002299", "#BB2277", "#006633", "#993300"),
    *("#66A300", "#EE5588", "#0099FF", "#7733AA", "#556B00", "#9977AA", "#224466", "#553300", "#6666EE"),
    *("#774466", "#550088"),
)


@dataclass(frozen=True)
class Theme:
    """Every colour of a frame."""

    paper: str = "#FFFFFF"
    text: str = "#1F2430"
    muted: str = "#596173"  # labels
    rule: str = "#A9AFBA"  # axes
    earlier: str = "#858C9A"  # traces of finished stages
    future: str = "#CDD1D8"
    band: str = "#F2F3F5"
    densities: tuple[str, ...] = ("#EFF1F4", "#E3E6EB", "#D6DAE1")  # outermost first
    mixture: str = "#9AA1AC"  # the curve of p(x)
    unsure: str = "#A6A6A6"
    flag: str = "#FFD60A"
    flag_rim: str = "#5C4A00"
    inks: tuple[str, ...] = INKS

    def tints(self, share: float) -> list[str]:
        """The inks, thinned with paper."""
        paper = rgb(self.paper)
        mixed = (
            [share * a + (1 - share) * b for a, b in zip(rgb(ink), paper, strict=True)] for ink in self.inks
        )
        return ["#" + bytes(round(255 * channel) for channel in colour).hex() for colour in mixed]

    def furniture(self) -> list[str]:
        """Every colour but the inks."""
        return [*(value for value in vars(self).values() if isinstance(value, str)), *self.densities]


def rgb(colour: str) -> tuple[float, ...]:
    """Red, green and blue from 0 to 1."""
    return tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))
