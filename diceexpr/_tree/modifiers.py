"""The modifiers that may follow dice: what each means, how it is spelt, and which go together."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, assert_never

from diceexpr._errors import AmbiguousError, DiceValueError
from diceexpr._numbers import integer_text
from diceexpr._tree.faces import ClearFaces, Die, Point, Trigger


@dataclass(frozen=True)
class Reroll:
    """Replace a die that matches any point by a plain roll: `once`, or until it is clear."""

    points: tuple[Point, ...]
    once: bool


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Clamp:
    """Raise each die to at least `value` (`min`), or lower it to at most `value` (`max`)."""

    bound: Literal["min", "max"]
    value: int


@dataclass(frozen=True)
class Select:
    """Keep or drop the highest or lowest dice."""

    action: Literal["kh", "kl", "dh", "dl"]
    amount: int


Modifier = Reroll | Explode | Clamp | Select


def united(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Return the modifiers with neighbours of one kind joined: `rr1rr4` is one reroll."""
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
    faces = ClearFaces(die)
    # What an extra roll cannot show after the rerolls so far, and the ends of what it can.
    gone: tuple[Point, ...] = ()
    is_gone, ends = Trigger(gone).matches, (die.lowest, die.highest)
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
                cleared = () if once else points
                if (left := faces.ends(cleared)) is None:
                    raise DiceValueError("Every face is rerolled, so the roll would never end.")
                shown = [*ends, *(p.value for p in points if faces.has(p.value))]
                sets_off = Trigger(points).matches
                if any(sets_off(face) and not is_gone(face) for face in shown):
                    gone, is_gone, ends = cleared, Trigger(cleared).matches, left
            case Explode() if exploded:
                raise DiceValueError(
                    "A die can explode in only one way. For more faces, repeat the same kind of "
                    "explosion with any limit last, as in 1d6!5!6limit2."
                )
            case Explode(limit=int(limit)) if limit < 0:
                raise DiceValueError("The limit of an explosion cannot be negative.")
            case Explode(points, limit=None) if not faces.ends([*gone, *points]):
                raise DiceValueError(
                    "Every face explodes or is rerolled, so the roll would never end. "
                    "Cap the extra rolls, as in 1d6!limit3."
                )
            case Explode():
                exploded = True


def spelling(modifiers: Iterable[Modifier], die: Die | None = None) -> str:
    written = []
    for modifier in modifiers:
        match modifier:
            case Select(word, value) | Clamp(word, value):
                written.append(word + integer_text(value))
            case Reroll(points, once):
                written += [("ro" if once else "rr") + _point(point) for point in points]
            case Explode(limit=limit):
                written.append(_explosion(modifier, die))
                written.append("" if limit is None else f"limit{integer_text(limit)}")
            case _:
                assert_never(modifier)
    return "".join(written)


def _explosion(explode: Explode, die: Die | None) -> str:
    bang = "!" + "!" * explode.compound + "p" * explode.penetrate
    if not explode.points or (die and explode.points == (Point("==", die.highest),)):
        return bang
    # `!-1` would subtract, and `!=-1` would be a test.
    on_negative = "e" if bang == "!" else f"{bang}="
    return "".join(
        (on_negative if text.startswith("-") else bang) + text
        for text in map(_point, explode.points)
    )


def _point(point: Point) -> str:
    return ("" if point.operator == "==" else point.operator) + integer_text(point.value)
