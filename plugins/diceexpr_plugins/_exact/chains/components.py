"""The parts of a chain that can come back to themselves, and the linear equations of one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import diceexpr as dx
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.chains.graph import Graph

Rational = Any
"""FLINT's, which cancel many times faster than Python's."""
Equations = Mapping[int, tuple[Rational, Iterable[tuple[int, Rational]]]]
"""Each unknown is a constant, plus multiples of unknowns."""
_CONSTANT = -1


def components(targets: Sequence[Sequence[int]]) -> list[list[int]]:
    """Return the strongly connected components, each after all that it leads to (Tarjan).

    So it is within one, too, but for the moves that close its cycles.
    """
    done = len(targets) + 1
    low = [0] * len(targets)  # 0 until a state is met.
    left: list[int] = []  # Those that have been left, but are in no component yet.
    found, met = [], 0
    for root in range(len(targets)):
        if low[root]:
            continue
        low[root] = met = met + 1
        path: list[tuple[int, Iterator[int], int, int]] = [
            (root, iter(targets[root]), met, len(left))
        ]
        while path:
            state, onward, order, height = path[-1]
            lowest = low[state]
            for target in onward:
                if (reach := low[target]) < lowest:
                    if not reach:
                        low[state] = lowest
                        low[target] = met = met + 1
                        path.append((target, iter(targets[target]), met, len(left)))
                        break
                    lowest = reach
            else:
                path.pop()
                left.append(state)
                low[state] = lowest
                if lowest < order:
                    low[path[-1][0]] = min(low[path[-1][0]], lowest)
                    continue
                found.append(left[height:])
                for member in left[height:]:
                    low[member] = done
                del left[height:]
    return found


def checked_components(graph: Graph) -> list[list[int]]:
    """Return those of an explored chain. One that has no way out is refused."""
    targets = [graph.targets[state] for state in range(len(graph.rows))]
    graph.budget.spend(2 * len(targets) + graph.moves // 16)
    found = components(targets)
    for members in reversed(found):
        inside = set(members) if len(members) > 1 or members[0] in targets[members[0]] else None
        if inside and all(inside.issuperset(targets[state]) for state in members):
            loop, state = graph.loop_state(sorted(members))
            if any(graph.odds[member].cut for member in members):
                message = f"From {state}, this loop ends too rarely to tell, if it ever does."
                raise dx.LimitError(message, at=loop)
            message = f"This loop can get stuck for ever: from {state}, its test never holds."
            raise dx.DiceValueError(message, at=loop)
    return found


def solved(equations: Equations, bits: int, budget: dx.Budget) -> dict[int, Rational]:
    """Solve equations whose constants have so many bits.

    They are substituted in order, so only the unknowns that close a cycle go into a matrix.
    """
    from flint import fmpq_mat

    places: dict[int, int] = {}
    seen = set()
    for unknown, (_, terms) in equations.items():
        for other, _ in terms:
            if other not in seen:
                places.setdefault(other, len(places))
        seen.add(unknown)
    forms: dict[int, dict[int, Rational]] = {}
    budget.check_memory(40 * len(places) ** 2)
    prices.require(prices.solving(len(places), len(places)), budget)
    for unknown, (constant, terms) in equations.items():
        form = {_CONSTANT: constant}
        for other, factor in terms:
            if other in places:
                form[other] = form.get(other, 0) + factor
                continue
            for key, value in forms[other].items():
                form[key] = form.get(key, 0) + factor * value
        forms[unknown] = form
    size = sum(
        len(forms[other])
        for _, terms in equations.values()
        for other, _ in terms
        if other not in places
    )
    budget.spend(10 + 3 * len(equations) + prices.rationals(size, bits // 4))
    matrix, constants = fmpq_mat(len(places), len(places)), fmpq_mat(len(places), 1)
    height = bits
    for unknown, place in places.items():
        matrix[place, place] = 1
        for key, value in forms[unknown].items():
            if key == _CONSTANT:
                constants[place, 0] = value
            else:
                matrix[place, places[key]] -= value
        height += max(
            (v.height_bits() for k, v in forms[unknown].items() if k != _CONSTANT), default=0
        )
    budget.check_bits(height)
    budget.spend(
        prices.solving(len(places), height) + prices.rationals(len(equations), height // 2)
    )
    values = dict(zip(places, matrix.solve(constants).entries(), strict=True)) if places else {}
    for unknown, form in forms.items():
        if unknown not in places:
            constant = form.pop(_CONSTANT)
            values[unknown] = sum((factor * values[key] for key, factor in form.items()), constant)
    return values
