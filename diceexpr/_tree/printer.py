"""The canonical form: the one spelling of each tree, from the pieces that its nodes give."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import Protocol

Precedence = IntEnum("Precedence", "OPEN_ENDED OR AND NOT COMPARISON SUM PRODUCT SIGN ATOM")
"""How tightly a node holds together, as the grammar orders its rules."""

_LIKE_CRITICAL = r"(?<=/1[1-9])-20(?=(?:/x[2-9])?$)"
_DICE = r"[0-9)]d[0-9F{(]"


class Spelt(Protocol):
    @property
    def _precedence(self) -> Precedence: ...

    def _pieces(self) -> Pieces: ...


Pieces = list[str | Spelt]


def canonical(root: Spelt) -> str:
    written: list[str] = []
    stack: Pieces = [root]
    while stack:
        piece = stack.pop()
        if isinstance(piece, str):
            written.append(piece)
        else:
            stack += reversed(piece._pieces())
    text = "".join(written)
    # Without spaces, a final `/19-20` after dice is read as a critical range.
    return (
        re.sub(_LIKE_CRITICAL, " - 20", text) if "-20" in text and re.search(_DICE, text) else text
    )


def bracketed(node: Spelt, needed: bool) -> Pieces:
    return ["(", node, ")"] if needed else [node]


def operand(node: Spelt, at_least: Precedence) -> Pieces:
    return bracketed(node, node._precedence < at_least)


def listed(
    items: Iterable[Spelt], separator: str, at_least: Precedence = Precedence.OPEN_ENDED
) -> Pieces:
    return [piece for item in items for piece in (separator, *operand(item, at_least))][1:]
