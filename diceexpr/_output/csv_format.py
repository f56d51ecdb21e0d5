"""CSV: one header for a batch, then rows as they come."""

import json
import re
from collections.abc import Iterable, Iterator

from diceexpr._numbers import exact_text, integer_text
from diceexpr._output import records
from diceexpr._output.answer import Answer, Candidates, Compared, Rolls
from diceexpr._output.plain import Custom
from diceexpr._output.records import Record
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._text import printable

_FORMULA = re.compile(r"\s*[-=+@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[./][0-9]+)?")


def csv_pieces(answers: Iterable[Answer]) -> Iterator[str]:
    return csv_lines(row for answer in answers for row in _rows(answer))


def csv_lines(rows: Iterable[Record]) -> Iterator[str]:
    """Write rows under a header. A row that needs more columns starts a new table."""
    columns: dict[str, object] = {}
    for row in rows:
        if not row.keys() <= columns.keys():
            separator = "\n" if columns else ""
            columns |= row
            yield separator + _line(columns)
        yield _line(map(row.get, columns))


def _rows(answer: Answer) -> Iterator[Record]:
    source = _flat({"input": answer.input, **records.parameters_record(answer.parameters)})
    return (source | row for row in _result_rows(answer))


def _result_rows(answer: Answer) -> Iterable[Record]:
    match answer.result:
        case Distribution() as table:
            scale = {
                "total": integer_text(table.total),
                "truncated": records.error_bound(table.truncated),
            }
            return (outcome | scale for outcome in records.outcome_records(table))
        case Moments() as moments:
            return [records.moments_record(moments)]
        case Custom() as result:
            return [_flat(records.custom_record(result))]
        case Rolls(rolls):
            return ({"roll": n, "total": exact_text(roll.total)} for n, roll in enumerate(rolls, 1))
        case Compared() as compared:
            return _pair_rows(compared)
        case Candidates(candidates):
            return (_flat(records.candidate_record(candidate)) for candidate in candidates)
    return []


def _pair_rows(compared: Compared) -> Iterator[Record]:
    inputs, tables = compared.inputs, compared.comparison.tables
    for pair in compared.comparison.pairs:
        yield {
            "first": inputs[pair.first],
            "second": inputs[pair.second],
            "first_mean": exact_text(tables[pair.first]._moments.mean),
            "second_mean": exact_text(tables[pair.second]._moments.mean),
            "beats": float(pair.beats),
            "ties": float(pair.ties),
            "loses": float(pair.loses),
            "gap": float(pair.gap),
            "gap_at": records.optional_text(pair.gap_at),
            "gap_leader": None if pair.gap_leader is None else inputs[pair.gap_leader],
            "crossings": " ".join(map(exact_text, pair.crossings)),
        }


def _flat(record: Record, prefix: str = "") -> Record:
    """Give each key of a nested mapping a column, named as in `parameters.ac`."""
    flat: Record = {}
    for key, value in record.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _line(values: Iterable[object]) -> str:
    # Not the csv module: it copies each cell to four bytes a character, and counts can be huge.
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: object) -> str:
    if value is None:
        return ""
    if type(value) in (int, float) or (isinstance(value, str) and value.isalnum()):
        return str(value)  # Most cells are numbers, which need none of the care below.
    text = printable(value) if isinstance(value, str) else json.dumps(value)
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        text = "'" + text
    # Where the list separator is a semicolon, an unquoted one would start a new cell.
    if "," in text or '"' in text or ";" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
