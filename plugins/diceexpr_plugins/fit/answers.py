"""From the odds that are wanted to candidates: lay out each roll, rank, and describe."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact, abridged, option_text, printable
from diceexpr_plugins._rules import phrases
from diceexpr_plugins._rules.dice_kinds import DiceOption, allowed_sides
from diceexpr_plugins._rules.written_dice import written_rolls
from diceexpr_plugins.fit.layouts import FullLayout, Layout
from diceexpr_plugins.fit.mechanics import Mechanic, mechanics, most_mechanics

_UNITS_PER_MECHANIC = 150
_UNITS_PER_ROW = 40
_COUNTLESS = 1 << 53

_Outcome = Exact | str | tuple[Exact | str, ...]


class Targets(NamedTuple):
    """The rows, in order, and what to say of them."""

    values: list[dx.Expr]
    weights: list[int]
    notes: tuple[str, ...]
    are_numbers: bool
    """If so, a rare one may go without a row, as its neighbours stand in for it."""
    is_cut: bool

    @property
    def fewest_rows(self) -> int:
        return 1 if self.are_numbers else len(self.weights)

    def laid_out(self, roll: dx.Distribution, budget: dx.Budget) -> Layout:
        layout = Layout if self.are_numbers else FullLayout
        return layout(self.weights, roll.counts.values(), budget)


class _Fit(NamedTuple):
    """A roll with enough totals for the rows."""

    roll: dx.Expr
    rolls: int | None
    table: dx.Distribution
    layout: Layout
    form: str = ""


def targets_of(expr: dx.Expr, engine: dx.Engine) -> Targets:
    """Return a row for each outcome of a roll."""
    table: dx.Distribution | dx.Outcomes = engine.evaluate(expr)
    engine.budget.spend(len(table.counts) * _UNITS_PER_ROW)
    fields = table.fields if isinstance(table, dx.Outcomes) else ()
    notes = list(expr.notes)
    if len(table.counts) == 1:
        notes.append("There is only one row. Give all the rows in one input, with commas between.")
    are_numbers = isinstance(table, dx.Distribution)
    if table.truncated and not are_numbers:
        notes.append(
            "This roll has no end, so every result down to about one in a trillion gets a row. "
            "For a shorter table, cap its numbers, as in min(1d6!, 13)."
        )
    divisor = gcd(*table.counts.values())
    weights = [count // divisor for count in table.counts.values()]
    values = [_value(outcome, fields) for outcome in table.counts]
    return Targets(values, weights, tuple(notes), are_numbers, bool(table.truncated))


def _value(outcome: _Outcome, fields: Sequence[str] = ()) -> dx.Expr:
    if isinstance(outcome, tuple):
        return dx.Record(tuple(zip(fields, map(_value, outcome), strict=True)))
    return dx.Word(outcome) if isinstance(outcome, str) else dx.constant(outcome)


def on_roll(targets: Targets, text: str, engine: dx.Engine) -> Iterator[dx.Candidate]:
    """Yield the best table on one roll."""
    try:
        roll = engine.parse(text)
        table = engine.distribution(roll)
    except (dx.DiceSyntaxError, dx.AmbiguousError, dx.DiceValueError) as error:
        # A caret would be taken to point into the rows.
        place = f"In {option_text('roll', abridged(printable(text)))}"
        raise type(error)(f"{place}: {error.message}") from None
    if len(table.counts) < targets.fewest_rows:
        raise _too_few_totals(targets, f"{abridged(str(roll))} has", len(table.counts), "roll")
    notes = [*targets.notes, *roll.notes]
    rolls = _rolls_in(roll, engine)
    if (scale := _whole_scale(table, engine.budget)) > 1:
        roll, table = roll * scale, engine.distribution(roll * scale)
        times = phrases.number(scale)
        notes.append(f"A table needs whole totals, so the roll is multiplied by {times}.")
    fit = _Fit(roll, rolls, table, targets.laid_out(table, engine.budget))
    yield _candidate(targets._replace(notes=tuple(notes)), fit, engine.budget, optimal=True)


def _rolls_in(roll: dx.Expr, engine: dx.Engine) -> int | None:
    """Return the dice as written; None if they have no limit, or a call may hide some."""
    functions = engine.provided("function")
    for node in roll.walk():
        if isinstance(node, dx.Call) and isinstance(functions.get(node.name), dx.Macro | None):
            return None
    rolls = written_rolls(roll, engine, _COUNTLESS)
    return rolls if rolls < _COUNTLESS else None


def _whole_scale(table: dx.Distribution, budget: dx.Budget) -> int:
    scale = 1
    for denominator in {total.denominator for total in table.counts}:
        budget.spend(1 + (scale.bit_length() >> 8))
        scale = lcm(scale, denominator)
    return scale


def searched(
    targets: Targets, dice: DiceOption, max_rolls: int, engine: dx.Engine
) -> Iterator[dx.Candidate]:
    """Yield the best table on each mechanic: the least error, the fewest dice, the plainest."""
    sides = allowed_sides(dice)
    if max_rolls < 1:
        raise dx.DiceValueError(f"The option {option_text('max_rolls')} must be at least 1.")
    if (most := max_rolls * (sides[-1] - 1) + 1) < targets.fewest_rows:
        best = f"the widest roll, {phrases.number(max_rolls)}d{phrases.number(sides[-1])}, has"
        raise _too_few_totals(targets, best, most, "max_rolls")
    budget = engine.budget
    budget.spend(most_mechanics(sides, max_rolls, budget.work_left) * _UNITS_PER_MECHANIC)
    every = (each for rolls in range(1, max_rolls + 1) for each in mechanics(sides, rolls))
    wide_enough = [each for each in every if each.totals >= targets.fewest_rows]
    shown, least = set(), None
    for fit in _ranked(_fits(wide_enough, targets, engine)):
        least = fit.layout.error if least is None else least
        # 1d8 and 1d12 only repeat what 1d4 has already said.
        if (likeness := (fit.form, *fit.layout.chances)) not in shown:
            shown.add(likeness)
            yield _candidate(targets, fit, budget, optimal=fit.layout.error == least)


def _fits(every: list[Mechanic], targets: Targets, engine: dx.Engine) -> Iterator[_Fit]:
    engine.budget.check_table(sum(mechanic.totals for mechanic in every), bits=64)
    for roll, rolls, _, form in every:
        table = engine.distribution(roll)
        yield _Fit(roll, rolls, table, targets.laid_out(table, engine.budget), form)


def _ranked(fits: Iterable[_Fit]) -> Iterator[_Fit]:
    """Yield by least error, and then in the order given."""
    # A roll waits under a bound on its error, and is laid out only if that comes to the top.
    queue: list[tuple[Fraction, int, _Fit]] = []
    for place, fit in enumerate(fits):
        if (floor := fit.layout.floor) or fit.layout.error:
            heappush(queue, (floor, place, fit))
        else:  # No later one can beat it.
            yield fit
    while queue:
        bound, place, fit = heappop(queue)
        if bound < fit.layout.error:
            heappush(queue, (fit.layout.error, place, fit))
        else:
            yield fit


def _too_few_totals(targets: Targets, subject: str, totals: int, option: str) -> dx.NoSolution:
    remedy = f"Try {option_text('roll', 'd100' if len(targets.weights) <= 100 else 'd1000')}"
    if totals >= 1000 or len(targets.weights) > 1000:
        remedy = f"Give a wider {option_text('roll')}"
    more = f", or a higher {option_text(option)}" if option != "roll" else ""
    reason = (
        f"There are more rows than totals: {len(targets.weights):,} rows, but {subject} only "
        f"{totals:,}. {remedy}{more}."
    )
    return dx.NoSolution(" ".join([reason, *targets.notes]))


def _candidate(targets: Targets, fit: _Fit, budget: dx.Budget, *, optimal: bool) -> dx.Candidate:
    table, wanted = fit.table, sum(targets.weights)
    budget.spend(len(targets.weights) * _UNITS_PER_ROW)
    totals = list(map(int, table.counts))
    every = zip(targets.values, targets.weights, fit.layout.chances, strict=True)
    values, weights, chances = zip(*(row for row in every if row[-1]), strict=True)
    cuts = list(pairwise(dict.fromkeys(fit.layout.cuts)))
    spans: list[tuple[int | None, int | None]] = [(totals[a], totals[b - 1]) for a, b in cuts]
    if table.truncated:  # Totals that were cut from the table need a row too.
        starts = [totals[start] for start, _ in cuts[1:]]
        spans = list(zip([None, *starts], [*(start - 1 for start in starts), None], strict=True))
    rows = [
        {
            "name": value.text if isinstance(value, dx.Word) else str(value),
            "totals": list(span),
            "chance": chance,
            "share": Fraction(weight, wanted),
        }
        for value, weight, span, chance in zip(values, weights, spans, chances, strict=True)
    ]
    error = fit.layout.error
    is_exact = not (error or table.truncated or targets.is_cut)
    closeness = "exact" if is_exact else phrases.odds_within(float(error))
    comment = closeness if fit.rolls is None else f"{phrases.rolls(fit.rolls)}; {closeness}"
    details = {"rolls": fit.rolls, "max_error": float(error), "optimal": optimal, "rows": rows}
    lookup = dx.Lookup(fit.roll, tuple(zip(spans, values, strict=True)))
    return dx.Candidate(lookup, comment, details, targets.notes)
