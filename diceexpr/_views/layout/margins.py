"""Figures that were estimated, written with their margins and no more digits than those bear."""

from decimal import ROUND_UP, Decimal

from diceexpr._results.sampling import chance_margin, widest_margin

_PLAIN_PLACES = range(-9, 7)  # A margin outside these powers of ten takes an exponent.
_MOST_DIGITS = 20  # A longer number is cut short, as an exact one is.


class SamplingError(float):
    """A slack that comes of counting so many rolls. Each chance has its own margin, within it."""

    samples: int

    def __new__(cls, samples: int) -> "SamplingError":
        slack = super().__new__(cls, widest_margin(samples))
        slack.samples = samples
        return slack


def roughly(value: Decimal, margin: float) -> str:
    """Write a value down to the first digit of its margin."""
    place = Decimal(margin).adjusted()
    digits = min(value.adjusted() - place, _MOST_DIGITS)
    if place not in _PLAIN_PLACES or digits == _MOST_DIGITS:
        digits = 4 if digits == _MOST_DIGITS else max(digits, 0)
        return f"{value:.{digits}e}".replace("e+", "e") if value else "0"
    units = round(value.scaleb(-place))
    return f"{Decimal(f'{units}e{place}'):f}"


def with_margin(value: Decimal, margin: float) -> str:
    """Write `7.43 ±0.05`."""
    return f"{roughly(value, margin)} ±{roughly(_rounded_up(margin), margin)}"


def estimated_percent(chance: float, slack: SamplingError) -> str:
    """Write `16.7% ±0.8`, or `under 0.04%` for a chance whose margin reaches down to 0."""
    margin = 100 * chance_margin(chance, slack.samples)
    rarer = 100 * min(chance, 1 - chance)
    place = Decimal(100 * slack).adjusted()  # One for all chances, so that a column lines up.
    if rarer <= max(margin, 10.0**place) and rarer + margin < 50:
        bound = _rounded_up(rarer + margin)
        return f"under {bound:f}%" if chance < 0.5 else f"over {100 - bound:f}%"
    places = max(-place, 0)
    return f"{100 * chance:.{places}f}% ±{_rounded_up(margin, -places):f}"


def _rounded_up(number: float, place: int | None = None) -> Decimal:
    """Round up to a power of ten, or else to one digit."""
    exact = Decimal(number)
    return exact.quantize(Decimal(1).scaleb(exact.adjusted() if place is None else place), ROUND_UP)
