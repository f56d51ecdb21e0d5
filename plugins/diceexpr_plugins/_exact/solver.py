"""From a tree to its table."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

import diceexpr as dx
from diceexpr_plugins._exact.algebra import operations as ops
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._ir.program import Program, compiled
from diceexpr_plugins._ir.terms import Term

LARGEST_CUT = Fraction(1, 10**12)
TOLERANCE = LARGEST_CUT / 10
_Extra = TypeVar("_Extra")


def closely(
    work: Callable[[Fraction], tuple[Table, _Extra]], first: Fraction = TOLERANCE
) -> tuple[Table, _Extra]:
    """Many explosions, or a `given`, can magnify the cut. Then cut later and start again."""
    tolerance = first
    while (cut := (found := work(tolerance))[0].cut) and cut >= 10 * first:
        tolerance /= 1 << (cut // first).bit_length()
    return found


def tabulate(tree: dx.Expr, engine: dx.Engine) -> dx.Distribution | dx.Outcomes:
    program = compiled(tree, engine.budget)
    root = program.root

    def work(tolerance: Fraction) -> tuple[Table, dx.Strategy | None]:
        if isinstance(root, Term):
            return Evaluator(engine, program.codes, tolerance).table(root), None
        from diceexpr_plugins._exact.best_play import best_play

        play = best_play(root, engine, program.codes, tolerance)
        return play.table(), play.strategy

    table, strategy = closely(work)
    return _result(table, program, strategy, engine.budget)


def best_strategy(tree: dx.Expr, engine: dx.Engine) -> dx.Strategy:
    from diceexpr_plugins._exact.best_play import best_play

    root, _, codes = compiled(tree, engine.budget)
    if isinstance(root, Term):
        message = "This has no choice to make. Try: maximize(let r = 1d6 in choose(r, 1d6))"
        raise dx.DiceValueError(message, at=tree)
    return best_play(root, engine, codes, TOLERANCE).strategy


def _result(
    table: Table, program: Program, strategy: dx.Strategy | None, budget: dx.Budget
) -> dx.Distribution | dx.Outcomes:
    shape = program.shape
    if not shape:
        budget.check_table(len(table), max(table.bits, table.value_bits))
        ops.pay_summary(table, budget)
        return dx.Distribution(dict(table), truncated=table.cut, strategy=strategy)
    budget.check_table(len(table), table.bits)
    budget.spend(5 * len(table))
    counts: dict[Any, int] = dict(sorted(table))
    if shape is True or any(is_word for _, is_word in shape):
        counts = {program.codes.decoded(value, shape): ways for value, ways in counts.items()}
    fields = [name for name, _ in shape] if isinstance(shape, tuple) else ()
    return dx.Outcomes(counts, fields=fields, truncated=table.cut, strategy=strategy)
