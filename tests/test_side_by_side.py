"""k-means, stochastic EM, several runs in one frame, and the named examples."""

from functools import cache

import numpy as np
import oracles
import pypdf
import pytest
from awkward import tilted
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose
from reading import assert_legible, assert_readable, part, pixels, run_of, telling_moments
from sklearn.cluster import KMeans

import emviz
from emviz import cli
from emviz.examples import EXAMPLES
from emviz.figures.camera import Camera
from emviz.figures.sheet import Sheet
from emviz.scene.contest import scene_of
from emviz.scene.layout import arrange
from emviz.scene.look import Look
from emviz.scene.timeline import timeline

example = cache(lambda name: list(emviz.example(name).values()))


@pytest.mark.parametrize("d", [1, 2, 5])
def test_kmeans_agrees_with_scikit_learn(d):
    points, _ = tilted(d, seed=d, apart=1.5)
    run = emviz.fit(points, start=points[:3], method="kmeans")
    for n in (1, 2, 3, 300):
        peer = KMeans(3, init=points[:3], n_init=1, max_iter=n, tol=0).fit(points)
        assert_allclose(run[min(2 * n, len(run) - 1)].mixture.means, peer.cluster_centers_, atol=1e-10)
    assert (run.labels == peer.labels_).all()
    assert (run.stop, run[-1].reassigned, run[-1].iteration) == ("converged", 0, peer.n_iter_)
    assert run.mixture.covariances[0, 0, 0] == pytest.approx(peer.inertia_ / points.size)


def test_stochastic_em_draws_its_labels_from_g():
    run, again, other = (emviz.fit("draws", 2, method="stochastic", max_iter=30, seed=s) for s in (0, 0, 1))
    assert run.log_likelihood == again.log_likelihood != other.log_likelihood
    assert (run[-1].iteration, run.stop, run.cut_short) == (30, "max_iter", False)
    drawn, g = run[-1].responsibilities, oracles.responsibilities(run.data.points, run[-2].mixture)
    assert set(drawn.ravel()) == {0, 1}
    assert_allclose(run.mixture.weights, drawn.mean(axis=0))
    for band in ((g[:, 0] > 0.1) & (g[:, 0] < 0.5), (g[:, 0] > 0.5) & (g[:, 0] < 0.9)):
        assert drawn[band, 0].mean() == pytest.approx(g[band, 0].mean(), abs=0.09)
    assert run[-1].reassigned == (drawn != run[-3].responsibilities).any(axis=1).mean() > 0
    assert_allclose(
        part(emviz.plot(run), "past", "reassigned").get_ydata()[:29], [s.reassigned for s in run[3::2]]
    )


CONTESTS = {
    "methods": lambda: [
        emviz.fit("tilted", 3, start="random", method=m, max_iter=12) for m in ("em", "kmeans", "stochastic")
    ],
    "rules": lambda: [run_of("article"), run_of("squared")],
    "mixed": lambda: [run_of("squared"), emviz.fit("article", 2)],
    "six families": lambda: [
        emviz.fit("iris", 3, family=f, max_iter=9) for f in ("EII", "VII", "EEE", "VEV", "EVV", "VVV")
    ],
    "1-D": lambda: example("collapse"),
}


@pytest.mark.parametrize("name", CONTESTS)
def test_runs_play_in_step_on_shared_axes(name, monkeypatch):
    runs = CONTESTS[name]()
    scene = scene_of(runs, Look())
    sheet, camera = Sheet(scene, arrange(scene)), Camera(scene, arrange(scene))
    steps = np.array([[own.step for _, own in scene.players(frame.moment)] for frame in timeline(scene)])
    assert (np.diff(steps, axis=0) >= 0).all()
    assert steps[-1].tolist() == [len(run) - 1 for run in runs]
    for moment in telling_moments(scene):
        assert_legible(sheet, moment, monkeypatch)
        camera.take(moment)
    assert (camera.take(scene.moment(-1)) == pixels(emviz.plot(runs))).all()
    limits = [ax.axis() for ax in sheet.figure.axes if ax.get_label().startswith("data")]
    assert_allclose(limits, [limits[0]] * len(runs))
    for n, run in enumerate(runs):
        assert part(sheet.show(scene.moment(-1)), f"past {n}").get_ydata()[-1] == run.log_likelihood
    assert len(set(scene.labels)) == len(runs)


def test_inks_are_matched():
    starts = [(0, 0), (5, 2), (9, -1)]
    runs = [emviz.fit("tilted", start=starts[n:] + starts[:n]) for n in (0, 1)]
    figure = emviz.plot(dict(zip(("one", "$two$"), runs, strict=True)))
    first, second = (part(figure, "points", f"data {n}") for n in (0, 1))
    assert (runs[0].labels != runs[1].labels).all()
    assert list(map(to_hex, first.get_facecolors())) == list(map(to_hex, second.get_facecolors()))
    assert part(figure, "label", "data 1").get_text() == "$two$"


def test_what_cannot_stand_side_by_side():
    with pytest.raises(ValueError, match="on the same data"):
        emviz.plot([run_of("faithful"), run_of("draws")])
    with pytest.raises(ValueError, match="6 runs can stand side by side"):
        emviz.animate([run_of("faithful")] * 7)
    with pytest.raises(ValueError, match="side by side, panels may have"):
        emviz.plot([run_of("faithful")] * 2, panels=["data", "weights"])


def test_slow():
    free, tied = example("slow")
    assert free[-1].iteration > 5 * tied[-1].iteration
    assert tied.bic > free.bic


@pytest.mark.parametrize("name", ["start", "local-optimum"])
def test_starts_end_on_different_peaks(name):
    *unlucky, best = runs = example(name)
    assert min(np.diff(sorted(run.log_likelihood for run in runs))) > 10
    for run in unlucky:
        onward = emviz.fit(run.data, start=run.mixture, delta=1e-9, max_iter=5000)
        assert onward.log_likelihood < run.log_likelihood + 0.1 < best.log_likelihood


def test_collapse():
    free, tied = example("collapse")
    assert (free[0].collapsed.any(), free[-1].collapsed.any(), tied[-1].collapsed.any()) == (
        False,
        True,
        False,
    )
    assert free.log_likelihood > emviz.fit("fifteen", 2).log_likelihood


def test_plateau():
    early, patient = example("plateau")
    assert early.stop == "converged"
    assert patient[len(early) - 1].log_likelihood == early.log_likelihood < patient.log_likelihood - 600


def test_wrong_k():
    few, many, right = example("wrong-k")
    assert many.log_likelihood > right.log_likelihood > few.log_likelihood
    assert right.bic == pytest.approx(emviz.select("article", range(1, 9), families="VVV").best.bic, abs=0.1)


def test_kmeans_fails_on_tilted_clusters():
    kmeans, em = example("kmeans")
    assert em.misclassified.mean() < 0.02
    assert min(kmeans.misclassified.mean(), emviz.fit(em.data, 2, method="kmeans").misclassified.mean()) > 0.3


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_legible(name, monkeypatch):
    assert_readable(emviz.plot(emviz.example(name), title=EXAMPLES[name].title), monkeypatch, whole=True)


def test_the_commands(tmp_path, capsys):
    cli.main(["example", "collapse", "-o", str(tmp_path / "a.html")])
    assert "remedy: one variance" in (tmp_path / "a.html").read_text("utf-8")
    cli.main(["plot", "tilted", "-k", "3", "--versus", "method=em,kmeans", "-o", str(tmp_path / "b.pdf")])
    assert "method = kmeans" in pypdf.PdfReader(tmp_path / "b.pdf").pages[0].extract_text()
    assert "no point reassigned" in capsys.readouterr().out
