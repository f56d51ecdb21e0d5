"""From text to trees, by way of programs, dialects and transformers' own readers."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from diceexpr._engine.guard import Entry, Guard, blame
from diceexpr._engine.libraries import FileOpener, Libraries
from diceexpr._engine.prepared import Prepared
from diceexpr._engine.registry import Registry
from diceexpr._engine.rewrites import vetted
from diceexpr._engine.texts import dialect_of, outputs_of
from diceexpr._errors import DiceSyntaxError
from diceexpr._limits import Limits, exceeded
from diceexpr._syntax.linking import Definitions, linked
from diceexpr._syntax.outputs import Output
from diceexpr._syntax.statements import Context, Program
from diceexpr._tree import Expr
from diceexpr._tree.traversal import check_depth

NATIVE, AUTO = "native", "auto"
_WORK_FOR_A_REWRITE = 20_000


class ProgramReader(NamedTuple):
    """How one engine reads the outputs of a program."""

    registry: Registry
    prepared: Prepared
    limits: Limits
    dialect: str
    transformer: Entry | None
    engine_for: Callable[[str, Context, bool], Any]
    """Returns a reader's engine, given the dialect to parse in and if it is a dialect's."""

    def program(
        self, definitions: Definitions, open_file: FileOpener | None, file: str | None
    ) -> Program:
        program = Libraries(self.registry, self.limits, open_file, file).program()
        program.read, program.definitions = self._output, definitions
        program.read_whole = partial(self._whole_text, program)
        program.vetted = partial(vetted, program, self._attempt)
        if self.transformer and self.transformer.item.reader:
            program.colon_may_be_data = True
        return program

    def _whole_text(self, program: Program, text: str, file: str | None) -> Iterator[Output] | None:
        def is_native() -> bool:
            trial = self._replace(dialect=NATIVE).program(program.definitions, None, file)
            trial.load = program.load
            given = [*program.parameters, *program.sweeps]
            return not any(
                output.error or _starts_with_stray_name(output, given)
                for output in trial.statements(text, file)
            )

        dialects = self.registry.entries("dialect")
        entry = dialects.get(self.dialect)
        if self.dialect == AUTO:
            entry = dialect_of(text[: self.limits.document], file, dialects.values(), is_native)
        if not (entry and entry.item.whole_text):
            return None
        engine = self.engine_for(NATIVE, Context(program.definitions), True)
        return outputs_of(entry, text, file, self.limits, engine)

    def roll(self, text: str, context: Context) -> Expr:
        """Return the tree of one bare expression, which can have no title and no statements."""
        if len(text) > self.limits.length:
            raise exceeded(self.limits, "length")
        tree = self._output(text, context)
        return linked(tree, context.definitions) if context.definitions else tree

    def _attempt(self, tree: Expr) -> object:
        engine = self.engine_for(NATIVE, Context({}), False)
        return engine.limited(work=_WORK_FOR_A_REWRITE).evaluate(tree, "moments")

    def _output(self, text: str, context: Context) -> Expr:
        if self.transformer and (reader := self.transformer.item.reader):
            engine = self.engine_for(self.dialect, context, False)
            return _tree_from(self.transformer, reader, text, engine)
        if self.dialect == NATIVE:
            return self.prepared.parsed(text, self.limits)
        found = self.registry.find("dialect", self.dialect)
        engine = self.engine_for(NATIVE, context, True)
        return _tree_from(found, found.item.function, text, engine)


def _starts_with_stray_name(output: Output, given: list[str]) -> bool:
    """Another language's keyword can pass for a name of ours: `output [x]` has a label."""
    names = output.expression.parameters if output.expression else frozenset()
    word = re.match(r"\w+", output.source)
    return bool(word and word[0] in names.difference(given, output._sweeps))


def only_expression(program: Program, text: str) -> Expr:
    """Return the tree of a text that must have exactly one answer."""
    trees = []
    for output in program.outputs(text):
        if output.error:
            raise output.error
        trees += [output.expression] * (2 if output._sweeps else 1)
    if len(trees) != 1 or trees[0] is None:
        found = "several answers: run it as a program" if trees else "nothing to answer"
        raise DiceSyntaxError(f"Expected one expression, but this has {found}.")
    return trees[0]


def _tree_from(entry: Entry, reader: Callable[..., object], text: str, engine: Any) -> Expr:
    with Guard(entry):
        tree = reader(text, engine)
        if not isinstance(tree, Expr):
            raise blame(entry, f"its reader returned {type(tree).__name__}, not an Expr.")
        check_depth(tree, engine.limits)
    return tree
