"""A request from the command line: where its inputs come from, and where its answers go."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from diceexpr._answers.answer import Answer
from diceexpr._answers.questions import Input, Question
from diceexpr._answers.request import Request, Solver, unused_note
from diceexpr._cli import messages
from diceexpr._cli.inputs import given_inputs, is_interactive, program_in, used_file
from diceexpr._cli.settings import DEBUG, engine_of, find
from diceexpr._cli.terminal import Terminal, write_utf8
from diceexpr._engine.reader import AUTO
from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact
from diceexpr._programs.sweeps import read_sweep
from diceexpr._text import abridged, printable
from diceexpr._views.layout.screen import Screen
from diceexpr._views.results import view_of
from diceexpr._views.view import Style, View

if TYPE_CHECKING:
    from diceexpr._views.formats.chart import Chart

_WHERE_VIEW_APPLIES = "It picks the curve of a histogram, a chart, or a sweep with few outcomes."
_OPERATORS = "-+*/%<>=!"
_FOR_PEOPLE = ("text", "markdown")


class Batch:
    """Its keywords, but for `transformer`, are the values of the flags of those names."""

    def __init__(
        self,
        ctx: click.Context,
        *,
        output_format: str,
        fixed: Sequence[tuple[str, Exact]],
        sweeps: Sequence[tuple[str, str]],
        limits: Sequence[tuple[str, int]],
        uses: Sequence[str],
        dialect: str,
        expressions: Sequence[str] = (),
        file: BinaryIO | None = None,
        chart: "Chart | None" = None,
        view: str | None = None,
        full: bool = False,
        quiet: bool = False,
        transformer: str | None = None,
    ) -> None:
        names = [name for name, _ in (*fixed, *sweeps)]
        if repeated := [name for name in names if names.count(name) > 1]:
            ctx.fail(f"The name '{repeated[0]}' is given more than once by --set and --for.")
        find(ctx, "dialect", dialect)
        self._ctx, self._format, self._chart = ctx, output_format, chart
        self._style = Style(view, full, quiet, is_document=output_format == "markdown")
        # A search may be long between two candidates, so each must go out at once.
        self._terminal = Terminal(is_eager=bool(transformer))
        ctx.call_on_close(self._terminal.close)
        self.engine = engine_of(ctx)._with_limits(**dict(limits))
        self.engine._watcher = self._terminal.progress
        self._expressions, self._file, self._transformer = expressions, file, transformer
        self._dialect = dialect
        self._is_interactive = False
        self._given = Input("")  # The one in hand.
        self._status = 0
        self._told: set[str] = set()
        self._takes_view: set[bool] = set()

        swept = dict(read_sweep(name, values, self.engine.limits) for name, values in sweeps)
        self.request = Request(
            self.engine, dict(fixed), swept, dialect, transformer, self._open_file
        )
        self.request.on_start = self._terminal.work_on
        self.request.afford_settings(Question("", sweeps=swept))
        for name in uses:
            self._use(name)

    def _open_file(self, name: str, user: str | None) -> tuple[str, str]:
        if self._given.is_piped:
            raise DiceValueError("Piped input cannot read a file. Name the file with --use.")
        return used_file(self.engine.limits.length, name, user)

    def _use(self, name: str) -> None:
        """Take in the definitions of a pack or a file, or else refuse the whole command."""
        with (refusal := Answer(Question(name)))._attempt():
            self.request.program.use(name, is_file=not re.fullmatch(r"[\w-]+", name))
        if refusal.error:
            self._chart = None
            self.write([[refusal]])

    def _inputs(self) -> Iterator[Input]:
        self._is_interactive = is_interactive(self._expressions, self._file)
        may_wait = self._is_interactive or not (self._file or sys.stdin).seekable()
        has_bare_operator = any(text and not text.strip(_OPERATORS) for text in self._expressions)
        if len(self._expressions) > 1 and has_bare_operator:
            self._terminal.tell("note: Each argument is one expression. Quote any that has spaces.")
        if any(text.lower().endswith(".dice") for text in self._expressions):
            self._terminal.tell("note: A program is answered by 'diceexpr run FILE'.")
        if self._file and self._is_one_text(self._file):
            yield from map(Input, self._expressions)
            yield program_in(self._file, self.engine.limits.document)
            return
        given = None
        inputs = given_inputs(self._expressions, self._file, self.engine.limits.length)
        if self._transformer and not self._is_interactive:
            from diceexpr._answers.transformations import joined

            inputs = joined(self.engine, self._transformer, inputs)
        for given in inputs:
            yield given
            if may_wait:
                self._terminal.rest()
        if given is None and not self._is_interactive:
            self._terminal.tell("note: The input holds no expression.")

    def _is_one_text(self, file: BinaryIO) -> bool:
        """Say whether a file is for a dialect of whole texts: by choice, or by bearing its name."""
        suffix = str(getattr(file, "name", "")).rpartition(".")[2].lower()
        name = suffix if self._dialect == AUTO else self._dialect
        entry = self.engine._registry.entries("dialect").get(name)
        return bool(entry and entry.item.whole_text)

    def questions(self, programs: Iterable[Input] = ()) -> Iterator[list[Question]]:
        """Yield what each of some programs asks, or without any each line of the input."""
        for given in programs or self._inputs():
            self._told.clear()
            self._given = given
            self._terminal.work_on(given.file or given.text)
            asked = self.request.questions(given, lasting=self._is_interactive)
            if given.file is not None and not asked:
                self._terminal.tell("note: The program has no output to answer.")
            yield asked

    def answers(self, solve: Solver, programs: Iterable[Input] = ()) -> Iterator[Iterator[Answer]]:
        return (self.request.answers(asked, solve) for asked in self.questions(programs))

    def write(self, groups: Iterable[Iterable[Answer]], usual_view: str = "exactly") -> None:
        """Write each input's answers and any chart, then exit with the highest status of all."""
        tell, chart = self._terminal.tell, self._chart
        self._terminal.write(self._pieces(map(self._reported, groups)))
        if not (self._status or self._is_interactive):
            for name in self.request.unused:
                tell(f"note: {unused_note(name)}")
        if self._style.view and self._takes_view == {False}:
            tell(f"note: --view changes nothing here. {_WHERE_VIEW_APPLIES}")
        if chart and not (chart.is_empty and self._status):  # Refusals have said why.
            self._terminal.work_on("the chart", is_long=True)
            try:
                chart.save(self._style.view or usual_view)
            finally:
                for note in chart.notes:
                    tell(f"note: {note}")
        # At a prompt, a slip of the fingers is not a failure.
        if self._status and not self._is_interactive:
            self._ctx.exit(self._status)

    def _pieces(self, groups: Iterable[Iterable[Answer]]) -> Iterator[str]:
        if self._format == "json":
            from diceexpr._views.formats.json_lines import json_pieces

            return json_pieces(chain.from_iterable(groups), messages.with_remedy)
        if self._format == "csv":
            from diceexpr._views.formats.csv_rows import csv_pieces

            write_utf8()
            return csv_pieces(chain.from_iterable(groups), self.engine.limits)
        from diceexpr._views.displays import displays

        shown = (display for answers in groups for display in displays(answers, self._style))
        if self._format == "markdown":
            from diceexpr._views.formats.markdown import markdown_lines

            write_utf8()
            return (f"{line}\n" for line in markdown_lines(shown))
        from diceexpr._views.formats.text import text_lines

        return (f"{line}\n" for line in text_lines(shown, Screen.of(sys.stdout)))

    def _reported(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        """Pass each answer on, and once it is written put its notes and error on stderr."""
        for answer in answers:
            yield answer
            view, place = view_of(answer), self._place(answer)
            if answer._found is not None:
                self._takes_view.add(self._is_viewed(view))
            # A display has the caveats in its own lines.
            for note in answer.notes if self._format in _FOR_PEOPLE else view.notes():
                where = "" if note in answer._question.notes else place  # It is on the whole input.
                self._tell_once(note, f"note: {where}{printable(note)}")
            if error := answer.error:
                self._status = max(self._status, messages.exit_status(error))
                setting = answer._setting() if answer.expression else ""
                names_the_line = (error.file or "", error.line) == (self._given.file, answer.line)
                text = messages.error_text(
                    error,
                    place=("" if names_the_line else place)
                    + (f"at {setting}: " if setting else ""),
                    caret=self._format in _FOR_PEOPLE,
                    debug=self._ctx.meta[DEBUG],
                )
                self._tell_once(f"{answer.line} {answer.input} {error.message}", text)
            elif self._chart:
                self._chart.add(view, self._style)

    def _is_viewed(self, view: View[Any]) -> bool:
        """Say whether `--view` changes how this answer is shown."""
        if view.is_listing:
            return self._chart is not None
        is_swept = bool(view.answer._question.sweeps) and not self._style.full
        return (self._format in _FOR_PEOPLE or bool(self._chart)) and view.takes_view(
            swept=is_swept
        )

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
