"""A program cut into statements, by statements.lark."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import lark

from diceexpr_grammar import lalr_parser

_MARGIN = re.compile(r"\n(?=[^\s#)}])")  # A closing bracket may stand there.
_END = "\0"


class Span(NamedTuple):
    kind: str
    start: int
    end: int


class Statement(NamedTuple):
    """Where a statement and each of its tokens lie in the text."""

    start: int
    end: int
    tokens: list[Span]
    fault: int | None = None
    """Where its heading stops making sense, if it does."""

    def token(self, *kinds: str) -> Span | None:
        return next((token for token in self.tokens if token.kind in kinds), None)

    @property
    def body(self) -> int:
        """Where its roll or its values start."""
        last = self.tokens[-1]
        return last.start if last.kind == "TEXT" else self.end


@cache
def _lark() -> lark.Lark:
    return lalr_parser("statements")


def cut(text: str, has_margin: bool, is_prose: Callable[[Statement], bool]) -> Iterator[Statement]:
    """Yield each statement. One that `is_prose` keeps the semicolons in the rest of its line."""
    marked = text.replace(_END, "\1")
    marked = (_MARGIN.sub(_END, marked) if has_margin else marked) + _END
    start = 0
    while start < len(text):
        end = marked.index(_END, start) + 1
        for statement in _statements(marked[start:end], start):
            if statement.end < end - 1 and is_prose(statement):
                line = marked[statement.start : end].replace(";", ",")
                yield next(_statements(line, statement.start))
                break
            yield statement
        start = end


def _statements(line: str, offset: int) -> Iterator[Statement]:
    """Yield the statements of one line, with its indented ones. A fault spoils only its own."""
    while line:
        tokens: list[Span] = []
        try:
            for token in _lark().parse_interactive(line).iter_parse():
                start = offset + (token.start_pos or 0)
                if token.type != "_END":
                    tokens.append(Span(token.type, start, start + len(token)))
                elif tokens:
                    yield Statement(tokens[0].start, start, tokens)
                    tokens = []
            return
        except lark.UnexpectedInput as error:
            fault = error.pos_in_stream or 0
            end = len(line) - 1 if (mark := line.find(";", fault)) < 0 else mark
            yield Statement(tokens[0].start, offset + end, tokens, offset + fault)
            line, offset = line[end + 1 :], offset + end + 1
