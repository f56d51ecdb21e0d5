"""Displays as JSON-ready data, for a front end that draws them itself."""

from collections.abc import Callable, Mapping
from typing import Any, assert_never

from diceexpr._views.blocks import (
    Bars,
    Block,
    Figures,
    Histogram,
    Line,
    Note,
    Refusal,
    Sentences,
    Table,
    Title,
)
from diceexpr._views.displays import Display
from diceexpr._views.layout.cells import Cell, are_figures, exactly, number_of, text_of
from diceexpr._views.layout.plots import Plot
from diceexpr._views.view import as_float

_Writer = Callable[[Cell, str], str]
"""Returns the text to show, given a cell and its usual text."""


def display_data(display: Display, rows: int, *, fractions: bool) -> list[dict[str, Any]]:
    write: _Writer = exactly if fractions else lambda _, text: text
    blocks: list[Block] = []
    for each in display.blocks:
        block = each.bars(rows) if isinstance(each, Histogram) else each
        blocks += [block, block.plot()] if isinstance(block, Bars) else [block]
    return [_data(block, rows, write) for block in blocks]


def _data(block: Block, rows: int, write: _Writer) -> dict[str, Any]:
    match block:
        case Title(expression, title):
            return {"kind": "title", "title": title, "expression": expression}
        case Figures(figures):
            texts = [[label, write(cell, text_of(cell))] for label, cell in figures]
            return {"kind": "figures", "figures": texts}
        case Table():
            return {"kind": "table", **_table_data(block, write)}
        case Histogram():
            return _data(block.bars(rows), rows, write)
        case Bars(header, labels, series, bins):
            return {
                "kind": "bars",
                "header": list(header),
                "labels": list(labels),
                "xs": [as_float(low) for low, _ in bins] or [None] * len(labels),
                "series": [
                    {"chances": chances, "percents": list(map(write, cells, percents))}
                    for chances, percents, cells in series
                ],
            }
        case Plot():
            return {"kind": "plot", **_plot_data(block, write)}
        case Sentences(sentences):
            return {"kind": "sentences", "sentences": list(sentences)}
        case Line(text, comment):
            return {"kind": "line", "text": text, "comment": comment}
        case Note(text):
            return {"kind": "note", "text": text}
        case Refusal(error, text):
            return {"kind": "error", "text": text + error._place()}
        case _:
            assert_never(block)


def blocks_from(data: Mapping[str, Any]) -> list[Block]:
    """Return the block that some data shows as text, if it has one."""
    match data:
        case {"kind": "title", "title": title, "expression": expression}:
            return [Title(expression, title)]
        case {"kind": "figures", "figures": figures}:
            return [Figures(figures, at_a_glance=True)]
        case {"kind": "table", "header": header, "rows": rows, "caption": caption}:
            return [Table(header, rows, caption)]
        case {"kind": "sentences", "sentences": sentences}:
            return [Sentences(sentences)]
        case {"kind": "line", "text": text, "comment": comment}:
            return [Line(text, comment)]
        case {"kind": "note", "text": text}:
            return [Note(text)]
    return []


def _plot_data(plot: Plot, write: _Writer) -> dict[str, Any]:
    return {
        "x_label": plot.x_label,
        "y_label": plot.y_label,
        "mark": plot.mark,
        "stacked": plot.mark == "stacks",
        "places": list(map(list, plot.places.items())),
        "pitch": plot.pitch,
        "x_names": list(plot.places.values()) if plot.is_named else [],
        "lines": [
            {"label": label, "xs": xs, "ys": ys, "texts": [write(c, text_of(c)) for c in cells]}
            for label, xs, ys, cells in plot.lines
        ],
    }


def _table_data(table: Table, write: _Writer) -> dict[str, Any]:
    rows = list(table.rows)
    cells = table.cells or rows
    return {
        "caption": table.caption,
        "header": list(table.header),
        "rows": [list(map(write, *row)) for row in zip(cells, rows, strict=True)],
        "values": [list(map(number_of, row)) for row in cells],
        "numeric": [are_figures(column) for column in zip(*rows, strict=True)],
    }
