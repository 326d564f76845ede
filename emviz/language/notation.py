"""The letters of a course. Captions and formulas are written in the article's, and translated from those."""

import re
import string
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Self

from .. import options

# Each thing that can be given a letter, and its letter in the article.
ARTICLE = {
    "responsibility": "g",
    "weight": "w",
    "points": "m",
    "components": "k",
    "density": "φ",
    "mixture": "p",
    "point_index": "i",
    "component_index": "j",
    "sum_index": "s",  # runs over the components in the denominator of Bayes' rule
}
NORMAL = "𝒩"
PRESETS = {
    "article": "",
    "bishop": "responsibility=γ,weight=π,points=N,components=K,density=𝒩,point_index=n,component_index=k",
    "cs229": "responsibility=w,weight=φ,points=n,density=𝒩,sum_index=l",
    "mml": "responsibility=r,weight=π,points=N,components=K,density=𝒩,point_index=n,component_index=k",
}
WITH_A_BAR = ("bishop", "mml")  # which write 𝒩(x | θ), and not φ(x; θ)
TAKEN = {
    "x": "a point",
    "μ": "a mean",
    "σ": "a standard deviation",
    "Σ": "a covariance",
    "θ": "the parameters",
    "L": "the likelihood",
    "δ": "the tolerance",
    "ε": "the tolerance of a gain",
    "Δ": "a change",
}


def _command(letter: str) -> str:
    """TeX's name for a Greek letter."""
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return "\\" + (name if letter.islower() else name.capitalize())


# Every letter that can be used, as TeX writes it. Greek ones that look like Latin ones are left out.
TEX = {
    **{letter: letter for letter in string.ascii_letters},
    **{letter: _command(letter) for letter in "αβγδζηθικλμνξπρστυχψωΓΔΘΛΞΠΣΥΦΨΩ"},
    **{"ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ℓ": r"\ell"},
    NORMAL: r"\mathcal{N}",
}
LETTERS = {source: letter for letter, source in TEX.items()}
LOOKALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΧοςµ", "ABEZHIKMNOPTXoσμ")
VARIANTS = str.maketrans("ϕϵ", "φε")  # two ways to write one letter

# What is passed over (a placeholder, or a word such as k-means), or else a letter that stands alone.
IN_TEXT = re.compile(r"\{\w+\}|k[- ](?:means|средних|平均)|k-|m₀|(?<![A-Za-z'’_])[gwmkpφ](?![A-Za-z_])")
IN_FORMULA = re.compile(r"\\math[a-z]+\{\\?\w+\}|\\[A-Za-z]+|[A-Za-z;]")


@dataclass(frozen=True, eq=False)
class Notation:
    """The letter of each thing."""

    letters: Mapping[str, str]
    has_bar: bool = False

    @cached_property
    def changes(self) -> dict[str, str]:
        """What stands for each of the article's letters, where that is another."""
        return {ARTICLE[thing]: letter for thing, letter in self.letters.items() if letter != ARTICLE[thing]}

    def text(self, words: str) -> str:
        """emviz's own words in these letters. A user's must not go through this."""
        return _in_text(self, words)

    def formula(self, source: str) -> str:
        """A formula's TeX in these letters."""

        def translated(found: re.Match[str]) -> str:
            if found[0] == ";" and self.has_bar:
                return r"\,\vert "
            letter = self.changes.get(LETTERS.get(found[0], ""))
            if letter is None:
                return found[0]
            return f"{{{TEX[letter]}}}" if len(TEX[letter]) > 1 else letter

        return IN_FORMULA.sub(translated, source)

    @cached_property
    def not_normal(self) -> Self:
        """The same letters for a density that is not the Gaussian, and so may not be called 𝒩."""
        if self.letters["density"] != NORMAL:
            return self
        return replace(self, letters={**self.letters, "density": _first_free("fφh", self.letters.values())})

    def check_against(self, formulas: Iterable[str]) -> None:
        """Refuse a letter that some formulas already use for something else."""
        used = {LETTERS.get(token) for source in formulas for token in IN_FORMULA.findall(source)}
        # Books write N beside the count Nⱼ, and π beside the 2π of a Gaussian.
        used -= {*ARTICLE.values(), "N", "π"}
        for thing, letter in self.letters.items():
            if letter in used:
                raise ValueError(
                    f"in notation, {thing} is {letter}, which this run's formulas use for something else; "
                    "choose another letter"
                )


def spelled(given: Any) -> str:
    """A user's notation, checked, as the text that stands for it: a preset, some letters, or both."""
    if isinstance(given, Mapping):
        pairs = [(thing, letter) for thing, letter in given.items()]
        parts = []
    elif isinstance(given, str):
        first, *others = (part.strip() for part in given.split(","))
        parts = [] if "=" in first else [options.choice("notation", first, PRESETS)]
        pairs = [part.partition("=")[::2] for part in (others if parts else [first, *others])]
    else:
        raise ValueError(f"notation must be one of {', '.join(PRESETS)}, or a dict of letters, not {given!r}")
    for name, letter in pairs:
        thing = options.choice("thing in notation", str(name).strip().replace(" ", "_"), ARTICLE)
        parts.append(f"{thing}={_letter(thing, letter)}")
    text = ",".join(parts) or "article"
    notation_of(text)  # which refuses two things with one letter
    return text


@cache
def notation_of(text: str) -> Notation:
    """The notation that `spelled` has written as text."""
    parts = text.split(",")
    preset = parts.pop(0) if parts[0] in PRESETS else "article"
    chosen = dict(part.split("=") for part in (*PRESETS[preset].split(","), *parts) if part)
    letters = ARTICLE | chosen
    if "sum_index" not in chosen:
        letters["sum_index"] = _first_free("jslq", (letters[name] for name in letters if name != "sum_index"))
    meanings = dict(TAKEN)
    if "N" in (letters["responsibility"], letters["weight"]):  # one without an index may stand beside Nⱼ
        meanings["N"] = "a component's count"
    for thing, letter in letters.items():
        plain = letter.translate(VARIANTS)
        if plain in meanings:
            raise ValueError(
                f"in notation, {letter} would stand for both {meanings[plain]} and {thing}; "
                "give each a letter of its own"
            )
        meanings[plain] = thing
    return Notation(letters, has_bar=preset in WITH_A_BAR)


def _letter(thing: str, given: Any) -> str:
    """One letter, from itself or from its name in TeX, such as "pi"."""
    text = str(given).strip().translate(LOOKALIKES)
    letter = text if text in TEX else LETTERS.get("\\" + text.removeprefix("\\"))
    if letter is None or (letter == NORMAL and thing != "density"):
        raise ValueError(f"in notation, {thing} must be one Latin or Greek letter, not {given!r}")
    return NORMAL if (thing, letter) == ("density", "N") else letter


def _first_free(wanted: str, taken: Iterable[str]) -> str:
    """The first of some letters that is not taken; failing those, of the alphabet."""
    unfree = {*taken, *TAKEN}
    return next(letter for letter in wanted + string.ascii_lowercase if letter not in unfree)


@lru_cache(maxsize=2048)
def _in_text(notation: Notation, words: str) -> str:
    return IN_TEXT.sub(lambda found: notation.changes.get(found[0], found[0]), words)


USUAL = notation_of("article")
