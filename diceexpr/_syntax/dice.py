"""The parts of a dice node: the die itself, and the modifiers that may follow it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from diceexpr._errors import AmbiguousError, DiceValueError


@dataclass(frozen=True, slots=True)
class Die:
    """Equally likely faces, as inclusive `(first, last)` runs: a d6 is `Die(((1, 6),))`.

    Runs keep a die of a trillion sides small. A face in two runs is twice as likely.
    """

    runs: tuple[tuple[int, int], ...]

    def __post_init__(self) -> None:
        joined: list[tuple[int, int]] = []
        for first, last in self.runs:
            if type(first) is not int or type(last) is not int:
                raise DiceValueError("The faces of a die must be whole numbers.")
            if first > last:
                raise DiceValueError("This range is reversed: put the smaller number first.")
            if joined and joined[-1][1] + 1 == first:
                first = joined.pop()[0]
            joined.append((first, last))
        if not joined:
            raise DiceValueError("A die needs at least one side.")
        object.__setattr__(self, "runs", tuple(joined))

    @property
    def sides(self) -> int:
        return sum(last - first + 1 for first, last in self.runs)

    @property
    def lowest(self) -> int:
        return min(first for first, _ in self.runs)

    @property
    def highest(self) -> int:
        return max(last for _, last in self.runs)


@dataclass(frozen=True, slots=True)
class Point:
    """A compare point: the faces that set off a reroll or an explosion."""

    operator: Literal["==", "<=", ">="]
    value: int

    def matches(self, face: int) -> bool:
        if self.operator == "==":
            return face == self.value
        return face <= self.value if self.operator == "<=" else face >= self.value


@dataclass(frozen=True, slots=True)
class Reroll:
    """Replace a die that matches any point by a plain roll: `once`, or until it is clear."""

    points: tuple[Point, ...]
    once: bool


@dataclass(frozen=True, slots=True)
class Explode:
    """Roll again after a roll that matches any point, at most `limit` extra times for each die.

    Extra rolls go through the rerolls written before the explosion, and no other modifier. They
    join the pool, or with `compound` add to their die. With `penetrate` each counts 1 less,
    though it is the face rolled that explodes.
    """

    points: tuple[Point, ...]
    compound: bool = False
    penetrate: bool = False
    limit: int | None = None


@dataclass(frozen=True, slots=True)
class Clamp:
    """Raise each die to at least `value` (`min`), or lower it to at most `value` (`max`)."""

    bound: Literal["min", "max"]
    value: int


@dataclass(frozen=True, slots=True)
class Select:
    """Keep or drop the highest or lowest dice."""

    action: Literal["kh", "kl", "dh", "dl"]
    amount: int


Modifier = Reroll | Explode | Clamp | Select


def united(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Join neighbours of one kind: `rr1rr4` rerolls until the die is neither."""
    result: list[Modifier] = []
    for modifier in modifiers:
        match result[-1] if result else None, modifier:
            case Reroll(earlier, was_once), Reroll(points, once) if once == was_once:
                result[-1] = Reroll(earlier + points, once)
            case Explode() as first, Explode(points, compound, penetrate, limit) if (
                first.compound == compound
                and first.penetrate == penetrate
                and (first.limit == limit or first.limit is None)
            ):
                result[-1] = Explode(first.points + points, compound, penetrate, limit)
            case _:
                result.append(modifier)
    return tuple(result)


def check_modifiers(die: Die, modifiers: tuple[Modifier, ...]) -> None:
    """Refuse modifiers that have no one meaning, or that would roll for ever."""
    extra_faces = list(die.runs)  # What an extra roll can show, after the rerolls so far.
    selected = exploded = False
    for modifier in modifiers:
        match modifier:
            case Select(_, amount) if amount < 0:
                raise DiceValueError("The number of dice to keep or drop cannot be negative.")
            case Select():
                selected = True
            case Reroll(()) | Explode(()):
                raise DiceValueError("A reroll or an explosion needs a compare point.")
            case Reroll() | Explode() if selected:
                raise AmbiguousError("Put rerolls and explosions before keep and drop.")
            case Reroll(points, once):
                if not once and not _without(die.runs, points):
                    raise DiceValueError("Every face is rerolled, so the roll would never end.")
                clear = _without(extra_faces, points)
                if clear != extra_faces:
                    extra_faces = list(die.runs) if once else _without(die.runs, points)
            case Explode() if exploded:
                raise DiceValueError(
                    "A die can explode in only one way. For more faces, repeat the same kind of "
                    "explosion with any limit last, as in 1d6!5!6limit2."
                )
            case Explode(limit=int(limit)) if limit < 0:
                raise DiceValueError("The limit of an explosion cannot be negative.")
            case Explode(points, limit=None) if not _without(extra_faces, points):
                raise DiceValueError(
                    "Every face explodes or is rerolled, so the roll would never end. "
                    "Cap the extra rolls, as in 1d6!limit3."
                )
            case Explode():
                exploded = True


def _without(runs: Iterable[tuple[int, int]], points: Iterable[Point]) -> list[tuple[int, int]]:
    """Return the runs of faces that match none of the points."""
    by_operator: dict[str, list[int]] = {"==": [], "<=": [], ">=": []}
    for point in points:
        by_operator[point.operator].append(point.value)
    holes = sorted(set(by_operator["=="]))
    floor, ceiling = max(by_operator["<="], default=None), min(by_operator[">="], default=None)
    left = []
    for first, last in runs:
        first = first if floor is None else max(first, floor + 1)
        last = last if ceiling is None else min(last, ceiling - 1)
        for hole in holes[bisect_left(holes, first) : bisect_right(holes, last)]:
            left.append((first, hole - 1))
            first = hole + 1
        left.append((first, last))
    return [(first, last) for first, last in left if first <= last]
