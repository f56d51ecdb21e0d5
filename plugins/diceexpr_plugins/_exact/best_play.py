"""Best play: a game's chain is run backward for the picks, and then forward with those."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf
from operator import mul
from typing import Any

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
from diceexpr_plugins._exact.tails import magnitude
from diceexpr_plugins._ir.flows import Choice
from diceexpr_plugins._ir.games import Game
from diceexpr_plugins._ir.words import Codes, Shape

_TIED_IF_CUT = Fraction(1, 10**9)
_MARGIN = 1000  # Values are larger at a later cut.


def best_play(game: Game, engine: dx.Engine, codes: Codes, tolerance: Fraction) -> "BestPlay":
    """Picks go by means, so cut later until what is left out is too light to change one."""
    last: Exact | float = inf
    while True:
        outlook = _Outlook(game, Evaluator(engine, codes, tolerance))
        if (
            error := inf if outlook.beyond == inf else outlook.cut * outlook.beyond
        ) <= _TIED_IF_CUT:
            return BestPlay(outlook)
        if 2 * error >= last:
            raise dx.DiceValueError(
                "This may have no best: the rarest results of a loop or an explosion grow so "
                "fast that they may outweigh all the others. Cap it, as with 'times N'."
            )
        tolerance /= 1 << int(_MARGIN * error / _TIED_IF_CUT).bit_length()
        last = error


def _explored(game: Game, graph: Graph, evaluator: Evaluator) -> list[Table]:
    """Meet every state, and return the table of each last one."""
    try:
        is_met = graph.explore()
        rows = [row + (0,) * len(game.slopes) for row in graph.of_stage(game.chain.end)]
        if is_met:
            return list(map(as_table, _outcomes(game, rows, evaluator)))
    except dx.LimitError as error:
        if error.limit != "work" or error.column is not None:
            raise
    raise graph.too_long()


def _outcomes(game: Game, rows: Sequence[Row], evaluator: Evaluator) -> Column:
    names = [*game.chain.end.parameters, *game.counters]
    return evaluator.column(game.outcome, Frame.of(names, rows)) if rows else ()


class _Outlook:
    """Every state of a game and its reward, with bounds on what cut rolls leave out."""

    def __init__(self, game: Game, evaluator: Evaluator) -> None:
        self.game, self.evaluator = game, evaluator
        self.graph = graph = Graph(game.chain, (), evaluator)
        tables, top = _explored(game, graph, evaluator), 0
        ends, sign, slopes = graph.of_stage(game.chain.end), game.sign, game.slopes
        graph.budget.spend(3 * len(graph.gains))
        gains = {state: sum(map(mul, slopes, gain)) for state, gain in graph.gains.items()}
        self.rewards = {state: rational(sign * gain) for state, gain in gains.items()}
        for state, table in zip(ends.values(), tables, strict=True):
            graph.budget.spend(4 + len(table))
            aims = [value[0] if isinstance(value, tuple) else value for value in table.rows]
            self.rewards[state] = rational(sign * sum(map(mul, aims, table.counts))) / table.total
            top = max(top, *map(abs, aims))
        self.cut = max(table.cut for table in (*graph.odds.values(), *tables))
        top = max([top, *map(abs, gains.values())])
        self.beyond = self.cut and magnitude(game.as_loop, self.cut, top, graph.budget)


class BestPlay:
    """Once it is made, its graph is a chain with no choices: the game, played that way."""

    def __init__(self, outlook: _Outlook) -> None:
        graph, rewards, evaluator = outlook.graph, outlook.rewards, outlook.evaluator
        self.game, self._evaluator, self.graph = outlook.game, evaluator, graph
        self.beyond = outlook.beyond
        """A bound on the size of an outcome just past the cut of a roll; 0 if none is cut."""
        backward = Backward(graph, 0 if evaluator.is_whole else _TIED_IF_CUT)
        policy: Policy = {}
        try:
            self._worths = backward.worths(rewards, policy, improve=True)
        except NeverEnds as cycle:
            raise no_best(graph, cycle.states) from None
        self._picks = {state: graph.odds[state].values[place] for state, place in policy.items()}
        self._first = self._with_first_options(rewards, policy)
        self.graph = graph.played(policy)
        self._whole = graph
        self._is_exact = evaluator.is_whole

    @property
    def strategy(self) -> dx.Strategy:
        worth = self._worth(self._worths[0])
        return dx.Strategy(self._decisions, worth, self._first, exact=self._is_exact)

    def _worth(self, worth: Rational) -> Exact:
        return simplest(self.game.sign * fraction(worth))

    def outcomes(self, rows: Sequence[Row]) -> Column:
        """Return the outcome of each row of last values and counters."""
        return _outcomes(self.game, rows, self._evaluator)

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
