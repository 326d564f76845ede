"""Colours, type sizes and line widths."""

from dataclasses import dataclass

SIZE = (1280, 720)  # of a frame, in design pixels

# Type sizes
TITLE = 34
FORMULA = 32
VERDICT = 26
VALUE = 24
HEADING = 22
SMALL = 20
LINE = 26  # the height of a row of small text

# Line widths
ELLIPSE = 3.6
THIN = 2.2
GHOST = 2.2
THRESHOLD = 3.0
RING = 2.4
MIXTURE = 10
TRUTH = 4.4

# Broken lines: the lengths drawn and left out in turn, in line widths
DASHES = (3.5, 2.2)
DOTS = (0.05, 2.0)
WAY = (2.0, 1.2)

GHOST_OPACITY = 0.55

# The colours that tell groups apart. After the first four, each is the one farthest from all before it in
# Oklab, for full colour vision and for red-green blindness together. None is yellow or grey.
COLOURS = (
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
    earlier: str = "#858C9A"  # the parts of a line that are over
    future: str = "#CDD1D8"
    band: str = "#F2F3F5"
    densities: tuple[str, ...] = ("#EFF1F4", "#E3E6EB", "#D6DAE1")  # outermost first
    mixture: str = "#9AA1AC"  # a broad curve behind the coloured ones
    bound: str = "#8B3FD9"  # the accent: a second curve, or a peak
    blank: str = "#8C8C8C"  # a point that has no colour yet
    unsure: str = "#6E6E6E"  # dark enough to stand out from the densities
    unsure_rim: str = "#FFFFFF"
    between: str = "#9B3FA8"  # half-way between the first two colours, as purple is between blue and red
    noise: str = "#737B89"
    flag: str = "#FFD60A"
    flag_rim: str = "#5C4A00"
    colours: tuple[str, ...] = COLOURS
    bar_tint: float = 0.3  # how much colour a histogram has
    strip_tint: float = 0.55  # and a strip of shares
    region_tint: float = 0.15  # and a region of the plane
    markers_from: int = 3  # with this many groups, their points differ in shape too

    def tints(self, share: float) -> list[str]:
        """The groups' colours, thinned with paper."""
        return [blend(self.paper, colour, share) for colour in self.colours]

    def neutrals(self) -> list[str]:
        """Every colour but the groups'."""
        single = [value for value in vars(self).values() if isinstance(value, str)]
        return [*single, *self.densities]


THEMES = {
    "light": Theme(),
    "dark": Theme(
        paper="#14171E",
        text="#EEF1F6",
        muted="#A9B1C1",
        rule="#5C6475",
        earlier="#8D95A6",
        future="#454C5B",
        band="#222733",
        densities=("#1F242F", "#2A303E", "#373E4F"),
        mixture="#646C7D",
        bound="#C3A0FF",
        blank="#909090",
        unsure="#A8A8A8",
        unsure_rim="#14171E",
        between="#CE7BF0",
        noise="#9AA2B1",
        flag_rim="#14171E",
        colours=(
            *("#56B4E9", "#FF8A3D", "#3DD6B0", "#F08CC8", "#B392FF", "#6C8CFF", "#FF5C7A"),
            *("#4CB963", "#D9A077", "#A3DB4F", "#FFC2D4", "#B5E8FF", "#D66BF0", "#9BA85C"),
            *("#B9A3C9", "#6FA3B5", "#C98A4B", "#C4C6FF", "#C97F96", "#B8F5D4"),
        ),
        region_tint=0.2,
        bar_tint=0.4,
        strip_tint=0.5,
    ),
    # The first four colours, grey and yellow all differ in lightness, so they stay apart in a photocopy.
    "print": Theme(
        text="#000000",
        muted="#333333",
        rule="#777777",
        earlier="#777777",
        future="#C2C2C2",
        band="#FFFFFF",
        mixture="#BDBDBD",
        blank="#CCCCCC",
        unsure="#CCCCCC",
        unsure_rim="#000000",
        between="#8F4A96",
        flag="#FFF066",
        flag_rim="#000000",
        colours=("#12408F", "#E88420", "#0B8468", "#2B0619", *COLOURS[4:]),
        bar_tint=0.5,
        strip_tint=0.5,
        markers_from=2,
    ),
}


def rgb(colour: str) -> tuple[float, ...]:
    """A colour's red, green and blue, from 0 to 1."""
    return tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))


def blend(first: str, second: str, share: float) -> str:
    """The colour that lies a share of the way from one to another."""
    channels = zip(rgb(first), rgb(second), strict=True)
    return "#" + bytes(round(255 * ((1 - share) * a + share * b)) for a, b in channels).hex().upper()
