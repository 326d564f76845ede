"""Where to be in a new run."""

from ..results import Run


def result(run: Run) -> int:
    """The step from which a run's result stands: its last flag, or else its end."""
    return next((step for step in reversed(range(len(run))) if run[step].phase == "flag"), len(run) - 1)


def step_after(changed: str, old: Run, step: int, new: Run, *, future: bool) -> int:
    """At the result again (for R and m₀, with U showing), or at a like step.

    With the future hidden, a change never leads to the result: it leads to the start instead.
    """
    if changed == "means":
        return 0
    if step >= result(old):
        like = result(new) if changed in ("R", "m0") else len(new) - 1
    elif not new.settings.rule:
        like = 0 if old.settings.rule else min(step, len(new) - 1)
    elif step == 0:
        like = 0
    else:
        k = old[step].k if old.settings.rule else 1
        # With the future hidden it is where that k begins, and not how it ends.
        like = next(
            (n for n, s in enumerate(new) if s.k == k and (s.phase == "flag" or not future)), result(new)
        )
    return like if future or like < result(new) else 0
