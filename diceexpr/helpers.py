"""The few helpers that most plugins need, for exact numbers, faces and the user's text."""

from collections.abc import Iterable, Mapping
from typing import Any

from diceexpr._front_end import option_text
from diceexpr._lowering.check_kinds import gives_things
from diceexpr._numbers import Exact, bits_in, exact_text, simplest
from diceexpr._results.roll import tally
from diceexpr._syntax.prose import why_not_a_label
from diceexpr._text import abridged, one_of, printable
from diceexpr._tree.faces import Trigger
from diceexpr._tree.flow import used_as_pools
from diceexpr._tree.verdicts import asks_yes_or_no

__all__ = [
    "Exact", "Trigger", "abridged", "asks_yes_or_no", "bits_in", "csv_of", "exact_text",
    "gives_things", "markdown_of", "one_of", "option_text", "printable", "simplest", "tally",
    "used_as_pools", "why_not_a_label",
]  # fmt: skip


# The formats are imported on use, as every plugin imports this at every start.
def csv_of(rows: Iterable[Iterable[str]]) -> str:
    """Return rows as CSV in which no cell is a formula."""
    from diceexpr._views.formats.csv_rows import csv_line

    return "".join(map(csv_line, rows))


def markdown_of(blocks: Iterable[Mapping[str, Any]]) -> str:
    """Return blocks like those of `Report.blocks` as Markdown, but for the bars and the plots."""
    from diceexpr._views.displays import Display
    from diceexpr._views.formats.block_data import blocks_from
    from diceexpr._views.formats.markdown import markdown_lines

    display = Display(block for data in blocks for block in blocks_from(data))
    return "\n".join(markdown_lines([display]))
