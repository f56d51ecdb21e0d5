"""Syntax errors in a player's words: what was found, what was expected, and the likely fix."""

import re
from collections.abc import Collection

from diceexpr._errors import DiceSyntaxError
from diceexpr._syntax.nodes import KEYWORDS
from diceexpr._syntax.source import Source
from diceexpr._text import one_of

_EXPECTED = {
    "SPECIAL_SIDES": "the number of sides",
    "NUMBER": "a number",
    "DIE": "dice",
    "NAME": "a name",
    "TIMES": "an operator such as + or *",
    "_EQUALS": "'='",
    "_COMMA": "','",
    "CLOSE": "')'",
    "CLOSE_BRACE": "'}'",
    "_THEN": "'then'",
    "_ELSE": "'else'",
    "_IN": "'in'",
    "$END": "the end",
}
_FOUND = re.compile(r"[a-z_]\w*|[0-9]+|\.\.|[<>=!]=|.", re.I | re.A | re.S)
_WORDS = re.compile(r"[a-z][^\W\d]*(?:[ '-]+[^\W\d]+)*(?!\w)", re.I)
_MODIFIER = r"(?:[kdp][hl]|k|r[or]?|mi|min|ma|max|cs|e|limit)(?![a-z])|!"

# The first pattern that matches at the fault gives the hint.
_HINTS = (
    (r"\.\.|(?<=\.)\.", "Inside arithmetic a range needs brackets, as in (3..18)+1."),
    (r"(?:if|let|not)\b", "Inside a larger expression this needs brackets around it."),
    (r"given\b", "'given' goes at the end of a let: let x = 1d6 in x given x > 1."),
    (r"=", "To test for equality, write ==."),
    (r"[<>≤≥≠]|!=", "To join two tests, write 'and' between them."),
    (r"\[\[|^/r|^!r", "Leave out the chat command, and give only the roll."),
    (r"\[", "A label follows what it names and ends with ], as in 2d6[fire]."),
    (r"#", "To roll several times, write repeat(3, 1d20). A comment needs a space before #."),
    (r"\^|(?<=\*)\*", "There is no power operator."),
    (r"(?<=[0-9)])\(", "To multiply, write *."),
    (rf"(?<=[)}}])(?:{_MODIFIER})", "Put this modifier on the dice themselves, as in 4d6!kh3."),
    (rf"(?<=[ \]])(?:{_MODIFIER})", "A modifier must touch its dice, as in 4d6kh3[label]."),
)
_RANGE_BEFORE = re.compile(r"\.\. *\S?[0-9]+ *\Z")


def syntax_error(source: Source, position: int, accepted: Collection[str]) -> DiceSyntaxError:
    """Explain why the text stops making sense at `position`, given the tokens that could fit."""
    found = _FOUND.match(source.text, position)
    seen = f"'{source.quote(position, found.end())}'" if found else "the end"
    message = f"Expected {one_of(_expected(accepted))}, but found {seen}."
    hint = _hint(source, position, after_operand="LABEL" in accepted)
    return source.error(DiceSyntaxError, f"{message} {hint}".strip(), position)


def _expected(accepted: Collection[str]) -> list[str]:
    if "SPECIAL_SIDES" in accepted:
        return [_EXPECTED["SPECIAL_SIDES"]]
    # These are possible but would only distract: `d` after a count, and `=` before a bound.
    unhelpful = "DIE" if "TIMES" in accepted else "_EQUALS" if "NUMBER" in accepted else None
    return [words for token, words in _EXPECTED.items() if token in accepted and token != unhelpful]


def _hint(source: Source, position: int, *, after_operand: bool) -> str:
    text = source.text
    if _RANGE_BEFORE.search(text, max(position - 2000, 0), position) and text[position:].startswith(
        tuple("+-*/%x×")
    ):
        return _HINTS[0][1]
    for pattern, hint in _HINTS:
        if re.compile(pattern, re.I).match(text, position):
            return hint
    words = _WORDS.match(text, position)
    if words and after_operand and words[0].lower().split()[0] not in KEYWORDS:
        offer = source.rewritten(len(text[:position].rstrip()), words.end(), f"[{words[0]}]")
        return f"To keep the words as a label, write {offer}."
    return ""
