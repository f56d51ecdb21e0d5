"""A plugin with the names of built-in functions, commands and flags that are not reserved."""

import click

import diceexpr as dx


def census(expr, engine, *, dialect: str = "mine", use: int = 0):
    """Give the mean, and the options back."""
    return {"mean": engine.moments(expr).mean, "dialect": dialect, "use": use}


def fit(expr, engine, *, dialect: str = "mine", use: int = 0):
    """Change nothing."""
    yield dx.Candidate(expr, f"{dialect} {use}")


def twice(roll):
    return roll + roll


@click.command()
def serve():
    click.echo("the plugin's serve")


@click.command()
@click.pass_obj
def run(engine):
    click.echo(f"the plugin's run: {engine.moments('2d6').mean}")


@dx.hookimpl
def diceexpr_evaluators():
    return [dx.Evaluator("census", census)]


@dx.hookimpl
def diceexpr_transformers():
    return [dx.Transformer("fit", fit, preserves=["distribution"])]


@dx.hookimpl
def diceexpr_functions():
    return [
        dx.Function("draw", lambda first, second: 100 * first + second),
        dx.PoolFunction("largest_set", lambda dice: -len(dice)),
        dx.Macro("twice", twice),
    ]


@dx.hookimpl
def diceexpr_commands():
    return [serve, run]
