"""What `check` has found, as text and as HTML."""

from dataclasses import dataclass
from html import escape

from .mistakes import ADVICE

WHEN = {  # how each fault is stated that fails a step only under strict=True
    "underflow": "It is right on ordinary points, but not safe from underflow",
    "a ridge on Σ": "It adds a ridge to Σ",
    "only two dimensions": "It works only in two dimensions",
    "lost digits": "It loses digits on data far from the origin",
}


@dataclass(frozen=True)
class Finding:
    """How one step fared. It has passed if there is no `difference`."""

    step: str
    difference: str = ""
    mistakes: tuple[str, ...] = ()
    lead: tuple[str, ...] = ()  # lines: a small case that shows the fault, or the frames of an exception
    advice: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        advice = [f"Advice: {WHEN[name]}; {ADVICE[name]}." for name in self.advice]
        if not self.difference:
            return [f"{self.step} agrees with the engine.", *advice]
        named = [f"Likely mistake: {name}. To mend it: {ADVICE[name]}." for name in self.mistakes]
        verdict = "does not pass" if "emviz's own step" in self.mistakes else "does not agree with the engine"
        return [f"{self.step} {verdict}.", *named, self.difference, *self.lead]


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
        """The names of what passes, and would not with `strict=True`."""
        return tuple(dict.fromkeys(name for finding in self.findings for name in finding.advice))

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
