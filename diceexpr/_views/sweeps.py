"""One table for an output over many values of its parameters: a list of rows, or a grid."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from diceexpr._answers.answer import Answer, Compared
from diceexpr._answers.questions import Question
from diceexpr._numbers import Exact
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Odds
from diceexpr._results.things import Things
from diceexpr._views.blocks import Block, Figures, Note, Table, Title, table_of
from diceexpr._views.layout.bins import bulk
from diceexpr._views.layout.cells import MISSING, Cell
from diceexpr._views.layout.digest import Digest, merged_order
from diceexpr._views.layout.figures import (
    approximate,
    as_decimal,
    as_outcome,
    as_outcomes,
    equally_fine,
    outcome_labels,
)
from diceexpr._views.layout.margins import roughly
from diceexpr._views.view import Style, View

_ENDINGS = {"exactly": "", "at-least": " or more", "at-most": " or less"}
_TOO_MANY = "There are too many outcomes to give each a column."
_MOST_COLUMNS = 30
_UNSEEN_TAIL = Fraction(1, 10_000)


class Row(NamedTuple):
    setting: Mapping[str, Exact]
    digest: Digest
    error: str = ""


class Sweep:
    """The answers to one question. It lets go of each result once it has its row."""

    def __init__(self, question: Question, view: str | None = None) -> None:
        self.question = question
        self._view = view
        self.heading: Sequence[Block] = ()
        self.caption = ""
        self.notes: Sequence[str] = ()
        self.rows: list[Row] = []
        self._is_estimate = False
        self.sought = ""
        """The parameter whose value is found, if there is a target."""
        self.names = [name for name, values in question.sweeps.items() if len(values) > 1]
        """The parameters that change from row to row, or all of them if none does."""
        self.names = self.names or list(question.sweeps)

    def add(self, view: View[Any]) -> None:
        answer: Answer = view.answer
        if digest := view.digest():
            digest = self._aimed(answer, digest)
            found = view.found.result[0] if isinstance(view.found, Compared) else view.found
            tables = found.values() if isinstance(found, Things) else [found]
            self._is_estimate = any(isinstance(it, Odds) and it.samples for it in tables)
            self.heading = self.heading or view.sweep_heading()
            kept = digest if self._view else digest._replace(curve=None)
            self.rows.append(Row(answer.parameters, kept))
        elif answer.error and not (self.rows and self.rows[-1].setting == answer.parameters):
            self.rows.append(Row(answer.parameters, Digest({}), answer.error.message))

    def _aimed(self, answer: Answer, digest: Digest) -> Digest:
        """Return a row that leads with the value that was found, if there is a target."""
        if not (found := answer.target):
            return digest
        self.sought = found.name
        self.names = [name for name in self.names if name != found.name] or [found.name]
        measure, value = digest.measure, answer.parameters[found.name]
        wanted = (
            f"{as_decimal(100 * found.wanted)}%"
            if measure == "chance"
            else as_outcome(found.wanted)
        )
        self.caption = f"The {found.name} that comes nearest to a {measure} of {wanted}"
        cells = {} if found.name in self.names else {found.name: self._labels(found.name)[value]}
        figures = {f"its {measure}": digest.cells[measure], "off by": _off_by(answer, measure)}
        figures |= {"target": "out of reach"} if found.outside else {}
        return Digest({**cells, **figures}, {"": value}, "value", digest.caveats)

    @property
    def digests(self) -> list[Digest]:
        return [row.digest for row in self.rows if not row.error]

    @property
    def name(self) -> str:
        """What a chart calls it. A table of several outputs has no name."""
        titles = [block for block in self.heading if isinstance(block, Title)]
        name = titles[0].title or titles[0].expression if titles else ""
        return f"estimate of {name or 'each roll'}" if self._is_estimate else name

    @property
    def across(self) -> str:
        """The parameter that a chart has along its foot."""
        return max(self.names, key=lambda name: len(self.question.sweeps[name]))

    @property
    def chief(self) -> str | None:
        """The heading of the one figure that sums up each row, if they all have the same."""
        measures = {each.chief for each in self.digests}
        return measures.pop() if len(measures) == 1 else None

    def viewed(self) -> Sweep:
        """Return it with a column for each outcome, if a view is chosen and they are few."""
        if (view := self._view) is None or self.chief != "mean":
            return self
        curves = [each.curve for each in self.digests if each.curve]
        outcomes = sorted({value for curve in curves for value in curve.values})
        notes = []
        if len(outcomes) > _MOST_COLUMNS or any(curve.table.truncated for curve in curves):
            low, high = bulk(curves, _UNSEEN_TAIL)
            outcomes = [value for value in outcomes if low <= value <= high]
            notes.append("The rarest outcomes, under 0.01% at each end, have no column.")
        if len(curves) < len(self.digests) or len(outcomes) > _MOST_COLUMNS:
            return self._with(self.rows, self.heading, "", [_TOO_MANY])
        labels = dict(zip(outcome_labels(outcomes), outcomes, strict=True))

        def spread(digest: Digest) -> Digest:
            if not (curve := digest.curve):
                return digest
            cells = {label: curve.chance(at, at, view) for label, at in labels.items()}
            points = {label: Fraction(cell.value) for label, cell in cells.items()}
            return Digest(cells, points, "share" if view == "exactly" else "chance", digest.caveats)

        rows = [row._replace(digest=spread(row.digest)) for row in self.rows]
        return self._with(rows, self.heading, f"Chance of each outcome{_ENDINGS[view]}", notes)

    def _with(
        self, rows: list[Row], heading: Sequence[Block], caption: str, notes: Sequence[str]
    ) -> Sweep:
        sweep = Sweep(self.question)
        sweep.rows, sweep.heading, sweep.caption, sweep.notes = rows, heading, caption, notes
        sweep._is_estimate = self._is_estimate
        return sweep

    def blocks(self, style: Style) -> Iterator[Block]:
        yield from self.heading
        if len(self.names) > 1 and (chief := self.chief):
            yield from self._grids(chief)
        else:
            yield self._list(has_errors=not style.has_messages)
        caveats = (caveat for each in self.digests for caveat in each.caveats)
        yield from map(Note, dict.fromkeys([*self.notes, *caveats]))

    def _labels(self, name: str) -> dict[Exact, str]:
        values = self.question.sweeps[name]
        return dict(zip(values, equally_fine(as_outcomes(values), values), strict=True))

    def _grids(self, chief: str) -> Iterator[Table]:
        """Yield a grid of the last two parameters, for each setting of any others."""
        *others, down, across = self.names
        labels = {name: self._labels(name) for name in self.names}

        def at(row: Row, names: Sequence[str]) -> str:
            return ", ".join(f"{name}={labels[name][row.setting[name]]}" for name in names)

        header = [down, *(f"{across}={label}" for label in labels[across].values())]
        for place, rows in groupby(self.rows, lambda row: at(row, others)):
            body: list[list[Cell]] = [
                [labels[down][value], *(row.digest.cells.get(chief, MISSING) for row in line)]
                for value, line in groupby(rows, lambda row: row.setting[down])
            ]
            caption = chief.capitalize() + (f" at {place}" if place else "")
            yield table_of(header, body, caption, grid=True)

    def _list(self, *, has_errors: bool) -> Table:
        headings = merged_order(each.cells for each in self.digests)
        if self.chief:  # A column that some rows could not fill, such as of short fractions, goes.
            headings = [h for h in headings if all(h in each.cells for each in self.digests)]
        labels = {name: self._labels(name) for name in self.names}
        rows = [row for row in self.rows if not (row.error and self.sought)]
        errors = ["error"] if has_errors and any(row.error for row in rows) else []

        def cells(row: Row) -> list[Cell]:
            is_whole = row.digest.measure == "share" or row.digest.lists_words
            absent = row.digest.unlisted if is_whole else ""
            absent = MISSING if row.error and not errors else absent
            return [
                *(labels[name][row.setting[name]] for name in self.names),
                *(row.digest.cells.get(heading, absent) for heading in headings),
                *(row.error for _ in errors),
            ]

        header = [*self.names, *headings, *errors]
        return table_of(header, list(map(cells, rows)), self.caption)


def _off_by(answer: Answer, measure: str) -> str:
    """Write how far an answer is from its target: `+2.5 points`, or `-0.5` for a mean."""
    assert answer.target
    scale = 100 if measure == "chance" else 1
    gap, result = scale * answer.target.off_by, answer.result
    margin = (result if isinstance(result, Moments) else result.moments).margin
    text = roughly(approximate(gap), scale * margin) if margin else as_decimal(gap)
    unit = "" if scale == 1 else " point" if text in ("1", "-1") else " points"
    return f"{'+' * (gap > 0)}{text}{unit}"


def may_share(first: Question, second: Question) -> bool:
    """Say whether two outputs could be columns of one table."""
    are_titled = bool(first.title and second.title)
    return are_titled and len(first.sweeps) == 1 and first.sweeps == second.sweeps


def shared(sweeps: Sequence[Sweep]) -> Iterator[Sweep]:
    """Yield sweeps that `may_share`, joined wherever neighbours have the same chief figure."""
    for chief, group in groupby(sweeps, lambda sweep: sweep.chief):
        alike = list(group)
        titles = [sweep.question.title or "" for sweep in alike]
        if chief and len(alike) == len(set(titles)) > 1:
            yield _joined(dict(zip(titles, alike, strict=True)), chief)
        else:
            yield from alike


def _joined(sweeps: Mapping[str, Sweep], chief: str) -> Sweep:
    first, rows = next(iter(sweeps.values())), []
    for parts in zip(*(sweep.rows for sweep in sweeps.values()), strict=True):
        digests = {title: part.digest for title, part in zip(sweeps, parts, strict=True)}
        digest = Digest(
            {title: each.cells.get(chief, MISSING) for title, each in digests.items()},
            {title: each.points[""] for title, each in digests.items() if each.points},
            first.digests[0].measure,
            [caveat for each in digests.values() for caveat in each.caveats],
        )
        rows.append(Row(parts[0].setting, digest))
    legend = Figures([(title, str(sweep.question.expression)) for title, sweep in sweeps.items()])
    notes = [note for sweep in sweeps.values() for note in sweep.notes]
    return first._with(rows, [legend], chief.capitalize(), notes)
