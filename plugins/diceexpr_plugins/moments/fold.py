"""From a term to its figures, asking for a table only of the smallest parts with no formula."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from operator import add, mul

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.blocks import Cases
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._exact.solver import TOLERANCE
from diceexpr_plugins._ir import forms, questions
from diceexpr_plugins._ir.meanings import is_endless
from diceexpr_plugins._ir.questions import Folding, Total, View
from diceexpr_plugins._ir.terms import ONE, Term
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins._rules.arithmetic import COMPARISONS, as_count, operation_units
from diceexpr_plugins._rules.chains import Chain, adds_dice, one_die, selections, window
from diceexpr_plugins.moments.counters import counter_figures, with_loop_apart
from diceexpr_plugins.moments.dice import die_figures, scored
from diceexpr_plugins.moments.figures import Figures, mixture
from diceexpr_plugins.moments.intervals import End, Interval
from diceexpr_plugins.moments.outer import OuterBounds, is_whole
from diceexpr_plugins.moments.ranked import as_kept_dice, ranked_figures
from diceexpr_plugins.moments.tabled import Tabler

_UNITS_PER_TERM = 30
# Taking a block case by case avoids a cut tail. That is worth some work, but not any amount.
_WORK_TO_AVOID_A_CUT = 300_000


class Fold:
    """Every term that it meets reads nothing, so all are independent."""

    def __init__(self, engine: dx.Engine, codes: Codes, cut: Fraction) -> None:
        self._cut = cut
        self._engine, self._budget, self._codes = engine, engine.budget, codes
        self.outer = OuterBounds(engine, lambda term: self.of(term).range)
        self._tabler = Tabler(engine, codes, self.outer, cut)

    def of(self, term: Term) -> Figures:
        self._budget.spend(_UNITS_PER_TERM)
        return self._by_formula(term) or self._tabler.figures(term)

    def _by_formula(self, term: Term) -> Figures | None:
        args = term.args
        match term.op:
            case "constant":
                return Figures.constant(term.data)
            case _ if not term.random:
                return None
            case "sum":
                return self._sum(term)
            case "product":
                return self._product(term)
            case "case":
                return self._conditional(term)
            case "block":
                return self._block(term)
            case "apply" if term.data in ("floor", "ceil", "round") and is_whole(args[0]):
                return self.of(args[0])
            case "compare" if _is_one_die(args[0]) and args[1].op == "constant":
                test = View("count", COMPARISONS[term.data], 1)
                return self.of(questions.total(args[0].args[0], self._budget, (test,), args[1:]))
            case "ask" if not isinstance(asked := term.data.questions[0].asked, Folding):
                is_additive = not any(view.selects for total in asked for view in total.views)
                if is_additive and (figures := self._additive(term, asked)):
                    return figures
        dice = as_kept_dice(term, self._tabler.value)
        return ranked_figures(dice, self._engine) if dice else None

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

    def _sum(self, term: Term) -> Figures:
        addends, offset = forms.addends(term)
        total = Figures.constant(offset)
        for (factor, part), count in Counter(addends).items():
            figures = self.of(part)
            if count > 1:
                figures = self._combined(Figures.repeated, figures, Figures.constant(count))
            if factor != 1:
                figures = self._combined(mul, figures, Figures.constant(factor))
            total = self._combined(add, total, figures)
        return total

    def _product(self, term: Term) -> Figures | None:
        def part(args: Sequence[Term], start: int, stop: int) -> Term:
            return Term("product", args, term.data[start:stop], term.kind, term.at[start:stop])

        # Everything up to the last // or % has no formula.
        start = max((i + 1 for i, s in enumerate(term.data) if s in ("//", "%")), default=0)
        if start == len(term.data):
            return None
        result = self.of(part(term.args[: start + 1], 0, start) if start else term.args[0])
        for place, factor in enumerate(term.args[start + 1 :], start):
            is_divisor = term.data[place] == "/"
            operand = (
                self._tabler.figures(part([ONE, factor], place, place + 1))
                if is_divisor
                else self.of(factor)
            )
            result = self._combined(mul, result, operand)
        return result

    def _additive(self, ask: Term, totals: Sequence[Total]) -> Figures | None:
        """Return the figures of a score that each die adds to by itself."""
        pool, *numbers = ask.args

        def of_part(part: Term) -> Term:
            return ask.with_args([part, *numbers])

        match pool.op:
            case "join":
                return self.of(forms.sum_of([(1, of_part(member)) for member in pool.args]))
            case "copies":
                each = (
                    pool.args[1]
                    if ask.data == questions.TOTAL
                    else of_part(questions.one(pool.args[1]))
                )
                return self._copies(pool.args[0], pool.at, lambda: self.of(each))
            case "one" if ask.data == questions.TOTAL:
                return self.of(pool.args[0])
            case "dice":
                values = [self._tabler.value(number) for number in pool.args[1:]]
                dice = pool.at.fixed(values) if values else pool.at
                if selections(dice.modifiers) and not _keeps_all(dice, pool.args[0]):
                    return None
                plain = replace(
                    dice, modifiers=tuple(m for m in dice.modifiers if not isinstance(m, dx.Select))
                )
                one = of_part(Term("dice", [ONE], (plain.die, plain.modifiers), pool.kind, plain))
                return self._copies(pool.args[0], dice.count, lambda: self._one_die(one, totals))
        return None

    def _one_die(self, ask: Term, totals: Sequence[Total]) -> Figures:
        die = one_die(ask.args[0].at, self._budget)
        is_plain = ask.data == questions.TOTAL
        if isinstance(die, Chain) and (die.of_total or (die.compound and not is_plain)):
            return self._tabler.figures(ask)
        numbers = [self._tabler.value(number) for number in ask.args[1:]]
        scores = die if is_plain else scored(die, totals, numbers, self._budget)
        return self._tabler.figures(ask) if scores is None else die_figures(scores, self._budget)

    def _copies(self, count: Term, node: dx.Expr, each: Callable[[], Figures]) -> Figures:
        """`each` is not worked out if there are no copies."""
        number = self.of(count)
        low = number.range.low
        if low.true and low.value < 0:
            as_count(-1, node)
        if low.value < 0 or not number.whole:
            for value in self._tabler.table(count).values:
                as_count(value, node)
            number = replace(number, range=Interval(max(low, End(0, False)), number.range.high))
        if not (number.mean or number.cut):
            return Figures.constant(0)
        return self._combined(Figures.repeated, each(), number)

    def _mixture(self, cases: list[tuple[int, Figures]], cut: Exact = 0) -> Figures:
        # Cancelling can leave the sum as long as all the different denominators together.
        denominators = {case.variance.denominator * case.mean.denominator for _, case in cases}
        longest = max(2 * case.bits + ways.bit_length() for ways, case in cases)
        bits = longest + sum(denominator.bit_length() for denominator in denominators)
        self._budget.spend(len(cases) * (20 + 3 * operation_units("/", bits, longest, whole=False)))
        return mixture(cases, cut)

    def _conditional(self, term: Term) -> Figures | None:
        selector, *branches = term.args
        test = self._tabler.table(selector)
        if test.cut and len(test) < len(branches):  # Another branch may lie beyond the cut.
            return None
        return self._mixture([(n, self.of(branches[int(place)])) for place, n in test], test.cut)

    def _block(self, term: Term) -> Figures | None:
        evaluator = Evaluator(self._engine, self._codes, TOLERANCE)
        if figures := counter_figures(term, evaluator):
            return figures
        apart = with_loop_apart(term)
        if not (apart or term.data.body.random):
            return None
        if apart or is_endless(term.data.body):
            with suppress(dx.LimitError):
                work = min(_WORK_TO_AVOID_A_CUT, self._budget.work_left // 2 + 1)
                trial = Fold(self._engine.limited(work=work), self._codes, self._cut)
                if figures := trial._by_cases(apart or term):
                    return figures
        try:
            return self._tabler.figures(term)
        except dx.LimitError:
            if figures := self._by_cases(apart or term):
                return figures
            raise

    def _by_cases(self, term: Term) -> Figures | None:
        """Mix the figures of a block's body over its cases, unless those are cut."""
        inputs = tuple(map(self._tabler.value, term.args))
        cases = Cases(term, [inputs], Evaluator(self._engine, self._codes, TOLERANCE))
        if cases.cuts[0]:
            return None
        body, found = term.data.body, []
        names = list(body.reads)
        for ways, row in zip(cases.weights, cases.frame.rows(names), strict=True):
            values = {n: Term("constant", (), v, n.kind) for n, v in zip(names, row, strict=True)}
            found.append((ways, self.of(body.replaced(values, names))))
        return self._mixture(found)


def _is_one_die(term: Term) -> bool:
    if term.op != "ask" or term.data != questions.TOTAL or term.args[0].op != "dice":
        return False
    pool = term.args[0]
    return pool.args == (ONE,) and not adds_dice(pool.at) and not selections(pool.at.modifiers)


def _keeps_all(dice: dx.Dice, count: Term) -> bool:
    if count.op != "constant" or type(size := count.data) is not int or adds_dice(dice):
        return False
    return window(size, selections(dice.modifiers)) == range(size)
