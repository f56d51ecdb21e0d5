"""What each state of an explored chain is worth, and the choices that make that the most."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.chains.components import Rational, checked_components, solved
from diceexpr_plugins._exact.chains.graph import Graph

Policy = dict[int, int]
"""The place of the pick at each choice."""


def rational(value: Exact) -> Rational:
    from flint import fmpq

    return fmpq(value.numerator, value.denominator)


def fraction(value: Rational) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class NeverEnds(Exception):  # noqa: N818
    """A policy can go round and round."""

    def __init__(self, states: Sequence[int]) -> None:
        self.states = states


class Backward:
    """A state's worth is its reward, plus the mean worth of where it leads."""

    def __init__(self, graph: Graph, slack: Exact = 0) -> None:
        """Picks whose worths differ by under a share of `slack` are tied."""
        self._slack = rational(slack)
        self._graph, self._budget = graph, graph.budget
        self.components = checked_components(graph)
        self._choices = {state for state in graph.targets if graph.is_choice(state)}

    def worths(
        self,
        rewards: Mapping[int, Rational],
        policy: Policy | None = None,
        *,
        improve: bool = False,
    ) -> dict[int, Rational]:
        """Return the worths under a policy, which with `improve` is first made the best."""
        graph, picks = self._graph, {} if policy is None else policy
        worths: dict[int, Rational] = {}
        zero = rational(0)
        for members in prices.with_forecast(self.components, self._budget):
            state = members[0]
            targets = graph.targets[state]
            if len(members) > 1 or state in targets:
                self._iterate(members, rewards, picks, worths, improve=improve)
                continue
            if state in self._choices:
                onward = list(map(worths.__getitem__, targets))
                picks[state] = self._best(onward)[0] if improve else picks[state]
                worth = onward[picks[state]]
            else:
                worth = self.onward(state, worths) if targets else zero
            worths[state] = worth + rewards[state] if state in rewards else worth
            self._budget.spend(2 + prices.rationals(len(targets), worth.height_bits()) // 2)
        return worths

    def _best(self, worths: Sequence[Rational]) -> list[int]:
        least = max(worths)
        if self._slack:
            least -= self._slack * max(abs(least), 1)
        return [place for place, worth in enumerate(worths) if worth >= least]

    def onward(self, state: int, worths: Mapping[int, Rational]) -> Rational:
        """Return the mean worth of where a roll leads."""
        targets, odds = self._graph.targets[state], self._graph.odds[state]
        if len(targets) == 1:
            return worths[targets[0]]
        return sum(map(mul, map(worths.__getitem__, targets), odds.counts)) / odds.total

    def _iterate(
        self,
        members: Sequence[int],
        rewards: Mapping[int, Rational],
        policy: Policy,
        worths: dict[int, Rational],
        *,
        improve: bool,
    ) -> None:
        """Policy iteration, from a policy that ends. Only a cycle that gains can undo that."""
        targets, choices = self._graph.targets, [s for s in members if s in self._choices]
        if improve and choices:
            policy.update(dict.fromkeys(choices, 0))
            self._lead_out(members, policy, {s: range(len(targets[s])) for s in choices})
        while True:
            if choices:
                self._lead_out(members, policy, {})
            worths.update(self._solved(members, rewards, policy, worths))
            best = {}
            for state in choices if improve else ():
                onward = list(map(worths.__getitem__, targets[state]))
                self._budget.spend(prices.rationals(len(onward), onward[0].height_bits()) // 2)
                best[state] = self._best(onward)
            better = {s: places[0] for s, places in best.items() if policy[s] not in places}
            if not better:
                break
            policy.update(better)
        if any(policy[state] != places[0] for state, places in best.items()):
            policy.update({state: places[0] for state, places in best.items()})
            self._lead_out(members, policy, best)

    def _lead_out(
        self, members: Sequence[int], policy: Policy, spare: Mapping[int, Sequence[int]]
    ) -> None:
        """See that a policy can leave a component from each state, using spare picks if it must."""
        targets, stuck = self._graph.targets, set(members)
        sources: dict[int, list[int]] = {}
        for state in members:
            for target in [targets[state][policy[state]]] if state in policy else targets[state]:
                sources.setdefault(target, []).append(state)
        self._budget.spend(len(members) + sum(map(len, sources.values())) // 4)
        free = [state for state in sources if state not in stuck]
        while True:
            while free:
                found = stuck.intersection(sources.get(free.pop(), ()))
                stuck -= found
                free += found
            if not stuck:
                return
            self._budget.spend(len(spare))
            ways_out = (
                (s, p) for s in spare if s in stuck for p in spare[s] if targets[s][p] not in stuck
            )
            if (way := next(ways_out, None)) is None:
                raise NeverEnds(sorted(stuck))
            policy[way[0]] = way[1]
            stuck.remove(way[0])
            free.append(way[0])

    def _solved(
        self,
        members: Sequence[int],
        rewards: Mapping[int, Rational],
        policy: Policy,
        worths: Mapping[int, Rational],
    ) -> dict[int, Rational]:
        from flint import fmpq

        graph, inside, equations = self._graph, set(members), {}
        zero, one, outward, bits = fmpq(), fmpq(1), 0, 0
        for state in members:
            targets, odds = graph.targets[state], graph.odds[state]
            if state in policy or len(targets) == 1:
                moves = [(targets[policy.get(state, 0)], one)]
            else:
                moves = [
                    (t, fmpq(n, odds.total)) for t, n in zip(targets, odds.counts, strict=True)
                ]
            constant = rewards.get(state, zero)
            for target, chance in moves:
                if target not in inside:
                    constant += chance * worths[target]
                    outward += 1
            bits = max(bits, constant.height_bits())
            equations[state] = constant, [move for move in moves if move[0] in inside]
        self._budget.spend(2 * len(members) + prices.rationals(outward, bits))
        return solved(equations, bits, self._budget)


def no_best(graph: Graph, states: Sequence[int]) -> dx.DiceValueError:
    loop, state = graph.loop_state(states)
    message = (
        f"This has no best: from {state}, it always pays to go on, so best play would never end. "
        "To cap it, add 'times N'."
    )
    return dx.DiceValueError(message, at=loop)
