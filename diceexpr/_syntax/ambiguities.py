"""Spellings that parse, but that some other tool or rulebook reads another way."""

import re
from collections.abc import Iterator, Sequence

from lark import Token

from diceexpr import _tree as n
from diceexpr._errors import AmbiguousError, DiceError, DiceSyntaxError
from diceexpr._numbers import integer_text
from diceexpr._syntax.pool_sizes import is_several, keeps_several, may_be_pool, unlabelled
from diceexpr._syntax.source import Source, dialect
from diceexpr._syntax.tokens import plain
from diceexpr._text import abridged
from diceexpr._tree.faces import Die

_LITERAL = r"(-?[0-9]+)(?![0-9]|\.[0-9.]| *[dw][0-9f%{])"
_TOUCHING_TEST = rf"(?ai)([<>]=?|[≤≥]){_LITERAL}(?:f([<>]?=?)([0-9]+))?"
_TOUCHING_TIMES = rf"(?ai)x{_LITERAL}([<>]=?[0-9]+)?"
_COMPUTED_TEST = r"(?ai)([<>]=?|[≤≥])(?:(?![dw][0-9])([a-z_]\w*+)(?!\()|\(([^()]*)\))"
_BARE_EXPLOSION = r"(?ai)(?:!!?p?|x)\Z"


def check_what_follows(source: Source, pool: n.Expr, end: int) -> None:
    """Look at the text that touches the end of some dice."""
    if not source.text.startswith((*"<>≤≥xX",), end):
        return
    if test := re.compile(_TOUCHING_TEST).match(source.text, end):
        _check_test(source, pool, test)
    elif (times := re.compile(_TOUCHING_TIMES).match(source.text, end)) and isinstance(
        pool, n.Dice
    ):
        _note_times(source, pool.die, times)
    elif test := re.compile(_COMPUTED_TEST).match(source.text, end):
        _note_computed_test(source, pool, test)


def _note_computed_test(source: Source, pool: n.Expr, test: re.Match[str]) -> None:
    """Note `5d10!>=t` and `5d10>=t`, which with a number would explode, or be refused."""
    start, end = source.position(pool._origin), test.start()
    point = test[1] + source.quote(*test.span(test.lastindex or 0))
    if bang := re.compile(_BARE_EXPLOSION).search(source.text, max(end - 3, 0), end):
        dice = source.quote(start, bang.start()) + bang[0].lower().replace("x", "!")
        other = f"explode on those faces, write {dice}({point})"
    elif is_several(pool):
        other = f"count the dice that pass, write count({source.quote(start, end)}, {point})"
    else:
        return
    source.note(f"{source.quote(start, test.end())} tests the total. To {other}.")


def _check_test(source: Source, pool: n.Expr, test: re.Match[str]) -> None:
    start, face = source.position(pool._origin), source.integer(test[2], test.start(2))
    is_face = any(_shows(die, face) for die in _dice(pool))
    if test[4] is not None or (is_face and is_several(pool)):
        if source.text[:start].lower().endswith("count("):
            offer = source.offer(test.start(), test.start(), ", ")
            raise source.error(DiceSyntaxError, f"Expected a comma, as in {offer}.", test.start())
        raise _successes_or_total(source, start, test)
    is_group = isinstance(unlabelled(pool), n.Group)
    if not is_group and not isinstance(unlabelled(pool), n.Dice | n.Computed):
        return
    is_strict = test[1] in ("<", ">")
    if is_strict or ((is_face or is_group) and keeps_several(pool)):
        included = f", and includes the {abridged(test[2])}" if is_strict else ""
        source.note(
            f"{source.quote(start, test.end())} tests the total. Roll20 counts successes"
            f"{included}: for that, use {dialect('roll20')}."
        )


def _note_times(source: Source, die: Die, times: re.Match[str]) -> None:
    number = abridged(times[1])
    if times[2]:
        source.note(
            f"{abridged(times[0])} is read as times {number}, and then a test. In Foundry it "
            f"explodes, with a cap of {number}: for that, use {dialect('foundry')}."
        )
    elif _shows(die, source.integer(times[1], times.start(1))):
        source.note(
            f"x{number} is read as times {number}. "
            f"To explode on {number}, as Foundry does, write !{number}."
        )


def _dice(pool: n.Expr) -> Iterator[Die]:
    return (node.die for node in pool.walk() if isinstance(node, n.Dice))


def _shows(die: Die, face: int) -> bool:
    return any(first <= face <= last for first, last in die.runs)


def _successes_or_total(source: Source, start: int, test: re.Match[str]) -> AmbiguousError:
    dice, operator, face = source.text[start : test.start()], plain(test[1]), test[2]
    written, end = source.quote(start, test.end()), test.end()
    as_roll20 = f"count as Roll20 does ({dialect('roll20')})"
    if test[4] is not None:
        failure = (_inclusive(test[3]) if test[3].strip("=") else "==") + test[4]
        net = f"(let p = {dice} in count(p, {_inclusive(operator)}{face})-count(p, {failure}))"
        message = (
            f"'{written}' counts successes less failures in other tools. "
            f"Write {source.offer(start, end, net)} to {as_roll20}."
        )
        return source.error(AmbiguousError, message, test.start())
    counted = source.offer(start, end, f"count({dice}, {_inclusive(operator)}{face})")
    ways = f"{counted} to count"
    if operator != _inclusive(operator):
        strictly = source.offer(start, end, f"count({dice}, {operator}{face})")
        ways = f"{counted} to {as_roll20}, {strictly} to leave out the {abridged(face)}"
    total = source.offer(start, end, f"{dice} {operator} {face}")
    message = (
        f"'{written}' counts successes in some tools and tests the total in others. "
        f"Write {ways}, or {total} to test the total."
    )
    return source.error(AmbiguousError, message, test.start())


def _inclusive(operator: str) -> str:
    return operator[0] + "="


def bracketed_sides(
    source: Source, count: n.Expr, sides: n.Expr, span: tuple[int, int], end: int
) -> DiceError:
    """Refuse `2d(2d2)`. The sides have this `span`, and any modifiers reach to `end`."""
    start, modifiers = source.position(count._origin), source.text[span[1] : end]
    written = str(count) if isinstance(count, n.Number) else f"({count})"
    name = source.unused_name("s")
    random = source.offer_whole(
        start, end, f"let {name} = {sides} in {written}d({name}){modifiers}"
    )
    message = f"Dice in place of the sides have two readings. For random sides, write {random}"
    if not modifiers:
        message += f"; to add, write {source.offer(start, end, f'repeat({count}, {sides})')}"
        match count, sides:
            case n.Number(int(copies)), n.Dice(n.Number(int(each)), die, ()):
                message += f", which is {abridged(integer_text(copies * each) + die._spelling())}"
    return source.error(AmbiguousError, message + ".", span[0])


def group_of_one(
    source: Source, member: n.Expr, start: int, end: int, tokens: Sequence[Token]
) -> DiceError:
    """Refuse `{2d6+1d8}kh1`."""
    terms = member.terms if isinstance(member, n.Sum) else (member,)
    pooled = tuple(filter(may_be_pool, terms))
    others = [term for term in terms if not may_be_pool(term)]
    advice = "Put the modifier on the dice themselves, or bound a total with max(2d6-1, 3)."
    # Keep and drop choose among dice alone, so a constant can wait outside the pool.
    selects = all(token.type == "SELECT" for token in tokens)
    if pooled and (not others or (selects and not any(any(_dice(term)) for term in others))):
        offer = str(n.Pool(pooled)) + "".join(tokens)
        if others:
            offer += str(n.Sum((n.Number(0), *others))).removeprefix("0")
        shown = (source.offer_whole if others else source.offer)(start, end, offer)
        advice = f"To pool the dice, as Roll20 does, write {shown}."
    message = f"A group of one is its total in some tools and its dice in others. {advice}"
    return source.error(AmbiguousError, message, start)
