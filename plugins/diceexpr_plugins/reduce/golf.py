"""The code-golf puzzle that `reduce` comes from, with the puzzle's own input and output."""

import re

import click

import diceexpr as dx

NO_SOLUTION = "I AM A SEXY SHOELESS GOD OF WAR!"
_PUZZLE = re.compile(r"\s*([0-9]+)\s+([0-9]+)\s+([0-9]+)\s*")


@click.command(
    epilog='\b\nExamples:\n  diceexpr golf "10 6 4"\n  diceexpr golf "7 4 3" --dice standard'
)
@click.argument("puzzle", nargs=-1, required=True, metavar='"N K R"')
@click.option(
    "--dice",
    metavar="standard|SIDES,...",
    help="Dice to use: standard, or sides such as 6,8,20. Default: those of K sides.",
)
@click.pass_context
def golf(context: click.Context, puzzle: tuple[str, ...], dice: str | None) -> None:
    """Match N dice of K sides in at most R rolls.

    Prints a sum of dice with the same mean and variance, and nothing else.
    """
    engine: dx.Engine = context.obj
    count, sides, max_rolls = _numbers(" ".join(puzzle), engine)
    answers = engine.transform(dx.dice(count, sides), "reduce", max_rolls=max_rolls, dice=dice)
    try:
        click.echo(str(next(answers).expr))
    except dx.NoSolution:
        click.echo(NO_SOLUTION)
        context.exit(1)


def _numbers(puzzle: str, engine: dx.Engine) -> list[int]:
    found = _PUZZLE.fullmatch(puzzle)
    if found is None:
        raise dx.DiceValueError(
            'Expected three whole numbers, "N K R": the dice, their sides and the most rolls, '
            'as in "10 6 4".'
        )
    # The engine reads them, so that its limit on digits applies rather than Python's.
    return [int(engine.distribution(digits.lstrip("0") or "0").min) for digits in found.groups()]
