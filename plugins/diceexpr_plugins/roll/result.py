"""Making one roll. Its luck and its displays are worked out only if they are asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins.roll.chance import seeded, system
from diceexpr_plugins.roll.luck import CumulativeTable, Luck, cheap_odds
from diceexpr_plugins.roll.plan import plan_for, planned
from diceexpr_plugins.roll.record import Event, Value
from diceexpr_plugins.roll.run import Run
from diceexpr_plugins.roll.shares import Labelled, Shares, bare
from diceexpr_plugins.roll.tracing import Trace, Tracer


@dataclass(frozen=True, eq=False, repr=False)
class _RecordedRoll(dx.Roll):
    _expr: dx.Expr
    _events: list[Event]
    _shares: Shares | None = None
    _call: tuple[dx.Engine, int] | None = None
    """The engine that rolled it, and the work that was left before it did."""
    _filled: str | tuple[str, ...] | None = None
    """Its word or its words, with a throw in place of any dice that they hold."""
    _copies: tuple[Value, ...] | None = None
    """None unless its workings were asked for."""

    @cached_property
    def _odds(self) -> CumulativeTable | None:
        return self._call and cheap_odds(self._expr, *self._call)

    @cached_property
    def _luck(self) -> Luck | None:
        is_number = not isinstance(self.total, str | tuple | Mapping)
        return self._odds.luck(self.total) if is_number and self._odds else None

    def as_dict(self, *, number: Callable[[Exact], object] | None = None) -> dict[str, object]:
        from diceexpr_plugins.roll.data import described, placed_throws

        def written(value: Value) -> object:
            return dx.Roll(value).as_dict(number=number)["total"]

        filled = {} if self._filled is None else {"filled": written(self._filled)}
        details = described(self._events, self._shares or {}, self._luck, written)
        if self._copies is not None:
            details["workings"] = placed_throws(self._expr, self._events)
            details["copies"] = [it if type(it) is bool else written(it) for it in self._copies]
        return {"total": written(self.total), **filled, **details}

    def __str__(self) -> str:
        from diceexpr_plugins.roll.line import chat_line

        total = self._filled or self.total
        return chat_line(self._expr, self._events, total, self._luck, self._shares or {})

    def __getstate__(self) -> dict[str, Any]:
        """Return what makes this roll what it is. The engine stays behind."""
        names = "total", "_expr", "_events", "_shares", "_luck", "_filled", "_copies"
        return {name: getattr(self, name) for name in names}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _RecordedRoll):
            return NotImplemented
        return self.total == other.total and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash((super().__hash__(), self._expr))


def rolled(expr: dx.Expr, engine: dx.Engine, seed: int | None, workings: bool) -> dx.Roll:
    budget = engine.budget
    plan = planned(expr, budget, Tracer) if workings else plan_for(expr, budget)
    if plan.fewest_dice > budget.limits.dice:
        budget.throw(plan.fewest_dice)  # Refuses now, rather than a million dice later.
    roll = object.__new__(_RecordedRoll)
    fields = roll.__dict__  # It is frozen.
    fields["_expr"], fields["_call"] = plan.expr, (engine, budget.work_left)
    if plan.can_go_wrong:  # Then its table is needed now, since that meets every fault.
        fields["_odds"] = cheap_odds(plan.expr, *fields["_call"])
    run = Run(engine, budget, system if seed is None else seeded(seed), plan.fewest_dice)
    total = plan.roll(run)
    if workings:
        fields["_copies"] = run.once(Trace, Trace).finish(run.events)
    if isinstance(total, Labelled):
        fields["_shares"], total = total.shares, bare(total)
    fields["total"], fields["_events"] = total, run.events
    if type(total) is not int and isinstance(total, str | tuple):
        from diceexpr_plugins.roll.filling import filled

        fill = partial(filled, run=run)
        fields["_filled"] = fill(total) if isinstance(total, str) else tuple(map(fill, total))
    return roll
