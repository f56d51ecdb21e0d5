"""The last states of a loop: solved if they can all be met, and otherwise a move at a time."""

from collections.abc import Iterator
from math import lcm
from operator import add

from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table, rounded_up
from diceexpr_plugins._exact.chains.forward import EXACT_BITS, ending_odds, with_rest
from diceexpr_plugins._exact.chains.graph import Graph, Row, Running
from diceexpr_plugins._ir.flows import Chain

_Spread = dict[Row, dict[int, int]]
"""For each value of the counters, the ways to be in each state. All are at one stage."""


def last_rows(chain: Chain, inputs: Row, evaluator: Running) -> Table:
    graph = Graph(chain, inputs, evaluator)
    if chain.head:
        return _Stepping(graph).table(0)
    if graph.explore():
        return ending_odds(graph)
    evaluator.is_whole = False
    return _Stepping(graph).table(evaluator.tolerance)


class _Stepping:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._budget = graph, graph.budget
        self._spread: _Spread = {(0,) * graph.chain.counters: {0: 1}}
        self._total = self._left = 1
        self._endings: list[tuple[dict[Row, int], int]] = []
        """Each with the total that its ways are out of."""
        self._rows = self._rounds = 0
        self._cut: Exact = 0
        self._times: set[int] = set()
        self._sure_rounds: Iterator[int] = iter(())

    def table(self, tolerance: Exact) -> Table:
        """With a tolerance, the loop is not known to end, and long counts are rounded down."""
        graph, budget = self._graph, self._budget
        floor = budget.work_left - graph.allowance() if tolerance else 0
        while (
            self._spread and self._left * tolerance.denominator >= self._total * tolerance.numerator
        ):
            if budget.work_left < floor or (tolerance and not graph.of_stage(graph.chain.end)):
                raise graph.too_long()
            states = self._states()
            if graph.stages[states[0]] is graph.chain.head and self._time_out(states):
                continue
            self._rounds += graph.stages[states[0]] is graph.chain.head
            is_long = tolerance and self._total.bit_length() > EXACT_BITS + bits_in(tolerance)
            self._move(states, is_rounded=bool(is_long))
        bits = self._total.bit_length()
        budget.spend(self._rows + prices.products(self._rows + len(self._endings), bits, bits // 2))
        ends: dict[Row, int] = {}
        for ended, out_of in self._endings:
            factor = self._total // out_of
            for row, ways in ended.items():
                ends[row] = ends.get(row, 0) + ways * factor
        return with_rest(ends, self._total, self._cut)

    def _states(self) -> list[int]:
        return list({state: None for held in self._spread.values() for state in held})

    def _time_out(self, states: list[int]) -> bool:
        """End the states that have had all their rounds. Say whether there were any."""
        graph, head = self._graph, self._graph.stages[states[0]]
        if not self._rounds:
            self._times = {graph.rows[state][0] for state in states}
            if head.loop and head.loop.until is None:
                prices.require(10 * max(self._times), self._budget)
                self._sure_rounds = prices.with_forecast(range(max(self._times)), self._budget)
        next(self._sure_rounds, None)
        if self._rounds not in self._times:
            return False
        places = [head.parameters.index(name) for name in graph.chain.end.parameters]
        due = (state for state in states if graph.rows[state][0] == self._rounds)
        return self._end({state: tuple(graph.rows[state][p] for p in places) for state in due})

    def _end(self, rows: dict[int, Row]) -> bool:
        ended: dict[Row, int] = {}
        for counted, held in self._spread.items() if rows else ():
            for state in [state for state in held if state in rows]:
                ended[rows[state] + counted] = ended.get(rows[state] + counted, 0) + held.pop(state)
        if ended:
            self._spread = {counted: held for counted, held in self._spread.items() if held}
            self._endings.append((ended, self._total))
            self._left -= sum(ended.values())
            self._rows += len(ended)
        return bool(ended)

    def _move(self, states: list[int], *, is_rounded: bool) -> None:
        graph, budget, bits = self._graph, self._budget, self._total.bit_length()
        targets, odds, gains = graph.targets, graph.odds, graph.gains
        graph.expand([state for state in states if state not in targets])
        tables = set(map(odds.__getitem__, states))
        scale = lcm(*(table.total for table in tables))
        if worst := max(table.cut for table in tables):
            self._cut += worst * rounded_up(self._left, self._total)
        budget.spend(8 + len(states) // 4)
        following: _Spread = {}
        for counted, held in self._spread.items():
            moves = sum(map(len, map(targets.__getitem__, held)))
            budget.spend(2 + len(held) // 2 + prices.products(moves, bits, scale.bit_length()))
            same = following.setdefault(counted, {})
            for state, before in held.items():
                table, onward = odds[state], same
                if state in gains:
                    onward = following.setdefault(tuple(map(add, counted, gains[state])), {})
                if table.total != scale:
                    before *= scale // table.total
                for target, ways in zip(targets[state], table.counts, strict=True):
                    onward[target] = onward.get(target, 0) + before * ways
        if is_rounded:
            for held in following.values():
                held.update({state: ways // scale for state, ways in held.items()})
            following = {c: {s: n for s, n in held.items() if n} for c, held in following.items()}
            self._left = sum(sum(held.values()) for held in following.values())
        else:
            self._total, self._left = self._total * scale, self._left * scale
        self._spread = {counted: held for counted, held in following.items() if held}
        budget.check_table(self._rows + sum(map(len, following.values())), bits)
        if graph.of_stage(end := graph.chain.end):
            self._end({s: graph.rows[s] for s in self._states() if graph.stages[s] is end})
