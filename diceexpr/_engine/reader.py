"""From text to trees, by way of dialects and transformers' own readers."""

import re
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from diceexpr._engine.prepared import Prepared
from diceexpr._errors import DiceSyntaxError
from diceexpr._extensions.guard import Entry, Guard, blame
from diceexpr._limits import exceeded
from diceexpr._programs.libraries import Library
from diceexpr._programs.linking import linked
from diceexpr._programs.rewrites import vetted
from diceexpr._programs.statements import Context
from diceexpr._programs.texts import dialect_of, outputs_of
from diceexpr._results.outputs import Output
from diceexpr._tree import Expr
from diceexpr._tree.traversal import check_depth

NATIVE, AUTO = "native", "auto"
_WORK_FOR_A_REWRITE = 20_000


class Reader(Library):
    """A program whose rolls are in any dialect, or are for a transformer that has a reader.

    `engine_for` returns the engine to hand to a plugin, given the dialect that it is to parse in,
    what is known around the roll, and whether the plugin is a dialect.
    """

    def __init__(
        self,
        prepared: Prepared,
        engine_for: Callable[[str, Context, bool], Any],
        dialect: str,
        transformer: Entry | None,
    ) -> None:
        super().__init__(prepared.registry, prepared.limits, None)
        self._prepared, self._engine_for, self._dialect = prepared, engine_for, dialect
        self._transformer = transformer if transformer and transformer.item.reader else None
        self.colon_may_be_data = bool(self._transformer)

    def outputs(self, text: str) -> Iterator[Output]:
        """Yield each output of a text: a dialect's of whole texts, or those of our statements."""
        dialects = self.registry.entries("dialect")
        entry = dialects.get(self._dialect)
        if self._dialect == AUTO:
            start = text[: self.limits.document]
            entry = dialect_of(start, self.file, dialects.values(), lambda: self._is_ours(text))
        if entry and entry.item.whole_text:
            engine = self._engine_for(NATIVE, Context(self.definitions), True)
            return outputs_of(entry, text, self.file, self.limits, engine)
        return (vetted(self, self._attempt, text, each) for each in self.statements(text))

    def only_expression(self, text: str) -> Expr:
        """Return the tree of a text that must have exactly one answer."""
        trees = []
        for output in self.outputs(text):
            if output.error:
                raise output.error
            trees += [output.expression] * (2 if output._sweeps else 1)
        if len(trees) != 1 or trees[0] is None:
            found = "several answers: run it as a program" if trees else "nothing to answer"
            raise DiceSyntaxError(f"Expected one expression, but this has {found}.")
        return trees[0]

    def roll(self, text: str, context: Context) -> Expr:
        """Return the tree of one bare expression, which can have no title and no statements."""
        if len(text) > self.limits.length:
            raise exceeded(self.limits, "length")
        tree = self.read(text, context)
        return linked(tree, context.definitions) if context.definitions else tree

    def read(self, text: str, context: Context) -> Expr:
        if entry := self._transformer:
            read, engine = entry.item.reader, self._engine_for(self._dialect, context, False)
        elif self._dialect == NATIVE:
            return self._prepared.parsed(text)
        else:
            entry = self.registry.find("dialect", self._dialect)
            read, engine = entry.item.function, self._engine_for(NATIVE, context, True)
        with Guard(entry):
            tree = read(text, engine)
        if not isinstance(tree, Expr):
            raise blame(entry, f"its reader returned {type(tree).__name__}, not an Expr.")
        return check_depth(tree, self.limits)

    def _is_ours(self, text: str) -> bool:
        trial = copy(self)
        trial._dialect = NATIVE
        given = [*self.parameters, *self.sweeps]
        outputs = trial.statements(text)
        return not any(each.error or _starts_with_stray_name(each, given) for each in outputs)

    def _attempt(self, tree: Expr) -> object:
        engine = self._engine_for(NATIVE, Context({}), False)
        return engine.limited(work=_WORK_FOR_A_REWRITE).evaluate(tree, "moments")


def _starts_with_stray_name(output: Output, given: list[str]) -> bool:
    """Another language's keyword can pass for a name of ours: `output [x]` has a label."""
    names = output.expression.parameters if output.expression else frozenset()
    word = re.match(r"\w+", output.source)
    return bool(word and word[0] in names.difference(given, output._sweeps))
