"""Guides: how Markdown becomes cards, what is refused, and whether the shipped ones are true."""

import re
from html import unescape

import numpy as np
import pytest

import emviz
from emviz.examples import EXAMPLES
from emviz.explorer.opening import Opening
from emviz.explorer.web.worker.session import Session
from emviz.explorer.web.writing.cards import guide_in
from emviz.explorer.web.writing.guiding import shipped

SHEET = """# Lab 3

## [Begin](#k=3&step=0)
Move δ, or [look on](#step=2). Then try [other data](#data=iris).

::: answer Why?
Since R is idle, $\\mu_j$ stays.
:::

## Go on
It costs $5 or $6. Change `seed`, as [the book](https://example.org) says.
"""


def test_each_heading_is_a_card_with_its_picture_its_links_and_its_controls():
    guide = guide_in(SHEET, "own", "en")
    first, second = guide.cards
    assert (guide.title, first.title, second.title) == ("Lab 3", "Begin", "Go on")
    assert first.address == second.address == "guide=own&k=3&step=0"
    assert first.links == ("guide=own&k=3&step=2", "guide=own&data=iris")
    assert (first.controls, second.controls) == (("delta", "data"), ("seed",))
    assert re.search("<details><summary>Why.*<math.*μ.*</details>", first.html, re.DOTALL)
    assert "$5 or $6" in second.html


def test_formulas_may_stand_inside_a_paragraph_and_on_several_lines():
    text = "## A\nSo\n$$\n\\begin{aligned}a&=b\\\\c&=\\arg d\\end{aligned}\n$$\nholds, and $$e$$ too."
    (card,) = guide_in(text, "own", "en").cards
    assert (card.html.count('display="block"'), card.html.count("<mtr>")) == (2, 2)
    assert "holds, and" in card.html
    assert not re.search("[$&]", card.html)


@pytest.mark.parametrize(
    ("opening", "label"), [(":::Answer", "Answer"), ("::: {.answer}", "Answer"), ("::: Hint", "Hint")]
)
def test_an_answer_is_folded_however_it_is_named(opening, label):
    (card,) = guide_in(f"## A\n{opening}\nThree.\n:::", "own", "en").cards
    assert f"<summary>{label}</summary>\n<p>Three.</p>\n</details>" in card.html


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "$\\text{<script>x</script>}$",
        "::: answer <script>\nx\n:::",
        "[x](javascript:alert(1))",
        "$\\href{javascript:alert(1)}{x}$",
    ],
)
def test_markup_stays_text(text):
    (card,) = guide_in(f"## A\n{text}", "own", "en").cards
    assert not re.search("<script|href=", card.html)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("## Task 2\n[x](#R=2)", "a link under 'Task 2' cannot be followed: R must be"),
        ("## [A](#volume=1)\nx", "unknown setting 'volume'"),
        ("## A\n[x](#step=9999)", "step must be"),
        ("## A\n[x](#panels=data,classes)", "classes"),
        ("## A\n![x](a.png)", "cannot hold pictures"),
        ("## A\n$\\foo{x}$", "unknown command \\foo"),
        ("## A\n| $p(a|b)$ | c |\n|--|--|\n| 1 | 2 |", "as \\mid"),
        ("", "headings"),
    ],
)
def test_a_bad_guide_is_refused_and_the_old_page_stays(text, cause, command, tmp_path):
    (tmp_path / "lab.md").write_text(text)
    (tmp_path / "lab.html").write_text("old")
    status, _, errors = command("page fifteen --guide lab.md")
    assert status
    assert cause in errors
    assert (tmp_path / "lab.html").read_text() == "old"


@pytest.mark.parametrize("name", ["start", "failures"])
def test_a_shipped_guide_has_the_same_pictures_controls_and_numbers_in_every_language(name):
    def facts(lang):
        return [
            (card.address, card.links, card.controls, sorted(re.findall(r"\d+\.\d+|\d{3,}", card.html)))
            for card in shipped(name, lang).cards
        ]

    assert facts("en") == facts("ru") == facts("zh-Hant")


def test_every_example_has_a_card():
    addresses = {card.address for card in shipped("failures", "en").cards}
    assert addresses == {f"guide=failures&example={name}" for name in EXAMPLES}


def test_start_here_names_no_symbol_before_its_time():
    cards = [unescape(re.sub("<[^>]*>", "", card.html)) for card in shipped("start", "en").cards]
    for symbol, number in {"log L": 5, "δ": 7, "Δg": 7, "k": 8, "U": 9, "R": 10, "m₀": 11}.items():
        assert [bool(re.search(rf"\b{symbol}\b", card)) for card in cards].index(True) == number - 1


def test_the_answers_of_start_here_are_true():
    cards = shipped("start", "en").cards
    session = Session(Opening.of("fifteen", k=1), len)

    def run(address):
        session.follow(address, is_exact=True)
        return session.shown.state.run

    assert np.diff([step.log_likelihood for step in run(cards[4].address)]).min() >= 0
    assert run(cards[5].address).log_likelihood < -1170
    patient, hasty = run(cards[6].address), run(cards[6].links[0])
    assert (
        f"after {hasty[-1].iteration} iterations, at log L = {hasty.log_likelihood:.1f} "
        f"in place of {patient.log_likelihood:.1f}"
    ).replace("-", "−") in " ".join(cards[6].html.split())
    gains = np.diff([run(f"{cards[7].address}&k={k}").log_likelihood for k in range(1, 9)])
    assert 0 < gains[3:].min() <= gains[3:].max() < gains[:3].min() / 3
    assert run(cards[9].links[0])[1].flagged < run(cards[9].address)[1].flagged
    last = run(cards[10].links[0])
    assert (last.mixture.k, last[-1].flagged, emviz.load("article").truth.k) == (3, 222, 4)
