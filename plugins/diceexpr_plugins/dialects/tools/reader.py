"""The arithmetic, dice and labels that the tools share. A tool's reader says how it differs."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import ClassVar

import diceexpr as dx
from diceexpr_plugins.dialects.pasted import SHEET_VALUE, Pasted, shown
from diceexpr_plugins.dialects.tools import arithmetic
from diceexpr_plugins.dialects.tools.terms import Term, Test, UnsupportedError, rolls

SELECTIONS = {"k": "kh", "kh": "kh", "kl": "kl", "d": "dl", "dl": "dl", "dh": "dh"}
"""Our own spelling of each keep and drop of Roll20 and Foundry."""

_SYMBOLS = str.maketrans("−–×÷", "--*/")
_LABEL = r"\s*+\[(?!\[)([^\[\]]*+)\]"
_MOST_MODIFIERS = 100
# Each term costs a parse of its own, and no chat message or sheet holds a longer roll.
_MOST_CHARACTERS = 5_000
_UNITS_PER_TEMPLATE = 150
_UNITS_PER_CHARACTER = 30
_UNITS_PER_NODE = 20


class Reader(Pasted, ABC):
    """Reads the terms of one text, and makes each a template in our own notation."""

    name: ClassVar[str]
    commands: ClassVar[tuple[str, ...]] = ("/", "[[")
    """How its chat commands start."""
    times: ClassVar[str] = r"\*|/|%"
    """The operators that bind as multiplication does."""
    is_javascript: ClassVar[bool] = True
    """Whether `%` takes the sign of its left side, and not of its right as ours does."""
    special_dice: ClassVar[Mapping[str, tuple[str, int]]]
    """For each letter after `d`, our own spelling of that die, and its lowest face."""
    functions: ClassVar[tuple[str, ...]] = ()
    modifier: ClassVar[str]
    """A pattern for the start of a modifier."""
    comment: ClassVar[str] = r"#|(?<=[\s\]])[^\W\d]"
    """A pattern for the start of the text that the tool ignores after a roll."""

    def __init__(self, typed: str, engine: dx.Engine) -> None:
        super().__init__(typed, engine)
        self.text = self.text.translate(_SYMBOLS)
        self.position = self.start
        self.ignored = ""
        """The words after the roll, unless they were marked as a comment."""
        self._depth = 0

    def read(self) -> dx.Expr:
        if self.end - self.start > _MOST_CHARACTERS:
            message = (
                f"A roll in {self.name}'s notation is at most {_MOST_CHARACTERS:,} characters."
            )
            raise dx.LimitError(message, at=self.place(self.start + _MOST_CHARACTERS))
        tree = self.expression()
        self.take(r"\s*")
        if self.position < self.end and not self.sees(self.comment):
            raise self.expected("an operator or the end")
        if self.position < self.end and not self.sees(r"(?<![0-9])#|#(?!d?[0-9])"):
            self.ignored = self.typed[self.position : self.end]
        return self.noted(self.finished(tree))

    def finished(self, tree: dx.Expr) -> dx.Expr:
        """Return the whole roll, once the tool has done what it does last."""
        if self.ignored:
            self.note(f"'{shown(self.ignored)}' is left out: to {self.name} it is a comment.")
        return tree

    @abstractmethod
    def modified(self, term: Term, start: int) -> dx.Expr:
        """Read the modifiers after some dice or a group, and return the whole term."""

    def expression(self) -> dx.Expr:
        """Read operands and the operators between them. Our own grammar says how they bind."""
        start, template, operands = self.position, "_0", {"_0": self.signed()}
        while operator := self.take(rf"\s*+([-+]|{self.times})"):
            name = f"_{len(operands)}"
            template, operands[name] = template + operator[1] + name, self.signed()
        if template == "_0":
            return operands[template]

        def filled(node: dx.Expr) -> dx.Expr | None:
            if isinstance(node, dx.Product) and "%" in node.operators and self.is_javascript:
                return self._with_remainders(node, start)
            return operands[node.name] if isinstance(node, dx.Name) else None

        return self.spelt(template, start).rewrite(filled)

    def _with_remainders(self, product: dx.Product, start: int) -> dx.Expr:
        left, *factors = product.factors
        if product.operators.count("%") > self.engine.limits.nesting:
            raise self._too_deep(start)  # Each wraps all that is before it, as a bracket does.
        for operator, right in zip(product.operators, factors, strict=True):
            template = self.remainder(left, right) if operator == "%" else f"_1{operator}_2"
            left = self.spelt(template, start, _1=left, _2=right)
        return left

    def remainder(self, left: dx.Expr, right: dx.Expr) -> str:
        """Return the template of JavaScript's `%`."""
        return arithmetic.remainder(left, right)

    def signed(self) -> dx.Expr:
        self.take(rf"(?:{_LABEL})*+\s*+")
        start, minuses = self.position, 0
        while sign := self.take(r"([-+])\s*+"):
            minuses += sign[1] == "-"
        operand = self.operand()
        while label := self.take(_LABEL):
            inner, text = operand, label[1]
            if isinstance(operand, dx.Label):  # A run of labels must not make a deep tree.
                self.engine.budget.spend(len(operand.text))
                inner, text = operand.operand, f"{operand.text}, {text}"
            operand = dx.Label(inner, text).at(self.typed, start)
        operand = self.raised(operand)
        return (-operand).at(self.typed, start) if minuses % 2 else operand

    def raised(self, base: dx.Expr) -> dx.Expr:
        """Read a power, in a tool that has them."""
        return base

    def operand(self) -> dx.Expr:
        start = self.position
        if self.sees(r"\{"):
            return self.group()
        is_die = rf"d(?:[0-9(@?]|\[\[|[{''.join(self.special_dice)}])"
        count = dx.Number(1) if self.sees(is_die) else self.atom()
        return self.modified(self.dice(count), start) if self.take("d") else count

    def atom(self) -> dx.Expr:
        start = self.position
        if number := self.number(r"[0-9]*+\.[0-9]++|[0-9]++"):
            return number
        if self.take(r"\("):
            with self.nested():
                inner = self.expression()
            self.require(")")
            return inner
        if call := self.take(r"(?:math\.)?([a-z]\w*+)\s*+\("):
            return self.call(call[1].lower(), start)
        raise self.expected("a number or dice")

    def number(self, literal: str = "[0-9]++") -> dx.Expr | None:
        """Read a literal, or what the tool puts a number in place of before it rolls."""
        start = self.position
        if found := self.take(literal):
            if found[0].isdigit() and len(found[0]) <= min(self.engine.limits.literal_digits, 99):
                return dx.Number(int(found[0])).at(self.typed, start)
            return self.spelt(re.sub("^0+(?=[0-9])", "", found[0]), start)
        if found := self.take(SHEET_VALUE):
            return dx.Name(self.parameter(found[0], start)).at(self.typed, start)
        return None

    def required_number(self) -> dx.Expr:
        if number := self.number():
            return number
        raise self.expected("a number")

    def test(self, term: Term) -> tuple[Term, Test | None]:
        """Read a compare point, if there is one. The term that is returned holds its number."""
        written = self.take(r"[<>]=?|=")
        if not (number := self.required_number() if written else self.number()):
            return term, None
        term, held = term.holding(number)
        operator = self.comparator(written[0]) if written and written[0] != "=" else "=="
        return term, Test(operator, held)

    def comparator(self, written: str) -> str:
        """Return our own spelling of `<`, `<=`, `>` or `>=`."""
        return written

    def dice(self, count: dx.Expr) -> Term:
        if special := self.take(f"[{''.join(self.special_dice)}]"):
            if special[0] == "%" and self.special_dice["%"][0] == "d100":
                self.unconfirmed("d% is read as d100")
            return Term.of_dice(count, *self.special_dice[special[0].lower()])
        if sides := self.atom() if self.sees(r"\(") else self.number():
            if rolls(sides):
                self.unconfirmed("Dice in place of the sides are rolled once, for all the dice")
            return Term.with_sides(count, sides)
        raise self.expected("the number of sides")

    def group(self) -> dx.Expr:
        start = self.position
        self.require("{")
        return self.modified(Term.of_totals(self.members("}")), start)

    def call(self, name: str, start: int) -> dx.Expr:
        if name not in self.functions:
            raise self.unsupported(f"The function {name[:40]}", start)
        arguments = self.members(")")
        with self.applying(start):
            template = arithmetic.call(name, arguments)
        return self.spelt(template, start, **{f"_{n}": a for n, a in enumerate(arguments, 1)})

    def members(self, closing: str) -> list[dx.Expr]:
        with self.nested():
            members = [self.expression()]
            while self.take(rf"\s*+,(?!\s*+\{closing})"):
                members.append(self.expression())
        self.take(r"\s*+,")
        self.require(closing)
        return members

    def modifiers(self) -> Iterator[tuple[str, int]]:
        """Yield the word that starts each modifier, and its place. The caller reads the rest."""
        for _ in range(_MOST_MODIFIERS):
            if not (found := self.take(self.modifier)):
                return
            yield found[0].lower(), found.start()
        message = f"One term can have fewer than {_MOST_MODIFIERS} modifiers."
        raise dx.LimitError(message, at=self.place(self.position))

    def spelt(self, template: str, offset: int, /, **parts: dx.Expr) -> dx.Expr:
        """Return the tree for a template in our own notation, with trees in place of its names."""
        nodes = sum(1 for part in parts.values() for _ in part.walk())
        parsing = _UNITS_PER_TEMPLATE + _UNITS_PER_CHARACTER * len(template)
        self.engine.budget.spend(parsing + _UNITS_PER_NODE * nodes)
        try:
            tree = self.engine.parse(template).rewrite(lambda node: node.at(self.typed, offset))
        except dx.DiceError as error:
            raise self.moved(error, offset) from None
        tree = replace(tree, notes=())  # They speak of spellings that the user did not write.
        return self.shallow(tree.bind(**parts), offset) if parts else tree

    def tree(self, term: Term, start: int, total: str | None = None) -> dx.Expr:
        """Return the tree for a term's pool, or for some total of it."""
        return self.spelt(term.template(total), start, **dict(term.parts))

    def shallow(self, tree: dx.Expr, offset: int) -> dx.Expr:
        """Return a tree, unless a chain of operators has made it too deep to go on with."""
        level = [tree]
        for _ in range(2 * self.engine.limits.nesting + 4):
            self.engine.budget.spend(len(level))
            if not (level := [child for node in level for child in node.children]):
                return tree
        raise self._too_deep(offset)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > self.engine.limits.nesting:
            raise self._too_deep(self.position)
        yield
        self._depth -= 1

    def _too_deep(self, offset: int) -> dx.LimitError:
        most = self.engine.limits.nesting
        message = f"The expression is nested more than {most:,} deep, the 'nesting' limit."
        return dx.LimitError(message, at=self.place(offset), limit="nesting")

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.I).match(self.text, self.position, self.end)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.position = found.end()
        return found

    def require(self, symbol: str) -> None:
        self.take(r"\s*")
        if not self.take(re.escape(symbol)):
            raise self.expected(f"'{symbol}'")

    def expected(self, what: str) -> dx.DiceError:
        found = self.sees(r"(?s:[^\W\d]++|[0-9]++|.)")
        seen = f"'{self.quote(*found.span()) or ' '}'" if found else "the end"
        message = f"Expected {what} in {self.name}'s notation, but found {seen}."
        return self.error(dx.DiceSyntaxError, message, self.position)

    def unsupported(self, construct: str, offset: int) -> dx.DiceError:
        message = f"{construct} cannot be computed exactly here, as {self.name} would roll it."
        return self.error(dx.DiceValueError, message, offset)

    def unconfirmed(self, reading: str) -> None:
        self.note(f"{reading}. That {self.name} does the same is not confirmed.")

    @contextmanager
    def applying(self, start: int, end: int | None = None) -> Iterator[None]:
        """Refuse a modifier by name, if it asks a term for what our notation cannot say."""
        try:
            yield
        except UnsupportedError as error:
            construct = f"'{self.quote(start, end or self.position)}', {error},"
            raise self.unsupported(construct, start) from None
