"""Rollers for the nodes that make a pool, each made from the rollers of its children."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, assert_never, cast

import diceexpr as dx
from diceexpr_plugins._rules.arithmetic import as_count
from diceexpr_plugins._rules.cards import deck_of
from diceexpr_plugins.roll.arithmetic import as_pool, as_total, scores, summed
from diceexpr_plugins.roll.cards import Deck
from diceexpr_plugins.roll.costs import UNITS_PER_NODE
from diceexpr_plugins.roll.dice import Thrower
from diceexpr_plugins.roll.modifiers import modified, recorded
from diceexpr_plugins.roll.record import Site, Value
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.shares import bare

Maker = dx.Dice | dx.WordDice | dx.Pool | dx.Group | dx.Repeat
SiteMaker = Callable[[dx.Expr, dx.Budget], Site]
_Ready = TypeVar("_Ready")

_UNITS_TO_FIX = 100


def site_at(node: dx.Expr, labels: tuple[str, ...], made: dx.Expr, budget: dx.Budget) -> Site:
    text = made.caption
    budget.spend(len(text))
    return Site(node, made, text, labels)


def made_pool(
    site: SiteMaker, operands: Sequence[PoolRoller], node: Maker, budget: dx.Budget
) -> PoolRoller:
    match node:
        case dx.Dice(count):
            return _counted(Thrower(site(node, budget), node, budget).throw, count, operands[0])
        case dx.WordDice(count):
            return _counted(Deck(site(node, budget), node).throw, count, operands[0])
        case dx.Repeat(count):
            members = _counted(partial(_copies, operands[1]), count, operands[0])
        case dx.Group():
            members = _gathered([as_pool(as_total(member)) for member in operands])
        case dx.Pool():
            members = _gathered(operands)
        case _:
            assert_never(node)
    if not (modifiers := node.modifiers):
        return members
    own = site(node, budget)
    return lambda run: modified(recorded(own, run, members(run)), modifiers, run.budget)


def only(site: Site, pool: PoolRoller, operator: str, bound: TotalRoller) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        values = pool(run)
        marks = scores(values, operator, bound(run), run.budget)
        throw = recorded(site, run, values)
        throw.kept = [place for place, mark in enumerate(marks) if mark]
        return [values[place] for place in throw.kept]

    return roll


def computed(
    node: dx.Computed, numbers: Sequence[TotalRoller], ready: Callable[[Maker, dx.Budget], _Ready]
) -> Callable[[Run], _Ready]:
    """Return what works out a node's numbers, and makes ready the plain node that they give."""

    def prepare(run: Run, values: list[Value]) -> _Ready:
        run.budget.spend(_UNITS_TO_FIX * len(values))
        return ready(node.fixed(values), run.budget)

    def roll(run: Run) -> _Ready:
        run.budget.spend(2 * UNITS_PER_NODE * len(numbers))
        values = [bare(number(run)) for number in numbers]
        return run.once((prepare, *values), partial(prepare, run, values))

    return roll


def ready_deck(site: Site, die: dx.Expr, budget: dx.Budget) -> Deck:
    return Deck(site, cast(dx.Dice | dx.WordDice, deck_of(die)))


def cards(
    node: dx.Draw, count: PoolRoller, deck: Callable[[Run], Deck], drawn: Sequence[PoolRoller]
) -> PoolRoller:
    gone = _gathered(drawn)
    return _counted(lambda run, n: deck(run).deal(run, node, n, gone(run)), node.count, count)


def _counted(
    make: Callable[[Run, int], list[Value]], written: dx.Expr, count: PoolRoller
) -> PoolRoller:
    if isinstance(written, dx.Number):
        constant = int(written.value)
        return lambda run: make(run, constant)
    total = as_total(count)
    return lambda run: make(run, as_count(total(run), written))


def _copies(body: PoolRoller, run: Run, count: int) -> list[Value]:
    run.budget.spend((1 + 2 * count) * UNITS_PER_NODE)
    copies: list[Value] = []
    for _ in range(count):
        values = body(run)
        copies += values if str in map(type, values) else [summed(values, run.budget)]
    return copies


def _gathered(members: Sequence[PoolRoller]) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        values = []
        for member in members:
            values += (more := member(run))
            run.budget.spend(UNITS_PER_NODE + len(more) // 8)
        return values

    return roll
