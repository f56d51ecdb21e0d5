"""The keys that JSON and CSV promise. docs/commands.md lists them."""

from collections.abc import Collection, Iterator, Mapping
from math import ulp

from diceexpr._errors import DiceError
from diceexpr._numbers import Exact, exact_text, integer_text
from diceexpr._output.answer import Compared
from diceexpr._output.plain import Custom, portable
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments

Record = dict[str, object]
"""A value that is an iterator stands for a list too long to hold."""

_CORE_KEYS = ("input", "parameters", "expression", "notes", "error")


def optional_text(value: Exact | None) -> str | None:
    return None if value is None else exact_text(value)


def moments_record(moments: Moments) -> Record:
    return {
        "mean": exact_text(moments.mean),
        "variance": exact_text(moments.variance),
        "min": optional_text(moments.min),
        "max": optional_text(moments.max),
        "stdev": moments.stdev,
        "exact": moments.exact,
        "bounds_exact": moments.bounds_exact,
    }


def error_bound(truncated: Exact) -> float:
    """Round a cut tail to a float, but never to 0, which would claim that nothing was cut."""
    return max(float(truncated), ulp(0)) if truncated else 0


def outcome_records(table: Distribution) -> Iterator[Record]:
    # Dividing two ints rounds correctly at any size, with no overflow and nothing to cancel.
    total = remaining = table.total
    for value, count in table.counts.items():
        yield {
            "value": exact_text(value),
            "count": integer_text(count),
            "probability": count / total,
            "at_least": remaining / total,
        }
        remaining -= count


def table_record(table: Distribution) -> Record:
    return {
        **moments_record(table._moments),
        "total": integer_text(table.total),
        "truncated": error_bound(table.truncated),
        "outcomes": outcome_records(table),
    }


def comparison_record(compared: Compared) -> Record:
    expressions = [
        {
            "input": text,
            "expression": str(table._expression),
            **moments_record(table._moments),
            "truncated": error_bound(table.truncated),
        }
        for text, table in zip(compared.inputs, compared.comparison.tables, strict=True)
    ]
    pairs = (
        {
            "first": pair.first,
            "second": pair.second,
            "beats": exact_text(pair.beats),
            "ties": exact_text(pair.ties),
            "loses": exact_text(pair.loses),
            "gap": exact_text(pair.gap),
            "gap_at": optional_text(pair.gap_at),
            "gap_leader": pair.gap_leader,
            "crossings": list(map(exact_text, pair.crossings)),
        }
        for pair in compared.comparison.pairs
    )
    return {"expressions": expressions, "pairs": pairs}


def custom_record(result: Custom) -> Record:
    return _beside(_CORE_KEYS, result.fields)


def candidate_record(candidate: Candidate) -> Record:
    own: Record = {"expression": str(candidate.expr), "comment": candidate.comment}
    return own | _beside((*_CORE_KEYS, *own), candidate.details)


def parameters_record(parameters: Mapping[str, Exact]) -> Record:
    values = {name: exact_text(value) for name, value in parameters.items()}
    return {"parameters": values} if values else {}


def error_record(error: DiceError) -> Record:
    return {"kind": error.kind, "message": error.message, "column": error.column}


def _beside(taken: Collection[str], fields: Mapping[str, object]) -> Record:
    """Take a plugin's fields, renaming any that would hide a promised key."""
    return {f"{key}_" if key in taken else key: portable(value) for key, value in fields.items()}
