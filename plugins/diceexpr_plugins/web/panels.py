"""A report's blocks, grouped into the panels that the page draws."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import diceexpr as dx
from diceexpr_plugins.web.charts import (
    MOST_CURVES,
    MOST_ROWS,
    Data,
    series_of,
    sweep_chart,
    totals_chart,
    words_chart,
)

_VIEWS = ("exactly", "at-least", "at-most")


def plain_panel(blocks: Sequence[Data]) -> Data:
    """Return the panel of blocks that are the same in every view."""
    return _panel({"exactly": blocks})


def panels(answers: Sequence[dx.Answer], *, exact: bool) -> list[Data]:
    """Return a panel for each output, comparison or sweep."""
    found: list[Data] = []
    for is_swept, group in groupby(answers, lambda answer: bool(answer.parameters)):
        run = list(group)
        if is_swept:
            found += _sweep_panels(run, exact)
        else:
            found += [answer_panel(answer, exact) for answer in run if not answer.error]
    return found


def _displays(answers: object, view: str | None, exact: bool) -> list[list[Data]]:
    return dx.Report(answers, view=view).blocks(rows=MOST_ROWS, fractions=exact)


def answer_panel(answer: dx.Answer, exact: bool) -> Data:
    """Return the panel of one output or comparison, in each view."""
    return _panel({view: _displays(answer, view, exact)[0] for view in _VIEWS})


def _sweep_panels(answers: Sequence[dx.Answer], exact: bool) -> Iterator[Data]:
    displays = _displays(answers, None, exact)
    yield from (plain_panel(blocks) for blocks in displays if _of_kind(blocks, "table"))
    is_one_short_sweep = (
        len(displays) == 1 == len(answers[0].parameters) and len(answers) <= MOST_CURVES
    )
    if is_one_short_sweep and not any(answer.error for answer in answers):
        yield from _curves_panel(answers, exact)


def _curves_panel(answers: Sequence[dx.Answer], exact: bool) -> Iterator[Data]:
    """Yield the whole curve at each value of a sweep, if a report has a column for each total."""
    tables = {view: _of_kind(_displays(answers, view, exact)[0], "table")[0] for view in _VIEWS}
    if tables["at-least"] == tables["at-most"]:
        return
    name, *labels = tables["exactly"]["header"]
    series = [
        series_of(
            f"{name}={row[0]}",
            {view: (it["values"][place][1:], it["rows"][place][1:]) for view, it in tables.items()},
        )
        for place, row in enumerate(tables["exactly"]["rows"])
    ]
    chart = totals_chart(labels, [None] * len(labels), series)
    yield plain_panel([]) | {
        "title": f"The odds at each {name}",
        "chart": chart,
        "listed": True,
    }


def _of_kind(blocks: Sequence[Data], kind: str) -> list[Data]:
    return [block for block in blocks if block["kind"] == kind]


def _panel(views: Mapping[str, Sequence[Data]]) -> Data:
    """Return the panel of one display, given its blocks in each view that it has."""
    blocks = views["exactly"]
    titles, plots = _of_kind(blocks, "title"), _of_kind(blocks, "plot")
    figures = [figure for block in _of_kind(blocks, "figures") for figure in block["figures"]]
    tables = list(map(_table, _of_kind(blocks, "table")))
    bars = {view: found[0] for view, each in views.items() if (found := _of_kind(each, "bars"))}
    chart = _bars_chart(bars) if bars else None
    if plots:
        chart = chart or sweep_chart(plots[0], _of_kind(blocks, "table"))
    title = titles[0]["title"] if titles else ""
    expression = titles[0]["expression"] if titles else ""
    sentences = [each for block in _of_kind(blocks, "sentences") for each in block["sentences"]]
    # With no title of its own, a display is of several rolls, and its figures say what they are.
    is_comparison = not titles and len(views) > 1
    return {
        "title": title or expression,
        "rolls": ([["", expression]] if title else []) if titles else figures,
        "figures": [[name or "or", text] for name, text in figures] if titles else [],
        "above": tables[:1] if is_comparison else [],
        "chart": chart,
        "sentences": sentences if len(tables) < 2 else [],  # A grid says it better.
        "notes": [block["text"] for block in _of_kind(blocks, "note")],
        "tables": tables[1:] if is_comparison else tables,
        "listed": bool(bars),
    }


def _bars_chart(views: Mapping[str, Data]) -> Data:
    bars = views["exactly"]
    if views["at-least"] == views["at-most"]:  # Words have no order.
        return words_chart(bars)
    series = [
        series_of(
            name,
            {
                v: (it["series"][n]["chances"], it["series"][n]["percents"])
                for v, it in views.items()
            },
        )
        for n, name in enumerate(bars["header"][1:])
    ]
    return totals_chart(bars["labels"], bars["xs"], series)


def _table(block: Data) -> Data:
    """Return a table, shaded if all its figures are of one measure, as a caption then says."""
    table = {"caption": block["caption"], "head": block["header"], "rows": block["rows"]}
    values = [row[1:] for row in block["values"]]
    numbers = [value for row in values for value in row if value is not None]
    if block["caption"] and numbers and (span := max(numbers) - (low := min(0, *numbers))):
        table["shades"] = [[None if v is None else (v - low) / span for v in row] for row in values]
    return table
