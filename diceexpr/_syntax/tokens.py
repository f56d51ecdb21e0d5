"""Reading lark's tokens."""

from typing import Protocol, cast

from diceexpr._tree.pools import Comparator

_ASCII = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="},
)


class _Stretch(Protocol):
    """A token, or a run of them."""

    @property
    def start_pos(self) -> int | None: ...

    @property
    def end_pos(self) -> int | None: ...


def plain(token: str) -> str:
    """Return the text in lower case, with ASCII for each symbol."""
    return token.lower().translate(_ASCII)


def start(token: _Stretch) -> int:
    return token.start_pos or 0


def end(token: _Stretch) -> int:
    return token.end_pos or 0


def is_minus(sign: str | None) -> bool:
    return sign is not None and plain(sign) in ("-", "minus")


def comparator(text: str) -> Comparator:
    """Read a comparator, where `=` or none at all means `==`."""
    return cast(Comparator, "==" if text in ("", "=") else plain(text))
