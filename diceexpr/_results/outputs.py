"""What the reader of a whole text finds in it: our own statements, or a dialect's."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from diceexpr._errors import DiceError, MalformedResultError
from diceexpr._numbers import Exact
from diceexpr._tree import Expr


@dataclass(frozen=True)
class Slip:
    """A mistake in a text that does not stop it from being read, such as a wrong average."""

    line: int
    kind: str
    message: str


@dataclass(frozen=True)
class Output:
    """One roll of a text: the `source` to show, its `line`, and an `expression` or an `error`."""

    source: str
    line: int
    expression: Expr | None = None
    _: KW_ONLY
    title: str | None = None
    error: DiceError | None = None
    slips: Sequence[Slip] = ()
    _sweeps: Mapping[str, Sequence[Exact]] = field(default_factory=dict, repr=False)
    """Those of the `for` statements before it whose names it uses."""
    _dialect: str | None = field(default=None, repr=False)
    """The dialect of whole texts that found it, if one did."""

    def __post_init__(self) -> None:
        if not (
            isinstance(self.source, str)
            and isinstance(self.line, int)
            and isinstance(self.title, str | None)
        ):
            raise MalformedResultError(
                "An Output's source and title are text, and its line an int."
            )
        if (self.expression is None) == (self.error is None) or not (
            isinstance(self.expression, Expr) or isinstance(self.error, DiceError)
        ):
            raise MalformedResultError("An Output holds either an Expr or a DiceError.")
        if not all(isinstance(slip, Slip) for slip in self.slips):
            raise MalformedResultError("An Output's slips must be Slip objects.")
        if self.error and not self.error.__cause__:
            # A text's refusals are all held at once, and each would keep its parser alive.
            self.error.__traceback__ = self.error.__context__ = None
