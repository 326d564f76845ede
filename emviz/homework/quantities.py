"""What a step can take or return: the names that courses give each quantity, and the forms that it comes in.

A form has a letter for each axis. m counts the points and k the components; d and e both count the
dimensions. 1 is an axis of length one, and brackets make the first axis a Python list.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..engine.arrays import Array
from ..engine.families.catalogue import EQUAL, IDENTITY
from .cases import LOG_L, Case, Course


@dataclass(frozen=True)
class Quantity:
    """Its words are patterns, which also match their plurals."""

    forms: tuple[str, ...] = ("",)  # emviz's own comes first
    sure: str = ""  # a name with such a word stands only for the quantities that list one of its words
    likely: str = ""  # these words only say what to try first


QUANTITIES = {
    "points": Quantity(("md", "m", "dm"), "x|data|dataset|point", "y|sample|obs|observation|count|head"),
    "weights": Quantity(
        ("k", "k1", "1k"), "weight|prior|mixing|proportion", r"w|p|pi|π|phi|alpha|tau|lambda|mix|prob|coef\w*"
    ),
    "means": Quantity(
        ("kd", "k", "dk", "kd1", "k1d", "[kd]"),
        "mean|mu|μ|centre|center|centroid",
        "m|c|p|prob|theta|θ|lam|lambda|rate|loc",
    ),
    "covariances": Quantity(
        ("kde", "kd", "k", "de", "d", "", "dek", "dk", "[kde]"),
        "cov|covar|covariance|var|variance|sigma|sig|σ|sd|std",
        "s|c|v|spread",
    ),
    "g": Quantity(
        ("mk", "km"), r"resp\w*|post|posterior|membership", "g|gamma|γ|r|w|weight|z|q|p|prob|tau|phi"
    ),
    "mixture": Quantity(likely="mixture|m|mix|model|param|parameter|theta|θ|gmm|state|component|cluster"),
    "k": Quantity(sure="k", likely="c|n|num|component|cluster|classes|gaussian"),
    "d": Quantity(likely="d|n|p|num|dim|dimension|feature"),
    "m": Quantity(likely="m|n|num|sample|point|obs"),
    "trials": Quantity(likely="t|n|num|trial|tosses|flip"),
    "N": Quantity(("k",), likely="n|nk|size"),
    LOG_L: Quantity(("", "1", "11"), likely="l|ll|log|loglik|likelihood"),
}


@dataclass(frozen=True)
class Scale:
    """Another number that a course may use in place of a quantity, such as σ for σ²."""

    name: str
    quantity: str
    said_by: str  # a pattern of words
    denied_by: str
    suits: Callable[[Course], bool]
    to: Callable[[Array, Course], Array]
    back: Callable[[Array, Course], Array]


SCALES = (
    Scale(
        "standard deviations",
        "covariances",
        said_by="sd|std|stdev|stddev|deviation|scale",
        denied_by="cov|covar|covariance|var|variance|2|sq|squared",
        suits=lambda course: course.density.has_covariances and "e" in _needless_axes("covariances", course),
        to=lambda sigma, _: np.sqrt(sigma),
        back=lambda sigma, _: sigma * np.abs(sigma),
    ),
    Scale(
        "chances",
        "means",
        said_by="theta|θ|p|prob|probabilities|chance|bias|biases",
        denied_by="mean",
        suits=lambda course: (course.density.trials or 1) > 1,
        to=lambda means, course: means / (course.density.trials or 1),
        back=lambda chances, course: chances * (course.density.trials or 1),
    ),
    Scale(
        "rates",
        "means",
        said_by="rate|lam|lambda|λ",
        denied_by="mean|mu|μ",
        suits=lambda course: "rate" in course.density.other_parameters(np.ones(1)),
        to=lambda means, _: 1 / means,
        back=lambda rates, _: 1 / rates,
    ),
    Scale(
        "−log L",
        LOG_L,
        said_by="nll|neg|negative|loss|cost",
        denied_by="",
        suits=lambda _: True,
        to=lambda value, _: -value,
        back=lambda value, _: -value,
    ),
)


def words_in(name: str) -> list[str]:
    """The words of a name in lower case. "logLik_2" has log, lik and 2."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def has_word(name: str, pattern: str) -> bool:
    """Whether a word of a name, or its singular, matches a pattern."""
    return bool(pattern) and any(re.fullmatch(f"({pattern})s?", word) for word in words_in(name))


@cache
def suggested_by(name: str) -> frozenset[str]:
    """The quantities that a name may well stand for."""
    return frozenset(
        key for key, one in QUANTITIES.items() if has_word(name, one.sure) or has_word(name, one.likely)
    )


@cache
def allowed_by(name: str) -> frozenset[str]:
    """The quantities that a name can stand for. So code that mixes up `weights` and `variances` fails."""
    is_sure = any(has_word(name, one.sure) for one in QUANTITIES.values())
    return suggested_by(name) if is_sure else frozenset(QUANTITIES)


def own_form(quantity: str) -> str:
    """The form in which emviz has a quantity."""
    return QUANTITIES[quantity].forms[0]


def forms_for(quantity: str, course: Course) -> list[str]:
    """The forms that lose nothing of a quantity in this course."""
    needed = set(own_form(quantity)) - _needless_axes(quantity, course)
    return [form for form in QUANTITIES[quantity].forms if needed <= set(form)]


def is_short(quantity: str, form: str) -> bool:
    """Whether a form is emviz's own, or that with some axes left out, as scikit-learn has it."""
    return form == "".join(axis for axis in own_form(quantity) if axis in form)


def _needless_axes(quantity: str, course: Course) -> set[str]:
    needless = {"d", "e"} if course.d == 1 else set()
    if quantity != "covariances":
        return needless
    family = course.family
    if family.is_diagonal:
        needless.add("e")
    if family.spherical:
        needless.add("d")
    if {family.volume, family.shape, family.orientation} <= {EQUAL, IDENTITY}:
        needless.add("k")
    return needless


def shape_of(form: str, case: Case) -> tuple[int, ...]:
    """The shape that a form has in one case."""
    m, d = case.points.shape
    sizes = {"m": m, "k": case.mixture.k, "d": d, "e": d, "1": 1}
    return tuple(sizes[axis] for axis in form.strip("[]"))


def in_letters(form: str) -> str:
    """A form as a shape, such as "(k, d, d)"."""
    axes = form.strip("[]").replace("e", "d")
    shape = f"({', '.join(axes)}{',' if len(axes) == 1 else ''})"
    return f"{shape} as a list" if "[" in form else shape


def laid_out(values: Array, quantity: str, form: str) -> Any:
    """A copy of a quantity in some form."""
    own = own_form(quantity)
    axes = form.strip("[]")
    if "e" in own and "e" not in axes:
        values = values.diagonal(0, 1, 2)
        own = "kd"
    values = values[tuple(slice(None) if axis in axes else 0 for axis in own)]
    kept = "".join(axis for axis in own if axis in axes)
    values = np.einsum(f"{kept}->{axes.replace('1', '')}", values)
    values = np.expand_dims(values, [n for n, axis in enumerate(axes) if axis == "1"]).copy()
    if "[" in form:
        return list(values)
    return values if axes else float(values)


def taken_back(values: Array, quantity: str, form: str, case: Case) -> Array:
    """The inverse of `laid_out`."""
    own = own_form(quantity)
    axes = form.strip("[]").replace("1", "")
    kept = "".join(axis for axis in own if axis in axes)
    values = np.einsum(f"{axes}->{kept}", values.reshape(shape_of(axes, case)))
    values = np.expand_dims(values, [n for n, axis in enumerate(own) if axis not in axes])
    if "e" in own and "e" not in axes:
        values = np.where(np.eye(case.mixture.d, dtype=bool), values, 0)
    return np.broadcast_to(values, shape_of(own, case)).copy()
