"""What is asked: each output of a line or a program, with the values of its parameters."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from diceexpr._errors import DiceError
from diceexpr._numbers import Exact
from diceexpr._results.outputs import Slip
from diceexpr._tree import Expr


class Input(NamedTuple):
    """A text to answer. It has a `line` if it is one line of a file or of standard input."""

    text: str
    line: int | None = None
    file: str | None = None
    """None for one line; for a program, the name of its file or else empty."""
    is_piped: bool = False
    """If so, it may be a stranger's."""


class Question(NamedTuple):
    """One output, or a statement that was refused. It gets an answer at each setting."""

    input: str
    line: int | None = None
    title: str | None = None
    expression: Expr | None = None
    """Its parameters are still free."""
    fixed: Mapping[str, Exact] = {}
    sweeps: Mapping[str, Sequence[Exact]] = {}
    error: DiceError | None = None
    notes: Sequence[str] = ()
    columns: Mapping[str, bool] = {}
    """Every parameter of its whole input, and whether that takes a fraction."""
    has_titles: bool = False
    """Whether any output of its whole input has a title."""
    dialect: str | None = None
    """The dialect that read the whole text, if one did."""
    slips: Sequence[Slip] = ()

    @property
    def size(self) -> int:
        """How many settings the parameters have."""
        return prod(map(len, self.sweeps.values()))

    def settings(self) -> Iterator[Mapping[str, Exact]]:
        """Yield every setting of the parameters. The last sweep varies fastest."""
        for values in product(*self.sweeps.values()):
            yield {**self.fixed, **dict(zip(self.sweeps, values, strict=True))}


def parameter_name(typed: str) -> str:
    """Return the name for what was typed, such as a sheet's `@{dex}` or `abilities.str.mod`."""
    name = typed.lower()
    return re.sub(r"[^a-z0-9_]+", "_", name.strip("@{}")) if {*name} & {*"@.|"} else name


def with_columns(questions: Sequence[Question]) -> list[Question]:
    """Return the questions of one input, each knowing the parameters and titles of them all."""
    columns: dict[str, bool] = {}
    for question in questions:
        fixed = {name: [value] for name, value in question.fixed.items()}
        for name, values in {**fixed, **question.sweeps}.items():
            columns[name] = columns.get(name) or any(value.denominator > 1 for value in values)
    has_titles = any(question.title for question in questions)
    if not (columns or has_titles):
        return list(questions)
    return [question._replace(columns=columns, has_titles=has_titles) for question in questions]
