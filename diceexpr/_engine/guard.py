"""Running a plugin's code so that only a `DiceError` can come out."""

import os
import traceback
from collections.abc import Callable, Hashable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import wraps
from typing import Any

from diceexpr._budget import Budget
from diceexpr._engine.discovery import Plugin
from diceexpr._errors import DiceError, LimitError, MalformedResultError, PluginError
from diceexpr._lowering.pipeline import MalformedTreeError
from diceexpr._numbers import Exact, bits_in, simplest
from diceexpr._text import abridged, printable

_CALL_UNITS = 3
_LOADERS = ("diceexpr", "importlib", "pluggy")


@dataclass(frozen=True)
class Entry:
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


def _refusal(entry: Entry, error: BaseException) -> DiceError:
    if isinstance(error, RecursionError) and entry.plugin.built_in:
        return LimitError("The expression is nested too deeply for Python's stack. Simplify it.")
    if isinstance(error, MemoryError):
        return LimitError("The machine ran out of memory. Lower the 'memory' limit to fit it.")
    return blame(entry, describe(error))


@contextmanager
def guarded(entry: Entry) -> Iterator[None]:
    try:
        yield
    except MalformedResultError as error:
        raise blame(entry, error.message) from error
    except DiceError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, MalformedTreeError) and entry.plugin.built_in:
            raise
        raise _refusal(entry, error) from error


def metered(function: Callable[..., Exact], entry: Entry, budget: Budget) -> Callable[..., Exact]:
    """Return a function of the language with each call charged, and its result checked."""

    @wraps(function, assigned=(), updated=())
    def call(*arguments: object) -> Exact:
        budget.spend(_CALL_UNITS + sum(map(_units, arguments)))
        try:  # Not `guarded`: this runs once for each row of a table.
            result = function(*arguments)
        except DiceError:
            raise
        except (Exception, SystemExit) as error:
            raise _refusal(entry, error) from error
        if not isinstance(result, int | Fraction):
            fault = f"it returned {type(result).__name__}, not an int or a Fraction."
            advice = " Write Fraction(n, 2) for n / 2." if isinstance(result, float) else ""
            raise blame(entry, fault + advice)
        budget.check_bits(bits_in(result))
        return simplest(result)

    return call


def metered_step(
    step: Callable[..., Hashable], entry: Entry, budget: Budget
) -> Callable[..., Hashable]:
    """Return a fold's step with each call charged, and its state checked."""

    @wraps(step, assigned=(), updated=())
    def call(*arguments: object) -> Hashable:
        budget.spend(_CALL_UNITS + sum(map(_units, arguments)))
        try:
            hash(state := step(*arguments))
        except DiceError:
            raise
        except (Exception, SystemExit) as error:
            raise _refusal(entry, error) from error
        return state

    return call


def _units(argument: object) -> int:
    """Price an argument: a number as if it will be divided, a pool or a state by its length."""
    if isinstance(argument, int | Fraction):
        return (bits_in(argument) >> 9) ** 2
    return len(argument) // 2 if isinstance(argument, Sized) else 0
