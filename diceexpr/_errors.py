"""The one family of refusals."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, NamedTuple, Protocol, Self

from diceexpr._text import cells, nearest_name, printable, unknown


class Origin(NamedTuple):
    """A place in the text that the user typed."""

    text: str
    offset: int
    file: str | None = None
    """None for one expression; for a program, the name of its file or else empty."""

    def on_its_line(self) -> tuple[str, int]:
        """Return the text to show around this place, and the offset in that."""
        if self.file is None:
            return self.text, self.offset
        start = self.text.rfind("\n", 0, self.offset) + 1
        return self.text[start:].partition("\n")[0], self.offset - start


class Guess(NamedTuple):
    """An unknown name, the one that it is nearest to, and the packs that have that one."""

    typed: str
    meant: str
    packs: Sequence[str] = ()


class Placed(Protocol):
    """A node of a tree."""

    @property
    def _origin(self) -> Origin | None: ...


class DiceError(Exception):
    """A refusal. `message` names the cause; `str()` adds the input and a caret, where known.

    `at` is the node to point at, and `rewrites` are whole texts to try in place of the input.

    A message suits any reader. A remedy that only some readers have is worded by their front end,
    from the error's facts. Python's is a note, which shows in a traceback.
    """

    kind: ClassVar[str] = "value"
    name: str | None = None
    """The name that has no value, if that is the fault."""
    rewrites: tuple[str, ...] = ()
    _guess: Guess | None = None

    def __init__(
        self, message: str, *, at: Placed | None = None, rewrites: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.message = message
        self.rewrites = tuple(rewrites)
        self._origin = None if at is None else at._origin

    @property
    def column(self) -> int | None:
        """Where the fault is, counted from 1: in the input, or in the `line` of a program."""
        return None if self._origin is None else self._origin.on_its_line()[1] + 1

    @property
    def line(self) -> int | None:
        """The line of a program, a pack or a file that holds the fault, counted from 1."""
        if self._origin is None or self._origin.file is None:
            return None
        return self._origin.text.count("\n", 0, self._origin.offset) + 1

    @property
    def file(self) -> str | None:
        """The file or pack that holds that line."""
        return (self._origin.file or None) if self._origin else None

    def _located(self, origin: Origin | None) -> Self:
        self._origin = self._origin or origin
        return self

    def _place(self) -> str:
        """Return ` (house.dice, line 3)` for a fault in a program, or else nothing."""
        file = f"{printable(self.file)}, " if self.file else ""
        return f" ({file}line {self.line})" if self.line else ""

    def _caret_lines(self, width: int = 80) -> list[str]:
        """Return the text around the fault and a caret under it, in about this many columns."""
        if self._origin is None:
            return []
        text, offset = self._origin.on_its_line()
        reach = (width - len("  ......")) // 2
        start, end = max(offset - reach, 0), offset + reach
        before = ("..." if start else "") + _shown(text[start:offset])
        after = _shown(text[offset:end]) + ("..." if end < len(text) else "")
        return [f"  {before}{after}", f"  {' ' * cells(before)}^"]

    def __str__(self) -> str:
        return "\n".join([self.message + self._place(), *self._caret_lines()])


def _shown(text: str) -> str:
    return printable(text.translate(dict.fromkeys(map(ord, "\t\n\r\xa0\ufeff"), " ")))


class DiceSyntaxError(DiceError):
    """The text is not in the dice language."""

    kind = "syntax"


class AmbiguousError(DiceError):
    """The text has more than one reading. The message offers rewrites."""

    kind = "ambiguous"


class DiceValueError(DiceError):
    """The expression, or an option, is well formed but has no meaning."""

    kind = "value"


def unknown_name(
    what: str, name: str, known: Collection[str], at: Placed | None = None
) -> DiceValueError:
    error = DiceValueError(unknown(what, name, known), at=at)
    error._guess = Guess(name, meant) if (meant := nearest_name(name, known)) else None
    return error


class MalformedResultError(DiceValueError, TypeError):
    """A result was built from the wrong types: the fault of the code, not of the roll."""


class LimitError(DiceError):
    """The answer would cost more than the `Limits` allow."""

    kind = "limit"
    limit: str | None = None
    """The field of `Limits` that was passed, if one was."""
    instead: str | None = None
    """An evaluator that does answer within the limits, if a short trial found one."""

    def __init__(self, message: str, *, at: Placed | None = None, limit: str | None = None) -> None:
        super().__init__(message, at=at)
        if limit:
            self.limit = limit
            self.add_note(f"Raise it with Engine(limits=Limits({limit}=N)).")

    def _reworded(self, message: str) -> LimitError:
        return LimitError(message, limit=self.limit)._located(self._origin)


class PluginError(DiceError):
    """A plugin failed while it ran. The original exception is the `__cause__`."""

    kind = "plugin"


class NoSolution(DiceError):
    """A transformer has no answer, for this `reason`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class PluginWarning(UserWarning):
    """A plugin could not be loaded, and was left out."""
