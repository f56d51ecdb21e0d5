"""Rollers for choices, which play the best strategy."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import diceexpr as dx
from diceexpr_plugins.roll.costs import UNITS_PER_NODE, sorting_units
from diceexpr_plugins.roll.memory import remembered
from diceexpr_plugins.roll.record import Picked, Value
from diceexpr_plugins.roll.run import PoolRoller, Run
from diceexpr_plugins.roll.shares import bare

Picker = Callable[[Run], Value]


class _Card(NamedTuple):
    """The decisions of one choice."""

    reads_dice: Mapping[str, bool]
    """The names that matter, and whether each does so by its dice or by its total."""
    by_situation: dict[tuple[Value, ...], dx.Decision]


def _cards_for(aim: dx.Expr, engine: dx.Engine) -> dict[int, _Card]:
    is_taken = "diceexpr-strategy" in engine.provided("evaluator")  # By a plugin's namesake.
    strategy: dx.Strategy = engine.evaluate(aim, "diceexpr-" * is_taken + "strategy")
    cards: dict[int, _Card] = {}
    for each in strategy.decisions:
        if (card := cards.get(each.choice.number)) is None:
            reads_dice = {name: isinstance(value, tuple) for name, value in each.when.items()}
            card = cards[each.choice.number] = _Card(reads_dice, {})
        card.by_situation[tuple(_in_order(each.when[name]) for name in card.reads_dice)] = each
    return cards


def _in_order(value: Value) -> Value:
    """A pool of words has no highest die, so a strategy may list one in any order."""
    return tuple(sorted(value)) if isinstance(value, tuple) else value


def game(aim: dx.Aim, body: PoolRoller) -> PoolRoller:
    def roll(run: Run) -> list[Value]:
        run.once(_Card, partial(remembered, _cards_for, aim, run.engine))
        return body(run)

    return roll


def picker(choice: dx.Choice, names: Mapping[str, int]) -> Picker:
    """Return what looks up a choice's pick, and records it."""

    def pick(run: Run) -> Value:
        cards: dict[int, _Card] = run.once(_Card, dict)
        reads_dice, by_situation = cards.get(choice.number) or _Card({}, {})
        seen = (_seen(run, names[name], as_dice) for name, as_dice in reads_dice.items())
        if (decision := by_situation.get(tuple(seen))) is None:
            message = "This came up in the endless tail that was cut from the strategy."
            raise dx.LimitError(message, at=choice)
        run.budget.spend(4 * UNITS_PER_NODE + len(choice.wording.source) // 8)
        run.events.append(Picked(choice, replace(decision, choice=choice).picked))
        return decision.pick

    return pick


def _seen(run: Run, name: int, as_dice: bool) -> Value:
    values = list(map(bare, run.pools[name]))
    run.budget.spend(UNITS_PER_NODE + sorting_units(range(len(values))))
    if as_dice:
        return _in_order(tuple(values))
    return values[0] if len(values) == 1 else sum(values)


def chosen(choice: dx.Choice, pick: Picker, operands: Sequence[PoolRoller]) -> PoolRoller:
    if isinstance(choice, dx.Choose):
        return lambda run: operands[pick(run)](run)
    if isinstance(choice, dx.ChooseNumber):
        return lambda run: [pick(run)]

    def roll(run: Run) -> list[Value]:
        wanted: Counter[Value] = Counter(pick(run))
        kept = []
        for die in operands[0](run):  # The dice themselves, which keep their labels.
            if wanted[bare(die)]:
                wanted[bare(die)] -= 1
                kept.append(die)
        return kept

    return roll
