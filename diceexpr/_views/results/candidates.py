"""A transformer's candidates: a line for each, and for a lookup the table that a book prints."""

from collections.abc import Iterator, Sequence

from diceexpr._answers.answer import Candidates
from diceexpr._numbers import exact_text
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Odds
from diceexpr._tree import Lookup, Word
from diceexpr._views.blocks import Line, Table, table_of
from diceexpr._views.layout.cells import Cell
from diceexpr._views.layout.curve import Curve
from diceexpr._views.layout.facts import word_label
from diceexpr._views.view import CORE_KEYS, Fields, Style, View, beside, with_decimals

_PERCENTILE_DICE = ("1d100", "1d%")


class CandidatesView(View[Candidates]):
    is_listing = True

    def fields(self) -> Fields:
        return {"results": map(_fields, self.found.result)}

    def rows(self) -> Iterator[Fields]:
        return (with_decimals(_fields(each), each.details) for each in self.found.result)

    def blocks(self, style: Style) -> Iterator[Line | Table]:
        for candidate in self.found.result:
            expr = candidate.expr
            comment = (
                "" if style.quiet else "; ".join(filter(None, [self.label(), candidate.comment]))
            )
            yield Line(str(expr), comment)
            if style.is_document and isinstance(expr, Lookup):
                yield _random_table(expr, self.found.odds(expr.subject))

    def tables(self) -> Sequence[tuple[str, Odds | None]]:
        """Return the original's table, and then those of the first candidates."""
        odds, original = self.found.odds, self.answer.expression
        wanted = odds(original) if original else None
        is_target = wanted is not None and not isinstance(wanted, Distribution)
        name = self.answer.title or ("target" if is_target else str(original))
        return [(name, wanted), *((_name(each), odds(each.expr)) for each in self.found.first)]


def _fields(candidate: Candidate) -> Fields:
    own: Fields = {"expression": str(candidate.expr), "comment": candidate.comment}
    return own | beside((*CORE_KEYS, *own), candidate.details)


def _name(candidate: Candidate) -> str:
    expr = candidate.expr
    return str(expr.subject if isinstance(expr, Lookup) else expr)


def _random_table(lookup: Lookup, totals: Odds | None) -> Table:
    """Return a row for each run of totals, with its chance if the table of the roll is known."""
    roll = str(lookup.subject)
    curve = Curve(totals) if isinstance(totals, Distribution) else None
    rows: list[list[Cell]] = []
    for (low, high), value in lookup.rows:
        result = word_label(value.text) if isinstance(value, Word) else str(value)
        rows.append([_run_text(low, high, roll in _PERCENTILE_DICE), result])
        if curve:
            ends = (
                curve.values[0] if low is None else low,
                curve.values[-1] if high is None else high,
            )
            rows[-1].append(curve.chance(min(ends), ends[1], "exactly"))
    return table_of([roll, "Result", *["Chance"] * bool(curve)], rows)


def _run_text(low: int | None, high: int | None, is_percentile: bool) -> str:
    """Return `2–6` or `10+`; for percentile dice, `01–65` or `96–00`."""

    def written(total: int) -> str:
        return f"{total % 100:02}" if is_percentile and 1 <= total <= 100 else exact_text(total)

    if low is None:
        return "any" if high is None else f"{written(high)} or less"
    if high is None:
        return f"{written(low)}+"
    return (
        written(low)
        if low == high
        else f"{written(low)}{' to ' if low < 0 else '–'}{written(high)}"
    )
