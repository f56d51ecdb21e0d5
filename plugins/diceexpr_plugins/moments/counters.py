"""The figures of a loop or a game whose result is so much for each counter, and a rest."""

from collections.abc import Sequence
from math import inf

from diceexpr.helpers import Exact
from diceexpr_plugins._exact.chains.graph import Graph
from diceexpr_plugins._exact.columns import Frame, as_table
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._ir import forms
from diceexpr_plugins._ir.terms import Block, Term, item
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.intervals import Interval


def with_loop_apart(term: Term) -> Term | None:
    """If a block ends in a loop with counters, return it with that loop as its body."""
    block: Block = term.data
    if len(block.steps) < 2 or block.fails is not None:
        return None
    *earlier, last = block.steps
    if last.roll.op != "loop" or last.roll.data.head or not last.roll.data.counters:
        return None
    known = list(earlier[-1].kept)
    loop = Term("block", known, Block(known, [last], block.body, None), term.kind)
    return Term("block", term.args, Block(block.parameters, earlier, loop, None), term.kind)


def counter_figures(term: Term, evaluator: Evaluator) -> Figures | None:
    """Return None unless a block is one such loop, whose states can all be met."""
    block: Block = term.data
    if len(block.steps) != 1 or block.fails is not None or block.steps[0].roll.op != "loop":
        return None
    last, loop, kept = block.steps[0]
    chain, inputs = loop.data, dict(zip(block.parameters, term.args, strict=True))
    counters = [item(last, len(chain.end.parameters) + place) for place in range(chain.counters)]
    result = forms.linear(
        [(1, block.body.replaced(kept, kept).replaced(inputs, inputs))], evaluator.budget
    )
    addends = forms.addends(result)[0]
    rest = (part for _, each in addends if each not in counters for part in each.walk({last}))
    if chain.head or not counters or any(part in counters for part in rest):
        return None
    starts = tuple(evaluator.table(arg.replaced(inputs, inputs)).values[0] for arg in loop.args)
    graph = Graph(chain, starts, evaluator)
    if not graph.explore():
        return None
    rows = [(row + (0,) * len(counters),) for row in graph.of_stage(chain.end)]
    slopes = [sum(factor for factor, each in addends if each == counter) for counter in counters]
    return chain_figures(
        graph, slopes, evaluator.column(result, Frame.of([last], rows)) if rows else ()
    )


def chain_figures(
    graph: Graph, slopes: Sequence[Exact], outcomes: Sequence[object]
) -> Figures | None:
    """`outcomes` are those of the last states, in order, with the counters at 0."""
    from diceexpr_plugins._exact.chains.moments import chain_moments

    last = [state for state, stage in enumerate(graph.stages) if stage is graph.chain.end]
    ends = dict(zip(last, map(as_table, outcomes), strict=True))
    if any(table.cut for table in (*graph.odds.values(), *ends.values())):
        return None
    found = chain_moments(graph, slopes, ends)
    assert found.mean is not None
    assert found.variance is not None
    reach = Interval.of(
        -inf if found.min is None else found.min, inf if found.max is None else found.max
    )
    amounts = (*slopes, *(amount for gain in graph.gains.values() for amount in gain))
    whole = all(type(each) is int for each in amounts) and all(t.whole for t in ends.values())
    return Figures(found.mean, found.variance, reach, whole)
