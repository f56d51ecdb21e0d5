"""The range of a value whose table is cut, so that the table cannot be trusted to show it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import ceil, floor, inf

import diceexpr as dx
from diceexpr.helpers import bits_in
from diceexpr_plugins._ir.meanings import Meanings, is_endless
from diceexpr_plugins._ir.questions import Folding, Total, View, is_check
from diceexpr_plugins._ir.terms import ZERO, Term, Variable
from diceexpr_plugins._rules.arithmetic import COMPARISONS
from diceexpr_plugins._rules.chains import Chain, one_die, selections
from diceexpr_plugins._rules.faces import Faces
from diceexpr_plugins.moments.dice import chain_range, faces_range
from diceexpr_plugins.moments.intervals import ANYTHING, End, Interval, plus
from diceexpr_plugins.moments.shapes import Shape, chain_shapes, joined, sizes

_UNITS_PER_TERM = 40
# A wider bound is no use to anyone, and squaring it again and again would never finish.
_WIDEST_BITS = 20_000
_ANY_COUNT = Interval.of(0, inf, true=False)
SYMBOLS = {test: symbol for symbol, test in COMPARISONS.items()}


class OuterBounds:
    """`finite` gives the true range of a term that reads nothing and has no endless explosion.

    Each use of a name is taken as a roll of its own, which can only widen the range.
    """

    def __init__(self, engine: dx.Engine, finite: Callable[[Term], Interval]) -> None:
        self._engine, self._budget, self._finite = engine, engine.budget, finite
        self._meanings = Meanings()
        self._ranges: dict[Term, Interval] = {}

    def of(self, term: Term) -> Interval:
        self._budget.spend(_UNITS_PER_TERM)
        if term.reads or is_endless(term):
            return _manageable(self.by_parts(term))
        try:
            return self._finite(term)
        except dx.DiceValueError:
            return ANYTHING  # The table was built, so this is in a branch that it never reached.

    def by_parts(self, term: Term) -> Interval:
        args = term.args
        if isinstance(term, Variable):
            if term not in self._ranges:
                self._ranges[term] = self.of(self._meanings.of(term)).loosened
            return self._ranges[term]
        match term.op:
            case "block":
                return self.of(self._entered(term)).loosened
            case "item":
                sources = self._meanings.sources(term)
                return Interval.union(
                    ANYTHING if s.op == "loop" else self.by_parts(s) for s in sources
                )
            case "constant":
                return (
                    ANYTHING if isinstance(term.data, tuple) else Interval.of(term.data, term.data)
                )
            case "sum":
                parts = (
                    Interval.of(f, f) * self.of(a) for f, a in zip(term.data[0], args, strict=True)
                )
                return sum(parts, Interval.of(term.data[1], term.data[1]))
            case "product":
                return self._product(term)
            case "compare":
                return self._test(self.of(args[0]), term.data, self.of(args[1]))
            case "max" | "min":
                (shape,) = joined([[Shape.of(self.of(arg), 1)] for arg in args], self._budget)
                return shape.modified(dx.Select("kh" if term.op == "max" else "kl", 1)).total()
            case "case":
                return self._either(self.of(args[0]), args[1:])
            case "apply":
                return self._call(term)
            case "ask" if not isinstance(asked := term.data.questions[0].asked, Folding):
                numbers = map(self.of, args[1:])
                totals = [self._total(args[0], total, numbers) for total in asked]
                return sum(totals, Interval.of(0, 0)).loosened if totals[1:] else totals[0]
        return ANYTHING

    def _test(self, left: Interval, symbol: str, right: Interval) -> Interval:
        if symbol in ("==", "!=") and right.low == right.high == End(right.low.value):
            ends = (left.low, left.high)
            passes = [End(int(COMPARISONS[symbol](v, right.low.value)), true) for v, true in ends]
            is_open = left.low.value < right.low.value < left.high.value
            return Interval.around(passes + [End(int(symbol == "=="), False)] * is_open)
        return Shape.of(left, 1).passing(symbol, right)

    def _either(self, selector: Interval, branches: Sequence[Term]) -> Interval:
        low, high = selector.low, selector.high
        return Interval.union(
            self.of(branch)
            if End(place) in (low, high) or low.value == high.value
            else self.of(branch).loosened
            for place, branch in enumerate(branches)
            if low.value <= place <= high.value
        )

    def _entered(self, block: Term) -> Term:
        body = self._meanings.enter(block)
        if block.data.fails is not None and (fails := self._meanings.root(block.data.fails)).args[
            1:
        ] == (ZERO,):
            self._narrow(fails.args[0])
        return body

    def _narrow(self, condition: Term) -> None:
        """Tighten the range of each name by what a `given` says of it alone."""
        condition = self._meanings.root(condition)
        if condition.op == "min":
            for operand in condition.args:
                self._narrow(operand)
        if condition.op != "compare" or condition.args[1].op != "constant":
            return
        name, symbol, bound = (
            self._meanings.root(condition.args[0]),
            condition.data,
            condition.args[1].data,
        )
        if not isinstance(name, Variable):
            return
        reach, whole = self.of(name), is_whole(self._meanings.of(name))
        low, high = reach.low.value, reach.high.value
        if symbol in ("<", "<=", "=="):
            below = ceil(bound) - 1 if symbol == "<" else floor(bound)
            high = min(high, below if whole else bound)
        if symbol in (">", ">=", "=="):
            above = floor(bound) + 1 if symbol == ">" else ceil(bound)
            low = max(low, above if whole else bound)
        if low <= high:  # Otherwise this is in a branch that is never reached.
            self._ranges[name] = Interval.of(low, high, true=False)

    def _product(self, term: Term) -> Interval:
        result, gap = self.of(term.args[0]), int(is_whole(term))
        for symbol, operand in zip(term.data, map(self.of, term.args[1:]), strict=True):
            if symbol == "*":
                result *= operand
            elif symbol == "%":  # A remainder has the sign of its divisor, and is nearer to 0.
                low, high = plus(operand.low.value, gap), plus(operand.high.value, -gap)
                result = Interval.of(min(low, 0), max(high, 0), true=False)
            else:
                result *= operand.reciprocal()
                result = result.rising(floor) if symbol == "//" else result
            result = _manageable(result)
        return result

    def _call(self, call: Term) -> Interval:
        """Only the reserved names have a known meaning."""
        if call.data in ("floor", "ceil", "round"):
            return self.of(call.args[0]).rising(self._engine.function(call.data).function)
        if call.data != "abs":
            return self.of(call.args[0]) if is_check(call) else ANYTHING
        inner = self.of(call.args[0])
        least = max(inner.low, -inner.high, End(0, False))
        return Interval(least, max(inner.high, -inner.low))

    def _total(self, pool: Term, total: Total, numbers: Iterator[Interval]) -> Interval:
        own = [(view, list(islice(numbers, view.numbers))) for view in total.views]
        test, bounds = own.pop() if own and own[-1][0].action in ("count", "size") else (None, [])
        shapes = self._viewed(pool, own, 0)
        if test is None:
            reach = Interval.union(shape.total() for shape in shapes)
        elif bounds and test.data not in SYMBOLS:
            reach = _ANY_COUNT
        else:
            symbol, bound = (
                (SYMBOLS[test.data], bounds[0]) if bounds else (">=", Interval.of(-inf, -inf))
            )
            reach = Interval.union(shape.passing(symbol, bound) for shape in shapes)
        return reach * Interval.of(total.factor, total.factor)

    def _viewed(
        self, pool: Term, views: Sequence[tuple[View, Sequence[Interval]]], depth: int
    ) -> list[Shape]:
        if not views:
            return self._shapes(pool, depth)
        *inner, (view, numbers) = views
        values = [each.low.value for each in numbers if each.low.value == each.high.value]
        if view.action == "modify" and len(values) == len(numbers):
            modifiers = view.data.fixed(values).modifiers if numbers else view.data
        elif view.action == "rank" and values:
            modifiers = (dx.Select("kh", max(int(values[0]), 0)), dx.Select("kl", 1))
        else:  # Any of the dice may be left, and a clamp may have moved them anywhere.
            shapes = self._viewed(pool, inner, depth + 1)
            dice = [Shape(s.lowest[:1], s.highest[-1:], False) for s in shapes if s.lowest]
            each = (
                Interval.union(Interval.of(s.lowest[0][0], s.highest[0][0]) for s in dice)
                if dice and view.action != "modify"
                else ANYTHING
            )
            most = max(s.passing(">=", Interval.of(-inf, -inf)).high.value for s in shapes)
            count = Interval.of(1, 1) if view.action == "rank" else Interval.of(0, most)
            return self._copies(each.loosened, count.loosened, depth)
        deeper = depth + sum(select.amount for select in selections(modifiers))
        return self._modified(self._viewed(pool, inner, deeper), modifiers)

    def _modified(
        self, shapes: list[Shape], modifiers: Sequence[dx.Clamp | dx.Select]
    ) -> list[Shape]:
        for modifier in modifiers:
            self._budget.spend(sum(5 + 2 * len(shape.lowest) for shape in shapes))
            shapes = [shape.modified(modifier) for shape in shapes]
        return shapes

    def _shapes(self, pool: Term, depth: int) -> list[Shape]:
        """`depth` is how far into the pool the selections above it can look."""
        self._budget.spend(_UNITS_PER_TERM)
        args = pool.args
        match pool.op:
            case "dice" if not args[1:]:
                chosen = selections(pool.at.modifiers)
                depth += sum(select.amount for select in chosen)
                return self._modified(self._dice(pool.at, self.of(args[0]), depth), chosen)
            case "copies":
                return self._copies(self.of(args[1]), self.of(args[0]), depth)
            case "one":
                return [Shape.of(self.of(args[0]), 1)]
            case "join":
                return joined([self._shapes(member, depth) for member in args], self._budget)
            case "view":
                return self._viewed(args[0], [(pool.data, list(map(self.of, args[1:])))], depth)
            case "case":
                parts = args[1:]
            case "block":
                parts = (self._entered(pool),)
            case "variable" if isinstance(pool, Variable):
                parts = (self._meanings.of(pool),)
            case "ask":
                parts = args[:1]
            case _:
                return self._copies(ANYTHING, _ANY_COUNT, depth)
        return [shape._replace(true=False) for p in parts for shape in self._shapes(p, depth)]

    def _copies(self, each: Interval, count: Interval, depth: int) -> list[Shape]:
        return [Shape.of(each, n, true=true) for n, true in sizes(count, depth, self._budget)]

    def _dice(self, dice: dx.Dice, count: Interval, depth: int) -> list[Shape]:
        die = one_die(dice, self._budget)
        if isinstance(die, Faces):
            return self._copies(faces_range(die), count, depth)
        if die.compound:
            return self._copies(_compound_range(die, dice.die), count, depth)
        chains = sizes(count, depth, self._budget)
        return [shape for n in chains for shape in chain_shapes(die, n, depth, self._budget)]


def is_whole(term: Term) -> bool:
    """Say whether nothing in a term could make a fraction."""
    match term.op:
        case "compare" | "dice" | "deal":
            return True
        case "constant":
            return type(term.data) is int
        case "sum":
            own = all(type(each) is int for each in (*term.data[0], term.data[1]))
        case "product":
            own = "/" not in term.data
        case "ask":
            asked = term.data.questions[0].asked
            own = not isinstance(asked, Folding) and all(type(t.factor) is int for t in asked)
        case _:
            own = term.op in ("max", "min", "case", "copies", "one", "join", "view")
    return own and all(map(is_whole, term.args))


def _manageable(reach: Interval) -> Interval:
    ends = reach.low.value, reach.high.value
    too_wide = any(not isinstance(end, float) and bits_in(end) > _WIDEST_BITS for end in ends)
    return ANYTHING if too_wide else reach


def _compound_range(chain: Chain, die: dx.Die) -> Interval:
    reach = chain_range(chain)
    for modifier in chain.of_total:
        if isinstance(modifier, dx.Clamp):
            reach = Shape.of(reach, 1).modified(modifier).total()
            continue
        low, high = reach.low, reach.high
        for point in modifier.points:
            matches = COMPARISONS[point.operator]
            if matches(low.value, point.value):
                low = End(point.value + (point.operator != ">="), False)
            if matches(high.value, point.value):
                high = End(point.value - (point.operator != "<="), False)
        reach = Interval.around([low, high, End(die.lowest, False), End(die.highest, False)])
    return reach
