"""The figures of a roll, without its table."""

from collections.abc import Iterable, Iterator

from diceexpr._display.columns import labelled_lines
from diceexpr._display.facts import moment_caveats, range_text
from diceexpr._display.figures import as_both, as_decimal, square_root
from diceexpr._display.screen import Screen, flowed, wrapped
from diceexpr._results.moments import Moments
from diceexpr._syntax.nodes import Expr


def moments_lines(expr: Expr | str, moments: Moments, screen: Screen) -> Iterator[str]:
    # The fraction of a cut table's mean would look exact, and is not.
    written = as_both if moments.exact else as_decimal
    figures = {
        "mean": written(moments.mean),
        "variance": written(moments.variance),
        "std dev": square_root(moments.variance),
        "range": range_text(moments),
    }
    yield from screen.title(str(expr))
    yield from labelled_lines(list(figures.items()), screen)
    for caveat in moment_caveats(moments):
        yield from screen.note(caveat)


def figure_lines(figures: Iterable[str], screen: Screen) -> Iterator[str]:
    """Lay figures side by side, on as few lines as hold them."""
    pieces = (piece for figure in figures for piece in wrapped(figure, screen.width))
    return flowed(pieces, screen.width, "   ")
