"""From a tree to its figures, asking for a table only of the smallest parts with no formula."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf
from operator import add, mul
from typing import cast

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._rules.arithmetic import as_count, operation_units, zero_divisor
from diceexpr_plugins._rules.chains import Chain, adds_dice, one_die, selections, window
from diceexpr_plugins._rules.faces import Faces
from diceexpr_plugins._tables.simplify import fix_numbers, simplified
from diceexpr_plugins._tables.uses import Survey
from diceexpr_plugins._tables.words import Codes
from diceexpr_plugins.moments.dice import as_successes, die_figures
from diceexpr_plugins.moments.figures import Figures, mixture
from diceexpr_plugins.moments.intervals import End, Interval
from diceexpr_plugins.moments.outer import OuterBounds, is_endless, is_whole
from diceexpr_plugins.moments.ranked import as_kept_dice, ranked_figures

_UNITS_PER_NODE = 30
# Taking a `let` case by case avoids a cut tail. That is worth some work, but not any amount.
_WORK_TO_AVOID_A_CUT = 300_000


def summarise(tree: dx.Expr, engine: dx.Engine) -> dx.Moments | dx.Outcomes:
    simpler = simplified(tree, engine.budget)
    if not Codes(simpler, tree.words).is_numeric(simpler):  # Words have no mean, only a table.
        return cast(dx.Outcomes, engine.evaluate(tree))
    figures = _Fold(engine).of(simpler)
    ends = figures.range.low, figures.range.high
    low, high = (None if isinstance(value, float) else simplest(value) for value, _ in ends)
    true_ends = all(end.true for end in ends)
    mean, variance = Fraction(figures.mean), Fraction(figures.variance)
    return dx.Moments(mean, variance, low, high, figures.exact, true_ends)


class _Fold:
    """Every subtree that it meets has no free names, so all are independent."""

    def __init__(self, engine: dx.Engine) -> None:
        self._engine = engine
        self._budget = engine.budget
        self._outer = OuterBounds(engine, lambda node: self.of(node).range)

    def of(self, node: dx.Expr) -> Figures:
        self._budget.spend(_UNITS_PER_NODE)
        match node:
            case dx.Number(value):
                return Figures.constant(value)
            case dx.Label(operand):
                return self.of(operand)
            case dx.Negate(operand):
                return -self.of(operand)
            case dx.Sum(terms) | dx.Pool(terms, ()) | dx.Group(terms, ()):
                return self._sum(terms)
            case dx.Product():
                return self._product(node)
            case dx.Dice(count, _, modifiers) if not selections(modifiers):
                return self._copies(count, lambda: self._one_die(node))
            case dx.Dice(dx.Number(int(size)), _, modifiers) if _keeps_all(node, size):
                unselected = tuple(m for m in modifiers if not isinstance(m, dx.Select))
                return self.of(replace(node, modifiers=unselected))
            case dx.Dice(dx.Number(int(size))) if figures := ranked_figures(
                node, size, self._engine
            ):
                return figures
            case dx.Compare(dx.Dice(dx.Number(1)) as die, symbol, dx.Number() as bound) if (
                _is_countable(die) and isinstance(one_die(die, self._budget), Faces)
            ):
                return self.of(dx.Count(die, symbol, bound))
            case dx.Call("floor" | "ceil" | "round", (operand,)) if is_whole(operand):
                return self.of(operand)
            case dx.Repeat(count, body, ()):
                return self._copies(count, lambda: self.of(body))
            case dx.Repeat(count, _, modifiers) if not selections(modifiers):
                return self._copies(count, lambda: self._tabled(replace(node, count=dx.Number(1))))
            case dx.Count(pool, _, bound) if _is_countable(pool) and not node.words:
                if figures := self._by_cases(bound, partial(self._successes, node)):
                    return figures
            case dx.If() | dx.Lookup():
                return self._conditional(node)
            case dx.Computed(_, numbers):
                values = [self._table(number).min for number in numbers]
                return self.of(node.fixed(values))
            case dx.Let():
                return self._let(node)
            case dx.Loop() if figures := self._counter(node):
                return figures
        if not isinstance(node, dx.Dice) and (dice := as_kept_dice(node)):
            return self.of(dice.at(node))
        return self._tabled(node)

    def _combined(
        self, law: Callable[[Figures, Figures], Figures], a: Figures, b: Figures
    ) -> Figures:
        left, right = 2 * a.bits, 2 * b.bits
        whole = all(isinstance(figure, int) for figure in (a.mean, a.variance, b.mean, b.variance))
        squares = 0 if law is add else operation_units("*", left, left, whole=True)
        self._budget.spend(15 + squares + 3 * operation_units("*", left, right, whole=whole))
        result = law(a, b)
        self._budget.check_bits(result.bits)
        return result

    def _sum(self, terms: Iterable[dx.Expr]) -> Figures:
        total = Figures.constant(0)
        for term, count in Counter(terms).items():
            figures = self.of(term)
            if count > 1:
                figures = self._combined(Figures.repeated, figures, Figures.constant(count))
            total = self._combined(add, total, figures)
        return total

    def _product(self, node: dx.Product) -> Figures:
        factors, symbols = node.factors, node.operators
        # Everything up to the last // or % has no formula.
        start = max((i + 1 for i, symbol in enumerate(symbols) if symbol in ("//", "%")), default=0)
        if start:
            result = self._tabled(
                replace(node, factors=factors[: start + 1], operators=symbols[:start])
            )
        else:
            result = self.of(factors[0])
        for symbol, factor in zip(symbols[start:], factors[start + 1 :], strict=True):
            operand = self.of(factor) if symbol == "*" else self._reciprocal(factor)
            result = self._combined(mul, result, operand)
        return result

    def _reciprocal(self, divisor: dx.Expr) -> Figures:
        if not isinstance(divisor, dx.Number):
            return self._tabled(1 / divisor)
        if not divisor.value:
            raise zero_divisor(divisor)
        return Figures.constant(Fraction(1, divisor.value))

    def _copies(self, count: dx.Expr, each: Callable[[], Figures]) -> Figures:
        """`each` is not worked out if there are no copies."""
        number = self.of(count)
        low = number.range.low
        if low.true and low.value < 0:
            as_count(-1, count)
        if low.value < 0 or not number.whole:
            for value in self._table(count).counts:
                as_count(value, count)
            number = replace(number, range=Interval(max(low, End(0, False)), number.range.high))
        if not number.mean and number.exact:
            return Figures.constant(0)
        return self._combined(Figures.repeated, each(), number)

    def _one_die(self, dice: dx.Dice) -> Figures:
        die = one_die(dice, self._budget)
        if isinstance(die, Chain) and die.of_total:
            return self._tabled(replace(dice, count=dx.Number(1)))
        return die_figures(die, self._budget)

    def _successes(self, test: dx.Count, bound: Exact) -> Figures:
        """Count the dice of a pool that `_is_countable`, against one value of the bound."""
        match pool := test.pool:
            case dx.Dice(count):
                die = one_die(pool, self._budget)
                if not (isinstance(die, Chain) and die.compound):
                    passes = as_successes(die, test.operator, bound, self._budget)
                    return self._copies(count, lambda: die_figures(passes, self._budget))
                one: dx.Expr = replace(pool, count=dx.Number(1))
            case dx.Repeat(count, body):
                one = body
            case _:
                fixed = replace(test, bound=dx.constant(bound))
                return self._sum(replace(fixed, pool=part) for part in pool.children)
        return self.of(dx.Repeat(count, dx.Compare(one, test.operator, dx.constant(bound))))

    def _by_cases(self, node: dx.Expr, case: Callable[[Exact], Figures]) -> Figures | None:
        """Mix figures over each value of a node; None if its table is cut."""
        table = self._table(node)
        if table.truncated:
            return None
        return self._mixture([(ways, case(value)) for value, ways in table.counts.items()])

    def _mixture(self, cases: list[tuple[int, Figures]]) -> Figures:
        # Cancelling can leave the sum as long as all the different denominators together.
        denominators = {case.variance.denominator * case.mean.denominator for _, case in cases}
        longest = max(2 * case.bits + ways.bit_length() for ways, case in cases)
        bits = longest + sum(denominator.bit_length() for denominator in denominators)
        self._budget.spend(len(cases) * (20 + 3 * operation_units("/", bits, longest, whole=False)))
        return mixture(cases)

    def _conditional(self, node: dx.If | dx.Lookup) -> Figures:
        subject, *branches = node.children
        test = self._table(node.with_children([subject, *map(dx.Number, range(len(branches)))]))
        figures = self._mixture([(n, self.of(branches[int(i)])) for i, n in test.counts.items()])
        if not test.truncated:
            return figures
        if len(test.counts) < len(branches):  # Another branch may lie beyond the cut.
            reach = Interval.union([figures.range, self._outer.of(node)])
            figures = replace(figures, range=reach, whole=False)
        return replace(figures, exact=False)

    def _counter(self, loop: dx.Loop) -> Figures | None:
        from diceexpr_plugins._tables.counter_moments import counter_moments
        from diceexpr_plugins._tables.evaluator import Tabulator

        found = counter_moments(loop, Tabulator(loop, self._engine, loop.words))
        if found is None or found.mean is None or found.variance is None:
            return None
        low, high = (
            -inf if found.min is None else found.min,
            inf if found.max is None else found.max,
        )
        return Figures(found.mean, found.variance, Interval.of(low, high), whole=False)

    def _let(self, let: dx.Let) -> Figures:
        if is_endless(let.body, self._budget):
            with suppress(dx.LimitError):
                work = min(_WORK_TO_AVOID_A_CUT, self._budget.work_left // 2 + 1)
                if figures := _Fold(self._engine.limited(work=work))._split(let):
                    return figures
        try:
            return self._tabled(let)
        except dx.LimitError:
            if figures := self._split(let):
                return figures
            raise

    def _split(self, let: dx.Let) -> Figures | None:
        """Try each value of the first name in turn, if only its total is ever used."""
        (name, value), *later = let.bindings
        size = sum(1 for _ in let.walk())
        self._budget.spend(10 * size)
        asked = Survey(let, self._engine).questions.get(name, {})
        if let.given is not None or asked is None or not all(isinstance(q, dx.Name) for q in asked):
            return None
        if not Codes(value, value.words).is_numeric(value):
            return None
        rest = replace(let, bindings=tuple(later)) if later else let.body

        def case(total: Exact) -> Figures:
            self._budget.spend(20 * size)
            return self.of(rest.bind(**{name: total}).rewrite(fix_numbers))

        return self._by_cases(value, case)

    def _table(self, node: dx.Expr) -> dx.Distribution:
        try:
            return self._engine.distribution(node)
        except dx.LimitError as error:
            message = f"diceexpr knows no formula for this, so it needs a table. {error.message}"
            raise dx.LimitError(message, at=node, limit=error.limit) from None

    def _tabled(self, node: dx.Expr) -> Figures:
        table = self._table(node)
        whole = all(isinstance(value, int) for value in table.counts)
        reach = Interval.of(table.min, table.max)
        if table.truncated:
            reach = self._outer.of(node).confirmed(table.min, table.max)
        if reach.low.value == reach.high.value:  # Then nothing beyond the cut can differ.
            return Figures.constant(table.min)
        exact = not table.truncated
        counted = dx.Distribution(table.counts).moments if table.truncated else table.moments
        assert counted.mean is not None
        assert counted.variance is not None
        return Figures(counted.mean, counted.variance, reach, whole and exact, exact)


def _is_countable(pool: dx.Expr) -> bool:
    """Say whether a pool's dice are independent, so that each can be counted alone."""
    match pool:
        case dx.Dice(modifiers=modifiers):
            return not selections(modifiers)
        case dx.Repeat(modifiers=()) | dx.Pool(modifiers=()) | dx.Label():
            return True
    return False


def _keeps_all(dice: dx.Dice, size: int) -> bool:
    return not adds_dice(dice) and window(size, selections(dice.modifiers)) == range(size)
