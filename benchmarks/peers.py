"""The usual way to draw a step of EM: clear, then scatter, contours, ellipses and a trace, with pyplot."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Ellipse
from scipy.stats import multivariate_normal


def new_figure():
    return plt.subplots(1, 2, figsize=(12.8, 7.2), dpi=100, width_ratios=(2, 1))


def redraw(axes, run, step):
    left, right = axes
    left.clear()
    right.clear()
    points, mixture = run.data.points, run[step].mixture
    parts = list(zip(mixture.weights, mixture.means, mixture.covariances, strict=True))
    x, y = np.meshgrid(*np.linspace(points.min(axis=0) - 1, points.max(axis=0) + 1, 100).T)
    grid = np.dstack([x, y])
    left.contourf(
        x, y, sum(w * multivariate_normal(mu, sigma).pdf(grid) for w, mu, sigma in parts), cmap="Greys"
    )
    terms = np.array([w * multivariate_normal(mu, sigma).pdf(points) for w, mu, sigma in parts])
    left.scatter(*points.T, c=terms.T @ plt.cm.tab10(range(len(parts)))[:, :3] / terms.sum(axis=0)[:, None])
    for j, (_, mu, sigma) in enumerate(parts):
        variances, vectors = np.linalg.eigh(sigma)
        angle = np.degrees(np.arctan2(vectors[1, 0], vectors[0, 0]))
        left.add_patch(Ellipse(mu, *2 * 2.448 * np.sqrt(variances), angle=angle, fill=False, color=f"C{j}"))
    left.set(title=f"step {step}", xlabel="x", ylabel="y")
    right.semilogy([s.delta_g for s in run[: step + 1] if s.delta_g] or [1])
    right.set(title="Δg", xlabel="iteration")
