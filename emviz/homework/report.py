"""What `check` has found, as text and as HTML."""

from dataclasses import dataclass
from html import escape

ADVICE = {
    "weights left out": "multiply each density by its weight wⱼ before dividing by the sum",
    "Σ for its inverse": "the exponent is −½ (x − μ)ᵀ Σ⁻¹ (x − μ), with the inverse of Σ",
    "½ left out": "the exponent has a factor of −½",
    "determinant left out": "divide each density by √det Σⱼ, which differs between components",
    "root left out": "divide by the square root of det Σⱼ",
    "det for ln det": "among logarithms the determinant is one too: −½ ln det Σⱼ",
    "minus sign lost": "the exponent is −½ (x − μ)ᵀ Σ⁻¹ (x − μ), and φ is divided by √det Σ; so in ln φ "
    "both terms have a minus",
    "σ and σ² confused": "covariances holds the variances σ², and scipy's norm takes their roots",
    "exp left out": "φ is e to the power of the exponent; take exp before dividing by the sum",
    "w * logpdf": "the logarithm of w φ is ln w + ln φ",
    "w + logpdf": "take the logarithm of the weight too: ln w + ln φ",
    "tilt ignored": "use the whole of Σ, and not only its diagonal",
    "g not normalised": "divide each row by its sum over the components (axis=1), so that it sums to 1",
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
    "x @ x.T for the outer product": "on a flat array .T does nothing, so that is one number; use "
    "np.outer(x, x), or for rows of offsets X.T @ X",
    "np.cov without weights": "each point counts by its responsibility: give aweights=g[:, j] and ddof=0",
    "sum not reset": "each sum still holds the ones before it; set it to 0 inside the loop",
    "θ for the mean": "a binomial component's mean is its expected count, trials × θ",
    "emviz's own step": "write the formulas yourself",
    "a ridge on Σ": "a small constant on the diagonal guards against a singular Σ, but is no part of EM",
    "only two dimensions": "take d from the points' shape, and use no formula for 2 by 2 matrices",
    "lost digits": "far from the origin, subtract the mean before you multiply, and keep to float64",
    "division by d left out": "a spherical variance is the mean of the diagonal of Σ, and not its sum",
    "a constant on all of Σ": "a ridge goes on the diagonal alone: multiply it by np.eye(d)",
    "points changed in place": "`x -= mean` changes the points for the next component; write x = x - mean",
    "another mean in Σ": "centre each Σⱼ on that component's own mean μⱼ",
    "the old mean in Σ": "Σ is centred on some other point; work out the new μⱼ first, and use that",
    "the mean for the sum": "log L is the sum of ln p(xᵢ) over the points, and not their mean",
    "the sum inside the logarithm": "take the logarithm of each p(xᵢ) first, and then sum over the points",
    "the logarithm inside the sum": "sum wⱼ φ over the components first, and then take the logarithm",
    "Q for log L": "log L has no g in it: it is Σᵢ ln Σⱼ wⱼ φ(xᵢ; θⱼ)",
    "logarithm left out": "sum ln p(xᵢ), and not p(xᵢ)",
    "another base": "log L takes natural logarithms: np.log",
    "a fixed limit": "look for a floor, a cap or a small constant",
    "integer points": "an array that is made like the points cuts fractions off; give it dtype=float",
    "−log L for log L": "return log L itself, which EM raises",
    "a constant left out": "a factor such as (2π)^(−d/2) cancels in g, but belongs in log L",
    "a pair for a number": "np.linalg.slogdet gives a pair, the sign and ln det; take slogdet(Σ)[1]",
    "the sign for ln det": "the first of slogdet's two results is the sign; ln det is the second",
    "* for @": "* multiplies entry by entry; the product of matrices and vectors is @",
}
WHEN = {  # how each weakness is stated that is only advice, unless `strict` fails it
    "underflow": "It is right on ordinary points, but not safe from underflow",
    "a ridge on Σ": "It adds a ridge to Σ",
    "only two dimensions": "It works only in two dimensions",
    "lost digits": "It loses digits on data far from the origin",
    "a fixed limit": "It goes wrong in other units, or where a component is rare",
    "integer points": "It goes wrong where the points are integers",
}


@dataclass(frozen=True)
class Finding:
    """How one step fared. It has passed if there is no `difference`."""

    step: str
    difference: str = ""
    mistakes: tuple[str, ...] = ()
    lead: tuple[str, ...] = ()  # lines: a small case that shows the fault, or the frames of an exception
    advice: tuple[str, ...] = ()
    reading: str = ""  # how its arguments and results were read
    has_answered: bool = False  # whether it has returned numbers of the right shapes

    def lines(self) -> list[str]:
        advice = [f"Advice: {WHEN[name]}; {ADVICE[name]}." for name in self.advice]
        reading = [f"Read as {self.reading}."] if self.reading else []
        if not self.difference:
            return [f"{self.step} agrees with the engine.", *reading, *advice]
        named = [f"Likely mistake: {name}. To mend it: {ADVICE[name]}." for name in self.mistakes]
        verdict = "does not pass" if "emviz's own step" in self.mistakes else "does not agree with the engine"
        return [f"{self.step} {verdict}.", *reading, *named, self.difference, *self.lead]


@dataclass(frozen=True)
class Report:
    """What `check` returns. It is true if it has passed, and prints as text or HTML."""

    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        """Whether every step that was given agrees with the engine."""
        return not any(finding.difference for finding in self.findings)

    @property
    def mistakes(self) -> tuple[str, ...]:
        """The names of the usual mistakes that were recognised."""
        return tuple(dict.fromkeys(name for finding in self.findings for name in finding.mistakes))

    @property
    def advice(self) -> tuple[str, ...]:
        """The names of the weaknesses that do not fail a step."""
        return tuple(dict.fromkeys(name for finding in self.findings for name in finding.advice))

    @property
    def reading(self) -> str:
        """How the arguments and the results of the steps were read, in one line."""
        return "; ".join(finding.reading for finding in self.findings if finding.reading)

    @property
    def lead(self) -> str:
        """Where to look, for each step that has failed."""
        lines = []
        for finding in self.findings:
            if finding.difference:
                lines += [f"{finding.step}: {finding.difference}", *finding.lead]
        return "\n".join(lines)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        failed_first = sorted(self.findings, key=lambda finding: not finding.difference)
        return "\n".join("\n  ".join(finding.lines()) for finding in failed_first)

    def _repr_html_(self) -> str:
        blocks = []
        for finding in self.findings:
            first, *rest = map(escape, finding.lines())
            mark, colour = ("✗", "#D55E00") if finding.difference else ("✓", "#2AA88F")
            style = f"border-left: 5px solid {colour}; padding: 2px 10px; margin: 6px 0"
            text = "<br>".join([f"<b>{mark} {first}</b>", *rest])
            blocks.append(f"<div style='{style}'>{text}</div>")
        return "".join(blocks)
