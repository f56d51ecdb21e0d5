"""Rolls, as the page draws them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import diceexpr as dx
from diceexpr.helpers import abridged, asks_yes_or_no, exact_text, tally
from diceexpr_plugins.web.panels import Data

_MOST_DICE = 200
_MOST_STATES = 60
_MOST_FACES = 12
_LONGEST_EXPRESSION = 200
_ROLLED_COUNT = re.compile(r"^\(.*\)(?=d[0-9{])")
_KEEP = {"max": dx.Select("kh", 1), "min": dx.Select("kl", 1)}
_KEEP_ALL = dx.Select("dl", 0)


def rolls_data(answers: Sequence[dx.Answer], engine: dx.Engine) -> list[Data]:
    """Return each roll. They share the room for dice, so that a phone can draw them all."""
    return [_roll_data(answer, engine, len(answers)) for answer in answers]


def _roll_data(answer: dx.Answer, engine: dx.Engine, sharers: int) -> Data:
    expr, result = answer.expression, answer.result
    assert expr
    is_list = isinstance(expr, dx.Repeat) and isinstance(result.total, int | Fraction)
    if (telling := _telling(expr, is_list)) != expr:
        result = engine.roll(telling)
    [roll] = dx.Report(result).data()[0]["rolls"]
    total = _total_text(roll)
    is_test = total in ("0", "1") and asks_yes_or_no(expr)
    labels = list(roll.get("label_totals", {}).items())
    if labels and roll["unlabelled"] != "0":
        labels.append(("unlabelled", roll["unlabelled"]))
    if is_list and (scores := _counted(roll["throws"][-1])):
        labels, total = [("in all", total), *labels], abridged(", ".join(scores), 120)
    groups, left_out = _abridged(_groups(roll["throws"]), _MOST_DICE // sharers)
    steps = max(_MOST_STATES // sharers, 2)
    setting = [f"{name}={exact_text(value)}" for name, value in answer.parameters.items()]
    return {
        "title": ", ".join(filter(None, [answer.title, *setting])),
        "line": answer.line or 1,
        "expression": abridged(expr.caption, _LONGEST_EXPRESSION),
        "total": ("Yes" if total == "1" else "No") if is_test else total,
        "labels": labels,
        "luck": _luck(**roll["luck"]) if roll["luck"] and not is_test else "",
        "throws": groups,
        "modifier": _modifier(expr),
        "tables": [*_pick_tables(roll, steps), *_loop_tables(roll, steps)],
        "omitted": f"and {left_out:,} more" if left_out else "",
    }


def _telling(expr: dx.Expr, is_list: bool) -> dx.Expr:
    """Return the same roll, written so that its record says which dice and totals were used."""

    def as_keeping(node: dx.Expr) -> dx.Expr:
        match node:
            case dx.Extreme(which, dx.Dice() | dx.Draw() | dx.Pool() as pool):
                return dx.Pool((pool,), (_KEEP[which],))
            case dx.Call("max" | "min" as which, totals) if len(totals) > 1:
                return dx.Group(totals, (_KEEP[which],))
        return node

    expr = expr.rewrite(as_keeping)
    if is_list and isinstance(expr, dx.Repeat) and not expr.modifiers:
        return replace(expr, modifiers=(_KEEP_ALL,))
    return expr


def _total_text(roll: Data) -> str:
    total = roll.get("filled") or roll["total"]
    if isinstance(total, dict):
        return ", ".join(f"{name} {value}" for name, value in total.items())
    if isinstance(total, list):
        return tally(total)
    return str(total)


def _modifier(expr: dx.Expr) -> str:
    """Return the number that a sum adds to its dice, as `+3`."""
    expr = expr.left if isinstance(expr, dx.Compare) else expr
    added = 0 if isinstance(expr, dx.Number) else _constant(expr)
    return f"{'+' * (added > 0)}{abridged(exact_text(added))}" if added else ""


def _constant(term: dx.Expr) -> int | Fraction:
    match term:
        case dx.Number(value):
            return value
        case dx.Sum(terms):
            return sum(map(_constant, terms))
        case dx.Negate(operand):
            return -_constant(operand)
        case dx.Label(operand):
            return _constant(operand)
    return 0


def _groups(throws: Sequence[Data]) -> list[Data]:
    """Return the throws with each die once: what a pool did is marked on the dice in it."""
    groups: list[Data] = []
    for throw in throws:
        dice = [dict(die) for die in throw["dice"]]
        group = throw | {"dice": dice, "total": "", "dropped": False}
        if throw["kind"] != "pool" or not (_mark_dice(groups, throw) or _mark_sums(groups, throw)):
            groups.append(group)
    return groups


def _members(groups: Sequence[Data], pool: Data) -> Iterator[Data]:
    """Yield the throws that may be in a pool, from the last back."""
    for group in reversed(groups):
        if group["expression"] not in pool["expression"] or group["total"]:
            return
        yield group


def _mark_dice(groups: Sequence[Data], pool: Data) -> bool:
    """Strike out what a pool of the latest dice dropped, if it is such a pool."""
    dice: list[Data] = []
    for group in _members(groups, pool):
        if len(dice) >= len(pool["dice"]):
            break
        dice[:0] = [die for die in group["dice"] if not die["dropped"]]
    if [die["value"] for die in dice] != [member["value"] for member in pool["dice"]]:
        return False
    for die, member in zip(dice, pool["dice"], strict=True):
        die["dropped"] = member["dropped"]
    return True


def _mark_sums(groups: Sequence[Data], pool: Data) -> bool:
    """Give the latest throws their totals, if the pool is of just those."""
    pairs = list(zip(_members(groups, pool), reversed(pool["dice"]), strict=False))
    try:
        if len(pairs) < len(pool["dice"]) or any(
            sum(map(Fraction, _counted(group))) != Fraction(member["value"])
            for group, member in pairs
        ):
            return False
    except ValueError:  # They are words.
        return False
    for group, member in pairs:
        group |= {"total": member["value"], "dropped": member["dropped"]}
    return True


def _abridged(groups: Sequence[Data], room: int) -> tuple[list[Data], int]:
    """Return as many dice as there is room for, and the number of the rest."""
    shown, left_out = [], 0
    for group in groups:
        dice = []
        for die in group["dice"]:
            if room > 0:
                dice.append(die | {"faces": die["faces"][-_MOST_FACES:]})
                room -= max(len(die["faces"]), 1)
        left_out += len(group["dice"]) - len(dice)
        name = _ROLLED_COUNT.sub("", group["expression"])  # The dice themselves say how many.
        shown += [group | {"expression": abridged(name), "dice": dice}] if dice else []
    return shown, left_out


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
        rows = [["start", *map(_value_text, loop["start"].values()), ""]]
        for number, step in enumerate(loop["steps"], 1):
            throws = [roll["throws"][place] for place in step["throws"]]
            thrown = (it for it in throws if it["kind"] != "pool" and not it["discarded"])
            dice = "; ".join(", ".join(_counted(it)) for it in thrown)
            rows.append([str(number), *map(_value_text, step["state"].values()), abridged(dice)])
        if len(rows) > room + 2:  # How the loop ended matters more than its middle.
            rows[room:-1] = [["…", *[""] * (len(rows[0]) - 1)]]
        room -= len(rows)
        header = ["step", *loop["start"], "dice"]
        numeric = [name != "dice" for name in header]
        yield {"caption": "", "header": header, "rows": rows, "numeric": numeric}


def _value_text(value: str | list[str]) -> str:
    return value if isinstance(value, str) else abridged(", ".join(value)) or "none"


def _counted(throw: Data) -> list[str]:
    """Return the values that count in a throw."""
    return [die["value"] for die in throw["dice"] if not die["dropped"]]


def _luck(at_least: float, at_most: float) -> str:
    chance, side = min((at_least, "high"), (at_most, "low"))
    if not 0 < chance < 1:  # A constant has no luck, and a float cannot hold the rarest.
        return ""
    if chance > 1 / 2:
        return "Luck: the median"
    return f"Luck: {100 * chance:.3g}% of rolls are at least this {side}"
