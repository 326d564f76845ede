"""Every word on a frame or a slide. The catalogues have the same keys and placeholders."""

from . import chinese, english, russian

CATALOGUES = {"en": english.CAPTIONS, "ru": russian.CAPTIONS, "zh-Hant": chinese.CAPTIONS}
# The names, columns and units of the built-in data sets.
NAMES: dict[str, dict[str, str]] = {"en": {}, "ru": russian.NAMES, "zh-Hant": chinese.NAMES}


def alphabet(lang: str) -> frozenset[str]:
    """Every character that a frame in this language may need."""
    return frozenset("".join([*CATALOGUES[lang].values(), *NAMES[lang].values()]))
