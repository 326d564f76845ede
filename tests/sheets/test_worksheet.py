"""Worksheets: their numbers, their blanks and their three formats."""

import os
import re
import shutil
import subprocess
from functools import cache

import numpy as np
import pypdf
import pytest
from browser import chromium
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import emviz
from emviz import Mixture
from emviz.language import CATALOGUES
from emviz.language.notation import PRESETS, TEX

LINE = [-2.1, -2, 0.5, 2, 3.5]
PLANE = [(1, 1), (2, 1.5), (1, 2), (6, 5), (7, 7.5), (6, 6), (8, 5), (4, 3)]
IN_PLANE = {"start": Mixture([1, 2], [(0, 0), (5, 5)], [[4, 1], [1, 4]])}
ON_LINE = {"start": Mixture([1, 1], [-4, 3], 4)}
BITS = [(1, 1, 0), (1, 0, 0), (0, 1, 1), (0, 0, 1), (1, 1, 1)]
PROBLEMS = {
    "one column": (LINE, ON_LINE),
    "two columns": (PLANE, IN_PLANE),
    "one variance": (LINE, ON_LINE | {"family": "E"}),
    **{
        name: (PLANE, IN_PLANE | {"family": name})
        for name in ("spherical", "diag", "tied", "EII", "EEI", "VEV")
    },
    "prior": (LINE, ON_LINE | {"prior": True}),
    "prior in a family": (PLANE, IN_PLANE | {"prior": True, "family": "EEI"}),
    "fixed means": (LINE, ON_LINE | {"fixed": "means"}),
    "only means": (LINE, ON_LINE | {"fixed": ["weights", "covariances"]}),
    "noise": (LINE, ON_LINE | {"noise": True}),
    "known": (LINE, ON_LINE | {"known": [0, -1, -1, 1, -1]}),
    "collapse": ([0, 1, 2, 50], {"start": [1.0, 50.0], "variances": 1}),
    "empty": ([0, 1, 2, 3], {"start": [1.0, 900.0], "variances": 1}),
    "tiny": (np.array(LINE) * 1e-5, {"start": [-4e-5, 3e-5], "variances": 4e-10}),
    "k-means": (PLANE, {"start": [(0, 0), (2, 2)], "method": "kmeans"}),
    "coins": ("coins", {"start": [6, 5], "fixed": "weights"}),
    "beta": ("coins", {"start": [6, 5], "prior": (3, 7)}),
    "poisson": ([0, 1, 1, 4, 6, 7], {"start": [1.0, 5.0], "density": "poisson"}),
    "exponential": ([0.2, 0.5, 1, 6, 9], {"start": [1.0, 5.0], "density": "exponential"}),
    "bernoulli": (BITS, {"start": [(0.6, 0.5, 0.3), (0.3, 0.5, 0.7)], "density": "bernoulli", "prior": True}),
    "gaps": ([*PLANE, (2, np.nan), (np.nan, 6)], IN_PLANE | {"missing": True}),
    "gaps in bits": (
        [*BITS, (1, np.nan, np.nan)],
        {"start": [(0.6, 0.5, 0.3), (0.3, 0.5, 0.7)], "density": "bernoulli", "missing": True},
    ),
    "thirty by five": (np.linspace(0, 9, 30).round(2), {"start": [0.0, 2, 4, 6, 8], "variances": 1}),
}
NASTY = r"50% of <b>$x$</b> & #1_{a}~^\input{x} *|[é] α ₂ 🎲"


@cache
def run_of(name):
    data, options = PROBLEMS[name]
    return emviz.fit(data, **options)


def value(source):
    """What some TeX that is only arithmetic comes to."""
    source = re.sub(r"\\left\(\\begin\{array\}\{r+\}(.*?)\\end\{array\}\\right\)", r"A([[\1]])", source)
    source = re.sub(r"\(([^()]*,\\ [^()]*)\)", r"A([\1])", source)
    source = re.sub(r"\\ln (\([^()]*\)|[\d.]+)", r"log(\1)", source)
    for tex, python in {
        r"\cr": "],[",
        "&": ",",
        r"\ ": "",
        r"\,": "",
        r"\cdot": "*",
        "^": "**",
        "{": "(",
        "}": ")",
    }.items():
        source = source.replace(tex, python)
    return eval(source.replace(")(", ")*("), {"A": np.array, "log": np.log, "I": np.eye(2)})


def equations(sheet):
    """For each line of the first iteration, its left side and the values of all its other sides."""
    found = []
    for line in str(sheet).split("## Iteration")[1].splitlines():
        if "=" in line and not line.startswith("|"):
            left, *sides = " ".join(re.findall(r"\$(.*?)\$", line)).split(" = ")
            found.append(
                (left, [value(side) for side in sides if "Sigma" not in side and "sigma" not in side])
            )
    return found


def table(sheet):
    """The rows of the first E-step, without the points."""
    rows = re.findall(r"^\| \$\d.*", str(sheet).split("### E-step")[1].split("###")[0], re.MULTILINE)
    return np.array([[value(cell) for cell in re.findall(r"\$(.*?)\$", row)[2:]] for row in rows])


def test_the_textbooks_example_has_the_textbooks_numbers():
    sheet = emviz.worksheet(emviz.fit("textbook", start=[-4, 0, 8], variances=[1, 0.2, 3]), notation="mml")
    results = [sides[-1] for _, sides in equations(sheet)]
    assert_allclose(results[3:12], [0.29, 0.29, 0.42, -2.7, -0.4, 3.7, 0.14, 0.44, 1.53], atol=0.006)
    assert_allclose(results[12:], [-28.3, -14.4], atol=0.05)
    assert "$1/3$" in str(sheet)
    assert "rounded only for printing" in str(sheet)


def test_the_table_is_bayes_rule():
    start = run_of("two columns")[0].mixture
    phi = np.column_stack([multivariate_normal(mean, [[4, 1], [1, 4]]).pdf(PLANE) for mean in start.means])
    terms = phi * [1 / 3, 2 / 3]
    p = terms.sum(axis=1, keepdims=True)
    printed = table(emviz.worksheet(run_of("two columns"), digits=8))
    assert_allclose(printed[:, :5], np.hstack([phi, terms, p]), rtol=1e-7)
    assert_allclose(printed[:, 5:], terms / p, atol=1e-8)


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_sum_on_the_sheet_comes_to_its_result_and_that_is_the_runs(name):
    run = run_of(name)
    found = equations(emviz.worksheet(run, digits=9))
    for left, (*workings, result) in found:
        for working in workings:
            assert_allclose(
                working, result, rtol=2e-5, atol=1e-7 * np.abs(result).max() + 1e-20, err_msg=left
            )
    last = {left: sides[-1] for left, sides in found}
    after = run[2].mixture
    for left, result in last.items():
        if named := re.fullmatch(
            r"(w|\\mu|\\theta|\\lambda|\\sigma|\\mathbf\{\\Sigma\})_([1-9])(\^2)?", left
        ):
            parts = {
                "w": after.weights,
                "igma": after.covariances,
                "": after.means / (after.density.trials or 1),
            }
            part = next(values for key, values in parts.items() if key in named[1])
            assert_allclose(np.ravel(result), np.ravel(part[int(named[2]) - 1]), rtol=1e-7, atol=1e-20)
    assert last.get(r"\log L", last.get("J")) == pytest.approx(
        run[2].distortion if name == "k-means" else run[2].log_likelihood
    )
    assert len(found) >= 2 * after.k + 2


@pytest.mark.parametrize(("offset", "unit"), [(2000, 1), (1e5, 1), (1e9, 1), (0.05, 1e-4)])
def test_points_far_from_zero_get_the_digits_that_tell_them_apart(offset, unit):
    points = (offset + unit * np.array([1, 2, 2.5, 6, 7.5])).round(9)
    start = (offset + unit * np.array([2.25, 5.5])).round(9)
    sheet = emviz.worksheet(emviz.fit(points, start=start, variances=2 * unit**2))
    assert all(f"${mean}$" in str(sheet) for mean in start)
    lines = dict(equations(sheet))
    assert_allclose(*lines[r"\mu_1"], rtol=0, atol=0.01 * unit)
    assert_allclose(*lines[r"\sigma_1^2"], rtol=0.01)


def test_a_tie_in_decimals_goes_to_the_first_mean_as_the_sheet_says():
    run = emviz.fit([0.1, 0.2, 0.3, 0.4, 0.7], start=[0.1, 0.3], method="kmeans")
    assert table(emviz.worksheet(run))[1].tolist() == [0.01, 0.01, 1, 0]


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_blank_sheet_is_the_same_whatever_the_answers_are(name, tmp_path):
    blank = emviz.worksheet(run_of(name), 2, answers=False)
    problem, working = str(blank).split("## Iteration", 1)
    assert problem.split("\n", 1)[1].startswith(str(emviz.worksheet(run_of(name))).split("\n", 1)[1][:300])
    without_points = re.sub(r"^\| \$\d+\$ \| \$.*?\$ \|", "", working, flags=re.MULTILINE)
    assert not re.search(r"\d\.\d|\d\d\d|[-+] ?\d|floor|no points", re.sub(r"-{3,}", "", without_points))
    assert working.count("hspace") >= 2 * (2 * run_of(name).mixture.k + 2)


@pytest.mark.parametrize("lang", CATALOGUES)
@pytest.mark.parametrize("name", ["two columns", "noise", "known", "prior in a family", "k-means", "beta"])
def test_no_letter_of_the_articles_is_left(name, lang):
    sheet = str(emviz.worksheet(run_of(name), lang=lang, notation="mml,component_index=ℓ"))
    formulas = " ".join(re.findall(r"\$(.*?)\$", sheet))
    assert "varphi" not in formulas
    assert not re.findall("[gwmkiφ]", re.sub(r"\\math\w+\{\w+\}|\{array\}|\\[a-zA-Z]+", "", formulas))


@pytest.mark.parametrize(
    ("run", "options", "why"),
    [
        (lambda: emviz.fit("faithful", 2), {}, "up to 30 points, and these are 272"),
        (lambda: emviz.fit(np.eye(5), 1), {}, "one or two columns"),
        (lambda: emviz.grow("fifteen"), {}, "is for basic EM"),
        (lambda: emviz.fit("fifteen", 2, method="stochastic"), {}, "use the method em or kmeans"),
        (lambda: emviz.fit(LINE, **ON_LINE, max_iter=2), {"iterations": 3}, "stops after iteration 2"),
        (lambda: run_of("coins"), {"digits": 0}, "digits must be"),
        (lambda: run_of("beta"), {"notation": {"weight": "α"}}, "formulas use for something else"),
        (lambda: run_of("coins"), {"notation": {"responsibility": "N"}}, "both a component's count and"),
        (lambda: LINE, {}, "needs a Run"),
    ],
)
def test_what_is_refused(run, options, why):
    with pytest.raises(ValueError, match=why):
        emviz.worksheet(run(), **options)


def test_the_command_prints_or_writes_it_and_a_notebook_shows_it(command, tmp_path):
    sheet = emviz.worksheet(run_of("coins"), 2, 4, answers=False, lang="ru", notation="cs229")
    flags = "worksheet coins --iterations 2 --digits 4 --no-answers --lang ru --notation cs229"
    assert command(flags)[1].strip() == sheet._repr_markdown_().strip()
    assert command(f"{flags} -o {tmp_path / 'a.md'}")[0] == 0
    assert (tmp_path / "a.md").read_text("utf-8") == str(sheet)
    assert "one of .md, .tex, .html" in command(f"{flags} -o {tmp_path / 'a.pdf'}")[2]


def compiled(path):
    """The text of a .tex file's PDF."""
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is missing")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
    log = subprocess.run(command, cwd=path.parent, capture_output=True, errors="replace").stdout
    assert "Output written" in log, log[-1500:]
    assert "Overfull" not in log, log[-1500:]
    return " ".join(page.extract_text() for page in pypdf.PdfReader(path.with_suffix(".pdf")).pages)


@pytest.mark.slow
def test_one_tex_file_compiles_by_itself_and_inside_another_document(tmp_path):
    run = emviz.fit(emviz.Dataset(np.c_[LINE], (NASTY[:24],)), **ON_LINE)
    assert "Iteration" in compiled(emviz.worksheet(run, title=NASTY).save(tmp_path / "alone.tex"))
    notations = [*PRESETS, *({"responsibility": letter} for letter in "ξΓℓ" if letter in TEX)]
    inputs = []
    for n, name in enumerate(PROBLEMS):
        sheet = emviz.worksheet(run_of(name), answers=n % 5 > 0, notation=notations[n % len(notations)])
        inputs.append(rf"\input{{{sheet.save(tmp_path / f'{n}.tex').name}}}")
    course = tmp_path / "course.tex"
    page = r"\documentclass{article}\usepackage[margin=2cm]{geometry}"
    course.write_text(rf"{page}\begin{{document}}{''.join(inputs)} The end.\end{{document}}")
    text = compiled(course)
    assert (text.count("The problem"), "The end." in text) == (len(PROBLEMS), True)


@pytest.mark.slow
def test_the_page_shows_formulas_and_keeps_a_users_text_as_text(tmp_path):
    path = emviz.worksheet(run_of("two columns"), title=NASTY, lang="zh-Hant").save(tmp_path / "a.html")
    with chromium() as browser:
        page = browser.new_context(offline=True, viewport={"width": 1280, "height": 720}).new_page()
        page.goto(path.as_uri())
        assert (page.title(), page.inner_text("h1"), page.locator("b").count()) == (NASTY, NASTY, 0)
        assert "\\" not in page.inner_text("body").replace(NASTY, "")
        assert page.locator("mtable").first.locator("mtd").all_text_contents() == ["4", "1", "1", "4"]
        assert page.evaluate("document.documentElement.scrollWidth") == 1280
