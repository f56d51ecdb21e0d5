"""Dice in which some numbers are worked out: `3d(s)`, `5d10kh(k)`, `d{0:(n),1}`."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from typing import Any, NamedTuple, cast

from diceexpr._errors import DiceError, DiceValueError
from diceexpr._numbers import Exact, exact_text
from diceexpr._text import abridged
from diceexpr._tree.expr import Expr
from diceexpr._tree.faces import Die, Point
from diceexpr._tree.modifiers import Clamp, Explode, Modifier, Reroll, Select, spelling
from diceexpr._tree.outcomes import WordDice
from diceexpr._tree.pools import Dice, Draw, Group, Pool, Repeat, counted
from diceexpr._tree.printer import Pieces, Precedence, operand
from diceexpr._tree.roles import NUMBER, Role

Maker = Dice | Pool | Group | Repeat
_Values = Iterator[tuple[Exact, Expr]]
_ANY_DIE = Die(((1, 1),))


class Blank(NamedTuple):
    """The place of a computed number: after `d`, `kh`, `min`, `ro`, `!`, `limit` and their like."""

    word: str
    operator: str = ""


class Face(NamedTuple):
    """A word, a number, or the ends of a run, with its weight. None is a computed number."""

    shows: str | tuple[int | None, ...]
    weight: int | None


class Form(NamedTuple):
    """A pool without its children. An explosion with no points is on the die's highest face."""

    maker: type[Maker | WordDice]
    die: Die | None
    parts: tuple[Modifier | Blank, ...]
    faces: tuple[Face, ...] = ()
    """In place of the die, if some of them are computed. Their numbers come first."""


class Computed(Expr, operands=NUMBER, numbers=NUMBER):
    """A node that `makes` a pool, and waits for its `numbers`, which roll no dice.

    `operands` are the children of that node. Get one from the parser, and take it apart by `fixed`.
    """

    operands: tuple[Expr, ...]
    numbers: tuple[Expr, ...]
    _form: Form = field(kw_only=True)

    @property
    def makes(self) -> type[Maker | WordDice]:
        """The kind of node that `fixed` returns."""
        return self._form.maker

    @property
    def roles(self) -> tuple[Role, ...]:
        own = (NUMBER,) if self._form.faces else self._made(self._form.die, ()).roles
        return own + (NUMBER,) * len(self.numbers)

    def fixed(self, values: Sequence[Exact]) -> Maker | WordDice:
        """Return the plain node for these values of the `numbers`, or refuse them."""
        try:
            return self._filled(zip(values, self.numbers, strict=True))
        except DiceError as error:
            raise error._located(self._origin) from None

    def _filled(self, remaining: _Values) -> Maker | WordDice:
        die = self._form.die
        if self._form.faces:
            faces = [_fixed_face(face, remaining) for face in self._form.faces]
            if self.makes is WordDice:
                return WordDice(self.operands[0], words_of(faces), _origin=self._origin)
            die = die_of(faces)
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
        return self._made(die, tuple(modifiers))

    def _made(self, die: Die | None, modifiers: tuple[Any, ...]) -> Maker:
        maker: Any = self._form.maker
        fields = {Dice: (*self.operands, die or _ANY_DIE), Repeat: self.operands}
        made: Maker = maker(*fields.get(maker, (self.operands,)), modifiers, _origin=self._origin)
        return made

    def _words(self) -> list[str]:
        return [shows for shows, _ in self._form.faces if isinstance(shows, str)]

    def _pieces(self) -> Pieces:
        (maker, die, parts, faces), numbers = self._form, iter(self.numbers)
        if faces:
            comma = ", " if maker is WordDice else ","
            listed = [piece for face in faces for piece in (comma, *_spelt(face, numbers))]
            pieces = [*counted(self.operands[0]), "d{", *listed[1:], "}"]
        else:
            pieces = self._made(die, ())._pieces()[: -2 if maker is Dice and not die else -1]
        for part in parts:
            if pieces[-1] == "!" and _explodes(part):
                pieces[-1] = "x"  # Its other spelling, as two marks together would compound.
            if isinstance(part, Blank):
                inside = Precedence.SUM if part.operator else Precedence.OPEN_ENDED
                pieces += [f"{part.word}({part.operator}", *operand(next(numbers), inside), ")"]
            else:
                pieces.append(spelling([part], die))
        return pieces


def die_of(faces: Sequence[Face]) -> Die:
    """Return the die of some faces that are all known numbers, less those of weight 0."""
    kept = cast("list[tuple[tuple[int, ...], int]]", [face for face in faces if face.weight])
    runs = tuple((ends[0], ends[-1]) for ends, _ in kept)
    return Die(runs, weights=tuple(weight for _, weight in kept))


def words_of(faces: Sequence[Face]) -> tuple[tuple[str, int], ...]:
    """Return the faces of a `WordDice`, less those of weight 0."""
    return tuple((str(word), weight) for word, weight in faces if weight)


def _fixed_face(face: Face, values: _Values) -> Face:
    shows, weight = face
    if not isinstance(shows, str):
        shows = tuple(_checked("A face", None, *next(values)) if e is None else e for e in shows)
    return Face(shows, _checked("A weight", 0, *next(values)) if weight is None else weight)


def _spelt(face: Face, numbers: Iterator[Expr]) -> Pieces:
    def number(value: int | None) -> Pieces:
        return ["(", next(numbers), ")"] if value is None else [exact_text(value)]

    if isinstance(face.shows, str):
        pieces: Pieces = [f'"{face.shows}"']
    else:
        pieces = [piece for end in face.shows for piece in ("..", *number(end))][1:]
    return pieces if face.weight == 1 else [*pieces, ":", *number(face.weight)]


def _explodes(part: Modifier | Blank) -> bool:
    return part.word.startswith("!") if isinstance(part, Blank) else isinstance(part, Explode)


def _whole(blank: Blank, value: Exact, number: Expr) -> int:
    least = 1 if blank.word == "d" else 0 if blank.word[0] in "kdl" else None
    return _checked(f"{blank.word}(...)", least, value, number)


def _checked(place: str, least: int | None, value: Exact, number: Expr) -> int:
    if value.denominator != 1 or (least is not None and value < least):
        wanted = "a whole number" + ("" if least is None else f", {least} or more")
        found = abridged(exact_text(value))
        raise DiceValueError(f"{place} needs {wanted}, but this can be {found}.", at=number)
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
        or (isinstance(part, Computed) and part.makes in (Dice, WordDice))
        for part in tree.walk()
    )
