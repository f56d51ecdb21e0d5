"""The `range-fit` transformer: dice whose least and greatest results are exactly a range."""

from collections.abc import Iterator
from typing import Annotated

import diceexpr as dx
from diceexpr_plugins._rules.dice_kinds import DiceOption
from diceexpr_plugins.range_fit.orders import Sort


def range_fit(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    dice: Annotated[DiceOption, "The dice to use: standard, or sides as in 6,8,20."] = "standard",
    max_kinds: Annotated[int | None, "The most kinds of die in one answer."] = None,
    sort: Annotated[Sort, "Which answers come first."] = "simplest",
    flat: Annotated[bool, "Make every number in the range equally likely."] = False,
    rulebook: Annotated[
        bool, "Find the roll that a book would print: allow d2, d3, d100 and a round multiplier."
    ] = False,
) -> Iterator[dx.Candidate]:
    """Find dice for a range such as 3-18, or for the range of any roll.

    Examples:
      diceexpr transform range-fit 3-18
      diceexpr transform range-fit 3-18 --all
      diceexpr transform range-fit 100-600 --rulebook
      diceexpr transform range-fit 1-30 --flat
    """
    from diceexpr_plugins.range_fit import answers, ranges

    supply = answers.Supply.of(dice, max_kinds, rulebook=rulebook)
    ranges.check_typeable(supply.sides[-1], engine.limits)
    target = ranges.range_of(expr, engine)
    if target.width == 0:
        yield answers.constant(target)
    elif flat:
        yield answers.flat(target, supply, engine)
    elif rulebook:
        yield from answers.printed(target, supply, sort, engine)
    else:
        book_supply = answers.Supply.of(dice, max_kinds, rulebook=True)
        yield from answers.sums(target, supply, book_supply, sort, engine)


def _read(text: str, engine: dx.Engine) -> dx.Expr:
    from diceexpr_plugins.range_fit.reading import read

    return read(text, engine)


@dx.hookimpl
def diceexpr_transformers() -> list[dx.Transformer]:
    return [dx.Transformer("range-fit", range_fit, preserves=["range"], top=5, reader=_read)]
