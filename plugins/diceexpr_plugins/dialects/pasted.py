"""Pasted text, as every reader needs it: the roll inside a chat command, notes and refusals."""

import re
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import diceexpr as dx
from diceexpr.helpers import abridged, printable

_Error = TypeVar("_Error", bound=dx.DiceError)

SHEET_VALUE = r"@\{[^{}]++\}|@\w++(?:\.\w++|-(?!d[0-9])[a-z]\w*+)*+"
"""`@mod`, `@abilities.str.mod` or `@{dex}`."""

DICE = r"(?<![^\W\d])(?<![0-9])[0-9]*+[dw](?:[0-9]++|%|f\b)"
HELD = "\0"
"""In `Pasted.masked`, a character of a label or of a word in quotes."""

_SPACES = dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\ufeff"), " ")
_COMMAND = re.compile(
    r"\s*+(?:[/!](?:(?:gm|blind|self|public|private)?roll|(?:gm|[gbsp])?r)(?![a-ce-z]|d[a-z]))?\s*+",
    re.I,
)
# Foundry may give an inline roll a caption, in braces.
_INLINE = re.compile(r"\[\[(.*)\]\](?:\{[^{}]*+\})?\.?\s*+", re.S)
_HIDDEN = re.compile(r'\[[^\[\]]*+\]|"[^"\n]*+"|(?<!\S)#.*+|#(?!d?[0-9]).*+')
_PROGRAM = re.compile(r"\b(?:let|loop)\s++\w++\s*+=|^\s*+if\b|\bthen\b.{0,999}\belse\b|->|→", re.I)
# Markdown's emphasis and code, and the mark of an item in a list.
_EMPHASIS = re.compile(r"(?<![\w)*@])(\*{1,3}+|_{1,3}+)(?=\S)([^*_]{1,200}+)(?<=\S)\1(?![\w(])")
_MARKS = re.compile(r"`|^\s*+(?:[*•·▪]++|>(?= )|_++(?=\s|[0-9])|[0-9]{1,3}+[.)] (?= *+\w))")
_CLOSING_MARK = re.compile(r"(?<![*_])[*_]++\s*+$")  # Its opening mark is in the title.
# A spreadsheet quotes a cell, or starts it with an apostrophe to keep it from being a formula.
_CELL = re.compile(r"""\s*+(?:["“]([^"“”]*+)["”]|'([^']*+)'?)\s*+""")


class Pasted:
    """`text` is what was `typed`, with spaces for its markup. The roll is from `start` to `end`."""

    def __init__(self, typed: str, engine: dx.Engine) -> None:
        self.typed, self.engine = typed, engine
        self.text = _without_markdown(typed.translate(_SPACES), is_titled=bool(engine.title))
        cell = None if engine.title else _CELL.fullmatch(self.text)
        self.is_quoted = bool(cell and re.search(rf"{DICE}|[0-9][-–][0-9]", cell[0], re.I))
        if cell and self.is_quoted:
            start, end = cell.span(cell.lastindex or 0)
            self.text = self.text[start:end].rjust(end).ljust(len(typed))
        self.start, self.end = _roll_in(self.text)
        self._notes: dict[str, None] = {}
        self._paths: dict[str, str] = {}

    @cached_property
    def masked(self) -> str:
        """The roll in its place, with all else blank, and labels and quoted words `HELD`."""
        roll = self.text[self.start : self.end].rjust(self.end)
        return _HIDDEN.sub(
            lambda found: (" " if found[0][0] == "#" else HELD) * len(found[0]), roll
        )

    @cached_property
    def is_program(self) -> bool:
        """Whether it has statements of our own language, which no book or chat prints."""
        return bool(_PROGRAM.search(self.masked))

    def note(self, text: str) -> None:
        self._notes[text] = None

    def noted(self, tree: dx.Expr) -> dx.Expr:
        return replace(tree, notes=tuple(dict.fromkeys([*self._notes, *tree.notes])))

    def quote(self, start: int, end: int) -> str:
        return shown(self.text[start:end])

    def error(self, kind: type[_Error], message: str, offset: int, *rewrites: str) -> _Error:
        return kind(message, at=self.place(offset), rewrites=rewrites)

    def moved(self, error: dx.DiceError, offset: int) -> dx.DiceError:
        """Return a refusal of some text of our own making, with its caret in the user's."""
        if isinstance(error, dx.LimitError):
            return dx.LimitError(error.message, at=self.place(offset), limit=error.limit)
        return self.error(type(error), error.message, offset)

    def place(self, offset: int) -> dx.Expr:
        return dx.Number(0).at(self.typed, offset)

    def parameter(self, written: str, offset: int) -> str:
        """Return the name of the parameter for a value from a character sheet."""
        path = written.lower().strip("@?{}")
        name = re.sub(r"[^a-z0-9_]+", "_", path)
        try:
            dx.Name(name)
        except dx.DiceValueError:
            name = f"_{name}"  # It starts with a digit or like dice, or is a keyword.
        if self._paths.setdefault(name, path) != path:
            message = f"Two different values would both be the parameter {shown(name)}."
            raise self.error(dx.DiceValueError, message, offset)
        if name != path:
            self.note(f"{shown(written)} is the parameter {shown(name)}.")
        return name


def shown(text: str) -> str:
    """Return some of the user's text, made fit for a message."""
    return printable(abridged(" ".join(text.split()), 120))


def _without_markdown(text: str, *, is_titled: bool) -> str:
    text = _EMPHASIS.sub(lambda found: found[2].center(len(found[0])), text)
    for marks in (_MARKS, _CLOSING_MARK) if is_titled else (_MARKS,):
        text = marks.sub(lambda found: " " * len(found[0]), text)
    return text


def _roll_in(text: str) -> tuple[int, int]:
    start, end = _after_command(text, 0), len(text.rstrip())
    inline = _INLINE.fullmatch(text, start)
    if inline and _is_balanced(inline[1]):
        start, end = _after_command(text, inline.start(1)), inline.end(1)
    return min(start, end), end


def _after_command(text: str, start: int) -> int:
    found = _COMMAND.match(text, start)
    return found.end() if found else start


def _is_balanced(text: str) -> bool:
    """Tell the inside of `[[1+2]]` from that of `[[1]]+[[2]]`."""
    depth = 0
    for bracket in re.findall(r"[\[\]]", text):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            return False
    return not depth
