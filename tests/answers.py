"""What each lesson states, with its numbers in braces, and how they are worked out after its last cell."""


def fitted(options):
    return f"emviz.fit('two-clusters', 2, start='article', {options})[-1].iteration"


def grown(options):
    return f"emviz.grow('article', {options}).mixture.k"


SEEDS = "[emviz.fit('article', 4, start='article', seed=n).log_likelihood for n in range(10)]"
NOTICES = "(r := [emviz.fit('notices', start=[1, 3], delta=d, max_iter=9999) for d in (1e-3, 1e-9)])"
IRISES = "emviz.fit('iris', 3, start='random', seed=n, known=share).misclassified.sum()"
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
        "gives {0.40} of it to coin 2": "run.mixture.predict_proba([7])[0, 1]",
        "at {0.66}: all {33} heads": "runs[2].mixture.means[0, 0] / 10, heads.sum()",
    },
    "basic-em": {
        "Here are {300} points": "len(data)",
        "it takes {23} iterations": fitted("delta=1e-3"),
        "it takes {37},": fitted("delta=1e-6"),
        "it stops after {2},": fitted("delta=0.18"),
        "{Nine} reach log L = {−1164.4}. Seed 9 converges too, but to {−1199.1}": (
            f"sum(np.array(ends := {SEEDS}) > -1164.5), max(ends), ends[9]"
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
        "B takes {25} iterations, and A {312}": (
            "*[one[-1].iteration for one in emviz.example('slow').values()][::-1]"
        ),
        "after {6} iterations A takes": "(ends := list(emviz.example('plateau').values()))[0][-1].iteration",
        "then gains {640}": "round(ends[1].log_likelihood - ends[0].log_likelihood, -1)",
        "{Three}, each of them converged": "len({round(r.bic) for r in emviz.example('start').values()})",
        "k = {8} has the highest log L": (
            "max(emviz.example('wrong-k').values(), key=lambda one: one.log_likelihood).mixture.k"
        ),
        "that prefers {4}": "max(emviz.example('wrong-k').values(), key=lambda one: one.bic).mixture.k",
    },
    "where-the-data-come-from": {
        "About {80}, which is 0.2 of 400, give or take {8}": (
            "np.mean(n := [(truth.sample(400, s).classes == 2).sum() for s in range(2000)]), np.std(n)"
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
        "stops at $k = {1}$, and at 0.9 it goes on to {6}": ", ".join(
            grown(f"rule='squared', R={R}") for R in (0.3, 0.9)
        ),
        "at 250 the run stops at $k = {3}$": grown("rule='squared', m0=250"),
        "{60}%: the share is": "round(100 * emviz.engine.low_density(points, truth, 0.6).mean(), -1)",
        "`squared` and `bic` stop at {4}": f"*{{{grown('R=R')} for R in (0.1, 0.6, 0.9)}}",
        "{8}, {3} and {1}. Squaring": (
            "*[emviz.grow(points[:1000], rule=r, max_k=8).mixture.k for r in ('article', 'squared', 'bic')]"
        ),
        "it sticks at {four}": "next(s.previous.k for s in emviz.grow(grid) if s.phase == 'search')",
        "jumps to {sixteen}": "emviz.grow(grid).mixture.k",
    },
    "your-own-data": {
        "{Two} columns and {240} rows": "len(explorer.run.data.columns), len(explorer.run.data)",
        "by $m \\ln {1000}$": "np.exp((other.log_likelihood - run.log_likelihood) / len(data))",
    },
    "beyond-gaussians": {
        "mean is {2.16} and the variance {2.60}": "(days := notices.best.data.points).mean(), days.var()",
        "{Two}: days with a low rate": "notices.best.mixture.k",
        "About {3000} in place of {13}": f"round({NOTICES}[1][-1].iteration, -2), r[0][-1].iteration",
        "from {1.39} and {2.77} to {1.26} and {2.66}": "*r[0].mixture.means[:, 0], *r[1].mixture.means[:, 0]",
        "{38} of the 2s go with the 3s": "digits.confusion()[0]['2']",
        "{−65.8} against {−71.5}": (
            "*[emviz.fit('fifteen', start=start, prior=prior).log_likelihood for prior in (False, True)]"
        ),
        "a weight of {0.15}": "robust.mixture.noise.weight",
        "{four} without labels, and {eight} with them": (
            f"*[sum({IRISES} < 10 for n in range(10)) for share in (None, 0.1)]"
        ),
        "its mean is at ({5.9}, {3.6})": "*ways['drop the rows'].mixture.means[1]",
        "EM puts the mean at ({6.7}, {4.2})": "*with_gaps.mixture.means[1]",
    },
}
