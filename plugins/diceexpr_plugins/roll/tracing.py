"""Following each die through a roll, to tell which of them its total rests on.

A set of dice is an integer, with a bit for each die in the order thrown.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeVar

import diceexpr as dx
from diceexpr.helpers import asks_yes_or_no
from diceexpr_plugins._rules.nodes import NumberNode, is_extreme
from diceexpr_plugins.roll.compiler import Compiler, Scope
from diceexpr_plugins.roll.record import Event, Throw, Value, discarded_in
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.shares import bare

_Result = TypeVar("_Result")
# A binding counts only where its name is read, and a loop's steps all count.
_POOLS_PASSED_ON: dict[type, int] = {dx.Let: 1, dx.Loop: 0}


class _Traced(list[Value]):
    """A pool that knows its dice. A name holds it as it is, so they go wherever that is read."""

    sources: Sequence[int] = ()
    """The dice behind each member."""
    grounds: int = 0
    """Those behind the pool as a whole, such as the `1d4` of `(1d4)d6`."""
    sizing: int = 0
    """Those that decide how many members it has."""
    repeat: dx.Repeat | None = None
    """What made its members, if they are copies."""

    def whole(self) -> int:
        return _union(self.sources) | self.grounds


@dataclass
class _Inputs:
    """What one node has read so far."""

    pools: deque[_Traced] = field(default_factory=deque)
    totals: int = 0
    everything: int = 0


class _Clamp(NamedTuple):
    """What a pool's `min` or `max` made of a member that rests on one die."""

    die: int
    """The place of its bit."""
    before: Value
    after: Value


class Trace:
    """The state of the tracing of one roll."""

    def __init__(self) -> None:
        self.inputs = _Inputs()
        self.latest: _Traced | None = None
        """What the last node to finish gave, if that is a pool."""
        self._throws: list[tuple[Throw, int]] = []
        self._clamps: dict[int, _Clamp] = {}
        self._dice = 0

    def reading(
        self, node: dx.Expr, roller: Callable[[Run], _Result], run: Run
    ) -> tuple[_Result, _Inputs]:
        outer, inner = self.inputs, _Inputs(deque(maxlen=_POOLS_PASSED_ON.get(type(node))))
        self.inputs = inner
        result = roller(run)
        self.inputs = outer
        return result, inner

    def numbered(self, throw: Throw, budget: dx.Budget) -> list[int]:
        """Return a bit for each die of a new throw."""
        first, self._dice = self._dice, self._dice + len(throw.values)
        budget.spend(len(throw.values) * self._dice >> 7)
        self._throws.append((throw, first))
        return [1 << bit for bit in range(first, self._dice)]

    def clamped(self, clamp: _Clamp, budget: dx.Budget) -> int:
        """Return a new bit for a die as it is clamped, since a name may also hold it as it fell."""
        self._clamps[self._dice] = clamp
        self._dice += 1
        budget.spend(self._dice >> 7)
        return 1 << self._dice - 1

    def _counted(self) -> tuple[int, dict[int, _Clamp]]:
        """Return the dice that are used, and the clamp of each that is used in no other way."""
        used = self.inputs.everything
        sole: dict[int, _Clamp] = {}
        for bit, clamp in reversed(self._clamps.items()):
            if used >> bit & 1:
                if (later := sole.get(bit)) and later.before == clamp.after:
                    clamp = clamp._replace(after=later.after)
                if not used >> clamp.die & 1:
                    sole[clamp.die] = clamp
                elif sole.get(clamp.die) != clamp:
                    sole.pop(clamp.die, None)
                used |= 1 << clamp.die
        return used, sole

    def finish(self, events: Sequence[Event]) -> tuple[Value, ...]:
        """Mark the dice that went unused. Return each copy, if the roll ends in a `repeat`."""
        discarded = set(map(id, discarded_in(events)))
        everything, clamps = self._counted()
        for throw, first in self._throws:
            throw.values = [
                clamp.after if (clamp := clamps.get(bit)) and clamp.before == value else value
                for bit, value in enumerate(throw.values, first)
            ]
            used = 0 if id(throw) in discarded else everything >> first
            throw.unused = [place for place in range(len(throw.values)) if not used >> place & 1]
        if not (self.latest and self.latest.repeat):
            return ()
        return tuple(map(bool if asks_yes_or_no(self.latest.repeat.body) else bare, self.latest))


class Tracer(Compiler):
    """Makes rollers that throw the same dice as any others, and keep a `Trace`."""

    def total(self, expr: dx.Expr, scope: Scope) -> TotalRoller:
        roller = super().total(expr, scope)
        is_picker = isinstance(expr, dx.Extreme | dx.Nth) or is_extreme(expr)
        is_number = isinstance(expr, NumberNode)

        def roll(run: Run) -> Value:
            trace = run.once(Trace, Trace)
            value, inputs = trace.reading(expr, roller, run)
            dice = _chosen(expr, [value], inputs, run).whole() if is_picker else inputs.everything
            if isinstance(expr, dx.Size):
                dice = inputs.pools[0].sizing
            trace.inputs.totals |= dice
            trace.inputs.everything |= dice
            trace.latest = None if is_number else trace.latest
            return value

        return roll

    def pool(self, expr: dx.Expr, scope: Scope) -> PoolRoller:
        roller = super().pool(expr, scope)

        def roll(run: Run) -> list[Value]:
            trace = run.once(Trace, Trace)
            values, inputs = trace.reading(expr, roller, run)
            last = run.events[-1] if run.events else None
            throw = last if isinstance(last, Throw) and last.node is expr else None
            if throw and throw.site.kind != "pool":
                dice = _kept(trace.numbered(throw, run.budget), throw)
                pool = _traced(values, dice, inputs.everything)
                pool.sizing = pool.whole() if _explodes(throw.site.made) else pool.grounds
            elif isinstance(expr, dx.Name) and isinstance(values, _Traced):
                pool = values
            else:
                pool = _chosen(expr, values, inputs, run, throw)
            trace.inputs.pools.append(pool)
            trace.inputs.everything |= pool.whole()
            trace.latest = pool
            return pool

        return roll


def _explodes(node: dx.Expr) -> bool:
    return isinstance(node, dx.Dice) and dx.Explode in map(type, node.modifiers)


def _chosen(
    node: dx.Expr, values: list[Value], inputs: _Inputs, run: Run, throw: Throw | None = None
) -> _Traced:
    """Trace what a node gave to the members of the pools that it read."""
    node = throw.site.made if throw else node
    pools, grounds = list(inputs.pools), inputs.totals
    if isinstance(node, dx.Repeat) and not isinstance(node.count, dx.Number):
        grounds |= pools.pop(0).whole()
    if not pools or isinstance(node, dx.Aim):
        return _traced(values, [inputs.everything] * len(values), inputs.everything * (not values))
    members: list[tuple[Value, int]] = []
    sizing = grounds
    for pool in pools:
        if isinstance(node, dx.Group | dx.Repeat | dx.Call) and str not in map(type, pool):
            members.append((pool[0] if len(pool) == 1 else sum(pool), pool.whole()))
        else:
            members += zip(pool, pool.sources, strict=True)
            grounds |= pool.grounds
            sizing |= pool.sizing
    sources = [dice for _, dice in members]
    if throw:
        for place, (before, dice) in enumerate(members):
            if throw.values[place] != before and dice.bit_count() == 1:
                clamp = _Clamp(dice.bit_length() - 1, before, throw.values[place])
                sources[place] = run.once(Trace, Trace).clamped(clamp, run.budget)
        sources = _kept(sources, throw)
    elif len(values) < len(members):
        sources = _matching(values, members)
    chosen = _traced(values, sources, grounds)
    if not isinstance(node, dx.Only):  # How many dice are picked is up to the player.
        chosen.sizing = sizing
    if isinstance(node, dx.Repeat):
        chosen.repeat = node
    elif len(pools) == 1 and not isinstance(node, dx.Group):
        chosen.repeat = pools[0].repeat
    return chosen


def _matching(values: list[Value], members: list[tuple[Value, int]]) -> list[int]:
    """Return the dice behind the first members that have these values."""
    wanted, sources = Counter(values), []
    for value, dice in members:
        if wanted[value]:
            wanted[value] -= 1
            sources.append(dice)
    return sources


def _kept(sources: list[int], throw: Throw) -> list[int]:
    return sources if throw.kept is None else [sources[place] for place in throw.kept]


def _traced(values: list[Value], sources: Sequence[int], grounds: int) -> _Traced:
    pool = _Traced(values)
    pool.sources, pool.grounds = sources, grounds
    pool.sizing = pool.whole()
    return pool


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
