"""The cases of a loop's last state: solved as a chain, stepped through, or by a pass over faces."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import count
from math import lcm
from operator import add
from typing import cast

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.operations import shifted
from diceexpr_plugins._exact.algebra.sums import random_copies
from diceexpr_plugins._exact.algebra.table import Table, rounded_up
from diceexpr_plugins._exact.algebra.tally import Mixture
from diceexpr_plugins._tables.absorbing_chain import Rational
from diceexpr_plugins._tables.cases import Cases, Evaluating, Row, Rows
from diceexpr_plugins._tables.face_pass import Machine, face_pass
from diceexpr_plugins._tables.formulas import Scope
from diceexpr_plugins._tables.loop_states import LoopStates, State, first_cases, stopping_ways
from diceexpr_plugins._tables.steps import Step, counters

_Spread = dict[State, dict[int, int]]
"""For each value of the counters, the ways to be in each state."""
_EXACT_BITS = 1024


def loop_cases(loop: dx.Loop, outer: Scope, evaluator: Evaluating) -> Cases:
    cases, names = first_cases(loop, outer, evaluator), evaluator.survey.names
    state, read = list(dict(loop.state)), names(loop.result)
    if loop.pools:
        passing = _Passing(loop, outer, evaluator)
        cases.extend(state, passing.last_states, read)
        return cases
    counted = counters(loop, names)
    states = LoopStates(loop, outer, counted, evaluator)
    if loop.times:
        cases.extend(
            [*states.names, *counted], lambda scope: _timed(states, scope, evaluator), read
        )
        return cases
    starts = _spread(states, cases.weights)
    if not states.explore():
        rows = _stepped(states, starts, count(), evaluator.tolerance, states.allowance())
    elif read.isdisjoint(counted):
        rows, counted = _solved(states, starts), []
    elif gains := _gains_in_cycles(states):
        tolerance = evaluator.tolerance if any(map(any, gains)) else None
        if tolerance is None:  # The counters are bounded, so they are states like any other.
            states, counted = LoopStates(loop, outer, [], evaluator), []
            starts = _spread(states, cases.weights)
            if not states.explore():
                raise states.too_long()
        rows = (
            _stepped(states, starts, count(), tolerance) if tolerance else _solved(states, starts)
        )
    else:
        rows = _stepped(states, starts, count(), 0)
    last = Cases(outer, evaluator.budget)
    last.extend([*states.names, *counted], lambda _: rows, read)
    last.cut += cases.cut
    return last


def _spread(states: LoopStates, weights: Mapping[Row, int]) -> _Spread:
    spread: _Spread = {}
    for row, ways in weights.items():
        counted, number = states.start(cast(State, row))
        spread.setdefault(counted, {})[number] = ways
    return spread


def _gains_in_cycles(states: LoopStates) -> set[State]:
    gains = set()
    for members in map(set, states.components):
        gains |= {gain for n in members for gain, to, _ in states.moves(n).each() if to in members}
    return gains


def inflow(states: LoopStates, shares: Iterable[tuple[int, Exact]]) -> list[Rational]:
    """Return a number for every state, from some states' shares."""
    from flint import fmpq

    flow = [fmpq()] * len(states.states)
    for number, share in shares:
        flow[number] += fmpq(share.numerator, share.denominator)
    return flow


def _solved(states: LoopStates, starts: _Spread) -> Rows:
    """Return the exact chances of ending in each state, whatever the counters."""
    total = sum(ways for held in starts.values() for ways in held.values())
    shares = ((n, Fraction(ways, total)) for held in starts.values() for n, ways in held.items())
    ends, cut = {}, cast(Exact, 0)
    for number, visits in enumerate(states.visits(inflow(states, shares))):
        moves = states.moves(number)
        if moves.stop:
            ends[states.states[number]] = visits * moves.stop / moves.total
        if moves.cut:  # Each visit is a chance to go astray.
            cut += rounded_up(int(visits.p), int(visits.q)) * moves.cut
    bits = max(chance.height_bits() for chance in ends.values())
    states.budget.spend(prices.rationals(3 * len(ends), bits))
    scale = lcm(*{int(chance.q) for chance in ends.values()})
    return Rows(list(ends), [int((chance * scale).p) for chance in ends.values()], scale, cut)


def _timed(states: LoopStates, scope: Scope, evaluator: Evaluating) -> Rows:
    times = cast(dx.Expr, states.loop.times)
    table = evaluator.table(times, scope)
    if table.values[0] < 0 or not table.whole:
        raise dx.DiceValueError("'times' needs a whole number, 0 or more.", at=times)
    if (
        len(states.loop.state) == len(states.counters) == 1
        and not states.loop.until
        and table.values[-1]
    ):
        (start,), state = states.start([cast(Exact, scope[states.counters[0]])])
        moves = states.moves(state)  # With no state to carry, the steps are copies of one roll.
        gain = Table.counted(
            {gain: ways for (gain,), _, ways in moves.each()}, moves.cut, states.budget
        )
        sums = shifted(random_copies(gain, table, states.budget), start, states.budget)
        return Rows([(value,) for value in sums.values], sums.counts, sums.total, sums.cut)
    mixture: Mixture[Row] = Mixture(states.budget)
    worst: Exact = 0
    for steps, ways in table:
        if states.loop.until is None:
            prices.require(5 * steps.numerator, states.budget)
        starts = _spread(states, {tuple(scope[name] for name, _ in states.loop.state): 1})
        rows = _stepped(states, starts, range(steps.numerator), 0)
        mixture.add_rows(ways, rows.rows, rows.counts, rows.total)
        worst = max(worst, rows.cut)
    counts = list(mixture.counts.values())
    return Rows(list(mixture.counts), counts, sum(counts), table.cut + worst)


def _stepped(
    states: LoopStates, spread: _Spread, steps: Iterable[int], tolerance: Exact, work: int = 0
) -> Rows:
    """Return the last states, counters last, after some steps or once nearly all have stopped.

    What is still going then is given to the latest ending, so each row can really happen.
    With `work`, the loop is not known to end, and is refused once that is spent.
    With a `tolerance`, counts that have grown long are rounded down, which adds to the cut.
    """
    budget = states.budget
    floor = budget.work_left - work if work else 0
    total = left = sum(ways for held in spread.values() for ways in held.values())
    endings: list[tuple[_Spread, int]] = []  # Each with the total that its ways are out of.
    rows, cut = 0, cast(Exact, 0)
    for _ in steps:
        if not left or left * tolerance.denominator < total * tolerance.numerator:
            break
        if budget.work_left < floor:
            raise states.too_long()
        spread, stopped, scale, worst = _advanced(states, spread, total.bit_length())
        cut += worst and worst * rounded_up(left, total)
        if tolerance and total.bit_length() > _EXACT_BITS + bits_in(tolerance):
            spread, stopped, scale = _divided(spread, scale), _divided(stopped, scale), 1
        total, left = total * scale, left * scale - sum(sum(h.values()) for h in stopped.values())
        endings += [(stopped, total)] if stopped else []
        rows += sum(map(len, stopped.values()))
        budget.check_table(rows + sum(map(len, spread.values())), total.bit_length())
    else:
        endings.append((spread, total))
        left = 0
    budget.spend(
        2 * rows + prices.products(rows + len(endings), total.bit_length(), total.bit_length() // 2)
    )
    ends: dict[Row, int] = {}
    for stopped, out_of in endings:
        factor = total // out_of
        for counted, held in stopped.items():
            for number, ways in held.items():
                latest = states.states[number] + counted
                ends[latest] = ends.get(latest, 0) + ways * factor
    if left:
        ends[latest] += left
        cut += rounded_up(left, total)
    return Rows(list(ends), list(ends.values()), total, cut)


def _divided(spread: _Spread, divisor: int) -> _Spread:
    shares = (
        (counted, {number: share for number, ways in held.items() if (share := ways // divisor)})
        for counted, held in spread.items()
    )
    return {counted: held for counted, held in shares if held}


def _advanced(
    states: LoopStates, spread: _Spread, bits: int
) -> tuple[_Spread, _Spread, int, Exact]:
    """Return what goes on and what stops in one step, how the total grew, and the step's cut."""
    met = {number: states.moves(number) for held in spread.values() for number in held}
    scale = lcm(*{moves.total for moves in met.values()})
    following: _Spread = {}
    stopped: _Spread = {}
    states.budget.spend(8 + len(met) // 2)
    for counted, held in spread.items():
        onward = [met[number].onward for number in held]
        gains, edges = (
            sum(map(len, onward)),
            sum(len(to) for each in onward for to in each.values()),
        )
        states.budget.spend(
            2 + len(held) + gains + prices.products(edges, bits, scale.bit_length())
        )
        for number, before in held.items():
            moves = met[number]
            before *= scale // moves.total
            if moves.stop:
                stopped.setdefault(counted, {})[number] = before * moves.stop
            for gain, successors in moves.onward.items():
                key = tuple(map(add, counted, gain))
                if (target := following.get(key)) is None:
                    target = following[key] = {}
                for to, ways in successors:
                    target[to] = target.get(to, 0) + before * ways
    return following, stopped, scale, max(moves.cut for moves in met.values())


class _Passing:
    """A `for` loop as a machine for a pass over faces. Its state ends in whether it has stopped."""

    def __init__(self, loop: dx.Loop, outer: Scope, evaluator: Evaluating) -> None:
        self._loop, self._outer, self._evaluator = loop, outer, evaluator
        self._step = Step(loop, evaluator)
        self._until = loop.until and evaluator.formulas.of(loop.until)
        self._worst: Exact = 0

    def last_states(self, scope: Scope) -> Rows:
        pools = [self._evaluator.pool(pool, scope) for pool in self._loop.pools]
        budget = self._evaluator.budget
        start = (*(scope[name] for name in self._step.names), False)
        machine = Machine({start: 1}, self._moves, self._is_final)
        ends, cut = face_pass([pool.layouts(budget) for pool in pools], machine, budget)
        cut += self._worst * sum(pool.sizes()[1] for pool in pools)
        return Rows([state[:-1] for state in ends], list(ends.values()), sum(ends.values()), cut)

    def _scope(self, state: State) -> Scope:
        return {**self._outer, **dict(zip(self._step.names, state, strict=False))}

    def _is_final(self, state: State) -> bool:
        with suppress(dx.DiceValueError):  # It is refused only if another step comes.
            return bool(state[-1] or (self._until and self._until.run(self._scope(state))))
        return False

    def _moves(
        self, state: State, face: Exact, counts: tuple[int, ...]
    ) -> Iterator[tuple[Row, Exact]]:
        if not any(counts) or state[-1]:
            yield state, 1
            return
        scope = self._scope(state)
        stop, chances, cut = stopping_ways(self._loop, scope, self._evaluator)
        if stop:
            yield (*state[:-1], True), Fraction(stop, chances) if stop < chances else 1
        if stop < chances:
            rows = self._step(
                {**scope, **dict(zip(self._loop.names, (face, *counts), strict=True))}
            )
            cut, total = cut + rows.cut, rows.total * chances
            for row, ways in zip(rows.rows, rows.counts, strict=True):
                ways *= chances - stop
                yield (*row, False), Fraction(ways, total) if ways < total else 1
        self._worst = max(self._worst, cut)
