"""The values of `--set`, `--for` and `--limit`."""

import re
from dataclasses import fields
from fractions import Fraction
from typing import Any

import click
from click.shell_completion import CompletionItem

from diceexpr._answers.questions import parameter_name
from diceexpr._limits import Limits
from diceexpr._numbers import Exact, simplest
from diceexpr._programs.sweeps import DIGITS, GROUPED, HAS_THOUSANDS, NUMBER
from diceexpr._text import abridged, printable, unknown
from diceexpr._tree.expr import is_name

_WIDEST_STEP = 20
_LIMIT_NAMES = [limit.name for limit in fields(Limits)]


class _Assignment(click.ParamType[tuple[str, Any]]):
    """`NAME=VALUE`, where the value matches `pattern`."""

    pattern: str
    example: str

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, Any]:
        name, _, text = (part.strip() for part in value.partition("="))
        if not re.fullmatch(self.pattern, text):
            found = abridged(printable(value))
            self.fail(f"Expected {self.name}, such as {self.example}, but found '{found}'.")
        return self.read_name(name.lower()), self.read_value(text)

    def read_name(self, name: str) -> str:
        if not is_name(name := parameter_name(name)):
            self.fail(f"'{abridged(printable(name))}' cannot be a name in an expression.")
        return name

    def read_value(self, text: str) -> object:
        raise NotImplementedError


class Setting(_Assignment):
    name, example = "NAME=N", "ac=15"
    pattern = rf"{NUMBER}|[-+]?{GROUPED}"

    def read_value(self, text: str) -> Exact:
        return simplest(Fraction(text.replace(",", "")))


class Sweep(_Assignment):
    """Its values are read later, as how many there may be depends on `--limit`."""

    name, example = "NAME=VALUES", "ac=10..20 or sides=4,6,8"
    pattern = ".+"

    def read_value(self, text: str) -> str:
        # Few would sweep over just 1 and 500, though many over 50 and 100.
        for low, high in re.findall(
            r"(?:^|\s|\.\.)([1-9][0-9]?),([1-9][0-9]{2})(?![0-9]|,\S)", text
        ):
            if int(high) > _WIDEST_STEP * int(low) and not HAS_THOUSANDS.search(text):
                self.fail(f"Write {low}{high} for one value, or '{low}, {high}' for two.")
        return text


class Limit(_Assignment):
    name, example = "NAME=N", "work=100000000"
    pattern = rf"{DIGITS}|[0-9]{{1,3}}(?:[,_][0-9]{{3}}){{1,100}}"

    def read_name(self, name: str) -> str:
        name = name.replace("-", "_")
        if name not in _LIMIT_NAMES:
            self.fail(unknown("limit", name, _LIMIT_NAMES))
        return name

    def read_value(self, text: str) -> int:
        return int(text.replace(",", ""))

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(f"{name}=") for name in _LIMIT_NAMES if name.startswith(incomplete)]
