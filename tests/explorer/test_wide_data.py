"""The explorer on more columns than a tilted Σ may have."""

import numpy as np
import pytest

import emviz
from emviz import cli

BITS = np.random.default_rng(0).integers(0, 2, (60, 101))
WAITS = np.random.default_rng(0).exponential(size=(60, 101))
FITS = {
    "bernoulli": (BITS, {"density": "bernoulli"}),
    "poisson": (BITS, {"density": "poisson"}),
    "exponential": (WAITS, {"density": "exponential"}),
    "kmeans": (WAITS, {"method": "kmeans"}),
    "diag": (WAITS, {"family": "diag"}),
}


def move(explorer, **values):
    """Move some controls, and return the notice that is then shown."""
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer._state.notice.text


@pytest.mark.parametrize(("points", "options"), FITS.values(), ids=FITS)
def test_it_opens_on_the_fit(points, options):
    explorer = emviz.explore(points, k=2, **options)
    assert explorer.run.log_likelihood == emviz.fit(points, 2, **options).log_likelihood


@pytest.mark.parametrize(
    ("name", "change"), [("bernoulli", {"density": "gaussian"}), ("kmeans", {"method": "em"})]
)
def test_a_tilted_family_gets_a_notice_and_an_upright_one_a_fit(name, change):
    points, options = FITS[name]
    explorer = emviz.explore(points, k=2, **options)
    assert "the limit for VVV is 100" in move(explorer, **change)
    assert move(explorer, family="VVI") == ""
    assert "VVV" not in dict(explorer.controls["family"].options).values()


def test_the_data_menu_leads_away_and_back():
    explorer = emviz.explore(BITS, k=2, density="bernoulli")
    sources = dict(explorer.controls["data"].options)
    wide = explorer.controls["data"].value
    assert move(explorer, data=sources["faithful"]) == ""
    assert "the limit for VVV is 100" in move(explorer, data=wide)
    assert "the limit for VVV is 100" in move(explorer, x=50)  # a column that the run on screen lacks
    assert move(explorer, density="bernoulli") == ""
    assert explorer.run.mixture.d == 101


def test_a_page_is_written(tmp_path):
    np.savetxt(tmp_path / "wide.csv", BITS, fmt="%d", delimiter=",")
    page = tmp_path / "wide.html"
    options = ["-k", "3", "--density", "bernoulli", "--controls", "k,pointer,editor"]
    cli.main(["page", str(tmp_path / "wide.csv"), *options, "-o", str(page)])
    assert page.exists()


@pytest.mark.parametrize(("points", "options"), FITS.values(), ids=FITS)
def test_a_finished_run_gets_the_player(points, options):
    run = emviz.fit(points, 2, **options)
    assert emviz.explore(run).run is run


def test_a_mixture_gets_the_player():
    mixture = emviz.fit(WAITS, 2, family="diag").mixture
    assert emviz.explore(mixture).run.mixture.d == 101
