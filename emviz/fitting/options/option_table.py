"""The table of fitting options.

The flags, `--versus`, the explorer's keywords and controls, a page's address, the code that is shown and
every help text are made from its rows. A test holds the signatures of `fit`, `grow` and `select` to it.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from textwrap import fill
from typing import Any, TypeVar, get_args

from ... import limits, options
from ...engine import DENSITIES, METHODS
from ...engine.assumptions import PARTS
from ...engine.loop import MAX_ITER
from ...engine.sequential import Rule
from ...engine.stopping import DELTA
from ...results.selection import CRITERIA
from ..starts import STARTS
from .conditions import (
    CLIMBS,
    DRAWS_AT_RANDOM,
    HAS_COVARIANCES,
    HAS_PRIOR,
    HAS_TRIALS,
    IS_NOT_SEARCHED,
    NOT_K_MEANS,
    SHARES_POINTS,
    STOPS_ON_DELTA,
    Condition,
    Situation,
)
from .kinds import (
    Choice,
    DensityChoice,
    Kind,
    Name,
    Number,
    Positive,
    Range,
    Several,
    Share,
    Start,
    Switch,
    SwitchOrPair,
    Whole,
)

Function = TypeVar("Function", bound=Callable[..., Any])
METHOD_NAMES = tuple(name for name, method in METHODS.items() if method.trusted)  # that a user can choose


@dataclass(frozen=True)
class Option:
    """A row of the table."""

    name: str
    default: Any
    kind: Kind
    help: str  # in which {names} stands for those of a Choice
    example: Any  # a value that changes the result; a test sends it through every interface
    functions: tuple[str, ...] = ("fit", "grow", "select")  # that take it
    when: tuple[Condition, ...] = ()
    has_control: bool = True  # in the explorer, and so in a page's address

    def check(self, value: Any) -> Any:
        """Return the value in its usual form, or raise a ValueError."""
        if value is None and self.default is None:
            return None
        return self.kind.check(self.name, value)

    def applies(self, situation: Situation) -> bool:
        """Whether it can make a difference."""
        return all(condition.holds(situation) for condition in self.when)

    @property
    def described(self) -> str:
        """Its help, with its choices and its default."""
        names = options.in_words(self.kind.names) if isinstance(self.kind, Choice) else ""
        text = self.help.format(names=names)
        if self.default is None or self.default is False:
            return text
        return f"{text} By default {self.default}."


ROWS = (  # in the order of the help, the controls and the code that is shown
    Option(
        "k",
        None,
        Whole(1, limits.K, slider=Range(1, 10)),
        "The number of components. It may be left out if the start or the known labels show it.",
        example=4,
        functions=("fit",),
    ),
    Option(
        "k",
        None,
        Several(Whole(1, limits.K)),
        "The numbers of components to compare. By default 1 to 9, and more while the last is best.",
        example=(1, 3),
        functions=("select",),
    ),
    Option(
        "start",
        "best",
        Start(STARTS),
        "Where EM begins: {names}; or the means, which for coins may be chances.",
        example="article",
        functions=("fit",),
    ),
    Option(
        "weights",
        None,
        Positive(),
        "The weights of the start, one for each component. They are scaled to sum to 1.",
        example=(0.2, 0.3, 0.5),
        functions=("fit",),
        when=(NOT_K_MEANS, IS_NOT_SEARCHED),
        has_control=False,
    ),
    Option(
        "variances",
        None,
        Positive(has_rows=True),
        "The variances σ² of the start: one for all, one for each component, or for each a row of them.",
        example=(1.0, 2.0, 0.5),
        functions=("fit",),
        when=(NOT_K_MEANS, HAS_COVARIANCES, IS_NOT_SEARCHED),
        has_control=False,
    ),
    Option(
        "seed",
        0,
        Whole(0, None, slider=Range(0, 20)),
        "The seed for the random choices of a named start, and of stochastic EM.",
        example=5,
        functions=("fit", "select"),
        when=(DRAWS_AT_RANDOM,),
    ),
    Option(
        "method",
        "em",
        Choice(METHOD_NAMES),
        "How the points are shared out: {names}.",
        example="kmeans",
        functions=("fit",),
    ),
    Option(
        "R",
        0.6,
        Number("above 0 and below 1", 0, 1, slider=Range(0.01, 0.99, 0.01)),
        "A point is flagged, and joins U, where its density is below R times the highest.",
        example=0.3,
        functions=("grow",),
    ),
    Option(
        "m0",
        None,
        Whole(0, None),
        "Stop once U has fewer points than this. By default 0 under the rule bic, else a third of them.",
        example=140,
        functions=("grow",),
    ),
    Option(
        "delta",
        DELTA,
        Number("at least 0 and below 1, such as 0.001", 0, 1, Range(-6, -0.25, 0.25, logarithmic=True), "[)"),
        "EM stops once no responsibility changes by more than this.",
        example=0.1,
        when=(SHARES_POINTS, STOPS_ON_DELTA),
    ),
    Option(
        "tol",
        None,
        Number("at least 0, such as 0.001", 0, math.inf, Range(-6, -1, 1, logarithmic=True), "[)"),
        "In place of delta: EM stops once an iteration gains at most this much log L.",
        example=1.0,
        when=(CLIMBS,),
    ),
    Option(
        "rtol",
        None,
        Number("at least 0 and below 1, such as 1e-6", 0, 1, Range(-8, -3, 1, logarithmic=True), "[)"),
        "In place of delta: EM stops once an iteration gains at most this share of |log L|.",
        example=0.01,
        when=(CLIMBS,),
    ),
    Option(
        "rule",
        "bic",
        Choice(get_args(Rule)),
        "When to stop: article is the rule as printed; squared squares R with each new component; bic does "
        "so too, keeps a component only if it raises BIC, and searches more widely before it stops.",
        example="article",
        functions=("grow",),
    ),
    Option(
        "max_k",
        20,
        Whole(1, limits.K, slider=Range(1, 20)),
        "Stop at this many components.",
        example=1,
        functions=("grow",),
    ),
    Option(
        "max_iter",
        MAX_ITER,
        Whole(1, limits.ITERATIONS),
        "EM stops after this many iterations in a stage, converged or not.",
        example=2,
        has_control=False,  # anyone can write an address, and a long run would stall the page
    ),
    Option(
        "family",
        "VVV",
        Name(),
        "What the covariances have in common: EII … VVV, E, V, spherical, diag, tied or full.",
        example="EII",
        functions=("fit", "grow"),
        when=(NOT_K_MEANS, HAS_COVARIANCES),
    ),
    Option(
        "families",
        None,
        Several(Name()),
        "The covariance families to compare. By default all 14, or E and V in one dimension.",
        example=("EII", "VII"),
        functions=("select",),
    ),
    Option(
        "criterion",
        "bic",
        Choice(CRITERIA),
        "What ranks the models: {names}. Higher is better.",
        example="aic",
        functions=("select",),
    ),
    Option(
        "density",
        None,
        DensityChoice(DENSITIES),
        "One of {names}. By default gaussian, unless the start, a sample or a built-in set has its own.",
        example="gaussian",
        when=(NOT_K_MEANS,),
    ),
    Option(
        "trials",
        None,
        Whole(1, 10**9),
        "The number of tosses behind each binomial count.",
        example=12,
        when=(NOT_K_MEANS, HAS_TRIALS),
    ),
    Option(
        "prior",
        False,
        SwitchOrPair(),
        "Fit under a prior, which stops a collapse: mclust's, or for coins and 0/1 data Beta(2, 2). "
        "Two numbers choose another Beta.",
        example=True,
        when=(NOT_K_MEANS, HAS_PRIOR),
    ),
    Option(
        "noise",
        False,
        Switch(),
        "Add a component for outliers, which is uniform over the data's box. Its points have the label -1.",
        example=True,
        when=(NOT_K_MEANS,),
    ),
    Option(
        "missing",
        False,
        Switch(),
        "Keep the rows that lack some values, and let EM fill the gaps. In an array, NaN is then a gap.",
        example=True,
        when=(NOT_K_MEANS,),
    ),
    Option(
        "known",
        None,
        Share("labels, or a share above 0 and up to 1", "COLUMN", usual=(0.02, 0.1, 0.5), ends="(]"),
        "The name of a column of labels, empty or -1 where unknown; or a share of the classes to reveal.",
        example=0.5,
        functions=("fit",),
        when=(NOT_K_MEANS,),
    ),
    Option(
        "fixed",
        None,
        Several(Choice(PARTS)),
        "Hold the weights, means or covariances at the start's.",
        example=("weights",),
        functions=("fit",),
        when=(NOT_K_MEANS,),
    ),
    Option(
        "held_out",
        None,
        Share("points, or a share above 0 and below 1, such as 0.25", "FILE", usual=(0.25, 0.5, 0.75)),
        "Points that are not fitted, and by which the fit is judged: a share such as 0.25, or other data.",
        example=0.25,
    ),
)


def options_of(*functions: str) -> dict[str, Option]:
    """The rows that any of these functions takes, by name."""
    return {row.name: row for row in ROWS if set(functions) & set(row.functions)}


OPTIONS = options_of("fit", "grow")  # those of one run


def checked(function: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option's value in a call. One that is not given, or is not the function's, has its default."""
    rows = options_of(function)
    defaults = {row.name: row.default for row in ROWS}
    return defaults | {name: rows[name].check(value) for name, value in given.items()}


def check_they_apply(values: Mapping[str, Any], situation: Situation) -> None:
    """Refuse an option that has been changed where it does not apply."""
    for name, option in OPTIONS.items():
        for condition in option.when:
            if condition.refusal and not condition.holds(situation) and _is_changed(option, values[name]):
                raise ValueError(condition.refusal.format(name=name, density=situation.density.name))


def _is_changed(option: Option, value: Any) -> bool:
    if option.default is None:  # the value may then be an array
        return value is not None
    return bool(value != option.default)


def with_options_in_help(function: Function) -> Function:
    """End a function's docstring with the help of its options."""
    rows = options_of(function.__name__).values()
    lines = [fill(f"{row.name:<9} {row.described}", 100, subsequent_indent=" " * 10) for row in rows]
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
    return function
