"""Plots as pictures, drawn by matplotlib without its global pyplot state."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from math import ceil, nan
from typing import TYPE_CHECKING, Any

from diceexpr._views.layout.plots import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure, SubFigure

# Leaving out the date makes the same chart the same file.
METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
# The Okabe-Ito colours, which stay distinct with colour blindness. Dashes serve in grey print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_SHAPES = "os^Dv"
_MOST_MARKERS = 60
_MOST_SEPARATE_BARS = 50
_LEGEND_CHARACTERS = 80
_SWATCH_CHARACTERS = 8
_MOST_NAMES = 20
_SMALLEST_LABELLED_SHARE = 6
_NO_GLYPH = "Glyph .* missing|Matplotlib currently does not support"


def picture(plots: Sequence[Plot], suffix: str) -> tuple[bytes, bool]:
    """Return the file, and whether its font had every character of its labels."""
    from matplotlib import rc_context

    file = BytesIO()
    literal_text = rc_context(
        {
            "text.parse_math": False,
            "text.usetex": False,
            "axes.formatter.use_mathtext": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "diceexpr",
            "pdf.fonttype": 42,
        }
    )
    with literal_text, warnings.catch_warnings(record=True) as missing:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", _NO_GLYPH)
        _figure(plots).savefig(file, format=suffix[1:], dpi=150, metadata=METADATA[suffix])
    return file.getvalue(), suffix == ".svg" or not missing  # An SVG uses its reader's fonts.


def _figure(plots: Sequence[Plot]) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.2, 4 * len(plots)), layout="constrained")
    for panel, plot in zip(figure.subfigures(len(plots), squeeze=False).flat, plots, strict=True):
        (_shade if plot.mark == "shades" else _fill)(panel, plot)
    return figure


def _shade(panel: "SubFigure", plot: Plot) -> None:
    axes = panel.add_subplot(title=plot.title, xlabel=plot.x_label)
    rows = (dict(zip(line.xs, line.ys, strict=True)) for line in plot.lines)
    cells = [[row.get(x, nan) for x in plot.places] for row in rows]
    shades = axes.imshow(cells, "Blues", aspect="auto", interpolation="nearest")
    panel.colorbar(shades, label=plot.y_label)
    _name_places(axes.xaxis, list(plot.places.values()))
    _name_places(axes.yaxis, [line.label for line in plot.lines])


def _fill(panel: "SubFigure", plot: Plot) -> None:
    from matplotlib.ticker import MaxNLocator

    axes = panel.add_subplot(title=plot.title)
    across, along = (axes.yaxis, axes.xaxis) if plot.is_named else (axes.xaxis, axes.yaxis)
    across.set_label_text(plot.x_label)
    along.set_label_text(plot.y_label)
    draw = {"stacks": _stack, "bars": _bars}.get(plot.mark, _curve)
    drawn = [draw(axes, plot, number) for number in range(len(plot.lines))]
    if len(drawn) > 1 or plot.mark == "stacks":
        # Labels are given outright, since matplotlib would drop one that starts with an underscore.
        labels = [line.label for line in plot.lines]
        columns = max(_LEGEND_CHARACTERS // (max(map(len, labels)) + _SWATCH_CHARACTERS), 1)
        panel.legend(drawn, labels, loc="outside lower center", ncols=columns, frameon=False)
    if plot.is_named:
        _name_places(across, list(plot.places.values()))
        axes.set(xlim=(0, 100 if plot.mark == "stacks" else None))
        axes.invert_yaxis()
    else:
        if all(x.is_integer() for x in plot.places):
            across.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        if all(y >= 0 for line in plot.lines for y in line.ys):
            axes.set_ylim(0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    along.grid(color="#e4e4e4")


def _name_places(axis: "Axis", names: Sequence[str]) -> None:
    step = ceil(len(names) / _MOST_NAMES)
    axis.set_ticks(range(0, len(names), step), names[::step])


def _filling(number: int) -> dict[str, Any]:
    """Return the look of a bar. Once the colours run out, they come again with hatching."""
    lap, place = divmod(number, len(_COLOURS))
    return {"color": _COLOURS[place], "hatch": "///" * lap or None, "lw": 0.6}


def _stack(axes: "Axes", plot: Plot, number: int) -> Any:
    line = plot.lines[number]
    before = [sum(each.ys[at] for each in plot.lines[:number]) for at in range(len(line.ys))]
    bars = axes.barh(line.xs, line.ys, 0.85, before, edgecolor="white", **_filling(number))
    if len(line.xs) <= _MOST_NAMES:
        texts = [f"{y:.0f}" if y >= _SMALLEST_LABELLED_SHARE else "" for y in line.ys]
        axes.bar_label(bars, texts, label_type="center", color="white", fontsize=8, weight="bold")
    return bars


def _bars(axes: "Axes", plot: Plot, number: int) -> Any:
    line, count = plot.lines[number], len(plot.lines)
    width = plot.pitch * (0.85 if len(line.xs) <= _MOST_SEPARATE_BARS else 1) / count
    xs = [x + width * (number - (count - 1) / 2) for x in line.xs]
    # A lone table's edge keeps a bar in sight when outcomes are far apart.
    edge = _COLOURS[0] if count == 1 else "white"
    draw = axes.barh if plot.is_named else axes.bar
    return draw(xs, line.ys, width, edgecolor=edge, **_filling(number))


def _curve(axes: "Axes", plot: Plot, number: int) -> Any:
    line, is_joined = plot.lines[number], plot.mark != "points"
    return axes.plot(
        line.xs,
        line.ys,
        color=_COLOURS[number % len(_COLOURS)],
        linestyle=_DASHES[number % len(_DASHES)] if is_joined else "",
        drawstyle=plot.mark if plot.mark.startswith("steps") else "default",
        marker="" if is_joined and len(line.xs) > _MOST_MARKERS else _SHAPES[number % len(_SHAPES)],
        markersize=3.5,
    )[0]
