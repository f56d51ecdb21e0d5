"""A die's faces, and which of them match compare points, found without listing them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from operator import itemgetter
from typing import Literal

from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact, integer_text

_Run = tuple[int, int]
_SHORTEST_RANGE = 4  # Fewer faces read better as a list.


@dataclass(frozen=True)
class Die:
    """Equally likely faces, as inclusive `(first, last)` runs: a d6 is `Die(((1, 6),))`.

    Runs keep a die of a trillion sides small. A face in two runs is twice as likely.
    """

    runs: tuple[_Run, ...]
    weights: tuple[int, ...] = field(default=(), kw_only=True, repr=False)
    """How many times the die has each run; empty if once each."""

    def __post_init__(self) -> None:
        joined: list[_Run] = []
        weights: list[int] = []
        for (first, last), weight in self.weighted_runs:
            if type(weight) is not int or weight < 1:
                raise DiceValueError("The weight of a face must be a whole number above 0.")
            if type(first) is not int or type(last) is not int:
                raise DiceValueError("The faces of a die must be whole numbers.")
            if first > last:
                raise DiceValueError("This range is reversed: put the smaller number first.")
            if joined and joined[-1][1] + 1 == first and weights[-1] == weight:
                first, weight = joined.pop()[0], weights.pop()
            joined.append((first, last))
            weights.append(weight)
        if not joined:
            raise DiceValueError("A die needs at least one side.")
        object.__setattr__(self, "runs", tuple(joined))
        object.__setattr__(self, "weights", tuple(weights) if max(weights) > 1 else ())

    @property
    def weighted_runs(self) -> list[tuple[_Run, int]]:
        """Each run, with how many times the die has it."""
        runs = tuple(self.runs)
        return list(zip(runs, self.weights or [1] * len(runs), strict=True))

    @property
    def sides(self) -> int:
        return sum((last - first + 1) * weight for (first, last), weight in self.weighted_runs)

    @property
    def lowest(self) -> int:
        return min(first for first, _ in self.runs)

    @property
    def highest(self) -> int:
        return max(last for _, last in self.runs)

    def _spelling(self) -> str:
        match () if self.weights else self.runs:
            case ((1, sides),):
                return f"d{integer_text(sides)}"
            case ((-1, 1),):
                return "dF"
        faces: list[str] = []
        for (first, last), weight in self.weighted_runs:
            times = f":{integer_text(weight)}" if weight > 1 else ""
            if last - first + 1 < _SHORTEST_RANGE:
                faces += (integer_text(face) + times for face in range(first, last + 1))
            else:
                faces.append(f"{integer_text(first)}..{integer_text(last)}{times}")
        return f"d{{{','.join(faces)}}}"


@dataclass(frozen=True)
class Point:
    """A compare point: the faces that set off a reroll or an explosion."""

    operator: Literal["==", "<=", ">="]
    value: int

    @classmethod
    def of(cls, operator: str, value: int) -> "Point":
        """Return the point for any test but `!=`: `>4` is `>=5`, and no operator means `==`."""
        if "<" in operator:
            return cls("<=", value - (operator == "<"))
        return cls(">=", value + (operator == ">")) if ">" in operator else cls("==", value)

    def matches(self, face: int) -> bool:
        if self.operator == "==":
            return face == self.value
        return face <= self.value if self.operator == "<=" else face >= self.value


class Trigger:
    """The values that match any of some compare points."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._singles = {point.value for point in points if point.operator == "=="}
        self._ascending = sorted(self._singles)
        self._up_to = max((p.value for p in points if p.operator == "<="), default=-inf)
        self._from = min((p.value for p in points if p.operator == ">="), default=inf)

    def matches(self, value: Exact) -> bool:
        return value in self._singles or not self._up_to < value < self._from

    def split(self, first: int, last: int) -> Iterator[tuple[int, int, bool]]:
        """Yield a run in ascending stretches: the ends of each, and whether its faces match."""
        singles = self._ascending
        while first <= last:
            if first <= self._up_to:
                end = self._up_to
            elif first >= self._from or first in self._singles:
                end = last if first >= self._from else first
            else:
                place = bisect_right(singles, first)
                end = min([*singles[place : place + 1], self._from]) - 1
            end = int(min(end, last))
            yield first, end, self.matches(first)
            first = end + 1


class ClearFaces:
    """The faces of a die that match none of some points, asked about in logarithmic time.

    A die can have thousands of runs and thousands of rerolls, so no question scans the runs.
    """

    def __init__(self, die: Die) -> None:
        self._runs = _disjoint(die.runs)
        self._mirrored = [(-last, -first) for first, last in reversed(self._runs)]

    def ends(self, points: Sequence[Point]) -> _Run | None:
        """Return the lowest and the highest clear face, or None if every face matches."""
        opposite: dict[str, Literal["==", "<=", ">="]] = {"==": "==", "<=": ">=", ">=": "<="}
        mirrored = Trigger([Point(opposite[p.operator], -p.value) for p in points])
        lowest, negated = _lowest(self._runs, Trigger(points)), _lowest(self._mirrored, mirrored)
        return None if lowest is None or negated is None else (lowest, -negated)

    def has(self, face: int) -> bool:
        place = bisect_left(self._runs, face, key=itemgetter(1))
        return place < len(self._runs) and self._runs[place][0] <= face


def _lowest(runs: Sequence[_Run], trigger: Trigger) -> int | None:
    for place in range(bisect_right(runs, trigger._up_to, key=itemgetter(1)), len(runs)):
        for first, _, matches in trigger.split(*runs[place]):
            if not matches or first >= trigger._from:
                return None if matches else first
    return None


def _disjoint(runs: Iterable[_Run]) -> list[_Run]:
    """Return the same faces in ascending order, each once."""
    merged: list[_Run] = []
    for first, last in sorted(runs):
        if merged and first <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged
