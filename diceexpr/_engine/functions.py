"""The registered functions and macros, as lowering sees them during one call."""

from collections.abc import Callable
from typing import NamedTuple

from diceexpr._budget import Budget
from diceexpr._errors import DiceValueError, Guess
from diceexpr._extensions.folds import Fold
from diceexpr._extensions.guard import Entry, Guard, blame
from diceexpr._extensions.kinds import Macro, PoolFunction
from diceexpr._extensions.registry import Registry, yielded
from diceexpr._lowering.expand_macros import pay_for
from diceexpr._numbers import Exact, simplest
from diceexpr._programs.libraries import packs_by_name
from diceexpr._results.moments import Moments
from diceexpr._text import abridged, nearest_name, one_of
from diceexpr._tree import Call, Expr
from diceexpr._tree.control import Takes


class RegisteredFunctions(NamedTuple):
    registry: Registry
    budget: Budget
    moments: Callable[[Expr], Moments]

    def name_for(self, call: Call, is_built_in: bool) -> str:
        """Return the function that a definition calls. A built-in pack gets the built-in one."""
        own = yielded(call.name, "_")
        if is_built_in and own in self.registry.entries("function"):
            return own
        self._find(call, " A definition can call only those before it. To repeat, use loop.")
        return call.name

    def expansion(self, call: Call) -> Expr | Takes:
        entry = self._find(call)
        entry.item._check_arguments(len(call.arguments))
        if isinstance(entry.item, Fold) and entry.item.takes_words:
            return "dice or words"
        if not isinstance(entry.item, Macro):
            return "dice" if isinstance(entry.item, PoolFunction) else "numbers"
        with Guard(entry):
            tree = entry.item.function(*call.arguments)
            if not isinstance(tree, Expr):
                raise blame(entry, f"it returned {type(tree).__name__}, not an Expr.")
            pay_for(tree, self.budget)
        return tree

    def calculate(self, tree: Expr) -> Exact:
        value = self.moments(tree).mean
        assert value is not None  # It rolls no dice, so nothing is cut.
        return simplest(value)

    def _find(self, call: Call, advice: str = "") -> Entry:
        try:
            return self.registry.find("function", call.name)
        except DiceValueError as error:
            message, guess = error.message + advice, error._guess
        packs = packs_by_name(self.registry)
        names = [*self.registry.entries("function"), *packs]
        nearest = nearest_name(call.name, names, likeness=0.85)
        if uses := [f"'use {pack};'" for pack in packs.get(nearest, ())]:
            guess = Guess(call.name, nearest, packs[nearest])
            asked = "" if nearest == call.name else f"Did you mean '{nearest}'? "
            message = (
                f"There is no function called '{abridged(call.name)}'. {asked}"
                f"To take it from a pack, start with {one_of(uses)}."
            )
        refusal = DiceValueError(message, at=call)
        refusal._guess = guess
        raise refusal
