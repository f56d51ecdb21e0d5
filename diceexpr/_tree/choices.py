"""The nodes of best play: what a player chooses, and what for."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, field
from typing import Literal, NamedTuple

from diceexpr._tree.expr import Expr
from diceexpr._tree.printer import Pieces, listed
from diceexpr._tree.roles import BRANCH, NUMBER, POOL, RESULT


class Aim(Expr, body=RESULT):
    """`maximize(E)`: E, with each choice made so that its mean is highest, or lowest.

    Of a record, the first field is the aim. A lowered tree has this only as its root.
    """

    direction: Literal["maximize", "minimize"]
    body: Expr
    call: str = field(default="", compare=False, kw_only=True)
    """All of it as it was written, once it is lowered."""

    def _check(self) -> None:
        self._require(self.direction in ("maximize", "minimize"), "Aim to maximize or minimize.")

    def _pieces(self) -> Pieces:
        return [f"{self.direction}(", self.body, ")"]


class Wording(NamedTuple):
    """A choice as its author wrote it, which lowering would lose."""

    source: str = ""
    options: tuple[str, ...] = ()
    """Those of a `Choose`."""
    name: str | None = None
    """The name that its value is given to."""
    within: str | None = None
    """The call of the definition that holds it."""
    names: Mapping[str, str] = {}
    """The name or the operand that each name of the lowered tree stands for."""


class Choice(Expr):
    """What the three choices share. The player knows all that was rolled or chosen before."""

    _: KW_ONLY
    number: int = 0
    """Its place among the choices of a lowered tree, from 1, in the order of play."""
    wording: Wording = field(default=Wording(), compare=False)


class Choose(Choice, options=BRANCH):
    """`choose(r, 1d6)`: one of the options, picked before it is rolled."""

    options: tuple[Expr, ...]

    def _check(self) -> None:
        self._freeze("options")
        self._require(
            len(self.options) >= 2,
            "choose() needs two options or more. To pick among the dice of a pool, "
            "use choose_dice(), and for a number in a range, choose_number().",
        )

    def _pieces(self) -> Pieces:
        return ["choose(", *listed(self.options, ", "), ")"]


class ChooseNumber(Choice, low=NUMBER, high=NUMBER):
    """`choose_number(1, cash)`: a whole number from `low` to `high`."""

    low: Expr
    high: Expr

    def _pieces(self) -> Pieces:
        return ["choose_number(", *listed(self.children, ", "), ")"]


class ChooseDice(Choice, pool=POOL, least=NUMBER, most=NUMBER):
    """`choose_dice(p, 1, 3)`: some dice of a pool, picked after seeing them.

    `least` alone is an exact number. A lowered tree has both bounds, or neither.
    """

    pool: Expr
    least: Expr | None = None
    most: Expr | None = None

    def _check(self) -> None:
        self._require(self.least or not self.most, "Give the least dice with the most.")

    def _pieces(self) -> Pieces:
        return ["choose_dice(", *listed(self.children, ", "), ")"]
