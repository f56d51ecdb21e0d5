"""What was found for one question, before it takes the shape of a format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from diceexpr._answers.questions import Question
from diceexpr._errors import DiceError
from diceexpr._limits import exhausted
from diceexpr._numbers import Exact, exact_text
from diceexpr._results.candidate import Candidate
from diceexpr._results.outcomes import Odds
from diceexpr._results.roll import Roll
from diceexpr._text import abridged, printable
from diceexpr._tree import Expr

if TYPE_CHECKING:
    from diceexpr._results.comparison import Pair

_Item = TypeVar("_Item")


class Rolls(NamedTuple):
    """Rolls, thrown as they are written."""

    result: Iterable[Roll]


class Candidates(NamedTuple):
    """A transformer's answers, which may be found as they are written."""

    result: Iterable[Candidate]
    first: Sequence[Candidate] = ()
    """The first few of those found so far."""
    odds: Callable[[Expr], Odds | None] = lambda _: None
    """Returns the table of an expression, unless that is refused."""


class Compared(NamedTuple):
    """Tables side by side, and the question that each answers."""

    result: Sequence[Odds]
    sides: Sequence[Question]
    pairs: "Sequence[Pair]"


class Custom(NamedTuple):
    """An evaluator's own result, and its plain data. `text` is its own display, if it has one."""

    result: object
    fields: dict[str, object]
    text: str | None = None


class Nearest(NamedTuple):
    """How near an answer comes to a target, which no other value of `name` betters."""

    name: str
    wanted: Exact
    off_by: Exact
    """Its chance or mean, less the one that was wanted."""
    outside: bool
    """Whether all that was tried is on one side of the target."""


class Answer:
    """One output at one setting of its parameters: a `result` or an `error`, and any `notes`."""

    def __init__(self, _question: Question, _setting: Mapping[str, Exact] | None = None) -> None:
        self.input = _question.input
        self.title = _question.title
        self.line = _question.line
        self.dialect = _question.dialect
        self.slips = _question.slips
        self.parameters = _setting or {}
        self.target: Nearest | None = None
        self.expression: Expr | None = None
        # A streamed result can add notes or fail while it is written, so read these two last.
        self.notes = list(_question.notes)
        self.error = _question.error
        self._question = _question
        self._found: object = None

    @property
    def result(self) -> Any:
        """What the evaluator returned, a transformer's candidates, or the tables compared."""
        found = self._found
        return found.result if isinstance(found, Rolls | Candidates | Compared | Custom) else found

    def __repr__(self) -> str:
        outcome = self.error.message if self.error else repr(self.result)
        return f"<Answer {abridged(printable(self.input))}: {abridged(outcome, 200)}>"

    def _setting(self) -> str:
        """Return the swept parameters as `ac=15, n=3`."""
        swept = self._question.sweeps
        return ", ".join(f"{name}={exact_text(self.parameters[name])}" for name in swept)

    def _note(self, notes: Iterable[str]) -> None:
        self.notes = list(dict.fromkeys([*self.notes, *notes]))

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        """Keep a refusal as this answer's error, so that the rest of the batch goes on."""
        try:
            yield
        except DiceError as error:
            self.error = error
        except (RecursionError, MemoryError) as error:
            self.error = exhausted(error)

    def _stream(self, items: Iterator[_Item]) -> Iterator[_Item]:
        """Take the first item now, so that a refusal comes before any output; the rest on use."""
        return chain([next(items)], self._until_refused(items))

    def _until_refused(self, items: Iterator[_Item]) -> Iterator[_Item]:
        with self._attempt():
            yield from items
