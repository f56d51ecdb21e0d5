"""One run over some inputs: each output gets its answers, and no refusal stops the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy

from diceexpr._answers.answer import Answer
from diceexpr._answers.questions import Input, Question, with_columns
from diceexpr._engine.engine import Engine
from diceexpr._engine.reader import Reader
from diceexpr._errors import DiceSyntaxError, DiceValueError, LimitError
from diceexpr._numbers import Exact
from diceexpr._programs.libraries import FileOpener
from diceexpr._programs.offers import offer_nearest, offer_quotes
from diceexpr._programs.sweeps import UNITS_PER_SETTING
from diceexpr._results.outputs import Output
from diceexpr._text import abridged, printable
from diceexpr._tree import Expr

Solver = Callable[[Answer, Expr], object]
"""Returns the result for an expression, and may add notes to its answer."""

_NOTHING_ASKED = (
    "This has nothing to answer, and what it declares ends with it."
    " Put a roll after a semicolon, as in def f() = 2d6; f(), or run it in a program."
)


def unused_note(name: str) -> str:
    return f"No roll uses the name '{abridged(name)}'."


class Request:
    """`fixed` and `sweeps` override a program's own `for`. A `transformer` may read the inputs."""

    def __init__(
        self,
        engine: Engine,
        fixed: Mapping[str, Exact],
        sweeps: Mapping[str, Sequence[Exact]],
        dialect: str | None = None,
        transformer: str | None = None,
        open_file: FileOpener | None = None,
    ) -> None:
        self.engine = engine
        self.fixed = fixed
        self.sweeps = sweeps
        self.unused = [*fixed, *sweeps]
        """Those parameters that no input so far uses."""
        self.on_start: Callable[[str], object] = id
        """Is told of each question as work on an answer begins."""
        self.only: str | None = None
        """Text that a title must hold, in any case, for its output to be answered."""
        self.program = engine._reader(dialect, transformer)
        """It holds the definitions and sweeps that every input starts with."""
        self.program.parameters, self.program.open_file = (*fixed, *sweeps), open_file

    def afford(self, units: int, fault: str) -> None:
        """Refuse a repetition whose cheapest form would already pass the work limit."""
        try:
            self.engine.budget.spend(units)
        except LimitError as error:
            raise error._reworded(f"{fault} {error.message}") from None

    def afford_settings(self, question: Question) -> None:
        if question.sweeps:
            self.afford(question.size * UNITS_PER_SETTING, "The sweep has too many values.")

    def questions(self, given: Input, *, lasting: bool = False) -> list[Question]:
        """Return what an input asks. If it is `lasting`, later inputs have what it declares."""
        program = copy(self.program)
        program.file = given.file
        outputs = _outputs(program, given.text)
        if lasting:
            self.program = program
        is_whole = any(output._dialect for output in outputs)
        idle = _unused(program.sweeps, outputs)
        if self.only and outputs:
            outputs = _titled(outputs, self.only)
        if given.file is not None:
            questions = list(map(self._in_program, outputs))
        elif is_whole:
            questions = [self._in_program(each)._replace(line=given.line) for each in outputs]
        elif outputs or lasting:
            questions = self._in_line(given, outputs)
        else:
            refusal = Output(given.text, 1, error=DiceSyntaxError(_NOTHING_ASKED))
            questions = self._in_line(given, [refusal])
        if questions and not lasting and idle:
            questions[-1] = questions[-1]._replace(notes=list(map(unused_note, idle)))
        self.unused = _unused(self.unused, outputs)
        return with_columns(questions)

    def _in_program(self, output: Output) -> Question:
        """In a program, a parameter reaches only the outputs that use it."""
        used = output.expression.parameters if output.expression else frozenset()
        question = self._question(output, output.source, output.line)
        return question._replace(
            fixed={name: value for name, value in question.fixed.items() if name in used},
            sweeps={name: values for name, values in question.sweeps.items() if name in used},
        )

    def _in_line(self, given: Input, outputs: Sequence[Output]) -> list[Question]:
        """A line is one input, so its first fault refuses the whole of it."""
        outputs = [output for output in outputs if output.error][:1] or outputs
        return [
            self._question(output, given.text if len(outputs) == 1 else output.source, given.line)
            for output in outputs
        ]

    def _question(self, output: Output, text: str, line: int | None) -> Question:
        own = {name: values for name, values in output._sweeps.items() if name not in self.fixed}
        return Question(
            text,
            line,
            output.title or None,
            output.expression,
            self.fixed,
            {**own, **self.sweeps},
            output.error,
            dialect=output._dialect,
            slips=output.slips,
        )

    def answers(self, questions: Iterable[Question], solve: Solver) -> Iterator[Answer]:
        """Yield the answer to each question at every setting."""
        for question in questions:
            if question.sweeps and (refusal := self.too_large(question)):
                yield refusal
            else:
                yield from (self.answer(question, each, solve) for each in question.settings())

    def too_large(self, question: Question) -> Answer | None:
        """Return the refusal of a sweep that has too many settings."""
        with (answer := Answer(question._replace(sweeps={}, error=None)))._attempt():
            self.afford_settings(question)
        return answer if answer.error else None

    def answer(self, question: Question, setting: Mapping[str, Exact], solve: Solver) -> Answer:
        answer = Answer(question, setting)
        self.on_start(question.input)
        if expr := question.expression:
            with answer._attempt():
                answer._note(expr.notes)
                answer.expression = expr.bind(**setting) if setting else expr
                answer._found = solve(answer, answer.expression)
        if answer.error:
            offer_quotes(answer.error)
            offer_nearest(answer.error)
        return answer


def _outputs(program: Reader, text: str) -> list[Output]:
    outputs: list[Output] = []
    with (reading := Answer(Question(text)))._attempt():
        outputs += program.outputs(text)
    return [*outputs, Output(text, 1, error=reading.error)] if reading.error else outputs


def _titled(outputs: Iterable[Output], wanted: str) -> list[Output]:
    """Return those whose titles hold a text. A refusal with no title may be the cause of others."""
    folded = " ".join(wanted.casefold().split())
    kept = [
        output
        for output in outputs
        if (folded in output.title.casefold() if output.title else output.error)
    ]
    missing = DiceValueError(f"No title holds '{abridged(printable(wanted))}'.")
    return kept or [Output(wanted, 1, error=missing)]


def _unused(names: Iterable[str], outputs: Iterable[Output]) -> list[str]:
    """Return the names that no output uses. One that could not be read may use any."""
    left = list(names)
    for output in outputs if left else ():
        used = output.expression.parameters if output.expression else left
        left = [name for name in left if name not in used]
    return left
