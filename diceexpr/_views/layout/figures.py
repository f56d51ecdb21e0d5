"""Numbers and chances of any size, written short.

Rounding goes through `Decimal`, whose exponents reach far past a float's.
"""

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from diceexpr._numbers import Exact, bits_in, decimal_places, decimal_text, exact_text
from diceexpr._views.layout.margins import SamplingError, estimated_percent

WIDE = Context(prec=40, Emax=MAX_EMAX, Emin=MIN_EMIN)
_LEADING_BITS = 160
LONGEST = 21  # Characters in a number that is still written in full.
_PLAIN_DIGITS = 15  # A rounded number with more than these takes an exponent.
_PLAIN_ZEROS = 8  # So does one whose first digit is further than this past the point.
_SMALLEST_FLOAT = 1e-300
_QUICK_BITS = 10_000  # Exact arithmetic on numbers up to this size takes no time.


def approximate(top: Exact, bottom: int = 1) -> Decimal:
    """Return `top / bottom` to 40 digits, in a time that does not depend on their size."""
    divisor = WIDE.multiply(_leading(top.denominator), _leading(bottom))
    return WIDE.divide(_leading(top.numerator), divisor)


def _leading(value: int) -> Decimal:
    dropped = max(value.bit_length() - _LEADING_BITS, 0)
    return WIDE.multiply(value >> dropped, WIDE.power(2, dropped))


def scientific(value: Decimal | float, digits: int) -> str:
    """Write `1.5e-7`, with at most this many significant digits."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"


def rounded(value: Decimal) -> str:
    """Write two decimals, or more where it takes more to show three digits."""
    magnitude = value.adjusted()
    if not -_PLAIN_ZEROS <= magnitude < _PLAIN_DIGITS:
        return scientific(value, 5)
    return f"{value:.{max(2, 2 - magnitude)}f}"


def in_full(value: Exact, longest: int = LONGEST) -> str | None:
    """Write `140` or `350/3`, or return None if that is too long."""
    if bits_in(value) > 4 * longest:
        return None
    text = exact_text(value)
    return text if len(text) <= longest else None


def as_decimal(value: Exact) -> str:
    """Write `140` or `13.825` exactly, and round what would be longer: `116.67`, `1.5e400`."""
    return _short_decimal(value) or rounded(approximate(value))


def as_outcome(value: Exact) -> str:
    """Write a value as `as_decimal` does, but keep a short fraction exact: `7/3`."""
    return _short_decimal(value) or in_full(value, 11) or rounded(approximate(value))


def as_outcomes(values: Sequence[Exact]) -> list[str]:
    """Write values that stand together in one style: all as fractions, or all as decimals."""
    texts = list(map(as_outcome, values))
    if not any("/" in text for text in texts):
        return texts
    fractions = [in_full(value, LONGEST if value.denominator == 1 else 11) for value in values]
    return list(filter(None, fractions)) if all(fractions) else list(map(as_decimal, values))


def as_both(value: Exact) -> str:
    """Write `350/3 (116.67)`, leaving out a form that is too long or adds nothing."""
    exact, decimal = in_full(value, 2 * LONGEST), as_decimal(value)
    return decimal if exact in (None, decimal) else f"{exact} ({decimal})"


def _short_decimal(value: Exact) -> str | None:
    if value.denominator == 1:
        return in_full(value)
    if in_full(value) is None or (places := decimal_places(value)) is None:
        return None
    # Zeros after the point do not make a number long: 0.00015 is as short as 0.15.
    has_few_digits = abs(value) * 10**places < 1000 and abs(value) * 10**_PLAIN_ZEROS >= 1
    if places > 4 and not has_few_digits:
        return None
    return f"-{decimal_text(-value)}" if value < 0 else decimal_text(value)


def square_root(value: Fraction) -> str:
    root = WIDE.sqrt(approximate(value))
    if bits_in(value) < _LEADING_BITS and Fraction(root) ** 2 == value:
        return as_decimal(Fraction(root))
    return rounded(root)


def outcome_labels(values: Sequence[Exact], longest: int = LONGEST) -> list[str]:
    """Name ascending outcomes so that no two look alike.

    Where rounding would hide what tells them apart, they are counted from the first (`min+3`) or
    from the rounded number (`2e400+3`), or failing that numbered (`1e400 (2 of 6)`).
    """
    labels = _labels(values, longest)
    if len(set(labels)) == len(labels):
        return equally_fine(labels, values, longest)
    steps = _labels([value - values[0] for value in values[1:]], longest)
    if len(set(steps)) == len(steps):
        return ["min", *(f"min+{step}" for step in steps)]
    if max(map(bits_in, values)) <= _QUICK_BITS:
        sums = [_with_rest(*each, longest) for each in zip(labels, values, strict=True)]
        if len(set(sums)) == len(sums):
            return sums
    return [
        f"{label} ({labels[: place + 1].count(label)} of {alike})"
        if (alike := labels.count(label)) > 1
        else label
        for place, label in enumerate(labels)
    ]


def equally_fine(texts: list[str], values: Sequence[Exact], longest: int = LONGEST) -> list[str]:
    """Return `0.25`, `0.50` and `1.00` for a column of exact decimals, and any other as it is."""
    places = max((len(text.partition(".")[2]) for text in texts), default=0)
    if not places or texts != list(map(_short_decimal, values)):
        return texts
    padded = [f"{Decimal(text):.{places}f}" for text in texts]
    return padded if max(map(len, padded)) <= longest else texts


def _labels(values: Sequence[Exact], longest: int) -> list[str]:
    return [
        text if len(text) <= longest else scientific(approximate(value), 4)
        for text, value in zip(as_outcomes(values), values, strict=True)
    ]


def _with_rest(label: str, value: Exact, longest: int) -> str:
    """Add to a label what its rounding left out."""
    rest = value - Fraction(label)
    return f"{label}{'+' * (rest > 0)}{_labels([rest], longest)[0]}" if rest else label


def sure_digits(value: Decimal, slack: Decimal | float, most: int = WIDE.prec) -> int:
    """Count the leading digits of a value above 0 that an error of `slack` leaves standing."""
    if not slack:
        return most
    return max(min(value.adjusted() - (2 * Decimal(slack)).adjusted(), most), 0)


def percent(part: int, whole: int, slack: float = 0) -> str:
    """Write a chance. Only the impossible is 0%, and only the certain is 100%.

    `slack` is the most by which the chance can be off, so nothing smaller is claimed.
    """
    chance = part / whole
    if isinstance(slack, SamplingError):
        return estimated_percent(chance, slack)
    digits = (sure_digits(Decimal(chance), slack, 2) if chance else 0) if slack else 2
    if not digits:
        return f"<{percent_above(chance + slack)}"
    if part in (0, whole) and not slack:
        return "100%" if part else "0%"
    if chance > 0.9999:
        return ">99.99%"
    if chance >= 0.0001:
        return f"{100 * chance:.2f}%"
    if chance >= 0.000001:
        return f"{100 * chance:.4f}%"
    tiny = 100 * chance if chance > _SMALLEST_FLOAT else approximate(100 * part, whole)
    return f"{scientific(tiny, digits)}%"


def percent_above(chance: float) -> str:
    """Write the first power of ten above a tiny chance."""
    return f"1e{Decimal(100 * chance).adjusted() + 1}%"


def as_percent(chance: Exact, slack: float = 0) -> str:
    """Return `16.67%`: never 0% or 100% unless it is. `slack` is how far off it can be."""
    return percent(chance.numerator, chance.denominator, slack)


def as_fraction(chance: Fraction, slack: float = 0) -> str:
    """Write `51/100`, or a decimal if the fraction is huge or rests on a cut tail."""
    if not slack and (text := in_full(chance, 2 * LONGEST)):
        return text
    if (miss := approximate(chance.denominator - chance.numerator, chance.denominator)) < 1e-6:
        return f"1 - {scientific(miss, sure_digits(miss, slack, 6) or 1)}"
    value = approximate(chance)
    digits = sure_digits(value, slack, 6) or 1
    return scientific(value, digits) if value < 1e-6 else f"{value:.10f}"


def one_in(chance: Fraction, slack: float = 0) -> str:
    """Write `1 in 20`, for a chance well above its `slack`."""
    times = approximate(chance.denominator, chance.numerator)
    # An error in a chance moves its inverse by that error times the inverse squared.
    error = Decimal(slack) * times**2 if slack else 0
    if times.adjusted() >= (digits := sure_digits(times, error, _PLAIN_DIGITS)):
        return f"1 in {scientific(times, min(digits, 3) or 1)}"
    return f"1 in {times:,.0f}" if chance.numerator == 1 or times >= 100 else f"1 in {times:.2f}"
