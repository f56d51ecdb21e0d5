"""Results on one short line, for the Python prompt."""

from itertools import islice

from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._results.shown import shown
from diceexpr._results.strategy import Strategy
from diceexpr._results.things import Things
from diceexpr._text import abridged
from diceexpr._views.layout.cells import MISSING, text_of
from diceexpr._views.layout.curve import slack_of
from diceexpr._views.layout.facts import (
    deviation_cell,
    is_test,
    mean_cell,
    range_text,
    span_text,
)
from diceexpr._views.layout.figures import as_decimal, as_percent, in_full


@shown.register
def _distribution(table: Distribution, *, html: bool = False) -> str:
    if html:
        from diceexpr._answers.evaluations import as_answer
        from diceexpr._views.formats.notebook import html_of
        from diceexpr._views.results import view_of
        from diceexpr._views.view import Style

        return html_of(view_of(as_answer(table)).display(Style()))
    if is_test(table):
        figures = [f"chance {as_percent(table.probability(1), slack_of(table))}"]
    else:
        size = len(table.counts)
        figures = [
            f"mean {text_of(mean_cell(table.moments))}",
            f"std dev {text_of(deviation_cell(table.moments))}",
            f"{size:,} outcome{'s' * (size > 1)} ({span_text(table.min, table.max)})",
        ]
    if table.truncated:
        figures.append("tail cut")
    if table.samples:
        figures.append(f"estimated from {table.samples:,} rolls")
    name = abridged(str(table._expression or ""))
    return f"<Distribution{f' {name}' if name else ''}: {', '.join(figures)}>"


@shown.register
def _outcomes(table: Outcomes) -> str:
    slack = slack_of(table)
    chances = (f"{o!r} {as_percent(table.probability(o), slack)}" for o in islice(table.counts, 20))
    return f"<Outcomes: {abridged(', '.join(chances), 200)}>"


@shown.register
def _things(things: Things) -> str:
    means = (f"{w!r} {text_of(mean_cell(it.moments))}" for w, it in islice(things.items(), 20))
    return f"<Things, on average: {abridged(', '.join(means), 200)}>"


@shown.register
def _moments(moments: Moments) -> str:
    figures = [
        f"{name} {MISSING}"
        if value is None
        else f"{name} {(moments.exact and in_full(value)) or as_decimal(value)}"
        for name, value in (("mean", moments.mean), ("variance", moments.variance))
    ]
    figures.append(f"{'range' if moments.bounds_exact else 'outer bounds'} {range_text(moments)}")
    if not moments.exact:
        figures.append("tail cut")
    return f"<Moments: {', '.join(figures)}>"


@shown.register
def _strategy(strategy: Strategy) -> str:
    size = len(strategy.decisions)
    return f"<Strategy: worth {as_decimal(strategy.worth)}, {size:,} decision{'s' * (size != 1)}>"
