"""Running a loop, one step at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import diceexpr as dx
from diceexpr_plugins._rules.arithmetic import as_count
from diceexpr_plugins.roll.control import Binding, bind
from diceexpr_plugins.roll.costs import UNITS_PER_NODE, holding_units, sorting_units
from diceexpr_plugins.roll.record import Looped, Step, Value
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.shares import bare

_UNITS_PER_STEP = 12
_MANY_STEPS = 100  # From here on, the loop itself is the likely cause of a refusal.
# A loop with `until` may never end, and its refusal must not take the whole work limit's
# time. So past about a second, each unit of its work costs this many more.
_PLAIN_UNITS = 1_000_000
_SURCHARGE = 24


@dataclass(frozen=True)
class LoopRoller:
    """The rollers of a loop's parts."""

    node: dx.Loop
    names: tuple[str, ...]
    """Those of the state, as they are shown."""
    are_pools: Sequence[bool]
    """For each of those, whether its dice are shown, or only its total."""
    state: Sequence[Binding]
    times: TotalRoller | None
    pools: Sequence[PoolRoller]
    until: TotalRoller | None
    result: PoolRoller
    supplied: Sequence[int]
    """The names that `for` gives the face and its counts."""
    step: Sequence[Binding]

    def roll(self, run: Run) -> list[Value]:
        bind(run, self.state)
        turns = self._turns(run)
        looped = Looped(self.node, self.names, self._state(run), [], [])
        outer = run.events
        try:
            self._take(run, _surcharged(turns, run.budget) if self.until else turns, looped)
        except dx.LimitError as error:
            if len(looped.steps) < _MANY_STEPS:
                raise
            message = f"This loop has not ended after {len(looped.steps):,} steps. {error.message}"
            raise dx.LimitError(message, at=self.node, limit=error.limit) from None
        outer.append(looped)
        run.events = outer
        return self.result(run)

    def _take(self, run: Run, turns: Iterator[Sequence[Value]], looped: Looped) -> None:
        for values in turns:
            run.events = []
            if self.until and self.until(run):
                looped.last_test = run.events
                return
            for name, value in zip(self.supplied, values, strict=True):
                run.pools[name] = [value]
            bind(run, self.step)
            looped.steps.append(Step(run.events or (), self._state(run)))

    def _turns(self, run: Run) -> Iterator[Sequence[Value]]:
        """Return what `for` supplies to each step that the loop may take."""
        if self.times and self.node.times:
            count = as_count(self.times(run), self.node.times)
            if not self.until:
                run.budget.spend(count * UNITS_PER_NODE)
            return (() for _ in range(count))
        if not self.pools:
            return repeat(())
        pools = [pool(run) for pool in self.pools]
        dice = [bare(die) for pool in pools for die in pool]
        faces = set(dice)
        run.budget.spend(sorting_units(dice) + len(faces) * len(pools))
        counts = list(map(Counter, pools))
        return ((face, *(each[face] for each in counts)) for face in sorted(faces, reverse=True))

    def _state(self, run: Run) -> tuple[Value, ...]:
        held = (run.pools[name] for name, _ in self.state)
        state = tuple(
            tuple(map(bare, values)) if is_pool else bare(values[0])
            for values, is_pool in zip(held, self.are_pools, strict=True)
        )
        # JSON spells out the names again for each step.
        spelling = sum(map(len, self.names)) // 8 + UNITS_PER_NODE * len(state)
        run.budget.spend(_UNITS_PER_STEP + spelling + sum(map(holding_units, state)))
        return state


def _surcharged(turns: Iterator[Sequence[Value]], budget: dx.Budget) -> Iterator[Sequence[Value]]:
    plain_until = budget.work_left - _PLAIN_UNITS
    for turn in turns:
        before = budget.work_left
        yield turn
        if before < plain_until:
            budget.spend((before - budget.work_left) * _SURCHARGE)
