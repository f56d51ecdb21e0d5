"""Rolls side by side: their figures, their curves, and how each two fare."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase

from diceexpr._display.columns import column_lines, labelled_lines
from diceexpr._display.curve import Curve, heading, slack_of
from diceexpr._display.facts import (
    chance_figures,
    is_test,
    name_of,
    span_text,
    table_caveats,
    table_figures,
)
from diceexpr._display.figures import as_outcome, as_percent
from diceexpr._display.histogram import histogram_lines
from diceexpr._display.screen import Screen, cells, shortened, wrapped
from diceexpr._results.comparison import Comparison, Pair
from diceexpr._results.distribution import Distribution

_ROWS = 22
_LONGEST_NAME = 16
_MOST_LEADS = 4


def comparison_lines(
    comparison: Comparison, screen: Screen, *, view: str = "at-least"
) -> Iterator[str]:
    tables = comparison.tables
    curves = [Curve(table) for table in tables]
    are_tests = all(map(is_test, tables))
    rolls = [screen.legible(name_of(table)) for table in tables]
    names = short_names(rolls)
    yield from legend_lines(rolls, screen)

    figures = [chance_figures(each.table) if are_tests else table_figures(each) for each in curves]
    rows = ([name, *each.values()] for name, each in zip(names, figures, strict=True))
    yield from column_lines(["", *figures[0]], rows, screen)
    if not are_tests:
        yield ""
        header = ["outcome" if view == "exactly" else heading(view), *names]
        yield from histogram_lines(curves, header, screen, view=view, rows=_ROWS)
    for pair in comparison.pairs:
        yield ""
        for sentence in _sentences(pair, names, tables):
            yield from wrapped(sentence, screen.width)
    for caveat in dict.fromkeys(caveat for table in tables for caveat in table_caveats(table)):
        yield from screen.note(caveat)


def short_names(rolls: Sequence[str]) -> list[str]:
    """Let rolls stand for themselves if all are short and distinct, or else give them letters."""
    if len(set(rolls)) == len(rolls) and all(0 < cells(roll) <= _LONGEST_NAME for roll in rolls):
        return list(rolls)
    return [letter(place) for place in range(len(rolls))]


def letter(place: int) -> str:
    lap, index = divmod(place, len(ascii_uppercase))
    return f"{ascii_uppercase[index]}{lap or ''}"


def legend_lines(rolls: Sequence[str], screen: Screen) -> Iterator[str]:
    """Say what the letters stand for, if there are any."""
    names = short_names(rolls)
    if any(rolls) and names != list(rolls):
        texts = (shortened(roll, 2 * screen.width) for roll in rolls)
        yield from labelled_lines(list(zip(names, texts, strict=True)), screen)
        yield ""


def _sentences(pair: Pair, names: Sequence[str], tables: Sequence[Distribution]) -> Iterator[str]:
    both = tables[pair.first], tables[pair.second]
    slack = slack_of(*both)
    beats, ties, loses = (as_percent(each, slack) for each in (pair.beats, pair.ties, pair.loses))
    first, second = names[pair.first], names[pair.second]
    yield f"{first} against {second}: beats {beats}, ties {ties}, loses {loses}."
    if not pair.leads or pair.gap_at is None or pair.gap_leader is None:
        yield "Their odds are the same" + (", as far as the cut tables show." if slack else ".")
    elif all(map(is_test, both)):
        yield f"{names[pair.gap_leader]} is the more likely, by {_points(pair.gap, slack)}."
    else:
        yield (
            f"Largest gap: {names[pair.gap_leader]} is {_points(pair.gap, slack)} more likely"
            f" to reach {as_outcome(pair.gap_at)}."
        )
        yield _crossings(pair, names, tables)
        yield from _past_the_cut(pair, names, tables)


def _points(gap: Fraction, slack: float) -> str:
    return f"{as_percent(gap, slack).removesuffix('%')} points"


def _crossings(pair: Pair, names: Sequence[str], tables: Sequence[Distribution]) -> str:
    is_cut = slack_of(tables[pair.first], tables[pair.second]) > 0
    subject = "As far as the cut tables show, the curves" if is_cut else "The curves"
    last = pair.leads[-1]
    if not pair.crossings:
        if is_cut:
            return f"{subject} do not cross: {names[last.leader]} leads."
        return f"{subject} never cross: {names[last.leader]} is never behind."
    ceiling = tables[_trailer(pair)]._moments.max
    stays_ahead = _is_endless(tables[last.leader]) and ceiling is not None and ceiling <= last.high
    times = "once" if len(pair.crossings) == 1 else f"{len(pair.crossings):,} times"
    leads: list[str] = []
    for lead in pair.leads[:_MOST_LEADS]:
        is_endless = lead is last and stays_ahead
        targets = f"{as_outcome(lead.low)} and up" if is_endless else span_text(lead.low, lead.high)
        leads.append(f"{names[lead.leader]} {'for' if leads else 'leads for'} {targets}")
    ending = ", and so on." if len(pair.leads) > _MOST_LEADS else "."
    return f"{subject} cross {times}: {', '.join(leads)}{ending}"


def _past_the_cut(
    pair: Pair, names: Sequence[str], tables: Sequence[Distribution]
) -> Iterator[str]:
    """Tell of a last change of lead that the tables miss, but that the true ranges prove."""
    trailer, ceiling = _trailer(pair), tables[pair.leads[-1].leader]._moments.max
    if ceiling is not None and _is_endless(tables[trailer]):
        yield f"But only {names[trailer]} can roll above {as_outcome(ceiling)}."


def _trailer(pair: Pair) -> int:
    """Return the table that is behind where the comparison ends."""
    return pair.second if pair.leads[-1].leader == pair.first else pair.first


def _is_endless(table: Distribution) -> bool:
    return table._moments.max is None and table._moments.bounds_exact
