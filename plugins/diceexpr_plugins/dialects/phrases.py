"""A roll among words. Idioms are translated, and the words left become labels."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import why_not_a_label
from diceexpr_plugins.dialects import idioms
from diceexpr_plugins.dialects.edits import Edits
from diceexpr_plugins.dialects.pasted import DICE, HELD, SHEET_VALUE, Pasted, shown

_IDIOM = "\1"  # It stands for an idiom in the text that is cut into tokens.
_WORD = r"(?!(?:plus|minus|x|d)\b)[^\W\d_]++(?:['\u2019][^\W\d_]++)?(?![\w(])"
_WORDS = rf"{_WORD}(?:(?:[.,;]?+ ++|[-/](?=[^\W\d_]{{2}})){_WORD})*+"
_TOKENS = re.compile(
    rf"(?P<sheet>{SHEET_VALUE})|(?P<words>\((?:{_WORDS})\.?\)|{_WORDS}\.?+)"
    r"|(?P<sign>[-−–+]|(?:plus|minus)\b)|(?P<times>[*×/÷%]|x(?![^\W\d]))|(?P<test>[<>=≤≥≠]++|!=)"
    r"|(?P<open>(?:[^\W\d]\w*+)?[({])|(?P<close>[)}])|(?P<comma>,)"
    # An operand ends before a unit that touches it, as in 100gp.
    r"|(?P<operand>(?:(?!(?<=[0-9])(?:[cegps]p|[hx]p|ft)\b)[\w!\0\1]|(?<=d)%|[.,](?=[0-9])|\.\.)++)"
    r"|(?P<stop>\.\s*+$)|(?P<other>\S)",
    re.I,
)
_ANY_DICE = re.compile(rf"{DICE}|[0-9)] ?d ?[0-9(]|d\{{|\.\.|{_IDIOM}", re.I)
_THOUSANDS = re.compile(r"(?<![0-9,.])[1-9][0-9]{0,2}(?:,[0-9]{3})++(?![0-9])")
_FILLER = re.compile(r"(?:an? ++)?(?:extra|additional|another)|an?", re.I)
_ABILITY = re.compile(r"(?:str|dex|con|int|wis|cha)\b", re.I)


class _Token(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


@dataclass
class _Part:
    """The operands that a label would name: those since the last label, comma or open bracket."""

    is_listed: bool = False
    """Whether it is in a call or in braces, where a comma separates."""
    start: int | None = None
    operators: str = ""
    is_added: bool = True
    """Whether brackets around it would leave the whole sum as it is."""

    def restart(self) -> None:
        self.start, self.operators, self.is_added = None, "", True


def read(pasted: Pasted) -> dx.Expr:
    """Return the tree for what a book or a chat printed."""
    edits, roll = (
        Edits(pasted, [(0, pasted.start, ""), (pasted.end, len(pasted.text), "")]),
        pasted.masked,
    )
    if not pasted.is_program:
        masked = list(roll)
        for start, end, native in idioms.changes(pasted, roll):
            edits.replace(start, end, native)
            masked[start:end] = (_IDIOM if native else " ") * (end - start)
        if not _is_native(pasted, roll := "".join(masked)):
            _Labeller(pasted, edits, roll).run()
    return pasted.noted(edits.tree())


def _is_native(pasted: Pasted, roll: str) -> bool:
    """Say whether words such as `and` or `not` are our own operators, with none left over."""
    if re.search(r"\b(?:and|or|not)\b", roll, re.I):
        with suppress(dx.DiceError):
            tree = pasted.engine.parse(pasted.text[pasted.start : pasted.end])
            return any(isinstance(node, dx.Compare) for node in tree.walk())
    return False


class _Labeller:
    """One pass over the tokens, which makes labels of words or refuses them."""

    def __init__(self, pasted: Pasted, edits: Edits, roll: str) -> None:
        self._pasted, self._edits = pasted, edits
        self._tokens = list(_tokens(roll))
        self._has_dice = bool(_ANY_DICE.search(roll))
        self._labels: list[str] = []

    def run(self) -> None:
        parts, previous = [_Part()], _Token("start", 0, 0, "")
        for token, following in zip(self._tokens, [*self._tokens[1:], None], strict=False):
            part, kind = parts[-1], token.kind
            follows_operand = previous.kind in ("operand", "sheet", "close", "label")
            if kind == "words":
                kind = self._words(token, previous, following, part, follows_operand)
            elif kind == "sheet":
                name = self._pasted.parameter(token.text, token.start)
                self._edits.replace(token.start, token.end, name)
            elif kind == "stop" or (kind == "comma" and not parts[1:] and _is_text(following)):
                self._edits.replace(token.start, token.end, " ")
                continue
            if kind in ("operand", "sheet", "open"):
                if previous.kind == "label":
                    raise self._further(token)
                part.start = token.start if part.start is None else part.start
            if kind == "operand":
                self._operand(token, part)
            elif kind == "open":
                parts.append(_Part(part.is_listed or token.text != "("))
            elif kind == "close" and parts[1:]:
                parts.pop()
            elif kind in ("label", "comma", "joined") or _adds_dice(token, following):
                part.restart()
            elif kind in ("sign", "times", "test") and part.start is None:
                part.is_added &= token.text.lower() in ("+", "plus", "and")
            elif kind in ("sign", "times", "test"):
                part.operators += kind[0]
            if kind != "dropped":
                previous = token._replace(kind=kind)
        if self._labels:
            listed = shown(", ".join(f"'{label}'" for label in self._labels))
            what = "are read as labels" if self._labels[1:] else "is read as a label"
            self._pasted.note(f"{listed} {what}, with no effect on the roll.")

    def _operand(self, token: _Token, part: _Part) -> None:
        for number in () if part.is_listed else _THOUSANDS.finditer(token.text):
            # Inside the brackets that a label adds, its commas would separate.
            start, end = (token.start + offset for offset in number.span())
            self._edits.replace(start, end, number[0].replace(",", ""))
        if token.text.endswith(HELD):
            part.restart()
        elif re.search(rf"x[0-9]|\.\.|{_IDIOM}", token.text, re.I):
            part.operators += "t"

    def _words(
        self,
        token: _Token,
        previous: _Token,
        following: _Token | None,
        part: _Part,
        follows_operand: bool,
    ) -> str:
        """Deal with a run of words, and return the kind of token that it turns out to be."""
        words = " ".join(token.text.strip("().").split())
        starts_operand = following is not None and following.kind in ("operand", "open", "sheet")
        if not follows_operand and not starts_operand:
            if " " not in words and (previous.kind != "start" or following or not self._has_dice):
                if token.text.endswith("."):
                    self._edits.replace(token.end - 1, token.end)
                return "operand"  # A parameter.
            if _ABILITY.match(words) and not why_not_a_label(words[3:]):
                rest = token._replace(start=token.start + 3, text=token.text[3:])
                part.start = token.start if part.start is None else part.start
                return self._label(rest, following, part)
        if not self._has_dice and not words.lower().endswith("damage"):
            return "other"
        reason = why_not_a_label(words)
        if (
            not follows_operand
            and previous.kind != "start"
            and not (reason and previous.kind == "open")
        ):
            if starts_operand and _FILLER.fullmatch(words):
                self._edits.replace(token.start, token.end)
                return "dropped"
            raise self._unknown_amount(token, words)
        if reason:
            reason = why_not_a_label(words, self._edits.roll_before(token.start))
            raise self._pasted.error(dx.DiceSyntaxError, reason, token.start)
        if follows_operand:
            return self._label(token, following, part)
        self._pasted.note(f"'{shown(words)}' is left out, with no effect on the roll.")
        self._edits.replace(token.start, token.end)
        return "dropped"

    def _label(self, token: _Token, following: _Token | None, part: _Part) -> str:
        words = " ".join(token.text.strip().strip("().").split())
        joined = following and re.fullmatch(r"(.* damage),? and", words, re.I)
        words = joined[1] if joined else words
        if following and following.kind == "times" and "s" in part.operators:
            message = f"'{following.text}' could apply to all of the sum before it. Add brackets."
            raise self._pasted.error(dx.AmbiguousError, message, following.start)
        closing = ""
        if part.operators and part.is_added and part.start is not None:
            self._edits.insert(part.start, "(")
            closing = ")"
        before = self._pasted.text[max(token.start - 9, 0) : token.start]
        start = token.start - (before[-1:] == " " and before[-2:-1].isalnum() and not closing)
        self._edits.replace(start, token.end, f"{closing}[{words}]{' + ' if joined else ''}")
        self._labels.append(words)
        return "joined" if joined else "label"

    def _further(self, token: _Token) -> dx.DiceError:
        message = (
            f"'{shown(token.text)}' follows words, and could change the roll or be another. "
            "Join it with an operator such as +, or leave it out."
        )
        return self._pasted.error(dx.DiceSyntaxError, message, token.start)

    def _unknown_amount(self, token: _Token, words: str) -> dx.DiceError:
        """Refuse `1d8 + your Wisdom modifier`, with a name for it where that is all there is."""
        typed = self._pasted.typed
        message = f"'{shown(words)}' stands where a number should. Give the number"
        amount = re.fullmatch(
            r"(?:(?:your|its|the|their) )?([a-z ]*? ?(?:mod\w*|bonus|level))", words.lower()
        )
        if not amount or why_not_a_label(amount[1].rpartition(" ")[0].replace("proficiency", "")):
            return self._pasted.error(dx.DiceSyntaxError, f"{message}, or a name.", token.start)
        offer = typed[: token.start] + amount[1].replace(" ", "_") + typed[token.end :]
        message += f", or a name for it: {shown(offer)}"
        return self._pasted.error(dx.DiceSyntaxError, message, token.start, offer)


def _tokens(roll: str) -> Iterator[_Token]:
    for found in _TOKENS.finditer(roll):
        yield _Token(found.lastgroup or "", found.start(), found.end(), found[0])


def _adds_dice(token: _Token, following: _Token | None) -> bool:
    """Say whether this is the `plus` of `1d8+4 plus 1d6 fire`, where only the 1d6 is fire."""
    is_plus = token.text.lower() == "plus"
    return (
        is_plus and following is not None and (following.kind != "operand" or "d" in following.text)
    )


def _is_text(token: _Token | None) -> bool:
    """Say whether a comma before this token is only punctuation."""
    return token is None or token.kind == "words" or token.text.lower() == "plus"
