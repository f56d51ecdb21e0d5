"""Rolls side by side: their figures, their curves, and how each two fare."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import nlargest
from typing import cast

from diceexpr._numbers import Exact
from diceexpr._results.comparison import Pair
from diceexpr._results.distribution import Distribution
from diceexpr._views.blocks import Block, Histogram, Sentences, Table, table_of
from diceexpr._views.layout.cells import MISSING, Cell, chance
from diceexpr._views.layout.curve import Curve, heading, slack_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import chance_cells, is_test, mean_cell, span_text, table_figures
from diceexpr._views.layout.figures import as_outcome, as_percent
from diceexpr._views.results.moments import moment_fields
from diceexpr._views.results.sides import SidesView, as_far_as, points
from diceexpr._views.view import Fields, Style, error_bound, sample_fields

_MOST_LEADS = 4
_MOST_IN_WORDS = 4  # Five rolls make ten pairs, and nobody reads thirty sentences.
# Means from cut tables are this close to the truth or closer, so a smaller lead is a tie.
_CUT_MEAN_ERROR = Fraction(1, 10**9)


class ComparisonView(SidesView):
    @property
    def _tables(self) -> Sequence[Distribution]:
        return cast(Sequence[Distribution], self.found.result)

    def table_fields(self, table: Distribution) -> Fields:
        cut: Fields = {"truncated": error_bound(table)}
        return moment_fields(table.moments) | cut | sample_fields(table)

    def takes_view(self, *, swept: bool) -> bool:
        return not swept and not all(map(is_test, self._tables))

    def blocks(self, style: Style) -> Iterator[Block]:
        tables, names, view = self._tables, self.names, style.view or "at-least"
        curves = [Curve(table) for table in tables]
        are_tests = all(map(is_test, tables))
        yield from self.sweep_heading()
        figures = [chance_cells(c.table) if are_tests else table_figures(c) for c in curves]
        headings = [each for each in figures[0] if all(each in other for other in figures)]
        rows = [
            [n, *(row[each] for each in headings)] for n, row in zip(names, figures, strict=True)
        ]
        yield table_of(["", *headings], rows)
        if not are_tests:
            yield Histogram(
                ["outcome" if view == "exactly" else heading(view), *names], curves, view
            )
        if len(tables) > 2:
            yield self._who_beats_whom()
        for pair in self.found.pairs if len(tables) <= _MOST_IN_WORDS else ():
            yield Sentences(list(_sentences(pair, names, tables)))

    def _who_beats_whom(self) -> Table:
        tables = self._tables
        rows: list[list[Cell]] = [[name, *[""] * len(tables)] for name in self.names]
        for pair in self.found.pairs:
            slack = slack_of(tables[pair.first], tables[pair.second])
            rows[pair.first][1 + pair.second] = chance(pair.beats or 0, slack=slack)
            rows[pair.second][1 + pair.first] = chance(pair.loses or 0, slack=slack)
        return table_of(["", *self.names], rows, "Chance that the row beats the column", grid=True)

    def digest(self) -> Digest:
        tables, names, caveats = self._tables, self.names, self.caveats()
        figures: list[Cell]
        scores: list[Fraction | None]
        if are_tests := all(map(is_test, tables)):
            scores = [table.probability(1) for table in tables]
            figures = [chance(table.probability(1), slack=slack_of(table)) for table in tables]
            margin = sum(table.truncated for table in tables)
        else:
            scores = [table.mean for table in tables]
            figures = [mean_cell(table.moments) for table in tables]
            margin = 0 if all(table.moments.exact for table in tables) else _CUT_MEAN_ERROR
            caveats.insert(0, "The figures are means, and the better roll has the higher one.")
        if is_estimate := bool(tables[0].samples):
            margin = Fraction(sum(nlargest(2, (table.moments.margin or 0 for table in tables))))
        cells = dict(zip(names, figures, strict=True))
        verdict = "better roll" if "better" in cells else "better"
        cells[verdict] = _best(names, scores, margin, "too close" if is_estimate else "tie")
        named = zip(self.chart_names(), scores, strict=True)
        lines = {name: score for name, score in named if score is not None}
        return Digest(cells, lines, "chance" if are_tests else "mean", caveats)


def _best(names: Sequence[str], scores: Sequence[Fraction | None], margin: Exact, even: str) -> str:
    known = {name: score for name, score in zip(names, scores, strict=True) if score is not None}
    if len(known) < len(names):
        return MISSING
    enough = max(known.values()) - margin
    best = [name for name, score in known.items() if score >= enough]
    return even if len(best) == len(names) else ", ".join(best)


def _sentences(pair: Pair, names: Sequence[str], tables: Sequence[Distribution]) -> Iterator[str]:
    both = tables[pair.first], tables[pair.second]
    slack = slack_of(*both)
    beats, ties, loses = (
        as_percent(each or 0, slack) for each in (pair.beats, pair.ties, pair.loses)
    )
    first, second = names[pair.first], names[pair.second]
    yield f"{first} against {second}: beats {beats}, ties {ties}, loses {loses}."
    if not pair.leads or pair.gap_at is None or pair.gap_leader is None:
        yield "Their odds are the same" + (f", {as_far_as(slack)}." if slack else ".")
    elif all(map(is_test, both)):
        yield f"{names[pair.gap_leader]} is the more likely, by {points(pair.gap, slack)}."
    else:
        yield (
            f"Largest gap: {names[pair.gap_leader]} is {points(pair.gap, slack)} more likely"
            f" to reach {as_outcome(pair.gap_at)}."
        )
        yield _crossings(pair, names, tables)
        yield from _past_the_cut(pair, names, tables)


def _crossings(pair: Pair, names: Sequence[str], tables: Sequence[Distribution]) -> str:
    slack = slack_of(tables[pair.first], tables[pair.second])
    subject = f"{as_far_as(slack).capitalize()}, the curves" if slack else "The curves"
    last = pair.leads[-1]
    if not pair.crossings:
        if slack:
            return f"{subject} do not cross: {names[last.leader]} leads."
        return f"{subject} never cross: {names[last.leader]} is never behind."
    ceiling = tables[_trailer(pair)].moments.max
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
    trailer, ceiling = _trailer(pair), tables[pair.leads[-1].leader].moments.max
    if ceiling is not None and _is_endless(tables[trailer]):
        yield f"But only {names[trailer]} can roll above {as_outcome(ceiling)}."


def _trailer(pair: Pair) -> int:
    """Return the table that is behind where the comparison ends."""
    return pair.second if pair.leads[-1].leader == pair.first else pair.first


def _is_endless(table: Distribution) -> bool:
    return table.moments.max is None and table.moments.bounds_exact
