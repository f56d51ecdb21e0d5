"""The parts of a dice node: the die itself, and the modifiers that may follow it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from diceexpr._errors import AmbiguousError, DiceValueError
from diceexpr._syntax.faces import FacesLeft, disjoint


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
    groups: list[list[Modifier]] = []
    for modifier in modifiers:
        if groups and _continues(groups[-1][-1], modifier):
            groups[-1].append(modifier)
        else:
            groups.append([modifier])
    return tuple(map(_joined, groups))


def _continues(earlier: Modifier, later: Modifier) -> bool:
    match earlier, later:
        case Reroll(_, was_once), Reroll(_, once):
            return once == was_once
        case Explode() as first, Explode(_, compound, penetrate, limit):
            alike = (first.compound, first.penetrate) == (compound, penetrate)
            return alike and first.limit in (None, limit)
    return False


def _joined(group: list[Modifier]) -> Modifier:
    triggered = [each for each in group if isinstance(each, Reroll | Explode)]
    if not triggered:
        return group[0]
    return replace(triggered[-1], points=tuple(p for each in triggered for p in each.points))


def check_modifiers(die: Die, modifiers: tuple[Modifier, ...]) -> None:
    """Refuse modifiers that have no one meaning, or that would roll for ever."""
    if not modifiers:
        return
    runs = disjoint(die.runs)
    every_face = FacesLeft(runs)
    extra_faces = every_face  # What an extra roll can show, after the rerolls so far.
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
                rerolled = every_face if once else FacesLeft(runs, points)
                if not rerolled:
                    raise DiceValueError("Every face is rerolled, so the roll would never end.")
                if any(map(extra_faces.can_match, points)):
                    extra_faces = rerolled
            case Explode() if exploded:
                raise DiceValueError(
                    "A die can explode in only one way. For more faces, repeat the same kind of "
                    "explosion with any limit last, as in 1d6!5!6limit2."
                )
            case Explode(limit=int(limit)) if limit < 0:
                raise DiceValueError("The limit of an explosion cannot be negative.")
            case Explode(points, limit=None) if not FacesLeft(runs, [*extra_faces.points, *points]):
                raise DiceValueError(
                    "Every face explodes or is rerolled, so the roll would never end. "
                    "Cap the extra rolls, as in 1d6!limit3."
                )
            case Explode():
                exploded = True
