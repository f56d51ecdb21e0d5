"""Dice in which some numbers are worked out: `3d(s)`, `5d10kh(k)`, `5d10!(>=t)`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, cast

from diceexpr._errors import DiceError, DiceValueError
from diceexpr._numbers import Exact, exact_text
from diceexpr._text import abridged
from diceexpr._tree.expr import Expr, Slots
from diceexpr._tree.faces import Die, Point
from diceexpr._tree.modifiers import Clamp, Explode, Modifier, Reroll, Select, spelling
from diceexpr._tree.outcomes import WordDice
from diceexpr._tree.pools import Dice, Draw, Group, Pool, Repeat
from diceexpr._tree.printer import Pieces, Precedence, operand
from diceexpr._tree.roles import NUMBER, Role

Maker = Dice | Pool | Group | Repeat
_ANY_DIE = Die(((1, 1),))


class Blank(NamedTuple):
    """The place of a computed number: after `d`, `kh`, `min`, `ro`, `!`, `limit` and their like."""

    word: str
    operator: str = ""


class Form(NamedTuple):
    """A pool without its children. An explosion with no points is on the die's highest face."""

    maker: type[Maker]
    die: Die | None
    parts: tuple[Modifier | Blank, ...]


@dataclass(frozen=True, repr=False)
class Computed(Expr):
    """A `Dice`, `Pool`, `Group` or `Repeat` that waits for its `numbers`, which roll no dice.

    `operands` are the children of that node. Get one from the parser, and take it apart by `fixed`.
    """

    operands: tuple[Expr, ...]
    numbers: tuple[Expr, ...]
    _form: Form = field(kw_only=True)
    _slots: ClassVar[Slots] = {"operands": NUMBER, "numbers": NUMBER}

    @property
    def roles(self) -> tuple[Role, ...]:
        return self._made(self._form.die, ()).roles + (NUMBER,) * len(self.numbers)

    def fixed(self, values: Sequence[Exact]) -> Maker:
        """Return the plain node for these values of the `numbers`, or refuse them."""
        die, remaining = self._form.die, zip(values, self.numbers, strict=True)
        modifiers: list[Modifier] = []
        for part in self._form.parts:
            if isinstance(part, Explode) and not part.points:
                modifiers.append(replace(part, points=(Point("==", cast(Die, die).highest),)))
            elif not isinstance(part, Blank):
                modifiers.append(part)
            elif part.word == "d":
                die = Die(((1, _whole(part, *next(remaining))),))
            elif part.word == "limit":
                limit = _whole(part, *next(remaining))
                modifiers[-1] = replace(cast(Explode, modifiers[-1]), limit=limit)
            else:
                modifiers.append(_modifier(part, _whole(part, *next(remaining))))
        try:
            return self._made(die, tuple(modifiers))
        except DiceError as error:
            raise error._located(self._origin) from None

    def _made(self, die: Die | None, modifiers: tuple[Any, ...]) -> Maker:
        maker: Any = self._form.maker
        fields = {Dice: (*self.operands, die or _ANY_DIE), Repeat: self.operands}
        made: Maker = maker(*fields.get(maker, (self.operands,)), modifiers, _origin=self._origin)
        return made

    def _pieces(self) -> Pieces:
        maker, die, parts = self._form
        pieces = self._made(die, ())._pieces()[: -2 if maker is Dice and not die else -1]
        numbers = iter(self.numbers)
        for part in parts:
            if pieces[-1] == "!" and _explodes(part):
                pieces[-1] = "x"  # Its other spelling, as two marks together would compound.
            if isinstance(part, Blank):
                inside = Precedence.SUM if part.operator else Precedence.OPEN_ENDED
                pieces += [f"{part.word}({part.operator}", *operand(next(numbers), inside), ")"]
            else:
                pieces.append(spelling([part], die))
        return pieces


def _explodes(part: Modifier | Blank) -> bool:
    return part.word.startswith("!") if isinstance(part, Blank) else isinstance(part, Explode)


def _whole(blank: Blank, value: Exact, number: Expr) -> int:
    least = 1 if blank.word == "d" else 0 if blank.word[0] in "kdl" else None
    if value.denominator != 1 or (least is not None and value < least):
        wanted = "a whole number" + ("" if least is None else f", {least} or more")
        found = abridged(exact_text(value))
        raise DiceValueError(
            f"{blank.word}(...) needs {wanted}, but this can be {found}.", at=number
        )
    return value.numerator


def _modifier(blank: Blank, value: int) -> Modifier:
    word: Any = blank.word
    if word in ("min", "max"):
        return Clamp(word, value)
    if word[0] in "kd":
        return Select(word, value)
    points = (Point.of(blank.operator, value),)
    if word[0] == "r":
        return Reroll(points, once=word == "ro")
    return Explode(points, compound=word.startswith("!!"), penetrate="p" in word)


def rolls_dice(tree: Expr) -> bool:
    """Say whether a tree has dice or cards of its own."""
    return any(
        isinstance(part, Dice | WordDice | Draw)
        or (isinstance(part, Computed) and part._form.maker is Dice)
        for part in tree.walk()
    )
