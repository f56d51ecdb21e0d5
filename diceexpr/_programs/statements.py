"""Programs: what each statement says, and what it leaves for the next."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from diceexpr._errors import DiceError, DiceSyntaxError, DiceValueError, Origin
from diceexpr._extensions.registry import RESERVED_NAMES, Registry
from diceexpr._limits import Limits, exceeded
from diceexpr._numbers import Exact
from diceexpr._programs.linking import defined, linked, merged
from diceexpr._programs.sweeps import read_sweep
from diceexpr._results.outputs import Output
from diceexpr._syntax.parser import is_readable, parse
from diceexpr._text import printable
from diceexpr._tree import Expr
from diceexpr._tree.expr import Definitions

if TYPE_CHECKING:
    from diceexpr._programs.cutting import Statement

_TITLES = ("TITLE", "QUOTED_TITLE")
# The patterns are text, compiled on first use: a plain roll needs none of them.
_WORD_OR_LOOKUP = '["“→]|->'
_DATUM = "[-+.0-9,;−¼-¾⅐-⅞]"
_CHANCE_FIRST = r"[-*•\s]*+(?:[0-9.,]++ *+(?:%|(?:/|in) *+[0-9]++)|[0-9]*+[¼-¾⅐-⅞]%?) *+:"
_TWO_CELLS = r"[^;=\n]++;[0-9.]++%?;*+\r?\n"  # A spreadsheet's `wolves;3`, with more rows below.
_SIGNS_OF_STATEMENTS = re.compile(
    r"\[[^\[\]]*\]|#(?![0-9]).*|(?P<sign>[;:]|\b(?:def|use|for)\s)", re.I
)


def is_plain(text: str) -> bool:
    """Say whether a text can only be one bare expression."""
    return not any(found["sign"] for found in _SIGNS_OF_STATEMENTS.finditer(text))


class Context(NamedTuple):
    """What is known around one output as it is read."""

    definitions: Definitions
    title: str | None = None
    parameters: Collection[str] = ()
    """The names that will be given a value."""


class Program(ABC):
    """A program being read. Its definitions and sweeps last from one text to the next."""

    is_built_in = False
    colon_may_be_data = False
    """Whether `read` may take a whole `name: ...`, so that it is tried if a title fails."""

    def __init__(self, registry: Registry, limits: Limits, file: str | None) -> None:
        self.registry, self.limits = registry, limits
        self.file = file
        """None for one line. In a file, even one named "", a statement starts at the margin."""
        self.definitions: Definitions = {}
        self.sweeps: dict[str, Sequence[Exact]] = {}
        self.parameters: Collection[str] = ()
        """The names that are given a value from outside the program."""

    @abstractmethod
    def load(self, name: str, *, is_file: bool) -> Definitions:
        """Return the definitions of a pack or a file."""

    def use(self, name: str, *, is_file: bool) -> None:
        self.definitions = merged(self.definitions, self.load(name, is_file=is_file))

    def read(self, text: str, context: Context) -> Expr:
        """Return the tree of one output's roll."""
        return parse(text, self.limits)

    def statements(self, text: str) -> Iterator[Output]:
        """Yield each output of a text that is made of our own statements."""
        if len(text) > self.limits.length:
            yield Output(text, 1, error=exceeded(self.limits, "length"))
        elif self.file is None and is_plain(text):
            yield self._output(text, Origin(text, 0), 1)
        else:
            yield from self._taken(text)

    def _taken(self, text: str, *, is_trial: bool = False) -> Iterator[Output]:
        from diceexpr._programs.cutting import cut

        file = self.file
        line, counted = 1, 0
        for statement in cut(text, file is not None, partial(self._is_prose, text)):
            line, counted = line + text.count("\n", counted, statement.start), statement.start
            source = text[statement.start : statement.end].rstrip()
            origin = Origin(text, statement.start, file)
            try:
                output = self._take(statement, source, origin, line)
            except DiceError as error:
                output = Output(source, line, error=error._located(origin))
            if output and output.error and file is not None and not is_trial:
                self._blame_indent(output.error, source, origin)
            if output:
                yield output

    def _is_prose(self, text: str, statement: Statement) -> bool:
        """Say whether a `;` after a statement is prose's own, whose reader must see the rest."""
        if statement.token("DEF", "USE", "FOR"):
            return False
        if self.colon_may_be_data and self.file is None and re.match(_TWO_CELLS, text):
            return True
        rest = text[statement.body : statement.end]
        # `miss: 25` and `25%: miss` are readable, but as rows they have others after them.
        is_chance_first = re.compile(_CHANCE_FIRST).match(text, statement.start)
        datum = "[^0-9]+" if is_chance_first else "[-+0-9./ %]+"
        is_datum = statement.token(*_TITLES) and re.fullmatch(datum, rest)
        has_words = self.colon_may_be_data or re.search(r"\s[^\W\d]{2}", rest.strip())
        is_prose = has_words and not is_readable(rest, self.limits)
        return bool(is_prose or (self.colon_may_be_data and is_datum))

    def _take(self, statement: Statement, source: str, origin: Origin, line: int) -> Output | None:
        """Return an output, or take in a `def`, a `use` or a `for`."""

        def texts(*kinds: str) -> list[str]:
            return [
                origin.text[start:end] for kind, start, end in statement.tokens if kind in kinds
            ]

        body = source[statement.body - statement.start :]
        if statement.fault is not None:
            message = "Expected the form def name(a, b()) = ..., or def name() = ..."
            raise DiceSyntaxError(message)._located(origin._replace(offset=statement.fault))
        if statement.token("DEF"):
            self._define(texts("NAME")[0].lower(), texts("PARAMETER"), body, origin, statement.body)
        elif statement.token("USE"):
            [name] = texts("PACK") or [texts("FILE")[0][1:-1]]
            is_file = bool(statement.token("FILE")) or name.lower().endswith(".dice")
            self.use(name, is_file=is_file)
        elif word := statement.token("IN"):
            rewrite = f"{origin.text[: word.start]}={origin.text[word.end :]}"
            raise DiceSyntaxError("Expected the form for ac = 12..20.", rewrites=[rewrite])
        elif statement.token("FOR"):
            name, values = read_sweep(texts("NAME")[0], body.partition("#")[0], self.limits)
            self.sweeps = {**self.sweeps, name: values}
        else:
            title = next((_title(each, body) for each in texts(*_TITLES)), None)
            return self._output(source, origin, line, title, len(source) - len(body))
        return None

    def _define(
        self, name: str, parameters: Sequence[str], body: str, origin: Origin, offset: int
    ) -> None:
        if name in RESERVED_NAMES["function"]:
            raise DiceValueError(f"The name '{name}' is reserved. Choose another.")
        earlier = self.definitions
        self.definitions = {**earlier, name: f"The definition of '{name}' was refused."}
        if not body:
            raise DiceSyntaxError("Expected an expression after =. Indent any further lines.")
        tree = _within(origin._replace(offset=offset), body, partial(parse, limits=self.limits))
        definition = defined(name, parameters, tree, origin, earlier)
        self.definitions = {**earlier, name: replace(definition, is_built_in=self.is_built_in)}

    def _blame_indent(self, error: DiceError, source: str, origin: Origin) -> None:
        """Name the cause of a fault, if its statement's indented lines can stand alone."""
        if not (indents := re.findall(r"\n([^\S\n]++)(?=[^\s#])", source)):
            return
        flush = source.replace(f"\n{min(indents, key=len)}", "\n")
        if not any(each.error for each in copy(self)._taken(flush, is_trial=True)):
            error.message = "An indented line continues the one above it. Start it at the margin."
            before, after = origin.text[: origin.offset], origin.text[origin.offset + len(source) :]
            error.args, error.rewrites = (error.message,), (before + flush + after,)

    def _output(
        self, source: str, origin: Origin, line: int, title: str | None = None, start: int = 0
    ) -> Output:
        """Return the output of a statement, whose roll is from `start` on."""
        is_rows = self.colon_may_be_data and re.match(f"{_CHANCE_FIRST}[^:]*+:", source)
        if is_rows or (title and source[0] not in '"“' and self._is_commented(title)):
            title, start = None, 0
        try:
            try:
                tree = self._tree(source, start, origin, title)
            except DiceError:
                if not (start and self.colon_may_be_data and re.match(_DATUM, source[start:])):
                    raise
                title, tree = None, self._tree(source, 0, origin, None)
        except DiceError as error:
            return Output(source, line, title=title, error=error)
        used = tree.parameters if self.sweeps else ()
        sweeps = {name: values for name, values in self.sweeps.items() if name in used}
        return Output(source, line, tree, title=title, _sweeps=sweeps)

    def _is_commented(self, title: str) -> bool:
        """Tell `ac #2: the higher` from `Sword #2: 1d8`: what stands before the # has a value."""
        roll, mark, _ = title.lower().partition("#")
        if not mark or not is_readable(roll, self.limits):
            return False
        return parse(roll, self.limits).parameters <= {*self.parameters, *self.sweeps}

    def _tree(self, statement: str, start: int, origin: Origin, title: str | None) -> Expr:
        context = Context(self.definitions, title, (*self.parameters, *self.sweeps))
        inner = origin._replace(offset=origin.offset + start)
        tree = _within(inner, statement[start:], lambda part: self.read(part, context))
        if self.definitions:
            tree = linked(tree, self.definitions)
        elif not re.search(_WORD_OR_LOOKUP, statement):
            return tree
        from diceexpr._programs.notes import check_spelling, notes_on

        check_spelling(tree, self.definitions, self.registry.entries("function"))
        notes = (*tree.notes, *notes_on(tree, self.definitions.keys() - self.sweeps.keys()))
        return replace(tree, notes=tuple(dict.fromkeys(notes))) if notes != tree.notes else tree


def _title(token: str, rest: str) -> str:
    """Return a title, less its quotes, or a mark that closes after it, as in `**Hit:** 2d6`."""
    title = token.removesuffix(":")
    if title[0] in '"“':
        title = title.rstrip()[1:-1]
    elif (opening := re.search(r"(?<!\S)([*_`]++)[^*_`]++$", title)) and opening[1] in rest:
        title = title[: opening.start()] + title[opening.end(1) :]
    return printable(title.strip())


def _within(whole: Origin, part: str, read: Callable[[str], Expr]) -> Expr:
    """Return what was read from a part of a text, with its places counted in the whole."""
    if part == whole.text and whole.file is None:
        return read(part)

    def moved(origin: Origin | None) -> Origin:
        if origin is None or origin.file is not None:
            return origin or whole
        return whole._replace(offset=whole.offset + origin.offset)

    try:
        return read(part).rewrite(lambda node: node._placed(moved(node._origin)))
    except DiceError as error:
        error._origin = moved(error._origin)
        before, after = whole.text[: whole.offset], whole.text[whole.offset + len(part) :]
        error.rewrites = tuple(before + rewrite + after for rewrite in error.rewrites)
        raise
