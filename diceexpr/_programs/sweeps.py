"""The values of a sweep: `12..20`, `4, 6, 8`, or a mix of both."""

import re
from collections.abc import Sequence
from fractions import Fraction

from diceexpr._errors import AmbiguousError, DiceSyntaxError, DiceValueError
from diceexpr._limits import Limits, exceeded
from diceexpr._numbers import Exact, simplest
from diceexpr._text import abridged, printable
from diceexpr._tree.expr import is_name

UNITS_PER_SETTING = 300
DIGITS = "[0-9]{1,600}"  # Python may refuse to read a longer number.
_RANGE = rf"([-+]?{DIGITS})\s*\.\.\s*([-+]?{DIGITS})"
NUMBER = rf"[-+]?{DIGITS}(?:\.{DIGITS}|/(?!0){DIGITS})?"
GROUPED = r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,2}"
# No list has a value such as 000 or 050, so there a comma parts thousands.
HAS_THOUSANDS = re.compile(r"[0-9],0[0-9]{2}(?![0-9])")
_WHOLE_GROUPED = re.compile(rf"(?<![0-9])(?<![0-9][,.]){GROUPED}(?![0-9]|,[0-9])")


def read_sweep(name: str, text: str, limits: Limits) -> tuple[str, Sequence[Exact]]:
    """Return a name and its values, each once, in the order given."""
    if not is_name(name.lower()):
        raise DiceValueError(f"'{abridged(printable(name))}' cannot be a name in an expression.")
    values: list[Exact] = []
    for item in map(str.strip, _without_thousands(text.replace("−", "-")).split(",")):
        if ends := re.fullmatch(_RANGE, item):
            first, last = int(ends[1]), int(ends[2])
            if first > last:
                raise DiceValueError(
                    f"The range {first}..{last} is reversed. Write {last}..{first}."
                )
            if (len(values) + last - first + 1) * UNITS_PER_SETTING > limits.work:
                excess = exceeded(limits, "work")
                raise excess._reworded(f"The sweep has too many values. {excess.message}")
            values += range(first, last + 1)
        elif re.fullmatch(NUMBER, item):
            values.append(simplest(Fraction(item)))
        else:
            found = abridged(printable(item))
            raise DiceSyntaxError(f"Expected values such as 10..20 or 4,6,8, but found '{found}'.")
    return name.lower(), list(dict.fromkeys(values))


def _without_thousands(text: str) -> str:
    if not HAS_THOUSANDS.search(text):
        return text
    plain = _WHOLE_GROUPED.sub(lambda number: number[0].replace(",", ""), text)
    if HAS_THOUSANDS.search(plain):
        raise AmbiguousError(
            f"In '{abridged(printable(text))}' a comma could part values or thousands."
            " Write thousands without one, as in 500,1000."
        )
    return plain
