"""The canonical form: the one spelling of each tree."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from diceexpr._numbers import decimal_text, integer_text
from diceexpr._syntax import nodes as n
from diceexpr._syntax.dice import Clamp, Die, Explode, Modifier, Point, Reroll, Select

_Pieces = list[str | n.Expr]
_SHORTEST_RANGE = 4  # Fewer faces read better as a list.


class _Binds(IntEnum):
    """How tightly a node holds together, as the grammar orders its rules."""

    OPEN_ENDED = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    ATOM = 8


_BINDS: dict[type, _Binds] = {
    n.If: _Binds.OPEN_ENDED,
    n.Let: _Binds.OPEN_ENDED,
    n.Not: _Binds.NOT,
    n.Compare: _Binds.COMPARISON,
    n.Sum: _Binds.SUM,
    n.Product: _Binds.PRODUCT,
    n.Negate: _Binds.SIGN,
}


def canonical(root: n.Expr) -> str:
    written: list[str] = []
    stack: _Pieces = [root]
    while stack:
        piece = stack.pop()
        if isinstance(piece, str):
            written.append(piece)
        else:
            stack += reversed(_pieces(piece))
    return "".join(written)


def _pieces(node: n.Expr) -> _Pieces:
    match node:
        case n.Number(value):
            return [decimal_text(value)]
        case n.Name(name):
            return [name]
        case n.Dice(count, die, modifiers):
            counted = _bracketed(count, not isinstance(count, n.Number))
            return [*counted, _die(die), _modifiers(modifiers, die)]
        case n.Pool(members, modifiers):
            return ["pool(", *_listed(members, ","), ")", _modifiers(modifiers)]
        case n.Group(members, modifiers):
            return ["{", *_listed(members, ","), "}", _modifiers(modifiers)]
        case n.Repeat(count, body, modifiers):
            return ["repeat(", count, ", ", body, ")", _modifiers(modifiers)]
        case n.Count(pool, operator, bound):
            return ["count(", pool, f", {operator}", *_operand(bound, _Binds.SUM), ")"]
        case n.Nth(pool, rank):
            return ["nth(", pool, ", ", rank, ")"]
        case n.Extreme(name) | n.Call(name):
            return [f"{name}(", *_listed(node.children, ", "), ")"]
        case n.Label(operand, text):
            return [*_operand(operand, _Binds.ATOM), f"[{text}]"]
        case n.Negate(operand):
            return ["-", *_operand(operand, _Binds.SIGN)]
        case n.Sum((first, *others)):
            return [*_operand(first, _Binds.PRODUCT), *(p for term in others for p in _term(term))]
        case n.Product((first, *others), operators):
            pieces = _operand(first, _Binds.SIGN)
            for symbol, factor in zip(operators, others, strict=True):
                pieces += [symbol, *_operand(factor, _Binds.SIGN)]
            return pieces
        case n.Compare(left, operator, right):
            return [*_operand(left, _Binds.SUM), f" {operator} ", *_operand(right, _Binds.SUM)]
        case n.Logic(word, operands):
            return _listed(operands, f" {word} ", _Binds(_binds(node) + 1))
        case n.Not(operand):
            return ["not ", *_operand(operand, _Binds.NOT)]
        case n.If(condition, then, otherwise):
            # A bare `let` at the end would take the `given` of one further out.
            last = _bracketed(otherwise, isinstance(otherwise, n.Let))
            return ["if ", condition, " then ", then, " else ", *last]
        case n.Let():
            return _let(node)
    raise TypeError(f"{type(node).__name__} is not one of the nodes.")


def _binds(node: n.Expr) -> _Binds:
    if isinstance(node, n.Logic):
        return _Binds.AND if node.operator == "and" else _Binds.OR
    return _BINDS.get(type(node), _Binds.ATOM)


def _bracketed(node: n.Expr, needed: bool) -> _Pieces:
    return ["(", node, ")"] if needed else [node]


def _operand(node: n.Expr, at_least: _Binds) -> _Pieces:
    return _bracketed(node, _binds(node) < at_least)


def _listed(
    items: Sequence[n.Expr], separator: str, at_least: _Binds = _Binds.OPEN_ENDED
) -> _Pieces:
    return [piece for item in items for piece in (separator, *_operand(item, at_least))][1:]


def _term(term: n.Expr) -> _Pieces:
    if isinstance(term, n.Negate):
        return ["-", *_operand(term.operand, _Binds.PRODUCT)]
    return ["+", *_operand(term, _Binds.PRODUCT)]


def _let(node: n.Let) -> _Pieces:
    pieces: _Pieces = []
    for name, value in node.bindings:
        pieces += [", " if pieces else "let ", f"{name} = "]
        pieces += _bracketed(value, isinstance(value, n.Let))
    if node.given is None:
        return [*pieces, " in ", node.body]
    body = _bracketed(node.body, isinstance(node.body, n.Let))
    return [*pieces, " in ", *body, " given ", *_operand(node.given, _Binds.OR)]


def _die(die: Die) -> str:
    match die.runs:
        case ((1, sides),):
            return f"d{integer_text(sides)}"
        case ((-1, 1),):
            return "dF"
    faces: list[str] = []
    for first, last in die.runs:
        if last - first + 1 < _SHORTEST_RANGE:
            faces += map(integer_text, range(first, last + 1))
        else:
            faces.append(f"{integer_text(first)}..{integer_text(last)}")
    return f"d{{{','.join(faces)}}}"


def _modifiers(modifiers: Iterable[Modifier], die: Die | None = None) -> str:
    written = []
    for modifier in modifiers:
        match modifier:
            case Select(word, value) | Clamp(word, value):
                written.append(word + integer_text(value))
            case Reroll(points, once):
                written += [("ro" if once else "rr") + _point(point) for point in points]
            case Explode(limit=limit):
                written.append(_explosion(modifier, die))
                written.append("" if limit is None else f"limit{integer_text(limit)}")
    return "".join(written)


def _explosion(explode: Explode, die: Die | None) -> str:
    bang = "!" + "!" * explode.compound + "p" * explode.penetrate
    if die is not None and explode.points == (Point("==", die.highest),):
        return bang
    # `!-1` would subtract, and `!=-1` would be a test.
    on_negative = "e" if bang == "!" else f"{bang}="
    return "".join(
        (on_negative if text.startswith("-") else bang) + text
        for text in map(_point, explode.points)
    )


def _point(point: Point) -> str:
    return ("" if point.operator == "==" else point.operator) + integer_text(point.value)
