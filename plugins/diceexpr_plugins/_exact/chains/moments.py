"""The exact mean, variance and range of a result that counters add to, with no table to cut."""

from collections.abc import Mapping, Sequence
from math import inf
from operator import mul
from typing import cast

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.chains.backward import Backward, fraction, rational
from diceexpr_plugins._exact.chains.graph import Graph


def chain_moments(graph: Graph, slopes: Sequence[Exact], ends: Mapping[int, Table]) -> dx.Moments:
    """`slopes` say what each counter adds, and `ends` what each last state does.

    With g a state's gain and X all that follows it, E (g+X)^2 = g^2 + 2g E X + E X^2. So the square
    is a worth too, once the mean is known.
    """
    backward = Backward(graph)
    graph.budget.spend(8 * len(graph.gains) + 3 * sum(map(len, ends.values())))
    gains = {state: sum(map(mul, slopes, gain)) for state, gain in graph.gains.items()}

    def at_ends(power: int) -> dict[int, object]:
        return {s: rational(sum(v**power * n for v, n in t)) / t.total for s, t in ends.items()}

    rewards = {state: rational(gain) for state, gain in gains.items()}
    means = backward.worths(rewards | at_ends(1))
    graph.budget.spend(prices.rationals(len(gains), means[0].height_bits()))
    squares = {state: gain * (2 * means[state] - gain) for state, gain in rewards.items()}
    square = backward.worths(squares | at_ends(2))[0]
    low, high = (_extreme(sign, graph, backward.components, gains, ends) for sign in (-1, 1))
    return dx.Moments(fraction(means[0]), fraction(square - means[0] ** 2), low, high)


def _extreme(
    sign: int,
    graph: Graph,
    components: Sequence[Sequence[int]],
    gains: Mapping[int, Exact],
    ends: Mapping[int, Table],
) -> Exact | None:
    """Return the greatest result, or with a `sign` of -1 the least; None if there is no bound."""
    best: list[Exact | float] = [-inf] * len(graph.rows)
    for state, table in ends.items():
        best[state] = sign * table.values[-1 if sign > 0 else 0]
    for members in components:
        targets = graph.targets
        if not targets[members[0]]:
            continue
        is_cycle = len(members) > 1 or members[0] in targets[members[0]]
        own = [sign * gains.get(state, 0) for state in members]
        if is_cycle and min(own) >= 0 < max(own):
            return None
        for _ in range(len(members) + 1):  # Bellman and Ford: only a gaining cycle goes on longer.
            graph.budget.spend(sum(1 + len(targets[state]) // 12 for state in members))
            is_settled = True
            for state, gain in zip(members, own, strict=True):
                onward = max(map(best.__getitem__, targets[state]))
                if onward > -inf and onward + gain > best[state]:
                    best[state], is_settled = onward + gain, not is_cycle
            if is_settled:
                break
        else:
            return None
    return simplest(sign * cast(Exact, best[0]))
