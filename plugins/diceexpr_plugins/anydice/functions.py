"""Calling a function: converting its arguments, and running it for each roll of their dice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

import diceexpr as dx
from diceexpr.helpers import abridged
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins.anydice import dice, rolls
from diceexpr_plugins.anydice.library import BUILT_IN
from diceexpr_plugins.anydice.machine import Machine
from diceexpr_plugins.anydice.names import Names
from diceexpr_plugins.anydice.operators import as_pool
from diceexpr_plugins.anydice.syntax import LEVELS_PER_NESTING, too_deep
from diceexpr_plugins.anydice.values import EMPTY, NO_FACES, Pool, Questions, Scope, Value

SLOT = "_"
"""A parameter, in the pattern that names a function."""

_FEW_RUNS = 200  # Listing so many is quicker than finding out which of them differ.

_Cases = Sequence[tuple[Value, int]]


@dataclass(frozen=True, eq=False)
class Function:
    parameters: Sequence[str]
    types: str
    """For each parameter: n, s, d or ?."""
    body: Callable[[Scope], Value | None]
    units: int = 1
    """The price of running the body once, less its loops and calls."""
    names: Names = field(default_factory=Names)
    built_in: Callable[..., Value] | None = None


class Functions:
    """The functions that a program can call by now, each under its pattern."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._outer: dict[Function, list[str]] = {}
        self._defined = dict(self._built_in(*entry) for entry in BUILT_IN.items())

    def _built_in(self, pattern: str, function: Callable[..., Value]) -> tuple[str, Function]:
        words = pattern.split()
        types = "".join(word[1] for word in words if word[0] == ":")
        names = "ABCD"[: len(types)]

        def body(scope: Scope) -> Value:
            return function(self._machine, *[scope[name] for name in names])

        pattern = " ".join(SLOT if word[0] == ":" else word for word in words)
        return pattern, Function(names, types, body, 2, built_in=function)

    def define(self, pattern: str, function: Function) -> None:
        if self._defined.get(pattern) is not function:
            self._defined[pattern] = function
            self._outer.clear()
            self._machine.forget()

    def find(self, pattern: str) -> Function:
        if not (function := self._defined.get(pattern)):
            raise self._unknown(pattern)
        return function

    def call(self, function: Function, arguments: list[Value], scope: Scope) -> Value:
        machine = self._machine
        if machine.depth >= machine.maximum_depth:
            return machine.dice(_cut_off)
        rolled, sums_result = _convert(machine, arguments, function.types)
        if function.built_in and not rolled:
            return function.built_in(machine, *arguments)
        outer = self._outer_names(function)
        key = (function, machine.depth, *arguments, *map(scope.get, outer))
        if (result := machine.recall(key)) is None:
            if machine.depth >= LEVELS_PER_NESTING * machine.budget.limits.nesting:
                raise too_deep()
            machine.budget.spend(3 + function.units)
            inner = {name: scope[name] for name in outer if name in scope}
            inner.update(zip(function.parameters, arguments, strict=True))
            machine.depth += 1
            try:
                if rolled:
                    in_order = not function.names.writes.isdisjoint(outer)
                    result = _expanded(machine, function, inner, arguments, rolled, in_order)
                elif (result := function.body(inner)) is None:
                    result = EMPTY
            finally:
                machine.depth -= 1
            machine.remember(key, result)
        return machine.summed(result) if sums_result and not isinstance(result, Pool) else result

    def _outer_names(self, function: Function) -> list[str]:
        """Return the callers' variables that a call may read, itself or through other calls."""
        if function not in self._outer:
            reached, reads = [function], set[str]()
            seen = {function}
            for names in (each.names for each in reached):
                self._machine.budget.spend(1 + len(names.reads) + len(names.calls))
                reads |= names.reads
                callees = {self._defined[call] for call in names.calls if call in self._defined}
                reached += callees - seen
                seen |= callees
            self._outer[function] = list(reads.difference(function.parameters))
        return self._outer[function]

    def _unknown(self, pattern: str) -> dx.DiceValueError:
        from difflib import get_close_matches

        message = f"There is no function [{abridged(pattern)}] by this point of the program."
        known = [each for each in self._defined if len(each) < 100][-200:]
        for nearest in get_close_matches(pattern[:100], known, n=1):
            message += f" Did you mean [{nearest}]?"
            if nearest.count(SLOT) > pattern.count(SLOT):
                message += " Arguments like d4 d6, or 5 -1, run together unless they are in ( )."
        return dx.DiceValueError(message)


def _cut_off(machine: Machine) -> Pool:
    depth = machine.maximum_depth
    cut = (
        f"As in AnyDice, calls go at most {depth:,} deep, and a deeper one has no result. "
        f'To go further, write: set "maximum function depth" to {depth * 2}'
    )
    return Pool(NO_FACES, 0, cuts=frozenset([cut]))


def _convert(machine: Machine, arguments: list[Value], types: str) -> tuple[list[int], bool]:
    """Convert arguments in place. Say which are dice to roll, and whether a sequence was summed."""
    rolled, has_sum = [], False
    for place, wanted in enumerate(types):
        if wanted == "?":
            continue
        value = arguments[place]
        if wanted == "d":
            arguments[place] = as_pool(machine, value)
        elif isinstance(value, int):
            if wanted == "s":
                arguments[place] = (value,)
        elif isinstance(value, Pool):
            rolled.append(place)
        elif wanted == "n":
            arguments[place], has_sum = machine.summed(value), True
    return rolled, has_sum


def _expanded(
    machine: Machine,
    function: Function,
    scope: Scope,
    arguments: list[Value],
    rolled: list[int],
    in_order: bool,
) -> Pool:
    """Return the die of a function's results over all rolls of its arguments.

    Rolls of a big pool run as one if the body cannot tell them apart. What it asks of them shows
    only as it runs, so it is run again on finer classes of rolls until it asks nothing new.
    That will not do `in_order`, where one run of the body may read what an earlier one wrote.
    """
    pools = {place: pool for place in rolled if isinstance(pool := arguments[place], Pool)}
    cuts = frozenset[str]().union(*[pool.cuts for pool in pools.values()])
    if not all(pool.die for pool in pools.values()):
        return replace(EMPTY, cuts=cuts)
    error = sum(pool.size * pool.die.cut for pool in pools.values())
    sizes = {
        place: rolls.number_of_rolls(pool) if function.types[place] == "s" else 0
        for place, pool in pools.items()
    }
    runs = prod(sizes[at] or len(dice.total(machine, pools[at])) for at in pools)
    watched = {at: Questions() for at in pools if sizes[at] and runs > _FEW_RUNS and not in_order}

    def cases_of(place: int) -> _Cases:
        pool, asked = pools[place], watched.get(place)
        if not sizes[place]:
            return dice.rows(dice.total(machine, pool))
        if asked is not None and (few := rolls.distinct_rolls(machine, pool, asked, runs // 2)):
            return few
        found = rolls.every_roll(machine, pool)
        return sorted(found, reverse=machine.highest_first) if in_order else found

    given = dict(zip(function.parameters, arguments, strict=True))
    while True:
        cases = [(function.parameters[place], cases_of(place)) for place in pools]
        known = sum(map(len, watched.values()))
        numbers, results = _results(machine, function, scope, given, cases)
        if sum(map(len, watched.values())) == known:
            result = dice.mixed(machine, numbers, results, error)
            return replace(result, cuts=result.cuts | cuts) if cuts else result


def _results(
    machine: Machine,
    function: Function,
    scope: Scope,
    given: Scope,
    cases: list[tuple[str, _Cases]],
) -> tuple[dict[int, int], dict[Pool, int]]:
    """Run the body for each combination of cases, the first changing fastest. Weigh the results."""
    (first, firsts), *others = cases
    names, body = [name for name, _ in reversed(others)], function.body
    bits = sum(max(ways for _, ways in found).bit_length() for _, found in cases)
    runs = prod(len(found) for _, found in cases)
    machine.budget.check_bits(bits)
    machine.budget.spend(10 + runs * function.units + prices.products(runs, bits, bits // 2))
    numbers: Tally[int] = Tally(machine.budget)
    pools: dict[Pool, int] = {}
    for case in product(*[found for _, found in reversed(others)]):
        given.update(zip(names, [value for value, _ in case], strict=True))
        weight = prod([ways for _, ways in case])
        for given[first], ways in firsts:
            scope.update(given)
            result = body(scope)
            if isinstance(result, int):
                numbers[result] += weight * ways
            elif result is None or isinstance(result, Pool):
                pools[result or EMPTY] = pools.get(result or EMPTY, 0) + weight * ways
            else:
                numbers[machine.summed(result)] += weight * ways
    return numbers, pools
