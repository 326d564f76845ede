"""`worksheet`: from a run to a sheet that shows in a notebook, and saves as Markdown, LaTeX or HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from .. import options
from ..engine import METHODS
from ..formats.files import output_path, replacing
from ..language.notation import notation_of
from ..language.words import Words, listed
from ..results import Run
from ..results.by_hand import MOST_POINTS
from ..scene.look import Look
from .blocks import Block, Heading, without_answers
from .iteration import iteration
from .latex import as_latex
from .markdown import as_html, as_markdown
from .pen import Pen
from .problem import problem, sheet_formulas

SUFFIXES = (".md", ".tex", ".html")
MOST_COMPONENTS = 8
MOST_COLUMNS = 6  # of counts or of 0 and 1; a Gaussian may have two
MOST_ITERATIONS = 50
MOST_DIGITS = 12


@dataclass(frozen=True, repr=False)
class Worksheet:
    """EM, written out. It shows as a notebook cell's last value, and prints as Markdown."""

    title: str
    _blocks: Sequence[Block]
    _lang: str
    _inputs: Sequence[Path]

    def save(self, path: str | PathLike[str]) -> Path:
        """Write a .md, .tex or .html, whole or not at all, and return its path.

        pdfLaTeX compiles the .tex by itself, and a document of your own can \\input the same file.
        """
        target = output_path(path, SUFFIXES, self._inputs)
        match target.suffix.lower():
            case ".tex":
                text = as_latex(self._blocks)
            case ".html":
                text = as_html(self._blocks, self.title, self._lang)
            case _:
                text = str(self)
        with replacing(target) as file:
            file.write(text.encode())
        return target

    def __str__(self) -> str:
        return as_markdown(self._blocks)

    def __repr__(self) -> str:
        return f"Worksheet({self.title!r})"

    def _repr_markdown_(self) -> str:
        return str(self)


def worksheet(
    run: Run,
    iterations: int = 1,
    digits: int = 3,
    answers: bool = True,
    *,
    lang: str = "en",
    notation: Any = "article",
    title: str | None = None,
) -> Worksheet:
    """Write a run of basic EM or k-means out as it is done by hand: the problem, and then each iteration.

    iterations  How many, from the first.
    digits      The decimals to which numbers are printed. One below 0.1 keeps that many digits.
    answers     False gives the same sheet with blanks.
    lang, notation, title
                As in `plot`.
    """
    pen = checked_pen(run, digits, Look(lang=lang, notation=notation))
    count = options.whole("iterations", iterations, 1, MOST_ITERATIONS)
    has_answers = options.switch("answers", answers)
    _check_iterations(run, count)
    name = pen.words.say(f"name.{run.settings.method}")
    usual_title = pen.say("title.answers" if has_answers else "title", name=name)
    heading = Look(title=title).title or listed(usual_title, pen.words.data_name)
    blocks: list[Block] = [
        Heading(heading, 1),
        *problem(run, pen),
        pen.sentence("rounding" if has_answers else "task", n=pen.digits),
        *(block for number in range(1, count + 1) for block in iteration(run, number, pen)),
    ]
    return Worksheet(
        heading, blocks if has_answers else without_answers(blocks), pen.words.lang, run.data.origin.files
    )


def checked_pen(run: Any, digits: Any, look: Look) -> Pen:
    """The pen for a run's sheet. This refuses all that does not depend on the run's steps."""
    if not isinstance(run, Run):
        raise ValueError(f"a worksheet needs a Run, not {type(run).__name__}; make one with emviz.fit")
    method = METHODS[run.settings.method]
    m, d = run.data.points.shape
    is_gaussian = run.mixture.density.has_covariances
    if run.settings.rule:
        raise ValueError("a worksheet is for basic EM, with one k; give k or a start")
    if method.random or not method.trusted:
        raise ValueError("a worksheet follows the formulas of EM or k-means; use the method em or kmeans")
    if m > MOST_POINTS:
        raise ValueError(f"a worksheet takes up to {MOST_POINTS} points, and these are {m}; fit fewer")
    if d > (2 if is_gaussian else MOST_COLUMNS):
        raise ValueError(
            f"a worksheet takes one or two columns, or {MOST_COLUMNS} under another density than the "
            f"Gaussian, and these are {d}; name some in columns"
        )
    if run.mixture.k > MOST_COMPONENTS:
        raise ValueError(
            f"a worksheet takes up to {MOST_COMPONENTS} components, not {run.mixture.k}; lower k"
        )
    notation = notation_of(look.notation)
    notation.check_against(source for sources in sheet_formulas(run).values() for source in sources)
    words = Words(look.lang, run.data, notation if is_gaussian else notation.not_normal)
    return Pen(words, options.whole("digits", digits, 1, MOST_DIGITS))


def _check_iterations(run: Run, count: int) -> None:
    """Refuse more iterations than the run begins with."""
    first_leap = next((step for step, now in enumerate(run) if now.phase == "leap"), len(run))
    most = (first_leap - 1) // 2
    if count <= most:
        return
    if first_leap < len(run):
        raise ValueError(f"this run leaps after iteration {most}, as nobody does by hand; lower iterations")
    raise ValueError(f"this run stops after iteration {most}; lower iterations")
