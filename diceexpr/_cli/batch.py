"""One run of a command over its inputs: each gets an answer, and no refusal stops the rest."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import prod
from typing import BinaryIO

import click
from click.core import ParameterSource

from diceexpr._cli import messages
from diceexpr._cli.assignments import combinations
from diceexpr._cli.inputs import Line, given_lines, is_interactive
from diceexpr._cli.plot import MOST_CURVES, Plot
from diceexpr._cli.settings import Settings, engine_of
from diceexpr._cli.terminal import Terminal, write_utf8
from diceexpr._errors import LimitError
from diceexpr._numbers import Exact
from diceexpr._output.answer import Answer, Candidates, Compared
from diceexpr._results.distribution import Distribution
from diceexpr._syntax.nodes import Expr
from diceexpr._text import abridged, printable

Reader = Callable[[str], Expr]
Solver = Callable[[Answer, Expr], object]
"""Returns the result for an expression, and may add notes to its answer."""

_UNITS_PER_SWEEP_VALUE = 300
_WHERE_VIEW_APPLIES = "It picks the curve of a histogram or its chart, and this output has none."
_OPERATOR = re.compile(r"[-+*/%<>=!]+")


class Batch:
    """Its keywords are the values of `expression_flags` and `plot_flag`."""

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
        plot: Plot | None = None,
    ) -> None:
        self.engine = engine_of(ctx)._with_limits(**dict(limits))
        self.format = output_format
        self.sweeps = dict(sweeps)
        self.plot = plot
        self._ctx = ctx
        self._terminal = ctx.with_resource(Terminal())
        self._expressions, self._file, self._fixed = expressions, file, dict(fixed)
        self._is_interactive = is_interactive(expressions, file)
        self._status = 0
        self._told: set[str] = set()
        self._result_types: set[type] = set()

        names = [name for name, _ in (*fixed, *sweeps)]
        if repeated := [name for name in names if names.count(name) > 1]:
            ctx.fail(f"The name '{repeated[0]}' is given more than once by --set and --for.")
        if sweeps:
            values = prod(sweep.stop - sweep.start for sweep in self.sweeps.values())
            self.afford(values * _UNITS_PER_SWEEP_VALUE, "--for asks for too many values.")

    def afford(self, units: int, complaint: str) -> None:
        """Refuse a repetition whose cheapest form would already pass the work limit."""
        try:
            self.engine.budget.spend(units)
        except LimitError as error:
            raise LimitError(f"{complaint} {error.message}") from None

    def lines(self) -> Iterator[Line]:
        may_wait = self._is_interactive or not (self._file or sys.stdin).seekable()
        if len(self._expressions) > 1 and any(map(_OPERATOR.fullmatch, self._expressions)):
            self._terminal.tell("note: Each argument is one expression. Quote any that has spaces.")
        line = None
        for line in given_lines(self._expressions, self._file, self.engine.limits.length):
            self._told.clear()
            yield line
            if may_wait:
                self._terminal.rest()
        if line is None and not self._is_interactive:
            self._terminal.tell("note: The input holds no expression.")

    def settings(self) -> Iterator[Mapping[str, Exact]]:
        return combinations(self._fixed, self.sweeps)

    def answers(self, solve: Solver, read: Reader | None = None) -> Iterator[Iterator[Answer]]:
        """Yield a group for each input: its answer at every setting of the parameters."""
        for line in self.lines():
            yield (self.answer(line, parameters, solve, read) for parameters in self.settings())

    def answer(
        self, line: Line, parameters: Mapping[str, Exact], solve: Solver, read: Reader | None = None
    ) -> Answer:
        answer = Answer(line.text, line.number, parameters)
        self._terminal.work_on(line.text)
        with answer.attempt():
            expr = (read or self.engine.parse)(line.text)
            answer.note(expr.notes)
            answer.expression = expr.bind(**parameters) if parameters else expr
            answer.result = solve(answer, answer.expression)
        return answer

    def write(
        self,
        groups: Iterable[Iterable[Answer]],
        *,
        view: str = "exactly",
        full: bool = False,
        quiet: bool = False,
    ) -> None:
        """Write the answers and any chart, then exit with the highest status among them."""
        reported = map(self._reported, groups)
        if self.format == "json":
            from diceexpr._output.json_format import json_pieces

            self._terminal.write(json_pieces(chain.from_iterable(reported)))
        elif self.format == "csv":
            from diceexpr._output.csv_format import csv_pieces

            write_utf8()
            self._terminal.write(csv_pieces(chain.from_iterable(reported)))
        else:
            from diceexpr._display.screen import Screen
            from diceexpr._output.text_format import TextFormat

            text = TextFormat(Screen.of(sys.stdout), list(self.sweeps), view, full, quiet)
            self._terminal.write(f"{line}\n" for line in text.lines(reported))
        is_view_given = self._ctx.get_parameter_source("view") is ParameterSource.COMMANDLINE
        if is_view_given and self._result_types and not self._shows_curves(full):
            self._terminal.tell(f"note: --view changes nothing here. {_WHERE_VIEW_APPLIES}")
        if self.plot:
            self._draw(self.plot, view)
        # At a prompt, a slip of the fingers is not a failure.
        if self._status and not self._is_interactive:
            self._ctx.exit(self._status)

    def _shows_curves(self, full: bool) -> bool:
        if Candidates in self._result_types:
            return self.plot is not None
        in_text = self.format == "text" and (full or not self.sweeps)
        in_chart = self.plot is not None and not self.sweeps
        has_tables = any(issubclass(kind, Distribution | Compared) for kind in self._result_types)
        return has_tables and (in_text or in_chart)

    def _draw(self, plot: Plot, view: str) -> None:
        if plot.is_empty and self._status:
            return  # The refusals have said why.
        if plot.is_crowded:
            self._terminal.tell(f"note: The chart shows only the first {MOST_CURVES} rolls.")
        self._terminal.work_on("the chart")
        plot.save(view)

    def _reported(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        """Pass each answer on, and once it is written put its notes and error on stderr."""
        for answer in answers:
            yield answer
            if answer.result is not None:
                self._result_types.add(type(answer.result))
            for note in answer.notes:
                self._tell_once(note, f"note: {self._place(answer)}{printable(note)}")
            if error := answer.error:
                self._status = max(self._status, messages.exit_status(error))
                setting = answer.setting(self.sweeps) if answer.expression else ""
                complaint = messages.complaint(
                    error,
                    place=self._place(answer) + (f"at {setting}: " if setting else ""),
                    caret=self.format == "text",
                    debug=Settings.of(self._ctx).debug,
                )
                self._tell_once(f"{answer.line} {answer.input} {error.message}", complaint)
            elif self.plot:
                self.plot.add(answer, swept=bool(self.sweeps))

    def _place(self, answer: Answer) -> str:
        if answer.line is not None:
            return f"line {answer.line}: "
        is_one_of_several = len(self._expressions) > 1 and answer.input in self._expressions
        return f"{abridged(printable(answer.input))}: " if is_one_of_several else ""

    def _tell_once(self, topic: str, message: str) -> None:
        """Say something about an input, but not again for each value of a sweep."""
        if topic not in self._told:
            self._told.add(topic)
            self._terminal.tell(message)
