"""What each lesson states, with its numbers in braces, and how they are worked out after its last cell.

The claims stand in the lesson's order. `moved(n, R=0.3)` moves a control of the lesson's own explorer n,
counted from 0, and gives the run on screen. As for a student, the control then stays where it was put.
"""

# A cell that runs before the lesson's. Its cells last run backwards, so its first explorer ends up first.
STUDENT = """
import emviz

explorers = []
explored = []  # what each was given: data, a run or several

def _explore(data=None, *, _plain=emviz.explore, **options):
    explored.insert(0, data)
    explorers.insert(0, _plain(data, **options))
    return explorers[0]

def moved(n, **values):
    for name, value in values.items():
        control = explorers[n].controls[name]
        assert control.layout.display != "none", f"{name} is hidden"
        control.value = value
        assert control.value == value, f"{name} cannot reach {value}"
    return explorers[n].run

emviz.explore = _explore
"""

SEEDS = "[moved(2, seed=n).log_likelihood for n in range(10)]"
IRISES = "[emviz.fit('iris', 3, start='random', seed=n) for n in range(10)]"
RANKED = "{row['family']: row for row in three.ranking()}"

ANSWERS = {
    "two-coins": {
        "{24} in {30} tosses, so {0.80}. Coin 2 has {9} in 20, so {0.45}": (
            "by_coin_1 @ heads, 10 * by_coin_1.sum(), counted(by_coin_1), (1 - by_coin_1) @ heads, "
            "counted(1 - by_coin_1)"
        ),
        "{0.80}. Nine heads are {four} times": "(g := run[1].responsibilities[1, 0]), g / (1 - g)",
        "Further apart: {0.713} and {0.581}": "*run[2].mixture.means[:, 0] / 10",
        "ends at {0.797} and {0.520}": "*run.mixture.means[:, 0] / 10",
        "{0.797} and {0.520}. EM stays": "theta_1, theta_2",
        "gives {0.40} of it to coin 2": "run.mixture.predict_proba([7])[0, 1]",
        "at {0.66}: all {33} heads": "runs[2].mixture.means[0, 0] / 10, heads.sum()",
    },
    "basic-em": {
        "Here are {300} points": "len(data)",
        "it takes {23} iterations": "moved(1)[-1].iteration",
        "it takes {37},": "moved(1, delta=1e-6)[-1].iteration",
        "it stops after {2},": "moved(1, delta=0.18)[-1].iteration",
        "Put δ back to 0.001, and look at the chart of Δg: it lingers near {0.1}": (
            "np.median([s.delta_g for s in moved(1, delta=1e-3)[3:23:2]])"
        ),
        "{Nine} reach log L = {−1164.4}. Seed 9 converges too, but to {−1199.1}": (
            f"sum(np.array(ends := {SEEDS}) > -1164.5), max(ends), ends[9]"
        ),
        "with the seed still at {9}, it reaches {−1164.4}": (
            "explorers[2].controls['seed'].value, moved(2, start='best').log_likelihood"
        ),
    },
    "one-dimension": {
        "takes {93}% of it": "100 * g[4, 2]",
        "0.057 = {2.057}$": "g[:, 0].sum()",
        "/ 2.057 = {-2.70}$": "mu1[0]",
        "The result, {6.973} and {22.932}": "*recipe(*printed)[1]",
        "the right one is {6.913} and {22.630}": "*mended[2].mixture.means[:, 0]",
        "at log L = {−74.2}": "mended.log_likelihood",
        "and reaches {−71.06}": "best.log_likelihood",
    },
    "write-your-own": {"has {two} mistakes": "len(emviz.check(m_step=m_step).mistakes)"},
    "why-em-climbs": {
        "Which of these {three} tables": "len(tables)",
        "{Four}. One component must cover": "len({tuple(one.mixture.means[:, 0].round()) for one in runs})",
    },
    "when-em-fails": {
        "B takes {25} iterations, and A {312}": "*[one[-1].iteration for one in explored[0].values()][::-1]",
        "after {6} iterations A takes": "(ends := list(explored[1].values()))[0][-1].iteration",
        "then gains {640}": "round(ends[1].log_likelihood - ends[0].log_likelihood, -1)",
        "{Three}, each of them converged": "len({round(one.bic) for one in explored[2].values()})",
        "k = {8} has the highest": "max(explored[5].values(), key=lambda one: one.log_likelihood).mixture.k",
        "BIC prefers {4}": "max(explored[5].values(), key=lambda one: one.bic).mixture.k",
    },
    "where-the-data-come-from": {
        "About {80}, which is 0.2 of 400": (
            "np.mean(n := np.array([(truth.sample(400, s).classes == 2).sum() for s in range(2000)]))"
        ),
        "these samples have from {67} to {94}": "min(counts), max(counts)",
        " = {8}$. In the long run": "n.std()",
        "about {70}% of samples have from 72 to 88, and here {12} of the {20} do": (
            "round(100 * np.mean(abs(n - 80) <= 8), -1), sum(72 <= c <= 88 for c in counts), len(counts)"
        ),
        "Component {2} gets the first. Component {3} gets the second": "*run.mixture.predict(new) + 1",
        "that point is {1.00}": "run.mixture.predict_proba(new)[1].max()",
        "is about {−29}": "np.trunc(run.mixture.score_samples(new)[1])",
        "it is $k = {3}$, the truth": "selection.best.mixture.k",
    },
    "iris": {
        "need {44} parameters": f"{RANKED}['VVV']['parameters']",
        "{VVV}, which contains all the others, has the highest log L: {−180.2}": (
            "(top := max(three.ranking(), key=lambda row: row['log_likelihood']))['family'], "
            "top['log_likelihood']"
        ),
        "But {VEV} reaches {−186.1} with {6} parameters fewer": (
            "three.best.family, three.best.log_likelihood, 44 - three.best[-1].parameters"
        ),
        "VEV reaches {−186.1}": "moved(0, family='VEV').log_likelihood",
        "{Five} flowers are misclassified": "three.best.misclassified.sum()",
        "only {one} of them more than a 13%": (
            "(three.best.uncertainty[three.best.misclassified] > 0.13).sum()"
        ),
        "This fits {126} models": "len(everything.models)",
        "{Two}, by a hair: {−561.7} against {−562.6}": (
            "everything.best.mixture.k, everything.best.bic, three.best.bic"
        ),
    },
    "adding-components": {
        "{307} of the 400 points": "run[1].flagged",
        "has {253}, {222} and {21} points": "*[s.flagged for s in run if s.phase == 'flag'][1:]",
        "at $R = 0.3$ the run stops at $k = {1}$, and at 0.9 it goes on to {6}": (
            "*[moved(1, R=R).mixture.k for R in (0.3, 0.9)]"
        ),
        "with $R$ back at 0.6, at 250 the run stops at $k = {3}$": "moved(1, R=0.6, m0=250).mixture.k",
        "{60}%: the share is": "round(100 * emviz.engine.low_density(points, truth, 0.6).mean(), -1)",
        "the limit of {8}, with over {300} points flagged at every stage": (
            "moved(2).mixture.k, min(s.flagged for s in moved(2) if s.phase == 'flag') // 100 * 100"
        ),
        "`squared` and `bic` stop at {4}": "*{moved(2, rule=rule).mixture.k for rule in ('squared', 'bic')}",
        "`bic` still stops at {4} for $R$ from 0.1 to 0.9": "*{moved(2, R=R).mixture.k for R in (0.1, 0.9)}",
        "while `squared` goes from {1} to {6}": (
            "*[moved(2, rule='squared', R=R).mixture.k for R in (0.1, 0.9)]"
        ),
        "{8}, {3} and {1}. Squaring": (
            "*[emviz.grow(points[:1000], rule=r, max_k=8).mixture.k for r in ('article', 'squared', 'bic')]"
        ),
        "it sticks at {four}": "next(s.previous.k for s in explorers[3].run if s.phase == 'search')",
        "jumps to {sixteen}": "explorers[3].run.mixture.k",
    },
    "your-own-data": {
        "{Two} columns and {240} rows": "len(explorer.run.data.columns), len(explorer.run.data)",
        "by $m \\ln {1000}$": "np.exp((other.log_likelihood - run.log_likelihood) / len(data))",
    },
    "beyond-gaussians": {
        "mean is {2.16} and the variance {2.60}": "(days := notices.best.data.points).mean(), days.var()",
        "{Two}: days with a low rate": "notices.best.mixture.k",
        "About {3000} in place of {13}": (
            "round(slow[-1].iteration, -2), (quick := emviz.fit('notices', start=[1, 3]))[-1].iteration"
        ),
        "from {1.39} and {2.77} to {1.26} and {2.66}": "*quick.mixture.means[:, 0], *rates",
        "{38} of the 2s go with the 3s": "digits.confusion()[0]['2']",
        "{−65.8} against {−71.5}": (
            "*[emviz.fit('fifteen', start=start, prior=prior).log_likelihood for prior in (False, True)]"
        ),
        "a weight of {0.15}": "robust.mixture.noise.weight",
        "{four} without labels, and {eight} with them": (
            f"*[sum(one.misclassified.sum() < 10 for one in ten) for ten in ({IRISES}, fits)]"
        ),
        "its mean is at ({5.9}, {3.6})": "*ways['drop the rows'].mixture.means[1]",
        "EM puts the mean at ({6.7}, {4.2})": "*with_gaps.mixture.means[1]",
    },
}

# The words that a lesson teaches, which must outlive its folded answers.
TERMS = {
    "two-coins": ["responsibilities", "E-step", "M-step", "weights", "likelihood"],
    "basic-em": ["components", "log-likelihood", "responsibility", "local optimum"],
    "one-dimension": ["underflow", "log-sum-exp"],
    "why-em-climbs": ["lower bound", "ELBO", "Kullback–Leibler", "saddle"],
    "when-em-fails": ["local optimum", "saddle", "collapse", "BIC"],
    "where-the-data-come-from": ["hidden", "overfitting", "held-out", "training", "BIC", "AIC"],
    "iris": ["volume", "shape", "orientation", "BIC", "uncertainty"],
    "adding-components": ["contour", "BIC"],
    "beyond-gaussians": ["Poisson", "Bernoulli", "prior", "collapse"],
}
