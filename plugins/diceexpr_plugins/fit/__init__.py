"""The `fit` transformer: a simple roll, and a lookup table on it, for given odds.

The modules, in the order that a call meets them:

    reading     from rows as people type them to a weighted die of words
    weights     the numbers in those rows
    answers     from the die's table to candidates
    mechanics   the rolls to try
    layouts     the best way to share one roll's totals among the rows

This file is imported at every start, so it imports the others only on use.
"""

from collections.abc import Iterator
from typing import Annotated

import diceexpr as dx
from diceexpr_plugins._rules.dice_kinds import DiceOption


def fit(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    roll: Annotated[str | None, "Lay the table out on this roll, such as 2d6 or d100."] = None,
    dice: Annotated[DiceOption, "The dice to try: standard, or sides as in 6,8,20."] = "standard",
    max_rolls: Annotated[int, "The most dice that an answer may roll."] = 3,
) -> Iterator[dx.Candidate]:
    """Find a roll and a table for odds such as: miss 25, partial 50, full 25.

    Give each row a name and a weight: a count, a percentage or a fraction. Or give any roll, to
    turn it into one lookup. The first row gets the lowest totals.

    Examples:
      diceexpr transform fit "miss 25, partial 50, full 25" --dice 6
      diceexpr transform fit "wolves 1, bandits 3, nothing 5, merchant 2" --roll 2d6
      diceexpr transform fit 40d6 --roll d100
    """
    from diceexpr_plugins.fit import answers

    targets = answers.targets_of(expr, engine)
    if roll is not None and roll.strip():
        return answers.on_roll(targets, roll, engine)
    return answers.searched(targets, dice, max_rolls, engine)


def _read(text: str, engine: dx.Engine) -> dx.Expr:
    from diceexpr_plugins.fit.reading import read

    return read(text, engine)


def _is_row(line: str) -> bool | None:
    from diceexpr_plugins.fit.reading import is_row

    return is_row(line)


@dx.hookimpl
def diceexpr_transformers() -> list[dx.Transformer]:
    return [dx.Transformer("fit", fit, top=5, reader=_read, is_part=_is_row)]
