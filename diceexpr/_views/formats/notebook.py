"""A distribution as HTML: its figures, a chart in inline SVG, and a table."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import ceil

from diceexpr._results.distribution import Distribution
from diceexpr._text import abridged
from diceexpr._views.blocks import Figures, Sentences, Table
from diceexpr._views.card.card import card
from diceexpr._views.layout.curve import Curve
from diceexpr._views.layout.facts import headline_figures, is_test, name_of, table_caveats
from diceexpr._views.layout.series import Series, histogram

_ROWS = 100
_WIDTH, _HEIGHT = 640, 240
_LEFT, _RIGHT, _TOP, _BASE = 72, 610, 12, 196  # The edges of the bars' area.
_WIDEST_SLOT = 90
_CHARACTER_WIDTH = 7
_BAR_COLOUR = "#0072B2"


def distribution_html(table: Distribution) -> str:
    curve = Curve(table)
    labels, (exactly,), _ = histogram([curve], "exactly", _ROWS)
    _, (at_least,), _ = histogram([curve], "at-least", _ROWS)
    if is_test(table):
        labels = ["true" if value else "false" for value in table.counts]
    figures = Figures(headline_figures(curve)).phrases()
    rows = zip(labels, exactly.percents, at_least.percents, strict=True)
    parts = [
        f"<p><b><code>{escape(abridged(name_of(table), 200))}</code></b><br/>",
        f"{escape(' · '.join(figures))}</p>",
        *_chart(labels, exactly),
        '<div style="max-height:20em;overflow:auto;width:fit-content"><table>',
        f"<thead>{_row('th', ['outcome', 'chance', 'at least'])}</thead>",
        f"<tbody>{''.join(_row('td', row) for row in rows)}</tbody>",
        "</table></div>",
        *_card(table),
        *(f"<p><small>{escape(caveat)}</small></p>" for caveat in table_caveats(table)),
    ]
    # The classes keep MathJax from reading a label's dollar signs as mathematics.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _card(table: Distribution) -> Iterator[str]:
    for block in card(table.strategy, table._expression, full=False) if table.strategy else ():
        if isinstance(block, Table):
            rows = [_row("th", block.header), *(_row("td", row) for row in block.rows)]
            yield f"<table><caption>{escape(block.caption)}</caption>{''.join(rows)}</table>"
        else:
            text = " ".join(block.sentences) if isinstance(block, Sentences) else block.text
            yield f"<p>{escape(text)}</p>"


def _row(tag: str, texts: Iterable[str]) -> str:
    cells = (f'<{tag} style="text-align:right">{escape(text)}</{tag}>' for text in texts)
    return f"<tr>{''.join(cells)}</tr>"


def _chart(labels: Sequence[str], series: Series) -> Iterator[str]:
    """Draw a bar for each row. Text takes the page's colour, so it suits dark themes too."""
    slot = min((_RIGHT - _LEFT) / len(labels), _WIDEST_SLOT)
    right = _LEFT + slot * len(labels)
    tallest, tallest_percent = max(zip(series.chances, series.percents, strict=True))
    labelled_every = ceil((max(map(len, labels)) + 2) * _CHARACTER_WIDTH / slot)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img"'
        f' width="{_WIDTH}" style="max-width:100%" aria-label="The chance of each outcome"'
        ' font-family="sans-serif" font-size="12" fill="currentColor" text-anchor="middle">'
    )
    for y, text in ((_TOP, tallest_percent), (_BASE, "0")):
        yield f'<path d="M{_LEFT} {y}H{right:.1f}" stroke="currentColor" opacity="0.3"/>'
        yield f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{escape(text)}</text>'
    bars = zip(labels, series.chances, series.percents, strict=True)
    for place, (label, chance, percent) in enumerate(bars):
        middle, height = _LEFT + slot * (place + 0.5), (_BASE - _TOP) * chance / tallest
        yield (
            f'<rect x="{middle - 0.42 * slot:.1f}" y="{_BASE - height:.1f}"'
            f' width="{0.84 * slot:.1f}" height="{height:.1f}" fill="{_BAR_COLOUR}">'
            f"<title>{escape(label)}: {escape(percent)}</title></rect>"
        )
        if place % labelled_every == 0:
            yield f'<text x="{middle:.1f}" y="{_BASE + 16}">{escape(label)}</text>'
    yield f'<text x="{(_LEFT + right) / 2:.1f}" y="{_HEIGHT - 6}">Outcome</text>'
    yield f'<text transform="translate(30 {(_TOP + _BASE) // 2}) rotate(-90)">Chance</text>'
    yield "</svg>"
