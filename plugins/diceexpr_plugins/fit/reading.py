"""From rows of a name and a weight to a die with those words and weights."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import abridged, printable
from diceexpr_plugins._rules.native import is_native
from diceexpr_plugins.fit.weights import WEIGHT, Weight, whole_weights

_UNITS_PER_ROW = 60
_LONGEST_WEIGHT = 120  # Only so much of a row's end is searched, so that reading stays linear.
_EXAMPLE = "as in: miss 25, partial 50, full 25"

# Quotes and brackets hide what is in them, and so does a number with thousands commas.
_HIDDEN = r"""["“][^"“”\n]*["”]|\([^()\n]*\)|\[[^\[\]\n]*\]|(?<=[0-9]),(?=[0-9]{3}(?![0-9a-z]))"""
_LAST_CELL = r"""(?<![0-9%]);"?[0-9.]++%?"?;*+(?![^\r\n])"""  # A spreadsheet's `wolves;3`.
_LINE_END = re.compile(rf"{_HIDDEN}|{_LAST_CELL}|(?P<cut>[;\r\n]|(?<!\S)#(?![0-9])[^\n]*)")
_COMMA = re.compile(rf"{_HIDDEN}|(?P<cut>,)")
_AFTER_WEIGHT = re.compile(
    rf"{_HIDDEN}|(?<=[0-9%¼-¾⅐-⅞])(?P<cut>\s++)(?!in |out of|per ?cent)(?=[^\W\d])"
)
_WEIGHT_LAST = re.compile(
    rf"""(?<=[\s:=,;|(\[])(?P<quote>")?[x×~]?{WEIGHT}(?(quote)"|[)\]]?)\Z""", re.IGNORECASE
)
_WEIGHT_FIRST = re.compile(rf"{WEIGHT}(?=[\s:=])", re.IGNORECASE)
_TOTALS_LAST = re.compile(r"(?<!\w)[0-9]+(?: ?[-–] ?|\.\.)[0-9]+\Z")
_AFTER_DECIMAL_COMMA = re.compile("(?<=[0-9],)[0-9]")
_COLON = re.compile(r"""(?:["“][^"”\n]*+["”]\s*+|[^:{\["“#\n]*+):""")
_BULLET = re.compile(r"(?:[-*•]|and)\s++")
_DICE = re.compile(r"(?<![a-z])[dw][0-9%{(]|[0-9]df", re.IGNORECASE)
_CODE = re.compile(r"[{}]|->|[<>=]=|\w\(|\+ *+[0-9]++\Z")
_STATEMENT = re.compile(r"(?:def|for|if|let|loop)\s.*[=<>(]|use\s+\S+\Z")
_WORD = re.compile(r"[^\W\d_]{3}")
# A cell of its own holds one number, so any spaces in it part thousands.
_LAST_NUMBER = re.compile(r"""[\t:=;|] *+"?+([0-9][0-9 .,/]*+)[%"]*+\Z""")
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,/])[0-9]{1,3}(?: [0-9]{3})+(?:\.[0-9]+)?\Z")
_SUMS = ("total", "totals", "grand total", "sum")
_PADDING = " \t\xa0\u200b\ufeff|"
_BESIDE_A_NAME = _PADDING + ":=,;-–\u2014"


class _Piece(NamedTuple):
    """Some of the text, and where it starts."""

    text: str
    offset: int

    def cut(self, pattern: re.Pattern[str]) -> list["_Piece"]:
        cuts = [found.span() for found in pattern.finditer(self.text) if found["cut"]]
        starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), None]
        pieces = (self._trimmed(*span) for span in zip(starts, ends, strict=True))
        return [piece for piece in pieces if piece.text]

    def _trimmed(self, start: int, end: int | None) -> "_Piece":
        whole = self.text[start:end].rstrip(_PADDING + ".,;")
        text = whole.lstrip(_PADDING)
        text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
        return _Piece(text, self.offset + start + len(whole) - len(text))

    def row(self) -> tuple[str, Weight | None]:
        """Return the name, which may be empty, and any weight."""
        return self.weight_last() or self.chance_first() or (_name(self.text), None)

    def last_cell(self) -> str:
        """Return the digits after a tab, a colon or the like, if the row ends so."""
        found = _LAST_NUMBER.search(self.text[-_LONGEST_WEIGHT:])
        return found[1].strip() if found else ""

    def weight_last(self) -> tuple[str, Weight] | None:
        text = f" {self.text}"
        if (cell := self.last_cell()) and _SPACED_THOUSANDS.fullmatch(cell):
            text = cell.replace(" ", ",").join(text.rsplit(cell, 1))
        found = _WEIGHT_LAST.search(text, max(len(text) - _LONGEST_WEIGHT, 0))
        if found is None:
            return None
        return _name(text[: found.start()].removesuffix("(").removesuffix("[")), Weight.of(found)

    def chance_first(self) -> tuple[str, Weight] | None:
        # `25% miss` can only be a chance, but `3 wolves` may be a name that lacks its weight.
        found = _WEIGHT_FIRST.match(self.text[:_LONGEST_WEIGHT])
        if found is None or not (weight := Weight.of(found)).is_chance:
            return None
        return _name(self.text[found.end() :]), weight


def _rows(pieces: list[_Piece]) -> list[tuple[str, Weight | None]]:
    """Return each name and weight. In `25% level 1, 75% level 2` the names end in digits."""
    rows = [piece.row() for piece in pieces]
    led = [row for piece in pieces if (row := piece.chance_first())]
    has_counts = not all(weight and weight.is_chance for _, weight in rows)
    return list(led) if has_counts and len(led) == len(rows) else rows


def _name(text: str) -> str:
    name = " ".join(text.strip(_BESIDE_A_NAME).split())
    quoted = re.fullmatch(r"""["“']([^"“”]*)["”']""", name)
    return re.sub('["“”]', "'", quoted[1] if quoted else name)


def read(text: str, engine: dx.Engine) -> dx.Expr:
    """Return the roll in a text, or else a die that has its rows."""
    # Any title is gone by now, and the engine would take the name before a colon for another.
    has_colon = _COLON.match(text)
    if has_colon or not is_native(text, engine):
        pieces = list(_pieces(text, engine.budget))
        if has_colon or _are_rows(pieces):
            return _die(text, pieces, engine)
    return engine.parse(text)


def is_row(line: str) -> bool | None:
    """Say whether a line is one row, or else a whole table or roll. A faulty row gets None."""
    if line[:1].isspace():  # It may go on with a statement above it.
        return None
    has_dice = _DICE.search(line)
    if _STATEMENT.match(line) or (has_dice and (_CODE.search(line) or not _WORD.search(line))):
        return False
    pieces = [part for each in _Piece(line, 0).cut(_LINE_END) for part in each.cut(_COMMA)]
    if len(pieces) == 1 and not (has_dice or pieces[0].last_cell()):
        words = pieces[0].cut(_AFTER_WEIGHT)
        if len(words) > 1 and all(all(each.row()) for each in words):
            return None  # `miss 25 hit 75` is a table, and `level 1 wolves 3` a row.
    if sum(all(piece.row()) for piece in pieces) > 1:
        return line.endswith(",")
    name, weight = _Piece(line, 0).cut(_LINE_END)[0].row() if pieces else ("", None)
    if _DICE.search(name.rpartition(" ")[2]):
        return False  # A titled roll, such as `Sword: 1d8 - 1`.
    return True if name and weight else None


def _pieces(text: str, budget: dx.Budget) -> Iterator[_Piece]:
    """Cut a text into rows. Where it has lines, a comma may also be part of one row."""
    lines = _Piece(text, 0).cut(_LINE_END)
    for line in lines:
        parts = line.cut(_COMMA)
        budget.spend(len(line.text) + len(parts) * _UNITS_PER_ROW)
        if len(lines) == len(parts) == 1 and not re.match("[0-9]", line.text):
            parts = parts if _DICE.search(line.text) else line.cut(_AFTER_WEIGHT)
        is_one_row = len(lines) > 1 and not any(part.row()[1] for part in parts[:-1])
        yield from [line] if is_one_row and len(parts) > 1 else parts


def _are_rows(pieces: list[_Piece]) -> bool:
    """Tell rows, even faulty ones, from a roll in another dialect or with a slip in it."""
    has_dice = any(_DICE.search(piece.text) for piece in pieces)
    if len(pieces) == 1:
        name, weight = pieces[0].row()
        return weight is not None and not re.search("[0-9]", name)
    is_code = any(_CODE.search(piece.text) for piece in pieces)
    if not pieces or (has_dice and is_code):
        return False
    return not has_dice or any(all(piece.row()) for piece in pieces)


def _die(text: str, pieces: list[_Piece], engine: dx.Engine) -> dx.Expr:
    if text.lstrip().startswith((",", ";")):
        raise dx.DiceValueError(f"The first row is empty. Give a name and a weight, {_EXAMPLE}")
    if len(pieces) == 1 and re.match("[-+.0-9¼-¾⅐-⅞]", pieces[0].text):
        raise dx.DiceValueError(f"Put a comma between rows, {_EXAMPLE}")
    names: dict[str, str] = {}
    weights = []
    rows = _rows(pieces)
    are_numbered = len(rows) > 1 and all(name[-1:].isdigit() for name, _ in rows)
    for piece, (name, weight) in zip(pieces, rows, strict=True):
        doubt = _split_number(piece, name, are_numbered=are_numbered)
        if fault := _fault(text, piece, name, weight, names) or doubt:
            message = f"The row '{abridged(printable(piece.text), 40)}' {fault}"
            raise dx.DiceValueError(message, at=dx.Word(name).at(text, piece.offset))
        assert weight is not None
        names[name.casefold()] = name
        weights.append(weight)
    whole, notes = whole_weights(weights, engine)
    faces = tuple(zip(names.values(), whole, strict=True))
    # It stays, since `miss 1, partial 1, total 2` may mean a total success.
    if faces[-1][0].casefold() in _SUMS and 2 * whole[-1] == sum(whole):
        notes.append(f"'{faces[-1][0]}' was read as a row. If it sums the others, leave it out.")
    return replace(dx.WordDice(dx.Number(1), faces), notes=tuple(notes))


def _split_number(piece: _Piece, name: str, *, are_numbered: bool) -> str:
    """Return the fault of a row whose name may have taken the first digits of its weight."""
    if not name[-1:].isdigit():
        return ""
    if cell := piece.last_cell():
        is_split = " " in cell and not re.fullmatch(WEIGHT, cell + "%" * ("%" in piece.text))
        is_split &= not _SPACED_THOUSANDS.fullmatch(cell)
        return f"has the weight '{cell}'. Write it as one number." if is_split else ""
    number = _SPACED_THOUSANDS.search(piece.text[-_LONGEST_WEIGHT:])
    if not number or are_numbered:
        return ""
    return f"may have the weight {number[0].replace(' ', '')}. Put a colon before the weight."


def _fault(
    text: str, piece: _Piece, name: str, weight: Weight | None, earlier: dict[str, str]
) -> str:
    ends_in_range = _TOTALS_LAST.search(piece.text[-_LONGEST_WEIGHT:])
    if ends_in_range and not (weight and (" - " in piece.text or ends_in_range[0] in name)):
        return "ends in a range. Give one weight, such as 3 for the totals 4-6."
    if weight is None:
        may_be_heading = not earlier and "\n" in text.strip()
        heading = "Leave out any heading, and put" if may_be_heading else "Put"
        return f"has no weight. {heading} one after each name, {_EXAMPLE}"
    if not name and _AFTER_DECIMAL_COMMA.match(text, piece.offset):
        return "has no name. Write a decimal with a point, as in 12.5, or else 'level 12: 5'."
    if not name:
        return f"has no name. Put one before each weight, {_EXAMPLE}"
    if weight.value is None:
        return "has a weight that divides by 0."
    if weight.value < 0:
        return "has a negative weight. Every weight must be above 0."
    if weight.value == 0:
        return "has a weight of zero, but every row gets a total. Leave it out, or raise it."
    if name.casefold() in earlier:
        return "repeats a name. Rename it, or add the two weights together."
    return ""
