"""Which of a student's functions is the E-step, which the M-step, and which gives log L."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from .calling import silence
from .checking import check
from .quantities import words_in
from .source import Step

STEPS = ("e_step", "m_step")
SPELLINGS = {  # of the words of a name, with spaces between them
    "e_step": "e ?step|step e|expect(ation)?( ?step)?",
    "m_step": "m ?step|step m|maximi[sz](ation|e)( ?step)?",
    "log_likelihood": "log ?(likelihood|like|lik|l)",
}
NO_STEP = "test|plot|draw|show|print"  # first words


def names_for(step: str, names: Iterable[str]) -> list[str]:
    """The names that spell a step with the fewest other words, such as `EStep` and else `gm_e_step`."""
    extra = {}
    for name in names:
        words = " ".join(words_in(name))
        spelled = [one for one, spelling in SPELLINGS.items() if re.search(rf"\b({spelling})\b", words)]
        if spelled == [step] and not re.match(rf"({NO_STEP})\b", words):  # so not expectation_maximization
            extra[name] = len(re.sub(rf"\b({SPELLINGS[step]})\b", "", words).split())
    return [name for name, count in extra.items() if count == min(extra.values())]


def functions_in(names: Mapping[str, Any]) -> list[tuple[str, Step]]:
    """The functions among what some code has defined, each with its name."""
    return [(name, value) for name, value in names.items() if callable(value) and not isinstance(value, type)]


def steps_among(
    functions: Sequence[tuple[str, Step]],
    wanted: Mapping[str, str | None],
    variant: Mapping[str, Any],
    optional: Collection[str] = (),
) -> dict[str, Any]:
    """The function for each wanted step that has one: by the name that is given, or else by its spelling.

    Of several, such as the `estep` of k-means and that of EM, it is the one that does best under `check` with
    the options `variant`. An `optional` step counts only if it answers: a `log_likelihood` may be a helper.
    """
    found = {}
    for step, name in wanted.items():
        names = [name] if name else names_for(step, (one for one, _ in functions))
        candidates = [function for one, function in functions if one in names]
        if len(candidates) > 1 or step in optional:
            with silence():
                tried = [(check(**{step: one, **variant}).findings[0], one) for one in candidates]
            tried.sort(key=lambda pair: (bool(pair[0].difference), not pair[0].has_answered))
            candidates = [one for finding, one in tried if finding.has_answered or step not in optional]
        if candidates:
            found[step] = candidates[0]
    return found
