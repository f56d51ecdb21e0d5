"""Sets and runs in a pool."""

import diceexpr as dx
from diceexpr.helpers import Exact

_Runs = tuple[tuple[tuple[Exact, int], ...], int]
"""The face that each open run needs next, with its length; and the longest run so far."""


def _most_alike(largest: int, _face: Exact, count: int) -> int:
    return max(largest, count)


def _one_more_set(found: int, _face: Exact, count: int, size: Exact) -> int:
    return found + (count >= size)


def _sets_found(found: int, size: Exact) -> int:
    if size < 1:
        raise dx.DiceValueError("A set has at least 1 die.")
    return found


def _open_runs(state: _Runs, face: Exact) -> _Runs:
    """Keep the runs that a face below this one could still add to."""
    runs, longest = state
    return tuple([run for run in runs if run[0] < face]), longest


def _run_on(state: _Runs, face: Exact, _count: int) -> _Runs:
    length = 1 + dict(state[0]).get(face, 0)
    runs, longest = _open_runs(state, face)
    return (*runs, (face - 1, length)), max(longest, length)


LARGEST_SET = dx.Fold("largest_set", 0, _most_alike, takes_words=True)
SETS = dx.Fold("sets", 0, _one_more_set, _sets_found, takes_words=True)
LONGEST_RUN = dx.Fold(
    "longest_run", ((), 0), _run_on, lambda state: state[1], most=1, forget=_open_runs
)
