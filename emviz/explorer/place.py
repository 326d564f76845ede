"""Which step to show when a change of the settings brings a new run."""

from ..results import Run


def result(run: Run) -> int:
    """The step from which a run's result stands: its last flag, or else its end."""
    flags = [step for step, snapshot in enumerate(run) if snapshot.phase == "flag"]
    return flags[-1] if flags else len(run) - 1


def step_after(changed: str, old: Run, step: int, new: Run, *, future: bool) -> int:
    """The step of the new run to show, after one setting has `changed` at a step of the old run.

    With the future hidden, a change never leads to the result: it leads to the start instead.
    """
    if changed == "means":
        return 0
    if step < result(old):
        like = _like_step(old, step, new, future=future)
    elif changed in ("R", "m0"):
        like = result(new)  # where U is showing
    else:
        like = len(new) - 1
    return like if future or like < result(new) else 0


def _like_step(old: Run, step: int, new: Run, *, future: bool) -> int:
    """The step of the new run that is most like one on the old run's way to its result."""
    was_sequential = bool(old.settings.rule)
    is_sequential = bool(new.settings.rule)
    if not is_sequential:
        return 0 if was_sequential else min(step, len(new) - 1)
    if step == 0:
        return 0
    k = old[step].k if was_sequential else 1
    for n, snapshot in enumerate(new):
        # With the future hidden it is where that k begins, and not how it ends.
        if snapshot.k == k and (snapshot.phase == "flag" or not future):
            return n
    return result(new)
