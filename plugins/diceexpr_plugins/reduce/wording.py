"""The phrases of comments, and the reasons for having no answer."""

from collections.abc import Sequence
from fractions import Fraction

import diceexpr as dx
from diceexpr.helpers import Exact, abridged, option_text
from diceexpr_plugins._rules.phrases import number, odds_within, rolls, two_digits
from diceexpr_plugins.reduce.problem import Problem

_MOST_NAMED = 6


def gaps() -> str:
    closest = option_text("closest", True)
    return f"An exact answer skips totals that the original can give. Try {closest}."


def try_closest() -> str:
    return f"For the closest odds instead, use {option_text('closest', True)}."


def merged(labels: Sequence[str]) -> str:
    parts = [f"[{abridged(label, 30)}]" for label in labels[:_MOST_NAMED]]
    parts += [] if 1 < len(labels) <= _MOST_NAMED else ["the rest"]
    return (
        f"This merges {_listed(parts)} into one total. To keep them apart, as resistance needs, "
        f"use {option_text('by_label', True)}."
    )


def stray_label(label: str) -> str:
    return (
        f"[{label}] is on a number alone, so the dice without a label are one part. "
        f"To cover dice too, use brackets, as in (8d6+5)[{label}]."
    )


def capped(most: int) -> str:
    return f"reduce never adds rolls, so only answers of at most {rolls(most)} were sought."


def error(max_error: float | None) -> str:
    """Give the error in percentage points."""
    if max_error is None:
        return "error unknown, as a table is past the limits"
    if max_error == 0:
        return "the same odds"
    return odds_within(max_error)


def totals(low: Exact, high: Exact, step: int, missing: int) -> str:
    """Describe totals that are `step` apart, but for some that are `missing`."""
    if low == high:
        return f"always {number(low)}"
    phrases = [f"{number(low)} to {number(high)}"]
    if step == 2 and low.denominator == 1:
        phrases.append("odd totals only" if low % 2 else "even totals only")
    elif step > 1:
        phrases.append(f"in steps of {number(step)}")
    if missing:
        phrases.append(f"with {number(missing)} {'total' if missing == 1 else 'totals'} missing")
    return ", ".join(phrases)


def mean_shift(shift: Fraction) -> list[str]:
    if not shift:
        return []
    size = two_digits(float(abs(shift)))
    return [f"mean {size} {'higher' if shift > 0 else 'lower'}"]


def strays(under: Sequence[Exact], within: Sequence[Exact], over: Sequence[Exact]) -> list[str]:
    """Describe the totals that the original cannot give: under, within and over its range."""
    inside = map(number, within) if len(within) <= 2 else [f"some of {_stretch(within)}"]
    named = list(filter(None, [_stretch(under), *inside, _stretch(over)]))
    return [f"can give {' or '.join(named)}, which the original cannot"] if named else []


def _stretch(values: Sequence[Exact]) -> str:
    return " to ".join(map(number, sorted({*values[:1], *values[-1:]})))


def impossible(problem: Problem) -> str:
    """Say why no number of rolls can match the variance."""
    if not problem.moments.exact:
        return f"The variance rests on a cut tail, so it has no exact match. {try_closest()}"
    return (
        f"No sum of {_dice(problem)} has the variance {number(problem.variance)}: "
        f"theirs is always a whole multiple of {number(problem.unit)}. {try_closest()}"
    )


def none_within(problem: Problem, nearest: int | None, *, searched: bool = True) -> str:
    """Say that the allowed rolls have no answer, and name the `nearest` number that has."""
    if nearest is not None:
        remedy = (
            f"The nearest that works is {rolls(nearest)} ({option_text('max_rolls', nearest)})."
        )
    elif not searched:
        remedy = "Finding how many rolls it takes is past the limits."
    else:
        remedy = "Allowing more rolls does not help, as reduce never rolls more than the input."
    return (
        f"No sum of {_dice(problem)} has the variance {number(problem.variance)} "
        f"in at most {rolls(problem.max_rolls)}. {remedy} {try_closest()}"
    )


def _dice(problem: Problem) -> str:
    if not 0 < len(problem.kinds) <= _MOST_NAMED:
        return "these dice"
    dice = (dx.Dice(dx.Number(2), kind.die) for kind in problem.kinds)
    return _listed([abridged(str(each).removeprefix("2")) for each in dice])


def _listed(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
