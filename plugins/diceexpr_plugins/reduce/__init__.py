"""The `reduce` transformer, which stands a few dice in for many, and the `golf` command.

The modules, in the order that a call meets them:

    labels      the labelled parts of a roll
    sharing     the rolls that each part gets, for `by_label`
    answers     from options to candidates
    problem     the input, and the dice and rolls that an answer may use
    recipes     sums of multiplied dice
    exact       the search that keeps the variance, built on `squares`
    closest     the search that does not, built on `exhaustive`
    shortlist   what both fall back on, with recipes from `sampling`
    scoring     errors in floats, many at a time, for ranking, from `spectra`
    measuring   errors from exact tables, for reporting
    report      one answer's figures and comment
    wording     phrases and reasons

This file is imported at every start, so it imports the others only on use.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import diceexpr as dx
from diceexpr.helpers import option_text
from diceexpr_plugins._rules.dice_kinds import DiceOption

if TYPE_CHECKING:
    import click


def reduce(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    max_rolls: Annotated[int, "The most dice that an answer may roll."],
    dice: Annotated[
        DiceOption | None, "Dice to use: standard, or sides such as 6,8,20. Default: the input's."
    ] = None,
    closest: Annotated[bool, "Give up the exact variance, and seek the closest odds."] = False,
    by_label: Annotated[
        bool,
        "Keep labelled parts, such as [fire] and [cold], apart and share the rolls among them.",
    ] = False,
) -> Iterator[dx.Candidate]:
    """Roll fewer dice for the same mean and variance."""
    from diceexpr_plugins.reduce import answers, labels, problem, sharing

    if max_rolls < 0:
        raise dx.DiceValueError(f"The option {option_text('max_rolls')} cannot be negative.")
    if by_label:
        return sharing.Sharing(expr, engine, max_rolls, dice, closest).candidates()
    found = answers.candidates(problem.pose(expr, engine, max_rolls, dice, closest=closest))
    return labels.noting_merges(expr, found)


@dx.hookimpl
def diceexpr_transformers() -> list[dx.Transformer]:
    return [dx.Transformer("reduce", reduce, preserves=("mean", "variance"))]


@dx.hookimpl
def diceexpr_commands() -> list[click.Command]:
    from diceexpr_plugins.reduce.golf import golf

    return [golf]
