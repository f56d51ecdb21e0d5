"""All that a sweep shows of one result."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from diceexpr._numbers import Exact
from diceexpr._views.layout.cells import Cell, chance
from diceexpr._views.layout.curve import Curve

_Key = TypeVar("_Key")


class Digest(NamedTuple):
    """One row. It is small, and stands in for its result."""

    cells: Mapping[str, Cell]
    """What stands under each heading."""
    points: Mapping[str, Exact] = {}
    """What a chart plots, by the name of its line. One with no name is the row's chief figure."""
    measure: Literal["chance", "mean", "value", "share"] = "value"
    """What the points are. Shares are chances that add up to 1, and one not listed is 0."""
    caveats: Sequence[str] = ()
    curve: Curve | None = None
    """The whole table, if it is short."""
    lists_words: bool = False
    """Whether headings name words, so that one which this row lacks has no chance."""
    unlisted: Cell = chance(0)
    """The chance of such a word. An estimate cannot call it 0."""

    @property
    def chief(self) -> str | None:
        """The heading of the one figure that sums it up. A missing figure has no point."""
        is_single = self.points.keys() <= {""} and self.measure in self.cells
        return self.measure if is_single else None


def merged_order(orders: Iterable[Iterable[_Key]]) -> list[_Key]:
    """Return every key once. One that is new goes just before the next known one of its list."""
    merged: list[_Key] = []
    known: set[_Key] = set()
    for order in orders:
        ahead: dict[_Key, list[_Key]] = {}
        new: list[_Key] = []
        for key in order:
            if key not in known:
                new.append(key)
            elif new:
                ahead[key], new = new, []
        if ahead or new:
            merged = [each for key in merged for each in (*ahead.get(key, ()), key)] + new
            known = set(merged)
    return merged
