"""Programs and definitions in files. Only the command line reads any."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

from diceexpr._answers.questions import Input
from diceexpr._cli.inputs import decoded_text, is_piped
from diceexpr._errors import DiceValueError
from diceexpr._text import abridged, printable


def program_in(file: BinaryIO, longest: int) -> Input:
    piped = is_piped(file)
    name = "" if file is sys.stdin.buffer else _shown(file.name)
    return Input(decoded_text(file, longest), file=name, is_piped=piped)


def used_file(longest: int, name: str, user: str | None) -> tuple[str, str]:
    """Return the name to show for a file, and its text. `user` is the file that it lies beside."""
    quoted = f"'{abridged(printable(name), 100)}'"
    path = Path(user or "").parent / name
    try:
        if path.exists() and not path.is_file():
            raise DiceValueError(f"Cannot read {quoted}: it is not a file.")
        with path.open("rb") as file:
            return _shown(str(path)), decoded_text(file, longest)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DiceValueError(f"Cannot read {quoted}: {reason}.") from None


def _shown(name: str) -> str:
    """Return one spelling for each file, so that it is known when it is used again."""
    path = Path(os.path.abspath(name))
    return str(path.relative_to(here) if path.is_relative_to(here := Path.cwd()) else path)
