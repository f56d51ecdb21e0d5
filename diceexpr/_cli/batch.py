"""One run of a command over its inputs: each gets an answer, and no refusal stops the rest."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from math import prod
from typing import BinaryIO

import click

from diceexpr._cli import messages
from diceexpr._cli.assignments import combinations
from diceexpr._cli.inputs import Line, given_lines, is_interactive
from diceexpr._cli.settings import Settings, engine_of
from diceexpr._cli.terminal import Terminal
from diceexpr._errors import LimitError
from diceexpr._numbers import Exact
from diceexpr._output.answer import Answer
from diceexpr._syntax.nodes import Expr
from diceexpr._text import abridged, printable

Solver = Callable[[Answer, Expr], object]
"""Returns the result for an expression, and may add notes to its answer."""

_UNITS_PER_SWEEP_VALUE = 300


class Batch:
    """Its keywords are the values of `expression_flags`."""

    def __init__(
        self,
        ctx: click.Context,
        *,
        expressions: Sequence[str],
        output_format: str,
        file: BinaryIO | None,
        fixed: Sequence[tuple[str, Exact]],
        sweeps: Sequence[tuple[str, range]],
        limits: Sequence[tuple[str, int]],
    ) -> None:
        self.engine = copy(engine_of(ctx))
        self.engine._limits = replace(self.engine.limits, **dict(limits))
        self.format = output_format
        self.sweeps = dict(sweeps)
        self.terminal = ctx.with_resource(Terminal())
        self._ctx = ctx
        self._expressions, self._file, self._fixed = expressions, file, dict(fixed)
        self._interactive = is_interactive(expressions, file)
        self._status = 0
        self._told: set[str] = set()

        names = [name for name, _ in (*fixed, *sweeps)]
        if repeated := [name for name in names if names.count(name) > 1]:
            ctx.fail(f"The name '{repeated[0]}' is given more than once by --set and --for.")
        if sweeps:
            values = prod(sweep.stop - sweep.start for sweep in self.sweeps.values())
            self.afford("--for asks for too many values.", values * _UNITS_PER_SWEEP_VALUE)

    def afford(self, complaint: str, units: int) -> None:
        """Refuse a repetition whose cheapest form would already pass the work limit."""
        try:
            self.engine.budget.spend(units)
        except LimitError as error:
            raise LimitError(f"{complaint} {error.message}") from None

    def lines(self) -> Iterator[Line]:
        for line in given_lines(self._expressions, self._file, self.engine.limits.length):
            self._told.clear()
            yield line
            if self._interactive or not self._file:
                self.terminal.rest()

    def settings(self) -> Iterator[Mapping[str, Exact]]:
        return combinations(self._fixed, self.sweeps)

    def answers(self, solve: Solver, read: Callable[[str], Expr] | None = None) -> Iterator[Answer]:
        """Answer every input at every setting. Each is reported on once it has been written."""
        for line in self.lines():
            for parameters in self.settings():
                answer = self.answer(line, parameters, solve, read)
                yield answer
                self.report(answer)

    def answer(
        self,
        line: Line,
        parameters: Mapping[str, Exact],
        solve: Solver,
        read: Callable[[str], Expr] | None = None,
    ) -> Answer:
        answer = Answer(line.text, line.number, parameters)
        self.terminal.work_on(line.text)
        with answer.attempt():
            expr = (read or self.engine.parse)(line.text)
            answer.note(expr.notes)
            answer.expression = expr.bind(**parameters) if parameters else expr
            answer.result = solve(answer, answer.expression)
        return answer

    def report(self, answer: Answer) -> None:
        """Put an answer's notes and error on standard error, but not again for each of a sweep."""
        for note in answer.notes:
            self._tell_once(note, f"note: {self._place(answer)}{printable(note)}")
        if error := answer.error:
            self._status = max(self._status, messages.exit_status(error))
            complaint = messages.complaint(
                error,
                place=self._place(answer) + self._swept(answer),
                caret=self.format == "text",
                debug=Settings.of(self._ctx).debug,
            )
            self._tell_once(f"{answer.input}\n{error.message}", complaint)

    def write(self, answers: Iterable[Answer], *, view: str = "exactly", **text: bool) -> None:
        """Write answers in the chosen format. The keywords are for text."""
        if self.format == "json":
            from diceexpr._output.json_format import json_pieces

            self.terminal.write(json_pieces(answers))
        elif self.format == "csv":
            from diceexpr._output.csv_format import csv_pieces

            self.terminal.write(csv_pieces(answers))
        else:
            from diceexpr._display.screen import Screen
            from diceexpr._output.text_format import TextFormat

            layout = TextFormat(Screen.of(sys.stdout), self.sweeps, view=view, **text)
            self.terminal.write(f"{line}\n" for line in layout.lines(answers))

    def finish(self) -> None:
        """Exit with the batch's highest status. At a prompt, a slip is not a failure."""
        if self._status and not self._interactive:
            self._ctx.exit(self._status)

    def _place(self, answer: Answer) -> str:
        if answer.line is not None:
            return f"line {answer.line}: "
        return f"{abridged(printable(answer.input))}: " if len(self._expressions) > 1 else ""

    def _swept(self, answer: Answer) -> str:
        values = ", ".join(f"{name}={answer.parameters[name]}" for name in self.sweeps)
        return f"at {values}: " if values and answer.expression else ""

    def _tell_once(self, topic: str, message: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self.terminal.tell(message)
