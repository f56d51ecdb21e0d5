"""What the steps of a roll cost, so that each is paid for before it is taken."""

from collections.abc import Sequence

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._rules.arithmetic import operation_units
from diceexpr_plugins._rules.nodes import with_roles
from diceexpr_plugins.roll.record import Site, Value

UNITS_PER_NODE = 4
"""A node pays this for each child that it evaluates."""
UNITS_PER_ROLL = 4
_UNITS_PER_THROW = 8


def fewest_dice(node: dx.Expr) -> int:
    """Return a number of dice that every roll of this node throws at least."""
    match node:
        case dx.Dice(dx.Number(int(count))) | dx.WordDice(dx.Number(int(count))):
            return count
        case dx.Repeat(dx.Number(int(count)), body):
            return count * fewest_dice(body)
    return sum(fewest_dice(child) for child, role in with_roles(node) if role.runs == "once")


def throw_units(site: Site) -> int:
    """Price the record of one throw. JSON spells out its text and labels each time."""
    return _UNITS_PER_THROW + (len(site.text) + sum(len(label) + 4 for label in site.labels)) // 8


def holding_units(value: Value) -> int:
    """Price the memory that a value takes, so that the work limit bounds it too."""
    if isinstance(value, dict):
        return sum(map(holding_units, value.values()))
    if isinstance(value, tuple):
        return len(value) + sum(map(holding_units, value))
    return len(value) >> 3 if isinstance(value, str) else bits_in(value) >> 6


def comparison_units(values: Sequence[Exact]) -> int:
    """Price one comparison among these values. Fractions are compared by multiplying."""
    try:
        return 1 + (max(map(int.bit_length, values)) >> 14) if values else 1  # type: ignore[arg-type]
    except TypeError:
        widest = max(map(bits_in, values))
        return operation_units("*", widest, widest, whole=False)


def sorting_units(values: Sequence[Exact]) -> int:
    comparisons = len(values) * len(values).bit_length()
    each = comparison_units(values)
    # Python compares small integers some twenty times within one unit.
    return len(values) + (comparisons // 20 if each == 1 else comparisons * each)
