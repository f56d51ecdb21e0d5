"""Rolling many times, and counting what comes up."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from math import gcd
from secrets import randbits
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in, gives_things, option_text, used_as_pools
from diceexpr_plugins._rules.nodes import unlabelled
from diceexpr_plugins.roll.arithmetic import as_pool
from diceexpr_plugins.roll.chance import seeded
from diceexpr_plugins.roll.compiler import Compiler, Scope
from diceexpr_plugins.roll.costs import UNITS_PER_NODE, UNITS_PER_ROLL, fewest_dice
from diceexpr_plugins.roll.record import Value
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.sampler import Sampler
from diceexpr_plugins.roll.tails import NO_MEAN, has_heavy_tail, may_grow_without_bound

_ROLLS_FOR_A_POINT = 10_000  # No chance then has a margin of more than 0.98 points.
_FEWEST_ROLLS = 100  # These leave ten points.
_UNITS_PER_SAMPLE = 8
_MOST_WORK_FOR_A_PART = 100_000
_SHARE_FOR_PARTS = 30
_SHARE_IN_RESERVE = 50

Table = dx.Distribution | dx.Outcomes


def estimated(
    expr: dx.Expr, engine: dx.Engine, samples: int | None, seed: int | None
) -> Table | dx.Things:
    if samples is not None and samples < 2:
        raise dx.DiceValueError(f"The option {option_text('samples')} must be at least 2.")
    if isinstance(expr, dx.Aim):
        raise dx.DiceValueError(
            "An estimate cannot find the best choices. Write a rule in place of each, with if."
        )
    tree = expr.rewrite(unlabelled)
    dx.Budget(engine.limits).throw(fewest_dice(tree))  # Refuses now, and not a million dice later.
    compiler = _PartsFromTables(engine, tree)
    run = Run(engine, engine.budget, seeded(randbits(64) if seed is None else seed), 0)
    if gives_things(tree):
        return _things(_rolls(compiler.pool(tree, Scope()), run, samples), tree)
    counts: Counter[Any] = Counter()
    fields: tuple[str, ...] = ()
    for value in _rolls(compiler.total(tree, Scope()), run, samples):
        if isinstance(value, dict):
            fields = tuple(value)
        counts[tuple(value.values()) if fields else value] += 1
    return _table(counts, fields, tree)


def _things(pools: Iterable[list[Value]], tree: dx.Expr) -> dx.Things:
    """Return a table of how many times each word came up in a roll."""
    tables: dict[str, Counter[int]] = {word: Counter() for word in tree.words}
    samples = 0
    for pool in pools:
        samples += 1
        for word, times in Counter(pool).items():
            if word in tables:  # A copy that gave no word has left its total, 0.
                tables[word][times] += 1
    # A word that never came up may only be one that the roll tests for.
    seen = {word: counts for word, counts in tables.items() if counts} or tables
    return dx.Things(
        {
            word: _numbers(counts + Counter({0: samples - counts.total()}), tree)
            for word, counts in seen.items()
        }
    )


def _numbers(counts: Counter[Any], tree: dx.Expr) -> dx.Distribution:
    rolls = dx.Distribution(counts, sampled=True)
    if _lacks_mean(rolls, tree):
        return dx.Distribution(counts, sampled=True, moments=NO_MEAN)
    return rolls


def _lacks_mean(rolls: Table, tree: dx.Expr) -> bool:
    return (
        isinstance(rolls, dx.Distribution)
        and may_grow_without_bound(tree)
        and has_heavy_tail(rolls)
    )


def _table(counts: Counter[Any], fields: tuple[str, ...], tree: dx.Expr) -> Table:
    if not fields and not isinstance(next(iter(counts)), str):
        return _numbers(counts, tree)
    found = dx.Outcomes(_as_written(counts, tree), fields=fields, sampled=True)
    moments = {name: NO_MEAN for name in fields if _lacks_mean(found.marginal(name), tree)}
    return dx.Outcomes(found.counts, fields=fields, sampled=True, moments=moments)


def _rolls(roll: TotalRoller, run: Run, samples: int | None) -> Iterator[Value]:
    """Yield so many rolls, or else enough for one point, or as many as the work limit allows.

    To leave out a roll that a limit cut short would tilt the odds, so that refuses them all.
    """
    budget = run.engine.budget
    start, dearest = budget.work_left, 0
    needed = samples or _FEWEST_ROLLS
    for done in range(1, (samples or _ROLLS_FOR_A_POINT) + 1):
        before = budget.work_left
        run.budget, run.events = dx.Budget(budget.limits, budget), []  # Dice count for each roll.
        budget.spend(_UNITS_PER_SAMPLE)
        yield roll(run)
        left = budget.work_left
        dearest = max(dearest, before - left)
        # The first rolls also pay for what later ones find ready, so they foretell little.
        foreseen = (needed - done) * (start - left) // done
        if done >= min(needed // 10, _FEWEST_ROLLS) and foreseen > 2 * left:
            budget.spend(foreseen)  # Refuses now, and not when the limit is reached.
        if not samples and done >= needed and left < max(4 * dearest, start // _SHARE_IN_RESERVE):
            return


class _PartsFromTables(Compiler):
    """Draws each part that stands alone, such as an attack in a fight, from its exact table.

    That takes one step in place of many, and no die has to be shown.
    """

    def __init__(self, engine: dx.Engine, tree: dx.Expr) -> None:
        super().__init__(engine.budget, set(map(id, used_as_pools(tree))), has_labels=False)
        self._engine = engine.limited(work=engine.budget.work_left // _SHARE_FOR_PARTS + 1)
        self._found: dict[dx.Expr, TotalRoller | None] = {tree: None}  # It is always rolled.

    def total(self, expr: dx.Expr, scope: Scope) -> TotalRoller:
        return self._drawn(expr) or super().total(expr, scope)

    def pool(self, expr: dx.Expr, scope: Scope) -> PoolRoller:
        return as_pool(drawn) if (drawn := self._drawn(expr)) else super().pool(expr, scope)

    def _drawn(self, expr: dx.Expr) -> TotalRoller | None:
        if id(expr) in self._pools or not expr.children:
            return None
        self._budget.spend(UNITS_PER_NODE * sum(1 for _ in expr.walk()))
        if expr.parameters:
            return None
        if expr not in self._found:
            self._found[expr] = None
            # A part that can go wrong is left to the dice, which may never reach it.
            with suppress(dx.DiceError):
                table = self._engine.limited(work=_MOST_WORK_FOR_A_PART).distribution(expr)
                self._found[expr] = None if table.truncated else _drawing_from(table)
        return self._found[expr]


def _drawing_from(table: dx.Distribution) -> Callable[[Run], Exact]:
    values = list(table.counts)
    divisor = gcd(*table.counts.values())
    rows = Sampler(((row, row), n // divisor) for row, n in enumerate(table.counts.values()))
    bits = rows.sides.bit_length() + max(map(bits_in, values))
    units = 2 * UNITS_PER_ROLL + (bits >> 6)

    def draw(run: Run) -> Exact:
        run.budget.spend(units)
        return values[rows.draw(run.source, 1)[0]]

    return draw


def _as_written(counts: Counter[Any], tree: dx.Expr) -> dict[Any, int]:
    """Return words or records in the order of an exact table, and not as they came up."""
    places = {word: place for place, word in enumerate(tree.words)}

    def key(outcome: Any) -> list[Any]:
        values = outcome if isinstance(outcome, tuple) else [outcome]
        return [places[each] if isinstance(each, str) else each for each in values]

    return {outcome: counts[outcome] for outcome in sorted(counts, key=key)}
