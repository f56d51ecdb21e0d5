"""Text and bars in aligned columns that fit the screen."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from diceexpr._text import cells, padded
from diceexpr._views.layout.cells import are_figures
from diceexpr._views.layout.screen import Screen, told_apart, wrapped
from diceexpr._views.layout.series import Series

GAP = "  "
_NARROWEST_TEXT = 16
_LONGEST_BAR = 60
_SHORTEST_BAR = 4


class _Column(NamedTuple):
    texts: Sequence[str]
    width: int
    is_figures: bool
    least_width: int = 0


def column_lines(
    header: Sequence[str], rows: Iterable[Sequence[str]], screen: Screen
) -> Iterator[str]:
    """Yield a table, with figures to the right of their columns and words to the left.

    Long cells wrap. Columns that still do not fit go below, beside the first one again.
    """
    columns = [_column(texts, screen) for texts in zip_longest(header, *rows, fillvalue="")]
    for number, panel in enumerate(_panels(columns, screen.width)):
        if number:
            yield ""
        panel = _squeezed(panel, screen.width)
        for place, row in enumerate(zip(*(column.texts for column in panel), strict=True)):
            lines = _row_lines(row, panel)
            yield from lines if place else map(screen.dim, lines)


def labelled_lines(pairs: Sequence[tuple[str, str]], screen: Screen) -> Iterator[str]:
    """Yield each label with its text beside it."""
    labels = told_apart([screen.legible(label) for label, _ in pairs], screen.width // 2)
    width = max(map(cells, labels), default=0)
    for label, (_, text) in zip(labels, pairs, strict=True):
        for line in wrapped(screen.legible(text), screen.width - width - len(GAP)):
            yield f"{padded(label, width, False)}{GAP}{line}".rstrip()
            label = ""


def bar_lines(
    header: Sequence[str], labels: Sequence[str], series: Sequence[Series], screen: Screen
) -> Iterator[str]:
    """Yield a row for each label. All bars share one scale, and go first when room is short."""
    if not screen.unicode:  # An estimate has a ±.
        series = [it._replace(percents=list(map(screen.legible, it.percents))) for it in series]
    header, labels = list(map(screen.legible, header)), list(map(screen.legible, labels))
    side = _Column((), max(map(cells, [header[0], *labels])), are_figures(labels))
    widths = [
        max(cells(name), *map(len, each.percents))
        for name, each in zip(header[1:], series, strict=True)
    ]
    spare = screen.width - side.width - sum(len(GAP) + width + 1 for width in widths)
    longest = min(spare // len(series), _LONGEST_BAR)
    if longest < _SHORTEST_BAR:
        percents = (each.percents for each in series)
        yield from column_lines(header, zip(labels, *percents, strict=True), screen)
        return

    scale = longest / max(max(each.chances) for each in series)
    names = (
        padded(name, width, True) + " " * (longest + 1)
        for name, width in zip(header[1:], widths, strict=True)
    )
    yield screen.dim(GAP.join([_padded(header[0], side), *names]).rstrip())
    for row, label in enumerate(labels):
        parts = [_padded(label, side)]
        for number, (each, width) in enumerate(zip(series, widths, strict=True)):
            bar = screen.bar(each.chances[row] * scale, number, longest)
            parts.append(f"{each.percents[row]:>{width}} {bar}")
        yield GAP.join(parts).rstrip()


def _column(texts: Sequence[str], screen: Screen) -> _Column:
    texts = [screen.legible(text) for text in texts]
    is_figures, body = are_figures(texts[1:]), max(map(cells, texts[1:]), default=0)
    # Words can go on to a second line, but a figure, or a word of the header, stays whole.
    least = [body if is_figures else min(body, _NARROWEST_TEXT), *map(cells, texts[0].split())]
    return _Column(texts, max(body, cells(texts[0])), is_figures, max(least))


def _panels(columns: Sequence[_Column], width: int) -> Iterator[list[_Column]]:
    panel = list(columns[:2])
    for column in columns[2:]:
        if sum(each.least_width + len(GAP) for each in panel) + column.least_width > width:
            yield panel
            panel = [columns[0]]
        panel.append(column)
    yield panel


def _squeezed(panel: Sequence[_Column], width: int) -> list[_Column]:
    """Narrow the columns until they fit: the widest first, and words before figures."""
    widths = [min(column.width, width) for column in panel]
    for _ in range(sum(widths) + len(GAP) * (len(panel) - 1) - width):
        places = range(len(panel))
        widths[max(places, key=lambda at: (widths[at] > panel[at].least_width, widths[at]))] -= 1
    return [column._replace(width=width) for column, width in zip(panel, widths, strict=True)]


def _row_lines(row: Sequence[str], panel: Sequence[_Column]) -> Iterator[str]:
    stacks = (wrapped(text, column.width) for text, column in zip(row, panel, strict=True))
    for texts in zip_longest(*stacks, fillvalue=""):
        yield GAP.join(map(_padded, texts, panel)).rstrip()


def _padded(text: str, column: _Column) -> str:
    return padded(text, column.width, column.is_figures)
