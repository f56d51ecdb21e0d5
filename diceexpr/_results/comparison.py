"""How independent rolls fare against one another, exactly."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, groupby
from math import comb
from typing import Any, NamedTuple

from diceexpr._budget import Budget
from diceexpr._numbers import Exact, bits_in, ratio
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Odds, Outcomes
from diceexpr._results.sampling import widest_margin

_FLINT_BITS = 1_000  # From here FLINT multiplies faster than Python, conversion included.
_UNITS_PER_PAIR = 100
_UNITS_PER_WORD = 10


class Lead(NamedTuple):
    """From target `low` to target `high`, table `leader` is never the less likely to reach it."""

    leader: int
    low: Exact
    high: Exact


class Pair(NamedTuple):
    """Two tables, by their places in the comparison. The chances are those of the first.

    Words have no order, so they have no `beats`, `loses` or `leads`, and their gap is at one word.
    """

    first: int
    second: int
    beats: Fraction | None
    ties: Fraction
    loses: Fraction | None
    gap: Fraction
    """The most by which their chances of reaching any target differ; 0 if cut tails explain it."""
    gap_at: Any
    """The lowest outcome with that gap, or None if the odds are the same."""
    gap_leader: int | None
    """The table that is ahead there."""
    leads: tuple[Lead, ...] = ()
    """Who is ahead where, in ascending order. A lead that cut tails could explain is left out."""

    @property
    def crossings(self) -> tuple[Exact, ...]:
        """The targets at which the lead has just changed hands."""
        return tuple(lead.low for lead in self.leads[1:])


def _explained_gap(*tables: Odds) -> Fraction:
    """Return how far apart their chances can seem for cut tails or by luck, and be the same.

    For two estimates, that is just over the Kolmogorov-Smirnov bound at 95%.
    """
    each = (Fraction(widest_margin(it.samples)) if it.samples else it.truncated for it in tables)
    return sum(each, Fraction(0))


def compare(tables: Sequence[Any], budget: Budget) -> list[Pair]:
    """Compare every two tables, which are all of one kind, in one pass over each pair."""
    places = combinations(range(len(tables)), 2)
    if isinstance(tables[0], Distribution):
        budget.spend((len(tables) - 1) * _work(tables))
        return [_pair(tables, *pair) for pair in places]
    words = sum(len(table.counts) for table in tables)
    budget.spend(comb(len(tables), 2) * _UNITS_PER_PAIR + len(tables) * words * _UNITS_PER_WORD)
    return [_pair_of_words(tables, *pair) for pair in places]


def _pair_of_words(tables: Sequence[Outcomes], first: int, second: int) -> Pair:
    a, b = tables[first], tables[second]
    ways = {it: (a._counts.get(it, 0), b._counts.get(it, 0)) for it in (*a.counts, *b.counts)}
    whole = a.total * b.total
    ties = ratio(sum(x * y for x, y in ways.values()), whole)
    leads = {outcome: x * b.total - y * a.total for outcome, (x, y) in ways.items()}
    at = max(leads, key=lambda outcome: abs(leads[outcome]))
    if (gap := ratio(abs(leads[at]), whole)) > _explained_gap(a, b):
        return Pair(first, second, None, ties, None, gap, at, first if leads[at] > 0 else second)
    return Pair(first, second, None, ties, None, Fraction(0), None, None)


def _work(tables: Sequence[Distribution]) -> int:
    """Estimate the cost of walking each table once beside another."""
    words = max(table.total.bit_length() for table in tables) // 64
    multiplying = words * int(words**0.5) // 60
    return sum(
        20 + len(table.counts) * (2 + multiplying + _ordering_work(table)) for table in tables
    )


def _ordering_work(table: Distribution) -> int:
    words = max(bits_in(table.min), bits_in(table.max)) // 64
    is_whole = all(type(value) is int for value in table.counts)
    return words // 50 if is_whole else 6 + words * words // 50


def _pair(tables: Sequence[Distribution], first: int, second: int) -> Pair:
    """Walk up the outcomes of A and B, with every chance scaled by the product of the totals.

    P(A > B) is the sum over t of P(A = t) P(B < t).
    The advantage at t is P(A >= t) - P(B >= t) = P(B < t) - P(A < t).
    """
    a, b = tables[first], tables[second]
    whole = a.total * b.total
    integer = _integer_type(whole)
    a_total, b_total = integer(a.total), integer(b.total)
    cut = _explained_gap(a, b)
    noise = integer(whole * cut.numerator // cut.denominator)

    beats = ties = b_below = advantage = gap = integer(0)
    gap_at = gap_leader = None
    leads: list[Lead] = []
    for value in _outcomes(a, b):
        size, leader = abs(advantage), first if advantage > 0 else second
        if size > noise:
            if size > gap:
                gap, gap_at, gap_leader = size, value, leader
            low = leads.pop().low if leads and leads[-1].leader == leader else value
            leads.append(Lead(leader, low, value))
        a_ways, b_ways = integer(a._counts.get(value, 0)), integer(b._counts.get(value, 0))
        beats += a_ways * b_below
        ties += a_ways * b_ways
        advantage += b_ways * a_total - a_ways * b_total
        b_below += b_ways

    return Pair(
        first,
        second,
        beats=ratio(int(beats), whole),
        ties=ratio(int(ties), whole),
        loses=ratio(whole - int(beats + ties), whole),
        gap=ratio(int(gap), whole),
        gap_at=gap_at,
        gap_leader=gap_leader,
        leads=tuple(leads),
    )


def _outcomes(a: Distribution, b: Distribution) -> Iterator[Exact]:
    # Sorting two ascending runs merges them, in linear time.
    return (value for value, _ in groupby(sorted([*a.counts, *b.counts])))


def _integer_type(largest: int) -> Callable[[int], Any]:
    if largest.bit_length() < _FLINT_BITS:
        return int
    from flint import fmpz

    return fmpz
