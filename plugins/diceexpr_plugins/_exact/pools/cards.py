"""Pools of cards: faces of one die, drawn without replacement."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import comb

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.ranks import scored
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.table import Deck, Table
from diceexpr_plugins._exact.pools.face_pass import Asked, face_pass
from diceexpr_plugins._exact.pools.random_pools import (
    DiceSets,
    Layout,
    Layouts,
    RandomPool,
    Reading,
    either,
)
from diceexpr_plugins._exact.pools.readings import as_machine
from diceexpr_plugins._exact.pools.selected import Known, every_roll, listed_sets
from diceexpr_plugins._rules.cards import not_in_deck, too_few_cards


class Cards(RandomPool):
    """`count` cards of a deck, whose table has how many there are of each."""

    def __init__(self, count: int, deck: Table) -> None:
        self.count = count
        self.deck = deck

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        return Cards(self.count, self.deck.mapped(change, budget))

    def total(self, score: Score, budget: dx.Budget) -> Table:
        deck = scored(self.deck, score, budget)  # This merges the cards that score alike.
        bits = prices.power_bits(deck.total, self.count)
        budget.check_bits(bits)
        sums: list[dict[Exact, int]] = [{0: 1}]  # For each number of cards, the ways to each total.
        lower = deck.total
        if deck.step and deck.span == deck.step * (len(deck) - 1):  # Then the sums have few gaps.
            fewest = min(self.count, deck.total - self.count)
            prices.require(len(deck) ** 2 * fewest**2 * min(*deck.counts, fewest) // 30, budget)
        for value, copies in prices.with_forecast(list(deck), budget):
            lower -= copies
            size = sum(map(len, sums))
            budget.check_table(size, bits + deck.value_bits)
            steps = size * (min(copies, self.count) + 2) // 2
            budget.spend(
                10 + len(sums) + steps * (deck.whole or 8) // 4 + prices.products(steps, bits, 60)
            )
            sums = with_cards(
                sums, value, copies, range(max(self.count - lower, 0), self.count + 1)
            )
        return Table.counted(sums[-1], 0, budget)

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        if any(reading.selections for reading in readings):
            asked = Asked([[0]], partial(as_machine, readings))
            rows = face_pass([self.layouts(budget)], [asked], budget)
            totals = [row[0] for row in rows.rows]
            return Table.counted(dict(zip(totals, rows.counts, strict=True)), 0, budget)
        return super().read(readings, budget)

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        return listed_sets(self, budget)

    def layouts(self, budget: dx.Budget) -> Layouts:
        deck = Deck(self.deck.values, self.deck.counts, self.deck.total)
        return [(1, Layout([(deck, self.count)], range(self.count)))], 0

    def tables(self) -> Iterator[Table]:
        yield self.deck

    def sizes(self) -> tuple[int, int]:
        return self.count, self.count


def with_cards(
    sums: Sequence[dict[Exact, int]], value: Exact, copies: int, wanted: range
) -> list[dict[Exact, int]]:
    """Return the ways to each total for each number of cards, once k of `copies` more may join."""
    following: list[dict[Exact, int]] = [{} for _ in range(min(len(sums) + copies, wanted.stop))]
    for held, totals in enumerate(sums):
        for size in (
            range(max(held, wanted.start), min(held + copies + 1, wanted.stop)) if totals else ()
        ):
            target, gain, choices = (
                following[size],
                value * (size - held),
                comb(copies, size - held),
            )
            for total, ways in totals.items():
                target[total + gain] = target.get(total + gain, 0) + ways * choices
    return following


def drawn_from(
    draw: dx.Draw,
    deck: Table,
    count: Table,
    gone: RandomPool,
    name: Callable[[Exact], Exact | str],
    budget: dx.Budget,
) -> RandomPool:
    """Return the pool of a draw, for each roll of those already `gone`. `name` decodes a card."""
    rolls, ways = every_roll(gone, budget)
    budget.check_table(len(ways) * len(count) * len(deck), 0)
    budget.spend(len(ways) * len(count) * (10 + len(deck) * bool(draw.drawn)))
    cases: list[tuple[int, RandomPool]] = []
    for roll, weight in zip(rolls, ways.counts, strict=True):
        left = _without(deck, roll.dice, draw, name) if roll.dice else deck
        if count.values[-1] > left.total:
            raise too_few_cards(draw, int(count.values[-1]), left.total)
        cases += [(weight * n, Cards(int(size), left) if size else Known(())) for size, n in count]
    return either(cases, count.cut + ways.cut)


def dealt(
    draws: Sequence[dx.Draw],
    deck: Table,
    sizes: Sequence[int],
    gone: Sequence[Exact],
    name: Callable[[Exact], Exact | str],
) -> Layouts:
    """Return the layout of hands that are drawn one after another."""
    rest = _without(deck, gone, draws[0], name)
    cards, left = Deck(rest.values, rest.counts, rest.total), rest.total
    for draw, size in zip(draws, sizes, strict=True):
        if size > left:
            raise too_few_cards(draw, size, left)
        left -= size
    kinds = [(cards, size) for size in sizes] if cards.total else [(deck, 0)] * len(sizes)
    return [(1, Layout(kinds, range(sum(sizes)), is_dealt=True))], 0


def _without(
    deck: Table, cards: Sequence[Exact], draw: dx.Draw, name: Callable[[Exact], Exact | str]
) -> Table:
    left = Counter(dict(deck))
    left.subtract(cards)
    for card in cards:
        if left[card] < 0:
            raise not_in_deck(draw, name(card))
    left = +left
    return Table(list(left), list(left.values()), left.total())
