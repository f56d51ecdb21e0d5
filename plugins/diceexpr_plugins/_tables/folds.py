"""Questions that a pass over a pool's faces answers, highest first, with a little state."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import ceil, inf
from typing import Any, NamedTuple

from diceexpr.helpers import Exact
from diceexpr_plugins._rules import sets


class Fold(NamedTuple):
    start: Any
    step: Callable[[Any, Exact, int], Any]
    """Returns the state after a face that so many dice show, which may be none."""
    answer: Callable[[Any], Exact] = lambda state: state
    most: float = inf
    """More dice than this on one face make no difference."""

    def over(self, dice: Iterable[Exact]) -> Exact:
        """Return the answer for dice that have been rolled."""
        state = self.start
        for face, count in sorted(Counter(dice).items(), reverse=True):
            state = self.step(state, face, count)
        return self.answer(state)


def _sets(size: Exact) -> Fold:
    sets.SETS.function((), size)  # Only to refuse a bad size.
    return Fold(0, lambda found, _, count: found + (count >= size), most=ceil(size))


_Run = tuple[Exact | None, int, int]
"""The lowest face of the run that may go on, that run's length, and the longest so far."""


def _run_step(state: _Run, face: Exact, count: int) -> _Run:
    last, run, longest = state
    if not count:  # Forgetting a run that has ended lets states merge.
        return state if last is not None and last - face < 1 else (None, 0, longest)
    run = run + 1 if last == face + 1 else 1
    return face, run, max(longest, run)


LARGEST_SET = Fold(0, lambda largest, _, count: max(largest, count))
SET_FOLDS: dict[object, Callable[[Exact], Fold]] = {
    sets.LARGEST_SET.step: lambda _: LARGEST_SET,
    sets.SETS.step: _sets,
    sets.LONGEST_RUN.step: lambda _: Fold((None, 0, 0), _run_step, lambda state: state[2], 1),
}
"""For each built-in function of a pool, its fold, given its second argument."""
