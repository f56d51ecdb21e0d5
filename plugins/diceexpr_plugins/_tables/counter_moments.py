"""The exact mean, variance and range of a loop's counter, whose table would have to be cut."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import inf
from typing import cast

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._tables.absorbing_chain import Rational
from diceexpr_plugins._tables.cases import Evaluating
from diceexpr_plugins._tables.loop_states import LoopStates, State, first_cases
from diceexpr_plugins._tables.loops import inflow
from diceexpr_plugins._tables.steps import coefficient, counters

_Edges = list[list[tuple[Exact, int, int]]]
"""For each state, its moves: what the result gains, the next state, and the ways."""


def counter_moments(loop: dx.Loop, evaluator: Evaluating) -> dx.Moments | None:
    """Return None unless the result is linear in counters, and the states are finite and exact.

    With G the gain so far, let M_r(s) be the sum of E[G^r] over the visits to s. A move that gains
    g with chance p adds p sum_k C(r,k) g^(r-k) M_k(s) to M_r of its end, so each is one solve.
    """
    names = evaluator.survey.names
    counted = counters(loop, names)
    factors = [coefficient(loop.result, name, names) for name in counted]
    if loop.times or loop.pools or None in factors or not any(factors):
        return None

    def worth(counters: State) -> Exact:
        return sum(cast(Exact, factor) * n for factor, n in zip(factors, counters, strict=True))

    first, states = first_cases(loop, {}, evaluator), LoopStates(loop, {}, counted, evaluator)
    rows, ways, total, cut = first.rows()
    starts = [(worth(c), number) for c, number in (states.start(cast(State, r)) for r in rows)]
    if cut or not states.explore():
        return None
    every = list(map(states.moves, range(len(states.states))))
    endings = {
        n: evaluator.table(loop.result, states.scope(n)) for n, m in enumerate(every) if m.stop
    }
    if any(moves.cut for moves in every) or any(table.cut for table in endings.values()):
        return None
    worths = {gain: worth(gain) for moves in every for gain in moves.onward}
    edges = [[(worths[gain], to, n) for gain, to, n in moves.each()] for moves in every]

    sums: list[list[Rational]] = []
    for power in range(3):
        shares = (
            (s, Fraction(n, total) * g**power) for (g, s), n in zip(starts, ways, strict=True)
        )
        flow = inflow(states, shares)
        for state, moves in enumerate(edges if power else ()):
            evaluator.budget.spend(prices.rationals(2 * len(moves), sums[0][state].height_bits()))
            lower = [each[state] / every[state].total for each in sums]
            added = {gain: _raised(lower, gain, power) for gain in {gain for gain, _, _ in moves}}
            for gain, to, n in moves:
                flow[to] += added[gain] * n
        sums.append(states.visits(flow))
    mean, square = (_at_the_end(sums, endings, states, power) for power in (1, 2))
    low, high = (_extreme(sign, starts, edges, endings, states) for sign in (-1, 1))
    return dx.Moments(mean, square - mean**2, low, high)


def _raised(sums: list[Rational], gain: Exact, power: int) -> Rational:
    """Return the sum of (G+gain)^power from those of G^k, less any term that `sums` lacks."""
    from flint import fmpq

    g = fmpq(gain.numerator, gain.denominator)
    factors = (g, 1) if power == 1 else (g * g, 2 * g, 1)
    return sum(factor * each for factor, each in zip(factors, sums, strict=False))


def _at_the_end(
    sums: list[list[Rational]], endings: Mapping[int, Table], states: LoopStates, power: int
) -> Fraction:
    result: Rational = 0
    for state, table in endings.items():
        moves, here = states.moves(state), [each[state] for each in sums]
        states.budget.spend(prices.rationals(6 * len(table), here[0].height_bits()))
        raised = sum(_raised(here, value, power) * ways for value, ways in table)
        result += raised * moves.stop / (moves.total * table.total)
    return Fraction(int(result.p), int(result.q))


def _extreme(
    sign: int,
    starts: Iterable[tuple[Exact, int]],
    edges: _Edges,
    endings: Mapping[int, Table],
    states: LoopStates,
) -> Exact | None:
    """Return the greatest result, or with a `sign` of -1 the least; None if there is no bound."""
    best: list[Exact | float] = [-inf] * len(edges)
    for gain, state in starts:
        best[state] = max(best[state], sign * gain)
    for members in states.components:
        inside = set(members)
        gains = [sign * g for state in members for g, to, _ in edges[state] if to in inside]
        if gains and min(gains) >= 0 < max(gains):
            return None
        for _ in range(len(members) + 1):  # Bellman and Ford: only a gaining cycle goes on longer.
            states.budget.spend(sum(1 + len(edges[state]) // 3 for state in members))
            is_settled = True
            for state in sorted(members):
                for gain, to, _ in edges[state] if best[state] > -inf else ():
                    if (reached := best[state] + sign * gain) > best[to]:
                        best[to] = reached
                        is_settled &= to not in inside
            if is_settled:
                break
        else:
            return None
    ends = (best[n] + sign * table.values[-1 if sign > 0 else 0] for n, table in endings.items())
    return simplest(sign * cast(Exact, max(ends)))
