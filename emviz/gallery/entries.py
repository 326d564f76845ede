"""Every picture of the gallery. An entry's call is Python, which is both shown and run."""

from typing import Any, NamedTuple

from ..examples import EXAMPLES


class Entry(NamedTuple):
    file: str
    heading: str
    notice: str
    call: str  # an expression that gives a figure, an animation or a worksheet

    @property
    def page(self) -> str | None:
        """Of a worksheet, the name under which it is also saved as a web page."""
        return self.file.replace(".md", ".html") if self.file.endswith(".md") else None


class Section(NamedTuple):
    heading: str
    about: str
    setup: str  # statements that its entries share
    entries: tuple[Entry, ...]


FITTED = (
    "One Gaussian is stretched over all four clusters.",
    "The left pair of clusters has parted from the right pair.",
    "The two tight clusters have a component each, and the third covers both wide ones.",
    "Each cluster has its own component.",
)
FLAGGED = (
    "Everything outside one contour is in U.",
    "R has been squared, so the threshold is lower; most points are still below it.",
    "U is now mostly the two wide clusters, where the next component will go.",
    "Only the outskirts are left. U is smaller than m₀, and the run stops.",
)
CHANGE = (
    "The new component starts on top of the old one, so Δg grows before it falls.",
    "Each hump is a moment at which points change hands.",
    "Near the end the line is straight: Δg shrinks by the same factor in each iteration.",
)

FAILURES = {
    "slow": "Both runs climb the same hill. With leaps it takes under a tenth of the iterations.",
    "start": "Three components for four clusters: each run has converged, and no two agree.",
    "local-optimum": "Two components share one cluster, and one is left for two.",
    "collapse": "The spike has the higher log L, and describes nothing.",
    "plateau": "The second run has the same start, and more patience.",
    "wrong-k": "k = 8 has the highest log L, and k = 4 the highest BIC.",
    "kmeans": "The boundary lies half-way between the means, whatever the tilt.",
    "outliers": "The grey crosses belong to a uniform component, which frees the Gaussians.",
    "missing": "The dotted ellipses are the truth. Only EM, which fills each gap from its x, finds them.",
}


def _keywords(look: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}".replace("'", '"') for name, value in look.items())


SECTIONS = (
    Section(
        "Borisov's article: basic EM",
        "The figures of [Evgeny Borisov's article](http://mechanoid.su), under its own numbers. It has no "
        "figure 6. The points are a seeded look-alike of his, not his data.",
        'basic = emviz.fit("two-clusters", 2, start="article", seed=1)',
        (
            Entry(
                "figure-01.png",
                "Figure 1. The Gaussian density",
                "Every level of this hill is an ellipse. The other pictures look down on it.",
                'emviz.plot(emviz.fit("article", 1), panels="surface", title="The Gaussian density")',
            ),
            Entry(
                "figure-02.png",
                "Figure 2. The first state",
                "One mean is the data's own and the other is random. Both covariances are the data's.",
                "emviz.plot(basic, 0)",
            ),
            Entry(
                "figure-03.png",
                "Figure 3. The result",
                "Only points between the clusters stay purple.",
                "emviz.plot(basic)",
            ),
            Entry(
                "figure-04.png",
                "Figure 4. The change in g",
                "Δg need not fall in each iteration, although log L must rise.",
                'emviz.plot(basic, panels="delta_g")',
            ),
            Entry(
                "figure-05.gif",
                "Figure 5. The animation",
                "E changes only colours, and M only shapes.",
                "emviz.animate(basic)",
            ),
        ),
    ),
    Section(
        "Borisov's article: adding components",
        "One run, with R squared after each addition and m₀ = m / 3, again on look-alike points.",
        'run = emviz.grow("article", rule="squared", R=0.6, m0=400 // 3)',
        (
            *(
                Entry(
                    f"figure-{6 + k:02}.png",
                    f"Figure {6 + k}. The mixture at k = {k}",
                    notice,
                    f'emviz.plot(run, run.find(k={k}, phase="flag") - 1, title="The fit at k = {k}")',
                )
                for k, notice in enumerate(FITTED, 1)
            ),
            *(
                Entry(
                    f"figure-{10 + k}.png",
                    f"Figure {10 + k}. U at k = {k}",
                    notice,
                    f'emviz.plot(run, run.find(k={k}, phase="flag"))',
                )
                for k, notice in enumerate(FLAGGED, 1)
            ),
            *(
                Entry(
                    f"figure-{13 + k}.png",
                    f"Figure {13 + k}. The change in g at k = {k}",
                    notice,
                    f'emviz.plot(run.stage({k - 1}), panels="delta_g", title="Δg at k = {k}")',
                )
                for k, notice in enumerate(CHANGE, 2)
            ),
            Entry(
                "sequential.gif",
                "The whole run",
                "Flag, add, settle, and look again.",
                "emviz.animate(run, opening=True)",
            ),
        ),
    ),
    Section(
        "The article on EM in R",
        "The three examples of «EM演算法原理以及高斯混合模型實踐». "
        "The 5000 draws are our own, from its mixture.",
        'iris = emviz.select("iris", k=3)',
        (
            Entry(
                "histogram.png",
                "5000 draws",
                "The fit gives back 0.6 N(−2, 2²) + 0.4 N(3, 1²), to within sampling error.",
                'emviz.plot(emviz.fit("draws", 2))',
            ),
            Entry(
                "fifteen-points.png",
                "15 points",
                "The two negative points get a component to themselves.",
                'emviz.plot(emviz.fit("fifteen", 2))',
            ),
            Entry(
                "iris.png",
                "Iris, classified",
                "Five versicolor flowers are taken for virginica, as in mclust.",
                'emviz.plot(iris.best, panels=["classification", "weights", "classes"], dims=[2, 3])',
            ),
            Entry(
                "iris-pairs.png",
                "Iris, in every pair",
                "One fit, and six shadows of it.",
                'emviz.plot(iris.best, dims="all", panels="data")',
            ),
        ),
    ),
    Section(
        "Models",
        "What the covariances may have in common, and how to choose.",
        "",
        (
            Entry(
                "families.png",
                "The 14 covariance families",
                "The same points each time. Only the constraint on Σ differs.",
                'emviz.plot(emviz.select("tilted", k=3), panels="families")',
            ),
            Entry(
                "bic.png",
                "BIC on iris",
                "Round and upright families need more components.",
                'emviz.plot(emviz.select("iris"))',
            ),
        ),
    ),
    Section(
        "Before and after the iterations",
        "Where the data come from, and what a fit is for.",
        'truth = emviz.load("tilted").truth\nsample = truth.sample(120, seed=1)\n'
        'by_k = emviz.select(truth.sample(300), families="VVV", held_out=0.5, criterion="held_out")',
        (
            Entry(
                "story.gif",
                "A mixture makes its points",
                "Pick a component, draw a point, and again. Then the colours go.",
                "emviz.animate(truth)",
            ),
            Entry(
                "truth.png",
                "A fit over the truth",
                "From 120 points, the fit comes near the dotted truth but not onto it.",
                "emviz.plot(emviz.fit(sample, 3), truth=True)",
            ),
            Entry(
                "regions.png",
                "Where each component wins",
                "The boundaries are curved, and the widest component wins again far away.",
                'emviz.plot(emviz.fit("tilted", 3), panels="regions")',
            ),
            Entry(
                "held-out.png",
                "Overfitting, by iteration",
                "Eight components fit their 60 points ever better, and soon the other 60 worse.",
                'emviz.plot(emviz.fit(sample, 8, start="article", held_out=0.5))',
            ),
            Entry(
                "held-out-by-k.png",
                "Overfitting, by k",
                "The training value goes on rising. The held-out value is highest at the true k.",
                "emviz.plot(by_k)",
            ),
            Entry(
                "cells.png",
                "k-means",
                "Each point goes to the nearest mean, and both steps lower J.",
                'emviz.plot(emviz.fit("article", 4, method="kmeans", start="random"))',
            ),
            Entry(
                "photo.png",
                "A picture as data",
                "Each pixel is a point in the space of colours. Photograph: danielbuechele, CC BY 2.0.",
                'emviz.plot(emviz.fit("photo", 6))',
            ),
            Entry(
                "what-R-does.png",
                "What R does",
                "A higher R flags more points, so more components come before U is smaller than m₀.",
                'emviz.plot([emviz.grow("article", rule="squared", R=R) for R in (0.3, 0.6, 0.9)])',
            ),
        ),
    ),
    Section(
        "Beyond the plain Gaussian",
        "The same loop, with another density, a prior, or a few known labels.",
        'coins = emviz.fit("coins", start=[6, 5], fixed="weights")\n'
        'waits = emviz.Mixture([0.6, 0.4], [1.5, 12], density="exponential").sample(600)\n'
        "chances = [[0.9] * 4 + [0.1] * 4, [0.1] * 4 + [0.8] * 4, [0.9, 0.1] * 4]\n"
        'answers = emviz.Mixture([0.5, 0.3, 0.2], chances, density="bernoulli").sample(300)',
        (
            Entry(
                "coins.png",
                "Two coins",
                "Do and Batzoglou's first E-step. Each coin gets its share of every round.",
                "emviz.plot(coins, 1)",
            ),
            Entry(
                "notices.png",
                "Counts",
                "Two Poisson components fit the death notices of three years.",
                'emviz.plot(emviz.fit("notices", start=[1, 3]))',
            ),
            Entry(
                "waits.png",
                "Waiting times",
                "Short waits and long ones, as two exponential components.",
                "emviz.plot(emviz.fit(waits, 2))",
            ),
            Entry(
                "digits.gif",
                "Digits emerge from noise",
                "Each mean is an image, as in Bishop's figure 9.10. Digits: Alpaydin and Kaynak, CC BY 4.0.",
                'emviz.animate(emviz.fit("digits", 3))',
            ),
            Entry(
                "strips.png",
                "Answers of yes and no",
                "Where the columns are no image, each mean is a strip of probabilities.",
                "emviz.plot(emviz.fit(answers, 3))",
            ),
            Entry(
                "prior.png",
                "A prior",
                "EM now climbs the log posterior, and no component can collapse.",
                'emviz.plot(emviz.fit("faithful", 6, start="random", prior=True))',
            ),
            Entry(
                "known.png",
                "A few known labels",
                "The points with dark rims never change colour.",
                'emviz.plot(emviz.fit("iris", known=0.06, start="random"), dims=[2, 3])',
            ),
        ),
    ),
    Section(
        "Why it climbs",
        "Both panels are computed from real runs.",
        'waits = emviz.load("faithful", columns="waiting")\n'
        "starts = [[a, b] for a in (45.0, 68.0, 95.0) for b in (42.0, 74.0, 92.0)]",
        (
            Entry(
                "bound.png",
                "The bound",
                "Each bound touches log L where the last one peaked, and M goes to its top.",
                'emviz.plot(emviz.fit("faithful", 2, start="article"), 4, panels=["data", "bound"])',
            ),
            Entry(
                "landscape.png",
                "The landscape",
                "Every start reaches the same fit, or its twin across the diagonal.",
                'emviz.plot([emviz.fit(waits, start=s, delta=1e-5) for s in starts], panels="landscape")',
            ),
        ),
    ),
    Section(
        "Missing values",
        "With `missing=True` a row keeps the values that it has, and the E-step fills in the rest.",
        'with_gaps = emviz.fit("gaps", start=[[1, 4], [7, 2]], missing=True)\n'
        'halves = emviz.load("digits").points.copy()\n'
        'halves[::3, 32:] = float("nan")',
        (
            Entry(
                "missing.gif",
                "Points that lack their y",
                "Each is a tick on the x axis, and slides up to where the mixture expects it.",
                "emviz.animate(with_gaps, opening=True, size=(800, 450), speed=1.5)",
            ),
            Entry(
                "missing-digits.png",
                "The hidden half of a digit",
                "The top half says which digit it is, and that digit's mean fills in the rest.",
                'emviz.plot(emviz.fit(halves, 3, density="bernoulli", missing=True))',
            ),
        ),
    ),
    Section(
        "Where it fails",
        "The remedy is always the last run. `python -m emviz example NAME` animates any of these.",
        "",
        tuple(
            Entry(
                f"example-{name}.png",
                EXAMPLES[name].title,
                notice,
                f'emviz.plot(emviz.example("{name}"), {_keywords(EXAMPLES[name].look)})',
            )
            for name, notice in FAILURES.items()
        ),
    ),
    Section(
        "Other steps",
        "The same renderer shows EM's relatives, and a student's own code.",
        'names = ("em", "kmeans", "stochastic")\n'
        'methods = [emviz.fit("tilted", 3, method=name, max_iter=30) for name in names]\n\n\n'
        "def without_weights(points, mixture):\n"
        "    return emviz.e_step(points, emviz.Mixture([1, 1, 1], mixture.means, mixture.covariances))",
        (
            Entry(
                "methods.png",
                "Three methods",
                "k-means keeps to straight boundaries. Stochastic EM ends much where EM does.",
                "emviz.plot(methods)",
            ),
            Entry(
                "own-steps.png",
                "An E-step with a bug",
                "The fit looks fine. The triangles, where log L falls, give it away.",
                'emviz.plot(emviz.fit("galaxies", start=[10.0, 20, 30], e_step=without_weights))',
            ),
        ),
    ),
    Section(
        "By hand",
        "The seven points of Mathematics for Machine Learning, chapter 11, with its start and letters.",
        'book = emviz.fit("textbook", start=[-4, 0, 8], variances=[1, 0.2, 3], tol=1e-3)',
        (
            Entry(
                "textbook.png",
                "The textbook's example",
                "The first iteration gains nearly all: log L goes from −28.3 to −14.4.",
                'emviz.plot(book, iteration=1, notation="mml")',
            ),
            Entry(
                "responsibilities.png",
                "The table on a slide",
                "Bayes' rule for each numbered point, and the sums from which the M-step goes on.",
                'emviz.plot(book, 2, panels=["data", "responsibilities"], notation="mml")',
            ),
            Entry(
                "worksheet.md",
                "A worksheet",
                "The same iteration, written out. With `answers=False` it has blanks.",
                'emviz.worksheet(book, notation="mml")',
            ),
        ),
    ),
    Section(
        "For your deck",
        "Any picture can change its theme, language, size and panels.",
        "guess = emviz.Mixture([0.5, 0.5], [(2.4, 78), (4.2, 62)], [[[0.12, 0], [0, 25]]] * 2)\n"
        'geyser = emviz.fit("faithful", start=guess)',
        (
            Entry(
                "storyboard.png",
                "A storyboard",
                "Chosen steps, on the same axes.",
                'emviz.plot(geyser, ["data", 0, 1, 2, 8, -1], theme="print")',
            ),
            Entry(
                "bishop.png",
                "In Bishop's letters",
                "γ, π, N and K take the place of g, w, m and k.",
                'emviz.plot(geyser, 4, notation="bishop")',
            ),
            Entry(
                "dark.png",
                "Dark, in Russian",
                "The translations are model-written.",
                'emviz.plot(geyser, 6, theme="dark", lang="ru")',
            ),
        ),
    ),
)
