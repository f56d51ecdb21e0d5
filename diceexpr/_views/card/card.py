"""The blocks of a card: what best play gains, and a table of rules for each choice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from typing import Any

from diceexpr._front_end import option_text
from diceexpr._results.strategy import Decision, Strategy
from diceexpr._text import abridged
from diceexpr._tree import ChooseDice, ChooseNumber, Expr, Name
from diceexpr._tree.verdicts import asks_yes_or_no
from diceexpr._views.blocks import Note, Sentences, Table
from diceexpr._views.card.phrases import (
    Pool,
    aspects_of,
    condition_text,
    faces_in,
    value_text,
    ways_to_pick,
)
from diceexpr._views.card.rules import Rule, Way, rules_for
from diceexpr._views.layout.figures import as_decimal, as_percent

_Row = tuple[str, str]
_MOST_CHOICES = 6
_MOST_ROWS = 16
_FEW_ROWS = 4  # So few are clearer without an "otherwise".
_VALUES_IN_A_ROW = 3
_LONGEST_CALL = 60


def card(
    strategy: Strategy, game: Expr | None, *, full: bool, owner: str = ""
) -> Iterator[Sentences | Table | Note]:
    """Yield the card of a game. `owner` is its name, if it is shown among others."""
    gain = _gain(strategy, is_chance=asks_yes_or_no(game))
    yield Sentences([f"{owner}: {gain}" if owner else gain])
    choices = [list(own) for _, own in groupby(strategy.decisions, lambda it: it.choice.number)]
    is_abridged = not full and len(choices) > _MOST_CHOICES
    # A definition that is called twice is often played the same way both times.
    calls: defaultdict[tuple[str, tuple[_Row, ...]], list[str]] = defaultdict(list)
    for decisions in choices if full else choices[:_MOST_CHOICES]:
        source, _, name, within, _ = decisions[0].choice.wording
        key = f"{name} = {source}" if name else source, tuple(_rows(_rules(decisions)))
        calls[key] += [abridged(within, _LONGEST_CALL)] if within else []
    for (heading, rows), places in calls.items():
        if not full and len(rows) > _MOST_ROWS:
            is_abridged = True
            more = f"... {len(rows) - _MOST_ROWS + 1:,} more rules"
            rows = (*rows[: _MOST_ROWS - 2], (more, ""), rows[-1])
        where = f", in {' and '.join(dict.fromkeys(places))}" if places else ""
        yield Table(["when", "pick"], rows, heading + where)
    if is_abridged:
        yield Note(f"The strategy is abridged: {option_text('full', True)} lists all of it.")


def _gain(strategy: Strategy, *, is_chance: bool) -> str:
    best, plain = strategy.worth, strategy.first_option_worth
    figure: Callable[[Fraction], str] = as_percent if is_chance else as_decimal
    start = f"Best play gives a {'chance' if is_chance else 'mean'} of {figure(best)}"
    if plain is None:
        return f"{start}."
    if plain == best:
        return f"{start}, and so does always taking the first option."
    gain = figure(abs(best - plain)).replace("%", " points")
    against = figure(Fraction(plain))
    return f"{start}, against {against} for always taking the first option: a gain of {gain}."


def _rules(decisions: Sequence[Decision]) -> list[Rule]:
    names = list(decisions[0].situation)
    values = [tuple(decision.when.values()) for decision in decisions]
    aspects = [aspects_of(name, {each[at] for each in values}) for at, name in enumerate(names)]
    return rules_for(dict(zip(values, _ways(decisions), strict=True)), aspects)


def _ways(decisions: Sequence[Decision]) -> Iterator[frozenset[Way]]:
    """Yield, for each decision of one choice, all the ways to say its pick."""
    match decisions[0].choice:
        case ChooseDice(Name(name)):
            pools: list[Any] = [decision.when[name] for decision in decisions]
            faces = faces_in(pools)

            @cache
            def ways(pool: Pool, picked: Pool) -> frozenset[Way]:
                return frozenset(ways_to_pick(pool, picked, faces))

            yield from map(ways, pools, (decision.pick for decision in decisions))
        case ChooseNumber():
            for each in decisions:
                equals = (name for name, value in each.situation.items() if value == each.pick)
                named = ((1, f"the same as {name}") for name in equals)
                yield frozenset([(0, value_text(each.pick)), *named])
        case _:
            yield from (frozenset([(0, str(decision.picked))]) for decision in decisions)


def _rows(rules: Sequence[Rule]) -> list[_Row]:
    rows = [(when, rule.pick) for rule in rules for when in _conditions(rule)]
    [(commonest, times)] = Counter(pick for _, pick in rows).most_common(1)
    if len(rows) <= _FEW_ROWS or times == 1:
        return rows
    return [*(row for row in rows if row[1] != commonest), ("otherwise", commonest)]


def _conditions(rule: Rule) -> Iterator[str]:
    """Yield the text of a rule's situations: on several rows, if it lists many words or pools."""
    columns = []
    for name, values in rule.when:
        step = _VALUES_IN_A_ROW if isinstance(values[0], str | tuple) else len(values)
        starts = range(0, len(values), step)
        columns.append([condition_text(name, values[at : at + step]) for at in starts])
    return (", ".join(parts) or "always" for parts in product(*columns))
