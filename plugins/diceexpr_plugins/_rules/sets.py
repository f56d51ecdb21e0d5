"""Sets and runs in a pool."""

import diceexpr as dx
from diceexpr.helpers import Exact

_Run = tuple[Exact | None, int, int]
"""The last face, the length of the run that it ends, and the longest run so far."""


def _most_alike(largest: int, _face: Exact, count: int) -> int:
    return max(largest, count)


def _one_more_set(found: int, _face: Exact, count: int, size: Exact) -> int:
    return found + (count >= size)


def _sets_found(found: int, size: Exact) -> int:
    if size < 1:
        raise dx.DiceValueError("A set has at least 1 die.")
    return found


def _run_on(state: _Run, face: Exact, _count: int) -> _Run:
    last, run, longest = state
    run = run + 1 if last == face + 1 else 1
    return face, run, max(longest, run)


LARGEST_SET = dx.Fold("largest_set", 0, _most_alike, takes_words=True)
SETS = dx.Fold("sets", 0, _one_more_set, _sets_found, takes_words=True)
LONGEST_RUN = dx.Fold("longest_run", (None, 0, 0), _run_on, lambda state: state[2], most=1)
