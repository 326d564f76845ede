"""Every row of the table of fitting options does the same in every interface."""

import inspect
import shlex
from functools import cache
from types import SimpleNamespace

import pytest
from exploring import Session

import emviz
from emviz.cli import actions, main
from emviz.engine import DENSITIES
from emviz.explorer import recipes
from emviz.explorer.feed import Feed
from emviz.explorer.opening import Opening
from emviz.explorer.state import State
from emviz.explorer.web.worker import address, session
from emviz.explorer.web.worker.form import described
from emviz.explorer.web.writing.contents import published
from emviz.fitting.options.conditions import NOT_K_MEANS
from emviz.fitting.options.option_table import OPTIONS, ROWS, options_of
from emviz.graphics.typesetter import Typesetter
from emviz.language import CATALOGUES, LANGUAGES

ONLY_IN_PYTHON = {"data", "e_step", "m_step", "progress"}
# Calls to which a row's example is added, until it makes a difference to one.
CALLS = {
    "fit": [
        ("iris", {"k": 3}),
        ("notices", {"k": 2}),
        ("iris", {"k": 3, "start": "random"}),
        ("gaps", {"k": 2}),
    ],
    "grow": [("iris", {"max_k": 3}), ("notices", {"max_k": 2}), ("gaps", {"max_k": 2})],
    "select": [
        ("iris", {"k": (2, 3), "families": ("VII", "VVV")}),
        ("notices", {"k": (1, 2)}),
        ("gaps", {"k": 2, "families": "VVV"}),
    ],
}
IN_A_RUN = [(function, name) for function in ("fit", "grow") for name in options_of(function)]


def outcome(result):
    """What was computed, without the settings: these could hold an option that had no effect."""
    if isinstance(result, emviz.Selection):
        return list(result.ranking()), outcome(result.best)
    return [(step.phase, step.log_likelihood, step.stop) for step in result]


@cache
def telling_call(function, name):
    """Data and options for which an option's example changes the result; and the changed result."""
    call = getattr(emviz, function)
    change = {name: options_of(function)[name].example}
    for data, usual in CALLS[function]:
        try:
            changed = outcome(call(data, **usual | change))
        except ValueError:  # the example does not suit these data
            continue
        if changed != outcome(call(data, **usual)):
            return data, usual, changed
    return pytest.fail(f"{function} ignores or refuses {change} in all the CALLS")


def as_text(value):
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def as_flags(options):
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", as_text(value)]
    return words


@pytest.fixture
def drawn_by(monkeypatch, tmp_path):
    """Runs a command, and gives what it would draw."""
    monkeypatch.chdir(tmp_path)
    subjects = []

    def write(subject, path, *_, **__):
        subjects.append(subject)
        path.touch()

    def drawn_by(*words):
        main(words)
        return subjects.pop()

    monkeypatch.setattr(actions, "write", write)
    return drawn_by


def by_address(state, data, options):
    """The run of a page that was made with some options, and is opened at the address of a state."""
    opening = published(State(Opening.of(data, **options), Typesetter()))
    page = session.Session(opening, lambda _: None)
    page.answer({"address": address.written(opening, state.on_screen(), None)})
    return page.lab.state.run


@pytest.mark.parametrize("function", CALLS)
def test_a_signature_is_that_of_the_table(function):
    parameters = inspect.signature(getattr(emviz, function)).parameters
    defaults = {name: one.default for name, one in parameters.items() if name not in ONLY_IN_PYTHON}
    assert defaults == {name: row.default for name, row in options_of(function).items()}


def test_every_row_is_of_a_function():
    assert all(row.functions and set(row.functions) <= set(CALLS) for row in ROWS)


@pytest.mark.parametrize(("function", "name"), IN_A_RUN)
def test_an_option_changes_the_run_alike_in_every_interface(function, name, drawn_by, explore):
    row = OPTIONS[name]
    data, usual, expected = telling_call(function, name)
    options = usual | {name: row.example}
    state = Session(data, **options).state
    without_plot = SimpleNamespace(fit=emviz.fit, grow=emviz.grow, plot=lambda run, **_: run)
    versus = f"{name}=" + ",".join([as_text(row.example).replace(",", " ")] * 2)
    runs = {
        "flag": drawn_by("plot", data, *as_flags(options)),
        "versus": drawn_by("plot", data, *as_flags(usual), "--versus", versus).popitem()[1],
        "keyword": state.run,
        "Python shown": eval(recipes.python(state, lambda _, word: word), {"emviz": without_plot}),
        "command shown": drawn_by(*shlex.split(recipes.shell(state)[0])[3:]),
        "address": by_address(state, data, usual if row.has_control else options),
    }
    if row.has_control:
        explorer = explore(data, **usual)
        explorer.controls[name].value = row.example
        assert explorer.controls[name].layout.display != "none"
        runs["control"] = explorer.run
    assert [interface for interface, run in runs.items() if outcome(run) != expected] == []


@pytest.mark.parametrize("name", options_of("select"))
def test_an_option_changes_a_selection_alike_in_python_and_in_the_command(name, drawn_by):
    data, usual, expected = telling_call("select", name)
    flags = as_flags(usual | {name: options_of("select")[name].example})
    assert outcome(drawn_by("select", data, *flags, "-o", "bic.png")) == expected


@pytest.mark.parametrize("name", [name for name, row in OPTIONS.items() if NOT_K_MEANS in row.when])
def test_k_means_refuses_in_every_interface_what_does_not_apply_to_it(name, command):
    value = {"family": "EEE", "density": "poisson"}.get(name, OPTIONS[name].example)
    data = "notices" if name in ("density", "trials") else "iris"
    options = {"k": 3, "method": "kmeans", "start": "random", name: value}
    with pytest.raises(ValueError, match="k-means takes no") as in_python:
        emviz.fit(data, **options)
    with pytest.raises(ValueError, match="k-means takes no"):
        Session(data, **options)
    assert command(f"fit {data} {' '.join(as_flags(options))}")[2] == f"emviz: {in_python.value}\n"
    control = Session(data, k=3, method="kmeans").state.controls().get(name)
    assert not (control and control.applies)


@pytest.mark.parametrize(
    "options", [{"family": "EII"}, {"family": "full"}, {"density": "gaussian"}, {"fixed": []}]
)
def test_k_means_takes_what_it_does_anyway(options):
    plain = emviz.fit("iris", 3, method="kmeans")
    assert outcome(emviz.fit("iris", 3, method="kmeans", **options)) == outcome(plain)


def test_known_labels_alone_ask_for_basic_em_everywhere(drawn_by, tmp_path):
    rows = [f"{x},{label}" for x, label in zip([1, 2, 0, 9, 12, 11, 20, 22, 23], "a..b..c..", strict=True)]
    (tmp_path / "t.csv").write_text("\n".join(["x,kind", *rows]).replace(".", ""))
    expected = outcome(emviz.fit("t.csv", 3, known="kind"))
    assert outcome(drawn_by("plot", "t.csv", "--known", "kind")) == expected
    assert outcome(Session("t.csv", known="kind").state.run) == expected


@pytest.mark.parametrize("name", ["fit", "select", "page", "check"])
def test_the_help_names_every_density(name, command):
    about_density = command(f"{name} --help")[1].split("--density NAME")[1].split("--trials")[0]
    assert [density for density in DENSITIES if density not in about_density] == []


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_control_is_labelled_in_each_language_or_else_by_its_name(lang, monkeypatch):
    def labels():
        state = Session("iris", {"lang": lang}, k=2).state
        return {one["name"]: one["label"] for one in described(Feed(state), state)["controls"]}

    assert labels()["seed"] == CATALOGUES[lang]["control.seed"]
    monkeypatch.delitem(CATALOGUES[lang], "control.noise")
    assert labels()["noise"] == "noise"
