"""Exact numbers, to and from text.

Python refuses to convert integers of more than a few thousand digits, and a library must not lift
that limit for the whole process. FLINT has no such limit, and is faster at that size.
"""

from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

Exact = int | Fraction

# Python's limit can be set as low as 640 digits.
_SAFE_DIGITS = 640
_SAFE_BITS = 2100
_QUICK_GCD_BITS = 50_000
_LARGEST_JSON_INTEGER = 2**53  # Past this, a reader that holds numbers as floats rounds them.


def simplest(value: Exact) -> Exact:
    """Return a whole number as an int, so that each value has one form."""
    return value.numerator if value.denominator == 1 else value


def exact(value: Any) -> Exact:
    """Return any number as an int or a Fraction. A float is read as its decimals: 0.1 is 1/10."""
    if type(value) is int:
        return value
    fraction = Fraction(str(value)) if isinstance(value, float) else Fraction(value)
    return simplest(Fraction(int(fraction.numerator), int(fraction.denominator)))  # Not NumPy's.


def bits_in(value: Exact) -> int:
    """Return the size of a number, as `Budget.check_bits` takes it."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def integer_text(value: int) -> str:
    if value.bit_length() < _SAFE_BITS:
        return str(value)
    from flint import fmpz

    return str(fmpz(value))


def exact_text(value: Exact) -> str:
    """Return `140` or `350/3`, however many digits it takes."""
    if value.denominator == 1:
        return integer_text(value.numerator)
    return f"{integer_text(value.numerator)}/{integer_text(value.denominator)}"


def json_number(value: Exact) -> int | str:
    """Return an int if every reader of JSON holds it exactly, or else the number's exact text."""
    is_safe = value.denominator == 1 and abs(value.numerator) <= _LARGEST_JSON_INTEGER
    return value.numerator if is_safe else exact_text(value)


def decimal_places(value: Exact) -> int | None:
    """Return how many decimals write the value in full, or None if they never end."""
    denominator = value.denominator
    twos = (denominator & -denominator).bit_length() - 1
    rest = denominator >> twos
    # Just one power of 5 can have this many bits; 2.321928... is log2(5).
    fives = rest.bit_length() * 10**12 // 2_321_928_094_887
    return max(twos, fives) if 5**fives == rest else None


def decimal_text(value: Exact) -> str:
    """Write a number that is not negative, and whose decimals end, as `12` or `0.29`."""
    if value.denominator == 1 or not (places := decimal_places(value)):
        return exact_text(value)
    digits = integer_text(int(value * 10**places)).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}"


def read_decimal(text: str) -> Exact:
    """Read unsigned ASCII digits with an optional point."""
    whole, _, decimals = text.partition(".")
    digits = whole + decimals
    if len(digits) < _SAFE_DIGITS:
        scaled = int(digits)
    else:
        from flint import fmpz

        scaled = int(fmpz(digits))
    return simplest(Fraction(scaled, 10 ** len(decimals))) if decimals else scaled


def ratio(part: Exact, whole: int) -> Fraction:
    """Return `part / whole`. Python takes quadratic time to cancel; FLINT does not."""
    if whole.bit_length() < _QUICK_GCD_BITS:
        return Fraction(part, whole)
    from flint import fmpq

    cancelled = fmpq(part.numerator, part.denominator * whole)
    return Fraction(_Cancelled(int(cancelled.p), int(cancelled.q)))  # type: ignore[call-overload, no-any-return]


@Rational.register
class _Cancelled(NamedTuple):
    """A fraction in lowest terms, which `Fraction` copies without cancelling it again."""

    numerator: int
    denominator: int
