"""CSV: one header for a batch, then rows as they come."""

import json
import re
from collections.abc import Iterable, Iterator

from diceexpr._answers.answer import Answer
from diceexpr._limits import Limits, exceeded
from diceexpr._text import printable
from diceexpr._views.results import view_of
from diceexpr._views.view import Fields, as_float, decimals, optional_text

_FORMULA = re.compile(r"\s*[-=+@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[./][0-9]+)?%?")


def csv_pieces(answers: Iterable[Answer], limits: Limits) -> Iterator[str]:
    sheet, has_titles = Sheet(), None
    for answer in answers:
        # A later title is not worth a second header: it is in `input` too.
        has_titles = answer._question.has_titles if has_titles is None else has_titles
        counts = getattr(answer._found, "counts", ())
        if len(counts) * len(answer.input) > limits.memory:
            excess = exceeded(limits, "memory")
            fault = f"CSV repeats the input on every row; JSON does not. {excess.message}"
            answer.error = excess._reworded(fault)
        else:
            first, last = _parameters(answer)
            last |= {"target.off_by": as_float(answer.target.off_by)} if answer.target else {}
            last |= {"title": answer.title} if has_titles else {}
            yield from sheet.lines(view_of(answer).rows(), {"input": answer.input, **first}, last)


def _parameters(answer: Answer) -> tuple[Fields, Fields]:
    """Return the exact cells of the parameters, and the decimals of those that take fractions."""
    columns = answer._question.columns
    values = {f"parameters.{name}": answer.parameters.get(name) for name in columns}
    fractional = {
        k: v for (k, v), takes in zip(values.items(), columns.values(), strict=True) if takes
    }
    texts: Fields = {key: optional_text(value) for key, value in values.items()}
    return texts, decimals(fractional)


class Sheet:
    """Rows under a header. A row that needs more columns starts a new table."""

    def __init__(self) -> None:
        self._columns: Fields = {}

    def lines(self, rows: Iterable[Fields], first: Fields, last: Fields) -> Iterator[str]:
        """Yield a line for each row, between the cells that all of them share."""
        usual: list[str] | None = None
        start = "".join(f"{_cell(value)}," for value in first.values())
        end = "".join(f",{_cell(value)}" for value in last.values()) + "\n"
        for row in rows:
            if list(row) == usual:
                yield start + ",".join(map(_cell, row.values())) + end
                continue
            whole = first | row | {key: value for key, value in last.items() if key not in row}
            if not whole.keys() <= self._columns.keys():
                separator = "\n" if self._columns else ""
                self._columns |= whole
                yield separator + csv_line(self._columns)
            usual = list(row) if [*first, *row, *last] == list(self._columns) else None
            yield csv_line(map(whole.get, self._columns))


def csv_line(values: Iterable[object]) -> str:
    # Not the csv module: it copies each cell to four bytes a character, and counts can be huge.
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: object) -> str:
    if value is None:
        return ""
    if type(value) is int or type(value) is float or (type(value) is str and value.isalnum()):
        return str(value)  # Most cells are numbers, which need none of the care below.
    text = printable(value) if isinstance(value, str) else json.dumps(value)
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        text = "'" + text
    # Where the list separator is a semicolon, an unquoted one would start a new cell.
    if "," in text or '"' in text or ";" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
