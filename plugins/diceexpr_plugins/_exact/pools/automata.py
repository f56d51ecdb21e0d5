"""A fold, unfolded over the faces that it will meet, with as few states as will do."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import product
from math import lcm
from operator import add, le
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table

Counts = tuple[int, ...]
"""How many dice of each hand show a face."""


class Machine(NamedTuple):
    """A question of some hands. A state, or an answer, may be the refusal that it comes to."""

    start: Hashable
    step: Callable[[Exact, Sequence[tuple[Any, Counts]]], Sequence[Any]]
    """Returns what follows each state and its counts at one face: a state, or a `Table` of them."""
    answer: Callable[[Any], Any]
    most: int | None = None
    """More dice than this on one face make no difference."""
    forget: Callable[[Any, Exact], Any] | None = None
    """Simplifies a state at a face that no die shows."""

    def after(self, face: Exact, cases: Sequence[tuple[Any, Counts]]) -> Sequence[Any]:
        after = or_refusal(self.step, face, cases)
        if not isinstance(after, dx.DiceError):
            return list(after)
        return [self.after(face, [each])[0] for each in cases] if cases[1:] else [after]

    def result(self, state: Any) -> Any:
        return state if isinstance(state, dx.DiceError) else or_refusal(self.answer, state)

    def over(self, pools: Sequence[Sequence[Exact]]) -> Any:
        """Return the answer for dice that have been rolled."""
        showing, state = [Counter(dice) for dice in pools], self.start
        for face in sorted({face for each in showing for face in each}, reverse=True):
            if not isinstance(state, dx.DiceError):
                (state,) = self.after(face, [(state, tuple(each[face] for each in showing))])
        return self.result(state)


def or_refusal(function: Callable[..., Any], *arguments: Any) -> Any:
    """A refusal stands only if some roll comes this way, and its answer is used."""
    try:
        return function(*arguments)
    except (dx.DiceValueError, dx.PluginError) as refusal:
        return refusal


class Layer(NamedTuple):
    """What one face does to each state, by its number."""

    moves: dict[Counts, tuple[Any, ...]]
    """The next state; or with a `scale`, each next state with its ways out of that."""
    scale: int | None
    settled: dict[int, Any]
    """The answer of each next state that no later face can change."""


class Automaton:
    def __init__(
        self,
        machine: Machine,
        most: Mapping[Exact, Counts],
        sizes: Counts,
        budget: dx.Budget,
    ) -> None:
        """`most` has, for each face from the highest, the most dice of each hand that show it."""
        self.most = machine.most
        self.cut: Exact = 0
        self._machine, self._sizes, self._budget = machine, sizes, budget
        states: dict[Any, Counts] = {machine.start: (0,) * len(sizes)}
        unfolded = []
        for face in prices.with_forecast(most, budget):
            moves, following = self._unfolded(states, face, most[face])
            unfolded.append((face, list(states), moves))
            states = following
        budget.spend(2 * len(states))
        numbers, self.answers = _numbered(states, map(machine.result, states))
        self.layers: dict[Exact, Layer] = {}
        self._settled = dict(enumerate(self.answers))
        for face, before, moves in reversed(unfolded):
            numbers = self._minimised(face, before, moves, numbers)

    def capped(self, counts: Counts) -> Counts:
        most = self.most
        return counts if most is None else tuple([min(count, most) for count in counts])

    def _unfolded(
        self, states: Mapping[Any, Counts], face: Exact, most: Counts
    ) -> tuple[dict[Counts, dict[Any, Any]], dict[Any, Counts]]:
        """Return the moves at a face, and each next state with the fewest dice that reach it."""
        limit, sizes = self.most, self._sizes
        every = list(product(*(range(1 + (n if limit is None else min(n, limit))) for n in most)))
        self._budget.spend(5 + len(states) * len(every))
        moves: dict[Counts, dict[Any, Any]] = {counts: {} for counts in every}
        cases, needs, forget = [], [], self._machine.forget
        reached = [
            or_refusal(forget, state, face)
            if forget and not isinstance(state, dx.DiceError)
            else state
            for state in states
        ]
        for state, used in states.items():
            for counts in every[1:]:
                if isinstance(state, dx.DiceError):
                    moves[counts][state] = state
                elif all(map(le, needed := tuple(map(add, used, counts)), sizes)):
                    cases.append((state, counts))
                    needs.append(needed)
        following: dict[Any, Counts] = {}
        reached += self._machine.after(face, cases) if cases else ()
        self._budget.spend(2 * len(cases))
        cases, needs = (
            [*((state, every[0]) for state in states), *cases],
            [*states.values(), *needs],
        )
        for (state, counts), needed, after in zip(cases, needs, reached, strict=True):
            moves[counts][state] = after
            for successor in after.values if isinstance(after, Table) else (after,):
                if (known := following.setdefault(successor, needed)) != needed:
                    following[successor] = tuple(map(min, known, needed))
        self._budget.check_table(len(following), 3000)
        return moves, following

    def _minimised(
        self,
        face: Exact,
        states: Sequence[Any],
        moves: Mapping[Counts, Mapping[Any, Any]],
        numbers: Mapping[Any, int],
    ) -> dict[Any, int]:
        """Give one number to the states that move alike, given those of the next face's."""
        tables = {t for each in moves.values() for t in each.values() if isinstance(t, Table)}
        scale = lcm(*(table.total for table in tables)) if tables else None
        self.cut += max((table.cut for table in tables), default=0)

        def move(after: Any) -> Any:
            if after is _NEVER or scale is None:
                return numbers.get(after)
            table = after if isinstance(after, Table) else Table.constant(after)
            self._budget.spend(len(table))
            return tuple((numbers[state], n * scale // table.total) for state, n in table)

        columns = [[move(each.get(state, _NEVER)) for state in states] for each in moves.values()]
        own, rows = _numbered(states, zip(*columns, strict=True))
        alike: dict[tuple[Any, ...], tuple[Any, ...]] = {}  # Counts that act alike share a column.
        distinct = (alike.setdefault(column, column) for column in zip(*rows, strict=True))
        later = self._settled
        self.layers[face] = Layer(dict(zip(moves, distinct, strict=True)), scale, later)
        self._settled = {}
        for number, row in enumerate(rows if later else ()):
            reached = {*row} - {None}
            reached = {state for move in reached for state, _ in move} if scale else reached
            if len(reached) == 1 and (state := reached.pop()) in later:
                self._settled[number] = later[state]
        return own


_NEVER = object()


def _numbered(states: Any, futures: Any) -> tuple[dict[Any, int], list[Any]]:
    """Return a number for each state, one for each distinct future; and those futures."""
    distinct: dict[Any, int] = {}
    numbers = [distinct.setdefault(future, len(distinct)) for future in futures]
    return dict(zip(states, numbers, strict=True)), list(distinct)
