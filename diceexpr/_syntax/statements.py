"""Programs: text cut into statements, and what each statement says."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from diceexpr._errors import DiceError, DiceSyntaxError, DiceValueError, Origin
from diceexpr._limits import Limits, exceeded
from diceexpr._numbers import Exact
from diceexpr._syntax.linking import Definitions, defined, linked, merged
from diceexpr._syntax.outputs import Output
from diceexpr._syntax.parser import is_readable, parse
from diceexpr._syntax.sweeps import read_sweep
from diceexpr._text import printable
from diceexpr._tree import Expr

# The patterns are text, compiled on first use: a plain roll needs none of them.
_GAP = r"(?:[\s\ufeff]|#.*+)*+"
# Labels, words and comments hide what is in them. A closing bracket may stand at the margin.
_ENDS = r"""\[[^\[\]{0}]*\]|"[^"\n]*"|[“”][^“”\n]*[“”]|#.*|(?P<end>;{1})"""
_END, _END_OR_MARGIN = _ENDS.format("", ""), _ENDS.format(r"\n", r"|\n(?=[^\s#)}])")
# No expression starts as one of these does, so their first words stay usable as names.
_DEF = r"(?i)def\s++(?!x\()\w++\s*+\(|def\s++(?=\w++\s*+=(?!=))"
_HEADING = r"(?i)def\s+(\w+)\s*\(((?:[^()]|\(\s*\))*+)\)\s*=(?!=)"
_USE = rf"""(?i)use\s+(?:(?!x[0-9]|xd[0-9])([a-z][\w.-]*+)|["“]([^"”\n]*)["”]){_GAP}"""
_FOR = r"(?is)for\s+(\w+)\s*=(?!=)([^#]*+)(?:#.*)?"
_FOR_IN = r"(?i)(for\s+\w+)\s+in\b"
_DECLARATIONS = (_DEF, _HEADING, _USE, _FOR, _FOR_IN)
_TITLE = (
    r"""(?:["“](?P<quoted>[^"”\n]*)["”]\s*"""
    r"""|(?![/!])(?P<plain>(?:(?![0-9%] *[,;])[^:{\["“#\n])++)):"""
)
_WORD_OR_LOOKUP = '["“→]|->'
_DATUM = "[-+.0-9,;−¼-¾⅐-⅞]"
_CHANCE_FIRST = r"[-*•\s]*+(?:[0-9.,]++ *+(?:%|(?:/|in) *+[0-9]++)|[0-9]*+[¼-¾⅐-⅞]%?) *+:"
_TWO_CELLS = r"[^;=\n]++;[0-9.]++%?;*+\r?\n"  # A spreadsheet's `wolves;3`, with more rows below.
_SIGNS_OF_STATEMENTS = re.compile(r"\[[^\[\]]*\]|#.*|(?P<sign>[;:]|\b(?:def|use|for)\s)", re.I)


def is_plain(text: str) -> bool:
    """Say whether a text can only be one bare expression."""
    return not any(found["sign"] for found in _SIGNS_OF_STATEMENTS.finditer(text))


class Context(NamedTuple):
    """What is known around one output as it is read."""

    definitions: Definitions
    title: str | None = None
    parameters: Collection[str] = ()
    """The names that will be given a value."""


class Program:
    """A program being read. Its definitions and sweeps last from one text to the next."""

    def __init__(
        self,
        limits: Limits,
        read: Callable[[str, Context], Expr],
        load: Callable[[str, bool], Definitions],
        reserved: Sequence[str],
        functions: Collection[str],
        is_built_in: bool,
    ) -> None:
        self.limits, self.reserved, self.is_built_in = limits, reserved, is_built_in
        self.functions = functions
        self.read = read
        """Returns the tree of an output, in its dialect."""
        self.load = load
        """Returns the definitions of a pack, or with True those of a file."""
        self.definitions: Definitions = {}
        self.sweeps: dict[str, Sequence[Exact]] = {}
        self.parameters: Collection[str] = ()
        """The names that are given a value from outside the program."""
        self.colon_may_be_data = False
        """Whether `read` may take a whole `name: ...`, so that it is tried if a title fails."""
        self.has_statements = True
        """False if `read` must be handed each line whole, whatever `:` and `;` it holds."""
        self.read_whole: Callable[[str, str | None], Iterator[Output] | None] = lambda *_: None
        """Returns the outputs of a text and its file, if it is in a dialect of whole texts."""
        self.vetted: Callable[[str, str | None, Output], Output] = lambda text, file, output: output
        """Returns an output of a text and its file, with only such rewrites as have an answer."""

    def outputs(self, text: str, file: str | None = None) -> Iterator[Output]:
        """Yield each output. With a `file`, which may be "", a statement starts at the margin."""
        own = (self.vetted(text, file, each) for each in self.statements(text, file))
        return self.read_whole(text, file) or own

    def statements(self, text: str, file: str | None) -> Iterator[Output]:
        """Yield each output of a text that is made of our own statements."""
        if len(text) > self.limits.length:
            yield Output(text, 1, error=exceeded(self.limits, "length"))
            return
        if file is None and (not self.has_statements or is_plain(text)):
            yield self._output(text, Origin(text, 0), 1)
            return
        line, counted = 1, 0
        for start, end in self._spans(text, has_margin=file is not None):
            line, counted = line + text.count("\n", counted, start), start
            statement, origin = text[start:end].rstrip(), Origin(text, start, file)
            try:
                if not self._declared(statement, origin):
                    yield self._output(statement, origin, line)
            except DiceError as error:
                yield Output(statement, line, error=error._located(origin))

    def _spans(self, text: str, *, has_margin: bool) -> Iterator[tuple[int, int]]:
        start = _after_gap(text, 0)
        is_prose = bool(self.colon_may_be_data and not has_margin and re.match(_TWO_CELLS, text))
        for found in re.finditer(_END_OR_MARGIN if has_margin else _END, text):
            if not found["end"] or found.start() < start:
                continue
            # Prose has semicolons of its own, and its reader must see what follows them.
            if found[0] == ";" and (
                is_prose := is_prose or self._is_prose(text[start : found.start()])
            ):
                continue
            if found.start() > start:
                yield start, found.start()
            start, is_prose = _after_gap(text, found.end()), False
        if start < len(text):
            yield start, len(text)

    def _is_prose(self, statement: str) -> bool:
        if not statement or any(re.match(each, statement) for each in _DECLARATIONS):
            return False
        title = re.match(_TITLE, statement)
        rest = statement[title.end() if title else 0 :]
        # `miss: 25` and `25%: miss` are readable, but as rows they have others after them.
        datum = "[^0-9]+" if re.match(_CHANCE_FIRST, statement) else "[-+0-9./ %]+"
        is_datum = title and self.colon_may_be_data and re.fullmatch(datum, rest)
        has_words = self.colon_may_be_data or re.search(r"\s[^\W\d]{2}", rest.strip())
        return bool(is_datum or (has_words and not is_readable(rest, self.limits)))

    def _declared(self, statement: str, origin: Origin) -> bool:
        """Take in a `def`, a `use` or a `for`. Return False for any other statement."""
        if heading := re.match(_HEADING, statement):
            name = heading[1].lower()
            if name in self.reserved:
                raise DiceValueError(f"The name '{name}' is reserved. Choose another.")
            earlier = self.definitions
            self.definitions = {**earlier, name: f"The definition of '{name}' was refused."}
            inner = origin._replace(offset=origin.offset + heading.end())
            if _after_gap(statement, heading.end()) == len(statement):
                raise DiceSyntaxError("Expected an expression after =. Indent any further lines.")
            body = _within(inner, statement[heading.end() :], partial(parse, limits=self.limits))
            definition = defined(name, heading[2], body, origin, earlier)
            self.definitions = {**earlier, name: replace(definition, is_built_in=self.is_built_in)}
        elif re.match(_DEF, statement):
            raise DiceSyntaxError("Expected the form def name(a, b()) = ..., or def name() = ...")
        elif used := re.fullmatch(_USE, statement):
            source = used[2] if used[1] is None else used[1]
            is_file = used[1] is None or source.lower().endswith(".dice")
            self.definitions = merged(self.definitions, self.load(source, is_file))
        elif sweep := re.fullmatch(_FOR, statement):
            name, values = read_sweep(sweep[1], sweep[2], self.limits)
            self.sweeps = {**self.sweeps, name: values}
        elif sweep := re.match(_FOR_IN, statement):
            start, end = origin.offset + sweep.end(1), origin.offset + sweep.end()
            rewrite = f"{origin.text[:start]} ={origin.text[end:]}"
            raise DiceSyntaxError("Expected the form for ac = 12..20.", rewrites=[rewrite])
        else:
            return False
        return True

    def _output(self, statement: str, origin: Origin, line: int) -> Output:
        is_rows = self.colon_may_be_data and re.match(f"{_CHANCE_FIRST}[^:]*+:", statement)
        may_have_title = ":" in statement and self.has_statements and not is_rows
        found = may_have_title and re.match(_TITLE, statement)
        title = _title(found) if found else None
        start = _after_gap(statement, found.end()) if found else 0
        try:
            try:
                tree = self._tree(statement, start, origin, title)
            except DiceError:
                if not (found and self.colon_may_be_data and re.match(_DATUM, statement[start:])):
                    raise
                title, tree = None, self._tree(statement, 0, origin, None)
        except DiceError as error:
            return Output(statement, line, title=title, error=error)
        used = tree.parameters if self.sweeps else ()
        sweeps = {name: values for name, values in self.sweeps.items() if name in used}
        return Output(statement, line, tree, title=title, _sweeps=sweeps)

    def _tree(self, statement: str, start: int, origin: Origin, title: str | None) -> Expr:
        context = Context(self.definitions, title, (*self.parameters, *self.sweeps))
        inner = origin._replace(offset=origin.offset + start)
        tree = _within(inner, statement[start:], lambda part: self.read(part, context))
        if self.definitions:
            tree = linked(tree, self.definitions)
        elif not re.search(_WORD_OR_LOOKUP, statement):
            return tree
        from diceexpr._syntax.slips import check_spelling, slips

        check_spelling(tree, self.definitions, self.functions)
        notes = (*tree.notes, *slips(tree, self.definitions.keys() - self.sweeps.keys()))
        return replace(tree, notes=tuple(dict.fromkeys(notes))) if notes != tree.notes else tree


def _title(found: re.Match[str]) -> str:
    """Return a title, less a mark of Markdown's that closes after it, as in `**Hit:** 2d6`."""
    title = found["plain"] or found["quoted"]
    opening = found["plain"] and re.search(r"(?<!\S)([*_`]++)[^*_`]++$", title)
    if opening and opening[1] in found.string[found.end() :]:
        title = title[: opening.start()] + title[opening.end(1) :]
    return printable(title.strip())


def _after_gap(text: str, start: int) -> int:
    found = re.compile(_GAP).match(text, start)
    return found.end() if found else start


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
