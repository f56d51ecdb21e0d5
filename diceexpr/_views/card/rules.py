"""From a pick for each situation to a few rules: names that do not matter go, and runs merge.

A situation that cannot come up may fall under any rule.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from diceexpr._numbers import Exact

Way = tuple[int, str]
"""One way to say a pick, after its rank: the lowest is the plainest."""
Cases = Mapping[tuple[Any, ...], frozenset[Way]]
"""The ways to say what is picked, for the values of some names."""
Aspect = tuple[str, Callable[[Any], object]]
"""Something to look at in the value of a name, such as the highest die, and what it is called."""

_NOTHING: Aspect = "", lambda _: 0
_MOST_CASES = 100_000  # To look through for a better choice of names.


class Rule(NamedTuple):
    when: tuple[tuple[str, Sequence[Any]], ...]
    """The values that each name may have, in order."""
    pick: str


def rules_for(cases: Cases, aspects: Sequence[Sequence[Aspect]]) -> list[Rule]:
    """Return few rules that give every pick. Each name has `aspects`, which end with its value."""
    # A name with many values is the best one to be rid of. But where some names follow from
    # others, the clearest may be any of them, so each gets a turn at going last.
    places = sorted(range(len(aspects)), key=lambda at: -_variety(cases, at))
    orders = _each_last(places)[: 1 + _MOST_CASES // (len(cases) * len(places) or 1)]
    coarsest = dict(_coarsened(cases, aspects, order) for order in orders)
    cards = (card for names, fewer in coarsest.items() for card in _cards(fewer, names))
    return min(cards, key=lambda card: sum(1 + len(rule.when) for rule in card))


def _each_last(places: Sequence[int]) -> list[list[int]]:
    return [[*(at for at in places if at != last), last] for last in reversed(places)] or [[]]


def _coarsened(
    cases: Cases, aspects: Sequence[Sequence[Aspect]], order: Sequence[int]
) -> tuple[tuple[str, ...], Cases]:
    """Look at as little of each name in turn as still decides the pick."""
    names = [each[-1][0] for each in aspects]
    for place in order:
        for name, look in [_NOTHING, *aspects[place][:-1]]:
            seen = (((*k[:place], look(k[place]), *k[place + 1 :]), v) for k, v in cases.items())
            if coarser := _agreed(seen):
                cases, names[place] = coarser, name
                break
    return tuple(names), cases


def _cards(cases: Cases, names: Sequence[str]) -> Iterator[list[Rule]]:
    places = sorted((at for at, name in enumerate(names) if name), key=lambda p: _variety(cases, p))
    for order in _each_last(places):
        ordered = {tuple(key[at] for at in order): ways for key, ways in cases.items()}
        yield _merged(ordered, [names[at] for at in order])


def _variety(cases: Cases, place: int) -> int:
    return len({key[place] for key in cases})


def _agreed(cases: Iterable[tuple[tuple[Any, ...], frozenset[Way]]]) -> Cases | None:
    """Return the ways that suit every case with the same values, or None if some have none."""
    shared: dict[tuple[Any, ...], frozenset[Way]] = {}
    for key, ways in cases:
        shared[key] = common = shared.get(key, ways) & ways
        if not common:
            return None
    return shared


def _merged(cases: Cases, names: Sequence[str]) -> list[Rule]:
    if not names:
        return [Rule((), min(cases[()])[1])]
    by_value: defaultdict[Any, dict[tuple[Any, ...], frozenset[Way]]] = defaultdict(dict)
    for (value, *rest), ways in sorted(cases.items(), key=lambda case: case[0]):
        by_value[value][tuple(rest)] = ways
    is_number = isinstance(next(iter(by_value)), Exact)
    groups = _runs(by_value) if is_number else _alike(by_value)
    return [
        Rule(((names[0], values), *rule.when) if len(groups) > 1 else rule.when, rule.pick)
        for values, inner in groups
        for rule in _merged(inner, names[1:])
    ]


def _runs(by_value: Mapping[Any, Cases]) -> list[tuple[list[Any], Cases]]:
    """Join each number to those before it, for as long as they agree on what is left."""
    runs: list[tuple[list[Any], Cases]] = []
    for value, inner in by_value.items():
        if runs and (joined := _agreed([*runs[-1][1].items(), *inner.items()])):
            runs[-1] = [*runs[-1][0], value], joined
        else:
            runs.append(([value], inner))
    return runs


def _alike(by_value: Mapping[Any, Cases]) -> list[tuple[list[Any], Cases]]:
    """Join the words or pools that have the same picks, each said in its most widely used way."""
    uses = Counter(way for inner in by_value.values() for ways in inner.values() for way in ways)
    groups: defaultdict[tuple[Any, ...], list[Any]] = defaultdict(list)
    for value, inner in by_value.items():
        best = (min(ways, key=lambda way: (-uses[way], way)) for ways in inner.values())
        groups[tuple(zip(inner, best, strict=True))].append(value)
    return [
        (values, {key: frozenset([way]) for key, way in picks}) for picks, values in groups.items()
    ]
