"""Take every reading of a line. If they agree it is answered, and else each is offered.

Readings come from two places. A fork is a spelling with several senses, and respells the line in
each. A line with no fork left is read by every notation that could have written it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import option_text, why_not_a_label
from diceexpr_plugins._rules.nodes import unlabelled
from diceexpr_plugins.dialects import phrases
from diceexpr_plugins.dialects.doubts import own_tree, stray_names
from diceexpr_plugins.dialects.edits import Edits
from diceexpr_plugins.dialects.forks import FORKS
from diceexpr_plugins.dialects.pasted import HELD, Pasted, shown
from diceexpr_plugins.dialects.senses import Fork, Sense, Whose

_TERM = r"(?:[0-9]*+d[0-9]++(?:k[hl][0-9]++)?|[0-9]++|@[\w.]++)"
_SAME_IN_EVERY_TOOL = rf"(?:\s*+(?:[-+*{HELD}]|{_TERM}(?!\w)|(?<=\s)[^\W\d]{{2,}}+\b))*+\s*+"
_MOST_OFFERED = 8
_WORK_TO_COMPARE = 50_000


class _Reading(NamedTuple):
    text: str
    """The line, spelt so that it has no other reading."""
    tree: dx.Expr | None
    """None for a line of several rolls."""
    meaning: str = ""
    is_guess: bool = False
    offset: int = 0
    """Where the doubt is."""


def read(text: str, engine: dx.Engine, own: dx.Expr | None, *, is_printed: bool = False) -> dx.Expr:
    """Return a line's one meaning, given its tree if it is in our `own` notation.

    If it `is_printed`, what a book would mean by it is not in doubt.
    """
    pasted = Pasted(text, engine)
    readings = _distinct(_readings(pasted, own, FORKS, is_printed), engine)
    first = readings[0]
    if first.tree and not first.is_guess and not readings[1:]:
        return first.tree
    readings = readings[:_MOST_OFFERED]
    doubt = "has more than one reading" if readings[1:] else "cannot be taken as it stands"
    message = f"This {doubt}.{_offers(readings)}"
    raise pasted.error(dx.AmbiguousError, message, first.offset, *(r.text for r in readings))


def _offers(readings: Sequence[_Reading]) -> str:
    return "".join(
        f" For {each.meaning or 'our own reading'}, write {shown(each.text).rstrip('.')}."
        for each in readings
    )


def _readings(
    pasted: Pasted, own: dx.Expr | None, forks: Sequence[Fork], is_printed: bool
) -> list[_Reading]:
    """Return at least one reading, or raise the likeliest one's refusal."""
    for nth, fork in enumerate(forks):
        if senses := fork.senses(pasted):
            printed = [sense for sense in senses if is_printed and sense.whose is Whose.BOOKS]
            return _forked(pasted, printed or senses, forks[nth + 1 :], is_printed)
    if is_printed:
        return [_Reading(pasted.typed.strip(), phrases.read(pasted))]
    return _in_each_notation(pasted, None if pasted.is_quoted else own)


def _forked(
    pasted: Pasted, senses: Sequence[Sense], forks: Sequence[Fork], is_printed: bool
) -> list[_Reading]:
    readings, refusals, is_in_doubt = [], [], False
    for meaning, whose, changes in senses:
        edits, offset = Edits(pasted, changes), max(min(changes)[0], pasted.start)
        try:
            own = None if is_printed else own_tree(edits.text, pasted.engine)
            inner = _readings(Pasted(edits.text, pasted.engine), own, forks, is_printed)
        except dx.LimitError as error:
            raise edits.moved(error) from None
        except dx.DiceError as error:
            if not isinstance(error, dx.AmbiguousError) and ";" not in changes[0][2]:
                refusals.append(edits.moved(error))
                # A phrase that cannot be read is no reason to think that it was not meant.
                is_in_doubt |= whose is not Whose.OURS
                continue
            # It is no less a reading for being in doubt itself, or for being two rolls.
            inner = [_Reading(text.strip(), None) for text in error.rewrites or [edits.text]]
        for text, tree, finer, is_guess, _ in inner:
            if tree and whose is Whose.BOOKS:
                tree = replace(tree, notes=(f"It is read as {meaning}.", *tree.notes))
            is_guess |= whose is Whose.GUESS
            readings.append(
                _Reading(text, tree and edits.placed(tree), finer or meaning, is_guess, offset)
            )
    if not readings:
        raise refusals[0]
    return [each._replace(is_guess=True) for each in readings] if is_in_doubt else readings


def _in_each_notation(pasted: Pasted, own: dx.Expr | None) -> list[_Reading]:
    """Return our own reading, and after a chat command those of the tools that have it."""
    command = pasted.text[: pasted.start].strip()
    try:
        tree = _likelier(own, pasted) if own else phrases.read(pasted)
    except dx.DiceSyntaxError as error:
        tools = list(_in_tools(pasted, command))
        if command and tools:
            return tools
        # With no command to say so, that a tool could read it may be chance.
        error.message += _offers(tools)
        error.rewrites = (*(tool.text for tool in tools), *error.rewrites)
        raise
    if not command or re.fullmatch(_SAME_IN_EVERY_TOOL, pasted.masked):
        return [_Reading(pasted.typed.strip(), tree)]
    tools = list(_in_tools(pasted, command))
    return [_Reading(str(tree), tree, offset=pasted.start), *tools]


def _likelier(own: dx.Expr, pasted: Pasted) -> dx.Expr:
    """Return the line as our own notation, unless it makes more sense as a phrase."""
    if strays := stray_names(own, pasted.engine):
        with suppress(dx.DiceSyntaxError, dx.AmbiguousError):
            phrase = phrases.read(pasted)
            if stray_names(phrase, pasted.engine) < strays:
                return phrase
    return own


def _in_tools(pasted: Pasted, command: str) -> Iterator[_Reading]:
    """Yield the reading of each tool that has the command, and leaves out nothing that matters."""
    from diceexpr_plugins.dialects.tools import avrae, foundry, roll20

    for tool in (roll20.Roll20, foundry.Foundry, avrae.Avrae):
        if command and not command.startswith(tool.commands):
            continue
        with suppress(dx.DiceSyntaxError, dx.DiceValueError, dx.AmbiguousError, dx.LimitError):
            reader = tool(pasted.typed, pasted.engine)
            tree, words = reader.read(), reader.ignored
            if not words or (command and not why_not_a_label(words) and _is_wordy(words)):
                meaning = f"{tool.name}'s reading ({option_text('dialect', tool.name.lower())})"
                yield _Reading(str(tree), tree, meaning, offset=pasted.start)


def _is_wordy(text: str) -> bool:
    return not any(char.isdigit() or char in "+@" for char in text)


def _distinct(readings: list[_Reading], engine: dx.Engine) -> list[_Reading]:
    """Return the first of the readings that agree. It is no guess if another of them is not."""
    kept: list[_Reading] = []
    for reading in readings[: 2 * _MOST_OFFERED]:
        for nth, earlier in enumerate(kept):
            if _agree(earlier, reading, engine):
                kept[nth] = reading if earlier.is_guess and not reading.is_guess else earlier
                break
        else:
            kept.append(reading)
    return kept


def _agree(one: _Reading, other: _Reading, engine: dx.Engine) -> bool:
    if not (one.tree and other.tree):
        return one.text == other.text
    if _bare(one.tree) == _bare(other.tree):
        return True
    with suppress(dx.DiceError):
        trial = engine.limited(work=_WORK_TO_COMPARE)
        return trial.distribution(one.tree) == trial.distribution(other.tree)
    return False


def _bare(tree: dx.Expr) -> dx.Expr:
    """Return a tree without its labels, or the brackets that they needed."""

    def flattened(node: dx.Expr) -> dx.Expr:
        if not isinstance(node, dx.Sum):
            return unlabelled(node)
        parts = (term.terms if isinstance(term, dx.Sum) else (term,) for term in node.terms)
        return dx.Sum(tuple(term for part in parts for term in part))

    return tree.rewrite(flattened)
