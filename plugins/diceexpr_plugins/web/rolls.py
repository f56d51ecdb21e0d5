"""Rolls, as the page draws them."""

import re
from collections.abc import Iterator, Sequence

import diceexpr as dx
from diceexpr.helpers import abridged, asks_yes_or_no, exact_text, tally
from diceexpr_plugins.web.panels import Data

_MOST_DICE = 200
_MOST_STATES = 60
_MOST_FACES = 12
_MOST_IN_A_STEP = 20
_LONGEST_TEXT = 200
_NO_DICE = "drawn from its exact odds, with no dice to show"
_ROLLED_COUNT = re.compile(r"^\(.*\)(?=d[0-9{])")


def rolls_data(answers: Sequence[dx.Answer]) -> list[Data]:
    """Return each roll. They share the room for dice, so that a phone can draw them all."""
    return [_roll_data(answer, len(answers)) for answer in answers]


def _roll_data(answer: dx.Answer, sharers: int) -> Data:
    assert answer.expression
    roll: Data = answer.result.as_dict(number=exact_text)
    total = roll.get("filled") or roll["total"]
    is_test = total in ("0", "1") and asks_yes_or_no(answer.expression)
    labels = list(roll.get("label_totals", {}).items())
    if labels and roll["unlabelled"] != "0":
        labels.append(("unlabelled", roll["unlabelled"]))
    if roll["copies"] and isinstance(total, str):
        labels.insert(0, ("in all", total))
        total = abridged(", ".join(map(_total_text, roll["copies"])), _LONGEST_TEXT)
    workings, left_out = _workings(roll, _MOST_DICE // sharers)
    is_table = isinstance(answer.expression, dx.Dice) and answer.expression.alias
    steps = max(_MOST_STATES // sharers, 2)
    setting = [f"{name}={exact_text(value)}" for name, value in answer.parameters.items()]
    return {
        "title": ", ".join(filter(None, [answer.title, *setting])),
        "line": answer.line or 1,
        "expression": abridged(answer.expression.caption, _LONGEST_TEXT),
        "total": _total_text(total == "1" if is_test else total),
        "labels": labels,
        "luck": _luck(**roll["luck"]) if roll["luck"] and not is_test else "",
        "workings": workings,
        "tables": [*_pick_tables(roll, steps), *_loop_tables(roll, steps)],
        "omitted": _NO_DICE if is_table else f"({left_out:,} not shown)" * bool(left_out),
    }


def _total_text(total: bool | str | list[str] | Data) -> str:
    if isinstance(total, bool):
        return "Yes" if total else "No"
    if isinstance(total, dict):
        return ", ".join(f"{name} {value}" for name, value in total.items())
    return tally(total) if isinstance(total, list) else total


def _workings(roll: Data, room: int) -> tuple[list[Data], int]:
    """Return the expression with as many dice as there is room for, and the number of the rest."""
    pieces: list[Data] = []
    left_out = 0
    for piece in roll["workings"]:
        shown = []
        for throw in (roll["throws"][place] for place in piece["throws"]):
            dice, unused = [], set(throw["unused"])
            for place, die in enumerate(throw["dice"]):
                if room > 0:
                    faces = die["faces"][-_MOST_FACES:]
                    dice.append({"value": die["value"], "faces": faces, "unused": place in unused})
                    room -= len(faces)
            left_out += len(throw["dice"]) - len(dice)
            shown += [{"name": _name(throw) * piece["inner"], "dice": dice}] if dice else []
        # Pieces with no dice run together, so that a sum of thousands stays short.
        before = pieces.pop()["text"] if pieces and not pieces[-1]["throws"] else ""
        pieces.append({"text": abridged(before + piece["text"], _LONGEST_TEXT), "throws": shown})
    return pieces, left_out


def _name(throw: Data) -> str:
    name = _ROLLED_COUNT.sub("", throw["expression"])  # The dice themselves say how many.
    return abridged(" ".join([name, *throw["labels"]]))


def _pick_tables(roll: Data, room: int) -> Iterator[Data]:
    """Yield what best play picked, if there was a choice."""
    rows = [[abridged(it["choice"]), _value_text(it["pick"])] for it in roll.get("picks", [])]
    if len(rows) > room:
        rows[room:] = [[f"and {len(rows) - room:,} more", ""]]
    if rows:
        yield {"caption": "", "header": ["choice", "pick"], "rows": rows, "numeric": [False] * 2}


def _loop_tables(roll: Data, room: int) -> Iterator[Data]:
    """Yield a table for each run of a loop: its state at the start, and after each step."""
    for loop in roll.get("loops", []):
        if room <= 0:
            return
        rows: list[list[object]] = [["start", *map(_value_text, loop["start"].values()), ""]]
        for number, step in enumerate(loop["steps"], 1):
            dice = _dice_cell([roll["throws"][place] for place in step["throws"]])
            rows.append([str(number), *map(_value_text, step["state"].values()), dice])
        if len(rows) > room + 2:  # How the loop ended matters more than its middle.
            rows[room:-1] = [["…", *[""] * (len(rows[0]) - 1)]]
        room -= len(rows)
        header = ["step", *loop["start"], "dice"]
        numeric = [name != "dice" for name in header]
        yield {"caption": "", "header": header, "rows": rows, "numeric": numeric}


def _value_text(value: str | list[str]) -> str:
    return value if isinstance(value, str) else abridged(", ".join(value)) or "none"


def _dice_cell(throws: Sequence[Data]) -> list[tuple[str, bool]]:
    """Return a step's dice and the marks between them, each with whether it is struck out."""
    pieces: list[tuple[str, bool]] = []
    for throw in (it for it in throws if it["kind"] != "pool"):
        for place, die in enumerate(throw["dice"]):
            if len(pieces) == 2 * _MOST_IN_A_STEP:
                return [*pieces[1:], ("…", False)]
            mark = ", " if place else "; "
            pieces += [(mark, False), (abridged(die["value"]), place in throw["unused"])]
    return pieces[1:]


def _luck(at_least: float, at_most: float) -> str:
    chance, side = min((at_least, "high"), (at_most, "low"))
    if not 0 < chance < 1:  # A constant has no luck, and a float cannot hold the rarest.
        return ""
    if chance > 1 / 2:
        return "Luck: the median"
    return f"Luck: {100 * chance:.3g}% of rolls are at least this {side}"
