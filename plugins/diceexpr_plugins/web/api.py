"""From a JSON request to a JSON reply. Both back ends call `respond`, and nothing else.

Only the action `run` is promised. The others serve the page: see `page/types.d.ts`.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache, partial
from typing import Any, NamedTuple, get_origin

import diceexpr as dx
from diceexpr.helpers import abridged, exact_text, markdown_of, printable
from diceexpr_plugins.web import sheets
from diceexpr_plugins.web.candidates import found_data
from diceexpr_plugins.web.exports import tables_csv
from diceexpr_plugins.web.panels import Data, panels
from diceexpr_plugins.web.rolls import rolls_data

LIMITS = {
    "length": 100_000,
    "document": 2_000_000,
    "nesting": 50,
    "number_digits": 100_000,
    "dice": 10_000,
    "outcomes": 200_000,
    "memory": 64 << 20,
    "work": 10_000_000,
}
MOST_ANSWERS = 2_000  # The page could not draw more, nor a person read them.
_LIGHT_WORK = 200_000
_MOST_DIGITS = 200_000_000  # Enough for any one table that fits in memory.
_MOST_LINES = 10_000
_MOST_FOUND = 50
_MOST_ROLLS = 50
_MOST_PROBLEMS = 5
_TYPE_WORDS = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    dict: "an object",
    list: "a list",
}


class Response(NamedTuple):
    status: int
    body: str


class _Answers(NamedTuple):
    answers: list[dx.Answer]
    names: dict[str, str]
    """Those that the text gives no value, each with its default or else no text."""
    values: dict[str, str]


class _Odds(NamedTuple):
    answers: list[dx.Answer]
    names: dict[str, str]
    fixed: set[str]
    """The names that the page gave one value."""
    is_swept: bool
    is_estimate: bool


TOO_HEAVY = Response(0, "")


class _TooHeavyError(Exception):
    """A request needs more work than a light one may do."""


@dataclass(frozen=True)
class _Request:
    engine: dx.Engine
    text: str
    dialect: str = "auto"
    exact: bool = False
    find: str = ""
    options: dict[str, object] = field(default_factory=dict)
    top: int = 0
    values: dict[str, str] = field(default_factory=dict)
    target: str = ""
    blocks: list[Data] = field(default_factory=list)

    def answers(self, most: int, **how: Any) -> _Answers:
        """Return the answers, with the page's values for the names that the text leaves free.

        Only those are given: a value would override a `for`, and the page keeps old ones.
        """
        answers = self.run(most, **how)
        free = (answer.expression for answer in answers if answer.error and answer.expression)
        names = {name: default for expr in free for name, default in _free_names(expr).items()}
        values = {name: it for name in names if (it := self.values.get(name) or names[name])}
        return _Answers(
            self.run(most, parameters=values, **how) if values else answers, names, values
        )

    def run(self, most: int | None, **how: Any) -> list[dx.Answer]:
        answers: list[dx.Answer] = []
        for answer in dx.run(self.text, engine=self.engine, dialect=self.dialect, **how):
            if isinstance(answer.error, dx.LimitError) and self.engine.limits.work == _LIGHT_WORK:
                raise _TooHeavyError
            if len(answers) == most:
                fault = f"This asks for more than {most:,} answers, the most for the page."
                raise dx.LimitError(fault)
            answers.append(answer)
        return answers


def _free_names(expr: dx.Expr) -> dict[str, str]:
    uses = (node for node in expr.walk() if isinstance(node, dx.Name))
    defaults = {use.name: exact_text(use.default) for use in uses if use.default is not None}
    return {name: defaults.get(name, "") for name in sorted(expr.parameters)}


def respond_if_light(engine: dx.Engine, action: str, body: bytes) -> Response:
    """Return the response if it takes little work, or else `TOO_HEAVY`."""
    with suppress(_TooHeavyError):
        if action != "find":  # A search would not be refused, but give worse answers.
            # This is only a trial: on less work, a reply may lack a roll's luck or a mean.
            respond(engine, action, body, _LIGHT_WORK)
            return respond(engine, action, body)
    return TOO_HEAVY


def respond(engine: dx.Engine, action: str, body: bytes, work: int = LIMITS["work"]) -> Response:
    """Return the response to a request. A refused roll is part of an ordinary reply."""
    if action not in _ACTIONS:
        return refusal(404, "There is no such action. Programs use /api/run.")
    try:
        request = json.loads(body)
    except (ValueError, RecursionError):
        return refusal(400, 'The body must be JSON, as in {"text": "3d6"}.')
    try:
        return Response(200, json.dumps(reply(engine, action, request, work)))
    except dx.DiceError as error:
        return refusal(400, error.message)


def refusal(status: int, message: str, kind: str = "request") -> Response:
    return Response(status, json.dumps({"error": {"kind": kind, "message": message}}))


def reply(engine: dx.Engine, action: str, request: object, work: int = LIMITS["work"]) -> Data:
    return _ACTIONS[action](_Request(_limited(engine, work), **_checked(request)))


def warm_up(engine: dx.Engine) -> None:
    """Import what most rolls need, FLINT included, before anyone waits for it."""
    reply(engine, "odds", {"text": "8d6!kh3+20d20+20d12; 3d6"})


@cache
def _limited(engine: dx.Engine, work: int) -> dx.Engine:
    return engine.limited(**LIMITS | {"work": work})


def _checked(request: object) -> dict[str, Any]:
    if not isinstance(request, dict) or request.get("text") is None:
        raise dx.DiceValueError('The body must have a text, as in {"text": "3d6"}.')
    types: dict[str, Any] = {
        each.name: get_origin(each.type) or each.type for each in fields(_Request)[1:]
    }
    given = {key: value for key, value in request.items() if value is not None}
    for key, value in given.items():
        if key not in types:
            name = abridged(printable(key))
            raise dx.DiceValueError(f"Expected the key text or dialect, but found '{name}'.")
        if type(value) is not types[key]:
            raise dx.DiceValueError(f"The key '{key}' must be {_TYPE_WORDS[types[key]]}.")
    return given


def _run(request: _Request) -> Data:
    return {"answers": dx.Report(list(_writable(request.run(None)))).data()}


def _writable(answers: Iterable[dx.Answer]) -> Iterator[dx.Answer | dx.LimitError]:
    """Yield each answer, or a refusal once the counts are too long: writing costs no work."""
    room = _MOST_DIGITS
    for answer in answers:
        if isinstance(table := answer.result, dx.Distribution | dx.Outcomes):
            digits = len(table.counts) * table.total.bit_length() * 3 // 10
            if digits > room:
                fault = f"The exact counts have over {_MOST_DIGITS:,} digits. Ask for fewer rolls."
                yield dx.LimitError(fault)
                continue
            room -= digits
        yield answer


def _odds(request: _Request) -> Data:
    if sheet := _sheet(request):
        return {"problems": [], "dialect": sheets.DIALECT, "sheet": sheet}
    odds = _odds_asked(request, compare=True)
    return {
        "problems": _problems(odds.answers),
        "names": odds.names,
        "dialect": next((answer.dialect for answer in odds.answers), None),
        "swept": odds.is_swept,
        "estimated": odds.is_estimate,
        "panels": panels(odds.answers, request.exact, odds.fixed),
    }


def _odds_asked(request: _Request, *, compare: bool = False) -> _Odds:
    """Return the odds that the page shows, which its rolls and its counts must be of too."""
    answers, names, values = request.answers(MOST_ANSWERS, compare=compare)
    how: Data = {"compare": compare, "parameters": values}
    fixed = {name for name in values if len({a.parameters.get(name) for a in answers} - {None}) < 2}
    is_swept = any(answer.parameters.keys() - fixed for answer in answers)
    if is_swept and request.target:
        how |= {"compare": False, "target": request.target}
        answers = request.run(MOST_ANSWERS, **how)
    estimates = _estimates(request, answers, how)
    return _Odds(estimates or answers, names, fixed, is_swept, bool(estimates))


def _estimates(request: _Request, exact: list[dx.Answer], how: Data) -> list[dx.Answer]:
    """Return every answer as an estimate, if that gains some that were refused and loses none."""

    def refused(answers: list[dx.Answer]) -> set[object]:
        return {_question(each) for each in answers if each.error}

    if not any(getattr(each.error, "instead", None) in ("estimate", "moments") for each in exact):
        return []
    estimates = request.run(MOST_ANSWERS, evaluator="estimate", options={"seed": 0}, **how)
    return estimates if refused(estimates) < refused(exact) else []


def _question(answer: dx.Answer) -> object:
    return answer.input, *answer.parameters.values()


def _sheet(request: _Request) -> list[Data]:
    """Return the lines of a book, if the text is one."""
    book = request.engine.provided("dialect").get(sheets.DIALECT)
    is_likely = request.dialect == "auto" and book and book.recognizes(request.text)
    answers = request.run(_MOST_LINES) if is_likely or request.dialect == sheets.DIALECT else []
    is_book = any(each.dialect == sheets.DIALECT and each.expression for each in answers)
    return sheets.sheet_data(answers) if is_book else []


def _roll(request: _Request) -> Data:
    answers = request.answers(MOST_ANSWERS, evaluator="roll", options={"workings": True}).answers
    if request.target and (odds := _odds_asked(request)).is_swept:
        refused = [each for each in odds.answers if each.error]
        nearest = {_question(each) for each in odds.answers if not each.error}
        answers = refused + [each for each in answers if _question(each) in nearest]
    rolls = [answer for answer in answers if not answer.error]
    if len(rolls) > _MOST_ROLLS:
        raise dx.LimitError(f"That is {len(rolls):,} rolls. Roll throws {_MOST_ROLLS} at most.")
    return {"problems": _problems(answers), "rolls": rolls_data(rolls)}


def _find(request: _Request) -> Data:
    top = min(request.top, _MOST_FOUND) or None
    how = {"transformer": request.find, "options": request.options, "top": top}
    answers, names, _ = request.answers(_MOST_FOUND, **how)
    found = found_data(answers, request.text, request.engine, request.exact)
    is_full = bool(found) and len(found) == (
        request.top or request.engine.provided("transformer")[request.find].top
    )
    return {
        "problems": _problems(answers),
        "names": names,
        "notes": list(dict.fromkeys(note for answer in answers for note in answer.notes)),
        "found": found,
        "more": is_full and len(answers) == 1 and len(found) < _MOST_FOUND,
    }


def _counts(request: _Request) -> Data:
    answers = _odds_asked(request).answers
    for each in _writable(answers):
        if isinstance(each, dx.LimitError):
            raise each  # A file could not say that it lacks some rows.
    return {"problems": _problems(answers), "text": dx.Report(answers).csv()}


def _export(write: Callable[[list[Data]], str], request: _Request) -> Data:
    try:
        return {"problems": [], "text": write(request.blocks)}
    except (AttributeError, LookupError, TypeError, ValueError):
        raise dx.DiceValueError("The blocks must be those of an answer.") from None


def _problems(answers: Iterable[dx.Answer]) -> list[Data]:
    """Return the first few refusals, but each only once for a whole sweep."""
    refused: dict[object, Data] = {}
    for answer in answers:
        if error := answer.error:
            cause = error.limit if isinstance(error, dx.LimitError) else error.message
            refused.setdefault((answer.line, cause), _problem(error, answer.line))
    return list(refused.values())[:_MOST_PROBLEMS]


def _problem(error: dx.DiceError, line: int | None) -> Data:
    is_in_box = not error.file  # Or else its place is in a pack.
    return {
        "message": f"Give {error.name} a value in its field." if error.name else error.message,
        "line": (is_in_box and error.line) or line,
        "column": error.column if is_in_box else None,
        "rewrites": error.rewrites if is_in_box else (),
        "advice": bool(error.name) or isinstance(error, dx.NoSolution),
    }


_ACTIONS: Mapping[str, Callable[[_Request], Data]] = {
    "run": _run,
    "odds": _odds,
    "roll": _roll,
    "find": _find,
    "counts": _counts,
    "csv": partial(_export, tables_csv),
    "markdown": partial(_export, markdown_of),
}
