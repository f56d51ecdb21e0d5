"""The states of a loop, met as they are needed, and where each leads."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, cast

import diceexpr as dx
from diceexpr.helpers import Exact, abridged, bits_in, exact_text
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.operations import truth
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins._tables.absorbing_chain import Rational, components, settle
from diceexpr_plugins._tables.bindings import bind
from diceexpr_plugins._tables.cases import Cases, Evaluating
from diceexpr_plugins._tables.formulas import Scope
from diceexpr_plugins._tables.simplify import as_written
from diceexpr_plugins._tables.steps import Step

State = tuple[Exact, ...]

_UNITS_PER_STATE = 15
_BITS_PER_STATE, _BITS_PER_MOVE = 6000, 1200
# Telling a long loop from an endless one takes a fraction of the work limit, or a moment.
_SHARE_TO_FIND_AN_END, _LEAST_TO_FIND_AN_END = 15, 700_000
_UNITS_PER_STATE_MET = 700  # Of the work limit. Past so many states, they are taken to be endless.


class Moves(NamedTuple):
    """What happens at one state, in ways out of `total`."""

    stop: int
    onward: dict[State, list[tuple[int, int]]]
    """For each gain of the counters, the next states and their ways."""
    total: int
    cut: Exact

    def each(self) -> Iterator[tuple[State, int, int]]:
        return ((gain, to, ways) for gain, moves in self.onward.items() for to, ways in moves)


class LoopStates:
    """Each state has a number. `counters` are left out of it, and gain on the way instead."""

    def __init__(
        self, loop: dx.Loop, outer: Scope, counters: Sequence[str], evaluator: Evaluating
    ) -> None:
        self.loop, self.counters, self.budget = loop, counters, evaluator.budget
        self.names = [name for name, _ in loop.state if name not in counters]
        self.states: list[State] = []
        self._outer, self._evaluator = {**outer, **dict.fromkeys(counters, 0)}, evaluator
        self._step = Step(loop, evaluator)
        self._places = [
            [self._step.names.index(n) for n in part] for part in (self.names, counters)
        ]
        self._numbers: Tally[State] = Tally(self.budget)
        self._moves: dict[int, Moves] = {}
        self._bits = 0

    def start(self, state: Sequence[Exact]) -> tuple[State, int]:
        """Return the counters and the number of a whole state, given in the loop's own order."""
        kept, counted = (tuple([state[place] for place in part]) for part in self._places)
        if not (number := self._numbers[kept]):
            self.states.append(kept)
            number = self._numbers[kept] = len(self.states)
            self._bits += _BITS_PER_STATE + sum(map(bits_in, kept))
        return counted, number - 1

    def scope(self, number: int) -> Scope:
        return {**self._outer, **dict(zip(self.names, self.states[number], strict=True))}

    def moves(self, number: int) -> Moves:
        if number not in self._moves:
            self._moves[number] = self._find_moves(self.scope(number))
            self.budget.check_table(len(self.states), 0)
            self.budget.check_memory(self._bits // 8)
        return self._moves[number]

    def _find_moves(self, scope: Scope) -> Moves:
        self.budget.spend(_UNITS_PER_STATE)
        stop, chances, cut = stopping_ways(self.loop, scope, self._evaluator)
        if stop == chances:
            return Moves(1, {}, 1, cut)
        rows = self._step(scope)
        self.budget.spend(3 * len(rows.counts))
        self._bits += len(rows.counts) * (_BITS_PER_MOVE + rows.total.bit_length())
        onward: dict[State, list[tuple[int, int]]] = {}
        for row, ways in zip(rows.rows, rows.counts, strict=True):
            gain, number = self.start(cast(State, row))
            onward.setdefault(gain, []).append((number, ways * (chances - stop)))
        return Moves(stop * rows.total, onward, chances * rows.total, cut + rows.cut)

    def allowance(self) -> int:
        """Return the work that may go into finding whether a loop ends."""
        most = max(self.budget.limits.work // _SHARE_TO_FIND_AN_END, _LEAST_TO_FIND_AN_END)
        return min(most, self.budget.work_left * 3 // 4)

    def explore(self) -> bool:
        """Meet every state that can be reached. Return False if they do not run out in time."""
        budget = self.budget
        floor, last_floor = budget.work_left - self.allowance(), budget.work_left // 3
        most_states = max(budget.limits.work, _LEAST_TO_FIND_AN_END * 8) // _UNITS_PER_STATE_MET
        can_end, oldest, last_state = False, 0, 0
        while len(self._moves) < len(self.states):
            if budget.work_left < floor and not can_end:
                raise self.too_long()
            if can_end and (budget.work_left < last_floor or len(self.states) > last_state):
                return False
            while oldest in self._moves:
                oldest += 1
            # An end may be near the start or far from it, so look both ways until one is found.
            newest = len(self.states) - 1
            goes_deep = not can_end and len(self._moves) % 2 and newest not in self._moves
            if self.moves(newest if goes_deep else oldest).stop:
                # A long way past the last end, a total has most likely overshot its test.
                can_end, last_state = True, min(len(self.states) + most_states // 4, most_states)
        return True

    def too_long(self) -> dx.LimitError:
        example = self.described(len(self.states) - 1)
        tests = self.loop.until.walk() if self.loop.until else ()
        may_overshoot = any(isinstance(n, dx.Compare) and n.operator == "==" for n in tests)
        advice = "If a total can jump past ==, test with <= or >=. " * may_overshoot
        return dx.LimitError(
            f"This loop is too large, or may never end: it has met {len(self.states):,} states, "
            f"such as {example}, and they have not run out. {advice}To cap it, add 'times N'.",
            at=self.loop,
            limit="work",
        )

    def described(self, number: int) -> str:
        codes, starts = self._evaluator.codes, dict(self.loop.state)
        values = (
            f'"{codes.words[int(value)]}"' if codes.gives_words(starts[name]) else exact_text(value)
            for name, value in zip(self.names, self.states[number], strict=True)
        )
        pairs = (
            f"{as_written(n)} = {abridged(v)}" for n, v in zip(self.names, values, strict=True)
        )
        return abridged(", ".join(pairs), 200) or "its start"

    @cached_property
    def components(self) -> list[list[int]]:
        """Those of an explored loop, in order. One that has no way out is refused."""
        successors = [[to for _, to, _ in self.moves(n).each()] for n in range(len(self.states))]
        self.budget.spend(sum(4 + len(each) // 2 for each in successors))
        found = components(successors)
        for members in found:
            inside = set(members)
            if not any(self.moves(n).stop or not inside.issuperset(successors[n]) for n in members):
                state = self.described(min(members))
                if any(self.moves(n).cut for n in members):
                    message = f"From {state}, this loop ends too rarely to tell, if it ever does."
                    raise dx.LimitError(message, at=self.loop)
                message = f"This loop can get stuck for ever: from {state}, its test never holds."
                raise dx.DiceValueError(message, at=self.loop)
        return found

    @cached_property
    def _edges(self) -> list[dict[int, Rational]]:
        from flint import fmpq

        edges = []
        for moves in map(self.moves, range(len(self.states))):
            merged: dict[int, int] = {}
            for _, to, ways in moves.each():
                merged[to] = merged.get(to, 0) + ways
            edges.append({to: fmpq(ways, moves.total) for to, ways in merged.items()})
        return edges

    def visits(self, inflow: Sequence[Rational]) -> list[Rational]:
        """Return how often each state of an explored loop is met, given how often it starts."""
        flow = list(inflow)
        for members in self.components:
            bits = max(flow[n].height_bits() for n in members)
            bits += sum(self.moves(n).total.bit_length() for n in members)
            self.budget.check_bits(bits)
            self.budget.check_memory(len(flow) * bits // 8 + 40 * len(members) ** 2)
            edges = sum(len(self._edges[n]) for n in members)
            self.budget.spend(
                prices.rationals(edges + 1, bits) + prices.solving(len(members), bits)
            )
            settle(members, self._edges, flow)
        return flow


def first_cases(loop: dx.Loop, outer: Scope, evaluator: Evaluating) -> Cases:
    """Return the cases of a loop's first state, with its names in order."""
    cases = Cases(outer, evaluator.budget)
    bind(cases, loop.state, dict(loop.state), evaluator)
    return cases


def stopping_ways(loop: dx.Loop, scope: Scope, evaluator: Evaluating) -> tuple[int, int, Exact]:
    """Return the ways for `until` to hold, out of how many, and their cut."""
    if loop.until is None:
        return 0, 1, 0
    if formula := evaluator.formulas.of(loop.until):
        evaluator.budget.spend(formula.units)
        return int(bool(formula.run(scope))), 1, 0
    test = truth(evaluator.table(loop.until, scope))
    return dict(test).get(1, 0), test.total, test.cut
