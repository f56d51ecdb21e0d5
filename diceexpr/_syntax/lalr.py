"""Any text to its tree, by the grammar."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import cast

import lark

from diceexpr._errors import DiceError, DiceValueError
from diceexpr._limits import Limits
from diceexpr._syntax.builder import Builder
from diceexpr._syntax.dice_builder import current_source
from diceexpr._syntax.notes import note_meanings
from diceexpr._syntax.source import Source
from diceexpr._tree import Expr, Let
from diceexpr._tree.scopes import uses
from diceexpr._tree.traversal import check_depth
from diceexpr_grammar import lalr_parser


@cache
def _lark() -> lark.Lark:
    if lark.__version__.startswith("0."):
        raise DiceError(
            f"lark has been overwritten by lark-parser {lark.__version__}, which Avrae's d20 "
            "installs under the same name. Give d20 an environment of its own, and here run: "
            "pip uninstall lark-parser, then pip install --force-reinstall lark"
        )
    return lalr_parser("dice", Builder())


def parse(text: str, limits: Limits) -> Expr:
    source = Source(text, limits)
    try:
        tree = _built(source)
    except lark.UnexpectedInput as error:
        from diceexpr._syntax.syntax_errors import syntax_error

        raise syntax_error(source, error, partial(is_readable, limits=limits)) from None
    check_depth(tree, limits)
    for given in _idle_givens(tree) if "given" in text.lower() else ():
        message = "'given' rolls its own let again, so it must use one of that let's names."
        raise DiceValueError(message, at=given)
    note_meanings(source, tree)
    return replace(tree, notes=tuple(source.notes)) if source.notes else tree


def _built(source: Source) -> Expr:
    reset = current_source.set(source)
    try:
        return cast(Expr, _lark().parse(source.text))
    finally:
        current_source.reset(reset)


def is_readable(text: str, limits: Limits) -> bool:
    """Say whether a rewrite parses. This explains no fault, so it tries no further rewrites."""
    try:
        _built(Source(text, limits))
    except (lark.UnexpectedInput, DiceError):
        return False
    return True


def _idle_givens(root: Expr) -> Iterator[Expr]:
    """Yield each `given` that uses no name of its own `let`."""
    givens = {id(let): let.given for let in root.walk() if isinstance(let, Let) and let.given}
    # A `given` ends its `let`, so it holds the last use of those names, or none.
    last_uses = {id(use.binder): use.node._origin for use in uses(root)} if givens else {}
    for let, given in givens.items():
        if (last_uses.get(let) or ()) < (given._origin or ()):
            yield given
