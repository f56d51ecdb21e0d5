"""Compiling an expression to a closure over a scope, so that its tree is walked only once."""

from collections.abc import Callable
from decimal import Decimal
from sys import intern

import lark

import diceexpr as dx
from diceexpr.helpers import abridged
from diceexpr_plugins.anydice import dice
from diceexpr_plugins.anydice.functions import SLOT, Functions
from diceexpr_plugins.anydice.machine import ITEMS_PER_UNIT, SMALL, Machine
from diceexpr_plugins.anydice.names import Names
from diceexpr_plugins.anydice.operators import INFIX, ON_NUMBERS, PREFIX
from diceexpr_plugins.anydice.syntax import Node, place
from diceexpr_plugins.anydice.values import Items, Pool, Scope, Value, items_of

Expression = Callable[[Scope], Value]

_MINUS_SIGNS = str.maketrans("−–", "--")
# What running each kind of node once costs, in tenths of a unit.
_PRICES = {"infix": 3, "prefix": 5, "sequence": 6, "range": 10, "call": 15}


class Expressions:
    def __init__(self, text: str, machine: Machine) -> None:
        self.text = text
        self.machine = machine
        self.functions = Functions(machine)
        self.names = Names()
        self._varying = 0
        self.price = 0
        """Of all that was compiled since this was last reset, in tenths of a unit."""

    def compile(self, node: Node) -> Expression:
        price, varying = self.price, self._varying
        self.price += _PRICES.get(node.data, 1)
        # What `@` picks depends on a setting.
        self._varying += node.data in ("variable", "call") or "@" in node.children[1:2]
        compiled: Expression = getattr(self, f"_{node.data}")(node, *node.children)
        if self._varying > varying or node.data == "number":
            return compiled
        self.price = price + 1
        return _once(compiled)

    def located(self, error: dx.DiceError, offset: int | None) -> dx.DiceError:
        """Return the error with a place in the program, unless it has a closer one."""
        if error.column is not None:
            return error
        if isinstance(error, dx.LimitError):
            return dx.LimitError(error.message, at=place(self.text, offset), limit=error.limit)
        return type(error)(error.message, at=place(self.text, offset))

    def unset(self, name: str, offset: int | None) -> dx.DiceError:
        message = f"The variable {abridged(name)} has no value yet."
        return dx.DiceValueError(message, at=place(self.text, offset))

    def _number(self, node: Node, digits: lark.Token) -> Expression:
        if len(digits) > self.machine.budget.limits.literal_digits:
            raise self.located(self.machine.long_number(), digits.start_pos)
        number = int(Decimal(digits))  # int() refuses a long text, whatever our own limit.
        return lambda scope: number

    def _variable(self, node: Node, token: lark.Token) -> Expression:
        name = _name_of(node)
        self.names.read(name)

        def variable(scope: Scope) -> Value:
            try:
                return scope[name]
            except KeyError:
                raise self.unset(name, token.start_pos) from None

        return variable

    def _prefix(self, node: Node, token: lark.Token, child: Node) -> Expression:
        operation, machine = PREFIX[token.translate(_MINUS_SIGNS)], self.machine
        operand = self.compile(child)

        def prefix(scope: Scope) -> Value:
            value = operand(scope)
            try:
                return operation(machine, value)
            except dx.DiceError as error:
                raise self.located(error, token.start_pos) from None

        return prefix

    def _infix(self, node: Node, first: Node, token: lark.Token, second: Node) -> Expression:
        symbol, machine = token.translate(_MINUS_SIGNS), self.machine
        operation, on_numbers = INFIX[symbol], ON_NUMBERS.get(symbol)
        left, right = self.compile(first), self.compile(second)
        # Most operands are variables, and reading one here saves a call.
        x, y = [_name_of(each) if each.data == "variable" else "" for each in (first, second)]

        def infix(scope: Scope) -> Value:
            a = scope[x] if x in scope else left(scope)
            b = scope[y] if y in scope else right(scope)
            if on_numbers and type(a) is int and type(b) is int:
                number = +on_numbers(a, b)  # The sign makes an int of a bool.
                if abs(number) < SMALL:
                    return number
            try:
                return operation(machine, a, b)
            except dx.DiceError as error:
                raise self.located(error, token.start_pos) from None

        return infix

    def _call(self, node: Node, *parts: Node | lark.Token) -> Expression:
        pattern = " ".join(part if isinstance(part, str) else SLOT for part in parts)
        arguments = [self.compile(part) for part in parts if not isinstance(part, str)]
        self.names.calls.add(pattern)
        functions = self.functions

        def call(scope: Scope) -> Value:
            try:
                # Found first, as arguments that ran together can make one huge die.
                function = functions.find(pattern)
                return functions.call(function, [argument(scope) for argument in arguments], scope)
            except dx.DiceError as error:
                raise self.located(error, node.meta.start_pos) from None

        return call

    def _sequence(self, node: Node, *children: Node) -> Expression:
        parts, machine = [self.compile(child) for child in children], self.machine

        def sequence(scope: Scope) -> Items:
            items: list[int] = []
            for part in parts:
                if type(value := part(scope)) is int:
                    items.append(value)
                    continue
                items += (more := value if type(value) is tuple else self._spliced(value))
                if len(items) > ITEMS_PER_UNIT:
                    machine.pay_items(len(more), of=len(items))
            return tuple(items)

        return sequence

    def _part(self, node: Node, child: Node, count: Node | None = None) -> Expression:
        part = self.compile(child)
        if count is None:
            return part
        times = self._whole(count, "A number of repeats")

        def repeated(scope: Scope) -> Items:
            items, repeats = self._spliced(part(scope)), times(scope)
            if not items or repeats <= 0:
                return ()
            self.machine.pay_items(len(items) * repeats, per_unit=16)
            return items * repeats

        return repeated

    def _range(self, node: Node, *ends: Node) -> Expression:
        first, last = [self._whole(end, "The end of a range") for end in ends]

        def numbers(scope: Scope) -> Items:
            start, stop = first(scope), last(scope) + 1
            if stop - start > ITEMS_PER_UNIT:
                self.machine.pay_items(stop - start, per_unit=4 if abs(start) < SMALL else 1)
            return tuple(range(start, stop))

        return numbers

    def _whole(self, node: Node, what: str) -> Callable[[Scope], int]:
        expression = self.compile(node)

        def number(scope: Scope) -> int:
            if isinstance(value := expression(scope), int):
                return value
            if isinstance(value, Pool):
                raise dx.DiceValueError(
                    f"{what} cannot be a die. Pass the die to a function, as a parameter like N:n.",
                    at=place(self.text, node.meta.start_pos),
                )
            return self.machine.summed(value)

        return number

    def _spliced(self, value: Value) -> Items:
        if isinstance(value, Pool):
            self.machine.cuts |= value.cuts
            return tuple(map(int, dice.total(self.machine, value).values))
        return (value,) if isinstance(value, int) else items_of(value)


def _once(expression: Expression) -> Expression:
    """Work out a constant when it is first reached, and never again."""
    value: Value | None = None

    def constant(scope: Scope) -> Value:
        nonlocal value
        if value is None:
            value = expression(scope)
        return value

    return constant


def _name_of(variable: Node) -> str:
    return intern(str(variable.children[0]))
