"""Answering the questions of one roll, by the quickest way that takes them all."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from inspect import unwrap
from itertools import chain, islice
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.largest_set import largest_set_of
from diceexpr_plugins._exact.algebra.sums import multisets_bound
from diceexpr_plugins._exact.algebra.table import Table, rounded_up
from diceexpr_plugins._exact.blocks import Evaluating
from diceexpr_plugins._exact.columns import Frame, mixed
from diceexpr_plugins._exact.pools.automata import Counts, Machine, or_refusal
from diceexpr_plugins._exact.pools.face_pass import Asked, face_pass
from diceexpr_plugins._exact.pools.joined import Joined
from diceexpr_plugins._exact.pools.random_pools import Copies, Layouts, RandomPool, Reading
from diceexpr_plugins._exact.pools.readings import as_machine, least_size, read_together, reading
from diceexpr_plugins._exact.pools.selected import Known, every_roll
from diceexpr_plugins._ir.questions import Asking, Folding, Pass, Question, raised
from diceexpr_plugins._rules.sets import LARGEST_SET

_FEWEST_BY_SERIES = 12  # For fewer dice, a pass over the faces is quicker than loading FLINT.
_UNITS_PER_ROLL, _FEW_ROLLS = 25, 30
_Form = list[Reading] | Machine | Callable[[tuple[Exact, ...]], Exact]
"""A question that has been given its numbers: totals, a fold, or a function of all the dice."""
_NO_ROWS = Table((), (), 1, 1)


class Hands:
    """Pools that are gone over together: independent ones, or the hands of one deal."""

    def __init__(self, layouts: Sequence[Layouts], count: int) -> None:
        self.layouts, self.count = layouts, count


_LISTING = Machine((), lambda face, cases: [(face,) * n + dice for dice, (n,) in cases], tuple)


def rolls_of(pool: RandomPool | Hands) -> int:
    """Return how many rolls a pool of like dice has at least; for any other, 1."""
    return multisets_bound(len(pool.die), pool.sizes()[1]) if isinstance(pool, Copies) else 1


def _is_mostly_rolled(pool: RandomPool | Hands) -> bool:
    """Say whether a pool is known dice and a few more. A pass would take each face for a kind."""
    members = pool.members if isinstance(pool, Joined) else []
    match [member for member in members if not isinstance(member, Known)]:
        case [Copies() as rest]:
            return len(members) > 1 and rolls_of(rest) <= _FEW_ROLLS
    return False


class Answering:
    def __init__(self, engine: dx.Engine, evaluator: Evaluating) -> None:
        self._engine, self._budget, self._evaluator = engine, engine.budget, evaluator
        self._functions: dict[str, dx.Function | dx.PoolFunction] = {}
        self._joints: dict[object, dict[tuple[Any, ...], Table]] = {}

    def function(self, name: str) -> dx.Function | dx.PoolFunction:
        if name not in self._functions:
            self._functions[name] = self._engine.function(name)
        return self._functions[name]

    def of_dice(self, dice: Any, asking: Asking, numbers: Sequence[Any]) -> Any:
        """Return one answer for dice that have been rolled, or the refusal."""
        self._budget.spend(8)
        form = self._form(asking.questions[0], iter(numbers), lambda: len(dice))
        return self._answer(form, dice if asking.is_of_several else [dice])

    def _answer(self, form: _Form, pools: Sequence[tuple[Exact, ...]]) -> Any:
        if isinstance(form, list):
            return simplest(sum(Known(pools[0]).answer(each, self._budget) for each in form))
        if isinstance(form, Machine):
            self._budget.spend(5 + 2 * sum(map(len, pools)))
            return form.over(pools)
        return or_refusal(form, pools[0])

    def of_roll(self, pool: RandomPool | Hands, asking: Asking, numbers: Sequence[Any]) -> Table:
        if not asking.known:
            return self._joint(pool, asking, numbers)
        key = pool, asking, *numbers[: -asking.known]
        if key not in self._joints:
            joint = self._joint(pool, asking, numbers)
            self._budget.check_table(len(joint) + sum(map(len, self._joints.values())), joint.bits)
            self._joints[key] = self._given(joint, asking)
        return self._joints[key].get(tuple(numbers[-asking.known :]), _NO_ROWS)

    def _given(self, joint: Table, asking: Asking) -> dict[tuple[Any, ...], Table]:
        """Return the table of the later answers, for each row of the known ones."""
        self._budget.spend(2 * len(joint))
        parts: dict[tuple[Any, ...], dict[Any, int]] = {}
        for row, ways in zip(joint.rows, joint.counts, strict=True):
            later = row[-1] if asking.gives == "dice" else row[asking.known :]
            parts.setdefault(row[: asking.known], {})[later] = ways
        # Conditioning magnifies an error by at most one over the chance of the condition.
        tables = {known: Table.of_rows(part, 0) for known, part in parts.items()}
        for table in tables.values() if joint.cut else ():
            table.cut = min(Fraction(1), 2 * joint.cut * rounded_up(joint.total, table.total))
        return tables

    def listed(self, pool: RandomPool | Hands) -> Table:
        """Return every roll, order apart: the last resort."""
        if isinstance(pool, Hands):
            each = [_asked([[hand]], _LISTING) for hand in range(pool.count)]
            return face_pass(pool.layouts, each, self._budget)
        prices.require(_UNITS_PER_ROLL * rolls_of(pool), self._budget)
        rolls, ways = every_roll(pool, self._budget)
        return ways.with_rows([roll.dice for roll in rolls])

    def _joint(self, pool: RandomPool | Hands, asking: Asking, numbers: Sequence[Any]) -> Table:
        budget, remaining = self._budget, iter(numbers)
        fewest = int if isinstance(pool, Hands) else partial(least_size, pool, budget)
        forms = [self._form(question, remaining, fewest) for question in asking.questions]
        each = tuple(zip(range(pool.count if isinstance(pool, Hands) else 1)))
        hands = [question.hands or each for question in asking.questions]
        sums = [form for form in forms if isinstance(form, list)]
        if asking.gives == "dice" or any(map(callable, forms)):
            rows = self._by_listing(pool, hands, forms, with_dice=asking.gives == "dice")
        elif isinstance(pool, Hands):
            rows = face_pass(pool.layouts, list(map(_asked, hands, forms)), budget)
        elif len(sums) == len(forms):
            is_number = asking.gives == "number"
            return pool.read(sums[0], budget) if is_number else read_together(pool, sums, budget)
        elif asking.gives == "number" and (table := self._by_series(pool, asking.questions[0])):
            return table
        elif _is_mostly_rolled(pool) and not asking.rolls:
            rows = self._by_listing(pool, hands, forms, with_dice=False)
        else:
            rows = face_pass([pool.layouts(budget)], list(map(_asked, hands, forms)), budget)
        if asking.gives != "number":
            return rows
        answers = [row[0] for row in rows.rows]
        return mixed(list(zip(rows.counts, answers, strict=True)), rows.cut, budget)

    def _by_listing(
        self,
        pool: RandomPool | Hands,
        hands: Sequence[Sequence[Sequence[int]]],
        forms: Sequence[_Form],
        *,
        with_dice: bool,
    ) -> Table:
        rolls, counts = self.listed(pool), Counter[tuple[Any, ...]]()
        self._budget.spend(3 * len(rolls) * len(forms))
        for roll, ways in prices.with_forecast(
            [*zip(rolls.rows, rolls.counts, strict=True)], self._budget
        ):
            each = roll if isinstance(pool, Hands) else [roll]
            pools = (
                [tuple(sorted(chain(*map(each.__getitem__, p)))) for p in own] for own in hands
            )
            counts[(*map(self._answer, forms, pools), *[roll] * with_dice)] += ways
        return Table.of_rows(counts, rolls.cut)

    def _by_series(self, pool: RandomPool, question: Question) -> Table | None:
        """Return the largest set of many like dice, which has a closed form."""
        asked = question.asked
        if not (isinstance(asked, Folding) and isinstance(asked.fold, str)) or asked.views:
            return None
        fold = self.function(asked.fold)
        if not (isinstance(fold, dx.Fold) and unwrap(fold.step) is LARGEST_SET.step):
            return None
        if not (isinstance(pool, Copies) and len(pool.count) == 1):
            return None
        die, dice = pool.die, int(pool.count.values[0])
        if dice < _FEWEST_BY_SERIES or not 1 < len(die) <= dice * dice:
            return None
        bits = (
            prices.power_bits(die.total, dice) + min(len(die), dice) * dice * dice.bit_length() // 2
        )
        rounds = len(set(die.counts)) * len(die).bit_length() * dice // 24
        prices.pay_polynomial(dice + 1, bits, self._budget, rounds=rounds)
        return largest_set_of(die, dice).with_cut(pool.count.cut + die.cut * dice)

    def _form(self, question: Question, numbers: Iterator[Any], fewest: Callable[[], int]) -> _Form:
        asked = question.asked
        if not isinstance(asked, Folding):
            own = iter(list(islice(numbers, sum(v.numbers for t in asked for v in t.views))))
            try:
                return [reading(total, own, fewest) for total in asked]
            except dx.DiceValueError as refusal:
                return Machine(refusal, lambda *_: (), raised, 0)
        tests = [(view.data, next(numbers)) for view in asked.views]
        arguments = tuple(islice(numbers, asked.numbers))
        fold = asked.fold
        machine = (
            self._passing(fold, arguments)
            if isinstance(fold, Pass)
            else self._folding(fold, arguments)
        )
        if not tests:
            return machine

        def passes(face: Exact) -> bool:
            return all(test(face, bound) for test, bound in tests)

        if not isinstance(machine, Machine):
            return lambda dice: machine(tuple(filter(passes, dice)))
        step = machine.step

        def filtered(face: Exact, cases: Sequence[tuple[Any, Counts]]) -> Sequence[Any]:
            return step(face, cases) if passes(face) else [state for state, _ in cases]

        return machine._replace(step=filtered)

    def _folding(
        self, name: str | dx.Fold, arguments: Sequence[Exact]
    ) -> Machine | Callable[..., Exact]:
        fold: Any = self.function(name) if isinstance(name, str) else name
        if not isinstance(fold, dx.Fold):
            return lambda dice: fold.function(dice, *arguments)
        step, answer = fold.step, fold.answer
        assert answer is not None
        return Machine(
            fold.start,
            lambda face, cases: [step(state, face, n, *arguments) for state, (n,) in cases],
            lambda state: answer(state, *arguments),
            fold.most,
            fold.forget,
        )

    def _passing(self, loop: Pass, arguments: Sequence[Any]) -> Machine:
        start, inputs = tuple(arguments[: len(loop.state)]), tuple(arguments[len(loop.state) :])
        names = (*loop.state, *loop.names, *loop.inputs)

        def step(face: Exact, cases: Sequence[tuple[Any, Counts]]) -> Sequence[Any]:
            rows = [(*state, face, *counts, *inputs) for state, counts in cases]
            return self._evaluator.column(loop.step, Frame.of(names, rows))

        return Machine(start, step, lambda state: state)


def _asked(hands: Sequence[Sequence[int]], form: Any) -> Asked:
    return Asked(
        hands, (lambda _: form) if isinstance(form, Machine) else partial(as_machine, form)
    )
