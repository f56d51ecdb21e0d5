"""Property tests that fail if too few of their inputs get an answer."""

from contextlib import suppress
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

import diceexpr as dx
import oracle
from diceexpr.testing._grower import Grower

# Here hypothesis draws only a seed. Its own draws favour the constants that it finds in the source,
# so the share of inputs that get an answer would move with every change to the code.
RANDOMS = st.randoms(use_true_random=True)


def tree(random, endless=False, words=True):
    """Return a tree such as `expressions` draws, but with every choice equally likely."""
    return Grower(random.randint, endless).whole(words)


def trees(words=True):
    return RANDOMS.map(partial(tree, words=words))


def answers(at_least, *, of, refusals=(), **strategies):
    """Make a test of a check that returns something true for an input that was answered."""

    def decorate(check):
        def test():
            answered = []

            @settings(max_examples=of)
            @given(st.fixed_dictionaries(strategies))
            def each(arguments):
                with suppress(refusals):
                    answered.append(bool(check(**arguments)))

            each()
            assert sum(answered) >= at_least, f"{sum(answered)} of {of} were answered"

        return test

    return decorate


def answers_programs(at_least, *, of, words=True, **strategies):
    """As `answers`, for a check of a small `expr`. It may refuse only what the oracle refuses."""

    def decorate(check):
        def strictly(expr, **arguments):
            try:
                return check(expr, **arguments)
            except dx.DiceValueError:
                with suppress(oracle.RefusedError):
                    oracle.odds(expr)
                    raise
                return False

        return answers(at_least, of=of, expr=trees(words), **strategies)(strictly)

    return decorate
