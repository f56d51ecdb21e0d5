"""A plugin's question about a pool, as a pass over its faces."""

import inspect
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from diceexpr._budget import Budget
from diceexpr._errors import DiceValueError
from diceexpr._extensions.guard import Entry, metered
from diceexpr._extensions.kinds import PoolFunction
from diceexpr._numbers import Exact


@dataclass(frozen=True, eq=False)
class Fold(PoolFunction):
    """A function of a pool that meets one face at a time, so that no roll need be listed.

    `step(state, face, count, *numbers)` returns the next hashable state. It is called for each face
    that shows, highest first. `answer(state, *numbers)` returns a number; by default, the state.
    """

    function: Callable[..., Exact] = field(init=False, repr=False)
    start: Hashable
    step: Callable[..., Hashable]
    answer: Callable[..., Exact] | None = None
    most: int | None = field(default=None, kw_only=True)
    """More dice than this on one face make no difference, so `step` is told of no more."""
    forget: Callable[[Any, Exact], Hashable] | None = field(default=None, kw_only=True)
    """Given a state and a face that no die shows, a simpler state with the same answers."""
    takes_words: bool = field(default=False, kw_only=True)
    """True if it asks only how many dice are alike. Each word then comes as some number."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "function", self._over)
        super().__post_init__()
        if self.most is not None and (type(self.most) is not int or self.most < 1):
            raise DiceValueError(f"'{self.name}' needs a whole number above 0 for its most.")
        try:
            hash(self.start)
            inspect.signature(partial(self._answer, self.start)).bind(*self._least_numbers)
        except (TypeError, ValueError):
            raise DiceValueError(
                f"'{self.name}' needs a hashable start, a step(state, face, count, ...), "
                "and no answer or an answer(state, ...) that takes the same further numbers."
            ) from None

    @cached_property
    def _signature(self) -> inspect.Signature:
        numbers = inspect.signature(partial(self.step, self.start, 0, 0)).parameters
        dice = inspect.Parameter(
            "_" if "dice" in numbers else "dice", inspect.Parameter.POSITIONAL_ONLY
        )
        return inspect.Signature([dice, *numbers.values()])

    @property
    def _least_numbers(self) -> list[int]:
        _, *numbers = self._signature.parameters.values()
        return [0 for p in numbers if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]

    @property
    def _answer(self) -> Callable[..., Exact]:
        return _state if self.answer is None else self.answer

    def _over(self, dice: tuple[Exact, ...], *numbers: Exact) -> Exact:
        state = self.start
        for face, count in Counter(reversed(dice)).items():
            state = self.step(state, face, min(count, self.most or count), *numbers)
        return self._answer(state, *numbers)

    def _metered(self, entry: Entry, budget: Budget) -> Self:
        step = metered(self.step, entry, budget, gives_state=True)
        forget = self.forget and metered(self.forget, entry, budget, gives_state=True)
        return replace(self, step=step, answer=metered(self._answer, entry, budget), forget=forget)


def _state(state: Exact, *_: Exact) -> Exact:
    return state
