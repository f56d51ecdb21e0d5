"""A roll as plain data: every die, every step of a loop, and the total of each label."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import diceexpr as dx
from diceexpr_plugins.roll.line import Layout
from diceexpr_plugins.roll.luck import Luck
from diceexpr_plugins.roll.record import (
    Called,
    Discarded,
    Event,
    Looped,
    Member,
    Picked,
    Throw,
    Value,
    throws_in,
)
from diceexpr_plugins.roll.shares import Shares, label_totals

_Object = dict[str, object]
_Writer = Callable[[Value], object]


def described(
    events: Sequence[Event], shares: Shares, luck: Luck | None, written: _Writer
) -> _Object:
    """Return the keys of a roll's JSON object, besides its total."""
    # Dice that are alike share one object, to save memory.
    describe = cache(partial(_member_object, written))
    throws = list(throws_in(events))
    data: _Object = {
        "luck": luck and {key: float(chance) for key, chance in luck._asdict().items()},
        "throws": [
            {
                "expression": throw.site.text,
                "kind": throw.site.kind,
                "sides": _sides(throw.site.made, written),
                "labels": list(throw.site.labels),
                "discarded": discarded,
                "dice": list(map(describe, throw.members())),
                **({} if throw.unused is None else {"unused": _unused(throw, discarded)}),
            }
            for throw, discarded in throws
        ],
    }
    if totals := label_totals(shares):
        data["label_totals"] = {label: written(total) for label, total in totals.items()}
        data["unlabelled"] = written(shares.get((), 0))
    if loops := list(_loops_in(events)):
        places = {id(throw): place for place, (throw, _) in enumerate(throws)}
        data["loops"] = [_loop_object(loop, places, written) for loop in loops]
    if picks := list(_picks_in(events)):
        data["picks"] = [
            {"choice": it.node.wording.source, "number": it.node.number, "pick": written(it.pick)}
            for it in picks
        ]
    return data


def _unused(throw: Throw, discarded: bool) -> list[int]:
    return list(range(len(throw.values)) if discarded else throw.unused or ())


def placed_throws(expr: dx.Expr, events: Sequence[Event]) -> list[_Object]:
    """Return the expression in pieces, each with the places of the dice and cards that follow."""
    places = {id(throw): place for place, (throw, _) in enumerate(throws_in(events))}
    pieces: list[_Object] = []
    text = ""
    for piece in Layout(expr, list(_undiscarded(events))).pieces():
        if isinstance(piece, str):
            text += piece
        elif own := [places[id(it)] for it, _ in throws_in(piece) if it.site.kind != "pool"]:
            pieces.append({"text": text, "throws": own, "inner": not isinstance(piece[0], Throw)})
            text = ""
    return pieces + ([{"text": text, "throws": [], "inner": False}] if text else [])


def _undiscarded(events: Sequence[Event]) -> Iterator[Event]:
    for event in events:
        yield from _undiscarded(event.events) if isinstance(event, Discarded) else [event]


def _sides(node: dx.Expr, written: _Writer) -> object:
    match node:
        case dx.Dice(die=dx.Die(((1, sides),), weights=())):
            return written(sides)
    return None


def _member_object(written: _Writer, member: Member) -> _Object:
    faces = [
        {
            "face": written(face.shown),
            "rerolled": face.rerolled,
            "exploded": face.exploded,
            "skipped": face.skipped,
        }
        for face in member.faces
    ]
    return {"value": written(member.value), "dropped": member.dropped, "faces": faces}


def _loops_in(events: Sequence[Event]) -> Iterator[Looped]:
    """Yield each run of a loop that counted, in the order begun."""
    for event in events:
        if isinstance(event, Looped):
            yield event
            for step in event.steps:
                yield from _loops_in(step.events)
            yield from _loops_in(event.last_test)
        elif isinstance(event, Called):
            yield from _loops_in(event.events)


def _picks_in(events: Sequence[Event]) -> Iterator[Picked]:
    for event in events:
        if isinstance(event, Picked):
            yield event
        elif isinstance(event, Called):
            yield from _picks_in(event.events)
        elif isinstance(event, Looped):
            yield from _picks_in([each for step in event.steps for each in step.events])


def _own_throws(events: Sequence[Event]) -> Iterator[Throw]:
    """Yield the throws of a step, without those of the loops inside it."""
    for event in events:
        if isinstance(event, Throw):
            yield event
        elif not isinstance(event, Looped | Picked):
            yield from _own_throws(event.events)


def _loop_object(loop: Looped, places: dict[int, int], written: _Writer) -> _Object:
    def state(values: Sequence[Value]) -> _Object:
        return dict(zip(loop.names, map(written, values), strict=True))

    steps = [
        {"throws": [places[id(throw)] for throw in _own_throws(events)], "state": state(values)}
        for events, values in loop.steps
    ]
    return {"start": state(loop.start), "steps": steps}
