"""Whole books: stat blocks and random tables as they are printed."""

import re
from collections.abc import Iterator

import diceexpr as dx

# The patterns are text, compiled on first use: a plain roll needs none of them.
_DECLARATION = r"(?im)^(?:def \w+ ?\(|use \S+\s*$|for \w+ ?=)"
_COMMENT_OR_WORD = r'(?m)(?<!\S)#.*|"[^"\n]*"'
_ROLL = r"[0-9]*[dD](?:[0-9]+|%)"
_SIGNS_OF_A_BOOK = (
    r"\b(?:to\s+hit|Attack\s+Roll)\b(?s:.){0,200}\bHit:",
    r"\b(?:Melee|Ranged)\b.{0,80}\+[0-9](?s:.){0,200}\bDamage\W+[0-9]",
    r"[0-9] HP,.{0,40}\b(?:STR|DEX|WIL)\b|\bTHAC0\b|\bAC [0-9].{0,40}\bHD [0-9]",
    r"(?m)^\W{0,4}(?:Armou?r Class|AC)[*_: ]+[0-9]+(?s:.){0,200}^\W{0,4}(?:Hit Points|HP)\b",
    r"(?m)^[ |:]*+-[-: ]*+\|[-|: ]*+$|</(?:table|p|h[1-6]|html)>",
    # A heading that is a roll, over two rows.
    rf"(?m)^\W{{0,4}}{_ROLL}[*_]*[ \t|]+[^\W\d].*\n"
    r"(?:[ |]*[0-9][-–\u2012+0-9]*[.:]?[ \t|]+\w.*\n?){2}",
    r"(?m)\bplus(?: [0-9]+)? *\n\S|[0-9] *\n\([0-9]+d[0-9][^()\n]*\) \w+ damage",
    # A sentence, and more text after it.
    r"(?:\b[^\W\d]++,?\s){6}[^\W\d]++\.\s+\S",
)
_SHORTEST = 20


def book(text: str, engine: dx.Engine) -> Iterator[dx.Output]:
    """Every roll and random table of a document: Markdown, HTML, or text from a PDF."""
    from diceexpr_plugins.book.reader import Reader

    return Reader(engine).outputs(text)


def is_book(text: str) -> bool:
    """Say whether a text is plainly no program of ours, not even one with slips in it."""
    if len(text) < _SHORTEST or re.search(_DECLARATION, text):
        return False
    printed = re.sub(_COMMENT_OR_WORD, "", text)
    return any(re.search(sign, printed) for sign in _SIGNS_OF_A_BOOK)


@dx.hookimpl
def diceexpr_dialects() -> list[dx.Dialect]:
    suffixes = [".md", ".markdown", ".html", ".htm", ".xhtml"]
    return [dx.Dialect("book", book, whole_text=True, recognizes=is_book, suffixes=suffixes)]
