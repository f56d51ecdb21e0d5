"""What every kind of result can be asked for. docs/data.md lists the promised keys."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import isfinite, ulp
from typing import Generic, NamedTuple, TypeVar, cast

from diceexpr._answers.answer import Answer
from diceexpr._numbers import Exact, exact_text, json_number
from diceexpr._results.outcomes import Odds, Outcomes
from diceexpr._results.strategy import Strategy
from diceexpr._text import abridged
from diceexpr._views.blocks import Block, Note, Title
from diceexpr._views.layout.digest import Digest

Fields = dict[str, object]
"""A JSON object or a CSV row. A value that is an iterator stands for a list too long to hold."""

CORE_KEYS = ("input", "parameters", "expression", "notes", "error")
VIEWS = ("exactly", "at-least", "at-most")
_LONGEST_LABEL = 150  # With a roll's 1,800 characters, this still fits a chat message.
_Result = TypeVar("_Result")


class Style(NamedTuple):
    """What a display holds."""

    view: str | None = None
    """One of `VIEWS`, if the reader chose one."""
    full: bool = False
    quiet: bool = False
    is_document: bool = False
    """Whether it is only for reading. Lines of text may be piped on, so they get no extras."""
    has_messages: bool = False
    """Whether notes and refusals are part of it, as they have no other place to go."""
    has_plots: bool = False


class View(Generic[_Result]):
    """One answer in every form. This class shows a refusal; each result has a subclass."""

    is_listing = False
    """Whether it is a line for each item, even in a sweep."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.found = cast(_Result, answer._found)

    def fields(self) -> Fields:
        """Return the result's keys in JSON."""
        return {}

    def rows(self) -> Iterable[Fields]:
        """Return its rows in CSV."""
        return []

    def blocks(self, style: Style) -> Iterable[Block]:
        """Return its display, less any caveats."""
        return []

    def digest(self) -> Digest | None:
        """Return its row in a sweep."""
        return None

    def sweep_heading(self) -> Sequence[Block]:
        """Return what stands above the table of a sweep."""
        expression = self.answer._question.expression
        return [Title(str(expression), self.answer.title)] if expression else []

    def tables(self) -> Sequence[tuple[str, Odds | None]]:
        """Return its curves in a chart, by name. None stands for one that was refused."""
        return []

    def takes_view(self, *, swept: bool) -> bool:
        """Say whether `Style.view` changes its display, or in a sweep its row."""
        return False

    def caveats(self) -> list[str]:
        """Return sentences on what is not exact."""
        return []

    def strategy(self) -> Strategy | None:
        """Return how to play for this result, if it is that of a game."""
        return getattr(self.found, "strategy", None)

    def cards(self, style: Style) -> Iterable[Block]:
        """Return the display of its strategy."""
        if (strategy := self.strategy()) is None:
            return []
        from diceexpr._views.card.card import card

        return card(strategy, self.answer.expression, full=style.full)

    def notes(self) -> list[str]:
        return [*self.answer.notes, *self.caveats()]

    def display(self, style: Style) -> Iterable[Block]:
        yield from self.blocks(style)
        yield from self.cards(style)
        yield from map(Note, self.caveats())

    def expression(self) -> str | None:
        return None if self.answer.expression is None else str(self.answer.expression)

    def caption(self) -> str:
        return self.answer.expression.caption if self.answer.expression else ""

    def label(self) -> str:
        """Return what tells it from the other answers of its input: its title and its setting."""
        parts = filter(None, [self.answer.title, self.answer._setting()])
        return abridged(", ".join(parts), _LONGEST_LABEL)

    def title(self) -> Title:
        return Title(self.caption(), self.label() or None)

    def name(self) -> str:
        return charted(self.answer.title or self.caption(), self.found)


def optional_text(value: Exact | None) -> str | None:
    return None if value is None else exact_text(value)


def error_bound(table: Odds) -> float:
    """Return a cut tail as a float, but never as 0, which would claim that nothing was cut."""
    return max(float(table.truncated), ulp(0)) if table.truncated else 0


def sample_fields(table: Odds) -> Fields:
    """Return the keys that only an estimate has."""
    margin = None if isinstance(table, Outcomes) else table.moments.margin
    return {"samples": table.samples, "margin": margin} if table.samples else {}


def strategy_fields(strategy: Strategy | None) -> Fields:
    """Return the keys that only a game has."""
    if strategy is None:
        return {}
    plain = optional_text(strategy.first_option_worth)
    return {"first_option_worth": plain, "strategy": strategy.rows()}


def charted(name: str, result: object) -> str:
    """Return the name of a curve. A chart has no caveats, so its name marks an estimate."""
    if not (isinstance(result, Odds) and result.samples):
        return name
    marked = f"estimate (chances ±{100 * result.margin(0.5):.2g} points)"
    return f"{marked} of {name}" if name else marked


def as_float(value: object) -> int | float | None:
    """Return an exact number as a spreadsheet holds it, or None for a word or one too large."""
    if not isinstance(value, Exact):
        return None
    if value.denominator == 1 and isinstance(whole := json_number(value), int):
        return whole
    try:
        return value.numerator / value.denominator
    except OverflowError:
        return None


def decimals(exact: Mapping[str, object]) -> Fields:
    """Return a column of decimals for each exact one, as a spreadsheet reads 7/2 as a date."""
    return {f"{key}_decimal": as_float(value) for key, value in exact.items()}


def beside(taken: Collection[str], fields: Mapping[str, object]) -> Fields:
    """Return a plugin's fields, with other names for any that would hide a promised key."""
    return {f"{key}_" if key in taken else key: portable(value) for key, value in fields.items()}


def with_decimals(row: Fields, fields: Mapping[str, object]) -> Fields:
    """Return a row that holds a plugin's fields, with decimals for those that are fractions."""
    fractions = {key: value for key, value in flat(fields).items() if isinstance(value, Fraction)}
    row = flat(row)
    return row | {key: value for key, value in decimals(fractions).items() if key not in row}


def flat(record: Mapping[str, object], prefix: str = "") -> Fields:
    """Return a column for each key of a nested mapping, named as in `odds.win`."""
    columns: Fields = {}
    for key, value in record.items():
        if isinstance(value, dict):
            columns |= flat(value, f"{prefix}{key}.")
        else:
            columns[prefix + key] = value
    return columns


def portable(value: object) -> object:
    """Return plain data, with text for the numbers that a JSON reader would round or refuse."""
    match value:
        case dict():
            return {key: portable(item) for key, item in value.items()}
        case list() | tuple():
            return [portable(item) for item in value]
        case Fraction():
            return exact_text(value)
        case int() if not isinstance(value, bool):
            return json_number(value)
        case float() if not isfinite(value):
            return None
    return value
