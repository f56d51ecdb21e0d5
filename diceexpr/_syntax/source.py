"""One text being read: where its characters came from, and what there is to say about it."""

import re
from bisect import bisect_left, bisect_right
from itertools import count
from typing import TypeVar

from diceexpr._errors import DiceError, DiceSyntaxError, Origin
from diceexpr._front_end import option_text
from diceexpr._limits import Limits, exceeded
from diceexpr._numbers import Exact, read_decimal
from diceexpr._text import abridged, printable

_Error = TypeVar("_Error", bound=DiceError)

_SPACES = dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f"), " ")
_LANDMARKS = re.compile(
    r'\[[^\[\]]*\]|#[^\n]*|["“”][^"“”\n]*["“”]'  # Labels, comments and words hide what they hold.
    r"|(?P<loop>(?i:\bloop\s+\w+\s*=(?!=)))|(?P<over>(?i:\bover\b))|(?P<next>(?i:\b(?:next|until)\b))"
    r"|(?P<critical>(?<=[\w)\]!%]) ?/ ?1[1-9][-−–]20(?: ?/ ?[×xX][2-9])?"
    r"(?=\s*+(?:#[^\n]*+\s*+)*+\Z))"
    r"|(?P<open>[({])|(?P<close>[)}])"
    r"|(?<![0-9,])(?<![^.]\.)(?<!^\.)(?P<grouped>[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?![0-9])"
)
_DICE = r"(?i)(?<![a-z_])[dw] ?[0-9%f{(]"
_REWRITE_CONTEXT = 120


def dialect(name: str) -> str:
    """Return how the reader of a message would choose a dialect."""
    return option_text("dialect", name)


class Source:
    """`text` is what the grammar sees: plain spaces, no commas in `1,000`, no `/19-20`."""

    def __init__(self, typed: str, limits: Limits) -> None:
        if len(typed) > limits.length:
            raise exceeded(limits, "length")
        self.typed = typed
        self.limits = limits
        self.notes: dict[str, None] = {}
        self._offers: dict[str, None] = {}
        self._commas: list[int] = []  # Where in `text` a comma was taken out.
        self._depth = 0
        self._clause = ""  # The pools after a loop's `over` are a list, so commas separate them.
        spaced = re.sub("^\ufeff", " ", typed.translate(_SPACES))
        self.text = _LANDMARKS.sub(self._pass_landmark, spaced)

    def _pass_landmark(self, landmark: re.Match[str]) -> str:
        self._depth += (landmark.lastgroup == "open") - (landmark.lastgroup == "close")
        if self._depth > self.limits.nesting:
            raise exceeded(self.limits, "nesting")._located(Origin(self.typed, landmark.start()))
        if landmark.lastgroup == "loop" or (
            self._clause and landmark.lastgroup in ("over", "next")
        ):
            self._clause = landmark.lastgroup or ""
        if landmark.lastgroup == "critical" and re.search(
            _DICE, landmark.string[: landmark.start()]
        ):
            self.note(
                f"{landmark[0].strip()} is read as a critical range, and left out: this is the "
                "damage of an ordinary hit. To divide and subtract, put spaces around the minus."
            )
            return " " * len(landmark[0])
        if landmark.lastgroup != "grouped" or self._depth or self._clause == "over":
            return landmark[0]
        for offset, char in enumerate(landmark[0], landmark.start()):
            if char == ",":
                self._commas.append(offset - len(self._commas))
        return landmark[0].replace(",", "")

    def origin(self, position: int) -> Origin:
        return Origin(self.typed, position + bisect_right(self._commas, position))

    def position(self, origin: Origin | None) -> int:
        """Undo `origin`."""
        offset = origin.offset if origin else 0
        commas = self._commas
        return offset - bisect_left(range(len(commas)), offset, key=lambda nth: commas[nth] + nth)

    def note(self, text: str) -> None:
        self.notes[text] = None

    def error(self, kind: type[_Error], message: str, position: int) -> _Error:
        """Return a refusal, which carries the rewrites offered so far."""
        return kind(message, rewrites=self._offers)._located(self.origin(position))

    def quote(self, start: int, end: int) -> str:
        return abridged(printable(abridged(self.text[start:end])))

    def offer(self, start: int, end: int, replacement: str) -> str:
        """Return the text with one part replaced, to show. The refusal will carry it in full."""
        parts = self.text[:start].lstrip(), replacement, self.text[end:].rstrip()
        self._offers["".join(parts)] = None
        return "".join(abridged(printable(part), _REWRITE_CONTEXT) for part in parts)

    def offer_whole(self, start: int, end: int, expression: str) -> str:
        """Return an offer whose replacement is in brackets, unless it is the whole text."""
        is_all = not (self.text[:start].strip() or self.text[end:].strip())
        return self.offer(start, end, expression if is_all else f"({expression})")

    def unused_name(self, wanted: str) -> str:
        taken = set(re.findall(r"[a-z_]\w*", self.text.lower()))
        return next(
            name for nth in count(1) if (name := f"{wanted}{nth if nth > 1 else ''}") not in taken
        )

    def number(self, text: str, position: int) -> Exact:
        """Read a literal, which may have a sign."""
        digits = text.lstrip("+-−–")
        if len(digits) - ("." in digits) > self.limits.literal_digits:
            raise exceeded(self.limits, "literal_digits")._located(self.origin(position))
        if re.match("0[0-9]", digits):
            message = "A number cannot start with 0."
            if self.text[position - 1 : position] == ",":
                message += " Inside brackets a comma separates, so write 1000 and not 1,000."
            raise self.error(DiceSyntaxError, message, position)
        value = read_decimal(digits)
        return -value if text[0] in "-−–" else value

    def integer(self, text: str, position: int) -> int:
        """Read a literal that the grammar gives no decimals."""
        return int(self.number(text, position))
