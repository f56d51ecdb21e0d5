"""The many outputs of a book, a line each."""

from collections.abc import Iterator, Sequence
from typing import Any

from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._text import abridged, printable
from diceexpr._views.blocks import Block, Note, Table, table_of
from diceexpr._views.layout.cells import Cell, text_of
from diceexpr._views.layout.facts import mean_cell, range_text
from diceexpr._views.view import Style, View

_LONGEST_SOURCE = 80


def sheet(views: Sequence[View[Any]], style: Style) -> Iterator[Block]:
    rows = [_row(view) for view in views if view.found is not None]
    if style.is_document:
        yield table_of(["line", "mean", "range", "title", "roll"], rows)
    else:
        # The words go last and are never wrapped, so that grep finds a whole output.
        header = ["line", "mean", "range", "roll"]
        texts = [
            [*map(text_of, row[:3]), ": ".join(filter(None, map(str, row[3:])))] for row in rows
        ]
        widths = [max(len(row[place]) for row in (header, *texts)) for place in range(3)]
        yield Table(header, texts, widths=[*widths, 0])
    for view in views:
        yield from (Note(f"Line {view.answer.line}: {caveat}") for caveat in view.caveats())


def fits_a_line(view: View[Any]) -> bool:
    found = view.found
    return isinstance(found, Distribution | Moments) or (
        isinstance(found, Outcomes) and not found.fields
    )


def _row(view: View[Any]) -> list[Cell]:
    answer, found = view.answer, view.found
    source = printable(abridged(" ".join(answer.input.split()), _LONGEST_SOURCE))
    if isinstance(found, Outcomes):
        figures: list[Cell] = ["", f"{len(found.counts)} rows"]
    else:
        moments = found if isinstance(found, Moments) else found.moments
        figures = [mean_cell(moments), range_text(moments)]
    return [str(answer.line or ""), *figures, answer.title or "", source]
