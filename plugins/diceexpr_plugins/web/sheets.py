"""A book or a stat block as a sheet: a line for each roll, and the slips in it."""

from collections.abc import Sequence

import diceexpr as dx
from diceexpr_plugins.web.panels import Data, of_kind

DIALECT = "book"
_FIGURES = ("mean", "range")


def sheet_data(answers: Sequence[dx.Answer]) -> list[Data]:
    summaries: dict[dx.Expr | None, str] = {}  # A book prints the same few rolls many times.
    rows = []
    for answer in answers:
        if answer.expression not in summaries and not answer.error:
            summaries[answer.expression] = _summary(answer)
        expr = answer.expression
        rows.append(
            {
                "title": answer.title or "",
                "line": answer.line or 1,
                "name": str(expr.subject if isinstance(expr, dx.Lookup) else expr or ""),
                "expression": str(expr or ""),
                "summary": "" if answer.error else summaries[expr],
                "faults": [slip.message for slip in answer.slips]
                or ([answer.error.message] if answer.error else []),
            }
        )
    return rows


def _summary(answer: dx.Answer) -> str:
    if isinstance(answer.result, dx.Outcomes):
        return f"a table of {len(answer.result.counts):,} results"
    [blocks] = dx.Report(answer.result).blocks(rows=0)
    figures = [figure for block in of_kind(blocks, "figures") for figure in block["figures"]]
    return ", ".join(
        text if name == "range" else f"{name} {text}" for name, text in figures if name in _FIGURES
    )
