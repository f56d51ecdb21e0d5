"""A report's blocks, grouped into the panels that the page draws."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby
from typing import Any

import diceexpr as dx

Data = dict[str, Any]

_MOST_ROWS = 250
_MOST_SETTINGS = 24
_MOST_NAMED = 4
_LONGEST_TITLE = 80
_VIEWS = {"exactly": "Exactly", "at-least": "At least", "at-most": "At most"}


def panels(answers: Sequence[dx.Answer], exact: bool, fixed: Set[str] = frozenset()) -> list[Data]:
    """Return a panel for each output, comparison or sweep. `fixed` names have one value."""
    found: list[Data] = []
    for is_swept, group in groupby(answers, lambda answer: bool(answer.parameters.keys() - fixed)):
        run = list(group)
        if is_swept:
            found += _sweep_panels(run, exact)
        else:
            found += [answer_panel(answer, exact) for answer in run if not answer.error]
    return found


def answer_panel(answer: dx.Answer, exact: bool) -> Data:
    """Return the panel of one output or comparison, in each view that it has."""
    views = {"exactly": _displays(answer, "exactly", exact)[0]}
    if any(x is not None for bars in of_kind(views["exactly"], "bars") for x in bars["xs"]):
        views |= {view: _displays(answer, view, exact)[0] for view in list(_VIEWS)[1:]}
    return panel(views)


def _displays(answers: object, view: str | None, exact: bool) -> list[list[Data]]:
    return dx.Report(answers, view=view).blocks(rows=_MOST_ROWS, fractions=exact)


def _sweep_panels(answers: Sequence[dx.Answer], exact: bool) -> Iterator[Data]:
    displays = _displays(answers, None, exact)
    yield from (panel({"exactly": blocks}) for blocks in displays if of_kind(blocks, "table"))
    if (
        len(displays) > 1
        or len(answers) > _MOST_SETTINGS
        or any(a.error or a.target for a in answers)
    ):
        return
    views = {view: _displays(answers, view, exact)[0] for view in _VIEWS}
    if views["at-least"] != views["at-most"]:  # Then there is a column for each total.
        said = displays[0]
        news = {view: [each for each in views[view] if each not in said] for view in views}
        yield panel(news) | {"title": "The chance of each total"}


def of_kind(blocks: Sequence[Data], kind: str) -> list[Data]:
    return [block for block in blocks if block["kind"] == kind]


def panel(views: Mapping[str, Sequence[Data]]) -> Data:
    """Return the panel of one display, given its blocks in each view."""
    blocks = views["exactly"]
    heading = next(iter(of_kind(blocks, "title")), None)
    names = [name for bars in of_kind(blocks, "bars")[:1] for name in bars["header"][1:]]
    legend = [pair for block in of_kind(blocks, "figures") for pair in block["figures"]]
    return {
        "title": (
            heading["title"] or heading["expression"]
            if heading
            else _versus(names or [name for name, _ in legend])
        ),
        "expression": heading["expression"] if heading and heading["title"] else "",
        "views": {view: list(_arranged(views, view, bool(heading))) for view in views},
    }


def _versus(names: Sequence[str]) -> str:
    title = " vs ".join(names)
    is_short = len(names) <= _MOST_NAMED and len(title) <= _LONGEST_TITLE
    return title if is_short else f"{len(names)} rolls compared"


def _arranged(views: Mapping[str, Sequence[Data]], view: str, has_title: bool) -> Iterator[Data]:
    """Yield a display's blocks in the page's order: a long table follows its chart and notes."""
    blocks = views[view]
    tables = of_kind(blocks, "table")
    bars = of_kind(blocks, "bars")
    # With no title, a display is of several rolls: its figures say what they are.
    for block in of_kind(blocks, "figures"):
        yield block | {"legend": not has_title}
    sentences = of_kind(blocks, "sentences")
    if bars and has_title:  # The card of best play is half of its answer.
        yield from [*sentences, *map(_table, tables)]
        sentences, tables = [], []
    elif bars and tables:
        yield _table(tables.pop(0))
        sentences = [] if tables else sentences  # A grid of who beats whom says it better.
    yield from (plot for plot in of_kind(blocks, "plot") if bars or len(plot["places"]) > 1)
    yield from sentences
    yield from of_kind(blocks, "line")
    yield from of_kind(blocks, "note")
    yield from map(_table, tables)
    for place in range(len(bars)):
        yield _every_result({name: of_kind(it, "bars")[place] for name, it in views.items()}, view)


def _every_result(views: Mapping[str, Data], view: str) -> Data:
    """Return a column for each view of one roll, or for this view of each of several."""
    axis, *names = views["exactly"]["header"]
    bars, caption = views[view], "Every result"
    if len(views) > 1 and len(names) == 1:
        bars, names = views["exactly"], list(_VIEWS.values())
        columns = [each["series"][0] for each in views.values()]
        peaks = [max(each["chances"]) for each in columns]
    else:
        columns = bars["series"]
        peaks = [max(max(each["chances"]) for each in columns)] * len(columns)
        caption += f": {_VIEWS[view].lower()}" if len(views) > 1 else ""
    return {
        "kind": "table",
        "look": "barred",
        "caption": caption,
        "header": [axis, *names],
        "rows": list(zip(bars["labels"], *(each["percents"] for each in columns), strict=True)),
        "shades": [
            [round(chance / (peak or 1), 3) for chance, peak in zip(row, peaks, strict=True)]
            for row in zip(*(each["chances"] for each in columns), strict=True)
        ],
    }


def _table(block: Data) -> Data:
    """Return a table, shaded if all its figures are of one measure, as a caption then says."""
    table = {key: block[key] for key in ("kind", "caption", "header", "rows", "numeric")}
    values = [row[1:] for row in block["values"]]
    numbers = [value for row in values for value in row if value is not None]
    is_grid = block["caption"] and all(block["numeric"][1:]) and "off by" not in block["header"]
    if is_grid and numbers and (span := max(numbers) - (low := min(0, *numbers))):
        table["shades"] = [[round((v - low) / span, 3) if v else 0 for v in row] for row in values]
    return table
