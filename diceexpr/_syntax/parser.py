"""Text to tree."""

from dataclasses import replace
from functools import cache
from itertools import islice
from typing import cast

from lark import Lark, UnexpectedInput, UnexpectedToken

from diceexpr._errors import DiceError, DiceValueError
from diceexpr._limits import Limits, exceeded
from diceexpr._syntax.builder import Builder, current_source
from diceexpr._syntax.doubts import note_meanings
from diceexpr._syntax.nodes import Expr
from diceexpr._syntax.scopes import idle_givens
from diceexpr._syntax.source import Source
from diceexpr._syntax.trees import levels
from diceexpr_grammar import lalr_parser


@cache
def _lark() -> Lark:
    return lalr_parser(Builder())


def parse(text: str, limits: Limits = Limits()) -> Expr:  # noqa: B008 (frozen)
    if not isinstance(text, str):
        raise DiceValueError(f"Expected an expression, but found {type(text).__name__}.")
    source = Source(text, limits)
    reset = current_source.set(source)
    try:
        tree = cast(Expr, _lark().parse(source.text))
    except UnexpectedInput as error:
        from diceexpr._syntax.complaints import syntax_error

        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(source.text.rstrip()) if at_end else error.pos_in_stream or 0
        # Once lark has reduced a whole expression it accepts nothing, not even the end.
        accepted = error.interactive_parser.accepts() or {"$END"}  # type: ignore[no-untyped-call]
        raise syntax_error(source, position, accepted) from None
    finally:
        current_source.reset(reset)
    check_depth(tree, limits)
    for given in idle_givens(tree):
        message = "'given' rolls its own let again, so it must use one of that let's names."
        raise DiceValueError(message, at=given)
    note_meanings(source, tree)
    return replace(tree, notes=tuple(source.notes)) if source.notes else tree


def is_readable(text: str, limits: Limits) -> bool:
    """Try out a rewrite before it is offered. This explains no fault, so it tries no others."""
    try:
        reset = current_source.set(source := Source(text, limits))
        try:
            _lark().parse(source.text)
        finally:
            current_source.reset(reset)
    except (UnexpectedInput, DiceError):
        return False
    return True


def check_depth(tree: Expr, limits: Limits) -> None:
    """Refuse a tree too deep to recurse over. A bracket often holds two levels: `(1+2*(...))`."""
    leaves = 3  # The innermost bracket may hold a sum of products of dice.
    for too_deep in islice(levels(tree), 2 * limits.nesting + leaves + 1, None):
        raise exceeded(limits, "nesting")._located(too_deep[0]._origin)
