"""The exact table of a roll whose results are words or records."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any

from diceexpr._errors import DiceValueError, MalformedResultError
from diceexpr._numbers import Exact, ratio
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.strategy import Strategy
from diceexpr._results.table import Table
from diceexpr._text import unknown

Outcome = str | tuple[Exact | str, ...]


class Outcomes(Table[Outcome]):
    """A table of words, or of records.

    A record is a tuple of numbers and words, one for each of the `fields`. For a cut table,
    `moments` holds what is known of each field of numbers, by name.
    """

    _true_moments: Callable[[str], Moments] | None = None
    """Finds the figures of a field, which a cut may hide."""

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
        self.fields = tuple(fields)
        if set(map(type, counts.values())) != {int} or min(counts.values()) <= 0:
            raise MalformedResultError("Outcomes need an outcome, each with a whole count above 0.")
        if not _fit(counts, self.fields):
            raise MalformedResultError("Each outcome must be a word, or a tuple for the fields.")
        super().__init__(dict(counts), truncated, strategy, sampled)
        self._moments = dict(moments or {})

    def probability(self, outcome: Outcome) -> Fraction:
        """Return the chance of exactly this word, or of this tuple of a record's values."""
        return ratio(self._counts.get(outcome, 0), self.total)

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
        find = self._true_moments
        return table._with(_true_moments=partial(find, field)) if find else table

    def __eq__(self, other: object) -> bool:
        differs = isinstance(other, Outcomes) and self.fields != other.fields
        return not differs and super().__eq__(other)

    __hash__ = Table.__hash__

    def __getstate__(self) -> dict[str, Any]:
        # Take along the figures that need an engine, and not the engine with all its plugins.
        margins = {name: self.marginal(name) for name in self.fields if self.truncated}
        known = {name: it.moments for name, it in margins.items() if isinstance(it, Distribution)}
        return {**self.__dict__, "_moments": self._moments | known, "_true_moments": None}


Odds = Distribution | Outcomes


def _fit(outcomes: Collection[Any], fields: Sequence[str]) -> bool:
    """Say whether all are words, or else records of these fields. Each type is tested once."""

    def are(values: Iterable[object], kind: Any) -> bool:
        return all(issubclass(each, kind) for each in set(map(type, values)))

    if not fields:
        return are(outcomes, str)
    are_records = are(outcomes, tuple) and set(map(len, outcomes)) == {len(fields)}
    return are_records and are(chain.from_iterable(outcomes), Exact | str)
