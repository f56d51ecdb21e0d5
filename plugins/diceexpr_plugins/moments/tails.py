"""How large a value can be just past its table's cut, which says how far the mean can be out.

The chance of an explosion falls geometrically, and arithmetic grows only as a polynomial. So what
lies further out still adds less. A loop can grow as fast as its chance falls, and is looked at.
"""

from collections.abc import Callable
from fractions import Fraction
from math import inf, log, prod

import diceexpr as dx
from diceexpr.helpers import bits_in
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._ir.meanings import Meanings
from diceexpr_plugins._ir.questions import Folding, is_check
from diceexpr_plugins._ir.terms import Term, Variable
from diceexpr_plugins._rules.chains import one_die
from diceexpr_plugins._rules.faces import Faces
from diceexpr_plugins.moments.outer import is_whole

_POWER, _HEAVIEST_SHARE = 8, Fraction(1, 1000)
_OF_ONE_NUMBER = ("abs", "ceil", "floor", "round")
_OF_SIZE = ("largest_set", "longest_run", "sets")


class Magnitudes:
    """Floats will do, as these are only bounds. `loops` has the tables that loops came to."""

    def __init__(
        self, cut: Fraction, loops: Callable[[object], list[Table]], budget: dx.Budget
    ) -> None:
        self._depth = 2 * (cut.denominator.bit_length() - cut.numerator.bit_length() + 1)
        self._loops, self._budget, self._meanings = loops, budget, Meanings()
        self._known: dict[Term, float] = {}

    def of(self, term: Term) -> float:
        """Bound a number; or for a pool, both its size and the sum of its dice without signs."""
        if term not in self._known:
            self._budget.spend(10)
            self._known[term] = max(self._of(term), 1)
        return self._known[term]

    def _of(self, term: Term) -> float:
        if isinstance(term, Variable):
            return self.of(self._meanings.of(term))
        args, parts = term.args, map(self.of, term.args)
        match term.op:
            case "compare":
                return 1
            case "constant":
                return (
                    sum(map(_size, term.data)) if isinstance(term.data, tuple) else _size(term.data)
                )
            case "sum":
                return _size(term.data[1]) + sum(
                    _size(f) * p for f, p in zip(term.data[0], parts, strict=True)
                )
            case "product":
                pairs = zip(("*", *term.data), args, strict=True)
                return prod(self._factor(symbol, arg) for symbol, arg in pairs)
            case "case":
                return max(map(self.of, args[1:]))
            case "max" | "min":
                return max(parts)
            case "block":
                return self.of(self._meanings.enter(term))
            case "item":
                return max(self._item(s, term.data) for s in self._meanings.sources(term))
            case "apply":
                return next(parts) + 1 if term.data in _OF_ONE_NUMBER or is_check(term) else inf
            case "dice":
                return self._die(term) * next(parts)
            case "copies" | "deal":
                return prod(parts)
            case "face":
                return (
                    _size(term.data.die.highest - 2 * min(term.data.die.lowest, 0))
                    if isinstance(term.data, dx.Dice)
                    else len(term.data.words) or inf
                )
            case "ask":
                return self._answer(term)
            case "view":
                return next(parts) * (1 + sum(parts) + _clamps(term.data.data))
        return sum(parts)

    def _factor(self, symbol: str, term: Term) -> float:
        if symbol in ("*", "%"):
            return self.of(term)
        if term.op == "constant" and term.data:
            return max(_size(1 / Fraction(term.data)), 1)
        root = self._meanings.root(term)
        return (
            1 if is_whole(self._meanings.of(root) if isinstance(root, Variable) else root) else inf
        )

    def _answer(self, ask: Term) -> float:
        if not ask.data.questions or ask.data.gives == "dice":
            return self.of(ask.args[0])
        asked, pool = ask.data.questions[0].asked, self.of(ask.args[0])
        if isinstance(asked, Folding):
            return pool if asked.fold in _OF_SIZE else inf
        numbers = 1 + sum(self.of(n) for n in ask.args[1:]) * any(
            v.action == "modify" and v.numbers for t in asked for v in t.views
        )
        return (
            pool
            * numbers
            * sum(_size(t.factor) * (1 + sum(_clamps(v.data) for v in t.views)) for t in asked)
        )

    def _die(self, term: Term) -> float:
        if term.args[1:]:  # Its numbers bound its faces, and so its chance to stop.
            sides = sum(map(self.of, term.args[1:])) + _largest_number(term.at)
            return sides * sides * self._depth
        die = one_die(term.at, self._budget)
        face = max(_size(term.at.die.lowest), _size(term.at.die.highest), 1) + _clamps(
            term.at.modifiers
        )
        if isinstance(die, Faces):
            return face
        chance = float(die.links.extra_go.chance)
        rolls = self._depth * log(2) / -log(chance) if 0 < chance < 1 else inf if chance else 1
        return face * (2 + min(rolls, inf if die.limit is None else _size(die.limit)))

    def _item(self, source: Term, place: int) -> float:
        if source.op != "loop":
            return self.of(source)
        tables = self._loops(source.data)
        return max([_largest_number(source.at), *(_light_tail(table, place) for table in tables)])


def _light_tail(table: Table, place: int) -> float:
    """Return twice the greatest value in a column, if the last values weigh next to nothing."""
    values = (row[place] for row in table.rows)
    sizes = [sum(map(abs, value)) if isinstance(value, tuple) else abs(value) for value in values]
    rows = list(zip(sizes, table.counts, strict=True))
    top = max(value for value, _ in rows)
    if not top or not table.cut:
        return _size(top)
    weight = sum(float(Fraction(v) / top) ** _POWER * (n / table.total) for v, n in rows)
    return 2 * _size(top) if table.cut <= weight * _HEAVIEST_SHARE else inf


def _largest_number(node: dx.Expr) -> float:
    sizes = [_size(p.value) for p in node.walk() if isinstance(p, dx.Number)]
    return max([100, *sizes])


def _clamps(modifiers: object) -> float:
    each = modifiers if isinstance(modifiers, tuple) else ()
    return sum(_size(modifier.value) for modifier in each if isinstance(modifier, dx.Clamp))


def _size(value: Fraction | int) -> float:
    return abs(float(value)) if bits_in(int(value)) < 1000 else inf
