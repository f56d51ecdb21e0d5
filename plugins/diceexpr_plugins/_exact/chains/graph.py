"""The states of a chain, met as they are needed, and where each leads."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import accumulate, pairwise
from operator import add
from typing import Any, Protocol

import diceexpr as dx
from diceexpr.helpers import Exact, abridged, exact_text
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.blocks import Evaluating
from diceexpr_plugins._exact.columns import CELLS_PER_UNIT, Column, Frame, places_of, rows_of
from diceexpr_plugins._ir.flows import Assign, Branch, Chain, Choice, Flow, Gain, Roll, Stage, reads
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins._rules.choices import dice_to_pick, numbers_to_pick

Row = tuple[Any, ...]
SURE = Table.constant(0)
_BYTES_PER_STATE, _BYTES_PER_MOVE = 420, 10
_UNITS_PER_STATE = 2
# Telling a large chain from an endless one takes a fraction of the work limit, or a moment.
_SHARE_TO_FIND_AN_END, _SHARE_TO_FIND_THE_REST, _LEAST_SHARE = 40, 5, 600_000
_UNITS_PER_STATE_MET = 100  # Of the work limit. Past so many states, they are taken to be endless.
_STATES_PER_ROLL = 3  # Of a pool: listing it, and what then becomes of it.
_STEPS_PAST_AN_END = 1500
_STATES_AT_ONCE = 1000


class Running(Evaluating, Protocol):
    codes: Codes
    tolerance: Any
    is_whole: bool


class _Numbers(dict[Row, int]):
    """The number of each state of one stage."""

    def __init__(self, stage: Stage, rows: list[Row], stages: list[Stage]) -> None:
        self._stage, self._rows, self._stages = stage, rows, stages
        self.waiting: list[int] = []

    def __missing__(self, row: Row) -> int:
        self[row] = number = len(self._rows)
        self._rows.append(row)
        self._stages.append(self._stage)
        self.waiting.append(number)
        return number


class Graph:
    """Each state has a number, and the first is the start."""

    def __init__(self, chain: Chain, inputs: Row, evaluator: Running) -> None:
        self.chain, self.evaluator, self.budget = chain, evaluator, evaluator.budget
        self.rows: list[Row] = []
        self.stages: list[Stage] = []
        self.targets: dict[int, Sequence[int]] = {}
        """Those of each state that has been expanded. An end has none."""
        self.odds: dict[int, Table] = {}
        """The ways to each target; or at a choice, the pick that leads to it."""
        self.gains: dict[int, tuple[Exact, ...]] = {}
        self.moves = 0
        self._most_states = max(self.budget.limits.work, 8 * _LEAST_SHARE) // _UNITS_PER_STATE_MET
        self.origins: list[int] = []
        """In a game that is `played`, the number that each state had."""
        self._numbers: dict[Stage, _Numbers] = {}
        self.of_stage(chain.start)[inputs]

    def of_stage(self, stage: Stage) -> _Numbers:
        if stage not in self._numbers:
            self._numbers[stage] = _Numbers(stage, self.rows, self.stages)
        return self._numbers[stage]

    def is_choice(self, state: int) -> bool:
        return not self.origins and isinstance(self.stages[state].flow, Choice)

    def played(self, policy: Mapping[int, int]) -> "Graph":
        """Return the states that can be reached with one pick, by its place, at each choice."""
        played, numbers = copy(self), {0: 0}
        played.origins, played.targets, played.odds = [0], {}, {}
        for new, old in enumerate(played.origins):
            targets = [self.targets[old][policy[old]]] if old in policy else self.targets[old]
            for target in targets:
                if target not in numbers:
                    numbers[target] = len(numbers)
                    played.origins.append(target)
            played.targets[new] = [numbers[target] for target in targets]
            played.odds[new] = SURE if old in policy else self.odds.get(old, SURE)
        played.rows = [self.rows[old] for old in numbers]
        played.stages = [self.stages[old] for old in numbers]
        played.gains = {new: self.gains[old] for old, new in numbers.items() if old in self.gains}
        played.moves = sum(map(len, played.targets.values()))
        self.budget.spend(2 * len(numbers) + played.moves // 8)
        return played

    def allowance(self, share: int = _SHARE_TO_FIND_AN_END) -> int:
        """Return the work that may go into finding whether a chain ends."""
        most = max(self.budget.limits.work // share, _LEAST_SHARE)
        return min(most, self.budget.work_left * 3 // 4)

    def explore(self) -> bool:
        """Meet every state that can be reached. Return False if they do not run out in time."""
        budget, ends, steps = self.budget, self.of_stage(self.chain.end), 0
        first, rest = self.allowance(), self.allowance(_SHARE_TO_FIND_THE_REST)
        before = budget.work_left
        while len(self.targets) < len(self.rows):
            steps += bool(ends)
            for numbers in list(self._numbers.values()):
                spent = before - budget.work_left
                may_be_endless = not ends and any(stage.loop for stage in self._numbers)
                if (
                    spent > (first if may_be_endless else rest)
                    or len(self.rows) > self._most_states
                ):
                    return False
                # An end may be far from the start, so if none is near, follow the newest states.
                goes_deep = may_be_endless and spent > first // 2
                batch = slice(-1, None) if goes_deep else slice(_STATES_AT_ONCE)
                states, numbers.waiting[batch] = numbers.waiting[batch], []
                self.expand(states)
            if steps > _STEPS_PAST_AN_END:
                return False
        return True

    def expand(self, states: Sequence[int]) -> None:
        """Find the moves of some states of one stage."""
        if not states:
            return
        stage = self.stages[states[0]]
        self.budget.spend(10 + _UNITS_PER_STATE * len(states))
        if stage.flow is None:
            self.targets.update(dict.fromkeys(states, ()))
            return
        self._run(stage.flow, Frame.of(stage.parameters, [self.rows[s] for s in states]), states)
        self.budget.check_memory(len(self.rows) * _BYTES_PER_STATE + self.moves * _BYTES_PER_MOVE)

    def _run(self, flow: Flow, frame: Frame, states: Sequence[int]) -> None:
        evaluator = self.evaluator
        match flow := self._assigned(flow, frame):
            case Stage():
                self.targets.update(zip(states, zip(self._entered(flow, frame)), strict=True))
                self.odds.update(dict.fromkeys(states, SURE))
                self.moves += len(states)
            case Branch(selector, flows):
                for branch, places in places_of(evaluator.column(selector, frame)).items():
                    part = frame.part(places, frame.columns)
                    self._run(flows[branch], part, [states[place] for place in places])
            case Gain(amounts, then):
                gains = rows_of([evaluator.column(each, frame) for each in amounts], frame.size)
                for state, gain in zip(states, gains, strict=True):
                    if any(gain):
                        before = self.gains.get(state)
                        self.gains[state] = tuple(map(add, before, gain)) if before else gain
                self._run(then, frame, states)
            case Roll():
                tables = evaluator.tables(flow.roll, frame, self._most_states // _STATES_PER_ROLL)
                self._spread(flow, tables, frame, states)
            case Choice(_, node, terms):
                rows = rows_of([evaluator.column(term, frame) for term in terms], frame.size)
                self._spread(flow, [self._picks(node, row) for row in rows], frame, states)

    def _assigned(self, flow: Flow, frame: Frame) -> Any:
        if not isinstance(flow, Assign):
            return flow
        for values in flow.steps:
            frame.columns.update({n: self.evaluator.column(t, frame) for n, t in values.items()})
        return flow.then

    def _entered(self, stage: Stage, frame: Frame) -> tuple[int, ...]:
        """Return the states as a tuple, which the garbage collector need not go through again."""
        self.budget.spend(3 + frame.size * (2 + len(stage.parameters)) // CELLS_PER_UNIT)
        return tuple(map(self.of_stage(stage).__getitem__, frame.rows(stage.parameters)))

    def _spread(
        self, flow: Roll | Choice, tables: Sequence[Table], frame: Frame, states: Sequence[int]
    ) -> None:
        names, lengths = reads(flow.then), list(map(len, tables))
        self.moves += sum(lengths)
        self.budget.check_memory(self.moves * _BYTES_PER_MOVE)
        self.budget.spend(sum(lengths) * (1 + len(names)) // CELLS_PER_UNIT)
        self.odds.update(zip(states, tables, strict=True))
        for part, spread in frame.spread(flow.variable, tables, names):
            targets = self._entered(self._assigned(flow.then, spread), spread)
            ends = pairwise(accumulate(lengths[part], initial=0))
            self.targets.update(zip(states[part], (targets[a:b] for a, b in ends), strict=True))
            self.budget.check_table(len(self.rows), 0)

    def _picks(self, node: dx.Choice, row: Row) -> Table:
        """Return what can be picked, in the order that ties are settled."""
        picks: Column
        if isinstance(node, dx.ChooseDice):
            most = 1
            for face in set(row[0]):
                most *= 1 + row[0].count(face)
            self.budget.check_table(most, 8 * len(row[0]))
            self.budget.spend(5 + most * (1 + len(row[0]) // 8))
            picks = [dice[::-1] for dice in dice_to_pick(node, *row)]
        elif isinstance(node, dx.ChooseNumber):
            picks = numbers_to_pick(node, *row)
            self.budget.check_table(picks.stop - picks.start, 0)
        else:
            picks = range(len(node.children))
        return Table(picks, [1] * len(picks), len(picks))

    def loop_state(self, states: Iterable[int]) -> tuple[dx.Loop | None, str]:
        """Return the loop that the first of some states to be in one is in, and that state."""
        state = next((each for each in states if self.stages[each].loop), None)
        if state is None:
            return None, "its start"
        stage, codes = self.stages[state], self.evaluator.codes
        assert stage.loop is not None
        held = {
            v.data: (v, value) for v, value in zip(stage.parameters, self.rows[state], strict=True)
        }

        def text(value: Any, is_word: bool) -> str:
            if isinstance(value, tuple):
                return f"[{', '.join(text(die, is_word) for die in reversed(value))}]"
            return f'"{codes.words[value]}"' if is_word else exact_text(value)

        own = (held[name] for name, _ in stage.loop.state if name in held)
        pairs = (f"{v.data} = {abridged(text(value, v.is_word))}" for v, value in own)
        return stage.loop, abridged(", ".join(pairs), 200) or "its start"

    def too_long(self) -> dx.LimitError:
        loop, example = self.loop_state(reversed(range(len(self.rows))))
        if loop is None:
            return self._too_large()
        tests = loop.until.walk() if loop.until else ()
        may_overshoot = any(isinstance(n, dx.Compare) and n.operator == "==" for n in tests)
        advice = "If a total can jump past ==, test with <= or >=. " * may_overshoot
        met = sum(len(numbers) for stage, numbers in self._numbers.items() if stage.loop is loop)
        return dx.LimitError(
            f"This loop is too large, or may never end: it has met {met:,} states, "
            f"such as {example}, and they have not run out. {advice}To cap it, add 'times N'.",
            at=loop,
            limit="work",
        )

    def _too_large(self) -> dx.LimitError:
        choices = [stage for stage in self._numbers if isinstance(stage.flow, Choice)]
        stage = max(choices, key=lambda each: len(self._numbers[each]), default=self.chain.start)
        return dx.LimitError(
            f"This game is too large: it has at least {len(self.rows):,} situations, "
            f"{len(self.of_stage(stage)):,} of them at this choice. Track only what matters.",
            at=stage.flow.node if isinstance(stage.flow, Choice) else None,
            limit="work",
        )
