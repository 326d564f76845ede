"""Bishop's letters."""

import re

import pytest
from reading import Frame, frame, run_of, selection_frame, subject, telling_moments

import emviz
from emviz.language import CATALOGUES
from emviz.language.notation import NOTATIONS

ARTICLES = re.compile(r"(?<![A-Za-z\\'])[gwmk](?![A-Za-z₀-])|φ|varphi")


def test_formulas_are_bishops():
    assert frame(run_of("faithful"), 1, notation="bishop").formulas == [
        r"\gamma_{nk} = \pi_k\, \mathcal{N}(x_n\,|\, \theta_k)\ /\ "
        r"{\sum}_j\, \pi_j\, \mathcal{N}(x_n\,|\, \theta_j)"
    ]
    assert frame(run_of("faithful"), 2, notation="bishop").formulas[1] == r"\pi_k = N_k\, /\, N"


@pytest.mark.parametrize("lang", CATALOGUES)
def test_no_frame_keeps_a_letter_of_the_articles(lang):
    look = {"lang": lang, "notation": "bishop"}
    subjects = [
        subject(run_of("article"), **look),
        subject(run_of("squared"), **look),
        subject(run_of("faithful"), panels=["data", "bound"], **look),
        subject(run_of("faithful"), panels="landscape", over=["weight 1", "mean 1"], **look),
        subject([emviz.fit("tilted", k, method="kmeans") for k in (2, 3)], **look),
        subject(emviz.load("tilted"), **look),
    ]
    frames = [Frame(one.drawing(), at) for one in subjects for at in telling_moments(one.lead)]
    frames += [selection_frame(emviz.select("fifteen"), view, **look) for view in ("bic", "families")]
    frames.append(frame(run_of("squared"), list(range(6)), **look))
    for shown in frames:
        shown.assert_readable()
        formulas = [re.sub(r"_\{nk\}|_k|m_0|= k\b", "", source) for source in shown.formulas]
        assert not [words for words in (*shown.words, *formulas) if ARTICLES.search(words)]


@pytest.mark.parametrize("lang", CATALOGUES)
def test_k_means_and_a_users_words_keep_their_letters(lang):
    assert NOTATIONS["bishop"].text(name := CATALOGUES[lang]["name.kmeans"]) == name
    run = emviz.fit(emviz.Dataset(run_of("faithful").data.points, ("m", "w (g)"), name="k"), 1)
    assert {"m", "w (g)", "g of k"} <= frame(run, lang=lang, notation="bishop", title="g of k").words
