"""From the many spellings of a modifier to its one meaning."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, cast

from lark import Token

from diceexpr import _tree as n
from diceexpr._errors import AmbiguousError, DiceSyntaxError
from diceexpr._numbers import integer_text
from diceexpr._syntax.source import Source, dialect
from diceexpr._syntax.tokens import comparator, end, plain, start
from diceexpr._text import one_of
from diceexpr._tree.faces import Die, Point
from diceexpr._tree.modifiers import Clamp, Explode, Modifier, Reroll, Select

_PARTS = r"([a-z!]+?)([<>]?=?)(-?[0-9]+)?(?:limit([0-9]+))?"
_NAMED_POINT = r"(?i)(?:[<>]=?|[=≤≥])(?![dw][0-9])[a-z_]\w*+(?!\()"
_BARE_DROP = "[dD][0-9]+"
_AVRAE_NEIGHBOURS = r"(?i)([kp])[hl]?[0-9]+ \1[hl]?[0-9]+"
_EXPLODERS = {"e": "avrae", "x": "foundry"}
_COMPUTABLE = ("kh", "kl", "dh", "dl", "min", "max", "ro", "rr", "!", "!!", "!p", "!!p")
_SELECT_ALIASES = {"k": "kh", "d": "dl", "ph": "dh", "pl": "dl"}


def _parts(token: Token) -> tuple[str, str, str, str]:
    """Split a modifier into its word, comparator, number and limit; each may be empty."""
    parts = re.fullmatch(_PARTS, plain(token))
    assert parts, "the grammar admits no other shape"
    word, operator, number, limit = parts.groups("")
    return word, operator, number, limit


def read_modifiers(
    source: Source, tokens: Sequence[Token], die: Die | None, bare: n.Expr
) -> tuple[Modifier, ...]:
    """Return what some tokens mean. With no `die` yet, a bare explosion has no points."""
    modifiers: list[Modifier] = []
    selection = None
    lowest, highest = (die.lowest, die.highest) if die else (1, None)
    for token in tokens:
        if token.type in ("REROLL", "EXPLODE"):
            if token.type == "REROLL":
                modifiers.append(_reroll(source, token, lowest, tokens))
            else:
                modifiers.append(_explode(source, token, highest, tokens))
            if selection is not None:
                raise _after_selection(source, token, selection, tokens)
        else:
            modifiers.append(_pool_modifier(source, token))
            if token.type == "SELECT" and selection is None:
                selection = token
    _check_neighbours(source, tokens, bare)
    return tuple(modifiers)


def _check_neighbours(source: Source, tokens: Sequence[Token], bare: n.Expr) -> None:
    """Refuse `!>2d6` and `xd4`, and note `kh1kl1`. Nobody rolls a d1, so `ro1d1` is a drop."""
    for before, after in pairwise(tokens):
        is_die = re.fullmatch(_BARE_DROP, after) and after[1:] not in ("0", "1")
        if is_die and (before[-1].isdigit() or plain(before) == "x"):
            raise _dice_or_drop(source, before, after, bare)
        if before.type == "REROLL" and (tool := _EXPLODERS.get(after[0].lower())):
            source.note(
                f"The extra dice of {after} go through {before}. "
                f"In {tool.title()} they do not: for that, use {dialect(tool)}."
            )
        if re.fullmatch(_AVRAE_NEIGHBOURS, f"{before} {after}"):
            source.note(
                f"In {source.quote(start(before), end(after))}, the second chooses among the dice "
                f"that the first left. Avrae unites the two: for that, use {dialect('avrae')}."
            )


def _dice_or_drop(source: Source, before: Token, drop: Token, bare: n.Expr) -> AmbiguousError:
    word, operator, number, limit = _parts(before)
    at = start(before)
    if plain(before) == "x":
        other = f"Write {source.offer(at, end(before), '*1')} to multiply, or"
    elif before.type == "EXPLODE" and operator and not limit:
        test = f"{'!' if word == 'e' else word} {comparator(operator)} {number}"
        other = f"Write {source.offer(at, end(before), test)} to test the total, or"
    elif word in _COMPUTABLE and not limit:
        first, name = source.position(bare._origin), source.unused_name("n")
        named = f"let {name} = {number}{drop} in {source.text[first:at]}{word}({operator}{name})"
        other = f"Write {source.offer_whole(first, end(drop), named)} to roll the number, or"
    else:
        other = "A modifier takes a number, not dice. Write"
    message = (
        f"In '{source.quote(at, end(drop))}', '{source.quote(start(drop), end(drop))}' could be "
        f"dice or a drop. {other} {source.offer(start(drop), end(drop), _spelled_out(drop))} "
        "to drop the lowest."
    )
    return source.error(AmbiguousError, message, start(drop))


def _pool_modifier(source: Source, token: Token) -> Clamp | Select:
    if token.type == "SUCCESSES":
        message = f"'{source.quote(start(token), end(token))}' must be the last modifier."
        raise source.error(DiceSyntaxError, message, start(token))
    word, _, number, _ = _parts(token)
    value = source.integer(number or "1", start(token))
    if token.type == "CLAMP":
        return Clamp("min" if word.startswith("mi") else "max", value)
    action = cast(Literal["kh", "kl", "dh", "dl"], _SELECT_ALIASES.get(word, word))
    amount = integer_text(value)
    if word == "k":
        source.note(
            f"{token} is read as kh{amount}, keep the highest {amount}. "
            f"In Avrae it keeps the dice that show {amount}: for that, use {dialect('avrae')}."
        )
    elif word == "d":
        source.note(f"{token} after dice is read as dl{amount}, drop the lowest {amount}.")
    return Select(action, value)


def successes(source: Source, token: Token, pool: n.Expr) -> n.Expr:
    """Read `cs>=8`."""
    _, operator, number, _ = _parts(token)
    bound = n.constant(source.integer(number, start(token)))
    counted = n.Count(pool, comparator(operator), bound, _origin=pool._origin)
    dice = source.quote(source.position(pool._origin), start(token))
    source.note(
        f"{token} is read as count({dice}, {counted.operator}{number}). "
        f"In Roll20 it only highlights those dice: for that, use {dialect('roll20')}."
    )
    return counted


def _reroll(source: Source, token: Token, lowest: int, tokens: Sequence[Token]) -> Reroll:
    word, _, number, _ = _parts(token)
    if not number:
        _check_loose_point(source, token, word)
    if word == "r":
        bare = [each for each in tokens if _parts(each)[0] == "r"]
        forever, once = (
            _respelled(source, tokens, {start(t): w + _faces(t, lowest, w == "rr") for t in bare})
            for w in ("rr", "ro")
        )
        message = (
            f"'{token}' rerolls for ever in Roll20 and once in Foundry. "
            f"Write {forever} to reroll as Roll20 does, or {once} to reroll as Foundry does."
        )
        raise source.error(AmbiguousError, message, start(token))
    if not number:
        offer = _respelled(source, tokens, {start(token): word + _faces(token, lowest)})
        message = f"Expected the faces to reroll, as in {offer}."
        raise source.error(DiceSyntaxError, message, end(token))
    return Reroll((_point(source, token),), once=word == "ro")


def _check_loose_point(source: Source, reroll: Token, word: str) -> None:
    """Refuse `ro<=t` and `ro <= 2`. What follows is their faces, so no others may be offered."""
    if named := re.compile(_NAMED_POINT).match(source.text, end(reroll)):
        words = ("rr", "ro") if word == "r" else (word,)
        offers = [source.offer(start(reroll), named.end(), f"{w}({named[0]})") for w in words]
        message = f"A name in a modifier needs brackets: write {one_of(offers)}."
    elif re.match(r" *[<>=≤≥(]| +[0-9]", source.text[end(reroll) : end(reroll) + 9]):
        message = "Expected the faces to reroll, with no spaces, as in 2d6ro<=2 or 2d6rr(<=n)."
    else:
        return
    raise source.error(DiceSyntaxError, message, end(reroll))


def _faces(reroll: Token, lowest: int, inclusive: bool = False) -> str:
    """Return a reroll's compare point, or else the lowest face. Roll20's are `inclusive`."""
    _, operator, number, _ = _parts(reroll)
    operator += "=" if inclusive and operator in ("<", ">") else ""
    return operator + (number or integer_text(lowest))


def _explode(source: Source, token: Token, highest: int | None, tokens: Sequence[Token]) -> Explode:
    word, operator, number, limit = _parts(token)
    if (word, operator) == ("!", "="):
        raise _explosion_or_test(source, token, tokens)
    if (word, operator) == ("!!", "="):
        # Not refused: a compound explosion on a negative face has no other spelling.
        source.note(
            f"!!={number} is read as a compound explosion on {number}. "
            f"To test the total of dice that explode, add spaces: ! != {number}."
        )
    if word == "e" and not operator and not number.startswith("-"):
        source.note(
            f"{token} is read as !{number}, which explodes again and again. "
            f"Dice Maiden explodes once, on {number} or more: for that, write !o>={number}."
        )
    if word.endswith("o") and limit:
        message = f"'{word}' already means limit1, so it cannot have another limit."
        raise source.error(DiceSyntaxError, message, start(token))
    limit = "1" if word.endswith("o") else limit
    top = () if highest is None else (Point("==", highest),)
    points = (_point(source, token),) if number else top
    if highest is not None and any(p.operator == ">=" and p.value > highest for p in points):
        source.note(
            f"{token} is read as the faces that explode, and this die has none so high. "
            f"To test the total, add spaces: {word} {operator} {number}."
        )
    return Explode(
        points,
        compound=word.startswith("!!"),
        penetrate="p" in word,
        limit=source.integer(limit, start(token)) if limit else None,
    )


def _explosion_or_test(source: Source, token: Token, tokens: Sequence[Token]) -> AmbiguousError:
    _, _, number, limit = _parts(token)
    at = start(token)
    spelling = ("e" if number.startswith("-") else "!") + token[2:]
    message = (
        f"'!={number}' could explode or compare. "
        f"Write {_respelled(source, tokens, {at: spelling})} to explode on {number}"
    )
    if token is tokens[-1] and not limit:  # A test cannot have modifiers after it.
        message += f", or {source.offer(at, at + 2, ' != ')} to test the total"
    return source.error(AmbiguousError, message + ".", at)


def _point(source: Source, token: Token) -> Point:
    word, operator, number, _ = _parts(token)
    value = source.integer(number, start(token))
    point = Point.of(operator, value)
    if operator in ("<", ">"):
        source.note(
            f"{word}{operator}{number} is read as {word}{point.operator}"
            f"{integer_text(point.value)}. In Roll20, {operator} includes the {number}: "
            f"for that, use {dialect('roll20')}."
        )
    return point


def _after_selection(
    source: Source, token: Token, selection: Token, tokens: Sequence[Token]
) -> AmbiguousError:
    if re.compile(_NAMED_POINT).match(source.text, end(token)):
        offer = "it before the keep or drop, as in 4d6!(>=t)kh3,"
    else:
        offer = _respelled(source, tokens, {})
    message = (
        f"Tools differ on whether '{token}' applies before or after '{selection}'. "
        f"Write {offer} to apply it first, as Roll20 does. To apply it after, use "
        f"{dialect('foundry')} or {dialect('avrae')}."
    )
    return source.error(AmbiguousError, message, start(token))


def _respelled(source: Source, tokens: Sequence[Token], spellings: Mapping[int, str]) -> str:
    """Offer the text with the modifiers at some places respelt, and no keep before a reroll."""
    first = next((nth for nth, each in enumerate(tokens) if each.type == "SELECT"), len(tokens))
    later = sorted(tokens[first:], key=lambda each: each.type not in ("REROLL", "EXPLODE"))
    written = (spellings.get(start(t), _spelled_out(t)) for t in (*tokens[:first], *later))
    return source.offer(start(tokens[0]), end(tokens[-1]), "".join(written))


def _spelled_out(token: Token) -> str:
    """Write the drop `d2` as `dl2`, which cannot be taken for dice."""
    return f"dl{token[1:]}" if re.fullmatch(_BARE_DROP, token) else token
