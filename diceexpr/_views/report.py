"""The library's way to show answers and results."""

import json
from collections.abc import Iterator
from typing import Any

from diceexpr._answers.evaluations import as_answer
from diceexpr._errors import DiceValueError
from diceexpr._limits import Limits
from diceexpr._text import unknown
from diceexpr._views.displays import Display, displays, in_prose
from diceexpr._views.formats.block_data import display_data
from diceexpr._views.formats.csv_rows import csv_pieces
from diceexpr._views.formats.json_lines import json_pieces
from diceexpr._views.formats.markdown import markdown_lines
from diceexpr._views.formats.message import discord_message, text_message
from diceexpr._views.formats.text import FEWEST_ROWS
from diceexpr._views.layout.screen import NARROWEST, Screen
from diceexpr._views.view import VIEWS, Style


class Report:
    """Answers in any format. The layout and the wording may change between releases.

    It takes an `Answer`, any result, a `Candidate` or a `DiceError`, or a list or an iterator of
    those. `view` is "exactly", "at-least" or "at-most", and `full` lists every outcome.
    """

    def __init__(self, answers: object, /, *, view: str | None = None, full: bool = False) -> None:
        if view is not None and view not in VIEWS:
            raise DiceValueError(unknown("view", view, VIEWS))
        is_several = isinstance(answers, Iterator) or type(answers) in (list, tuple)
        several: Any = answers if is_several else [answers]
        self._answers = list(map(as_answer, several))
        self._style = Style(view, full, has_messages=True)

    def text(self, *, width: int = 80, longest: int | None = None) -> str:
        """Return plain text with its notes, no wider than `width` and no longer than `longest`."""
        return text_message(self._displays, _screen(width), longest)

    def discord(self, *, width: int = 56, longest: int = 2000) -> str:
        """Return a chat message with its notes, in which no text can ping or turn to markup."""
        return discord_message(self._displays, _screen(width), longest)

    def markdown(self) -> str:
        """Return a document with tables, as GitHub, Reddit and pandoc read them."""
        return "\n".join(markdown_lines(self._displays(is_document=True)))

    def csv(self) -> str:
        """Return what `--format csv` writes. It has no notes and no refusals."""
        return "".join(csv_pieces(self._answers, Limits()))

    def data(self) -> list[dict[str, Any]]:
        """Return the objects that `--format json` writes, ready for `json.dumps`."""
        lines = "".join(json_pieces(self._answers, in_prose)).splitlines()
        return list(map(json.loads, lines))

    def blocks(self, *, rows: int = 60, fractions: bool = False) -> list[list[dict[str, Any]]]:
        """Return each display as JSON-ready blocks, with at most `rows` bars in a histogram.

        With `fractions`, chances and means are exact wherever that is known and short enough.
        """
        found = self._displays(is_document=True, has_plots=True)
        return [display_data(each, max(rows, FEWEST_ROWS), fractions=fractions) for each in found]

    def __str__(self) -> str:
        return self.text()

    def _displays(self, **style: Any) -> Iterator[Display]:
        return displays(self._answers, self._style._replace(**style))


def _screen(width: int) -> Screen:
    if width < NARROWEST:
        raise DiceValueError(f"The width must be {NARROWEST} or more.")
    return Screen(width)
