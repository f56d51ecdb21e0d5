"""Displays as lines of text that fit a screen."""

from collections.abc import Iterable, Iterator, Sequence

from diceexpr._text import printable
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
from diceexpr._views.layout.columns import GAP, bar_lines, column_lines, labelled_lines
from diceexpr._views.layout.screen import Screen, flowed

MOST_ROWS, FEWEST_ROWS = 32, 5
_MOST_LINES = 40
_ROWS_SIDE_BY_SIDE = 22
_SHORT_NUMBER = 8
_CHANCE_WIDTH = len(">99.9999%")


def text_lines(displays: Iterable[Display], screen: Screen) -> Iterator[str]:
    """Yield the lines of each display, with a blank one between two that are no listings."""
    separator: list[str] = []
    for display in displays:
        if not display.is_listing:
            yield from separator
            separator = [""]
        for _, lines in laid_out(display, screen):
            yield from lines


def laid_out(
    display: Display, screen: Screen, rows: int = MOST_ROWS
) -> Iterator[tuple[Block, Iterable[str]]]:
    """Yield each block with its lines. A lone histogram has as many rows as fit one screen."""
    blocks = display.blocks if display.is_listing else list(display.blocks)
    previous: Block | None = None
    for block in blocks:
        if isinstance(block, Histogram):
            block = _grouped(block, list(blocks), screen, rows)
        if not (previous is None or isinstance(previous, Title) or isinstance(block, Line | Note)):
            yield block, [""]
        yield block, _lines(block, screen)
        previous = block


def _grouped(histogram: Histogram, blocks: Sequence[Block], screen: Screen, most: int) -> Bars:
    room = _ROWS_SIDE_BY_SIDE
    if len(histogram.curves) == 1:
        others = (line for each in blocks if each is not histogram for line in _lines(each, screen))
        room = _MOST_LINES - len(list(others)) - len(["", "header"])
    rows = max(min(room, most), FEWEST_ROWS)
    bars = histogram.bars(rows)
    is_cramped = max(map(len, bars.labels)) + len(GAP) + _CHANCE_WIDTH > screen.width
    return histogram.bars(rows, _SHORT_NUMBER) if is_cramped else bars


def _lines(block: Block, screen: Screen) -> Iterable[str]:
    match block:
        case Line(text, comment):
            return [printable(f"{text}  # {comment}" if comment else text)]
        case Title(expression, title):
            return screen.title(": ".join(filter(None, [title, expression])))
        case Figures(at_a_glance=True):
            pieces = (piece for text in block.phrases() for piece in screen.prose(text))
            return flowed(pieces, screen.width, "   ")
        case Figures():
            return labelled_lines(block.texts(), screen)
        case Table():
            return _table_lines(block, screen)
        case Bars(header, labels, series):
            return bar_lines(header, labels, series, screen)
        case Sentences(sentences):
            return (line for each in sentences for line in screen.prose(each))
        case Note(text):
            return map(screen.dim, screen.prose(text))
        case Refusal(error, text):
            return [*screen.prose(text + error._place()), *error._caret_lines(screen.width)]
    return ()  # Text has no plots, and its histograms have become bars.


def _table_lines(table: Table, screen: Screen) -> Iterator[str]:
    if table.caption:
        yield from map(screen.dim, screen.prose(table.caption))
    if not table.widths:
        yield from column_lines(table.header, table.rows, screen)
        return
    # Exact numbers are never cut, so these rows may be wider than the screen.
    yield screen.dim(GAP.join(map(str.rjust, table.header, table.widths)))
    yield from (GAP.join(map(str.rjust, row, table.widths)) for row in table.rows)
