"""Keeping, dropping and clamping values that are already rolled."""

from collections.abc import Sequence

import diceexpr as dx
from diceexpr_plugins._rules.chains import clamped
from diceexpr_plugins.roll.costs import UNITS_PER_NODE, holding_units, sorting_units, throw_units
from diceexpr_plugins.roll.record import Site, Throw, Value
from diceexpr_plugins.roll.run import Run
from diceexpr_plugins.roll.shares import labelled_like

_UNITS_PER_MODIFIER = 8


def recorded(site: Site, run: Run, values: list[Value]) -> Throw:
    """Record some values as a pool, to show which of them are then dropped or changed."""
    held = sum(map(holding_units, values))
    run.budget.spend(throw_units(site) + len(values) * UNITS_PER_NODE + held)
    run.events.append(throw := Throw(site, len(values), (), values))
    return throw


def modified(
    throw: Throw, modifiers: Sequence[dx.Clamp | dx.Select], budget: dx.Budget
) -> list[Value]:
    """Apply each modifier to what the last one left, and return the values that are kept."""
    values = throw.values
    kept: Sequence[int] = range(len(values))
    for modifier in modifiers:
        budget.spend(_UNITS_PER_MODIFIER + len(values) + sorting_units(values))
        if isinstance(modifier, dx.Clamp):
            values = list(values)
            for place in kept:
                if (bound := clamped(values[place], [modifier])) != values[place]:
                    values[place] = labelled_like(values[place], bound, budget)
        else:
            action, amount = modifier.action, modifier.amount
            ranked = sorted(kept, key=values.__getitem__, reverse=action in ("kh", "dh"))
            kept = sorted(ranked[:amount] if action in ("kh", "kl") else ranked[amount:])
    throw.values, throw.kept = values, kept
    return [values[place] for place in kept]
