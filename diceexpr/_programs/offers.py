"""Rewrites that need only a fault's place: the quotes that a table lacks, and the nearest name."""

import re

from diceexpr._errors import DiceError

_TABLE = r"(?:->|→)\s*+\{(?:\"[^\"\n]*+\"|[^{}\"])*+\}"
_ROW = r"([{,]\s*+[-−–+0-9. ]++:\s*+)(\"[^\"\n]*+\"|(?:\([^()]*+\)|[^,}\"\n(])*+)"
_BARE = r"(?:[0-9]++d[0-9]++(?:[-+][0-9]++)?|[0-9]++)?[ \[]*+[^\W\d]{2}[^()]*+"


def offer_nearest(error: DiceError) -> None:
    """If a fault is a name that is nearly another, offer the text with that one."""
    if not (error._origin and error._guess):
        return
    (text, offset, file), (typed, meant, packs) = error._origin, error._guess
    name = re.compile(rf"(?<![^\W\d]){re.escape(typed)}\b", re.IGNORECASE)
    if found := name.search(text, offset):
        mended = text[: found.start()] + meant + text[found.end() :]
        end = "; " if file is None else "\n"
        error.rewrites = tuple(f"use {pack}{end}{mended}" for pack in packs) or (mended,)


def offer_quotes(error: DiceError) -> None:
    """If a fault lies in a table that has bare words, offer the text with each in quotes."""
    if not error._origin or error.kind == "limit":
        return
    text, offset, _ = error._origin
    tables = (each for each in re.finditer(_TABLE, text) if each.start() <= offset < each.end())
    if not (table := next(tables, None)):
        return
    values = [value.strip() for _, value in re.findall(_ROW, table[0])]
    is_bare = [bool(re.fullmatch(_BARE, value)) for value in values]
    # Beside a row that is a number, a bare word is more likely a name.
    if any(is_bare) and (all(is_bare) or any(value.startswith('"') for value in values)):
        quoted = re.sub(_ROW, _quoted, table[0])
        error.rewrites = (text[: table.start()] + quoted + text[table.end() :],)
        if "quote" not in error.message:
            error.message += " A word goes in double quotes."


def _quoted(row: re.Match[str]) -> str:
    value = row[2].rstrip()
    if value.startswith('"') or value.endswith(")"):
        return row[0]
    words = " ".join(re.sub(r"[\[\]]", " ", value).split())
    return f'{row[1]}"{words}"{row[2][len(value) :]}'
