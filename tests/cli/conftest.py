"""Running the command line in this process, with a few plugins of our own installed."""

import csv
import io
import json
from fractions import Fraction
from itertools import count
from typing import Annotated, Literal, NamedTuple

import click
import pytest
from click.testing import CliRunner

import diceexpr as dx
from diceexpr._cli.root import root
from diceexpr._extensions import discovery


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def objects(self):
        return [json.loads(line, parse_constant=pytest.fail) for line in self.lines]

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


def beat(expr, engine, *, dc: Annotated[int, "Total to reach."] = 10):
    """Chance of reaching a target."""
    return {"chance": engine.distribution(expr).at_least(dc)}


def echo(
    expr,
    engine,
    *,
    pace: Literal["slow", "fast"] = "slow",
    loud: bool = False,
    tidy: bool = True,
    sides: tuple[int, ...] = (6,),
    evaluator: str = "",
):
    return {"pace": pace, "loud": loud, "tidy": tidy, "sides": sides, "evaluator": evaluator}


class Card:
    def as_dict(self):
        return {"suit": "cups", "odds": {"win": Fraction(1, 3)}}

    def __str__(self):
        return "three\nof \x1b[31mcups"


class TornCard:
    def as_dict(self):
        raise KeyError("suit")


RESULTS = {
    "card": Card(),
    "torn": TornCard(),
    "number": Fraction(7, 2),
    "awkward": {"input": 1, "big": 2**53 + 1, "safe": 2**53, "nan": float("nan"), 3: "=A1"},
}


def canned(expr, engine, *, result: str):
    return RESULTS[result]


def by_outcome(expr, engine):
    return engine.distribution(expr).counts


def fragile(expr, engine):
    return {"inverse": 1 / engine.moments(expr).mean}


def plus(expr, engine, *, fail_at: int = -1):
    """Add ever larger numbers."""
    if expr == dx.parse("0"):
        raise dx.NoSolution("Nothing comes of nothing.")
    for step in count(1):
        if step == fail_at:
            raise RuntimeError("worn out")
        details = {"step": step, "half": Fraction(step, 2)}
        yield dx.Candidate(expr + step, f"adds\n{step}", details, notes=("It never ends.",))


@click.command()
@click.argument("text")
@click.pass_obj
def inverse(engine, text):
    """Print one over the mean."""
    click.echo(1 / engine.moments(text).mean)


class Sample:
    @dx.hookimpl
    def diceexpr_evaluators(self):
        return [dx.Evaluator(f.__name__, f) for f in (beat, echo, canned, by_outcome, fragile)]

    @dx.hookimpl
    def diceexpr_transformers(self):
        return [dx.Transformer("plus", plus, top=2)]

    @dx.hookimpl
    def diceexpr_commands(self):
        return [inverse]


@pytest.fixture(scope="session")
def built_in():
    return [plugin for plugin in discovery.installed_plugins() if plugin.built_in]


@pytest.fixture
def installed(monkeypatch, built_in):
    """Map the name of each third party's plugin to the function that loads it."""
    loaders = {"sample": Sample}

    def discovered():
        yield from (discovery.Plugin(p.name, p._load, p.distribution, p.version) for p in built_in)
        yield from (discovery.Plugin(n, load, f"dice-{n}", "1.2") for n, load in loaders.items())

    monkeypatch.setattr(discovery, "installed_plugins", discovered)
    return loaders


@pytest.fixture
def run(installed):
    def invoke(*arguments, stdin=None, env=None):
        result = CliRunner().invoke(
            root, list(map(str, arguments)), stdin, env, False, prog_name="diceexpr"
        )
        return Run(result.exit_code, result.stdout, result.stderr)

    return invoke
