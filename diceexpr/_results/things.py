"""What a roll gives whose result is any number of words."""

from collections.abc import Iterator, Mapping

from diceexpr._results.distribution import Distribution
from diceexpr._results.shown import shown


class Things(Mapping[str, Distribution]):
    """For each word of a pool, the table of how many times it comes up."""

    def __init__(self, tables: Mapping[str, Distribution]) -> None:
        self._tables = dict(tables)

    def __getitem__(self, word: str) -> Distribution:
        return self._tables[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return shown(self)
