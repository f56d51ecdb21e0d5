"""Rollers for the nodes that pass a pool on, each made from the rollers of its children."""

from collections.abc import Callable, Sequence

import diceexpr as dx
from diceexpr_plugins.roll.costs import UNITS_PER_NODE, holding_units
from diceexpr_plugins.roll.record import Called, Discarded, Value
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.shares import with_label

Binding = tuple[int, PoolRoller]
"""The number of a name, and what gives it its value."""


def named(name: int) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        values = run.pools[name]
        run.budget.spend(len(values))
        return values

    return roll


def labelled(operand: PoolRoller, label: str) -> PoolRoller:
    return lambda run: with_label(operand(run), label, run.budget)


def branch(
    subject: TotalRoller, place: Callable[[Value], int], branches: Sequence[PoolRoller]
) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        run.budget.spend(2 * UNITS_PER_NODE)
        return branches[place(subject(run))](run)

    return roll


def bind(run: Run, bindings: Sequence[Binding]) -> None:
    run.budget.spend(UNITS_PER_NODE * (1 + len(bindings)))
    for name, value in bindings:
        run.pools[name] = value(run)


def let(bindings: Sequence[Binding], body: PoolRoller, given: TotalRoller | None) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        while True:
            first = len(run.events)
            bind(run, bindings)
            if given is None or given(run):
                return body(run)
            if events := run.events[first:]:
                run.events[first:] = [Discarded(events)]

    return roll


def expansion(node: dx.Expansion | dx.Aim, body: PoolRoller) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        outer, run.events = run.events, []
        values = body(run)
        run.budget.spend(2 * UNITS_PER_NODE + sum(map(holding_units, values)) + len(values))
        outer.append(Called(node, run.events, values))
        run.events = outer
        return values

    return roll
