"""A refusal that needs no fit comes before the fit."""

import numpy as np
import pytest

import emviz
from emviz import limits
from emviz.engine import Snapshot
from emviz.fitting.search.multistart import Multistart


class FitBegunError(Exception):
    pass


@pytest.fixture(autouse=True)
def no_fitting(monkeypatch, tmp_path):
    """A search, or the first E-step of a run, ends the test. The folder has some files."""
    then = Snapshot.then

    def stop(*_, **__):
        raise FitBegunError

    monkeypatch.setattr(Multistart, "__init__", stop)
    monkeypatch.setattr(
        Snapshot, "then", lambda self, phase, **more: stop() if phase == "E" else then(self, phase, **more)
    )
    monkeypatch.setattr(limits, "PLOT_POINTS", 1000)
    (tmp_path / "other.csv").write_text("a,b\n1,2\n3,4\n5,7\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit iris -k 3 --family E", "is for one dimension"),
        ("fit notices --prior", "has no prior"),
        ("fit faithful --held-out other.csv", "the held-out points have"),
        ("select faithful --criterion held_out", "needs points to judge by"),
        ("select faithful --families VVV,XYZ", "unknown family"),
        # Panels
        ("plot faithful -k 2 --panels classes", "needs data with up to"),
        ("plot faithful --panels held_out", "needs held-out points"),
        ("plot faithful --panels log_posterior", "needs a prior"),
        ("animate faithful --panels picture", "needs a picture"),
        ("animate notices --panels regions", "is for Gaussians"),
        ("plot galaxies --panels surface", "stands over two columns"),
        ("plot iris --panels uncertainty --dims 0", "name two in dims"),
        ("plot draws -k 2 --panels bound", "take up to 1,000 points"),
        ("plot faithful --panels landscape", "needs runs of basic EM"),
        ("plot faithful -k 2 --panels landscape --over mean1,mean3", "from 1 to 2, not 3"),
        ("plot coins --panels landscape --over mean1,sigma1", "σ follows from the mean"),
        ("plot iris -k 8 --panels data,weights,means,classes,bound", "do not all fit"),
        ("plot iris -k 20 --panels data,classes", "no room for so many"),
        ("plot faithful --truth", "truth needs"),
        (f"plot galaxies --start {','.join(map(str, range(10, 31)))}", "can show 20 components"),
        # Steps
        ("plot faithful -k 2 --max-iter 5 --step 40", "12 steps at most"),
        ("plot faithful --rule squared --max-k 2 --max-iter 5 --step 0,-40", "24 steps at most"),
        ("plot faithful --step 0,1 --panels weights", "a storyboard shows"),
        ("plot iris --step 0,1 --dims all", "a storyboard shows"),
        # Several runs
        ("plot faithful -k 2 --versus family=VVV,XYZ", "unknown family"),
        ("animate fifteen --versus k=2,16", "only 15 distinct points"),
        ("animate faithful --versus R=0.5,2", "R must be"),
        ("animate faithful -k 2 --prior --versus method=em,kmeans", "k-means takes no prior"),
        ("animate faithful --versus k=1,2,3,4,5,6,7", "6 runs can stand side by side"),
        ("animate coins --versus method=em,kmeans", "with one density"),
        ("plot faithful -k 2 --step 1 --iteration 1", "give one of them"),
        ("plot faithful -k 2 --iteration 5000", "iteration must be within"),
        ("animate faithful --versus k=2,3 --panels weights", "side by side, panels may"),
        ("animate faithful --versus k=2,3 --panels landscape", "with one k"),
        ("plot faithful --versus k=2,3 --step 0,1", "a frame of their own"),
        ("example slow --panels classes", "side by side, panels may"),
        ("example slow --dims 0,5", "no column '5'"),
        # A story
        ("animate faithful --story --panels bic", "has not been fitted"),
        ("animate faithful --story --dims 0,5", "no column '5'"),
        ("animate faithful -k 21 --story", "can show 20 components"),
        # A selection
        ("select faithful -o s.png --panels data,bic", "panel of a Selection"),
        ("select faithful -o s.png --panels held_out", "give held_out to select"),
        ("select notices -o s.png --panels families", "only Gaussians"),
        ("select iris -o s.png --dims all", "at most two dims"),
        ("select faithful -o s.gif --panels classes", "needs data with up to"),
        ("select faithful -k 1-3 -o s.gif --panels landscape --over mean1,mean4", "from 1 to 3, not 4"),
        ("select faithful -k 21-22 -o s.gif", "can show 20 components"),
        # A page
        ("page faithful --panels classes", "needs data with up to"),
        ("page faithful -k 2 --step 5000", "1002 steps at most"),
        ("page iris --known 0.1 --dims 0,9", "no column '9'"),
    ],
)
def test_a_command_refuses_before_any_fit(command, line, message):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"panels": "held_out"}, "needs held-out points"),
        ({"start": [(2, 50), (4, 80)], "panels": "flagged"}, "only a sequential run"),
        ({"k": 2, "panels": "landscape", "over": ["mean 1", "size 2"]}, "cannot read 'size 2'"),
        ({"truth": True}, "truth needs"),
        ({"step": 1.5}, "step must be a whole number"),
    ],
)
def test_the_explorer_refuses_before_any_fit(options, message):
    with pytest.raises(ValueError, match=message):
        emviz.explore("faithful", **options)


def test_too_many_points_for_a_page_are_refused_before_any_fit(command, tmp_path):
    np.save(tmp_path / "many.npy", np.random.default_rng(0).normal(size=(200_000, 2)))
    assert "a page is at most 3 MB" in command("page many.npy")[2]


@pytest.mark.parametrize(
    "line",
    [
        "fit faithful --rule squared",
        "plot faithful -k 2 --start article --max-iter 5 --step 10",
        "plot faithful --step 99999",
        "animate faithful --story",
        "select faithful -k 1-3 -o s.gif --panels landscape --over mean1,mean3",
        "select faithful -k 20-22 -o s.png --panels families",
        "page faithful",
    ],
)
def test_what_some_fit_could_give_is_not_refused(command, line):
    with pytest.raises(FitBegunError):
        command(line)
