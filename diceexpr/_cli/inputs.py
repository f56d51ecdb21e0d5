"""Where rolls and programs come from: arguments, files, standard input or a prompt."""

import codecs
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

from diceexpr._answers.questions import Input
from diceexpr._errors import DiceValueError
from diceexpr._text import abridged, printable

# Spaces, the mark of a file that was joined on, and the Ctrl-Z that ends a DOS file.
_PADDING = " \t\n\v\f\xa0\u2007\u2009\u200b\u202f\u3000\ufeff\x1a"
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def is_interactive(arguments: Sequence[str], file: BinaryIO | None) -> bool:
    return not arguments and file is None and sys.stdin.isatty()


def _is_piped(stream: BinaryIO) -> bool:
    """Say whether a stream is standard input or a pipe, which strangers may be writing to."""
    return stream is sys.stdin.buffer or not stream.seekable()


def given_inputs(arguments: Sequence[str], file: BinaryIO | None, longest: int) -> Iterator[Input]:
    """Yield the arguments and then the file's lines; with neither, those of standard input."""
    yield from map(Input, arguments)
    if is_interactive(arguments, file):
        from diceexpr._cli.prompt import prompted

        yield from (Input(text) for _, text in _expressions(prompted(), longest))
    elif file or not arguments:
        piped = _is_piped(stream := file or sys.stdin.buffer)
        for number, text in _expressions(_lines(stream, longest), longest):
            yield Input(text, number, is_piped=piped)


def program_in(file: BinaryIO, longest: int) -> Input:
    piped = _is_piped(file)
    name = "" if file is sys.stdin.buffer else _shown(file.name)
    return Input(_whole_text(file, longest), file=name, is_piped=piped)


def used_file(longest: int, name: str, user: str | None) -> tuple[str, str]:
    """Return the name to show for a file, and its text. `user` is the file that it lies beside."""
    quoted = f"'{abridged(printable(name), 100)}'"
    path = Path(user or "").parent / name
    try:
        if path.exists() and not path.is_file():
            raise DiceValueError(f"Cannot read {quoted}: it is not a file.")
        with path.open("rb") as file:
            return _shown(str(path)), _whole_text(file, longest)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DiceValueError(f"Cannot read {quoted}: {reason}.") from None


def _shown(name: str) -> str:
    """Return one spelling for each file, so that it is known when it is used again."""
    path = Path(os.path.abspath(name))
    return str(path.relative_to(here) if path.is_relative_to(here := Path.cwd()) else path)


def _whole_text(stream: BinaryIO, longest: int) -> str:
    """Return the whole of a file, or else enough to show that it is longer than `longest`."""
    return _decoded(stream.read(_most_bytes(longest))).rstrip("\x1a").removesuffix("\n")


def _expressions(lines: Iterable[str], longest: int) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        # A line that was cut short must stay too long, or half of it would pass for the whole.
        text = line if len(line) > longest else line.strip(_PADDING)
        if text and not text.lstrip(_PADDING).startswith("#"):
            yield number, text


def _lines(stream: BinaryIO, longest: int) -> Iterator[str]:
    """Yield each line as it arrives, or else enough to show that it is longer than `longest`."""
    size = _most_bytes(longest)
    with io.TextIOWrapper(stream, "latin-1", newline="") as raw:  # It only finds line ends.
        while line := raw.readline(size):
            data, rest = line.encode("latin-1"), line
            if data.startswith(_WIDE):  # Then a byte is no line end.
                data += raw.read().encode("latin-1")
            while rest and not rest.endswith(("\n", "\r")):
                rest = raw.readline(size)
            yield from _decoded(data).removesuffix("\n").split("\n")


def _most_bytes(characters: int) -> int:
    return min(8 * (characters + 2), sys.maxsize)  # A CRLF in UTF-32 is the longest.


def _decoded(data: bytes) -> str:
    text: str = _decoder()(data).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


@cache
def _decoder() -> Callable[[bytes], Any]:
    from logging import getLogger

    from bs4 import UnicodeDammit

    getLogger("bs4.dammit").disabled = True  # It warns even of an empty file.
    return partial(UnicodeDammit, user_encodings=["utf-8", "windows-1252"])
