"""A roll as plain data: every die, every step of a loop, and the total of each label."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import diceexpr as dx
from diceexpr_plugins.roll.line import Layout
from diceexpr_plugins.roll.luck import Luck
from diceexpr_plugins.roll.record import (
    Discarded,
    Event,
    Looped,
    Member,
    Picked,
    Throw,
    Value,
    discarded_in,
    throws_in,
    walk,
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
    throws, discarded = throws_in(events), set(map(id, discarded_in(events)))
    counted = [event for event in walk(events, Discarded) if not isinstance(event, Throw)]
    data: _Object = {
        "luck": luck and {key: float(chance) for key, chance in luck._asdict().items()},
        "throws": [
            {
                "expression": throw.site.text,
                "kind": throw.site.kind,
                "sides": _sides(throw.site.made, written),
                "labels": list(throw.site.labels),
                "discarded": id(throw) in discarded,
                "dice": list(map(describe, throw.members())),
                **({} if throw.unused is None else {"unused": list(throw.unused)}),
            }
            for throw in throws
        ],
    }
    if totals := label_totals(shares):
        data["label_totals"] = {label: written(total) for label, total in totals.items()}
        data["unlabelled"] = written(shares.get((), 0))
    if loops := [event for event in counted if isinstance(event, Looped)]:
        places = {id(throw): place for place, throw in enumerate(throws)}
        data["loops"] = [_loop_object(loop, places, written) for loop in loops]
    if picks := [event for event in counted if isinstance(event, Picked)]:
        data["picks"] = [
            {"choice": it.node.wording.source, "number": it.node.number, "pick": written(it.pick)}
            for it in picks
        ]
    return data


def placed_throws(expr: dx.Expr, events: Sequence[Event]) -> list[_Object]:
    """Return the expression in pieces, each with the places of the dice and cards that follow."""
    places = {id(throw): place for place, throw in enumerate(throws_in(events))}
    pieces: list[_Object] = []
    text = ""
    for piece in Layout(expr, list(_undiscarded(events))).pieces():
        if isinstance(piece, str):
            text += piece
        elif own := [places[id(it)] for it in throws_in(piece) if it.site.kind != "pool"]:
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


def _loop_object(loop: Looped, places: dict[int, int], written: _Writer) -> _Object:
    def state(values: Sequence[Value]) -> _Object:
        return dict(zip(loop.names, map(written, values), strict=True))

    steps = [
        {
            "throws": [places[id(throw)] for throw in throws_in(events, Looped)],
            "state": state(values),
        }
        for events, values in loop.steps
    ]
    return {"start": state(loop.start), "steps": steps}
