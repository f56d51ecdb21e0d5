"""A player's words for what is seen and for what is picked."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from diceexpr._results.strategy import Value
from diceexpr._views.card.rules import Aspect, Way
from diceexpr._views.layout.figures import as_outcome

Pool = tuple[Any, ...]
_MOST_FACES = 20  # With more, trying each face and each range of them would take too long.


def value_text(value: Value) -> str:
    if isinstance(value, tuple):
        return f"{{{','.join(map(value_text, value))}}}" if value else "none"
    return f'"{value}"' if isinstance(value, str) else as_outcome(value)


def condition_text(name: str, values: Sequence[Value]) -> str:
    """Write `r 1 to 3`, `1d6 is 5 or 6` or `p {6,6} or {6,5} or {6,4}`."""
    subject = name if name[-1].isalpha() else f"{name} is"
    if len(values) > 2 and not isinstance(values[0], str | tuple):
        return f"{subject} {value_text(values[0])} to {value_text(values[-1])}"
    return f"{subject} {' or '.join(map(value_text, values))}"


def faces_in(pools: Collection[Pool]) -> list[Any]:
    """Return the faces to speak of, highest first."""
    faces = sorted({face for pool in pools for face in pool}, reverse=True)
    return faces if len(faces) <= _MOST_FACES else []


def aspects_of(name: str, values: Collection[Any]) -> list[Aspect]:
    """Return what a rule may look at in a name, from the least telling to the whole."""
    whole: Aspect = (name, lambda value: value)
    if not all(isinstance(value, tuple) for value in values):
        return [whole]
    aspects: list[Aspect] = [(f"size({name})", len)]
    if all(pool and not isinstance(pool[0], str) for pool in values):
        aspects += [(f"max({name})", max), (f"min({name})", min), (f"total of {name}", sum)]
    aspects += [_count_of(face, name) for face in faces_in(values)]
    return [
        *aspects,
        (f"largest_set({name})", lambda pool: max(Counter(pool).values(), default=0)),
        (f"set sizes in {name}", _set_sizes),
        (f"faces in {name}", lambda pool: tuple(dict.fromkeys(pool))),
        whole,
    ]


def _set_sizes(pool: Pool) -> tuple[int, ...]:
    return tuple(sorted(Counter(pool).values(), reverse=True))


def _count_of(face: Value, name: str) -> Aspect:
    return f"count({name}, {value_text(face)})", lambda pool: pool.count(face)


def ways_to_pick(pool: Pool, picked: Pool, faces: Sequence[Any]) -> Iterator[Way]:
    """Yield each description that would lead a player from this pool to these dice."""
    showing, size = Counter(pool), len(picked)
    yield from [(0, "all")] if picked == pool else []
    yield from [(1, value_text(picked))]
    for face in faces:
        if picked == (face,) * showing[face]:
            yield 2, f"every {value_text(face)}"
        if picked == tuple(die for die in pool if die != face):
            yield 4, f"all but every {value_text(face)}"
    if picked == tuple(showing):
        yield 5, "one of each face"
    if not pool or isinstance(pool[0], str):
        return
    for face in faces:
        if picked == tuple(die for die in pool if die >= face):
            yield 3, f"every {value_text(face)} or more"
        if picked == tuple(die for die in pool if die <= face):
            yield 3, f"every {value_text(face)} or less"
        for low in (each for each in faces if each < face):
            if picked == tuple(die for die in showing if low <= die <= face):
                yield 6, f"one of each face from {value_text(low)} to {value_text(face)}"
    for end, dice in (("highest", pool), ("lowest", pool[::-1])):
        if size and sorted(picked) == sorted(dice[:size]):
            yield 4, f"the {end} {size}" if size > 1 else f"the {end}"
        if size < len(pool) and sorted(picked) == sorted(dice[len(pool) - size :]):
            yield 4, f"all but the {end} {len(pool) - size}".removesuffix(" 1")
    sets, sizes = showing.most_common(), _set_sizes(picked)
    if picked == (sets[0][0],) * sets[0][1]:
        yield 5, "the largest set (of two, the higher)"
    if sizes and Counter(picked) == {face: n for (face, _), n in zip(sets, sizes, strict=False)}:
        yield 7, f"{'+'.join(map(str, sizes))} from the largest sets, higher first"
