"""The nodes that make pools of dice, and those that ask something of one."""

from dataclasses import field
from typing import Literal

from diceexpr._numbers import Exact
from diceexpr._text import abridged, printable
from diceexpr._tree.expr import Expr, Number, constant
from diceexpr._tree.faces import Die
from diceexpr._tree.modifiers import Clamp, Modifier, Select, check_modifiers, spelling, united
from diceexpr._tree.printer import Pieces, Precedence, bracketed, listed, operand
from diceexpr._tree.roles import NUMBER, POOL, Role

Comparator = Literal["==", "!=", "<", "<=", ">", ">="]


def require_count(pool: Expr, count: Expr) -> None:
    whole = not isinstance(count, Number) or isinstance(count.value, int)
    pool._require(whole, "The number of dice must be a whole number.")


def counted(count: Expr) -> Pieces:
    return bracketed(count, not isinstance(count, Number))


class Dice(Expr, count=NUMBER):
    """`4d6kh3`: `count` dice, then each modifier in turn."""

    count: Expr
    die: Die
    modifiers: tuple[Modifier, ...] = ()
    alias: str = field(default="", compare=False, kw_only=True)
    """What the user wrote, if this die only holds the odds of that. Not part of equality."""
    rounding: Exact = field(default=0, compare=False, kw_only=True)
    """The most by which a chance is off, if those odds had to be rounded."""

    def _check(self) -> None:
        require_count(self, self.count)
        self._set("modifiers", united(self.modifiers))
        check_modifiers(self.die, self.modifiers)

    @property
    def caption(self) -> str:
        return abridged(printable(self.alias), 200) or str(self)

    def _pieces(self) -> Pieces:
        return [*counted(self.count), self.die._spelling(), spelling(self.modifiers, self.die)]


class Pool(Expr, members=POOL):
    """`pool(2d6,3d8)kh2`: all the dice of its members."""

    members: tuple[Expr, ...]
    modifiers: tuple[Clamp | Select, ...] = ()

    def _check(self) -> None:
        self._freeze("members", "modifiers")
        self._require(self.members, "A pool needs at least one member.")

    def _pieces(self) -> Pieces:
        return ["pool(", *listed(self.members, ","), ")", spelling(self.modifiers)]


class Group(Expr, members=NUMBER):
    """`{2d6,1d12}kh1`: a pool of its members' totals."""

    members: tuple[Expr, ...]
    modifiers: tuple[Clamp | Select, ...] = ()

    def _check(self) -> None:
        self._freeze("members", "modifiers")
        enough = len(self.members) >= (2 if self.modifiers else 1)
        self._require(enough, "A group needs a member, and two if it has modifiers.")

    def _pieces(self) -> Pieces:
        return ["{", *listed(self.members, ","), "}", spelling(self.modifiers)]


class Repeat(Expr, count=NUMBER, body=Role("repeatedly")):
    """`repeat(6, 4d6kh3)`: a pool of the totals of independent copies."""

    count: Expr
    body: Expr
    modifiers: tuple[Clamp | Select, ...] = ()

    def _check(self) -> None:
        self._freeze("modifiers")
        require_count(self, self.count)

    def _pieces(self) -> Pieces:
        return ["repeat(", self.count, ", ", self.body, ")", spelling(self.modifiers)]


class Draw(Expr, count=NUMBER, deck=Role("maybe"), drawn=POOL):
    """`draw(5, d{1..13:4})`: faces of one die without replacement, less those of pools `drawn`.

    The `deck` is a single die with no modifiers. It stands for its faces, and is not rolled.
    """

    count: Expr
    deck: Expr
    drawn: tuple[Expr, ...] = ()

    def _check(self) -> None:
        self._freeze("drawn")
        require_count(self, self.count)

    def _pieces(self) -> Pieces:
        return ["draw(", *listed(self.children, ", "), ")"]


class Only(Expr, pool=POOL, bound=NUMBER):
    """`only(5d10, >=8)`: the dice that pass. The bound is rolled once for all of them."""

    pool: Expr
    operator: Comparator
    bound: Expr

    def _pieces(self) -> Pieces:
        bound = operand(self.bound, Precedence.SUM)
        return ["only(", self.pool, f", {self.operator}", *bound, ")"]


class Size(Expr, pool=POOL):
    """`size(3d6!)`: how many dice a pool has."""

    pool: Expr

    def _pieces(self) -> Pieces:
        return ["size(", self.pool, ")"]


class Count(Expr, pool=POOL, bound=NUMBER):
    """`count(5d10, >=8)`: how many dice pass. The bound is rolled once for all of them."""

    pool: Expr
    operator: Comparator
    bound: Expr

    def _pieces(self) -> Pieces:
        bound = operand(self.bound, Precedence.SUM)
        return ["count(", self.pool, f", {self.operator}", *bound, ")"]


class Nth(Expr, pool=POOL, rank=NUMBER):
    """`nth(3d6, 2)`: the die of this rank, the highest being 1."""

    pool: Expr
    rank: Expr

    def _pieces(self) -> Pieces:
        return ["nth(", self.pool, ", ", self.rank, ")"]


class Extreme(Expr, pool=POOL):
    """`max(3d6)`, `min(3d6)`: the highest or the lowest die."""

    which: Literal["min", "max"]
    pool: Expr

    def _pieces(self) -> Pieces:
        return [f"{self.which}(", self.pool, ")"]


def dice(count: int, sides: int, *modifiers: Modifier) -> Dice:
    """Return ordinary dice: `dice(4, 6, Select("kh", 3))` is `4d6kh3`."""
    return Dice(constant(count), Die(((1, sides),) if sides > 0 else ()), modifiers)
