"""Rolls that give words, side by side. Words have no order, so neither roll beats the other."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from diceexpr._numbers import exact_text, ratio
from diceexpr._results.comparison import explained_gap
from diceexpr._results.outcomes import Outcome, Outcomes
from diceexpr._views.blocks import Block, Sentences, bars_of
from diceexpr._views.layout.cells import Chance, chance
from diceexpr._views.layout.curve import slack_of
from diceexpr._views.layout.digest import Digest, merged_order
from diceexpr._views.layout.facts import outcome_label
from diceexpr._views.results.sides import SidesView, as_far_as, points
from diceexpr._views.results.words import outcome_value, table_fields, unlisted
from diceexpr._views.view import Fields, Style


class _Pair(NamedTuple):
    first: int
    second: int
    ties: Fraction
    gap: Fraction
    """The most by which their chances of any one outcome differ; 0 if cut tails explain it."""
    gap_at: Outcome | None
    gap_leader: int | None


class WordComparisonView(SidesView):
    @cached_property
    def _tables(self) -> list[Outcomes]:
        return [table for table in self.found.result if isinstance(table, Outcomes)]

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        return merged_order(table.counts for table in self._tables)

    def _pairs(self) -> Iterator[_Pair]:
        for (first, a), (second, b) in combinations(enumerate(self._tables), 2):
            ways = [(a.counts.get(each, 0), b.counts.get(each, 0)) for each in self._outcomes]
            whole = a.total * b.total
            ties = ratio(sum(x * y for x, y in ways), whole)
            leads = [x * b.total - y * a.total for x, y in ways]
            lead = max(leads, key=abs)
            if (gap := ratio(abs(lead), whole)) > explained_gap(a, b):
                at = self._outcomes[leads.index(lead)]
                yield _Pair(first, second, ties, gap, at, first if lead > 0 else second)
            else:
                yield _Pair(first, second, ties, Fraction(0), None, None)

    def _chances(self, table: Outcomes) -> list[Chance]:
        slack = slack_of(table)
        return [chance(table.counts.get(each, 0), table.total, slack) for each in self._outcomes]

    def fields(self) -> Fields:
        sides = [self.side_fields(n) | table_fields(table) for n, table in enumerate(self._tables)]
        return {"expressions": sides, "pairs": map(self._pair_fields, self._pairs())}

    def _pair_fields(self, pair: _Pair) -> Fields:
        at = None if pair.gap_at is None else outcome_value(pair.gap_at, self._tables[0].fields)
        return {
            "first": pair.first,
            "second": pair.second,
            "beats": None,
            "ties": exact_text(pair.ties),
            "loses": None,
            "gap": exact_text(pair.gap),
            "gap_at": at,
            "gap_leader": pair.gap_leader,
            "crossings": [],
        }

    def rows(self) -> Iterator[Fields]:
        for pair in self._pairs():
            inputs, titles = self.side_columns(pair.first, pair.second)
            leader = None if pair.gap_leader is None else self.found.sides[pair.gap_leader].input
            figures: Fields = {
                "ties": float(pair.ties),
                "gap": float(pair.gap),
                "gap_at": None if pair.gap_at is None else outcome_label(pair.gap_at),
                "gap_leader": leader,
                "crossings": None,
            }
            means: Fields = dict.fromkeys(["first_mean", "second_mean"])
            yield inputs | means | self._pair_fields(pair) | inputs | figures | titles

    def blocks(self, style: Style) -> Iterator[Block]:
        yield from self.sweep_heading()
        header = [", ".join(self._tables[0].fields) or "outcome", *self.names]
        labels = list(map(outcome_label, self._outcomes))
        yield bars_of(header, labels, map(self._chances, self._tables))
        yield Sentences(list(map(self._sentence, self._pairs())))

    def _sentence(self, pair: _Pair) -> str:
        first, second = self.names[pair.first], self.names[pair.second]
        slack = slack_of(self._tables[pair.first], self._tables[pair.second])
        if pair.gap_at is None or pair.gap_leader is None:
            doubt = f", {as_far_as(slack)}" if slack else ""
            return f"{first} and {second} have the same odds{doubt}."
        leader, other = (first, second) if pair.gap_leader == pair.first else (second, first)
        gap = points(pair.gap, slack)
        outcome = f'"{pair.gap_at}"' if isinstance(pair.gap_at, str) else outcome_label(pair.gap_at)
        return f"Largest gap: {leader} is {gap} more likely than {other} to give {outcome}."

    def digest(self) -> Digest:
        columns = zip(*map(self._chances, self._tables), strict=True)
        cells = {
            f"{outcome_label(outcome)} ({name})": share
            for outcome, shares in zip(self._outcomes, columns, strict=True)
            for name, share in zip(self.names, shares, strict=True)
        }
        lines = {heading: Fraction(share.value) for heading, share in cells.items()}
        absent = unlisted(min(self._tables, key=lambda table: table.total))
        return Digest(cells, lines, "chance", self.caveats(), lists_words=True, unlisted=absent)
