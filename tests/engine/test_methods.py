"""k-means and stochastic EM."""

import oracles
import pytest
from awkward import tilted
from numpy.testing import assert_allclose
from reading import frame
from sklearn.cluster import KMeans

import emviz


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
    assert_allclose(frame(run).lines("past", "reassigned")[0][:29, 1], [s.reassigned for s in run[3::2]])
