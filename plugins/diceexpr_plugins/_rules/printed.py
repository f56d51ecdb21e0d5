"""Where a roll starts and ends, among the words of a book."""

import re

# A PDF may put a space in a die, as in `(2d 8 + 5)`. One before the `d` is for `spelt_dice`.
_DIE = (
    r"(?:(?<=\()[0-9]{1,3}[dD] |[0-9]{0,4}[dD])"
    r"(?:[1-9][0-9]{0,3}+|%)(?:[kd][hl][0-9]?)?"
)
_ENDS = r"(?=[xX][0-9]|(?:[cegps]p|hp|ft|s)?(?!\w))"
# A number that is not the start of `10%`, `1/2`, `1/level`, `5-foot`, `+2 to hit` or `+1 arrows`.
_NUMBER = (
    rf"(?:[0-9]{{1,3}}(?:,[0-9]{{3}})++|[0-9]{{1,9}}+){_ENDS}"
    r"(?![%½]|\.[0-9]|/(?!1[5-9]|20|[x×][2-6]|[0-9]+d)|-[a-z]| to hit| ?\( ?[0-9]*d[0-9])"
    r"(?!(?<=\+[1-5]) (?:arrow|bolt|dagger|weapon|ammunition|\w*sword))"
)
_TIMES = r" ?(?:[×xX*]|times|multiplied by) ?"
_TERMS = (
    rf"(?:[0-9]{{1,4}} ?\+ ?)?{_DIE}{_ENDS}"
    rf"(?: ?[-−–+] ?{_DIE}{_ENDS}|(?: ?[-−–+] ?|{_TIMES}| minus ){_NUMBER}"
    rf"| plus {_NUMBER}(?! (?:\w+ ){{1,3}}damage)){{0,20}}+"
)
# A small number in front, as in `2 × 1d6`, counts attacks.
_FACTOR = r"[1-9][0-9,]{0,8}0"
SUM = (
    rf"(?<![\w#])(?<![0-9][.,])(?:\({_TERMS}\){_TIMES}{_NUMBER}"
    rf"|{_FACTOR}{_TIMES}(?:\({_TERMS}\)|{_DIE}{_ENDS}(?! ?[-−–+] ?[0-9]))|{_TERMS})"
)
"""Dice and numbers, with only arithmetic between them."""


def plain(roll: str) -> str:
    """Return a sum with a book's sign for its products, which `rulebook` takes of a whole sum."""
    roll = re.sub(_TIMES, " × ", re.sub(r"(?<=[0-9]) ?([dD]) ?(?=[0-9])", r"\1", roll))
    return re.sub(rf"^({_FACTOR}) × (.*)", r"\2 × \1", roll)
