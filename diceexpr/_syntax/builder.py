"""One method for each rule of the grammar but those of dice, making its node as the parser goes."""

import re
from collections.abc import Sequence
from typing import Any, cast

from lark import Token, v_args

from diceexpr import _tree as n
from diceexpr._errors import DiceSyntaxError
from diceexpr._syntax import ambiguities
from diceexpr._syntax.dice_builder import Bound, DiceBuilder
from diceexpr._syntax.tokens import comparator, end, is_minus, plain, start
from diceexpr._tree.control import Bindings
from diceexpr._tree.expr import Operator
from diceexpr._tree.outcomes import Span
from diceexpr._tree.traversal import check_depth

_USAGE = {
    "count": "count(5d10, >=8)",
    "nth": "nth(3d6, 2)",
    "pool": "pool(2d6,1d8)",
    "repeat": "repeat(6, 4d6kh3)",
}


@v_args(inline=True)
class Builder(DiceBuilder):
    def _chained(self, node: n.Expr) -> n.Expr:
        """Check a node that nests with no brackets. Even freeing a deep tree can overflow."""
        return check_depth(node, self._source.limits)

    def conditional(self, word: Token, condition: n.Expr, then: n.Expr, other: n.Expr) -> n.Expr:
        return self._chained(n.If(condition, then, other, _origin=self._at(word)))

    def let(self, word: Token, *parts: Any) -> n.Expr:
        *bindings, body, given = parts
        return self._chained(n.Let(tuple(bindings), body, given, _origin=self._at(word)))

    def binding(self, name: Token, value: n.Expr) -> tuple[str, n.Expr]:
        return name.lower(), value

    def disjunction(self, *operands: n.Expr) -> n.Expr:
        return n.Logic("or", operands, _origin=operands[0]._origin)

    def conjunction(self, *operands: n.Expr) -> n.Expr:
        return n.Logic("and", operands, _origin=operands[0]._origin)

    def negation(self, word: Token, operand: n.Expr) -> n.Expr:
        return self._chained(n.Not(operand, _origin=self._at(word)))

    def comparison(self, left: n.Expr, operator: Token, right: n.Expr) -> n.Expr:
        return n.Compare(left, comparator(operator), right, _origin=left._origin)

    def sum(self, first: n.Expr, *rest: Any) -> n.Expr:
        others = map(self.signed, rest[::2], rest[1::2])
        return n.Sum((first, *others), _origin=first._origin)

    def product(self, first: n.Expr, *rest: Any) -> n.Expr:
        operators = (cast(Operator, plain(token).replace("x", "*")) for token in rest[::2])
        return n.Product((first, *rest[1::2]), tuple(operators), _origin=first._origin)

    def signed(self, sign: Token, operand: n.Expr) -> n.Expr:
        if not is_minus(sign):
            return operand
        return self._chained(n.Negate(operand, _origin=self._at(sign)))

    def labelled(self, operand: n.Expr, label: Token) -> n.Expr:
        node = n.Label(operand, label[1:-1], _origin=operand._origin)
        ambiguities.check_what_follows(self._source, node, end(label))
        return self._chained(node)

    def number(self, token: Token) -> n.Expr:
        return n.Number(self._source.number(token, start(token)), _origin=self._at(token))

    def name(self, token: Token) -> n.Expr:
        return n.Name(token.lower(), _origin=self._at(token))

    def bracketed(self, bracket: Token, inner: n.Expr, _closing: Token) -> n.Expr:
        return inner._placed(self._at(bracket))

    def bound(self, *parts: Any) -> Bound:
        *operator, value = parts
        return Bound(comparator("".join(operator)), value)

    def call(self, word: Token, _opening: Token, *parts: Any) -> n.Expr:
        *arguments, closing = (part for part in parts if part is not None)
        node = self._called(word, arguments)
        ambiguities.check_what_follows(self._source, node, end(closing))
        return node

    def _called(self, word: Token, arguments: Sequence[n.Expr | Bound]) -> n.Expr:
        name, origin = word.lower(), self._at(word)
        plain_arguments = tuple(each for each in arguments if isinstance(each, n.Expr))
        all_plain = len(plain_arguments) == len(arguments)
        match name, arguments:
            case "count", [n.Expr() as pool, Bound(operator, value)]:
                return n.Count(pool, operator, value, _origin=origin)
            case "count", [n.Expr() as pool, n.Expr() as value]:
                return n.Count(pool, "==", value, _origin=origin)
            case "only", [n.Expr() as pool, Bound(operator, value)]:
                return n.Only(pool, operator, value, _origin=origin)
            case "nth", [n.Expr() as pool, n.Expr() as rank]:
                return n.Nth(pool, rank, _origin=origin)
            case "repeat", [n.Expr() as count, n.Expr() as body]:
                return n.Repeat(count, body, _origin=origin)
            case "pool", [_, *_] if all_plain:
                return n.Pool(plain_arguments, _origin=origin)
            case "min" | "max", [n.Expr() as pool]:
                return n.Extreme("min" if name == "min" else "max", pool, _origin=origin)
        if name in _USAGE:
            raise DiceSyntaxError(f"Expected the form {_USAGE[name]}.")._located(origin)
        if not all_plain:
            message = f"A bare comparison goes last in count or only, as in {_USAGE['count']}."
            raise DiceSyntaxError(message)._located(origin)
        return n.Call(name, plain_arguments, _origin=origin)

    def word(self, token: Token) -> n.Expr:
        return n.Word(token[1:-1], _origin=self._at(token))

    def record(self, bracket: Token, *parts: Any) -> n.Expr:
        if len(parts) == 2:
            message = "A record needs two fields or more. To test for equality, write ==."
            raise self._source.error(DiceSyntaxError, message, start(bracket))
        return n.Record(parts[:-1], _origin=self._at(bracket))

    def lookup(self, subject: n.Expr, brace: Token, *parts: Any) -> n.Expr:
        table = n.Lookup(subject, parts[:-1], _origin=self._at(brace))
        for note in table._notes():
            self._source.note(note)
        return table

    def row(self, span: Token, value: n.Expr) -> tuple[Span, n.Expr]:
        """Read `7`, `7..9`, `..6` and `10..`, or as a book has them, `07-09`, `10+` and `00`."""
        ends = re.split(r"\.\.|(?<=[0-9])[-+]", plain(span).replace(" ", ""), maxsplit=1)
        if ends[-1] in ("00", "000"):  # Percentile dice show 100 so.
            ends[-1] = f"1{ends[-1]}"
        digits = (re.sub("^0+(?=[0-9])", "", end) for end in (ends[0], ends[-1]))
        low, high = (self._source.integer(e, start(span)) if e else None for e in digits)
        return (low, high), value

    def bindings(self, *pairs: tuple[str, n.Expr]) -> Bindings:
        return pairs

    def over(self, *parts: Any) -> tuple[tuple[str, ...], tuple[n.Expr, ...]]:
        names = tuple(part.lower() for part in parts if isinstance(part, Token))
        return names, parts[len(names) :]

    def loop(self, word: Token, state: Bindings, clause: Any, *rest: Any) -> n.Expr:
        until, step, result = rest
        times, over = (None, clause) if isinstance(clause, tuple) else (clause, ((), ()))
        loop = n.Loop(state, step, result, times, until, *over, _origin=self._at(word))
        return self._chained(loop)
