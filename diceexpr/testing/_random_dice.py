"""The leaves of a random tree: numbers, names, dice and cards, few enough to enumerate."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import TypeVar

from diceexpr import _tree as n
from diceexpr._errors import DiceValueError
from diceexpr._limits import Limits
from diceexpr._numbers import Exact
from diceexpr._syntax.parser import parse
from diceexpr._tree import pools
from diceexpr._tree.faces import Die, Point
from diceexpr._tree.modifiers import Clamp, Explode, Modifier, Reroll, Select

_Choice = TypeVar("_Choice")

_MOST_WAYS = 2_000  # For all the dice of one tree to fall, so that enumerating them stays quick.
_SIDES = (2, 3, 4, 6, 1)
_NUMBERS: tuple[Exact, ...] = (1, 2, 0, 3, 4, 7, Fraction(1, 2), Fraction(5, 4))
_WORDS = ("hit", "miss", "hit,edge", "hit,hit", "", "edge")
# Only the parser makes a `Computed`. Each is listed with the sides and throws that it can need.
_COMPUTED = (
    ("2d(k)", 3, 2),
    ("3d3kh(k)", 3, 3),
    ("3d(k)dl(k-1)", 3, 3),
    ("2d4min(k)", 4, 2),
    ("1d4ro(<=k)", 4, 2),
    ("1d4rr(k)", 4, 2),
    ("1d3!(>=k)limit1", 3, 2),
    ("1d2!!limit(k)", 2, 4),
    ("(k)d(k)kl2", 3, 3),
    ("pool(1d4,2d2)kl(k)", 3, 3),
    ("{1d3,2d2}max(k)", 3, 3),
    ("repeat(k, 1d3)dh(k-1)", 3, 3),
    ("2d{0:(k),1,(k)}", 3, 2),
    ("2d{(-k)..0:(k-1),2..(k+1)}kh(k)", 4, 3),
    ("draw(2, d{1:(k),2:(3-k),4})", 4, 2),
)


def parsed(text: str, **values: n.Expr) -> n.Expr:
    return parse(text, Limits()).bind(**values)


class RandomDice:
    """Draws leaves. The simplest choice always comes first, as that is where failures shrink."""

    def __init__(self, between: Callable[[int, int], int], endless: bool) -> None:
        self._between = between  # Picks a whole number, with both ends allowed.
        self._endless = endless
        self._names: list[str] = []
        self._word_names: list[str] = []
        self._ways_left = _MOST_WAYS
        self._copies = 1  # How often the part being drawn can be rolled, inside `repeat`.

    def _pick(self, *choices: _Choice) -> _Choice:
        return choices[self._between(0, len(choices) - 1)]

    def _any(self, *makers: Callable[[], _Choice]) -> _Choice:
        return self._pick(*makers)()

    def _several(self, make: Callable[[], _Choice], least: int, most: int) -> tuple[_Choice, ...]:
        return tuple(make() for _ in range(self._between(least, most)))

    def _afford(self, sides: int, throws: int) -> bool:
        """Take room for some throws of a die, if there is enough left."""
        ways: int = sides ** (throws * self._copies)
        if ways > self._ways_left:
            return False
        self._ways_left //= ways
        return True

    @contextmanager
    def _scope(self, *names: str, copies: int = 1) -> Iterator[None]:
        outer, outer_words = len(self._names), len(self._word_names)
        self._names += names
        self._copies *= copies
        yield
        self._copies //= copies
        del self._names[outer:], self._word_names[outer_words:]

    def _number(self) -> n.Expr:
        return n.Number(self._pick(*_NUMBERS))

    def _name(self) -> n.Expr:
        return n.Name(self._pick(*self._names)) if self._names else self._dice()

    def _count(self, least: int, most: int) -> n.Expr:
        """Return `most`, or now and then a roll that can be as low as `least`."""
        if most and self._pick(False, False, False, True):
            die = Die(((self._between(least, most), most),))
            if self._afford(die.sides, 1):
                return n.Dice(n.Number(1), die)
        return n.Number(most)

    def _pool_modifier(self) -> Clamp | Select:
        if self._pick(True, True, False):
            return Select(self._pick("kh", "kl", "dh", "dl"), self._pick(1, 1, 2, 2, 3, 0))
        return Clamp(self._pick("min", "max"), self._pick(2, 3, 1, 4, 0, -1))

    # Dice

    def _dice(self) -> n.Expr:
        return self._any(*[self._plain_dice] * 4, self._computed, lambda: self._cards(self._deck()))

    def _plain_dice(self) -> n.Expr:
        die = self._die()
        modifiers = self._dice_modifiers(die)
        throws = 1
        for modifier in modifiers:
            match modifier:
                case Reroll():
                    throws += 1
                case Explode(limit=limit):
                    throws *= 2 if limit is None else limit + 1
        wanted = self._pick(1, 1, 2, 2, 2, 3, 3, 4, 0)
        for count in range(wanted, 0, -1) if wanted else [0]:
            if self._afford(die.sides, count * throws):
                return n.Dice(self._count(0, count), die, modifiers)
        return pools.dice(1, 2) if self._afford(2, 1) else self._number()

    def _die(self) -> Die:
        if self._pick(True, True, False):
            return Die(((1, self._pick(*_SIDES)),))
        if self._pick(True, False, False):
            first = self._between(-2, 2)
            return Die(((first, first + self._between(1, 3)),))
        if self._pick(False, True):
            first = self._between(-1, 2)
            runs = ((first, first + self._between(0, 1)), (self._between(0, 4),) * 2)
            return Die(runs, weights=(self._between(1, 2), self._between(1, 3)))
        faces = self._several(lambda: self._between(-2, 6), 2, 4)
        return Die(tuple((face, face) for face in faces))

    def _dice_modifiers(self, die: Die) -> tuple[Modifier, ...]:
        before_selection: list[Callable[[], Modifier]] = [
            lambda: Reroll(self._points(die), once=self._pick(True, False)),
            lambda: self._explode(die),
            lambda: Clamp(self._pick("min", "max"), self._face(die)),
        ]
        modifiers: tuple[Modifier, ...] = ()
        for _ in range(self._pick(0, 0, 1, 1, 2, 3)):
            added = self._any(*before_selection)
            try:
                modifiers = n.Dice(n.Number(1), die, (*modifiers, added)).modifiers
            except DiceValueError:
                continue  # It would roll for ever, or explode in a second way.
        return modifiers + tuple(self._pool_modifier() for _ in range(self._pick(0, 0, 1, 1, 2)))

    def _explode(self, die: Die) -> Explode:
        return Explode(
            (Point("==", die.highest),) if self._pick(True, False) else self._points(die),
            compound=self._pick(False, True),
            penetrate=self._pick(False, False, True),
            limit=None if self._endless and self._pick(True, False) else self._pick(1, 1, 2, 0),
        )

    def _points(self, die: Die) -> tuple[Point, ...]:
        def point() -> Point:
            return Point(self._pick("==", "==", "<=", ">="), self._face(die))

        return self._several(point, 1, 2)

    def _face(self, die: Die) -> int:
        return self._between(die.lowest, die.highest)

    def _computed(self) -> n.Expr:
        text, sides, throws = self._pick(*_COMPUTED)
        if not self._afford(sides, throws + 1):
            return self._number()
        if self._pick(False, True) and self._names:
            return parsed(text, k=parsed("name//1%3+1", name=self._name()))
        value = self._pick(pools.dice(1, 3), n.Number(2), parsed("1d3-1"))
        return n.Let((("k", value),), parsed(text))

    # Cards and words

    def _deck(self) -> n.Expr:
        return n.Dice(n.Number(1), self._die())

    def _cards(self, deck: n.Expr, *drawn: n.Expr) -> n.Expr:
        wanted = self._pick(2, 1, 1, 3)
        count = self._count(0, wanted) if self._afford(4, wanted) else n.Number(1)
        return n.Call("draw", (count, deck, *drawn))

    def _literal(self) -> n.Expr:
        return n.Word(self._pick(*_WORDS))

    def _weighted_words(self) -> n.Expr:
        dice = self._pick("2d{}", "draw(2, d{})").replace("{}", '{"hit":(k-1), "":2, "edge":(k)}')
        return parsed(f"let k = 1d2 in {dice}")

    def _word_dice(self, count: n.Expr) -> n.Expr:
        faces = self._several(lambda: (self._pick(*_WORDS), self._between(1, 3)), 2, 3)
        return n.WordDice(count, faces)
