"""One pass over a book, which gives each roll and each random table its output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import floor

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins.book.captions import caption
from diceexpr_plugins.book.lookups import lookup
from diceexpr_plugins.book.markup import Line, lines_of
from diceexpr_plugins.book.outline import Outline
from diceexpr_plugins.book.passages import Passage, continues, with_cells
from diceexpr_plugins.book.phrases import NEARBY, Phrase, phrases_in
from diceexpr_plugins.book.tables import Table, tables_at

_UNITS_PER_LINE, _UNITS_PER_ROLL = 40, 150
_ANY_ROLL = re.compile(r"[dD][0-9%]|[-−–+] ?[0-9]|-sided")
_CAIRN = re.compile(r"[0-9] HP\b.{0,40}[0-9] (?:STR|DEX|WIL)\b")
_TWO_WEAPONS = re.compile(r"(d[0-9]+) ?\+ ?(d[0-9]+)")
_KEEPS_HIGHER = "In Cairn, dice joined by + are both rolled, and the higher counts."


class Reader:
    def __init__(self, engine: dx.Engine) -> None:
        self._engine, self._outline = engine, Outline()
        # A book prints the same few rolls again and again.
        self._tree, self._mean = cache(self._read), cache(self._average)
        self._found: list[dx.Output | tuple[Table, str]] = []
        self._tables: list[Table] = []
        self._headings: list[str] = []

    def outputs(self, text: str) -> Iterator[dx.Output]:
        self._engine.budget.spend(len(text) + _UNITS_PER_LINE * text.count("\n"))
        lines = [with_cells(line) for line in lines_of(text)]
        place, running = 0, list[Line]()
        while place < len(lines):
            line = lines[place]
            tables, end = tables_at(lines, place)
            if running and (tables or not continues(running, line)):
                self._running_text(Passage(running), line)
                running = []
            if tables:
                self._random(tables, line)
            elif line.cells:
                self._row(line)
            else:
                running.append(line)
            place = max(end, place + 1)
        self._running_text(Passage(running), None)
        if not self._found:
            raise dx.NoSolution("This text has no rolls in it.")
        # Only now is each table whole, as a later heading may carry it on.
        return (each if isinstance(each, dx.Output) else self._table(*each) for each in self._found)

    def _running_text(self, passage: Passage, following: Line | None) -> None:
        phrases = list(phrases_in(passage.text)) if _ANY_ROLL.search(passage.text) else []
        phrases.reverse()
        lines = [*passage.lines, following]
        for place, start in enumerate(passage.starts):
            running = passage.text[start : start + NEARBY]
            self._outline.see(passage.lines[place], running, lines[place + 1])
            while phrases and passage.index_at(phrases[-1].start) == place:
                phrase = phrases.pop()
                self._outline.entry = phrase.weapon or self._outline.entry
                self._roll(passage, phrase, self._outline.title(caption(passage, phrase)))
                self._outline.pass_roll()

    def _row(self, row: Line) -> None:
        """Take the rolls in a row of any other table, each named by its row and its column."""
        cells = [Passage(cell) for cell in row.cells]
        if row.opens:
            self._headings = [cell.text for cell in cells]
        name = "" if row.opens and len(cells) > 2 else cells[0].text[:NEARBY]
        for place, cell in enumerate(cells):
            column = "" if row.opens else "".join(self._headings[place : place + 1])[:NEARBY]
            context = column if place == 0 or re.search("(?i)damage", column) else name
            for phrase in phrases_in(cell.text, context):
                details = [column, caption(cell, phrase)]
                self._roll(cell, phrase, self._outline.title(*details, entry=name if place else ""))

    def _random(self, tables: Sequence[Table], heading: Line) -> None:
        if heading.is_heading and tables[0].name:
            self._outline.see(replace(heading, text=tables[0].name), "", None)
        for table in tables:
            whole = next((each for each in reversed(self._tables) if each.takes(table)), None)
            if whole:
                whole.rows += table.rows
            else:
                self._tables = [*self._tables[-len(tables) :], table]
                self._found.append((table, self._outline.title(table.name)))

    def _table(self, table: Table, title: str) -> dx.Output:
        source = f"{table.heading} {table.name}".strip()
        try:
            tree, slips = lookup(table, self._engine)
        except dx.DiceError as error:
            return dx.Output(source, table.line, title=title, error=error)
        for cell in (Passage(cell) for row in table.rows for cell in row.cells):
            slips += (slip for each in phrases_in(cell.text) for slip in self._slips(cell, each))
        slips = sorted(dict.fromkeys(slips), key=lambda slip: slip.line)
        return _output(source, table.line, tree, title, slips)

    def _roll(self, passage: Passage, phrase: Phrase, title: str) -> None:
        self._engine.budget.spend(_UNITS_PER_ROLL)
        source, line = passage.text[phrase.start : phrase.end], passage.line_at(phrase.start)
        before = passage.text[max(phrase.start - NEARBY, 0) : phrase.start]
        try:
            if (both := _TWO_WEAPONS.fullmatch(phrase.text)) and _CAIRN.search(before):
                tree = replace(self._tree(f"max({both[1]}, {both[2]})"), notes=(_KEEPS_HIGHER,))
            else:
                tree = self._tree(phrase.text)
        except dx.DiceError as error:
            self._found.append(dx.Output(source, line, title=title, error=error))
        else:
            slips = list(self._slips(passage, phrase))
            self._found.append(_output(source, line, tree, title, slips))

    def _slips(self, passage: Passage, phrase: Phrase) -> Iterator[dx.Slip]:
        for offset, printed, roll in phrase.averages:
            mean = self._mean(roll)
            if mean is not None and printed != (right := max(floor(mean), 1)):
                message = f"The average of {roll} is {right}, not {printed}."
                yield dx.Slip(passage.line_at(offset), "average", message)

    def _read(self, phrase: str) -> dx.Expr:
        """Return a phrase's tree, less the notes on how its words were taken, which titles show."""
        return replace(self._engine.parse(phrase, dialect="rulebook"), notes=())

    def _average(self, roll: str) -> Exact | None:
        try:
            return self._engine.moments(self._tree(roll)).mean
        except dx.DiceError:
            return None


def _output(source: str, line: int, tree: dx.Expr, title: str, slips: list[dx.Slip]) -> dx.Output:
    if slips:
        tree = replace(tree, notes=(*tree.notes, *(slip.message for slip in slips)))
    return dx.Output(source, line, tree, title=title, slips=slips)
