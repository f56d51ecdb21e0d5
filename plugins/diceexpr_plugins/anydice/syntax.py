"""A program's text to its syntax tree, or to a message on what is wrong with it."""

import re
from functools import cache
from importlib import resources
from typing import Any

import lark

import diceexpr as dx
from diceexpr.helpers import abridged, printable

Node = lark.Tree[Any]
LEVELS_PER_NESTING = 10
"""Calls, and the syntax tree, go so many times as deep as the limit on our own brackets."""

_UNITS_PER_CHARACTER = 15
# What people bring from other languages, as it starts at the fault.
_ADVICE = {
    r"\\": "This comment is not closed. End it with another backslash.",
    r'["“”][^"“”]*\Z': "This text is not closed. End it with another quote.",
    r"(?<==)=": "Test for equality with a single '='.",
    r"=": "Give a variable its value with a colon, as in X: 3.",
    r"(?<=[&|])[&|]": "AnyDice writes 'and' as a single &, and 'or' as a single |.",
    r"(?<=/)[/*]|#": r"Comments stand between backslashes, \ like this \.",
    r"(?<=d)%": "AnyDice writes d% as d100.",
    r"%": "AnyDice has no remainder. For A % B, write A - A/B*B.",
    r"(?<=[0-9]\.)[0-9]|(?<=[0-9])\.[0-9]": "AnyDice has only whole numbers.",
    r"(?<=[0-9]D)[0-9]": "The d of dice is a small letter: a capital D is a variable.",
    r"(?<=[A-Z_])[a-z0-9]": "Variables are all capitals, with no digits, and words have none.",
    r"legacy\b": "AnyDice's old 'legacy' notation is not read. Write the roll in today's.",
}


def place(text: str, offset: int | None) -> dx.Expr:
    """Return something for an error to point at."""
    return dx.Number(0).at(text, offset or 0)


def too_deep(at: dx.Expr | None = None) -> dx.LimitError:
    message = "Calls or expressions are nested too deeply for the 'nesting' limit."
    return dx.LimitError(message, at=at, limit="nesting")


def parse(text: str, budget: dx.Budget) -> Node:
    budget.spend(len(text) * _UNITS_PER_CHARACTER)
    level = [tree := _tree(text)]
    for _ in range(LEVELS_PER_NESTING * budget.limits.nesting):
        level = [child for node in level for child in node.children if not isinstance(child, str)]
        if not level:
            return tree
    raise too_deep(place(text, level[0].meta.start_pos))


def _tree(text: str) -> Node:
    try:
        return _parser().parse(text)
    except lark.UnexpectedCharacters as error:
        raise _fault(text, error.pos_in_stream or 0, error.char, set()) from None
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise _unfinished(text) from None
        raise _fault(text, error.token.start_pos, error.token, error.expected) from None


@cache
def _parser() -> lark.Lark:
    grammar = resources.files(__package__).joinpath("anydice.lark").read_text("utf-8")
    return lark.Lark(
        grammar, start="program", parser="lalr", lexer="basic", propagate_positions=True
    )


def _fault(text: str, offset: int, found: str, expected: set[str]) -> dx.DiceSyntaxError:
    shown = f"'{abridged(printable(found))}'"
    message = f"{shown} does not belong here."
    if "NUMBER" in expected:
        message = f"A number, a die or a sequence should come before {shown}."
    elif expected == {"COLON"}:
        message = f"A colon should come before {shown}."
    elif "OUTPUT" in expected and "VARIABLE" in expected and "WORD" not in expected:
        message += " A statement starts with output, function, loop, if, set or a variable."
    advice = (say for sign, say in _ADVICE.items() if re.compile(sign).match(text, offset))
    return dx.DiceSyntaxError(next(advice, message), at=place(text, offset))


def _unfinished(text: str) -> dx.DiceSyntaxError:
    opened = []
    for token in _parser().lex(text):
        if token in ("(", "[", "{"):
            opened.append(token)
        elif token in (")", "]", "}"):
            opened.pop()
    if opened:
        at = place(text, opened[-1].start_pos)
        return dx.DiceSyntaxError(f"This '{opened[-1]}' is not closed.", at=at)
    at = place(text, len(text.rstrip()))
    return dx.DiceSyntaxError("The program ends in the middle of a statement.", at=at)
