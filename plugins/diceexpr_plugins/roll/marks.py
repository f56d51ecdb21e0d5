"""Writing what was rolled: dice with their marks, calls, and the steps of loops."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat

import diceexpr as dx
from diceexpr.helpers import Exact, abridged, bits_in, exact_text
from diceexpr_plugins.roll.record import (
    Called,
    Discarded,
    Event,
    Face,
    Looped,
    Member,
    Picked,
    Throw,
    Value,
)

Shown = Throw | Called | Looped

_HEADING_WIDTH = 40


def listed(texts: Iterable[str], count: int, room: int, separators: Iterable[str] = ()) -> str:
    """Return texts until the room is used up, and then count the rest, which are never made.

    Each but the first follows its own separator, or else a comma.
    """
    line, remaining = "", iter(texts)
    for shown, separator in zip(range(count), chain(separators, repeat(", ")), strict=False):
        if len(line) > room:
            return f"{line}{separator}... {count - shown:,} more"
        line += separator * bool(shown) + next(remaining)
    return line


def shown_text(events: Sequence[Shown], room: int, width: int) -> str:
    """Return all that happened at one place in the expression."""
    texts = (text for event in events for text in _items(event, room, width))
    separators = (
        ", " if place and isinstance(event, Throw) else "; "
        for event in events
        for place in range(_length(event))
    )
    return listed(texts, sum(map(_length, events)), room, separators)


def _length(event: Shown) -> int:
    if isinstance(event, Looped):
        return len(event.steps) + bool(event.last_test or not event.steps)
    return len(event.values) if isinstance(event, Throw) else 1


def _items(event: Shown, room: int, width: int) -> Iterator[str]:
    """Yield each die of a throw, each step of a loop, or a call's dice and what it gave."""
    if isinstance(event, Throw):
        yield from (_member_text(member, width) for member in event.members())
    elif isinstance(event, Called):
        values = (value_text(value, width) for value in event.values)
        yield _leading_to(event.events, listed(values, len(event.values), room) or "0", room, width)
    else:
        for events, state in event.steps:
            fields = _fields_text(zip(event.names, state, strict=True), width)
            yield _leading_to(events, fields, room, width)
        if event.last_test or not event.steps:
            yield _leading_to(event.last_test, "end", room, width)


def _leading_to(events: Sequence[Event], result: str, room: int, width: int) -> str:
    """Write `1d20 (12), 2d6 (3, 4) -> 11`: dice that the expression has no one place for."""
    shown = [event for event in events if not isinstance(event, Discarded) and _has_dice(event)]
    inner = room * 3 // 4  # What is nested gets less, so that the cost stays small.
    items = (
        _pick_text(each, width)
        if isinstance(each, Picked)
        else f"{_heading(each)} ({shown_text([each], inner, width)})"
        for each in shown
    )
    return f"{listed(items, len(shown), room)} -> {result}" if shown else result


def _pick_text(event: Picked, width: int) -> str:
    """Write `chose 1d6`, `chose bet = 3` or `chose kept = {6, 6}`."""
    pick, name = event.pick, event.node.wording.name
    text = abridged(pick, width) if isinstance(event.node, dx.Choose) else value_text(pick, width)
    return f"chose {abridged(name, width)} = {text}" if name else f"chose {text}"


def _has_dice(event: Event) -> bool:
    if isinstance(event, Called):
        return any(map(_has_dice, event.events))
    return isinstance(event, Looped | Picked) or (isinstance(event, Throw) and bool(event.values))


def _heading(event: Shown) -> str:
    if not isinstance(event, Throw):
        return abridged(event.node.call, _HEADING_WIDTH) if isinstance(event, Called) else "loop"
    match made := event.site.made:
        case dx.Dice():
            return abridged(replace(made, count=dx.Number(event.count)).caption, _HEADING_WIDTH)
        case dx.WordDice():
            return f"{event.count}d{{...}}"
        case dx.Pool() | dx.Group() | dx.Repeat():
            return "pool" + str(dx.Pool((dx.Number(0),), made.modifiers)).partition(")")[2]
    return "only" if isinstance(made, dx.Only) else "draw"


def value_text(value: Value, width: int) -> str:
    """Return a number, a word, a pool or a record as the notation has it, within a width."""
    if isinstance(value, tuple):
        return f"{{{listed((value_text(die, width) for die in value), len(value), width)}}}"
    if isinstance(value, dict):
        return abridged(f"({_fields_text(value.items(), width)})", width)
    return abridged(f'"{value}"', width) if isinstance(value, str) else _number_text(value, width)


def _fields_text(fields: Iterable[tuple[str, Value]], width: int) -> str:
    return ", ".join(f"{name} = {value_text(value, width)}" for name, value in fields)


def _member_text(member: Member, width: int) -> str:
    """Write `4`, `1r4`, `1r(skip)9999`, `6!`, `6!+2->8` or `~1~`."""
    text = value_text(member.value, width)
    if member.faces:
        faces = _faces_text(member.faces, width)
        says_value = member.value == member.faces[-1].shown and not faces.endswith("...")
        text = faces if says_value else f"{faces}->{text}"
    return f"~{text}~" if member.dropped else text


def _faces_text(faces: Sequence[Face], width: int) -> str:
    text = ""
    for face in faces:
        if len(text) > width:
            return text + "..."
        # A face either replaces the one before, or compounds with it.
        text += "+" if text.endswith("!") else ""
        text += value_text(face.shown, width) + "!" * face.exploded + "r" * face.rerolled
        text += "(skip)" * face.skipped
    return text


def _number_text(value: Exact, width: int) -> str:
    """Write a number in full, or as `about 1.234e5678` if it is too long."""
    # A digit holds under four bits.
    if bits_in(value) <= 4 * width and len(text := exact_text(value)) <= width:
        return text
    magnitude = math.log10(abs(value.numerator)) - math.log10(value.denominator)
    exponent = math.floor(magnitude)
    figures, _, carry = f"{10 ** (magnitude - exponent):.3e}".partition("e")
    return f"about {'-' * (value < 0)}{figures}e{exponent + int(carry)}"
