"""How large a value can be just past its table's cut, which says how far its mean can be out.

The chance of an explosion falls geometrically, and arithmetic grows only as a polynomial, so what
lies further out adds less. A loop or a plugin's function can grow as fast as its chance falls. Then
the table's own greatest value grows with each later cut, and the figures never come close.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, inf, log, prod

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._ir.flows import Chain
from diceexpr_plugins._ir.meanings import Meanings
from diceexpr_plugins._ir.questions import Folding, Pass, View, is_check
from diceexpr_plugins._ir.terms import Term, Variable
from diceexpr_plugins._rules.chains import one_die
from diceexpr_plugins._rules.faces import Faces

_OF_ONE_NUMBER = ("abs", "ceil", "floor", "round")
_LEAST_UNKNOWN = 100.0


def magnitude(term: Term, cut: Exact, top: Exact, budget: dx.Budget) -> Exact | float:
    """Return the bound for a term whose cut table reaches `top`; infinite if there is none."""
    bound = _Magnitudes(Fraction(cut), budget).of(term)
    return bound if bound == inf else max(ceil(bound), 2 * top)


class _Magnitudes:
    """No branch is ruled out, however rare. Floats will do, as these are only bounds."""

    def __init__(self, cut: Fraction, budget: dx.Budget) -> None:
        self._depth = 2 * (cut.denominator.bit_length() - cut.numerator.bit_length() + 1)
        self._budget, self._meanings = budget, Meanings()
        self._known: dict[Term, float] = {}

    def of(self, term: Term) -> float:
        """Bound a number; or for a pool, both its size and the sum of its dice without signs."""
        if term not in self._known:
            self._budget.spend(10)
            self._known[term] = _LEAST_UNKNOWN  # For a loop's name, which may read itself.
            self._known[term] = max(self._of(term), 1)
        return self._known[term]

    def _of(self, term: Term) -> float:
        if isinstance(term, Variable):
            return self.of(self._meanings.of(term))
        args, data, parts = term.args, term.data, map(self.of, term.args)
        match term.op:
            case "compare":
                return 1
            case "constant":
                return sum(map(_size, data)) if isinstance(data, tuple) else _size(data)
            case "sum":
                multiples = (_size(f) * p for f, p in zip(data[0], parts, strict=True) if f)
                return _size(data[1]) + sum(multiples)
            case "product":
                return prod(map(self._factor, ("*", *data), args))
            case "case" | "max" | "min":
                return max(map(self.of, args[term.op == "case" :]))
            case "block":
                return self.of(self._meanings.enter(term))
            case "item":
                return max(map(self.of, self._meanings.sources(term)))
            case "apply" if data in _OF_ONE_NUMBER or is_check(term):
                return next(parts) + 1
            case "dice" if not args[1:]:
                return self._die(term.at) * next(parts)
            case "copies" | "deal":
                return prod(parts)
            case "view":
                return sum(parts) * (1 + _clamps(data))
            case "ask":
                return self._answer(term)
            case "face" if not args:
                return _largest_in(data) if isinstance(data, dx.Dice) else 1
            case "loop":
                return self._loop(data, args)
            case "dice":
                return _unknown(_largest_in(term.at), *parts)
            case "apply" | "face":
                return _unknown(*parts)
        return sum(parts)

    def _loop(self, chain: Chain, inputs: Sequence[Term]) -> float:
        names, gains = self._meanings.enter_chain(chain, inputs)
        sizes = {name: self.of(name) for name in names}  # In order, to keep the stack short.
        last = (sizes.get(name) or self.of(name) for name in chain.end.parameters)
        return max([_LEAST_UNKNOWN * sum(map(self.of, gains)), *last])

    def _factor(self, symbol: str, term: Term) -> float:
        if symbol in ("*", "%"):
            return self.of(term)
        is_number = term.op == "constant" and term.data
        return max(_size(1 / Fraction(term.data)), 1) if is_number else _unknown()

    def _answer(self, ask: Term) -> float:
        pool, asked = self.of(ask.args[0]), ask.data.questions[0].asked
        if ask.data.gives == "dice":
            return pool
        if isinstance(asked, Folding):
            steps = [asked.fold.step] if isinstance(asked.fold, Pass) else []
            return _unknown(pool, *map(self.of, ask.args[1:]), *map(_largest_constant, steps))
        return pool * sum(_size(t.factor) * (1 + sum(map(_clamps, t.views))) for t in asked)

    def _die(self, dice: dx.Dice) -> float:
        die, face = one_die(dice, self._budget), _largest_in(dice)
        if isinstance(die, Faces):
            return face
        chance = float(die.links.extra_go.chance)
        rolls = self._depth * log(2) / -log(chance) if 0 < chance < 1 else inf if chance else 1
        return face * (2 + min(rolls, inf if die.limit is None else _size(die.limit)))


def _unknown(*sizes: float) -> float:
    return max([_LEAST_UNKNOWN, *sizes])


def _largest_in(node: dx.Expr) -> float:
    """Return the largest number or face that is written in a node, its own count apart."""
    found: list[Exact] = [1]
    for part in [node] if isinstance(node, dx.Dice) else node.walk():
        if isinstance(part, dx.Dice):
            clamps = (each.value for each in part.modifiers if isinstance(each, dx.Clamp))
            found += [part.die.lowest, part.die.highest, *clamps]
        found += [part.value] if isinstance(part, dx.Number) else []
    return max(map(_size, found))


def _largest_constant(term: Term) -> float:
    own = [term.data] if term.op == "constant" else []
    own += [*term.data[0], term.data[1]] if term.op == "sum" else []
    return max([1, *map(_size, own), *map(_largest_constant, term.args)])


def _clamps(view: View) -> float:
    modifiers = view.data if isinstance(view.data, tuple) else ()
    return sum(_size(each.value) for each in modifiers if isinstance(each, dx.Clamp))


def _size(value: Exact) -> float:
    return abs(float(value)) if bits_in(int(value)) < 1000 else inf
