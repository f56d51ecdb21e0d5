"""The likely fix for a syntax error, judged from the text around it."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from diceexpr._syntax.prose import why_not_a_label
from diceexpr._syntax.source import Source, dialect
from diceexpr._tree.expr import KEYWORDS


class _Hint(NamedTuple):
    before: str
    """A pattern for the text that ends at the fault."""
    after: str
    """A pattern for the text that starts there."""
    advice: str
    fix: str | None = None
    """What to offer in place of both, where only one thing can be meant. `{0}` is a group."""
    wanted: str = ""
    """A token that the parser must have been ready for."""


_MODIFIER = r"(?:[kdp][hl]|k|r[or]?|min?|max?|cs|e|limit)(?![^\W\d])|!"
_NAME = r"(?![dw][0-9])[a-z_]\w*+(?!\()"
_RANGE = "Inside arithmetic a range needs brackets, as in (3..18)+1."
_CHAT = "Leave out the chat command, or use {rulebook}."
_COMPARATORS = "The tests are ==, !=, <, <=, > and >=."
_JOINING = "To join two tests, write 'and' or 'or'."
_LOOP = "A loop is written: loop n = 0 until n >= 10 next n = n+1d6 in n."
_LOOKUP = 'A lookup table is written: 2d6 -> {{..6: "miss", 7..9: "partial", 10..: "full"}}.'
_NAMED = "A name in dice needs brackets, as in 2d(s) or 4d6kh(k)."

# The first that fits is given.
_HINTS = (
    _Hint("", r"\x00", "If this is from a file in UTF-16, save it again as UTF-8."),
    _Hint(r"\blet +", "", "A name cannot be a keyword, or look like dice."),
    _Hint(r"\blet +\w+ *=", "=", "Write one =, as in let x = 1d6 in x+x."),
    _Hint("", r"while\b", "A loop has 'until', which is the opposite test.", wanted="_UNTIL"),
    _Hint("", r"in\b", "Pools follow 'over', as in: for face, n over 6d6.", wanted="_OVER"),
    _Hint(
        "",
        r"until\b|times\b|for\b",
        "A loop's clauses go: times or for, until, next, in.",
        wanted="_IN",
    ),
    _Hint("", "(?![-+*/=<>!])", _LOOP, wanted="_NEXT"),
    _Hint("", "", _LOOP, wanted="_OVER"),
    _Hint(r"\bnext +\w* *", "", _LOOP),
    _Hint(r"^\s*loop +\w* *", "", _LOOP),
    _Hint("(?:->|→) *", "", _LOOKUP),
    _Hint("", "", _LOOKUP, wanted="SPAN"),
    _Hint(r"(?:->|→) *\{[^{}]*", "", _LOOKUP, wanted="_COLON"),
    _Hint(r"(?:->|→) *\{[^{}]*\s", r"[0-9.]", "Put a comma between rows.", wanted="_COMMA"),
    _Hint("=", r"> *\{", "A lookup table follows ->.", "-> {{"),
    _Hint("", r"=> *\{", "A lookup table follows ->.", "-> {{"),
    _Hint(r"\} *", r"[-+*/<>=!]", "To go on from a lookup table, put brackets around it."),
    _Hint(
        "",
        r"['\u2018\u2019]([^'\u2018\u2019\"\n]*)['\u2018\u2019]",
        "A word goes in double quotes.",
        '"{0}"',
    ),
    _Hint("", '["“”]', "A word ends with a double quote, on the same line.", wanted="WORD"),
    _Hint(
        r"d\{[^{}]*: *[0-9]* *",
        "",
        "A weight is a whole number, or in brackets, as in d{{0:4, 1:(n)}}.",
    ),
    _Hint(
        r"d\{[^{}]*",
        _NAME,
        'A face is a number, a word in quotes as in d{{"hit"}}, or in brackets, as in d{{1..(n)}}.',
    ),
    _Hint("", r"\.\.\.", "A die over a range is written 3..18.", ".."),
    _Hint(
        r"^ *(-?[0-9]+) +", r"to +(-?[0-9]+) *$", "A die over a range is written 3..18.", "{0}..{1}"
    ),
    _Hint("", r"to +-?[0-9]", "A die over a range is written 3..18."),
    _Hint(r"\.[0-9]+", r"\.\.", "The ends of a range must be whole numbers."),
    _Hint("", r"\.\.", _RANGE),
    _Hint(r"\.\. *\S?[0-9]+ *", r"[-−–+*×/÷%x]", _RANGE),
    _Hint(
        "",
        r"(?:if|let|not|loop)\b",
        "Inside a larger expression this needs brackets around it.",
        wanted="NUMBER",
    ),
    _Hint(r"[-+*/<>=] *loop +", "", "Inside a larger expression a loop needs brackets around it."),
    _Hint("", r"given\b", "'given' goes at the end of a let: let x = 1d6 in x given x > 1."),
    _Hint("", "=>", _COMPARATORS, ">="),
    _Hint("", "=<", _COMPARATORS, "<="),
    _Hint("<", ">", _COMPARATORS, "!="),
    _Hint(r"[0-9]d[0-9]+", "=[0-9]", "To test the total, write ==; to count, count(6d8, ==8)."),
    _Hint(
        rf"^\s*{_NAME} *",
        "=(?!=)",
        "To test for equality, write ==. To name a value, write for hp = 10 or def hit() = 1d8+3.",
    ),
    _Hint("", "=(?!=)", "To test for equality, write ==.", "=="),
    _Hint("", "[<>≤≥≠]|[!=]=", "To join two tests, write 'and' between them."),
    _Hint(r"([<>=] *\w+) *", "&&? *", _JOINING, "{0} and "),
    _Hint(r"([<>=] *\w+) *", r"\|\|? *", _JOINING, "{0} or "),
    _Hint("", "[&|]", f"{_JOINING} To add, write +."),
    _Hint("", r"\?(?!\{)", "To choose, write if 1d20 >= 15 then 2d6 else 0."),
    _Hint("", r"@\{?\w", "A value from a sheet is a name here, with no @. Or use {rulebook}."),
    _Hint(r"^\s*", r"!rr", "This command rolls several times. Give the roll alone."),
    _Hint(r"^\s*", r"\[\[(?!.*\]\]\s*+[-+*/d\[])|[/!]r", _CHAT),
    _Hint(
        r"^\s*([-−–+] ?[0-9]+) +",
        r"to[- ]hit\b",
        "A bonus to hit is added to a d20.",
        "1d20{0}",
    ),
    _Hint(
        r"^\s*[-−–+] ?[0-9]+(?:/[-−–+][0-9]+)* +",
        r"(?:to[- ]hit|attack|melee|ranged|touch|sav(?:e|ing)|check|init(?:iative)?)\b",
        "A bonus is added to a die, as in 1d20+5.",
    ),
    _Hint(r"^ *r(?:oll)? +", "", _CHAT),
    _Hint(r"[\w)}\]!%] *", r"\[[^\]]*\[", "A label cannot hold square brackets."),
    _Hint("", r"\[\[([^\[\]]*)\]\]", "A roll inside another takes round brackets.", "({0})"),
    _Hint("", r"\[\[", "A roll inside another takes round brackets, as in (1d4)d6."),
    _Hint("d", r"\[", "Faces go in braces, as in d{{1,1,2,5}}."),
    _Hint("", r"\[", "A label follows what it names and ends with ], as in 2d6[fire]."),
    _Hint(
        "",
        "#",
        "For separate rolls, roll it again; repeat(3, 1d20) adds three up. "
        "A comment needs a space first.",
    ),
    _Hint("", r"\^|(?<=\*)\*", "There is no power operator. A square is let x = 1d6 in x*x."),
    _Hint("", "[⁰¹²³⁴-⁹]", "Small raised digits are not read, and there is no power operator."),
    _Hint("", r"(?![0-9])\d", "Write numbers with the digits 0 to 9."),
    _Hint("", "[\u2010-\u2012\u2014\u2015]", "To subtract, write -."),
    _Hint("", "[\xad\u200b-\u200f\u2060\ufeff]", "It is an invisible character: delete it.", ""),
    _Hint(
        r"^ *[0-9]+ +",
        r"\([0-9]+d",
        "Of a stat block's 7 (2d6), give only the dice, or use {rulebook}.",
    ),
    _Hint(
        r"[0-9]d[0-9]+(?: *[-+] *[0-9]+)? +",
        r"\([0-9]",
        "To leave out a printed average, use {rulebook}.",
    ),
    _Hint(
        "[0-9] +",
        r"\([0-9]+d[0-9]",
        "If the number is a bonus to hit or an average, give only the dice. To multiply, write *.",
    ),
    _Hint("([0-9)])", r"\(", "To multiply, write *.", "{0}*("),
    _Hint("([0-9)] *)", r"[·⋅]", "To multiply, write *.", "{0}*"),
    _Hint("[0-9)] *", r"\(|times\b", "To multiply, write *."),
    _Hint("[0-9] +", r"[0-9]{3}\b", "A number has no spaces in it: write 1000 or 1,000."),
    _Hint("[0-9]", ",[0-9]", "Write decimals as 1.5, and thousands as 1000 or 1,000."),
    _Hint(
        "",
        r"d([a-z])\b(?<!d[hl])",
        "The sides of a die must be a number, or a name in brackets.",
        "d({0})",
    ),
    _Hint("d *", _NAME, _NAMED, wanted="SPECIAL_SIDES"),
    _Hint("[^!]", "limit[0-9]", "'limit' follows an explosion, as in 1d6!limit2."),
    _Hint("[)}]", _MODIFIER, "Put this modifier on the dice themselves, as in 4d6!kh3."),
    _Hint(r"[ \]]", _MODIFIER, "A modifier must touch its dice, as in 4d6kh3[label]."),
    _Hint(
        "([0-9!](?:[kdp][hl]|k)) +",
        "([0-9])",
        "A modifier must touch its number, as in 4d6kh3.",
        "{0}{1}",
    ),
    _Hint("[0-9!][kd][hl] *", r"[a-z]\b", _NAMED),
    _Hint("[0-9!]", r"(?:min?|max?|cs|limit)\b", "This modifier needs a number after it."),
)
_LOOK_BACK = 100
_WORD = rf"(?!(?:{'|'.join(KEYWORDS)}|x|df)\b)[^\W\d_][^\W\d]*+(?!\w)"
_WORDS = re.compile(rf"{_WORD}(?:[ '/-]++(?!(?:plus|minus)\b)[^\W\d]++(?!\w))*+", re.I)
_LABELLED = re.compile(rf"\[[^\[\]]*\]|#.*|(?<=[0-9)]) ++(?P<words>{_WORDS.pattern})", re.I)
_SIMPLE_SUM = re.compile(r"(\s*(?:\+|plus\b)?\s*)(\w+(?: *[-−–+*×] *\w+)+)", re.I)


def hint(
    source: Source, position: int, is_readable: Callable[[str], bool], accepted: Collection[str]
) -> str:
    """Return advice, or "". `accepted` are the tokens that the parser was ready for."""
    text = source.text
    for before, after, advice, fix, wanted in _HINTS:
        if wanted and wanted not in accepted:
            continue
        if (ahead := re.compile(after, re.I).match(text, position)) and (
            behind := re.compile(rf"(?:{before})\Z", re.I).search(
                text, max(position - _LOOK_BACK, 0), position
            )
        ):
            advice = advice.format(rulebook=dialect("rulebook"))
            if fix is None:
                return advice
            start, end, mended = (
                behind.start(),
                ahead.end(),
                fix.format(*behind.groups(), *ahead.groups()),
            )
            if is_readable(text[:start] + mended + text[end:]):
                advice += f" Try {source.offer(start, end, mended)}"
            return advice
    # With no number before them, the words are prose and not the name of a roll.
    if "LABEL" in accepted and _WORDS.match(text, position) and re.search("[0-9]", text[:position]):
        return _label_advice(source, position, is_readable)
    return ""


def _label_advice(source: Source, position: int, is_readable: Callable[[str], bool]) -> str:
    text, labelled, done = source.text, "", 0
    for found in _LABELLED.finditer(text, len(text[:position].rstrip())):
        if words := found["words"]:
            part = text[done : found.start()]
            if why_not_a_label(words):
                return why_not_a_label(words, roll if is_readable(roll := labelled + part) else "")
            # A label names all of the sum before it, as in (2d8+4)[piercing].
            whole = _SIMPLE_SUM.fullmatch(part)
            is_added = (
                whole
                and (not done or whole[1].strip())
                and not re.match(r"\s*[*×/÷%x]", text[found.end() : found.end() + 9])
            )
            labelled += f"{whole[1]}({whole[2]})" if whole and is_added else part
            labelled, done = f"{labelled}[{words}]", found.end()
    if not done or not is_readable(labelled + text[done:]):
        return "Words can stand only in a label, as in 2d6[fire], or in a comment after #."
    return f"To keep the words as a label, write {source.offer(0, done, labelled.lstrip())}."
