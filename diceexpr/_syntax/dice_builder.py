"""The grammar's rules for dice and pools, each making its node as the parser goes."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, NamedTuple, cast

from lark import Token, Transformer, v_args

from diceexpr import _tree as n
from diceexpr._errors import DiceError, DiceSyntaxError, DiceValueError, Origin
from diceexpr._syntax import ambiguities, modifiers
from diceexpr._syntax.source import Source
from diceexpr._syntax.tokens import end, is_minus, plain, start
from diceexpr._text import printable
from diceexpr._tree.computed import Blank, Face, Form, Maker, die_of, rolls_dice, words_of
from diceexpr._tree.faces import Die
from diceexpr._tree.modifiers import Explode, Modifier
from diceexpr._tree.pools import Comparator

# lark binds one builder to its parser for good, and threads share that parser.
current_source: ContextVar[Source] = ContextVar("current_source")

_SPECIAL_SIDES = {"%": (1, 100), "f": (-1, 1)}


class Bound(NamedTuple):
    """The `>=8` of a count."""

    operator: Comparator
    value: n.Expr


class _Listed(NamedTuple):
    """A face in braces, with those of its numbers that are computed."""

    face: Face
    numbers: list[n.Expr]


class _Sides(NamedTuple):
    die: Die | n.Expr | list[_Listed]
    start: int
    end: int


class _Filled(NamedTuple):
    """A modifier whose number is computed."""

    blank: Blank
    number: n.Expr
    start_pos: int
    end_pos: int


@v_args(inline=True)
class DiceBuilder(Transformer[Token, n.Expr]):
    @property
    def _source(self) -> Source:
        return current_source.get()

    def _at(self, token: Token) -> Origin:
        return self._source.origin(start(token))

    def range_die(self, token: Token) -> n.Expr:
        die = self._die([self.face(token, None).face], token)
        return n.Dice(n.Number(1), die, _origin=self._at(token))

    def face_end(self, sign: Token | None, amount: Token | n.Expr) -> int | n.Expr:
        value = self._source.number(amount, start(amount)) if isinstance(amount, Token) else amount
        if not isinstance(value, int | n.Expr):
            message = "The faces of a die must be whole numbers. Scale them, as in 1d{1,2,4}*0.5."
            raise self._source.error(DiceValueError, message, start(cast(Token, amount)))
        return -value if is_minus(sign) else value

    def face(self, *parts: Any) -> _Listed:
        *ends, weight = parts
        if isinstance(written := weight, Token):
            weight = self._source.number(written, start(written))
            if not isinstance(weight, int) or not weight:
                message = "The weight of a face must be a whole number above 0."
                raise self._source.error(DiceValueError, message, start(written))
        token = ends[0] if isinstance(ends[0], Token) else None
        if token and token.type == "RANGE":
            ends = [self._source.integer(each.strip(), start(token)) for each in token.split("..")]
        values = [*ends, weight or 1]
        *known, times = (None if isinstance(value, n.Expr) else value for value in values)
        shows = printable(token[1:-1]) if token and token.type == "WORD" else tuple(known)
        return _Listed(Face(shows, times), [each for each in values if isinstance(each, n.Expr)])

    def faces(self, brace: Token, *parts: Any) -> _Sides:
        *listed, closing = parts
        if len({isinstance(each.face.shows, str) for each in listed}) > 1:
            message = "The faces of a die must be all words or all numbers."
            raise self._source.error(DiceValueError, message, start(brace))
        is_plain = not any(numbers or isinstance(face.shows, str) for face, numbers in listed)
        die = self._die([face for face, _ in listed], brace) if is_plain else listed
        return _Sides(die, start(brace), end(closing))

    def sides(self, token: Token, *bracketed: Any) -> _Sides:
        if bracketed:
            return _Sides(bracketed[0], start(token), end(bracketed[1]))
        if token.type == "SPECIAL_SIDES":
            return _Sides(Die((_SPECIAL_SIDES[token.lower()],)), start(token), end(token))
        sides = self._source.number(token, start(token))
        if not isinstance(sides, int) or not sides:
            message = "A die needs a whole number of sides, and at least one."
            raise self._source.error(DiceValueError, message, start(token))
        if sides == 66:
            self._source.note("d66 is read as a die of 66 sides. Rulebooks mean 1d6*10+1d6.")
        return _Sides(Die(((1, sides),)), start(token), end(token))

    def _die(self, faces: Sequence[Face], token: Token) -> Die:
        try:
            return die_of(faces)
        except DiceError as error:
            raise error._located(self._at(token)) from None

    def blank(self, token: Token, argument: n.Expr | Bound, closing: Token) -> _Filled:
        word = plain(token)[:-1]
        operator, number = argument if isinstance(argument, Bound) else ("", argument)
        if operator and (operator == "!=" or word[0] not in "r!"):
            message = f"'{operator}' has no meaning in {word}(...)."
            raise self._source.error(DiceSyntaxError, message, end(token))
        return _Filled(Blank(word, operator.replace("==", "")), number, start(token), end(closing))

    def dice(self, count: n.Expr | None, letter: Token, sides: _Sides, *parts: Any) -> n.Expr:
        count = n.Number(1, _origin=self._at(letter)) if count is None else count
        die, origin = sides.die, count._origin
        if isinstance(die, list):
            faces = tuple(each.face for each in die)
            numbers = tuple(number for each in die for number in each.numbers)
            if not isinstance(faces[0].shows, str):
                return self._modified(_unknown_dice(count), None, parts, sides.end, faces, numbers)
            if parts:
                message = 'Dice of words take no modifiers. Count them, as in count(p, "hit").'
                raise self._source.error(DiceValueError, message, sides.end)
            if not numbers:
                return n.WordDice(count, words_of(faces), _origin=origin)
            form = Form(n.WordDice, None, (), faces)
            return n.Computed((count,), numbers, _form=form, _origin=origin)
        if isinstance(die, n.Expr):
            if rolls_dice(die):
                span, last = (sides.start, sides.end), end(parts[-1]) if parts else sides.end
                raise ambiguities.bracketed_sides(self._source, count, die, span, last)
            parts = (_Filled(Blank("d"), die, sides.start, sides.end), *parts)
            return self._modified(_unknown_dice(count), None, parts, 0)
        return self._modified(n.Dice(count, die, _origin=origin), die, parts, sides.end)

    def pool(self, called: n.Expr, *parts: Any) -> n.Expr:
        match called:
            case n.Only() | n.Call("only" | "draw"):
                called = n.Pool((called,), _origin=called._origin)
        if not isinstance(called, n.Pool | n.Repeat):
            span = start(parts[0]), end(parts[0])
            found = self._source.quote(*span)
            message = f"'{found}' must follow dice, {{...}}, or pool, repeat, draw or only(...)."
            raise self._source.error(DiceSyntaxError, message, span[0])
        return self._modified(called, None, parts, 0)

    def group(self, brace: Token, *items: Any) -> n.Expr:
        members = tuple(item for item in items if isinstance(item, n.Expr))
        closing, *parts = items[len(members) :]
        if parts and len(members) == 1:
            if any(isinstance(part, _Filled) for part in parts):
                message = "A group of one is its total. To keep some of its dice, write pool(...)."
                raise self._source.error(DiceSyntaxError, message, start(brace))
            raise ambiguities.group_of_one(
                self._source, members[0], start(brace), end(parts[-1]), parts
            )
        return self._modified(n.Group(members, _origin=self._at(brace)), None, parts, end(closing))

    def _modified(
        self,
        bare: Maker,
        die: Die | None,
        parts: Sequence[Any],
        bare_end: int,
        faces: tuple[Face, ...] = (),
        in_faces: tuple[n.Expr, ...] = (),
    ) -> n.Expr:
        source, last = self._source, parts[-1] if parts else None
        counts = isinstance(last, Token) and last.type == "SUCCESSES"
        before = parts[: len(parts) - counts]
        pool: n.Expr = bare
        if faces or not all(map(_is_literal, before)):
            blanks, numbers = self._blanks(bare, die, before)
            form = Form(type(bare), die, blanks, faces)
            pool = n.Computed(bare.children, in_faces + numbers, _form=form, _origin=bare._origin)
        elif before:
            applied: Any = modifiers.read_modifiers(source, before, die, bare)
            try:
                pool = replace(bare, modifiers=applied)
            except DiceError as error:
                raise error._located(bare._origin) from None
        if isinstance(last, Token) and counts:
            return modifiers.successes(source, last, pool)
        ambiguities.check_what_follows(source, pool, bare_end if last is None else end(last))
        return pool

    def _blanks(
        self, bare: Maker, die: Die | None, written: Sequence[Any]
    ) -> tuple[tuple[Modifier | Blank, ...], tuple[n.Expr, ...]]:
        """Return modifiers of which some are computed, and the numbers of those."""
        parts: list[Modifier | Blank] = []
        numbers = []
        for part in written:
            if _is_literal(part):  # Alone, as stored programs have `3d(s)min2d4` for a drop.
                parts += modifiers.read_modifiers(self._source, [part], die, bare)
                continue
            blank, number, at, _ = self._filled(part)
            if blank.word[0] in "r!l" and not isinstance(bare, n.Dice):
                message = "Put this modifier on the dice themselves, as in 4d6!kh3."
                raise self._source.error(DiceSyntaxError, message, at)
            if blank.word == "limit" and not (parts and _is_endless_explosion(parts[-1])):
                message = "'limit' follows an explosion, as in 1d6!limit(n)."
                raise self._source.error(DiceSyntaxError, message, at)
            parts.append(blank)
            numbers.append(number)
        return tuple(parts), tuple(numbers)

    def _filled(self, part: Token | _Filled) -> _Filled:
        """Take the `limit2` after a computed explosion for `limit(2)`."""
        if isinstance(part, _Filled):
            return part
        limit = self._source.integer(part.lower().removeprefix("limit"), start(part))
        return _Filled(Blank("limit"), n.Number(limit), start(part), end(part))


def _is_literal(part: Token | _Filled) -> bool:
    return isinstance(part, Token) and part.type != "LIMIT"


def _unknown_dice(count: n.Expr) -> n.Dice:
    """Return dice that stand in for those whose faces are computed."""
    return n.Dice(count, Die(((1, 1),)), _origin=count._origin)


def _is_endless_explosion(part: Modifier | Blank) -> bool:
    if isinstance(part, Blank):
        return part.word.startswith("!")
    return isinstance(part, Explode) and part.limit is None
