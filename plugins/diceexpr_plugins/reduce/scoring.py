"""The errors of many recipes at once, in floats, to rank them.

The spectrum of a sum is the product of its dice's spectra, so one inverse FFT gives a recipe's
table on a grid around the mean. Where totals are too many for a grid, only the low frequencies
are kept, and the errors are rough.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import gcd, isqrt
from statistics import NormalDist
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

import diceexpr as dx
from diceexpr_plugins.reduce.problem import Problem
from diceexpr_plugins.reduce.recipes import Kind, Recipe, Score, Term
from diceexpr_plugins.reduce.spectra import Floats, spectra_of

Rows = NDArray[np.intp]
"""One recipe a row, as places in a list of terms. -1 pads a short row."""

_LARGEST_GRID = 1 << 13
_ROUGH_GRID = 1 << 11
_CELLS_AT_ONCE = 1 << 16  # Small enough to stay in the processor's cache.
_RECIPES_AT_ONCE = 256
_SLACK = 1e-9  # Totals nearer than this, in cells, are taken as one.
_FINEST = 10**6  # So a cell may be at most this many times the gap between two totals.
_NOISE = 1e-13
_Shift = TypeVar("_Shift", float, Floats)


class Grid(NamedTuple):
    """`size` points, `cell` apart. It is `precise` if every total falls on one."""

    size: int
    cell: int
    precise: bool


def grid_for(reach: int, step: int) -> Grid:
    """Return a grid for totals that are `step` apart and within `reach` of their mean."""
    size = 1 << (2 * (reach // step) + 4).bit_length()
    if size <= _LARGEST_GRID:
        return Grid(size, step, precise=True)
    return Grid(_ROUGH_GRID, 1 << (2 * reach // _ROUGH_GRID).bit_length(), precise=False)


class Scorer:
    """Scores against the input's table or, where that is past the limits, a normal curve.

    Each recipe takes the `nearest` constant, or else the one that restores the mean.
    """

    def __init__(self, problem: Problem, *, nearest: bool) -> None:
        self._problem = problem
        self._nearest = nearest
        self._curves: dict[Grid, tuple[Floats, Floats]] = {}
        self.precise = problem.odds is not None
        """Whether every error so far is right to a float's precision."""

    def scores(
        self, recipes: Sequence[Recipe], budget: dx.Budget
    ) -> Iterator[tuple[Recipe, Score]]:
        for start in range(0, len(recipes), _RECIPES_AT_ONCE):
            batch = recipes[start : start + _RECIPES_AT_ONCE]
            budget.spend(sum(map(self._problem.recipe_units, batch)))
            places: dict[Term, int] = {}
            rows = np.full((len(batch), max(1, *map(len, batch))), -1, dtype=np.intp)
            for row, recipe in zip(rows, batch, strict=True):
                row[: len(recipe)] = [places.setdefault(term, len(places)) for term in recipe]
            reach = max(_reach(recipe, self._problem.kinds) for recipe in batch)
            grid = grid_for(reach, gcd(*(term.multiplier for term in places)) or 1)
            errors, shifts = self.errors(list(places), rows, grid, budget)
            yield from zip(batch, map(Score, errors.tolist(), shifts.tolist()), strict=True)

    def errors(
        self, terms: Sequence[Term], rows: Rows, grid: Grid, budget: dx.Budget
    ) -> tuple[Floats, Floats]:
        """Return each row's error, and how far its best constant moves the mean."""
        problem = self._problem
        _pay(problem, terms, rows, grid, len(problem.residues) if self._nearest else 1, budget)
        if not (grid.precise and problem.odds and grid.cell * problem.odds.denominator <= _FINEST):
            self.precise = False
        spectra = spectra_of(terms, problem.kinds, grid.size, grid.cell)
        errors, best_shifts = np.ones(len(rows)), np.zeros(len(rows))
        for (offset, shift), members in self._alignments(terms, rows, grid).items():
            shifts = self._shifts(shift)
            budget.spend((100 + grid.size // 8) * (len(shifts) + 1) // 2)
            turn = np.exp(-2j * np.pi * np.fft.rfftfreq(grid.size) * (offset + grid.size // 2))
            bands = [self._band(grid, each * (1 / grid.cell) - offset, budget) for each in shifts]
            for part in np.array_split(members, 1 + len(members) * grid.size // _CELLS_AT_ONCE):
                product = spectra[rows[part, 0]]
                for column in rows[part, 1:].T:
                    product *= spectra[column]
                curves = np.fft.irfft(product * turn, grid.size).cumsum(axis=1)
                gaps = [np.maximum(curves - low, high - curves).max(axis=1) for low, high in bands]
                errors[part] = least = np.min(gaps, axis=0)
                best_shifts[part] = np.take(shifts, np.argmax(gaps <= least + _NOISE, axis=0))
        return errors, best_shifts

    def _shifts(self, first: float) -> list[float]:
        """Return how far each constant moves the mean, least first, given the first residue's."""
        if not self._nearest:
            return [0]
        residues = self._problem.residues
        shifts = [_wrapped(first + float(residue - residues[0])) for residue in residues]
        ends = [0.5, -0.5] if any(abs(shift) > 0.5 - _SLACK for shift in shifts) else []
        return sorted((shift for shift in shifts if abs(shift) <= 0.5 - _SLACK), key=abs) + ends

    def _alignments(
        self, terms: Sequence[Term], rows: Rows, grid: Grid
    ) -> dict[tuple[float, float], Rows]:
        """Group rows by how their totals lie against the input's.

        The key is how far past a total the row's mean is, in cells, and how far that mean is
        above the input's.
        """
        problem = self._problem
        parts = np.zeros((len(terms) + 1, 2))
        for part, (multiplier, kind, rolls) in zip(parts, terms, strict=False):
            mean, face = problem.kinds[kind].mean, problem.kinds[kind].die.runs[0][0]
            past_face = rolls * multiplier * (mean.numerator - face * mean.denominator)
            cell, one = grid.cell * mean.denominator, mean.denominator
            part[:] = past_face % cell / cell, past_face % one / one
        offsets, shifts = (parts[:, 0][rows].sum(axis=1), parts[:, 1][rows].sum(axis=1))
        offsets = (offsets + _SLACK) % 1 - _SLACK if grid.precise else 0 * offsets
        shifts += float((problem.residues[0] - problem.mean) % 1)
        shifts = _wrapped(shifts) if self._nearest else 0 * shifts
        keys = np.rint(offsets * 1e7) * 1e8 + np.rint(shifts * 1e7)
        order = np.argsort(keys, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
        return {(offsets[group[0]], shifts[group[0]]): group for group in groups}

    def _band(self, grid: Grid, centre: float, budget: dx.Budget) -> tuple[Floats, Floats]:
        """Return the input's chance of at most each point, and of less than the next point.

        A recipe's curve is level from one point to the next, while the input's rises from the
        first of these to the second.
        """
        if grid not in self._curves:
            self._curves[grid] = _curve(self._problem, grid, budget)
        totals, below = self._curves[grid]
        points = np.arange(grid.size) - grid.size // 2 + centre
        if not grid.precise:
            middle = below[np.searchsorted(totals, points + 0.5)]
            return middle, middle
        low = below[np.searchsorted(totals, points + _SLACK)]
        return low, below[np.searchsorted(totals, points + 1 - _SLACK)]


def _wrapped(shift: _Shift) -> _Shift:
    """Add the whole number that brings a shift to within a half of 0."""
    return (shift + 0.5 - _SLACK) % 1 - 0.5 + _SLACK


def _pay(
    problem: Problem, terms: Sequence[Term], rows: Rows, grid: Grid, bands: int, budget: dx.Budget
) -> None:
    """Charge for each term's spectrum and each row's FFT, and check the spectra's memory."""
    budget.check_table(len(terms) * grid.size // 32, 0)
    runs = (len(problem.kinds[term.kind].die.runs) for term in terms)
    term_units = sum(12 + grid.size // 64 if n == 1 else n * (40 + grid.size // 16) for n in runs)
    row_units = len(rows) * grid.size * (16 + 8 * bands + rows.shape[1]) // 2800
    budget.spend(200 + term_units * problem.step_units + row_units)


def _curve(problem: Problem, grid: Grid, budget: dx.Budget) -> tuple[Floats, Floats]:
    """Return the input's totals on the grid, in cells from its mean, and the chance below each."""
    odds, mean = problem.odds, problem.mean
    if odds is None:
        budget.spend(grid.size)
        stdev = float(problem.variance / grid.cell**2) ** 0.5
        edges = np.arange(grid.size + 1.0) - grid.size // 2
        return edges[:-1] + 0.75, np.array(list(map(NormalDist(0, stdev + _SLACK).cdf, edges)))
    reach = (grid.size // 2 + 2) * grid.cell
    first, last = bisect_left(odds.values, mean - reach), bisect_left(odds.values, mean + reach)
    budget.spend((last - first) * problem.step_units * odds.value_units // 3)
    origin = mean // 1
    totals = np.array([float((value - origin) / grid.cell) for value in odds.values[first:last]])
    return totals - float((mean - origin) / grid.cell), np.array(odds.below[first : last + 1])


def _reach(recipe: Recipe, kinds: Sequence[Kind]) -> int:
    """Return how far a total gets from the mean, but for a chance below 1e-14 (Hoeffding)."""
    farthest = squares = 0
    for multiplier, kind, rolls in recipe:
        farthest += rolls * multiplier * kinds[kind].reach
        squares += rolls * (multiplier * kinds[kind].span) ** 2
    return min(farthest, isqrt(17 * squares) + 1)
