"""Exploding dice: the total of one chain, and the dice that many chains add to a pool.

An endless chain is cut by making some extra roll the last, on a face that does not explode. So
every outcome in a cut table can really happen, and only the chance of going further is misplaced.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, comb, log, log1p

import diceexpr as dx
from diceexpr_plugins._common.arithmetic import Exact, bits_in
from diceexpr_plugins._common.chains import Chain, Links
from diceexpr_plugins.distribution import prices
from diceexpr_plugins.distribution.hands import scored
from diceexpr_plugins.distribution.recurrences import fair_sum
from diceexpr_plugins.distribution.sums import added
from diceexpr_plugins.distribution.sweep import Score
from diceexpr_plugins.distribution.table import Table, mix

Shapes = tuple[list[tuple[Links[int], Fraction]], Exact]


@dataclass(frozen=True)
class Explosion:
    """A chain, with a table for each link. A link that cannot happen has a chance of 0."""

    links: Links[Table]
    first: Fraction
    """The chance that the first roll explodes."""
    again: Fraction
    """The chance that an extra roll explodes."""
    limit: int | None

    @classmethod
    def of(cls, chain: Chain, budget: dx.Budget) -> "Explosion":
        tables = {
            link: Table.of_faces(link, budget) if link else Table.constant(0)
            for link in set(chain.links)
        }
        links = Links(*(tables[link] for link in chain.links))
        again = chain.links.extra_go.chance
        limit = chain.limit if again else 1
        return cls(links, chain.links.first_go.chance, again, limit)

    def scored(self, score: Score, budget: dx.Budget) -> "Explosion":
        tables = {link: scored(link, score, budget) for link in set(self.links)}
        return replace(self, links=Links(*(tables[link] for link in self.links)))

    def total(self, tolerance: Fraction, budget: dx.Budget) -> Table:
        """Return the table of the sum of one chain."""
        extras = self.extras(tolerance)
        go = self.links.extra_go
        bits = prices.power_bits(self.again.denominator * go.total, extras)
        rows = extras * max(len(go) - 1, any(go.values) * len(self.links.extra_stop) // 2)
        budget.check_table(rows, bits)
        prices.foresee(
            extras * (40 + prices.products(extras * (len(go) - 1), bits, bits // 2)), budget
        )
        budget.spend(extras * 30 + prices.products(extras * 6, bits, bits // 16))
        cut = 0 if self.limit else self.first * self.again**extras
        return mix(self._endings(extras, budget), cut, budget)

    def _endings(self, extras: int, budget: dx.Budget) -> Iterator[tuple[int, Table]]:
        """Yield each way for a chain to end, with a weight out of one common denominator."""
        first_stop, so_far, stop, go = self.links
        goes, sides = self.again.numerator, self.again.denominator
        weight = self.first.numerator * sides**extras
        if self.first < 1:
            yield (self.first.denominator - self.first.numerator) * sides**extras, first_stop
        for extra in range(1, extras + 1):
            going_on = 0 if extra == extras and not self.limit else weight // sides * goes
            if weight > going_on:
                yield weight - going_on, added([so_far, stop], budget)
            weight, so_far = going_on, added([so_far, go], budget)
        if weight:
            yield weight, so_far

    def extras(self, tolerance: Fraction) -> int:
        """Return the limit, or so many extra rolls that one more is rarer than the tolerance."""
        if self.limit:
            return self.limit
        near_one = self.again > Fraction(1, 2)
        rate = -log1p(-max(float(1 - self.again), 1e-18)) if near_one else -_log(self.again)
        return max(ceil((_log(self.first) - _log(tolerance)) / rate), 1)

    def shapes(self, chains: int, tolerance: Fraction, budget: dx.Budget) -> Shapes:
        """Return how many dice of each link a pool can have, with the chances, and the cut."""
        if self.limit:
            return list(self._limited_shapes(chains, self.limit, budget)), 0
        if self.links[:2] == self.links[2:] and self.first == self.again:
            # First rolls are like the others, so it does not matter which of them exploded.
            goes, cut = self._goes(chains, tolerance, budget)
            return [(Links(0, 0, chains, count), chance) for count, chance in enumerate(goes)], cut
        shapes: list[tuple[Links[int], Fraction]] = []
        cut = Fraction(0)
        for started, chance in self._starts(chains, budget):
            goes, lost = self._goes(started, tolerance / chance / (chains + 1), budget)
            for count, share in enumerate(goes):
                shapes.append((Links(chains - started, started, started, count), chance * share))
            cut += chance * lost
        return shapes, cut

    def _goes(
        self, chains: int, tolerance: Fraction, budget: dx.Budget
    ) -> tuple[list[Fraction], Fraction]:
        """Each chain ends on one stop, so the number of rolls that go on is negative binomial."""
        expected = int(chains * self.again / (1 - self.again))
        bits = prices.power_bits(self.again.denominator, chains + expected)
        prices.foresee((expected + 1) * _shape_units(bits), budget)
        chances, left, term = [], Fraction(1), (1 - self.again) ** chains
        while left - term > tolerance:
            budget.spend(_shape_units(bits_in(left)))
            chances.append(term)
            left -= term
            term *= self.again * (chains + len(chances) - 1) / len(chances)
        return [*chances, left], left - term

    def _limited_shapes(
        self, chains: int, limit: int, budget: dx.Budget
    ) -> Iterator[tuple[Links[int], Fraction]]:
        """Some chains reach the limit; the others' rolls that go on add up like fair dice."""
        bits = prices.power_bits(self.again.denominator, chains * limit)
        shapes = chains * (chains + 3) ** 2 * limit // 6
        budget.check_table(shapes, bits)
        budget.spend(shapes * _shape_units(bits))
        for started, chance in self._starts(chains, budget):
            for stopped in range(started + 1 if self.again < 1 else 1):
                base = chance * comb(started, stopped) * (1 - self.again) ** stopped
                for goes, ways in enumerate(fair_sum(stopped, limit), (started - stopped) * limit):
                    if likelihood := base * ways * self.again**goes:
                        yield Links(chains - started, started, stopped, goes), likelihood

    def _starts(self, chains: int, budget: dx.Budget) -> Iterator[tuple[int, Fraction]]:
        """Yield how many first rolls explode, with the chance."""
        budget.spend(chains * _shape_units(prices.power_bits(self.first.denominator, chains)))
        for started in range(chains + 1):
            ways = comb(chains, started) * self.first**started
            if chance := ways * (1 - self.first) ** (chains - started):
                yield started, chance


def _shape_units(bits: int) -> int:
    return 25 + 8 * (bits >> 9) ** 2


def _log(value: Fraction) -> float:
    return log(value.numerator) - log(value.denominator)
