"""Random trees, for hypothesis."""

from collections.abc import Sequence

from hypothesis import strategies as st

from diceexpr import _tree as n
from diceexpr._tree import pools
from diceexpr.testing._grower import Grower

_STANDARD_SIDES = (4, 6, 8, 10, 12, 20)


def expressions(*, endless: bool = False, words: bool = False) -> st.SearchStrategy[n.Expr]:
    """Draw small trees from the whole language, with no parameters.

    A few have no value, such as a `given` that never holds, and evaluators refuse those. Each gives
    a number, unless `words` is true: then some give a word or a record. Every explosion has a
    limit, and every loop has finitely many states, unless `endless` is true.
    """

    def grown(draw: st.DrawFn) -> n.Expr:
        return Grower(lambda *ends: draw(st.integers(*ends)), endless).whole(words)

    return st.composite(grown)()


def sums() -> st.SearchStrategy[n.Expr]:
    """Draw plain sums of standard dice and whole numbers, such as `7d6+2d10-3`."""
    dice = st.builds(pools.dice, st.integers(1, 10), st.sampled_from(_STANDARD_SIDES))
    return st.builds(_added, st.lists(dice, min_size=1, max_size=3), st.integers(-10, 10))


def _added(dice: Sequence[n.Expr], modifier: int) -> n.Expr:
    terms = (*dice, n.constant(modifier)) if modifier else tuple(dice)
    return n.Sum(terms) if len(terms) > 1 else terms[0]
