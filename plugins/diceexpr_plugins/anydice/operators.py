"""What each operator does with each kind of value."""

import operator
from collections.abc import Callable
from functools import cache, partial
from itertools import repeat

import diceexpr as dx
from diceexpr.helpers import exact_text
from diceexpr_plugins._rules.arithmetic import COMPARISONS
from diceexpr_plugins.anydice import dice
from diceexpr_plugins.anydice.machine import ITEMS_PER_UNIT, SMALL, Machine
from diceexpr_plugins.anydice.values import Items, Pool, Roll, Value, items_of


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right) if right else 0
    return quotient if (left < 0) == (right < 0) else -quotient


ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "&": lambda left, right: 1 if left and right else 0,
    "|": lambda left, right: 1 if left or right else 0,
    **{symbol.replace("==", "="): test for symbol, test in COMPARISONS.items()},
}
"""The operators that take no time on small numbers. A comparison gives a bool."""

Infix = Callable[[Machine, Value, Value], Value]


def as_pool(machine: Machine, value: Value) -> Pool:
    return value if isinstance(value, Pool) else machine.dice(dice.constant, machine.summed(value))


def _arithmetic(symbol: str, machine: Machine, left: Value, right: Value) -> Value:
    if not isinstance(left, Pool) and not isinstance(right, Pool):
        return machine.checked(ON_NUMBERS[symbol](machine.summed(left), machine.summed(right)))
    left, right = as_pool(machine, left), as_pool(machine, right)
    if symbol in "+-":
        right = right if symbol == "+" else machine.dice(dice.negated, right)
        return machine.dice(dice.added, left, right)
    if symbol == "|" and not (left.die and right.die):  # An empty die is 0 here, as in a sum.
        left, right = machine.dice(dice.added, left, right), as_pool(machine, 0)
    return machine.dice(dice.paired, ON_NUMBERS[symbol], left, right)


def _power(machine: Machine, left: Value, right: Value) -> Value:
    if not isinstance(left, Pool) and not isinstance(right, Pool):
        return _raised(machine, machine.summed(left), machine.summed(right))
    return machine.dice(_powers, as_pool(machine, left), as_pool(machine, right))


def _powers(machine: Machine, bases: Pool, exponents: Pool) -> Pool:
    return dice.paired(machine, partial(_raised, machine), bases, exponents)


def _raised(machine: Machine, base: int, exponent: int) -> int:
    if not base and exponent < 0:
        raise dx.DiceValueError("0 has no negative power.")
    if abs(base) <= 1:
        return base if exponent % 2 else abs(base) if exponent else 1
    if exponent < 0:
        return 0
    if exponent * (base.bit_length() - 1) > 4 * machine.budget.limits.literal_digits:
        raise machine.long_number()
    return machine.checked(base**exponent)


def _comparison(symbol: str, swapped: str) -> Infix:
    holds, passes, passed_by = ON_NUMBERS[symbol], _counter(symbol), _counter(swapped)

    def compare(machine: Machine, left: Value, right: Value) -> Value:
        if type(left) is tuple and type(right) is int and len(left) < ITEMS_PER_UNIT:
            return passes(left, right)
        if isinstance(left, Pool) or isinstance(right, Pool):
            pools = as_pool(machine, left), as_pool(machine, right)
            return machine.dice(dice.compared, symbol, *pools)
        if isinstance(right, int):
            return machine.score(passes, (left,) if isinstance(left, int) else left, right)
        if isinstance(left, int):
            return machine.score(passed_by, right, left)
        left, right = items_of(left), items_of(right)
        machine.pay_items(len(left), per_unit=16)
        return int(holds((left > right) - (left < right), 0))

    return compare


@cache
def _counter(symbol: str) -> Callable[[Items, int], int]:
    """Return what counts the items that pass a test."""
    holds = ON_NUMBERS[symbol]
    return tuple.count if symbol == "=" else lambda items, to: sum(map(holds, items, repeat(to)))


def _pick(machine: Machine, positions: Value, source: Value) -> Value:
    if type(positions) is int and type(source) is tuple:
        return source[positions - 1] if 0 < positions <= len(source) else 0
    if isinstance(positions, Pool):
        raise dx.DiceValueError(
            "A position cannot be a die. Pass the die to a function, as a parameter like N:n."
        )
    positions = (positions,) if isinstance(positions, int) else items_of(positions)
    if isinstance(source, Pool):
        return machine.dice(dice.picked, positions, source)
    if len(positions) > 4:
        machine.pay_items(len(positions))
    if isinstance(source, Roll):
        source.asked.picks.add(positions)
        source = source.items
    elif isinstance(source, int):
        digits = tuple(int(digit) * (-1 if source < 0 else 1) for digit in _digits(machine, source))
        source = digits if machine.highest_first else digits[::-1]
    total = 0
    for position in positions:
        if 0 < position <= len(source):
            total += source[position - 1]
    return total if abs(total) < SMALL else machine.checked(total)


def _digits(machine: Machine, number: int) -> str:
    machine.budget.spend(2 + number.bit_length() // 12)
    return exact_text(abs(number))


def _die(machine: Machine, faces: Value) -> Pool:
    if isinstance(faces, int):
        return machine.dice(dice.numbered, faces)
    return faces if isinstance(faces, Pool) else machine.dice(dice.listed, items_of(faces))


def _dice(machine: Machine, count: Value, faces: Value) -> Pool:
    if isinstance(count, Pool):
        return machine.dice(dice.random_copies, count, _die(machine, faces))
    return machine.dice(dice.copies, machine.summed(count), _die(machine, faces))


def _negate(machine: Machine, value: Value) -> Value:
    return machine.dice(dice.negated, value) if isinstance(value, Pool) else -machine.summed(value)


def _not(machine: Machine, value: Value) -> Value:
    if isinstance(value, Pool):
        return INFIX["="](machine, value, 0)
    return 0 if machine.summed(value) else 1


def _size(machine: Machine, value: Value) -> int:
    if isinstance(value, int):
        return len(_digits(machine, value))
    if isinstance(value, Pool):
        return value.size
    return len(value.items if isinstance(value, Roll) else value)


_SWAPS = [("=", "="), ("!=", "!="), ("<", ">"), ("<=", ">=")]
INFIX: dict[str, Infix] = {
    **{symbol: partial(_arithmetic, symbol) for symbol in "+-*/&|"},
    **{a: _comparison(a, b) for pair in _SWAPS for a, b in (pair, pair[::-1])},
    "^": _power,
    "@": _pick,
    "d": _dice,
}
PREFIX: dict[str, Callable[[Machine, Value], Value]] = {
    "+": lambda machine, value: value,
    "-": _negate,
    "!": _not,
    "#": _size,
    "d": _die,
}
