"""Running a plugin's code so that only a `DiceError` can come out."""

import os
import traceback
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import wraps
from typing import Any, NamedTuple

from diceexpr._budget import Budget
from diceexpr._errors import DiceError, LimitError, MalformedResultError, PluginError
from diceexpr._extensions.discovery import Plugin
from diceexpr._limits import exhausted
from diceexpr._numbers import Exact, bits_in, simplest
from diceexpr._text import abridged, printable

_CALL_UNITS = 3
_LOADERS = ("diceexpr", "importlib", "pluggy")


class Entry(NamedTuple):
    """Something registered, and by whom."""

    item: Any
    plugin: Plugin


def describe(error: BaseException) -> str:
    """Return any exception as one safe line."""
    try:
        text = error.message if isinstance(error, DiceError) else f"{type(error).__name__}: {error}"
    except Exception:  # Its own `__str__` is a plugin's code too.
        text = type(error).__name__
    return abridged(printable(" ".join(text.split())), 500)


def failure_site(error: BaseException) -> str:
    """Return where a plugin's own module failed, since a warning comes with no traceback."""
    if isinstance(error, SyntaxError):
        return ""  # Its text has the place.
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _LOADERS
        and not frame.f_code.co_filename.startswith("<")
    ]
    if not places:
        return ""
    # The first file is the plugin's; deeper ones may be libraries that it called.
    path = places[0][0]
    return f" ({printable(os.path.basename(path))}, line {dict(places)[path]})"


def blame(entry: Entry, fault: str) -> PluginError:
    return PluginError(f"The plugin '{entry.plugin.name}' failed in '{entry.item.name}': {fault}")


def refusal_of(entry: Entry, error: BaseException) -> DiceError:
    """Return whatever a plugin's code raised as a refusal, which blames it unless it chose to."""
    if isinstance(error, MalformedResultError):
        refusal: DiceError = blame(entry, error.message)
    elif isinstance(error, DiceError):
        if isinstance(error, LimitError):  # Its frames hold all the tables of the refused work.
            error.__traceback__ = error.__context__ = None
        return error
    elif isinstance(error, MemoryError) or (
        isinstance(error, RecursionError) and entry.plugin.built_in
    ):
        refusal = exhausted(error)
    else:
        refusal = blame(entry, describe(error))
    refusal.__cause__ = error
    return refusal


class Guard(NamedTuple):
    """A block of a plugin's code."""

    entry: Entry

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception | SystemExit):
            raise refusal_of(self.entry, error)


def metered(
    function: Callable[..., Any], entry: Entry, budget: Budget, *, gives_state: bool = False
) -> Callable[..., Any]:
    """Return a function with each call charged, and its number, or a fold's state, checked."""

    @wraps(function, assigned=(), updated=())
    def call(*arguments: object) -> Any:
        budget.spend(_CALL_UNITS + _units(arguments))
        try:  # Not a `Guard`: this runs once for each row of a table.
            result = function(*arguments)
            if gives_state:
                hash(result)
                return result
        except (Exception, SystemExit) as error:
            raise refusal_of(entry, error)  # noqa: B904 (it has its cause)
        if not isinstance(result, Exact):
            fault = f"it returned {type(result).__name__}, not an int or a Fraction."
            advice = " Write Fraction(n, 2) for n / 2." if isinstance(result, float) else ""
            raise blame(entry, fault + advice)
        budget.check_bits(bits_in(result))
        return simplest(result)

    return call


def _units(arguments: Iterable[Any]) -> int:
    """Price each number as if it will be divided, and each pool or state by its length."""
    units = 0
    for each in arguments:
        if type(each) is int:
            units += (each.bit_length() >> 9) ** 2
        elif hasattr(each, "__len__"):
            units += len(each) // 2
        elif type(each) is Fraction:
            units += (bits_in(each) >> 9) ** 2
    return units
