"""The least and greatest results of a roll, with no table wherever higher dice give no less."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._rules.arithmetic import calculate
from diceexpr_plugins._rules.chains import adds_dice, clamped, may_be_endless, selections, window
from diceexpr_plugins._rules.inlining import inlined

Ends = tuple[Exact, Exact]

_UNITS_PER_NODE = 15
_ONE = dx.Number(1)


class _Like(NamedTuple):
    """Some dice of a pool, with what each shows in the pool's worst roll and in its best."""

    dice: int
    low: Exact
    high: Exact


def ends_of(roll: dx.Expr, engine: dx.Engine) -> Ends:
    """Return the true ends of a roll, or say why it has none."""
    if any(map(may_be_endless, roll.walk())):  # A part can then lack an end that the whole has.
        return _from_moments(roll, engine)
    return _Finder(engine).of(inlined(roll, engine.budget))


def _from_moments(roll: dx.Expr, engine: dx.Engine) -> Ends:
    moments = engine.moments(roll)
    if not moments.bounds_exact:
        raise dx.NoSolution(
            "Only outer bounds are known for this roll, not its true least and greatest results. "
            "Give the range itself, as in 3-18."
        )
    if moments.min is None or moments.max is None:
        raise dx.NoSolution(
            f"This roll has no {'greatest' if moments.max is None else 'least'} result, but a sum "
            "of dice has. Cap it, as in 1d6!limit2, or give a range, as in 3-18."
        )
    return moments.min, moments.max


class _Finder:
    """Every subtree that it meets has no free names, so all are independent."""

    def __init__(self, engine: dx.Engine) -> None:
        self._engine = engine
        self._budget = engine.budget
        self.of = cache(self._of)

    def _of(self, node: dx.Expr) -> Ends:
        self._budget.spend(_UNITS_PER_NODE)
        match node:
            case dx.Number(value):
                return value, value
            case dx.Label(inner):
                return self.of(inner)
            case dx.Negate(operand):
                low, high = self.of(operand)
                return -high, -low
            case dx.Sum(terms):
                return self._total(map(self.of, terms))
            case dx.Product(factors, symbols) if all(map(_is_monotone, symbols, factors[1:])):
                ends = self.of(factors[0])
                for symbol, factor in zip(symbols, factors[1:], strict=True):
                    ends = self._applied(symbol, ends, self.of(factor))
                return ends
            case dx.Call("floor" | "ceil" | "round" | "min" | "max" as name, arguments):
                function = self._engine.function(name).function
                lows, highs = zip(*map(self.of, arguments), strict=True)
                return function(*lows), function(*highs)
            case dx.Dice(dx.Dice(modifiers=()) as count) if count.die.lowest >= 0:
                if not adds_dice(node) and selections(node.modifiers):
                    # More dice never keep fewer, so each end is at an end of their number.
                    sizes = (replace(node, count=dx.constant(n)) for n in self.of(count))
                    lows, highs = zip(*map(self.of, sizes), strict=True)
                    return min(lows), max(highs)
        if (pool := self._made_pool(node)) is None:
            return _from_moments(node, self._engine)
        return self._total(self._applied("*", (n, n), (low, high)) for n, low, high in pool)

    def _applied(self, symbol: str, left: Ends, right: Ends) -> Ends:
        corners = [calculate(symbol, a, b, self._budget) for a in {*left} for b in {*right}]
        return min(corners), max(corners)

    def _total(self, parts: Iterable[Ends]) -> Ends:
        total: Ends = (0, 0)
        for part in parts:
            total = self._applied("+", total, part)
        return total

    def _made_pool(self, node: dx.Expr) -> list[_Like] | None:
        """Return the pool that a node makes; None if it makes none, or its size can vary."""
        match node:
            case dx.Dice(dx.Number(int(size)), die, modifiers) if not adds_dice(node):
                own = tuple(m for m in modifiers if not isinstance(m, dx.Select))
                each: Ends = die.lowest, die.highest
                if own:
                    each = _from_moments(dx.Dice(_ONE, die, own), self._engine)
                return self._modified([_Like(size, *each)], selections(modifiers))
            case dx.Repeat(dx.Number(int(size)), body, modifiers) if size:
                return self._modified([_Like(size, *self.of(body))], modifiers)
            case dx.Group(members, modifiers):
                return self._modified([_Like(1, *self.of(each)) for each in members], modifiers)
            case dx.Pool(members, modifiers):
                parts = [self._member(member) for member in members]
                if None not in parts:
                    return self._modified([d for part in parts for d in part or ()], modifiers)
        return None

    def _member(self, node: dx.Expr) -> list[_Like] | None:
        match node:
            case dx.Label(inner):
                return self._member(inner)
            case dx.Number() | dx.Negate() | dx.Sum() | dx.Product():
                return [_Like(1, *self.of(node))]
        return self._made_pool(node)

    def _modified(
        self, pool: list[_Like], modifiers: tuple[dx.Clamp | dx.Select, ...]
    ) -> list[_Like]:
        """Return what is kept. The worst roll and the best are each put in order alone."""
        self._budget.spend(len(pool) * (_UNITS_PER_NODE + len(modifiers)))
        kept = window(sum(like.dice for like in pool), selections(modifiers))
        worst = sorted([like.low, like.dice] for like in pool)
        best = sorted([like.high, like.dice] for like in pool)
        result, rank = [], 0
        while worst:
            dice = int(min(worst[-1][1], best[-1][1]))
            if (within := min(rank + dice, kept.stop) - max(rank, kept.start)) > 0:
                low, high = (clamped(roll[-1][0], modifiers) for roll in (worst, best))
                result.append(_Like(within, low, high))
            rank += dice
            for roll in (worst, best):
                roll[-1][1] -= dice
                while roll and not roll[-1][1]:
                    roll.pop()
        return result


def _is_monotone(symbol: str, factor: dx.Expr) -> bool:
    return symbol == "*" or (symbol != "%" and isinstance(factor, dx.Number) and factor.value > 0)
