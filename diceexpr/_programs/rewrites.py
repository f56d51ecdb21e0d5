"""A refusal offers only rewrites that have an answer, or lack only a value."""

import re
from collections.abc import Callable
from copy import copy

from diceexpr._errors import DiceError, LimitError, PluginError
from diceexpr._programs.statements import Program
from diceexpr._results.outputs import Output
from diceexpr._tree import Expr

_MOST_OFFERED = 8
_MOST_UNCLOSED = 3
_MOST_TRIALS = 40
_MOST_CHARACTERS = 50_000


def vetted(program: Program, solve: Callable[[Expr], object], text: str, output: Output) -> Output:
    """Return an output of a text, once each rewrite in its refusal has been tried."""
    if not (error := output.error):
        return output

    def refusal_of(part: str) -> DiceError | None:
        for each in copy(program).statements(part):
            if refusal := each.error or (each.expression and _fault(each.expression, solve)):
                return refusal
        return None

    if not error.rewrites:
        _blame_spelling(error, output.source, refusal_of)
        return output
    start, end = 0, len(text)
    if program.file is not None:  # In a file, each statement answers for itself.
        reach = (error._origin.offset if error._origin else 0) + len(output.source)
        start = max(text.rfind(output.source, 0, reach), 0)
        end = start + len(output.source)
    before, after = text[:start], text[end:]

    parts = [each.removeprefix(before).removesuffix(after) for each in error.rewrites]
    sound, fault = _sound(parts, refusal_of)
    if fault and not sound:
        cause = re.split(r"(?<=\.) (?=[A-Z])", error.message)[0]
        error.message = f"{cause} There is a further fault: {fault.message}"
    error.args, error.rewrites = (error.message,), tuple(before + each + after for each in sound)
    return output


def _blame_spelling(
    error: DiceError, source: str, refusal_of: Callable[[str], DiceError | None]
) -> None:
    """Name a misspelt call before its brackets are closed, as that fault comes first."""
    unclosed = source.count("(") - source.count(")")
    if error.kind != "syntax" or not error._origin or not 0 < unclosed <= _MOST_UNCLOSED:
        return
    text, offset, _ = error._origin
    earlier = refusal_of(source.rstrip(", ") + ")" * unclosed)
    if earlier and earlier._guess and earlier._origin:
        start = max(text.rfind(source, 0, offset + len(source)), 0)
        error._origin = error._origin._replace(offset=start + earlier._origin.offset)
        error.message, error.args, error._guess = earlier.message, earlier.args, earlier._guess


def _fault(tree: Expr, solve: Callable[[Expr], object]) -> DiceError | None:
    try:
        solve(tree)
    except (LimitError, PluginError):
        pass  # The trial is short, so neither says anything against the roll.
    except DiceError as error:
        return None if error.name else error
    return None


def _sound(
    waiting: list[str], refusal_of: Callable[[str], DiceError | None]
) -> tuple[list[str], DiceError | None]:
    """Return the texts that pass, and the first dead end. A refused text gives way to its own."""
    sound: list[str] = []
    tried: set[str] = set()
    fault = None
    while waiting and len(sound) < _MOST_OFFERED and len(tried) < _MOST_TRIALS:
        if (text := waiting.pop(0)) in tried:
            continue
        tried.add(text)
        if sum(map(len, tried)) > _MOST_CHARACTERS:
            break
        if not (refusal := refusal_of(text)):
            sound.append(text)
        elif refusal.rewrites:
            waiting[:0] = refusal.rewrites
        else:
            fault = fault or refusal
    return sound, fault
