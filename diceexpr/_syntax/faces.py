"""Which faces of a die are left when some are ruled out, found without listing them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from diceexpr._syntax.dice import Point

_Run = tuple[int, int]


def disjoint(runs: Iterable[_Run]) -> list[_Run]:
    """Return the same faces in ascending order, each once."""
    merged: list[_Run] = []
    for first, last in sorted(runs):
        if merged and first <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged


class FacesLeft:
    """The faces in `disjoint` runs that match none of the points. False if there are none.

    A die can have thousands of runs and thousands of rerolls, so nothing here scans the runs.
    """

    def __init__(self, runs: Sequence[_Run], points: Sequence[Point] = ()) -> None:
        self.points = points
        self._runs = runs
        self._holes = {point.value for point in points if point.operator == "=="}
        floors = [point.value + 1 for point in points if point.operator == "<="]
        ceilings = [point.value - 1 for point in points if point.operator == ">="]
        self._lowest = self._first_from(max(floors, default=runs[0][0]))
        self._highest = self._last_up_to(min(ceilings, default=runs[-1][1]))

    def __bool__(self) -> bool:
        return self._lowest <= self._highest

    def can_match(self, point: Point) -> bool:
        if point.operator != "==":
            return point.matches(self._lowest) or point.matches(self._highest)
        face = point.value
        within = self._lowest <= face <= self._highest and face not in self._holes
        return within and self._first_from(face) == face

    def _first_from(self, face: int) -> int:
        """Search upwards. With no face to find, return a number above them all."""
        while (index := bisect_left(self._runs, face, key=itemgetter(1))) < len(self._runs):
            face = max(face, self._runs[index][0])
            if face not in self._holes:
                break
            face += 1
        return face

    def _last_up_to(self, face: int) -> int:
        """Search downwards. With no face to find, return a number below them all."""
        while index := bisect_right(self._runs, face, key=itemgetter(0)):
            face = min(face, self._runs[index - 1][1])
            if face not in self._holes:
                break
            face -= 1
        return face
