"""What is worth saying about a roll, in words that every display shares."""

from decimal import Decimal
from fractions import Fraction

from diceexpr._numbers import Exact
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcome, Outcomes
from diceexpr._tree import Dice
from diceexpr._tree.verdicts import asks_yes_or_no
from diceexpr._views.layout import cells
from diceexpr._views.layout.cells import Cell
from diceexpr._views.layout.curve import Curve, slack_of
from diceexpr._views.layout.figures import (
    WIDE,
    approximate,
    as_fraction,
    as_outcome,
    as_outcomes,
    as_percent,
    in_full,
    one_in,
    percent_above,
    square_root,
    sure_digits,
)
from diceexpr._views.layout.margins import roughly, with_margin

_OUTSIDE_MIDDLE = Fraction(1, 20)
_SHORT_FRACTION = 13
_COARSE = 10  # With a margin this wide, the last digits of a median mean nothing.


def is_test(table: Distribution) -> bool:
    """Say whether the roll answers yes or no, so that one chance tells all."""
    return table.counts.keys() <= {0, 1} and asks_yes_or_no(table._expression)


def word_label(word: str) -> str:
    return word if word.strip() else f'"{word}"'


def outcome_label(outcome: Outcome | Exact) -> str:
    if isinstance(outcome, tuple):
        return ", ".join(map(outcome_label, outcome))
    return word_label(outcome) if isinstance(outcome, str) else as_outcome(outcome)


def headline_figures(curve: Curve) -> list[tuple[str, Cell]]:
    """Return the figures that stand above a table. One that explains itself has no label."""
    if is_test(curve.table) and curve.table.samples:
        return list(chance_cells(curve.table).items())
    if is_test(curve.table):
        chance, *other_forms = chance_figures(curve.table).values()
        return [("chance", chance), *(("", form) for form in other_forms if form)]
    return list(table_figures(curve).items())


def mean_cell(moments: Moments) -> Cell:
    if moments.mean is None:
        return cells.MISSING
    mean = cells.number(moments.mean)
    if moments.margin:
        return cells.Number(mean.value, with_margin(mean.value, moments.margin), is_estimate=True)
    return mean if moments.exact else mean._replace(exact=None)


def mean_point(moments: Moments, name: str = "") -> dict[str, Exact]:
    """Return what a chart plots of a mean, by the name of its line."""
    return {} if moments.mean is None else {name: moments.mean}


def deviation_cell(moments: Moments) -> Cell:
    if moments.variance is None:
        return cells.MISSING
    root = approximate(moments.variance).sqrt(WIDE)
    if moments.margin:
        return cells.Number(root, roughly(root, moments.margin), is_estimate=True)
    return cells.Number(root, square_root(moments.variance))


def moment_figures(moments: Moments) -> dict[str, Cell]:
    return {
        "mean": mean_cell(moments),
        "std dev": deviation_cell(moments),
        "range": range_text(moments),
    }


def table_figures(curve: Curve) -> dict[str, Cell]:
    if curve.table.samples:
        return _estimated_figures(curve)
    median = curve.median()
    return moment_figures(curve.table.moments) | {
        "median": cells.number(median, as_outcome(median)),
        "middle 90%": span_text(*curve.middle(_OUTSIDE_MIDDLE)),
    }


def _estimated_figures(curve: Curve) -> dict[str, Cell]:
    table, margin = curve.table, curve.table.moments.margin or 0

    def quantile(value: Exact) -> str:
        return roughly(approximate(value), margin) if margin >= _COARSE else as_outcome(value)

    return {
        "mean": mean_cell(table.moments),
        "std dev": deviation_cell(table.moments),
        "seen": span_text(table.min, table.max),
        "median": quantile(curve.median()),
        "middle 90%": " to ".join(dict.fromkeys(map(quantile, curve.middle(_OUTSIDE_MIDDLE)))),
        "rolls": f"{table.total:,}",
    }


def chance_cells(table: Distribution) -> dict[str, Cell]:
    """Return the chance that a test passes as a row of a table. Its fraction must be short."""
    chance, slack = table.probability(1), slack_of(table)
    row: dict[str, Cell] = {"chance": cells.chance(chance, slack=slack)}
    if table.samples:
        return row | {"rolls": f"{table.samples:,}"}
    if not slack and in_full(chance, _SHORT_FRACTION):
        row["fraction"] = f"{chance.numerator}/{chance.denominator}"
    row["1 in"] = ""
    if chance and sure_digits(approximate(chance), slack):
        times = approximate(chance.denominator, chance.numerator)
        text = one_in(chance, slack).removeprefix("1 in ").replace(",", "")
        is_rough = Decimal(slack) * times * times > Decimal("0.005") if slack else False
        row["1 in"] = text if is_rough else cells.Number(times, text)
    return row


def chance_figures(table: Distribution) -> dict[str, str]:
    """Give the chance that a test passes in each form that says something."""
    chance, slack = table.probability(1), slack_of(table)
    figures = {"chance": as_percent(chance, slack), "fraction": "", "odds": ""}
    rarer = min(chance, 1 - chance)
    if rarer and sure_digits(approximate(rarer), slack):
        # "1 in 1.00" would pass off a near certainty as certain.
        odds = f"fails {one_in(rarer, slack)}" if chance > 0.99 else one_in(chance, slack)
        figures |= {"fraction": as_fraction(chance, slack), "odds": odds}
    elif not slack:
        figures |= {"fraction": f"{chance}/1", "odds": "always" if chance else "never"}
    return figures


def span_text(low: Exact, high: Exact) -> str:
    start, end = as_outcomes([low, high])
    if low == high:
        return start
    return f"{start} to {end}" if start != end else f"{start} to {end}+{as_outcome(high - low)}"


def range_text(moments: Moments) -> str:
    low, high = moments.min, moments.max
    if low is None and high is None and not moments.bounds_exact:
        return cells.MISSING
    if low is None:
        return "unbounded" if high is None else f"{as_outcome(high)} or less"
    if high is None:
        return f"{as_outcome(low)} or more"
    return span_text(low, high)


def moment_caveats(moments: Moments) -> list[str]:
    caveats = []
    if moments.why_missing:
        caveats.append(moments.why_missing)
    elif not moments.exact:
        caveats.append("The mean and standard deviation rest on rounded odds or a cut tail.")
    if not moments.bounds_exact and (moments.min, moments.max) != (None, None):
        caveats.append("The range is an outer bound: its ends may be out of reach.")
    return caveats


def table_caveats(table: Distribution | Outcomes) -> list[str]:
    if not (slack := slack_of(table)):
        return []
    if table.samples:
        return _estimate_caveats(table)
    error = percent_above(slack)
    roll = table._expression if isinstance(table, Distribution) else None
    is_rounded = isinstance(roll, Dice) and roll.rounding
    cause = "The odds were rounded" if is_rounded else "An endless tail was cut"
    cut = f"{cause}: no chance is off by as much as {error}."
    if isinstance(table, Outcomes) or is_test(table):
        return [cut]
    return [cut, *moment_caveats(table.moments)]


def _estimate_caveats(table: Distribution | Outcomes) -> list[str]:
    marked = "This is an estimate, from random rolls. Each ± is a margin of error, at 95%."
    if isinstance(table, Distribution) and is_test(table):
        return [marked]
    most = as_percent(Fraction(0), slack_of(table))  # All of them together may be far likelier.
    unseen = f"Any one result that never came up has a chance of {most}."
    missing = table.moments.why_missing if isinstance(table, Distribution) else ""
    return [marked, unseen, *filter(None, [missing])]
