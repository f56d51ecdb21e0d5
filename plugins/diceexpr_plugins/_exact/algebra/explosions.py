"""Exploding dice: the total of one chain, and the dice that many chains add to a pool.

An endless chain is cut by making some extra roll the last, on a face that does not explode. So
every outcome in a cut table can really happen, and only the chance of going further is misplaced.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, repeat
from math import ceil, comb, log, log1p
from operator import mul
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.ranks import scored
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.recurrences import fair_sum
from diceexpr_plugins._exact.algebra.sums import added, copies, random_copies
from diceexpr_plugins._exact.algebra.table import Table, chances, in_whole_weights, mix, rounded_up
from diceexpr_plugins._rules.chains import Chain, Links
from diceexpr_plugins._rules.faces import Faces

Shapes = tuple[list[tuple[Links[int], Fraction]], Exact]


class Explosion(NamedTuple):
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
            runs: Table.of_faces(Faces(runs), budget) if runs else Table.constant(0)
            for runs in {link.runs for link in chain.links}
        }
        links = Links(*(tables[link.runs] for link in chain.links))
        again = chain.links.extra_go.chance
        limit = chain.limit if again else 1
        return cls(links, chain.links.first_go.chance, again, limit)

    def scored(self, score: Score, budget: dx.Budget) -> "Explosion":
        tables = {link: scored(link, score, budget) for link in set(self.links)}
        return self._replace(links=Links(*(tables[link] for link in self.links)))

    @property
    def is_plain(self) -> bool:
        """Whether it is endless with first rolls like the others, so that a pool of n chains is
        n rolls that stop and any number that go on."""
        return not self.limit and self.links[:2] == self.links[2:] and self.first == self.again

    def total(self, tolerance: Fraction, budget: dx.Budget) -> Table:
        """Return the table of the sum of one chain."""
        first_stop, first_go, stop, go = self.links
        endings = [(1 - self.first, first_stop)]
        at_limit = Fraction(0)
        if self.limit:
            bits = prices.power_bits(self.again.denominator, self.limit)
            budget.check_table(self.limit if self.again < 1 else 1, bits)
            budget.spend(_shape_units(bits))
            at_limit = self.again**self.limit
        if at_limit:
            all_go = copies(go, self.extras(tolerance), budget)
            endings.append((self.first * at_limit, added([first_go, all_go], budget)))
        if at_limit < 1:
            goes = (
                self._goes_in_limit(self.limit, budget)
                if self.limit
                else self.goes(1, tolerance, budget)
            )
            stopped = added([first_go, random_copies(go, goes, budget), stop], budget)
            endings.append((self.first * (1 - at_limit), stopped))
        weights = in_whole_weights([chance for chance, _ in endings])
        return mix([(w, end) for w, (_, end) in zip(weights, endings, strict=True) if w], 0, budget)

    def goes(self, chains: int, tolerance: Fraction, budget: dx.Budget) -> Table:
        """Return how many extra rolls go on before as many stop as there are chains.

        That is negative binomial: k has the chance C(chains+k-1, k) again^k (1-again)^chains.
        """
        go, sides = self.again.numerator, self.again.denominator
        expected = max(chains * go // (sides - go), self.extras(tolerance) - 1 if chains else 0)
        bits = prices.power_bits(sides, chains + expected)
        budget.check_table(expected, bits)
        budget.spend(prices.products(8 * expected + 8, bits, bits_in(tolerance)))
        # Each term, and all that is left from it on, are out of a total that grows at each step.
        terms, term = [], (sides - go) ** chains
        left = total = sides**chains
        while (left - term) * tolerance.denominator > total * tolerance.numerator:
            budget.spend(2 + prices.products(4, total.bit_length(), bits_in(tolerance)))
            terms.append(term)
            left, total = (left - term) * sides, total * sides
            term = term * (go * (chains + len(terms) - 1)) // len(terms)
        counts = _over_last_total([*terms, left], sides, budget)
        return Table(range(len(counts)), counts, total, rounded_up(left - term, total))

    def _goes_in_limit(self, limit: int, budget: dx.Budget) -> Table:
        """Return how many extra rolls go on in a chain that stops within its limit."""
        terms = list(accumulate(repeat(self.again.numerator, limit - 1), mul, initial=1))
        counts = _over_last_total(terms, self.again.denominator, budget)
        return Table(range(len(counts)), counts, sum(counts))

    def extras(self, tolerance: Fraction) -> int:
        """Return the limit, or so many extra rolls that one more is rarer than the tolerance."""
        if self.limit:
            return self.limit
        near_one = self.again > Fraction(1, 2)
        rate = -log1p(-max(float(1 - self.again), 1e-18)) if near_one else -_log(self.again)
        return max(ceil(-_log(tolerance) / rate), 1)

    def shapes(self, chains: int, tolerance: Fraction, budget: dx.Budget) -> Shapes:
        """Return how many dice of each link a pool can have, with the chances, and the cut."""
        if self.limit:
            return list(self._limited_shapes(chains, self.limit, budget)), 0
        if self.is_plain:
            goes = self.goes(chains, tolerance, budget)
            return [(Links(0, 0, chains, n), share) for n, share in chances(goes, budget)], goes.cut
        shapes: list[tuple[Links[int], Fraction]] = []
        cut: Exact = 0
        for started, chance in self._starts(chains, budget):
            goes = self.goes(started, tolerance / chance / (chains + 1), budget)
            for count, share in chances(goes, budget):
                shapes.append((Links(chains - started, started, started, count), chance * share))
            cut += chance * goes.cut
        return shapes, cut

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


def _over_last_total(terms: Sequence[int], growth: int, budget: dx.Budget) -> list[int]:
    """Rescale counts, each out of `growth` times the total of the one before, to one total."""
    bits = prices.power_bits(growth, len(terms))
    budget.spend(prices.products(len(terms), terms[-1].bit_length(), bits // 2))
    factors = accumulate(repeat(growth), mul, initial=1)
    return list(map(mul, reversed(terms), factors))[::-1]


def _shape_units(bits: int) -> int:
    return 25 + 8 * (bits >> 9) ** 2


def _log(value: Fraction) -> float:
    return log(value.numerator) - log(value.denominator)
