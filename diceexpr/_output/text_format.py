"""Text for people: which display each result gets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from diceexpr._display.screen import Screen
from diceexpr._output.answer import Answer, Candidates, Compared, Rolls
from diceexpr._output.plain import Custom
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._text import abridged, printable

# Each display is imported where it is used, as most commands need just one.

_LONGEST_SETTING = 150  # With a roll's 1,800 characters, this still fits a chat message.


@dataclass(frozen=True)
class TextFormat:
    screen: Screen
    swept: Sequence[str]
    """The names that `--for` varies."""
    view: str
    full: bool
    quiet: bool

    def lines(self, groups: Iterable[Iterable[Answer]]) -> Iterator[str]:
        """Yield the lines for each input's answers, with a blank one between two displays."""
        separator: list[str] = []
        for answers in groups:
            as_one_table = self.swept and not self.full
            for lines, is_display in (self._sweep if as_one_table else self._each)(answers):
                if is_display:
                    yield from separator
                    separator = [""]
                yield from lines

    def _each(self, answers: Iterable[Answer]) -> Iterator[tuple[Iterable[str], bool]]:
        for answer in answers:
            if isinstance(answer.result, Rolls | Candidates):
                yield self._listing(answer), False
            elif answer.result is not None:
                yield self._display(answer), True

    def _sweep(self, answers: Iterable[Answer]) -> Iterator[tuple[Iterable[str], bool]]:
        from diceexpr._display.sweep import sweep_lines
        from diceexpr._output.digests import digest_of

        rows = []
        names: Sequence[str] = ()
        for answer in answers:
            if isinstance(answer.result, Rolls | Candidates):
                yield self._listing(answer), False
            elif answer.expression or answer.result:
                rows.append((answer.parameters, digest_of(answer)))
                names = names if answer.error else answer.inputs
        if names:
            yield sweep_lines(rows, self.screen, names=names), True

    def _listing(self, answer: Answer) -> Iterator[str]:
        setting = abridged(answer.setting(self.swept), _LONGEST_SETTING)
        match answer.result:
            case Rolls(rolls):
                for roll in rolls:
                    yield printable(f"{setting}: {roll}" if setting else str(roll))
            case Candidates(candidates):
                for candidate in candidates:
                    comment = "; ".join(filter(None, [setting, candidate.comment]))
                    remark = f"  # {comment}" if comment and not self.quiet else ""
                    yield printable(f"{candidate.expr}{remark}")

    def _display(self, answer: Answer) -> Iterator[str]:
        match answer.result:
            case Distribution() as table:
                from diceexpr._display.table import table_lines

                yield from table_lines(table, self.screen, view=self.view, full=self.full)
            case Moments() as moments:
                from diceexpr._display.summary import moments_lines

                yield from moments_lines(str(answer.expression), moments, self.screen)
            case Compared(comparison=comparison):
                from diceexpr._display.comparison import comparison_lines

                yield from comparison_lines(comparison, self.screen, view=self.view)
            case Custom(text=str() as text):
                yield from map(printable, text.expandtabs().splitlines())
            case Custom(fields):
                from diceexpr._display.mapping import mapping_lines

                yield from self.screen.title(str(answer.expression))
                yield from mapping_lines(fields, self.screen)
