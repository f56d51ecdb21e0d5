"""Answers from an evaluator."""

from collections.abc import Mapping

from diceexpr._answers.answer import Answer, Candidates
from diceexpr._answers.plain import custom, plain_fields
from diceexpr._answers.questions import Question
from diceexpr._answers.request import Solver
from diceexpr._engine.engine import Engine
from diceexpr._errors import DiceError, LimitError
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._results.roll import Roll
from diceexpr._results.strategy import Strategy
from diceexpr._results.things import Things
from diceexpr._tree import Aim, Call, Expr

CoreResult = Distribution | Outcomes | Moments | Roll | Strategy | Things


def evaluating(engine: Engine, evaluator: str, options: Mapping[str, object]) -> Solver:
    def solve(answer: Answer, expr: Expr) -> object:
        result = engine.evaluate(expr, evaluator, **options)
        if _aims_at_nothing(engine, expr):  # It may have been meant as the highest that dice show.
            answer._note(["There is no choice to make here, so these are the roll's own odds."])
        if isinstance(result, CoreResult):
            return result
        with engine._guarding("evaluator", evaluator):  # `as_dict` and `__str__` are its code too.
            return custom(result)

    return solve


def _aims_at_nothing(engine: Engine, expr: Expr) -> bool:
    if not (isinstance(expr, Call) and expr.name in ("maximize", "minimize")) or expr._definition:
        return False
    is_ours = engine._registry.find("function", expr.name).plugin.built_in
    return is_ours and not isinstance(engine._lowered(expr), Aim)


def evaluating_in_one_call(
    call: Engine, evaluator: str, options: Mapping[str, object], answers: int
) -> Solver:
    """Return a solver for so many answers, which have one budget between them."""
    has_advised = False

    def solve(answer: Answer, expr: Expr) -> object:
        nonlocal answers, has_advised
        engine = call
        if evaluator == "estimate" and answers > 1:  # The first would take all that there is.
            engine = call.limited(work=call.budget.work_left // answers + 1)
        answers -= 1
        try:
            return evaluating(engine, evaluator, options)(answer, expr)
        except LimitError as refusal:
            if has_advised:  # A trial is outside the budget, so there is only one.
                raise
            has_advised = True
            raise call._advised(refusal, evaluator, expr) from None

    return solve


def as_answer(item: object) -> Answer:
    """Return the answer that shows a result, a candidate or a refusal which no request gave."""
    if isinstance(item, Answer):
        return item
    if isinstance(item, DiceError):
        return Answer(Question(item._origin.text if item._origin else "", error=item))
    expression = getattr(item, "_expression", None) if isinstance(item, CoreResult) else None
    answer = Answer(Question("" if expression is None else str(expression)))
    answer.expression = expression
    answer._note(expression.notes if expression else ())
    if isinstance(item, Candidate):
        answer._note(item.notes)
        answer._found = Candidates([Candidate(item.expr, item.comment, plain_fields(item.details))])
    else:
        answer._found = item if isinstance(item, CoreResult) else custom(item)
    return answer
