"""The chart of a sweep."""

from collections.abc import Sequence

from diceexpr._numbers import Exact
from diceexpr._views.layout.cells import Cell, chance, number
from diceexpr._views.layout.digest import Digest, merged_order
from diceexpr._views.layout.figures import as_outcome
from diceexpr._views.layout.plots import (
    MOST_LINES,
    Axis,
    Line,
    Mark,
    Plot,
    short_label,
    short_labels,
)
from diceexpr._views.sweeps import Sweep


def sweep_plot(sweeps: Sequence[Sweep]) -> Plot:
    """Return sweeps of one measure, against the parameter with the most values.

    Each value of the other parameters gets a line, or a row of shades if they are many. Shares are
    stacked, and come one sweep a plot.
    """
    measure, across = sweeps[0].digests[0].measure, sweeps[0].across
    if measure == "share":
        return _stacked_plot(sweeps[0])
    y_name = ", ".join(dict.fromkeys(each.sought or measure.capitalize() for each in sweeps))
    factor, y_name = (100, "Chance (%)") if measure == "chance" else (1, y_name)
    points: dict[str, dict[Exact, tuple[Exact, Cell]]] = {}
    for sweep in sweeps:
        zeros = dict.fromkeys(merged_order(each.points for each in sweep.digests), 0)
        for row in sweep.rows:
            setting, digest = row.setting, row.digest
            has_zeros = digest.lists_words and digest.measure == "chance"
            others = [f"{n}={as_outcome(setting[n])}" for n in sweep.names if n != across]
            for name, point in ({**zeros, **digest.points} if has_zeros else digest.points).items():
                label = ", ".join(filter(None, [sweep.name * (len(sweeps) > 1), name, *others]))
                line = points.setdefault(label, {})
                line[setting[across]] = factor * point, _cell(digest, name)
    xs = sorted({x for line in points.values() for x in line})
    ys = [y for line in points.values() for y, _ in line.values()]
    x_axis, y_axis = Axis(across, xs[0], xs[-1]), Axis(y_name, min(ys), max(ys))
    lines = [
        Line(
            label,
            [x_axis.place(x) for x in sorted(line)],
            [y_axis.place(line[x][0]) for x in sorted(line)],
            [line[x][1] for x in sorted(line)],
        )
        for label, line in zip(short_labels(points), points.values(), strict=True)
    ]
    title = short_label(sweeps[0].name) if len(sweeps) == 1 else ""
    y_label = f"{sweeps[0].caption} (%)" if sweeps[0].caption and factor > 1 else y_axis.label
    places = {x_axis.place(x): as_outcome(x) for x in xs}
    return Plot(title, x_axis.label, y_label, lines, _unless_crowded("lines", lines), places)


def _stacked_plot(sweep: Sweep) -> Plot:
    places = {
        float(place): ", ".join(as_outcome(row.setting[name]) for name in sweep.names)
        for place, row in enumerate(sweep.rows)
    }
    digests = [row.digest for row in sweep.rows]
    lines = [
        Line(
            short_label(word),
            list(places),
            [float(100 * each.points.get(word, 0)) for each in digests],
            [each.cells.get(word, each.unlisted) for each in digests],
        )
        for word in merged_order(each.points for each in digests)
    ]
    title, x_label = short_label(sweep.name), ", ".join(sweep.names)
    return Plot(title, x_label, "Chance (%)", lines, _unless_crowded("stacks", lines), places, True)


def _unless_crowded(mark: Mark, lines: Sequence[Line]) -> Mark:
    return mark if len(lines) <= MOST_LINES else "shades"


def _cell(digest: Digest, name: str) -> Cell:
    """Return a point as its table has it, or else as a decimal, which claims no exactness."""
    if cell := digest.cells.get(name or digest.measure):
        return cell
    point = digest.points.get(name, 0)
    return (chance(point) if digest.measure == "chance" else number(point)).text
