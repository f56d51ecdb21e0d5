"""Rollers for the nodes that give one number, each made from the rollers of its children."""

from collections.abc import Sequence

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._rules.arithmetic import COMPARISONS, as_rank, calculate, zero_divisor
from diceexpr_plugins._rules.words import symbol_score
from diceexpr_plugins.roll.costs import (
    UNITS_PER_NODE,
    comparison_units,
    holding_units,
    sorting_units,
)
from diceexpr_plugins.roll.record import Value
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.shares import (
    Labelled,
    bare,
    labelled_like,
    mapped,
    product,
    shared,
    shares_of,
)

_SMALL = 1 << 60


def summed(values: list[Value], budget: dx.Budget) -> Value:
    """Return what a pool counts as: its one value, or the sum of its numbers."""
    if len(values) == 1:
        return values[0]
    budget.spend(len(values))
    small, others = 0, []
    for value in values:
        if type(value) is int and -_SMALL < value < _SMALL:
            small += value
        else:
            others.append(value)
    return _exact_sum([*others, small] if small else others, budget) if others else small


def _exact_sum(numbers: list[Exact], budget: dx.Budget) -> Exact:
    """Return the sum of numbers that may be large, fractions or labelled."""
    total: Exact = 0
    for number in numbers:
        total = calculate("+", total, bare(number), budget)
    budget.spend(len(numbers) + holding_units(total))
    if not any(isinstance(number, Labelled) for number in numbers):
        return total
    return shared(total, (part for each in numbers for part in shares_of(each).items()), budget)


def as_total(pool: PoolRoller) -> TotalRoller:
    return lambda run: summed(pool(run), run.budget)


def as_pool(total: TotalRoller) -> PoolRoller:
    return lambda run: [total(run)]


def sum_of(terms: Sequence[TotalRoller]) -> TotalRoller:
    units = UNITS_PER_NODE * len(terms)

    def roll(run: Run) -> Value:
        run.budget.spend(units)
        values = []
        for term in terms:
            values.append(term(run))
        return summed(values, run.budget)

    return roll


def negation(operand: TotalRoller) -> TotalRoller:
    def roll(run: Run) -> Value:
        value = operand(run)
        run.budget.spend(UNITS_PER_NODE + holding_units(value))
        return mapped(value, lambda number: -number, run.budget)

    return roll


def product_of(node: dx.Product, factors: Sequence[TotalRoller]) -> TotalRoller:
    steps = list(zip(node.operators, factors[1:], node.factors[1:], strict=True))

    def roll(run: Run) -> Value:
        result = factors[0](run)
        for symbol, factor, written in steps:
            value = factor(run)
            if symbol != "*" and value == 0:
                raise zero_divisor(written)
            run.budget.spend(3 * UNITS_PER_NODE)
            result = product(symbol, result, value, run.budget)
        run.budget.spend(holding_units(result))
        return result

    return roll


def comparison(left: TotalRoller, operator: str, right: TotalRoller) -> TotalRoller:
    holds = COMPARISONS[operator]

    def roll(run: Run) -> int:
        pair = left(run), right(run)
        units = holding_units(pair[0]) if isinstance(pair[0], str) else comparison_units(pair)
        run.budget.spend(3 * UNITS_PER_NODE + units)
        return int(holds(*pair))

    return roll


def logic(word: str, operands: Sequence[TotalRoller]) -> TotalRoller:
    """Return a roller for `and` or `or`, or for `not` with its one operand."""
    deciding, verdict = word != "and", int(word == "or")

    def roll(run: Run) -> int:
        for operand in operands:
            run.budget.spend(UNITS_PER_NODE)
            if bool(operand(run)) is deciding:
                return verdict
        return 1 - verdict

    return roll


def scores(values: list[Value], operator: str, bound: Value, budget: dx.Budget) -> list[int]:
    """Return what each die adds to a count."""
    budget.spend(3 * UNITS_PER_NODE)
    if isinstance(bound, str):
        budget.spend(len(values) + sum(map(holding_units, values)))
        return list(map(symbol_score(operator, bound), values))
    budget.spend(len(values) * comparison_units([bound, *values]))
    holds = COMPARISONS[operator]
    return [holds(value, bound) for value in values]


def count_of(pool: PoolRoller, operator: str, bound: TotalRoller) -> TotalRoller:
    def roll(run: Run) -> Value:
        values, budget = pool(run), run.budget
        marks = scores(values, operator, bound(run), budget)
        if not any(isinstance(value, Labelled) for value in values):
            return sum(marks)
        pairs = zip(values, marks, strict=True)
        return summed([labelled_like(value, int(mark), budget) for value, mark in pairs], budget)

    return roll


def size_of(pool: PoolRoller) -> TotalRoller:
    def roll(run: Run) -> int:
        run.budget.spend(UNITS_PER_NODE)
        return len(pool(run))

    return roll


def ranked(node: dx.Nth | dx.Extreme, pool: PoolRoller, rank: TotalRoller) -> TotalRoller:
    is_lowest = isinstance(node, dx.Extreme) and node.which == "min"

    def roll(run: Run) -> Value:
        dice = _ascending(pool(run), run.budget)
        place = as_rank(rank(run), len(dice), node)
        return dice[0 if is_lowest else -place]

    return roll


def call_of(name: str, arguments: Sequence[PoolRoller]) -> TotalRoller:
    def roll(run: Run) -> Value:
        called, budget = run.once(name, lambda: run.engine.function(name)), run.budget
        budget.spend(UNITS_PER_NODE * len(arguments))
        pools = [argument(run) for argument in arguments]
        if isinstance(called, dx.PoolFunction):
            dice = tuple(map(bare, _ascending(_numbered(pools[0]), budget)))
            result = called.function(dice, *(bare(summed(pool, budget)) for pool in pools[1:]))
        else:
            result = _applied(called, [summed(pool, budget) for pool in pools], budget)
        budget.spend(holding_units(result))
        return result

    return roll


def _applied(called: dx.Function, numbers: list[Exact], budget: dx.Budget) -> Exact:
    """Call a function. Labels pass through those that round a number or pick one."""
    if called.name in ("floor", "ceil", "round"):
        return mapped(numbers[0], called.function, budget)
    result = called.function(*map(bare, numbers))
    return numbers[numbers.index(result)] if called.name in ("min", "max") else result


def _numbered(values: list[Value]) -> list[Exact]:
    """Return a pool with a number for each word, for a fold that asks only which are alike."""
    if not values or not isinstance(values[0], str):
        return values
    numbers: dict[str, int] = {}
    return [numbers.setdefault(word, len(numbers)) for word in values]


def _ascending(values: list[Exact], budget: dx.Budget) -> list[Exact]:
    budget.spend(2 * UNITS_PER_NODE + sorting_units(values))
    return sorted(values)
