"""One table for a roll over many values of its parameters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import isfinite

from diceexpr._display.columns import column_lines
from diceexpr._display.comparison import legend_lines, letter, short_names
from diceexpr._display.curve import Curve, slack_of
from diceexpr._display.facts import (
    chance_figures,
    is_test,
    moment_caveats,
    moment_figures,
    table_caveats,
    table_figures,
)
from diceexpr._display.figures import as_decimal, as_outcome, as_percent
from diceexpr._display.mapping import flattened, value_text
from diceexpr._display.screen import Screen
from diceexpr._errors import DiceError
from diceexpr._numbers import Exact
from diceexpr._results.comparison import Comparison
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments

SweepRow = tuple[Mapping[str, Exact], object]

# Means from cut tables are this close to the truth or closer, so a smaller lead is a tie.
_CUT_MEAN_ERROR = Fraction(1, 10**9)


@dataclass(frozen=True)
class Digest:
    """All that a sweep shows of one result. It is small, and can stand in for that result."""

    cells: Mapping[str, str]
    """The text under each heading."""
    points: Mapping[str, Exact] = field(default_factory=dict)
    """What a chart plots, by the name of its line."""
    measure: str = ""
    """What the points are: `chance`, `mean` or `value`."""
    caveats: Sequence[str] = ()


def sweep_lines(
    rows: Iterable[SweepRow], screen: Screen, *, names: Sequence[str] = ()
) -> Iterator[str]:
    """Yield a row for each result. `names` are the rolls, with their parameters still free."""
    rolls = [screen.legible(name) for name in names]
    digests = [(parameters, digest(result, rolls)) for parameters, result in rows]
    if not digests:
        return
    yield from screen.title(rolls[0]) if len(rolls) == 1 else legend_lines(rolls, screen)
    swept = swept_names([parameters for parameters, _ in digests])
    headings = list(dict.fromkeys(heading for _, each in digests for heading in each.cells))
    headings.sort(key=lambda heading: heading == "error")
    body = (
        [as_outcome(parameters[name]) for name in swept]
        + [each.cells.get(heading, "") for heading in headings]
        for parameters, each in digests
    )
    yield from column_lines([*swept, *headings], body, screen)
    for caveat in dict.fromkeys(caveat for _, each in digests for caveat in each.caveats):
        yield from screen.note(caveat)


def swept_names(settings: Sequence[Mapping[str, Exact]]) -> list[str]:
    """Return the parameters that change from row to row, or all of them if none does."""
    first = settings[0]
    changing = [name for name in first if any(each[name] != first[name] for each in settings)]
    return changing or list(first)


def digest(result: object, names: Sequence[str] = ()) -> Digest:
    match result:
        case Digest():
            return result
        case DiceError():
            return Digest({"error": result.message})
        case Distribution() if is_test(result):
            chance = result.probability(1)
            return Digest(chance_figures(result), {"": chance}, "chance", table_caveats(result))
        case Distribution():
            mean = result._moments.mean
            return Digest(table_figures(Curve(result)), {"": mean}, "mean", table_caveats(result))
        case Moments():
            return Digest(moment_figures(result), {"": result.mean}, "mean", moment_caveats(result))
        case Comparison():
            return _comparison_digest(result, names)
        case Mapping():
            values = flattened(result)
            points = {
                key: value for key, each in values.items() if (value := _exact(each)) is not None
            }
            return Digest({key: value_text(each) for key, each in values.items()}, points, "value")
        case _:
            return Digest({"result": value_text(result)})


def _exact(value: object) -> Exact | None:
    if isinstance(value, float):
        return Fraction(value) if isfinite(value) else None
    return value if isinstance(value, Exact) else None


def _comparison_digest(comparison: Comparison, rolls: Sequence[str]) -> Digest:
    tables = comparison.tables
    names = short_names(rolls) or [letter(place) for place in range(len(tables))]
    caveats = [caveat for table in tables for caveat in table_caveats(table)]
    if all(map(is_test, tables)):
        measure, scores = "chance", [table.probability(1) for table in tables]
        texts = list(map(as_percent, scores, map(slack_of, tables)))
        margin = sum(table.truncated for table in tables)
    else:
        measure, scores = "mean", [table._moments.mean for table in tables]
        texts = list(map(as_decimal, scores))
        margin = 0 if all(table._moments.exact for table in tables) else _CUT_MEAN_ERROR
        caveats.insert(0, "The figures are means, and the better roll has the higher one.")
    enough = max(scores) - margin
    best = [name for name, score in zip(names, scores, strict=True) if score >= enough]
    cells = dict(zip(names, texts, strict=True))
    cells["better"] = "tie" if len(best) == len(names) else ", ".join(best)
    labels = rolls if len(set(rolls)) == len(tables) else names
    return Digest(cells, dict(zip(labels, scores, strict=True)), measure, caveats)
