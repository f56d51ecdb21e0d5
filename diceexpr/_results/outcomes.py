"""The exact table of a roll whose results are words or records."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from types import MappingProxyType
from typing import Any

from diceexpr._errors import DiceValueError, MalformedResultError
from diceexpr._numbers import Exact, ratio
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.sampling import chance_margin
from diceexpr._results.shown import shown
from diceexpr._results.strategy import Strategy
from diceexpr._text import unknown

Outcome = str | tuple[Exact | str, ...]


class Outcomes:
    """How many ways each word, or each record, can happen. The options are as in `Distribution`.

    A record is a tuple of numbers and words, one for each of the `fields`. For a cut table,
    `moments` holds what is known of each field of numbers, by name.
    """

    def __init__(
        self,
        counts: Mapping[Outcome, int],
        *,
        fields: Sequence[str] = (),
        truncated: Exact = 0,
        moments: Mapping[str, Moments] | None = None,
        strategy: Strategy | None = None,
        sampled: bool = False,
    ) -> None:
        self._counts = dict(counts)
        self.fields = tuple(fields)
        self.strategy = strategy
        self.truncated = Fraction(truncated)
        if not counts or not all(type(count) is int and count > 0 for count in counts.values()):
            raise MalformedResultError("Outcomes need an outcome, each with a whole count above 0.")
        if not _fit(counts, self.fields):
            raise MalformedResultError("Each outcome must be a word, or a tuple for the fields.")
        self.total = sum(counts.values())
        self.samples = self.total if sampled else None
        self._moments = dict(moments or {})
        self._true_moments: Callable[[str], Moments] | None = None

    def _of(self, true_moments: Callable[[str], Moments]) -> "Outcomes":
        """Return these counts with a way to find the figures of a field, which a cut may hide."""
        table = object.__new__(type(self))
        vars(table).update(vars(self), _true_moments=true_moments)
        return table

    @property
    def counts(self) -> Mapping[Outcome, int]:
        """The ways to get each outcome. Numbers ascend; words are as first written. Read-only."""
        return MappingProxyType(self._counts)

    def probability(self, outcome: Outcome) -> Fraction:
        """Return the chance of exactly this word, or of this tuple of a record's values."""
        return ratio(self._counts.get(outcome, 0), self.total)

    def margin(self, chance: Exact | float) -> float:
        """Return the 95% margin of a chance that was read off an estimate; otherwise 0."""
        return chance_margin(float(chance), self.samples) if self.samples else 0.0

    def marginal(self, field: str) -> "Distribution | Outcomes":
        """Return the table of one field of a record, whatever the others show."""
        if field not in self.fields:
            raise DiceValueError(unknown("field", field, self.fields))
        numbers: Counter[Exact] = Counter()
        words: Counter[Outcome] = Counter()
        place = self.fields.index(field)
        for outcome, count in self._counts.items():
            if isinstance(value := outcome[place], str):
                words[value] += count
            else:
                numbers[value] += count
        cut, sampled = self.truncated, bool(self.samples)
        if words:
            return Outcomes(words, truncated=cut, sampled=sampled)
        known = self._moments.get(field)
        table = Distribution(numbers, truncated=cut, moments=known, sampled=sampled)
        return table._of(None, partial(self._true_moments, field)) if self._true_moments else table

    def __eq__(self, other: object) -> bool:
        """Say whether the odds are the same, whatever the scale of the counts."""
        if not isinstance(other, Outcomes):
            return NotImplemented
        return (self.fields, self._counts.keys()) == (other.fields, other._counts.keys()) and all(
            count * other.total == other._counts[key] * self.total
            for key, count in self._counts.items()
        )

    def __hash__(self) -> int:
        return hash(frozenset(self._counts))

    def __repr__(self) -> str:
        return shown(self)

    def __getstate__(self) -> dict[str, Any]:
        # Take along the figures that need an engine, and not the engine with all its plugins.
        margins = {name: self.marginal(name) for name in self.fields if self.truncated}
        known = {name: it.moments for name, it in margins.items() if isinstance(it, Distribution)}
        return {**self.__dict__, "_moments": self._moments | known, "_true_moments": None}


def _fit(outcomes: Collection[Any], fields: Sequence[str]) -> bool:
    """Say whether all are words, or else records of these fields. Each type is tested once."""

    def are(values: Iterable[object], kind: Any) -> bool:
        return all(issubclass(each, kind) for each in set(map(type, values)))

    if not fields:
        return are(outcomes, str)
    are_records = are(outcomes, tuple) and set(map(len, outcomes)) == {len(fields)}
    return are_records and are(chain.from_iterable(outcomes), Exact | str)
