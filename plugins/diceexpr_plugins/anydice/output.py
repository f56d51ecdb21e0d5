"""An output's value as an expression of ours, and its name as a title."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import lark

import diceexpr as dx
from diceexpr.helpers import exact_text
from diceexpr_plugins._rules.nodes import sum_of
from diceexpr_plugins.anydice import dice
from diceexpr_plugins.anydice.machine import Machine
from diceexpr_plugins.anydice.values import Pool, Scope, Value, items_of

UNITS = 300
"""The price of an output, however small."""
_MOST_ERROR = 1e-13


class NoOutcomesError(dx.DiceValueError):
    pass


def as_tree(machine: Machine, value: Value, source: str) -> dx.Expr:
    """Return a plain sum if the value is one, and otherwise a die with its odds."""
    if isinstance(value, int):
        value = machine.dice(dice.constant, value)
    elif not isinstance(value, Pool):
        value = machine.dice(dice.listed, items_of(value))
    notes = tuple(sorted(value.cuts | machine.cuts))
    if not value.die:
        raise NoOutcomesError(" ".join(["This output has no outcomes.", *notes]))
    if (error := value.size * value.die.cut) > _MOST_ERROR:
        raise dx.LimitError("These odds are too long to keep exact, and too delicate to round.")
    if error:
        zeros = (error.denominator // error.numerator).bit_length() * 3 // 10 - 1
        notes += (f"Exact odds would take thousands of digits. These are within 1e-{zeros}.",)
    if value.terms:
        return replace(_plain_sum(value.terms), notes=notes)
    rows = dice.rows(dice.total(machine, value))
    machine.budget.spend(2 * len(rows))
    runs, weights = zip(*[((face, face), ways) for face, ways in rows], strict=True)
    die = dx.Die(runs, weights=weights)
    return dx.Dice(dx.Number(1), die, alias=source, rounding=error, notes=notes)


def _plain_sum(terms: Mapping[int, int]) -> dx.Expr:
    parts = [
        dx.dice(count, sides) if sides > 0 else -dx.dice(count, -sides)
        for sides, count in terms.items()
        if abs(sides) > 1
    ]
    if (number := terms.get(1, 0) - terms.get(-1, 0)) or not parts:
        parts.append(dx.constant(number))
    return sum_of(parts)


def titler(name: lark.Token, unset: Callable[[str, int], dx.DiceError]) -> Callable[[Scope], str]:
    """Return what fills in the variables of an output's name."""

    def title(scope: Scope) -> str:
        def shown(found: re.Match[str]) -> str:
            if found[1] not in scope:
                raise unset(found[1], (name.start_pos or 0) + 1 + found.start(1))
            return _shown(scope[found[1]])

        return " ".join(re.sub(r"\[([A-Z_]+)\]", shown, name[1:-1]).splitlines())

    return title


def _shown(value: Value) -> str:
    if isinstance(value, int):
        return exact_text(value)
    if not isinstance(value, Pool):
        return "{?}" if value else "{}"
    is_standard = value.terms == {len(value.die): value.size}
    faces = str(len(value.die)) if is_standard else "{?}" if value.die else "{}"
    return f"{exact_text(value.size) if value.size > 1 else ''}d{faces}"
