"""A transformer's answers, each laid over its original."""

import re
from collections.abc import Iterator, Sequence

import diceexpr as dx
from diceexpr_plugins.web.panels import Data, answer_panel, panel

_SHARE_OF_WORK = 10  # A chart is worth less than the search, and there is one for each answer.


def found_data(
    answers: Sequence[dx.Answer], text: str, engine: dx.Engine, exact: bool
) -> list[Data]:
    """Return each candidate of the answers to a text, with its panels."""
    setup = _without_outputs(text, answers)
    return [each for answer in answers for each in _candidates(answer, setup, engine, exact)]


def _without_outputs(text: str, answers: Sequence[dx.Answer]) -> str:
    """Return what is left of a program without its outputs: its `use`, `def` and `for`."""
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    kept, done = [], 0
    for answer in answers:  # A sweep has an output several times, but it is only found once.
        statement = re.compile(rf"(?<![^;\n])[^\S\n]*{re.escape(answer.input)};?")
        line = (answer.line or 1) - 1
        match = statement.search(text, max(done, starts[line]))
        if match and text.count("\n", 0, match.start()) == line:
            kept.append(text[done : match.start()])
            done = match.end()
    return "".join([*kept, text[done:]])


def _candidates(answer: dx.Answer, setup: str, engine: dx.Engine, exact: bool) -> Iterator[Data]:
    limited = engine.limited(work=engine.limits.work // _SHARE_OF_WORK + 1)
    for candidate, (line, *tables) in zip(answer.result or [], _blocks(answer), strict=True):
        expr = candidate.expr
        both = _overlaid(answer, expr, setup, limited)
        if any(each.error for each in both):
            tables.append(
                {"kind": "note", "text": "A roll that is too large to chart is left out."}
            )
        charts = [answer_panel(each, exact) for each in both if not each.error]
        yield {
            # A lookup's rows are in its table, so its roll is enough to name it.
            "name": str(expr.subject if isinstance(expr, dx.Lookup) else expr),
            "expression": line["text"],
            "comment": line["comment"],
            "panels": ([panel({"exactly": tables})] if tables else []) + charts,
        }


def _blocks(answer: dx.Answer) -> list[list[Data]]:
    """Return each candidate's line, with any table that follows it."""
    groups: list[list[Data]] = []
    for display in dx.Report(answer).blocks():
        for block in display:
            if block["kind"] == "line":
                groups.append([block])
            elif block["kind"] == "table":
                groups[-1].append(block)
    return groups


def _overlaid(answer: dx.Answer, found: dx.Expr, setup: str, engine: dx.Engine) -> list[dx.Answer]:
    pair = f"Original: {answer.expression}\nFound: {found}"
    both = list(dx.run(pair, engine=engine, compare=True))
    if all(each.error is None or each.error.kind == "limit" for each in both):
        return both
    # A call is printed without its definition, which may also use the parameters.
    text = f"{setup}\n{pair}"
    return list(dx.run(text, engine=engine, parameters=answer.parameters, compare=True))
