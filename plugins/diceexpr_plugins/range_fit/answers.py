"""The candidates that range-fit yields, and its reasons for having none."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import abridged, one_of, option_text
from diceexpr_plugins._rules.dice_kinds import DiceOption, allowed_sides
from diceexpr_plugins.range_fit.counting import count_sums
from diceexpr_plugins.range_fit.flat_search import best_plan
from diceexpr_plugins.range_fit.notation import DiceSum, flat_roll
from diceexpr_plugins.range_fit.orders import Sort
from diceexpr_plugins.range_fit.ranges import Range, check_typeable, unreadable
from diceexpr_plugins.range_fit.ranking import ranked
from diceexpr_plugins.range_fit.rulebook import as_printed, multipliers
from diceexpr_plugins.range_fit.wording import briefly, counted, exactly, square_root

_UNITS_PER_ANSWER = 60
_UNITS_FOR_A_HINT = 100_000
_FEW_DICE = 4
_MOST_KINDS = 100  # The search recurses once for each kind of die.
_BOOK_SIDES = (2, 3, 100)


class Supply(NamedTuple):
    """The dice that an answer may use, and how many kinds of them."""

    sides: tuple[int, ...]
    max_kinds: int

    @classmethod
    def of(cls, dice: DiceOption, max_kinds: int | None, *, rulebook: bool) -> "Supply":
        sides = allowed_sides(dice)
        if rulebook and dice == "standard":
            sides = allowed_sides(sides + _BOOK_SIDES)
        if len(sides) > _MOST_KINDS:
            message = f"The option {option_text('dice')} takes at most {_MOST_KINDS} kinds."
            raise dx.DiceValueError(message)
        if max_kinds is not None and max_kinds < 1:
            raise dx.DiceValueError(f"The option {option_text('max_kinds')} must be at least 1.")
        return cls(sides, min(max_kinds or len(sides), len(sides)))

    def sums(self, target: Range, budget: dx.Budget) -> int:
        return count_sums(target.width, [side - 1 for side in self.sides], self.max_kinds, budget)


def constant(target: Range) -> dx.Candidate:
    """Answer a range of one number."""
    note = (
        f"The only result is {briefly(target.low)}, so it takes no dice. "
        "A range is two numbers, as in 3-18."
    )
    details = _details(target, rolls=0, solutions="1", variance=Fraction(0))
    return dx.Candidate(dx.constant(target.low), "no rolls", details, (note,))


def sums(
    target: Range, supply: Supply, book_supply: Supply, sort: Sort, engine: dx.Engine
) -> Iterator[dx.Candidate]:
    """Yield every sum of dice and a modifier that has the range, best first."""
    total = supply.sums(target, engine.budget)
    if not total:
        hints = _book_hint(target, book_supply, None, engine)
        raise dx.NoSolution(" ".join([_why_no_sum(target, supply, engine), *hints]))
    rolls = (DiceSum(each, target.low) for each in ranked(target, *supply, sort, engine.budget))
    first = next(rolls)
    hints = _book_hint(target, book_supply, first, engine)
    yield from _candidates(target, chain([first], rolls), total, hints, engine)


def printed(target: Range, supply: Supply, sort: Sort, engine: dx.Engine) -> Iterator[dx.Candidate]:
    """Yield every sum that has the range, with or without a multiplier, a book's choice first."""
    total = sum(supply.sums(target.divided(m), engine.budget) for m in multipliers(target))
    if not total:
        raise dx.NoSolution(_why_no_sum(target.divided(target.multiplier), supply, engine))
    rolls = as_printed(target, *supply, sort, engine.budget)
    first = next(rolls)
    hints = []
    if sort == "simplest" and first.subtracts_from_several and first.rolls > _FEW_DICE:
        hints.append(
            "No book would print these. If every number is meant to be equally likely, "
            f"use {option_text('flat', True)}."
        )
    yield from _candidates(target, chain([first], rolls), total, hints, engine)


def _candidates(
    target: Range, rolls: Iterable[DiceSum], total: int, hints: list[str], engine: dx.Engine
) -> Iterator[dx.Candidate]:
    solutions = exactly(total)
    notes = (f"{target} has {counted(total, 'answer')} in all.", *hints)
    # Knowing the total spares a last search that would find nothing.
    for _, roll in zip(range(total), rolls, strict=False):
        engine.budget.spend(_UNITS_PER_ANSWER)
        check_typeable(max(roll.rolls, abs(roll.modifier.numerator)), engine.limits)
        variance = roll.variance
        comment = f"{counted(roll.rolls, 'roll')}; {_shape(target, variance)}"
        if roll.multiplier > 1:
            comment += f"; in steps of {briefly(roll.multiplier)}"
        details = _details(target, rolls=roll.rolls, solutions=solutions, variance=variance)
        yield dx.Candidate(roll.expr, comment, details, notes)


def _book_hint(
    target: Range, supply: Supply, first: DiceSum | None, engine: dx.Engine
) -> list[str]:
    """Name the book's roll unless it comes first: nobody here knows how many will be shown."""
    budget = engine.limited(work=min(_UNITS_FOR_A_HINT, engine.budget.work_left // 10 + 1)).budget
    with suppress(dx.LimitError):
        best = next(as_printed(target, *supply, "simplest", budget), None)
        if best is not None and best != first:
            roll = abridged(str(best.expr))
            return [f"Read as in a book ({option_text('rulebook', True)}), it is {roll}."]
    return []


def flat(target: Range, supply: Supply, engine: dx.Engine) -> dx.Candidate:
    """Return a roll that gives each number in the range with the same chance."""
    outcomes = target.width + 1
    plan = best_plan(outcomes, *supply, engine.budget)
    rolls = sum(len(digit.sides) for digit in plan.digits)
    engine.budget.spend(rolls * _UNITS_PER_ANSWER)
    roll = flat_roll(plan.digits, target.low)
    numbers = (node.value.numerator for node in roll.walk() if isinstance(node, dx.Number))
    check_typeable(max(numbers), engine.limits)
    if len(str(roll)) > engine.limits.length:
        raise unreadable("length", f"more than {engine.limits.length:,} characters")

    variance = Fraction(outcomes * outcomes - 1, 12)
    if plan.throws == rolls:
        effort = counted(rolls, "throw")
    else:
        effort = f"{float(plan.throws):.2f} throws expected, with rerolls"
    details = _details(target, rolls=rolls, solutions="1", variance=variance, throws=plan.throws)
    return dx.Candidate(roll, f"{effort}; {_shape(target, variance)}", details)


def _details(
    target: Range, *, rolls: int, solutions: str, variance: Fraction, throws: Fraction | None = None
) -> dict[str, object]:
    return {
        "rolls": rolls,
        "solutions": solutions,
        "mean": target.mean,
        "variance": variance,
        "expected_throws": Fraction(rolls) if throws is None else throws,
    }


def _shape(target: Range, variance: Fraction) -> str:
    return f"mean {target.mean_text}; spread {square_root(variance)}"


def _why_no_sum(target: Range, supply: Supply, engine: dx.Engine) -> str:
    sides, max_kinds = supply
    widths = [side - 1 for side in sides]
    restriction, remedy = "", f"Try other {option_text('dice')}"
    if max_kinds < len(sides):
        restriction = f" with at most {counted(max_kinds, 'kind')} of die"
        with suppress(dx.LimitError):
            budget = engine.limited(work=_UNITS_FOR_A_HINT).budget
            if Supply(sides, len(sides)).sums(target, budget):
                remedy = f"Raise {option_text('max_kinds')}"
    return (
        f"No sum{restriction} runs from {target}: the ends are {exactly(target.width)} apart, "
        f"and each die adds {one_of([exactly(width) for width in widths])} to that (its sides "
        f"less 1). {remedy}, or use {option_text('flat', True)}, which always answers."
    )
