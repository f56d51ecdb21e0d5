"""The commonest rolls, which mean the same to everyone, and so need no reader loaded."""

import re

_DICE = "[0-9]*+d(?!66|88)[0-9]++"
_PLAIN = re.compile(rf"{_DICE}(?:k[hl][0-9]*+|!)?(?: ?[-+*] ?(?:{_DICE}|[0-9]++))*+")


def is_plain(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text))
