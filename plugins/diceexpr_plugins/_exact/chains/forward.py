"""The odds of ending in each state of an explored chain.

Chance flows through the states in whole numbers, out of a scale that grows whenever a share would
not be whole. Once that would be too dear, shares are rounded down, and what is lost is the cut.
"""

from bisect import bisect_right
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import accumulate
from math import gcd, lcm
from operator import add, mul
from random import Random
from typing import Any

from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table, rounded_up
from diceexpr_plugins._exact.chains.components import checked_components, components, solved
from diceexpr_plugins._exact.chains.graph import Graph, Row

EXACT_BITS = 1024
"""Even where counts are rounded, the chances that fit in so many bits stay exact."""
_EXACT_BIT_MOVES = 5 * 10**9  # Moves times bits: about a second.
_MOVES_PER_STATE = 30  # Dividing its count costs as much.
_MOST_INVERTED = 4
_STATES_PER_TRIAL_MOVE = 20
_Moves = tuple[int, tuple[tuple[int, int], ...]]
"""A state's total, and its ways to the others of a cycle, by their places."""
_Cycle = tuple[_Moves, ...]
_Level = tuple[int, tuple[Exact, ...], tuple[Exact, ...]]
"""The gains so far, if counters can go both ways; how far the counters have gone; their values."""


def ending_odds(graph: Graph) -> Table:
    """Return the rows at the end, counters last."""
    return _Flow(graph).table()


def with_rest(ends: dict[Row, int], scale: int, cut: Exact) -> Table:
    """Give what has not ended to the latest ending, so that each row can really happen."""
    if rest := scale - sum(ends.values()):
        ends[next(reversed(ends))] += rest
        cut += rounded_up(rest, scale)
    return Table.of_rows(ends, cut)


def _most_gains_seen(graph: Graph) -> int:
    """Play a few times, for a guess at the number of levels. Only a forecast rests on it."""
    random, state, gains, most = Random(0), 0, 0, 0
    for _ in range(len(graph.rows) // _STATES_PER_TRIAL_MOVE if graph.gains else 0):
        if not graph.targets[state]:
            state = gains = 0
        most = max(most, gains := gains + (state in graph.gains))
        ways = list(accumulate(graph.odds[state].counts))
        state = graph.targets[state][bisect_right(ways, random.randrange(ways[-1]))]
    return most


class _Flow:
    """A gain sends chance on to another level, where the counters have other values."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._budget = graph, graph.budget
        self._order, gains = checked_components(graph), graph.gains
        self._is_endless = any(
            state in gains and not set(members).isdisjoint(graph.targets[state])
            for members in (self._order if gains else ())
            for state in ([s for s in members if s in gains][:1])
        )
        if self._is_endless:
            onward = [() if s in gains else graph.targets[s] for s in range(len(graph.rows))]
            self._order = components(onward)
        self._order.reverse()
        self._tolerance = graph.evaluator.tolerance
        moves = graph.moves + _MOVES_PER_STATE * len(graph.rows)
        affordable = EXACT_BITS if self._is_endless else _EXACT_BIT_MOVES // moves
        self._most_bits = max(affordable, EXACT_BITS) + bits_in(self._tolerance)
        self._scale = 1
        self._astray: dict[Exact, int] = {}
        """For each cut, the visits to the states whose rolls have it."""
        self._flow = [0] * len(graph.rows)
        self._inverses: dict[_Cycle, tuple[list[list[int]], int]] = {}
        self._ends: dict[Row, int] = {}
        start = (0,) * graph.chain.counters
        self._pending: dict[_Level, dict[int, int]] = {(0, start, start): {0: 1}}
        self._levels = list(self._pending)
        self._onward: dict[Sequence[Exact], dict[int, int]] = {}
        """For each gain, what is pending at the level that it leads to from the present one."""
        later = [gain for state, gain in gains.items() if state]
        self._turns = any(min(column) < 0 < max(column) for column in zip(*later, strict=True))
        self._signs = [1 if max(c) > 0 else -1 for c in zip(*later, strict=True)] or list(start)

    def table(self) -> Table:
        flow, swept = self._flow, 0
        levels = _most_gains_seen(self._graph) * (1 + self._is_endless)  # Then it has a long tail.
        forecast = prices.with_forecast(range(levels), self._budget)
        while self._levels and not (self._is_endless and self._is_nearly_over(swept)):
            next(forecast, None)
            level, self._onward = heappop(self._levels), {}
            for state, ways in self._pending.pop(level).items():
                flow[state] = ways
            self._budget.spend(6 + len(self._order) // 16)
            for members in self._order:
                if len(members) > 1 or flow[members[0]]:
                    self._through(members, level)
            swept += 1
            self._budget.check_table(len(self._ends), self._scale.bit_length())
        if self._levels or self._is_endless or not self._ends:
            self._graph.evaluator.is_whole = False
        if not self._ends:
            raise self._graph.too_long()
        cut = sum(each * rounded_up(n, self._scale) for each, n in self._astray.items())
        return with_rest(self._ends, self._scale, cut)

    def _is_nearly_over(self, swept: int) -> bool:
        if swept % (1 + len(self._pending) // 4):
            return False
        left = sum(sum(held.values()) for held in self._pending.values())
        return bool(left * self._tolerance.denominator < self._scale * self._tolerance.numerator)

    def _through(self, members: Sequence[int], level: _Level) -> None:
        """Pass on all that has come into one component."""
        graph, flow = self._graph, self._flow
        state = members[0]
        if len(members) > 1 or (state in graph.targets[state] and state not in graph.gains):
            if any(flow[member] for member in members):
                self._send(members, self._circling(members), level)
                for member in members:
                    flow[member] = 0
        elif graph.targets[state]:
            total = graph.odds[state].total
            if self._scale.bit_length() <= self._most_bits and flow[state] % total:
                self._grow(total // gcd(flow[state], total))
            share, flow[state] = flow[state] // total, 0
            self._send(members, [share], level)
            if not share:  # It is kept, so that a rare outcome is at least known to be missing.
                graph.evaluator.is_whole = False
        else:
            row = graph.rows[state] + level[2]
            self._ends[row], flow[state] = self._ends.get(row, 0) + flow[state], 0

    def _circling(self, members: Sequence[int]) -> list[int]:
        """Return what goes along each way out of the states of a cycle, over all their visits."""
        places = {state: place for place, state in enumerate(members)}
        inflow = [self._flow[state] for state in members]
        cycle: _Cycle = tuple([self._moves_within(state, places) for state in members])
        if len(members) > _MOST_INVERTED:
            (shares,), common = self._solved(cycle, [inflow])
        else:  # The same small cycle comes up all over a chain: a round in which both sides miss.
            if cycle not in self._inverses:
                units = [[int(a == b) for a in members] for b in members]
                self._inverses[cycle] = self._solved(cycle, units)
            inverse, common = self._inverses[cycle]
            shares = [sum(map(mul, row, inflow)) for row in zip(*inverse, strict=True)]
            self._budget.spend(
                8 + prices.products(len(members) ** 2, self._scale.bit_length(), 200)
            )
        growth = self._grow(common // gcd(common, *shares))
        return [share * growth // common for share in shares]

    def _moves_within(self, state: int, places: dict[int, int]) -> _Moves:
        odds = self._graph.odds[state]
        moves = zip(self._graph.targets[state], odds.counts, strict=True)
        return odds.total, tuple([(places[target], n) for target, n in moves if target in places])

    def _solved(self, cycle: _Cycle, inflows: list[list[int]]) -> tuple[list[list[int]], int]:
        """Return the shares for each inflow, and the denominator of them all."""
        from flint import fmpq

        sources: dict[int, list[tuple[int, object]]] = {p: [] for p in reversed(range(len(cycle)))}
        for place, (_, moves) in enumerate(cycle):
            for target, ways in moves:
                sources[target].append((place, fmpq(ways, cycle[target][0])))
        found = []
        for inflow in inflows:
            equations = {p: (fmpq(inflow[p], cycle[p][0]), terms) for p, terms in sources.items()}
            values = solved(equations, max(inflow).bit_length(), self._budget)
            found.append([values[place] for place in range(len(cycle))])
        common = lcm(*{int(share.q) for shares in found for share in shares})
        return [[int((share * common).p) for share in shares] for shares in found], common

    def _send(self, members: Sequence[int], shares: Sequence[int], level: _Level) -> None:
        graph, bits = self._graph, self._scale.bit_length()
        for state, share in zip(members, shares, strict=True):
            targets, odds = graph.targets[state], graph.odds[state]
            self._budget.spend(3 + len(targets) * (500 + bits + bits * odds.bits // 100) // 5000)
            if odds.cut:  # Each visit is a chance to go astray.
                self._astray[odds.cut] = self._astray.get(odds.cut, 0) + share * odds.total
            if gain := graph.gains.get(state):
                held = self._onward.get(gain) or self._level_after(level, gain)
                for target, ways in zip(targets, odds.counts, strict=True):
                    held[target] = held.get(target, 0) + share * ways
                continue
            flow = self._flow
            for target, ways in zip(targets, odds.counts, strict=True):
                flow[target] += share * ways

    def _level_after(self, level: _Level, gain: Sequence[Exact]) -> dict[int, int]:
        self._budget.spend(2)
        counted = tuple(map(add, level[2], gain))
        far = tuple([sign * value for sign, value in zip(self._signs, counted, strict=True)])
        following = (level[0] + self._turns, far, counted)
        if following not in self._pending:
            self._pending[following] = {}
            heappush(self._levels, following)
        return self._onward.setdefault(gain, self._pending[following])

    def _grow(self, factor: int) -> int:
        """Make every count a multiple of a factor if that is affordable, and return the growth."""
        bits = self._scale.bit_length()
        if factor == 1 or bits > self._most_bits:
            return 1
        # Growing by more than is needed now saves most of the later growths.
        growth: int = factor ** (1 + bits // (16 * factor.bit_length()))
        size = len(self._ends) + sum(map(len, self._pending.values()))
        self._budget.check_bits(bits + growth.bit_length())
        self._budget.check_memory((size + len(self._flow) // 4) * bits // 8)
        self._budget.spend(
            5 + len(self._flow) // 25 + prices.products(size, bits, growth.bit_length())
        )
        self._scale *= growth
        self._flow[:] = [ways and ways * growth for ways in self._flow]
        counts: list[dict[Any, int]] = [self._ends, self._astray, *self._pending.values()]
        for held in counts:
            for key in held:
                held[key] *= growth
        return growth
