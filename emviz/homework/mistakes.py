"""The usual mistakes in an E-step and an M-step, and how to tell each from its output."""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from ..engine import Mixture, m_step
from ..engine.arrays import Array

ADVICE = {
    "weights left out": "multiply each density by its weight wⱼ before dividing by the sum",
    "Σ for its inverse": "the exponent is −½ (x − μ)ᵀ Σ⁻¹ (x − μ), with the inverse of Σ",
    "½ left out": "the exponent has a factor of −½",
    "determinant left out": "divide each density by √det Σⱼ, which differs between components",
    "root left out": "divide by the square root of det Σⱼ",
    "tilt ignored": "use the whole of Σ, and not only its diagonal",
    "g not normalised": "divide each row by its sum over the components, so that it sums to 1",
    "g transposed": "return a row for each point and a column for each component",
    "logarithms returned": "return g itself, and not ln g",
    "hard labels": "share each point out, and do not give it wholly to one component",
    "underflow": "far from every mean each density is 0 as a float; work with logarithms, and subtract "
    "each row's largest before exp",
    "wrong shape": "g is (m, k); a Mixture has weights (k,), means (k, d) and covariances (k, d, d)",
    "weights not normalised": "wⱼ = Nⱼ / m, so that they sum to 1",
    "weights not updated": "they are fitted too: wⱼ = Nⱼ / m",
    "g² for g": "weigh each point by g once; scaling both factors of the product squares it",
    "N - 1": "maximum likelihood divides by Nⱼ; numpy.cov needs ddof=0",
    "m for N": "divide by the component's own Nⱼ = Σᵢ gᵢⱼ, and not by m",
    "division left out": "divide the sum by Nⱼ = Σᵢ gᵢⱼ",
    "g left out": "weigh each point by its responsibility gᵢⱼ",
    "mean not subtracted": "Σ is made of xᵢ − μⱼ, and not of xᵢ",
    "the old mean in Σ": "Σ is centred on some other point; work out the new μⱼ first, and use that",
}
IN_DENSITY = (
    "weights left out",
    "Σ for its inverse",
    "½ left out",
    "determinant left out",
    "root left out",
    "tilt ignored",
)


def agree(theirs: Array, ours: Array) -> bool:
    """Equal, but for rounding and a small constant added for safety."""
    return bool(np.allclose(theirs, ours, rtol=1e-5, atol=1e-5))


@np.errstate(all="ignore")  # mistakes made on purpose divide by zero
def in_e_step(g: Array, points: Array, mixture: Mixture) -> list[str]:
    """The mistakes that would give this g, of shape (m, k); none if no known ones would."""
    readings = {
        (): g,
        ("g not normalised",): g / g.sum(axis=1, keepdims=True),
        ("logarithms returned",): np.exp(g),
    }
    for count in range(3):
        for slips in combinations(IN_DENSITY if mixture.density.has_covariances else IN_DENSITY[:1], count):
            terms = _terms(points, mixture, slips)
            wrong = terms / terms.sum(axis=1, keepdims=True)
            for also, read in readings.items():
                if agree(read, wrong):
                    return [*slips, *also]
            if agree(g, terms / terms.sum(axis=0)) or agree(
                g, wrong / wrong.sum(axis=0)
            ):  # along the wrong axis
                return [*slips, "g not normalised"]
            if agree(g, np.eye(mixture.k)[wrong.argmax(axis=1)]):
                return [*slips, "hard labels"]
    return []


def in_m_step(theirs: Mixture, points: Array, g: Array) -> list[str]:
    """The mistakes that would give this mixture."""
    right, m, N = m_step(points, g, theirs.density), len(points), g.sum(axis=0)
    found = []
    if not agree(theirs.weights, right.weights):
        found += _matching(
            theirs.weights,
            {
                "weights not normalised": [N],
                "weights not updated": [np.full_like(N, 1 / len(N))],
                "g² for g": [(g**2).mean(axis=0)],
            },
        )

    def wrong_means(sums: Array, squared: Array, plain: Array) -> dict[str, list[Array]]:
        """What the usual slips make of Σᵢ gᵢⱼ tᵢⱼ / Nⱼ, given the sums of g t, g² t and t."""
        n, n2 = (total.reshape(-1, *[1] * (sums.ndim - 1)) for total in (N, (g**2).sum(axis=0)))
        return {
            "N - 1": [sums / (n - 1), sums / (n - n2 / n)],
            "g² for g": [squared / n, squared / n2],
            "m for N": [sums / m],
            "division left out": [sums],
            "g left out": [plain / m, plain / n],
        }

    if not agree(theirs.means, right.means):
        return found + _matching(
            theirs.means, wrong_means(g.T @ points, (g**2).T @ points, np.ones_like(g).T @ points)
        )
    if not agree(theirs.covariances, right.covariances):
        offsets = points[:, None] - right.means
        products = offsets[..., :, None] * offsets[..., None, :]
        candidates = wrong_means(*(np.einsum("ij,ijab->jab", g**power, products) for power in (1, 2, 0)))
        candidates["tilt ignored"] = [right.covariances * np.eye(right.d)]
        candidates["mean not subtracted"] = [
            right.covariances + right.means[:, :, None] * right.means[:, None]
        ]
        otherwise = ["the old mean in Σ"] if _off_centre(theirs, right) else []
        found += _matching(theirs.covariances, candidates) or otherwise
    return found


def _off_centre(theirs: Mixture, right: Mixture) -> bool:
    """Centred on μ + v, a covariance is too large by v vᵀ, which has one eigenvalue that is not 0."""
    excess = np.linalg.eigvalsh(np.nan_to_num(theirs.covariances) - right.covariances)
    return bool(np.abs(excess[:, :-1]).max() < 1e-5 * max(1, float(excess.max())) and excess.max() > 0)


def _matching(theirs: Array, candidates: dict[str, list[Array]]) -> list[str]:
    return [name for name, outcomes in candidates.items() if any(agree(theirs, one) for one in outcomes)][:1]


def _terms(points: Array, mixture: Mixture, slips: Collection[str]) -> Array:
    """wⱼ φ(xᵢ; θⱼ) with some mistakes made on purpose, up to a constant."""
    weights = 1 if "weights left out" in slips else mixture.weights
    if not mixture.density.has_covariances:
        return weights * np.exp(mixture.density.log_phi(points, mixture.means, mixture.covariances))
    sigma = mixture.covariances * (np.eye(mixture.d) if "tilt ignored" in slips else 1)
    offsets = points[:, None] - mixture.means
    middle = sigma if "Σ for its inverse" in slips else np.linalg.inv(sigma)
    exponent = -np.einsum("ija,jab,ijb->ij", offsets, middle, offsets) / (1 if "½ left out" in slips else 2)
    power = 0 if "determinant left out" in slips else 1 if "root left out" in slips else 0.5
    return weights * np.exp(exponent) / np.linalg.det(sigma) ** power
