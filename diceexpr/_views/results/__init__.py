"""One view for each kind of result. Each is imported on use, as most commands need just one."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from diceexpr._answers.answer import Answer, Candidates, Compared, Custom, Rolls
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._results.roll import Roll
from diceexpr._results.strategy import Strategy
from diceexpr._results.things import Things
from diceexpr._views.view import View

# The first row that fits: a module, and the view in it.
_VIEWS: list[tuple[Callable[[object], object], str, str]] = [
    (lambda it: isinstance(it, Distribution), "distribution", "DistributionView"),
    (lambda it: isinstance(it, Moments), "moments", "MomentsView"),
    (lambda it: isinstance(it, Outcomes) and it.fields, "records", "RecordsView"),
    (lambda it: isinstance(it, Outcomes), "words", "WordsView"),
    (lambda it: isinstance(it, Things), "things", "ThingsView"),
    (
        lambda it: isinstance(it, Compared) and it.pairs[0].beats is not None,
        "comparison",
        "ComparisonView",
    ),
    (lambda it: isinstance(it, Compared), "word_comparison", "WordComparisonView"),
    (lambda it: isinstance(it, Roll | Rolls), "rolls", "RollsView"),
    (lambda it: isinstance(it, Strategy), "strategy", "StrategyView"),
    (lambda it: isinstance(it, Candidates), "candidates", "CandidatesView"),
    (lambda it: isinstance(it, Custom), "custom", "CustomView"),
]


def view_of(answer: Answer) -> View[Any]:
    for fits, module, name in _VIEWS:
        if fits(answer._found):
            view: View[Any] = getattr(import_module(f"{__name__}.{module}"), name)(answer)
            return view
    return View(answer)
