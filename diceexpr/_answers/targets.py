"""Asking backward: which value of a sweep's last name comes nearest to a chance or a mean."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from math import isfinite
from typing import NamedTuple

from diceexpr._answers.answer import Answer, Nearest
from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact, exact, simplest
from diceexpr._programs.sweeps import NUMBER
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._text import abridged, printable

_LACKS_SIGN = "This gives only 0 or 1, so its target is a chance. Write one with %, as in 65%."


class Target(NamedTuple):
    """A mean, which for a test is its chance. One that `is_chance` suits only a test."""

    value: Exact
    is_chance: bool


def read_target(given: object) -> Target:
    """Return the target in a number, or in text such as `65%`, `12.5` or `2/3`."""
    if isinstance(given, int | Fraction) or (isinstance(given, float) and isfinite(given)):
        return Target(exact(given), is_chance=False)
    text = re.sub(r"^(?=\.[0-9])", "0", str(given).strip().replace("−", "-"))
    if not (typed := re.fullmatch(rf"({NUMBER})\s*(%?)", text)):
        found = abridged(printable(str(given)))
        raise DiceValueError(f"Expected a target such as 65% or 12.5, but found '{found}'.")
    value = Fraction(typed[1]) / (100 if typed[2] else 1)
    if typed[2] and not 0 <= value <= 1:
        raise DiceValueError("A chance must be from 0% to 100%.")
    return Target(simplest(value), bool(typed[2]))


def nearest(answers: Iterable[Answer], target: Target) -> Iterator[Answer]:
    """Yield each refusal, and a sweep's nearest answer at each setting of its other names."""
    for _, tried in groupby(answers, lambda answer: (id(answer._question), _others(answer))):
        best, misses, are_tests = None, list[Exact](), True
        for answer in tried:
            question = answer._question
            if not question.sweeps and question.columns.keys() - question.fixed.keys():
                yield answer  # The target is for other outputs of its program.
                continue
            if not answer.error:
                with answer._attempt():
                    misses.append(simplest(_mean(answer, target) - target.value))
            if answer.error:
                answer._found = None
                yield answer
                continue
            are_tests &= _is_test(answer.result)
            if best is None or abs(Fraction(misses[-1])) < abs(Fraction(best[1])):
                best = answer, misses[-1]
        if best and are_tests and target.value > 1:
            best[0]._found, best[0].error = None, DiceValueError(_LACKS_SIGN)
            yield best[0]
        elif best:
            yield _marked(*best, target, outside=min(misses) > 0 or max(misses) < 0)


def _others(answer: Answer) -> list[Exact]:
    return [answer.parameters[name] for name in [*answer._question.sweeps][:-1]]


def _mean(answer: Answer, target: Target) -> Fraction:
    if not answer._question.sweeps:
        raise DiceValueError("A target needs a sweep, of the values to choose among.")
    result = answer.result
    moments = result.moments if isinstance(result, Distribution) else result
    if not isinstance(moments, Moments):
        raise DiceValueError("A target needs the odds of a test or of a number.")
    if moments.mean is None:
        raise DiceValueError(f"A target needs a mean. {moments.why_missing}")
    if target.is_chance and not _is_test(result):
        raise DiceValueError(
            "A chance as a target needs a test, as in 1d20+5 >= dc. For a mean, leave out the %."
        )
    return moments.mean


def _is_test(result: Distribution | Moments) -> bool:
    values = result.counts.keys() if isinstance(result, Distribution) else {result.min, result.max}
    return values <= {0, 1}


def _marked(answer: Answer, off_by: Exact, target: Target, *, outside: bool) -> Answer:
    *others, name = answer._question.sweeps
    answer.target = Nearest(name, target.value, off_by, outside)
    if outside:
        start = "In some rows, the" if others else "The"
        side = "more" if off_by > 0 else "less"
        answer._note(
            [f"{start} target lies outside all that was tried: every {name} gives {side}."]
        )
    return answer
