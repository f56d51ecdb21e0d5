"""Putting the user's own text into messages, safely."""

import re
from collections.abc import Iterable, Sequence

# Controls, line breaks, halves of characters, and what would reorder or hide the text around it.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb]"


def printable(text: str) -> str:
    """Return the text with control characters spelt out, so that a terminal cannot obey them.

    Joiners and special spaces are part of many scripts, and stay unless nothing else would show.
    """
    if text.isprintable():
        return text
    if not any(char.isprintable() for char in text):
        return ascii(text)[1:-1]
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)


def cells(text: str) -> int:
    """Return the width of a text on a terminal, where some characters take two cells or none."""
    if text.isascii() or all(char.isascii() or "\u2580" <= char <= "\u259f" for char in text):
        return len(text)  # The blocks of our own bars are no reason to load rich.
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, width: int, to_the_right: bool) -> str:
    """Return the text with spaces on one side, to fill so many cells."""
    padding = " " * (width - cells(text))
    return padding + text if to_the_right else text + padding


def abridged(text: str, width: int = 60) -> str:
    """Return the text, with `...` for its middle if it is longer than `width`."""
    if len(text) <= width:
        return text
    kept = (width - 3) // 2
    return f"{text[:kept]}...{text[-kept:]}"


def one_of(choices: Sequence[str]) -> str:
    """Return `a, b or c`."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def nearest_name(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Return the known name that this one may be a slip for, or else no text."""
    from difflib import get_close_matches

    return "".join(get_close_matches(name[:100], known, 1, likeness))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return a sentence on an unknown name, which offers the nearest one or else all of them."""
    choices = sorted(known)
    fault = f"There is no {what} called '{abridged(printable(name))}'."
    if meant := nearest_name(name, choices):
        return f"{fault} Did you mean '{meant}'?"
    return f"{fault} Choose from {one_of(choices)}." if choices else fault
