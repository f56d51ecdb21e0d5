"""Weights as people type them: `3`, `12.5%`, `1/6`, `1 in 6`, `33⅓%`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple
from unicodedata import numeric

import diceexpr as dx
from diceexpr_plugins._rules.arithmetic import operation_units

_THOUSANDS = "[,'\u2019\xa0\u2009\u202f]"
_DECIMAL = rf"(?:[0-9]{{1,3}}(?:{_THOUSANDS}[0-9]{{3}})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
_PERCENT = r"\s*(?:%|per ?cent)"
# Only before a percent sign can `33 1/3` be told from a name that ends in 33.
WEIGHT = (
    rf"(?P<sign>[-−–+])?(?:(?:(?P<whole>[0-9]+)\s+(?=[0-9]+/[0-9]+{_PERCENT}))?"
    rf"(?P<above>{_DECIMAL})(?:\s*(?:/|in|out of)\s*(?P<below>{_DECIMAL}))?(?P<part>[¼-¾⅐-⅞])?"
    rf"|(?P<alone>[¼-¾⅐-⅞]))(?P<percent>{_PERCENT})?"
)
_LARGEST_GLYPH_DENOMINATOR = 10


class Weight(NamedTuple):
    """A count, or a chance. `value` is as typed, so 25 for 25%; it is None for a division by 0."""

    value: Fraction | None
    is_percent: bool
    is_ratio: bool

    @property
    def is_chance(self) -> bool:
        return self.is_percent or self.is_ratio

    @classmethod
    def of(cls, found: re.Match[str]) -> "Weight":
        """Return the weight in a match of `WEIGHT`."""
        glyph = found["part"] or found["alone"]
        whole, above, below = (
            Fraction(re.sub(_THOUSANDS, "", found[group] or default))
            for group, default in (("whole", "0"), ("above", "0"), ("below", "1"))
        )
        part = Fraction(numeric(glyph) if glyph else 0).limit_denominator(
            _LARGEST_GLYPH_DENOMINATOR
        )
        sign = 1 if found["sign"] in (None, "+") else -1
        value = sign * (whole + above / below + part) if below else None
        return cls(value, bool(found["percent"]), bool(glyph or found["below"]))


def whole_weights(weights: Sequence[Weight], engine: dx.Engine) -> tuple[list[int], list[str]]:
    """Return the least whole numbers in the same proportions, and a note if they were scaled."""
    has_percent = any(weight.is_percent for weight in weights)
    values, lacks_sign = [], False
    for weight in weights:
        assert weight.value is not None
        is_bare = has_percent and not weight.is_percent and weight.value >= 1
        values.append(weight.value / 100 if weight.is_percent or is_bare else weight.value)
        lacks_sign |= is_bare
    scale = _common_denominator(values, engine)
    whole = [value.numerator * (scale // value.denominator) for value in values]
    total, notes = Fraction(sum(whole), scale), []
    if total != 1 and lacks_sign:
        raise dx.AmbiguousError(
            "Some weights are percentages and some are counts. Give every row a %, or none."
        )
    if total != 1 and (has_percent or all(value < 1 for value in values)):
        found = f"{float(100 * total):.12g}%" if total < 10**100 else "far more"
        kind = "percentages" if has_percent else "fractions"
        notes.append(f"The {kind} add up to {found}, not 100%, so they were scaled to fit.")
    divisor = gcd(*whole)
    return [each // divisor for each in whole], notes


def _common_denominator(values: Sequence[Fraction], engine: dx.Engine) -> int:
    scale = 1
    for value in values:
        scale = lcm(scale, value.denominator)
        bits = scale.bit_length()
        engine.budget.spend(10 + 2 * operation_units("//", bits, bits, whole=True))
    engine.budget.check_table(len(values), scale.bit_length())
    return scale
