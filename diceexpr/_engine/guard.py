"""Running a plugin's code so that only a `DiceError` can come out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from diceexpr._engine.budget import Budget, bits_in
from diceexpr._engine.registry import Entry, describe
from diceexpr._errors import DiceError, LimitError, PluginError
from diceexpr._numbers import Exact, simplest

_CALL_UNITS = 3


class MalformedTreeError(TypeError):
    """A tree holds something that is no node: the fault of whoever asked, not of who was asked."""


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
    except DiceError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, MalformedTreeError) and entry.plugin.built_in:
            raise
        raise _refusal(entry, error) from error


def metered(entry: Entry, budget: Budget) -> Callable[..., Exact]:
    """Wrap a function of the language: each call is charged, and its result checked."""
    function = entry.item.function

    def call(*arguments: Exact | tuple[Exact, ...]) -> Exact:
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


def _units(argument: Exact | tuple[Exact, ...]) -> int:
    """Price an argument: a pool by its dice, a number as if it will be divided."""
    return len(argument) // 2 if isinstance(argument, tuple) else (bits_in(argument) >> 9) ** 2
