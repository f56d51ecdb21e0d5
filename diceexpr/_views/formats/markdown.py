"""Displays as a Markdown document, in what GitHub, Reddit and pandoc all read alike."""

import re
from collections.abc import Iterable, Iterator, Sequence

from diceexpr._text import abridged, cells, padded, printable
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
from diceexpr._views.layout.cells import are_figures

_ROWS = 50
_LONGEST_TITLE = 400
_WIDEST_PADDING = 40
_MARKUP = re.compile(
    r"[\\`*_\[\]|~^]|<(?![=\s0-9.-])|&(?=[#\w])|#|(?<=-)-|:(?=//|\w+:)|(?<=www)\.|(?<=\.\.)\."
)
_OPENS_A_BLOCK = re.compile(r"^(?:[->+:]|(?P<marker>\(?\w{1,9})(?=[.)](?: |$)))")
# Reddit would show a backslash before these, and pandoc takes them for mathematics and citations.
_ENTITIES = str.maketrans({"$": "&#36;", "@": "&#64;"})


def markdown_lines(displays: Iterable[Display]) -> Iterator[str]:
    """Yield the lines of every block, with a blank one between two that are not of one list."""
    previous: Block | None = None
    for display in displays:
        for block in display.blocks:
            for number, line in enumerate(_lines(block)):
                is_next_item = isinstance(previous, Line) and isinstance(block, Line)
                if not (number or previous is None or is_next_item):
                    yield ""
                yield line
                previous = block


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Title(expression, title):
            names = [f"**{escaped(title)}**"] if title else []
            names += [_code(abridged(expression, _LONGEST_TITLE))] if expression else []
            yield from [": ".join(names)] if names else []
        case Figures(at_a_glance=True):
            yield _prose(" · ".join(block.phrases()))
        case Figures():
            for label, text in block.texts():
                indent = label[: len(label) - len(label.lstrip())]  # It is nested.
                yield f"{indent}- **{escaped(label) or '-'}** {escaped(text)}".rstrip()
        case Table(header, rows, caption):
            yield from [_prose(caption), ""] if caption else []
            yield from _streamed(header, rows) if block.widths else table_lines(header, list(rows))
        case Histogram():
            yield from _lines(block.bars(_ROWS))
        case Bars(header, labels, series):
            columns = (each.percents for each in series)
            yield from table_lines(header, list(zip(labels, *columns, strict=True)))
        case Sentences(sentences):
            yield _prose(" ".join(sentences))
        case Line(text, comment):
            yield f"- {_prose(text)}" + (f" ({escaped(comment)})" if comment else "")
        case Note(text):
            yield f"*{escaped(text)}*"
        case Refusal(error, text):
            yield f"**Error:** {escaped(text + error._place())}"


def escaped(text: str) -> str:
    """Return a text that shows as itself within a line."""
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip()).translate(_ENTITIES)


def _prose(text: str) -> str:
    """Return a text that shows as itself at the start of a line."""
    return _OPENS_A_BLOCK.sub(lambda m: m[0] + "\\" if m["marker"] else "\\" + m[0], escaped(text))


def _code(text: str) -> str:
    text = printable(text)
    return _prose(text) if "`" in text else f"`{text}`"


def table_lines(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield a table whose source lines up too, with figures to the right."""
    columns = list(zip(header, *rows, strict=True))
    to_the_right = [are_figures(column[1:]) for column in columns]
    texts = [list(map(escaped, column)) for column in columns]
    widths = [min(max(3, *map(cells, column)), _WIDEST_PADDING) for column in texts]
    layout = list(zip(widths, to_the_right, strict=True))
    for number, row in enumerate(zip(*texts, strict=True)):
        yield _row(padded(text, *how) for text, how in zip(row, layout, strict=True))
        if not number:
            yield _row("-" * (n - 1) + ":" if right else ":" + "-" * (n - 1) for n, right in layout)


def _streamed(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield _row(map(escaped, header))
    yield _row("--:" for _ in header)
    yield from (_row(map(escaped, row)) for row in rows)


def _row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"
