"""A distribution's display as HTML, with its plot in inline SVG."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import inf

from diceexpr._text import abridged
from diceexpr._views.blocks import Bars, Block, Figures, Histogram, Note, Sentences, Table, Title
from diceexpr._views.layout.cells import text_of
from diceexpr._views.layout.plots import Plot

_ROWS = 100
_LONGEST_TITLE = 200
_WIDTH, _HEIGHT, _ROW_HEIGHT = 540, 200, 24  # Of the bars' area.
_LEFT, _TOP, _RIGHT, _FOOT = 72, 12, 30, 44  # The margins around it.
_CHARACTER_WIDTH = 7
_BAR_COLOUR = "#0072B2"


def html_of(blocks: Iterable[Block]) -> str:
    parts = (part for block in blocks for part in _parts(block))
    # The classes keep MathJax from reading a label's dollar signs as mathematics.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Title(expression):
            yield f"<p><b><code>{escape(abridged(expression, _LONGEST_TITLE))}</code></b></p>"
        case Figures():
            yield f"<p>{escape(' · '.join(block.phrases()))}</p>"
        case Histogram(header):
            bars, rising = block.bars(_ROWS), block._replace(view="at-least").bars(_ROWS)
            yield from _svg(bars.plot())
            yield _chances([*header, "at least"], bars, rising)
        case Bars(header):
            yield from _svg(block.plot())
            yield _chances(header, block)
        case Table(header, rows, caption):
            yield _table(header, rows, caption)
        case Sentences(sentences):
            yield f"<p>{escape(' '.join(sentences))}</p>"
        case Note(text):
            yield f"<p><small>{escape(text)}</small></p>"


def _chances(header: Sequence[str], *views: Bars) -> str:
    columns = (each.series[0].percents for each in views)
    table = _table(header, zip(views[0].labels, *columns, strict=True))
    return f'<div style="max-height:20em;overflow:auto;width:fit-content">{table}</div>'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str = "") -> str:
    def row(tag: str, texts: Iterable[str]) -> str:
        cells = (f'<{tag} style="text-align:right">{escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    head = f"<caption>{escape(caption)}</caption><thead>{row('th', header)}</thead>"
    return f"<table>{head}<tbody>{''.join(row('td', each) for each in rows)}</tbody></table>"


def _svg(plot: Plot) -> Iterator[str]:
    """Draw the bars of one roll. Text takes the page's colour, so it suits dark themes too."""
    [line], places, on_side = plot.lines, plot.places, plot.is_named
    start, span = min(places) - plot.pitch / 2, max(places) - min(places) + plot.pitch
    tallest = max(line.ys)
    longest = (max(map(len, places.values())) + 2) * _CHARACTER_WIDTH
    left, height = (_LEFT + longest, len(places) * _ROW_HEIGHT) if on_side else (_LEFT, _HEIGHT)

    def point(place: float, chance: float) -> tuple[float, float]:
        along, up = (place - start) / span, chance / tallest
        across, down = (up, along) if on_side else (along, 1 - up)
        return round(left + across * _WIDTH, 1), round(_TOP + down * height, 1)

    def label(text: str, at: tuple[float, float], *, is_below: bool) -> str:
        how = 'dy="16"' if is_below else 'dx="-6" dy="4" text-anchor="end"'
        return f'<text x="{at[0]}" y="{at[1]}" {how}>{escape(text)}</text>'

    wide, tall = left + _WIDTH + _RIGHT, _TOP + height + _FOOT
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {wide} {tall}"'
        f' width="{wide}" style="max-width:100%" role="img" aria-label="{escape(plot.y_label)}"'
        ' font-family="sans-serif" font-size="12" fill="currentColor" text-anchor="middle">'
    )
    for chance, text in ((0, "0"), (tallest, text_of(line.cells[line.ys.index(tallest)]))):
        (x, y), end = point(start, chance), point(start + span, chance)
        yield f'<path d="M{x} {y}L{end[0]} {end[1]}" stroke="currentColor" opacity="0.3"/>'
        yield label(text, end if on_side else (x, y), is_below=on_side)
    free, half = -inf, 0.42 * plot.pitch  # Labels along the foot keep clear of one another.
    for place, chance, cell in zip(line.xs, line.ys, line.cells, strict=True):
        (x, y), (x2, y2) = point(place - half, 0), point(place + half, chance)
        tip = escape(f"{places[place]}: {text_of(cell)}")
        yield (
            f'<rect x="{x}" y="{min(y, y2)}" width="{x2 - x:.1f}" height="{abs(y2 - y):.1f}"'
            f' fill="{_BAR_COLOUR}"><title>{tip}</title></rect>'
        )
        if on_side or x >= free:
            yield label(places[place], point(place, 0), is_below=not on_side)
            free = x + longest
    below, beside = (plot.y_label, plot.x_label) if on_side else (plot.x_label, plot.y_label)
    yield label(below, (left + _WIDTH / 2, _TOP + height + _FOOT / 2), is_below=True)
    yield f'<text transform="translate(12 {tall / 2}) rotate(-90)">{escape(beside)}</text>'
    yield "</svg>"
