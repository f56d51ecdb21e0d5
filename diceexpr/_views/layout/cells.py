"""The cells of a table, and writing those of a column with one number of decimals."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from diceexpr._numbers import Exact, bits_in, exact_text
from diceexpr._views.layout.figures import approximate, as_decimal, percent
from diceexpr._views.layout.margins import SamplingError

MISSING = "n/a"
_READABLE_BITS = 140
_QUICK_BITS = 2000
_MOST_PLACES = 6
_FIGURE = re.compile(
    r"([<>]=?|under |over )?[-+]?[0-9][-+0-9e.,/%]*"
    r"( to \S+| points?| ±\S+| or more| or less|–\d+)?|min(\+\S+)?"
    rf"|{MISSING}|any|total|"
)


class Number(NamedTuple):
    """A number, and its text when it stands alone."""

    value: Decimal
    text: str
    exact: Exact | None = None
    """None if it is not known, or is too long to be worth reading."""
    is_estimate: bool = False
    """If so, its text has all the digits that it bears, and no column adds any."""


class Chance(NamedTuple):
    """A chance, and its text when it stands alone."""

    value: float
    text: str
    ways: tuple[int, int] | None = None
    """Its part and its whole, if it is exact. Few displays want them cancelled."""
    is_estimate: bool = False

    @property
    def exact(self) -> Exact | None:
        return self.ways and _if_short(Fraction(*self.ways))


Cell = str | Number | Chance


def number(value: Exact, text: str | None = None) -> Number:
    return Number(approximate(value), text or as_decimal(value), _if_short(value))


def chance(part: Exact, whole: int = 1, slack: float = 0) -> Chance:
    """Return `part / whole`, which can be off by `slack`."""
    if not isinstance(part, int):
        part, whole = part.numerator, part.denominator * whole
    is_quick = not slack and whole.bit_length() < _QUICK_BITS
    ways = (part, whole) if is_quick else None
    return Chance(part / whole, percent(part, whole, slack), ways, isinstance(slack, SamplingError))


def _if_short(value: Exact) -> Exact | None:
    return value if bits_in(value) <= _READABLE_BITS else None


def exactly(cell: Cell, otherwise: str) -> str:
    return otherwise if isinstance(cell, str) or cell.exact is None else exact_text(cell.exact)


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def number_of(cell: Cell) -> float | None:
    return None if isinstance(cell, str) or not isfinite(cell.value) else float(cell.value)


def are_figures(texts: Iterable[str]) -> bool:
    """Say whether a column belongs against its right edge."""
    return all(map(_FIGURE.fullmatch, texts))


def aligned(cells: Sequence[Cell], percent_places: int = 2) -> list[str]:
    """Return the texts of cells that stand together."""
    places = _places([cell for cell in cells if isinstance(cell, Number)])
    # Where every chance is tiny, rounding them alike would leave nothing to read.
    chances = (cell.value for cell in cells if isinstance(cell, Chance))
    are_tiny = max(chances, default=0) < 10 ** -(percent_places + 2)

    def written(cell: Cell) -> str:
        if isinstance(cell, str) or cell.is_estimate:
            return text_of(cell)
        if isinstance(cell, Number) and places is not None and "e" not in cell.text:
            return _fixed(cell.value, places)
        if isinstance(cell, Chance) and not are_tiny:
            return fixed_percent(cell, percent_places)
        return text_of(cell)

    return list(map(written, cells))


def _places(numbers: Sequence[Number]) -> int | None:
    """Return as many decimals as any number has, up to two or three digits of the largest."""
    plain = [each for each in numbers if "e" not in each.text]
    if not plain:
        return None
    most = max(2 if "/" in each.text else len(each.text.partition(".")[2]) for each in plain)
    return min(most, max(2, 2 - max(abs(each.value) for each in plain).adjusted()))


def _fixed(value: Decimal, places: int) -> str:
    text = f"{value:.{places}f}"
    if value and not Decimal(text):
        return f"{'<' if value > 0 else '>-'}{10**-places:.{places}f}"
    return text


def places_to_show(rarest: float, slack: float) -> int:
    """Return the fewest decimals of a percent, up to six, that show a chance and are sure."""
    places = 2
    while places < _MOST_PLACES and rarest < 10 ** -(places + 2) and slack < 10 ** -(places + 5):
        places += 2
    return places


def fixed_percent(cell: Chance, places: int) -> str:
    """Only the impossible is 0.00%, and only the certain is 100.00%."""
    if cell.is_estimate:
        return cell.text
    share, least = 100 * cell.value, 10**-places
    if cell.text not in ("0%", "100%"):
        if share < least:
            return f"<{least:.{places}f}%"
        if share > 100 - least:
            return f">{100 - least:.{places}f}%"
    return f"{share:.{places}f}%"
