"""From text to a range, where the dice language alone would see a subtraction."""

import re
from dataclasses import replace

import diceexpr as dx
from diceexpr.helpers import abridged, printable
from diceexpr_plugins._rules.native import is_native
from diceexpr_plugins.range_fit.ranges import spanning

# Decimals match too: `1.5-6.5` must be refused, not quietly read as a subtraction.
_NUMBER = r"[0-9][0-9,]*+(?:\.[0-9]++)?|\.[0-9]++"
_NAME = r"(?![dw][0-9]|df|(?:d|if|let|not|plus|minus)\b)[a-z_][a-z0-9_]*+"
_END = rf"(?:[-−–+]\s*+)?(?:{_NUMBER}|{_NAME})"
_LABELS = r"(?:\s*+\[[^\[\]]*+\])*+"
_MARGIN = r"(?:[\s\ufeff]|#.*)*+"  # Possessive: backtracking into a comment would be quadratic.
_SEPARATOR = r"[-\u2010-\u2015−]|\.\.(?!\.)|to(?![a-z_])"
_TITLE = r"[^:{\[#]*+:"  # The engine skips one, and would then subtract.
_START = re.compile(
    rf"{_MARGIN}(?:{_TITLE}{_MARGIN})?(?P<brackets>[(\s]*+)(?P<low>{_END}){_LABELS}\s*+"
    rf"(?P<separator>{_SEPARATOR})\s*+(?P<high>{_END}){_LABELS}",
    re.IGNORECASE,
)
_NOTHING_MORE = re.compile(_MARGIN)
_WHOLE = r"[0-9]{1,3}+(?:,[0-9]{3})++(?![0-9])|[0-9]++"
# Words hold no digit or operator, which might have been meant to change the range.
_WORDS = r"[^0-9+*×=<>#\[\]]"
_ITS_DICE = r"\( *+[0-9]*+d[0-9%][^()]*+\)"  # As in 3-18 (3d6).
_PRINTED = re.compile(
    rf"{_MARGIN}(?P<before>{_WORDS}*?)(?<![\w.\-−–])(?P<bracket>\( *+)?"
    rf"(?P<low>[-−–+]?(?:{_WHOLE}))\s*+(?:{_SEPARATOR})\s*+(?P<high>[-−–+]?(?:{_WHOLE}))"
    rf"(?(bracket) *+\)?)(?:\s*+(?:[x×*]\s*+(?P<times>{_WHOLE})|\([x×*]\s*+(?P<aside>{_WHOLE})\)))?"
    rf"(?P<after>(?:{_ITS_DICE}|{_WORDS})*+){_LABELS}{_MARGIN}",
    re.IGNORECASE,
)
_RANGE = re.compile(rf"[0-9]\s*+(?:{_SEPARATOR})\s*+[0-9]", re.IGNORECASE)
_DICE_OR_CALL = re.compile(r"(?<![a-z])[dw][0-9%{f]|\w\(", re.IGNORECASE)
_PUNCTUATION = " \t\r\n\xa0\ufeff.,:;()-–\u2014"
_ARITHMETIC = ("abs", "ceil", "floor", "max", "min", "round")
_MOST_SHOWN = 80


def read(text: str, engine: dx.Engine) -> dx.Expr:
    """Read two ends with a dash, `..` or `to` between them as a range; all else as a roll."""
    if len(text) > engine.limits.length:
        return engine.parse(text)
    if (printed := _PRINTED.fullmatch(text)) and (tree := _as_printed(printed, engine)):
        return tree
    found = _START.match(text)
    if found is None:
        return _roll(text, engine)
    if not found["brackets"] and _NOTHING_MORE.fullmatch(text, found.end()):
        return _range(found, engine)
    roll = _roll(text, engine)
    if not any(map(_may_roll, roll.walk())):
        raise _range_or_subtraction(found, roll)
    return roll


def _roll(text: str, engine: dx.Engine) -> dx.Expr:
    """Return the roll in a text. If it has a range and no dice, say what is wrong with that."""
    try:
        return engine.parse(text)
    except (dx.DiceSyntaxError, dx.AmbiguousError):
        if _DICE_OR_CALL.search(text) or not _RANGE.search(text):
            raise
        raise dx.AmbiguousError(
            f"'{_shown(text)}' has other numbers or signs beside its range, which might change it. "
            "Give the range alone, as in 2-8 or 2-8 x 10."
        ) from None


def _as_printed(found: re.Match[str], engine: dx.Engine) -> dx.Expr | None:
    """Return a range with what books add to one: zeros, a multiplier or words. Else None."""
    words = [part for side in ("before", "after") if (part := found[side].strip(_PUNCTUATION))]
    times = next((part for part in ("times", "aside") if found[part]), None)
    has_title = ":" in found["before"]
    if not has_title and is_native(found.string, engine) and (words or not times):
        return None
    tree = _range(found, engine)
    tree = tree * _number(found, times, engine) if times else tree
    ignored = " and ".join(f"'{_shown(part)}'" for part in words)
    return replace(tree, notes=(f"Only the range was read, not {ignored}.",) if words else ())


def _range(found: re.Match[str], engine: dx.Engine) -> dx.Expr:
    return spanning(_number(found, "low", engine), _number(found, "high", engine))


def _number(found: re.Match[str], part: str, engine: dx.Engine) -> dx.Expr:
    """Parse one part of a range, so that it follows the language's own rules."""
    text, start = found[part], found.start(part)
    if part == "high" and re.fullmatch("00+", text) and found["low"][0].isdigit():
        text = f"1{text}"  # On percentile dice, 00 is 100.
    try:
        tree = engine.parse(re.sub(r"^([^\w.]*)0+(?=[0-9])", r"\1", text), dialect="native")
    except (dx.DiceSyntaxError, dx.AmbiguousError) as error:
        raise type(error)(error.message, at=dx.Number(0).at(found.string, start)) from None
    return tree.rewrite(lambda node: node.at(found.string, start))


def _may_roll(node: dx.Expr) -> bool:
    is_macro = isinstance(node, dx.Call) and node.name not in _ARITHMETIC
    return is_macro or isinstance(node, dx.Dice)


def _range_or_subtraction(found: re.Match[str], roll: dx.Expr) -> dx.AmbiguousError:
    before, after = found.string[: found.start("low")], found.string[found.end("high") :]
    low, high = (re.sub(r"[\s,]", "", found[end]) for end in ("low", "high"))
    advice = "Give the two ends alone, each a whole number or a name, as in 3-18 or 1-n."
    if _RANGE.search(after):  # As in a monster's attacks, 1-4/1-4/2-12.
        advice = "Give one range at a time."
    elif all(re.fullmatch("[-−–+]?[0-9]+", end) for end in (low, high)):
        is_bracketed = found["brackets"] and after.lstrip().startswith(")")
        die = f"{low}..{high}" if is_bracketed else f"({low}..{high})"
        advice = f"For a range, write {_shown(before + die + after)}."
    return dx.AmbiguousError(
        f"This starts like a range, but would be read as a subtraction with no dice. {advice}",
        at=roll,
    )


def _shown(text: str) -> str:
    return printable(abridged(" ".join(text.split()), _MOST_SHOWN))
