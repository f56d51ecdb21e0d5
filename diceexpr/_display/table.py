"""A distribution on one screen, or in full."""

from collections.abc import Iterator

from diceexpr._display.columns import GAP
from diceexpr._display.curve import Curve, heading, slack_of
from diceexpr._display.facts import headline_figures, is_test, name_of, table_caveats
from diceexpr._display.figures import percent
from diceexpr._display.histogram import bar_lines, histogram_lines
from diceexpr._display.screen import Screen
from diceexpr._display.series import Series
from diceexpr._display.summary import figure_lines
from diceexpr._numbers import exact_text, integer_text
from diceexpr._results.distribution import Distribution

_MOST_LINES = 40
_MOST_ROWS = 32
_FEWEST_ROWS = 5
_WIDEST_PADDING = 40  # Lining up longer numbers would fill the output with spaces.


def table_lines(
    table: Distribution, screen: Screen, *, view: str = "exactly", full: bool = False
) -> Iterator[str]:
    """Yield what was rolled, its figures, and a histogram or with `full` every outcome."""
    curve = Curve(table)
    head = [*screen.title(name_of(table)), *figure_lines(headline_figures(curve), screen), ""]
    notes = [line for caveat in table_caveats(table) for line in screen.note(caveat)]
    yield from head
    if full:
        yield from _every_outcome(curve, screen, view)
    elif is_test(table):
        yield from _verdicts(table, screen)
    else:
        header = ["outcome", heading(view)]
        rows = max(min(_MOST_LINES - len(head) - len(notes) - 1, _MOST_ROWS), _FEWEST_ROWS)
        yield from histogram_lines([curve], header, screen, view=view, rows=rows)
    yield from notes


def _verdicts(table: Distribution, screen: Screen) -> Iterator[str]:
    ways = [table.counts.get(verdict, 0) for verdict in (1, 0)]
    series = Series(
        [count / table.total for count in ways],
        [percent(count, table.total, slack_of(table)) for count in ways],
    )
    return bar_lines(["result", "chance"], ["true", "false"], [series], screen)


def _every_outcome(curve: Curve, screen: Screen, view: str) -> Iterator[str]:
    """Stream the rows. Exact numbers are never cut, so these may be wider than the screen."""
    counts, total = curve.table.counts, curve.total
    # Only fractions can be longer in the middle of a table than at its ends.
    sample = [*curve.values[:100], curve.values[-1]]
    value_width = _padding("outcome", *map(exact_text, sample))
    count_width = _padding("count", integer_text(max(counts.values())))

    def line(value: str, chance: str, count: str) -> str:
        return f"{value:>{value_width}}{GAP}{chance:>10}{GAP}{count:>{count_width}}"

    yield screen.dim(line("outcome", heading(view), "count"))
    below = 0
    for value, count in counts.items():
        ways = count if view == "exactly" else below + count if view == "at-most" else total - below
        yield line(exact_text(value), curve.percent(ways, value, value, view), integer_text(count))
        below += count
    yield line("total", "", integer_text(total))


def _padding(*texts: str) -> int:
    widest = max(map(len, texts))
    return widest if widest <= _WIDEST_PADDING else len(texts[0])
