"""The values of `--set`, `--for` and `--limit`."""

import re
from dataclasses import fields
from fractions import Fraction

from click import BadParameter

from diceexpr._answers.questions import parameter_name
from diceexpr._limits import Limits
from diceexpr._numbers import Exact, simplest
from diceexpr._programs.sweeps import DIGITS, GROUPED, HAS_THOUSANDS, NUMBER
from diceexpr._text import abridged, printable, unknown
from diceexpr._tree.expr import is_name

LIMIT_NAMES = [limit.name for limit in fields(Limits)]
_WIDEST_STEP = 20
_TWO_OR_ONE = r"(?:^|\s|\.\.)([1-9][0-9]?),([1-9][0-9]{2})(?![0-9]|,\S)"


def setting(typed: str) -> tuple[str, Exact]:
    name, text = _parts(typed, rf"{NUMBER}|[-+]?{GROUPED}", "NAME=N, such as ac=15")
    return _parameter(name), simplest(Fraction(text.replace(",", "")))


def sweep(typed: str) -> tuple[str, str]:
    """Its values are read later, as how many there may be depends on `--limit`."""
    name, text = _parts(typed, ".+", "NAME=VALUES, such as ac=10..20 or sides=4,6,8")
    # Few would sweep over just 1 and 500, though many over 50 and 100.
    for low, high in re.findall(_TWO_OR_ONE, text):
        if int(high) > _WIDEST_STEP * int(low) and not HAS_THOUSANDS.search(text):
            raise BadParameter(f"Write {low}{high} for one value, or '{low}, {high}' for two.")
    return _parameter(name), text


def limit(typed: str) -> tuple[str, int]:
    pattern = rf"{DIGITS}|[0-9]{{1,3}}(?:[,_][0-9]{{3}}){{1,100}}"
    name, text = _parts(typed, pattern, "NAME=N, such as work=100000000")
    if (name := name.replace("-", "_")) not in LIMIT_NAMES:
        raise BadParameter(unknown("limit", name, LIMIT_NAMES))
    return name, int(text.replace(",", ""))


def _parts(typed: str, pattern: str, form: str) -> tuple[str, str]:
    name, _, text = (part.strip() for part in typed.partition("="))
    if not re.fullmatch(pattern, text):
        raise BadParameter(f"Expected {form}, but found '{abridged(printable(typed))}'.")
    return name.lower(), text


def _parameter(typed: str) -> str:
    if not is_name(name := parameter_name(typed)):
        raise BadParameter(f"'{abridged(printable(name))}' cannot be a name in an expression.")
    return name
