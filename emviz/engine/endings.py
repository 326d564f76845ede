"""Why a run ended, in words."""

from .methods import METHODS
from .run import Run


def why_stopped(run: Run) -> str:
    """Why a run ended."""
    end, settings = run[-1], run.settings
    limit = "its limit" if end.k == settings.max_k else "the number of distinct points"
    reasons = {
        "converged": f"converged, with Δg ≤ δ = {settings.delta:g} at iteration {end.iteration}",
        "max_iter": f"not converged after the limit of {settings.max_iter} iterations",
        "m0": f"U has {end.flagged} points, fewer than m₀ = {settings.m0}",
        "bic": "of the other fits that were tried, none is better by BIC",
        "max_k": f"k has reached {limit}",
    }
    reasons["error"] = f"{run.error}, in iteration {end.iteration + (end.phase != 'E')}"
    if METHODS[settings.method].hard:
        reasons["converged"] = f"converged, with no point reassigned at iteration {end.iteration}"
    if METHODS[settings.method].random:
        reasons["max_iter"] = f"stochastic EM has made its {settings.max_iter} draws"
    if run.cut_short and run.stop != "max_iter":
        return f"{reasons[run.stop or '']}; this fit had not converged after {settings.max_iter} iterations"
    return reasons[run.stop or ""]
