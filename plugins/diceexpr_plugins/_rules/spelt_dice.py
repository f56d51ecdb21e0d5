"""Dice that a book counts in words or apart: `four d6s`, `roll 4 d6`, `two six-sided dice`."""

import re
from bisect import bisect_right

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_VALUES = {
    **dict(zip(f"{_UNITS}|{_TEENS}".split("|"), range(1, 20), strict=True)),
    **dict(zip(_TENS.split("|"), range(20, 100, 10), strict=True)),
}
_GROUPS = {"pair": 2, "couple": 2, "dozen": 12, "hundred": 100}
NUMBER = rf"(?:[0-9]{{1,3}}|(?:{_TENS})(?:[- ](?:{_UNITS}))?|{_TEENS}|{_UNITS})\b"
# In `three d20 rolls`, the dice are not added up.
_DIE = re.compile(
    r" (?:d(?P<sides>[1-9][0-9]{0,3}+|%)"
    r"(?:(?P<plural>['\u2019]?s\b)|(?! (?:rolls|tests|checks|saves|tables)))"
    rf"|(?=\w++-)(?P<sided>{NUMBER})-sided dic?e\b)",
    re.I,
)
_COUNT = re.compile(
    rf"(?<![\w.,/–-])(?:{NUMBER}|(?:half )?(?:a|{_UNITS}) (?:{'|'.join(_GROUPS)})(?: of)?)$", re.I
)
# Digits before a die may also end a name or start a row, as in `level 2 d8` and `Wizard 2 d6`.
_BEFORE_DIGITS = re.compile(
    r"(?:\b(?:[a-z]+|Roll|Throw|Add|Take|Deal|Gain|Lose|Damage) |[:+] |[(+])$"
)
_NUMBERED = re.compile(r"\b(?:level|tier|rank|table|chapter|page|step|room|area|armou?r):? $", re.I)
_NEARBY = 40


def value_of(number: str) -> int:
    """Return a `NUMBER`, or so many of a group such as a dozen."""
    words, value = re.split("[- ]", number.lower()), 0
    for word in words:
        value += int(word) if word.isdigit() else _VALUES.get(word, int(word == "a"))
        value *= _GROUPS.get(word, 1)
    return value // 2 if "half" in words else value


class Respelt:
    """A `text` with such dice in the usual notation, and the way back to its own offsets."""

    def __init__(self, printed: str) -> None:
        pieces, length, done = [], 0, 0
        self._shifts = [(0, 0)]
        for die in _DIE.finditer(printed):
            count = _COUNT.search(printed, max(die.start() - _NEARBY, done), die.start())
            if count and _is_count(count, die):
                sides = die["sides"] or value_of(die["sided"])
                pieces.append(f"{printed[done : count.start()]}{value_of(count[0])}d{sides}")
                length, done = length + len(pieces[-1]), die.end()
                self._shifts.append((length, done - length))
        self.text = "".join([*pieces, printed[done:]])

    def printed_at(self, offset: int) -> int:
        place = bisect_right(self._shifts, offset, key=lambda shift: shift[0])
        return offset + self._shifts[place - 1][1]


def _is_count(count: re.Match[str], die: re.Match[str]) -> bool:
    if die["plural"] or die["sided"] or not count[0].isdigit():
        return True
    before = count.string[max(count.start() - _NEARBY, 0) : count.start()]
    return bool(_BEFORE_DIGITS.search(before)) and not _NUMBERED.search(before)
