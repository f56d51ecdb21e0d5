"""Displays of results that no request gave."""

from diceexpr._answers.answer import Answer, Custom
from diceexpr._answers.questions import Question
from diceexpr._views.displays import displays
from diceexpr._views.formats.text import text_lines
from diceexpr._views.view import Style


def answer(result):
    made = Answer(Question(""))
    made.expression = getattr(result, "_expression", None)
    made._found = Custom(result, result) if isinstance(result, dict) else result
    return made


def lines(result, screen, **style):
    return text_lines(displays([answer(result)], Style(**style)), screen)
