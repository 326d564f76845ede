"""Every word that emviz shows in more than one language. The languages have the same keys and placeholders.

A language's file holds the CAPTIONS of frames, the INTERFACE of the explorer and the web page, and the
words of a SHEET. A key begins with its group, as in "title.E" or "control.seed".
"""

from . import chinese, english, russian

LANGUAGES = {"en": english, "ru": russian, "zh-Hant": chinese}
CATALOGUES: dict[str, dict[str, str]] = {
    lang: file.CAPTIONS | file.INTERFACE | file.SHEET for lang, file in LANGUAGES.items()
}
# The names, columns and units of the built-in data sets.
NAMES: dict[str, dict[str, str]] = {"en": {}, "ru": russian.NAMES, "zh-Hant": chinese.NAMES}


def say(lang: str, key: str, **values: object) -> str:
    """The words of a key in one language, with their placeholders filled in."""
    return CATALOGUES[lang][key].format(**values)


def group(lang: str, name: str) -> dict[str, str]:
    """The words of one group, with their placeholders left open. In "player", "player.play" is "play"."""
    prefix = f"{name}."
    catalogue = CATALOGUES[lang]
    return {key.removeprefix(prefix): text for key, text in catalogue.items() if key.startswith(prefix)}


def alphabet(lang: str) -> frozenset[str]:
    """Every character that a frame in this language may need. The interface is set in a browser's fonts."""
    return frozenset("".join([*LANGUAGES[lang].CAPTIONS.values(), *NAMES[lang].values()]))
