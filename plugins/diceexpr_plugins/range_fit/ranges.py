"""The range to fit: given by its ends, or taken from a roll."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins.range_fit.wording import briefly, exactly

_COIN = dx.Dice(dx.Number(1), dx.Die(((0, 1),)))
_ENDS_LABEL = "ends"


@dataclass(frozen=True)
class Range:
    """The results from `low` to `low + width`, in steps of 1."""

    low: int | Fraction
    width: int
    multiplier: int = 1
    """The one that it was written with, as in 2-8 x 5. It divides both ends."""

    def is_multiple(self, factor: int) -> bool:
        return self.low % factor == 0 == self.width % factor

    def divided(self, factor: int) -> "Range":
        return self if factor == 1 else Range(self.low // factor, self.width // factor)

    @cached_property
    def mean(self) -> Fraction:
        """The mean of every answer, since fair dice are symmetric."""
        return self.low + Fraction(self.width, 2)

    @cached_property
    def mean_text(self) -> str:
        return briefly(self.mean)

    def __str__(self) -> str:
        return f"{exactly(self.low)} to {exactly(self.low + self.width)}"


def spanning(low: dx.Expr, high: dx.Expr) -> dx.Expr:
    """Return a roll with these ends. If they hold parameters, `range_of` checks them once bound."""
    if low.parameters or high.parameters:
        return dx.Label(dx.If(_COIN, high, low), _ENDS_LABEL)
    return _die(low, high)


def _die(first: dx.Expr, last: dx.Expr) -> dx.Expr:
    low, high = _whole_number(first), _whole_number(last)
    if low > high:
        raise dx.DiceValueError(
            "This range is reversed: put the smaller number first, "
            f"as in {exactly(high)} to {exactly(low)}.",
            at=first,
        )
    return dx.Dice(dx.Number(1), dx.Die(((low, high),)))


def _whole_number(end: dx.Expr) -> int:
    match end:
        case dx.Negate(operand):
            return -_whole_number(operand)
        case dx.Number(int(value)):
            return value
    raise dx.DiceValueError("The ends of a range must be whole numbers.", at=end)


def range_of(roll: dx.Expr, engine: dx.Engine) -> Range:
    """Return the true range of a roll, or say why dice cannot share it."""
    match roll:
        case dx.Label(dx.If(coin, last, first), text) if (coin, text) == (_COIN, _ENDS_LABEL):
            roll = _die(first, last)
    low, high = ends_of(roll, engine)
    for end in (low, high):
        check_typeable(max(abs(end.numerator), end.denominator), engine.limits)
    width = high - low
    if width.denominator != 1:
        raise dx.NoSolution(
            f"This roll runs from {exactly(low)} to {exactly(high)}, but the least and greatest "
            "results of dice are a whole number apart. Round it, with floor() or //."
        )
    target = Range(low.numerator if low.denominator == 1 else low, width.numerator)
    match roll:
        case dx.Product((_, dx.Number(int(times))), ("*",)) if times and target.is_multiple(times):
            return replace(target, multiplier=times)
    return target


def ends_of(roll: dx.Expr, engine: dx.Engine) -> tuple[Exact, Exact]:
    """Return the true ends of a roll, or say why it has none."""
    match roll:
        case dx.Dice(dx.Number(1), die, ()):  # A range as typed need not load the solver.
            return die.lowest, die.highest
    found = engine.evaluate(roll, "moments", range_only=True)
    moments = found if isinstance(found, dx.Moments) else engine.moments(roll)  # It refuses words.
    if not moments.bounds_exact:
        raise dx.NoSolution(
            "Only outer bounds are known for this roll, not its true least and greatest results. "
            "Give the range itself, as in 3-18."
        )
    if moments.min is None or moments.max is None:
        raise dx.NoSolution(
            f"This roll has no {'greatest' if moments.max is None else 'least'} result, but a sum "
            "of dice has. Cap it, as in 1d6!limit2, or give a range, as in 3-18."
        )
    return moments.min, moments.max


def check_typeable(number: int, limits: dx.Limits) -> None:
    """Refuse a number that would make an answer too long to be read back."""
    digits = limits.literal_digits
    # 8**digits is the cheap test, and spares computing a huge power for a raised limit.
    if number.bit_length() > 3 * digits and number >= 10**digits:
        raise unreadable("literal_digits", f"a number of more than {digits:,} digits")


def unreadable(limit: str, need: str) -> dx.LimitError:
    return dx.LimitError(
        f"An answer would hold {need}, the '{limit}' limit, so it could not be read back.",
        limit=limit,
    )
