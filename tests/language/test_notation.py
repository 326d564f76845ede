"""The letters of a course."""

import re

import pytest
from exploring import Session
from reading import Frame, frame, run_of, selection_frame, subject, telling_moments

import emviz
from emviz.explorer.feed import Feed
from emviz.explorer.web.worker.form import described
from emviz.explorer.web.worker.page_words import page_words
from emviz.language import CATALOGUES
from emviz.language.notation import PRESETS, notation_of
from emviz.scene.look import Look

ARTICLES = re.compile(r"(?<![A-Za-z\\'])[gwmk](?![A-Za-z₀-])|φ|varphi")


def plain(source):
    return re.sub(r"\\[, ]|[{} ]", "", source)


def test_formulas_are_bishops_and_cs229s():
    def shown(step, name):
        return list(map(plain, frame(run_of("faithful"), step, notation=name).formulas))

    normal = r"\mathcalN(x_n\vert\theta_"
    assert shown(1, "bishop") == [rf"\gamma_nk=\pi_k{normal}k)/\sum_j\pi_j{normal}j)"]
    assert shown(2, "bishop")[1] == r"\pi_k=N_k/N"
    assert shown(2, "cs229")[:2] == [r"N_j=\sum_iw_ij", r"\varphi_j=N_j/n"]


def test_a_dict_and_the_commands_text_are_one_notation():
    letters = {"responsibility": "r", "weight": "π", "points": "N", "components": "K"}
    look = Look(notation=letters)
    assert look == Look(notation="Responsibility = r, weight=pi,points=N,components=K")
    assert {"r: purple is unsure", "Change Δr"} <= frame(run_of("faithful"), 3, notation=letters).words
    assert "K = 4" in frame(run_of("squared"), notation=letters).text("where")
    assert (
        notation_of(Look(notation="bishop,responsibility=r").notation).letters == notation_of("mml").letters
    )


@pytest.mark.parametrize(
    ("notation", "why"),
    [
        ({"responsibility": "w"}, "w would stand for both responsibility and weight"),
        ({"weight": "ϕ"}, "both weight and density"),
        ({"component_index": "k"}, "both components and component_index"),
        ({"weight": "mu"}, "both a mean and weight"),
        ({"weight": "ab"}, "one Latin or Greek letter"),
        ({"weight": "ж"}, "one Latin or Greek letter"),
        ({"weight": ""}, "one Latin or Greek letter"),
        ({"colour": "c"}, "unknown thing in notation"),
        ("murphy", "choose from article, bishop, cs229, mml"),
        (3, "or a dict of letters"),
    ],
)
def test_what_is_no_notation(notation, why):
    with pytest.raises(ValueError, match=why):
        Look(notation=notation)


def test_a_letter_is_refused_only_where_the_run_uses_it():
    assert frame(run_of("faithful"), notation={"weight": "λ"}).words
    with pytest.raises(ValueError, match="weight is λ, which this run's formulas use"):
        frame(emviz.fit("notices", start=[1, 3], max_iter=2), notation={"weight": "λ"})


@pytest.mark.parametrize("name", PRESETS)
def test_only_a_gaussian_is_called_normal(name):
    assert "mathcal" not in str(emviz.worksheet(emviz.fit("coins", start=[6, 5]), notation=name))


@pytest.mark.parametrize("lang", CATALOGUES)
def test_the_explorer_and_the_page_have_the_letters(lang):
    state = Session("faithful", {"lang": lang, "notation": {"components": "C", "weight": "a"}}, k=2).state
    form = described(Feed(state), state)
    shown = [form["status"]["text"], *page_words(state).values()]
    for control in form["controls"]:
        shown += [control["label"], control["hint"], *control.get("menu", ())]
    assert [words for words in shown if re.search(r"(?<![A-Za-z{])[kw](?![-A-Za-z}])(?! ?平均)", words)] == []
    assert "C" in shown
    assert "notation='components=C,weight=a'" in form["code"]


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
    assert notation_of("bishop").text(name := CATALOGUES[lang]["name.kmeans"]) == name
    run = emviz.fit(emviz.Dataset(run_of("faithful").data.points, ("m", "w (g)"), name="k"), 1)
    assert {"m", "w (g)", "g of k"} <= frame(run, lang=lang, notation="bishop", title="g of k").words
