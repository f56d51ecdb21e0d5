"""Best play: a game's chain is run backward for the picks, and then forward with those."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from operator import mul
from typing import Any, cast

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.chains.backward import (
    Backward,
    NeverEnds,
    Policy,
    fraction,
    no_best,
    rational,
)
from diceexpr_plugins._exact.chains.components import Rational
from diceexpr_plugins._exact.chains.forward import ending_odds
from diceexpr_plugins._exact.chains.graph import Graph, Row
from diceexpr_plugins._exact.columns import Column, Frame, as_table, mixed
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._ir.flows import Choice
from diceexpr_plugins._ir.games import Game
from diceexpr_plugins._ir.words import Shape

_TIED_IF_CUT = Fraction(1, 10**9)
_HEAVIEST_TAIL = Fraction(1, 10**6)


def _explore(graph: Graph) -> None:
    try:
        is_met = graph.explore()
    except dx.LimitError as error:
        if error.limit != "work" or error.column is not None:
            raise
        is_met = False
    if not is_met:
        raise graph.too_long()


def _square(value: Any) -> Exact:
    """Return the size of a number, a row or a pool. A refusal that waits has none."""
    if isinstance(value, tuple):
        return sum(map(_square, value))
    return 0 if isinstance(value, dx.DiceError) else cast(Exact, value * value)


class BestPlay:
    """Once it is made, its graph is a chain with no choices: the game, played that way."""

    def __init__(self, game: Game, evaluator: Evaluator) -> None:
        self.game, self._evaluator = game, evaluator
        self.graph = graph = Graph(game.chain, (), evaluator)
        _explore(graph)
        rewards = self._rewards()
        self._check_tails(graph.odds.values())
        backward = Backward(graph, 0 if evaluator.is_whole else _TIED_IF_CUT)
        policy: Policy = {}
        try:
            self._worths = backward.worths(rewards, policy, improve=True)
        except NeverEnds as cycle:
            raise no_best(graph, cycle.states) from None
        self._picks = {state: graph.odds[state].values[place] for state, place in policy.items()}
        first = self._with_first_options(rewards, policy)
        self.graph = graph.played(policy)
        self._whole = graph
        worth = self._worth(self._worths[0])
        self.strategy = dx.Strategy(self._decisions, worth, first, exact=evaluator.is_whole)

    def _worth(self, worth: Rational) -> Exact:
        return simplest(self.game.sign * fraction(worth))

    def outcomes(self, rows: Sequence[Row]) -> Column:
        """Return the outcome of each row of last values and counters."""
        names = [*self.game.chain.end.parameters, *self.game.counters]
        return self._evaluator.column(self.game.outcome, Frame.of(names, rows))

    def _rewards(self) -> dict[int, Rational]:
        graph, sign, slopes = self.graph, self.game.sign, self.game.slopes
        ends = graph.of_stage(graph.chain.end)
        graph.budget.spend(3 * len(graph.gains))
        rewards = {s: rational(sign * sum(map(mul, slopes, g))) for s, g in graph.gains.items()}
        outcomes = self.outcomes([row + (0,) * len(slopes) for row in ends]) if ends else ()
        self._check_tails(tables := list(map(as_table, outcomes)))
        for state, table in zip(ends.values(), tables, strict=True):
            graph.budget.spend(4 + len(table))
            aims = (value[0] if isinstance(value, tuple) else value for value in table.values)
            rewards[state] = rational(sign * sum(map(mul, aims, table.counts))) / table.total
        return rewards

    def _check_tails(self, tables: Iterable[Table]) -> None:
        """Picks go by means, so what a cut leaves out must be too light to change one."""
        for table in {table for table in tables if table.cut and len(table)}:
            self.graph.budget.spend(3 * len(table))
            squares = list(map(_square, table.rows))
            mean = Fraction(sum(map(mul, squares, table.counts)), table.total)
            if table.cut * max(squares) > _HEAVIEST_TAIL * max(mean, Fraction(1)):
                raise dx.DiceValueError(
                    "This may have no best: the rarest results of a loop or an explosion grow so "
                    "fast that they may outweigh all the others. Cap it, as with 'times N'."
                )

    def _with_first_options(self, rewards: dict[int, Rational], policy: Policy) -> Exact | None:
        played = self.graph.played(dict.fromkeys(policy, 0))
        with suppress(dx.DiceError):  # It may never end.
            own = {new: rewards[old] for new, old in enumerate(played.origins) if old in rewards}
            return self._worth(Backward(played).worths(own)[0])
        return None

    def table(self) -> Table:
        ends = ending_odds(self.graph)
        outcomes = self.outcomes(ends.rows)
        return mixed(list(zip(ends.counts, outcomes, strict=True)), ends.cut, self.graph.budget)

    def _decisions(self) -> Iterator[dx.Decision]:
        decoded, shapes = self._evaluator.codes.decoded, self.game.shapes

        def shown(value: Any, shape: Shape) -> Any:
            value = decoded(value, shape)
            return value[::-1] if isinstance(value, tuple) else value

        for state in self.graph.origins:
            stage, row = self._whole.stages[state], self._whole.rows[state]
            if isinstance(choice := stage.flow, Choice):
                pairs = zip(stage.parameters, row, strict=True)
                when = {name.data: shown(value, shapes[name]) for name, value in pairs}
                pick = shown(self._picks[state], shapes[choice.variable])
                yield dx.Decision(choice.node, when, pick, self._worth(self._worths[state]))
