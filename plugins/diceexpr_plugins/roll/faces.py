"""Sets of faces, held as runs, so that a die of any size is as cheap as a d6."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random

import diceexpr as dx
from diceexpr_plugins._common.arithmetic import Exact

Run = tuple[int, int]


class Faces:
    """Equally likely faces to draw from."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self.runs = tuple(runs)
        self._starts = [0, *accumulate(last - first + 1 for first, last in self.runs)]
        self.sides = self._starts.pop()

    def draw(self, random: Random) -> int:
        # randrange draws whole bits and rejects, so it is fair where a scaled float is not.
        position = random.randrange(self.sides)
        run = bisect_right(self._starts, position) - 1
        return self.runs[run][0] + position - self._starts[run]


class Trigger:
    """The values that set off a reroll or an explosion: those that match any of its points."""

    def __init__(self, points: Sequence[dx.Point]) -> None:
        self._exactly = {point.value for point in points if point.operator == "=="}
        self._up_to = max((p.value for p in points if p.operator == "<="), default=None)
        self._from = min((p.value for p in points if p.operator == ">="), default=None)

    def matches(self, value: Exact) -> bool:
        return (
            value in self._exactly
            or (self._up_to is not None and value <= self._up_to)
            or (self._from is not None and value >= self._from)
        )

    def clear_runs(self, runs: Iterable[Run]) -> Iterator[Run]:
        """Yield the stretches of these runs that do not match."""
        holes = sorted(self._exactly)
        for first, last in runs:
            first = first if self._up_to is None else max(first, self._up_to + 1)
            last = last if self._from is None else min(last, self._from - 1)
            for hole in holes[bisect_left(holes, first) : bisect_right(holes, last)]:
                if first < hole:
                    yield first, hole - 1
                first = hole + 1
            if first <= last:
                yield first, last
