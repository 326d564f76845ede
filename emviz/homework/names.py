"""Which of a student's functions is the E-step, which the M-step, and which gives log L."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .calling import silence
from .checking import check
from .quantities import words_in
from .source import Step, file_of

STEPS = ("e_step", "m_step")
SPELLINGS = {  # of the words of a name, with spaces between them
    "e_step": "e ?step|step e|expect(ation)?( ?step)?",
    "m_step": "m ?step|step m|maximi[sz](ation|e)( ?step)?",
    "log_likelihood": "log ?(likelihood|like|lik|l)",
}
NO_STEP = r"^(test|plot|draw|show|print)\b"
K_MEANS = r"\b(km|k ?means)\b"


def names_for(step: str, names: Iterable[str]) -> list[str]:
    """The plainest names that spell a step: `e_step`; else such as `EStep`; else `_e_step` or `gm_e_step`."""
    ranks = {}
    for name in names:
        words = " ".join(words_in(name))
        spelled = [one for one, spelling in SPELLINGS.items() if re.search(rf"\b({spelling})\b", words)]
        if spelled == [step] and not re.search(f"{NO_STEP}|{K_MEANS}", words):  # nor expectation_maximization
            other_words = re.sub(rf"\b({SPELLINGS[step]})\b", "", words).split()
            ranks[name] = (len(other_words), name.startswith("_"), name != step)
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def functions_in(names: Mapping[str, Any]) -> list[tuple[str, Step]]:
    """The functions among what some code has defined, each with its name."""
    return [(name, value) for name, value in names.items() if callable(value) and not isinstance(value, type)]


def steps_among(
    functions: Sequence[tuple[str, Step]], wanted: Mapping[str, str | None], variant: Mapping[str, Any]
) -> dict[str, Any]:
    """The function for each wanted step that has one: by the name that is given, or else by its spelling.

    Of several, it is one that fails `check` with the options `variant`, if any does. So a right copy does not
    hide a wrong one. Those in a file that is named after k-means come last.
    """
    found = {}
    for step, name in wanted.items():
        names = [name] if name else names_for(step, (one for one, _ in functions))
        candidates = [function for one, function in functions if one in names]
        of_em = [one for one in candidates if not re.search(K_MEANS, " ".join(words_in(file_of(one))))]
        candidates = list(dict.fromkeys(of_em or candidates))
        if len(candidates) > 1:
            with silence():
                candidates.sort(key=lambda one: check(**{step: one, **variant}).passed)
        if candidates:
            found[step] = candidates[0]
    return found


def gives_log_l(function: Step, variant: Mapping[str, Any]) -> bool:
    """Whether a function takes a whole mixture and returns a number. Many `log_likelihood`s are helpers."""
    with silence():
        return check(log_likelihood=function, **variant).findings[0].has_answered
