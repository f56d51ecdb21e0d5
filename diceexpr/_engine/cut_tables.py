"""Results that are only close: saying so, and finding the figures that a cut hides if asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from diceexpr._numbers import Exact
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._tree import Aim, Expr, Record
from diceexpr._tree.traversal import with_results


def as_rounded(result: object, error: Exact) -> object:
    """Return the result for a die whose odds are off by `error`, with no claim to be exact."""
    if isinstance(result, Distribution) and not result.samples:
        moments = replace(result.moments, exact=False)
        return Distribution(result.counts, truncated=result.truncated + error, moments=moments)
    return replace(result, exact=False) if isinstance(result, Moments) else result


def with_moments(
    table: Distribution | Outcomes, tree: Expr, lowered: Expr, moments: Callable[[Expr], Moments]
) -> Distribution | Outcomes:
    if isinstance(table, Distribution):
        return table._with(_expression=tree, _true_moments=partial(moments, lowered))
    if isinstance(lowered, Aim):  # A field alone would be another aim, with another strategy.
        return table
    return table._with(_true_moments=lambda name: moments(_field(lowered, name)))


def _field(node: Expr, name: str) -> Expr:
    """Return the roll of one field of a record."""
    if isinstance(node, Record):
        return dict(node.fields)[name]
    return with_results(node, lambda result: _field(result, name))
