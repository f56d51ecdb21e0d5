"""What a terminal can show, and fitting text to it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple, Self

from diceexpr._text import cells, printable

_PIPE_WIDTH = 80
NARROWEST = 20
_TITLE_LINES = 3
_CONTEXT = 4
_EIGHTHS = " ▏▎▍▌▋▊▉█"
# Cyan, yellow, magenta and blue. Many people cannot tell red from green.
_SERIES_COLOURS = (36, 33, 35, 34)
_BOLD, _DIM = 1, 2


class Screen(NamedTuple):
    """Where lines are going. The defaults are those of a pipe."""

    width: int = _PIPE_WIDTH
    colour: bool = False
    unicode: bool = True

    @classmethod
    def of(cls, stream: IO[Any]) -> Self:
        unicode = _can_write_bars(stream)
        if not stream.isatty():
            return cls(unicode=unicode)
        return cls(
            width=max(_terminal_width(stream), NARROWEST),
            colour=not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
            # Python writes UTF-8 in the C locale too, but the terminal may not read it.
            unicode=unicode and os.environ.get("LC_ALL") not in ("C", "POSIX"),
        )

    def legible(self, text: str) -> str:
        """Spell out whatever this screen would obey or could not show."""
        text = printable(text)
        if self.unicode:
            return text
        return text.replace("±", "+/-").encode("ascii", "backslashreplace").decode()

    def bold(self, text: str) -> str:
        return self._styled(text, _BOLD)

    def dim(self, text: str) -> str:
        return self._styled(text, _DIM)

    def _styled(self, text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if text and self.colour else text

    def bar(self, length: float, series: int, width: int) -> str:
        """Draw a bar this many cells long, in the colour of its series, and pad it to a width."""
        if self.unicode:
            whole, eighths = divmod(round(length * 8), 8)
            bar = (_EIGHTHS[-1] * whole + _EIGHTHS[eighths]).rstrip()
        else:
            bar = "#" * round(length)
        colour = _SERIES_COLOURS[series % len(_SERIES_COLOURS)]
        return self._styled(bar, colour) + " " * (width - len(bar))

    def title(self, text: str) -> Iterator[str]:
        """Yield a heading, broken at spaces. A very long one gets two lines, without its middle."""
        text = self.legible(text)
        lines = wrapped(shortened(text, _TITLE_LINES * self.width + 1), self.width)
        if len(lines) > _TITLE_LINES:
            text = shortened(text, 2 * self.width - 1)
            first = _prefix(text, self.width)
            lines = [first.rstrip(), text[len(first) :].lstrip()]
        return map(self.bold, filter(None, lines))

    def prose(self, text: str) -> list[str]:
        return wrapped(self.legible(text), self.width)


def _can_write_bars(stream: IO[Any]) -> bool:
    try:
        _EIGHTHS.encode(getattr(stream, "encoding", None) or "utf-8")
    except (UnicodeError, LookupError):
        return False
    return True


def _terminal_width(stream: IO[Any]) -> int:
    try:
        return os.get_terminal_size(stream.fileno()).columns or _PIPE_WIDTH
    except (OSError, ValueError):
        return _PIPE_WIDTH


def shortened(text: str, width: int) -> str:
    """Cut the middle out of a text that is more cells wide than this."""
    if cells(text) <= width:
        return text
    room = width - len("...")
    head = _prefix(text, (room + 1) // 2)
    tail = _prefix(text[::-1], room - cells(head))[::-1]
    return f"{head}...{tail}"


def told_apart(texts: Sequence[str], width: int) -> list[str]:
    """Shorten each text. Those that would then be alike start just before they differ."""
    shorts = [shortened(text, width) for text in texts]
    twins: dict[str, list[str]] = {}
    for text, short in dict(zip(texts, shorts, strict=True)).items():
        twins.setdefault(short, []).append(text)
    better: dict[str, str] = {}
    for alike in (each for each in twins.values() if each[1:]):
        shared = os.path.commonprefix(alike)  # noqa: RUF071 - These are no paths.
        if start := shared.rfind(" ", 0, -_CONTEXT) + 1:
            better |= {text: shortened(f"...{text[start:]}", width) for text in alike}
    return list(map(better.get, texts, shorts))


def wrapped(text: str, width: int) -> list[str]:
    """Break a text into lines: at spaces, and inside any word that is too wide."""
    if cells(text) <= width:
        return [text]
    words = filter(None, text.split(" "))  # A no-break space is no place to break.
    return list(flowed((piece for word in words for piece in _cut(word, width)), width, " "))


def flowed(items: Iterable[str], width: int, gap: str) -> Iterator[str]:
    """Put as many whole items on each line as fit."""
    line = ""
    for item in items:
        if line and cells(line + gap + item) > width:
            yield line
            line = ""
        line += gap + item if line else item
    yield line


def _cut(word: str, width: int) -> Iterator[str]:
    start = 0
    while start < len(word):
        piece = _prefix(word[start : start + width], width) or word[start]
        start += len(piece)
        yield piece


def _prefix(text: str, width: int) -> str:
    prefix = text[:width]
    while prefix and cells(prefix) > width:
        prefix = prefix[:-1]
    return prefix
