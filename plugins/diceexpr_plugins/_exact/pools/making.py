"""From a term that makes a pool, and the values of its arguments, to that pool."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.columns import as_table
from diceexpr_plugins._exact.pools.asking import Hands
from diceexpr_plugins._exact.pools.cards import dealt, drawn_from
from diceexpr_plugins._exact.pools.dice import dice_pool, modified
from diceexpr_plugins._exact.pools.filtered import Filtered
from diceexpr_plugins._exact.pools.joined import Joined
from diceexpr_plugins._exact.pools.random_pools import Copies, RandomPool
from diceexpr_plugins._exact.pools.readings import modifiers_of
from diceexpr_plugins._exact.pools.selected import Known
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins._rules.arithmetic import as_count
from diceexpr_plugins._rules.cards import deck_of
from diceexpr_plugins._rules.chains import clamped, selections, window
from diceexpr_plugins._rules.faces import Faces

_ONE = Table.constant(1)


def as_pool(pool: Any) -> Any:
    return Known(pool) if isinstance(pool, tuple) else pool


def hands(pools: Sequence[Any], budget: dx.Budget) -> Hands:
    return Hands([as_pool(pool).layouts(budget) for pool in pools], len(pools))


def known_pool(term: Term, row: Sequence[Any], budget: dx.Budget) -> tuple[Any, ...]:
    """Return the dice, lowest first, of a pool that is made of dice that have been rolled."""
    if term.op in ("one", "hands", "row"):
        return tuple(row)
    budget.spend(2 + sum(len(pool) for pool in row if isinstance(pool, tuple)) // 4)
    if term.op == "join":
        return tuple(sorted(chain(*row)))
    dice, *numbers = row
    if term.data.action == "only":
        return tuple(die for die in dice if term.data.data(die, numbers[0]))
    modifiers = modifiers_of(term.data, numbers)
    ranks = window(len(dice), selections(modifiers))
    kept = dice[len(dice) - ranks.stop : len(dice) - ranks.start]
    return tuple(clamped(die, modifiers) for die in kept)


def random_pool(
    term: Term, row: Sequence[Any], codes: Codes, tolerance: Fraction, budget: dx.Budget
) -> RandomPool | Hands:
    match term.op:
        case "dice":
            dice = term.at.fixed(row[1:]) if row[1:] else term.at
            return dice_pool(dice, _count(row[0], term.at.children[0]), tolerance, budget)
        case "copies":
            return Copies(_count(row[0], term.at), as_table(row[1] or 0))
        case "one":
            return Copies(_ONE, as_table(row[0]))
        case "join":
            return Joined([_times(as_pool(pool), count) for pool, count in _alike(row)])
        case "hands":
            return hands(row, budget)
        case "view" if term.data.action == "only":
            return Filtered(as_pool(row[0]), lambda die: term.data.data(die, row[1]))
        case "view":
            return modified(as_pool(row[0]), modifiers_of(term.data, row[1:]), budget)
    deck, gone, *sizes = row
    counts = [_count(size, draw.count) for size, draw in zip(sizes, term.at, strict=True)]

    def name(card: Exact) -> Any:
        return codes.decoded(card, term.data)

    if len(counts) == 1:
        return drawn_from(term.at[0], deck, counts[0], as_pool(gone), name, budget)
    budget.spend(len(deck))
    return Hands(
        [dealt(term.at, deck, [int(n.values[0]) for n in counts], gone, name)], len(counts)
    )


def _alike(pools: Sequence[Any]) -> list[tuple[Any, int]]:
    """Return pools, with a count for those of one die that are rolled several times."""
    single = [isinstance(pool, Copies) and pool.count is _ONE for pool in pools]
    alike = Counter(pool for pool, is_single in zip(pools, single, strict=True) if is_single)
    return [
        *alike.items(),
        *((p, 1) for p, is_single in zip(pools, single, strict=True) if not is_single),
    ]


def _times(pool: Any, count: int) -> RandomPool:
    return Copies(Table.constant(count), pool.die) if count > 1 else pool


def _count(value: Any, node: dx.Expr) -> Table:
    table = as_table(value)
    for count in table.values[:1] if table.whole else table.values:
        as_count(count, node)
    return table


def faces(term: Term, numbers: Sequence[Exact], codes: Codes, budget: dx.Budget) -> Table:
    """Return how many times a die, or a deck, has each face."""
    die = term.data.fixed(numbers) if numbers else term.data
    if not isinstance(die, dx.WordDice):
        deck_of(die)
        table = Table.of_faces(Faces.of(die.die), budget)
        counts = [ways * die.die.sides // table.total for ways in table.counts]
        return Table(table.values, counts, die.die.sides)
    weights: Counter[Exact] = Counter()
    for word, weight in die.faces:
        weights[codes.of_word[word]] += weight
    return Table.counted(weights, 0, budget)
