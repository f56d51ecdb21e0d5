"""From answers to displays: one for each answer, or one for all those of a sweep."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from diceexpr._answers.answer import Answer
from diceexpr._errors import DiceError
from diceexpr._text import abridged
from diceexpr._views.blocks import Block, Note, Refusal
from diceexpr._views.results import view_of
from diceexpr._views.view import Style, View

if TYPE_CHECKING:
    from diceexpr._views.sweeps import Sweep

_MOST_IN_FULL = 4


class Display(NamedTuple):
    blocks: Iterable[Block]
    is_listing: bool = False
    """Whether it is lines that follow those of the last listing with no gap."""


def displays(answers: Iterable[Answer], style: Style) -> Iterator[Display]:
    """Yield the displays of one input. Each must be written before the next is taken."""
    sweeps: list[Sweep] = []
    messages: list[Block] = []
    told: set[tuple[str, str]] = set()

    def untold(answer: Answer) -> Iterator[Block]:
        """Yield its notes and error, but not again for each value of a sweep."""
        for message in _messages(answer) if style.has_messages else ():
            text = message.error.message if isinstance(message, Refusal) else message.text
            if (answer.input, text) not in told:
                told.add((answer.input, text))
                yield message

    for view in _gathered(map(view_of, answers), style):
        if isinstance(view, list):
            from diceexpr._views.sheets import sheet

            yield from _finished(sweeps, messages, style)
            remarks = (message for each in view for message in untold(each.answer))
            yield Display(chain(sheet(view, style), remarks))
            continue
        answer, question = view.answer, view.answer._question
        if question.sweeps and not (style.full or view.is_listing):
            from diceexpr._views.sweeps import Sweep, may_share

            if not sweeps or sweeps[-1].question is not question:
                if sweeps and not may_share(sweeps[-1].question, question):
                    yield from _finished(sweeps, messages, style)
                sweeps.append(Sweep(question, style.view))
            sweeps[-1].add(view)
            messages += untold(answer)
            continue
        yield from _finished(sweeps, messages, style)
        if answer._found is not None:
            yield Display(chain(view.display(style), untold(answer)), view.is_listing)
        elif refusal := list(untold(answer)):
            yield Display(refusal)
    yield from _finished(sweeps, messages, style)


def _gathered(views: Iterable[View[Any]], style: Style) -> Iterator[View[Any] | list[View[Any]]]:
    """Yield each view, but the many plain outputs of a whole text as one list."""

    def may_be_listed(view: View[Any]) -> bool:
        if style.full or not view.answer.dialect or view.answer._question.sweeps:
            return False
        from diceexpr._views.sheets import fits_a_line

        return view.found is None or fits_a_line(view)

    for is_plain, alike in groupby(views, may_be_listed):
        if is_plain:
            run = list(alike)
            is_many = sum(view.found is not None for view in run) > _MOST_IN_FULL
            yield from [run] if is_many else run
        else:
            yield from alike


def _finished(sweeps: list[Sweep], messages: list[Block], style: Style) -> Iterator[Display]:
    """Yield the tables of the sweeps so far, with the messages after them, and forget both."""
    if not sweeps:
        return
    from diceexpr._views.sweeps import shared

    tables = shared([sweep.viewed() for sweep in sweeps if sweep.digests])
    *others, last = [list(_with_plot(table, style)) for table in tables] or [[]]
    yield from map(Display, filter(None, [*others, last + messages]))
    sweeps.clear()
    messages.clear()


def _with_plot(sweep: Sweep, style: Style) -> Iterator[Block]:
    yield from sweep.blocks(style)
    if style.has_plots and any(each.points for each in sweep.digests):
        from diceexpr._views.sweep_plots import sweep_plot

        yield sweep_plot([sweep])


def _messages(answer: Answer) -> Iterator[Note | Refusal]:
    yield from map(Note, answer.notes)
    if error := answer.error:
        setting = answer._setting() if answer.expression else ""
        place = ", ".join(filter(None, [answer.title, setting and f"at {setting}"]))
        yield Refusal(error, (f"{abridged(place)}: " if place else "") + in_prose(error))


def in_prose(error: DiceError) -> str:
    """Return the message, with any remedy that is open to one who can only type rolls."""
    if name := error.name and abridged(error.name):
        return f"{error.message} To give it one, start with: let {name} = 3 in"
    return error.message
