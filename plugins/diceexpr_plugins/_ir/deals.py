"""Hands that are drawn one after another from one deck are one roll."""

from collections import Counter
from collections.abc import Sequence

from diceexpr_plugins._ir import questions
from diceexpr_plugins._ir.terms import Bindings, Term, Variable, item


def dealt_together(bindings: Bindings, outputs: Sequence[Term]) -> tuple[Bindings, list[Term]]:
    """Return the same rolls and outputs, with a row of hands for each run of such draws."""
    runs: list[list[Variable]] = []
    for name, roll in bindings.items():
        if roll.op == "deal" and len(roll.args) == 3 and not any(a.random for a in roll.args[1:]):
            run = next((run for run in runs if _follows(roll, run, bindings)), None)
            if run is None:
                runs.append([name])
            else:
                run.append(name)
    merged: dict[Variable, tuple[Variable, Term]] = {}
    hands: dict[Variable, Term] = {}
    for run in (run for run in runs if len(run) > 1):
        deal, draws = Variable(), [bindings[name] for name in run]
        deal.is_listed = False
        args = [*draws[0].args[:2], *(draw.args[2] for draw in draws)]
        at = tuple(node for draw in draws for node in draw.at)
        merged[run[0]] = deal, Term("deal", args, draws[0].data, draws[0].kind, at)
        hands |= {name: item(deal, place, is_pool=True) for place, name in enumerate(run)}
    if not hands:
        return dict(bindings), list(outputs)
    kept = (merged.get(n, (n, t)) for n, t in bindings.items() if n in merged or n not in hands)
    return (
        {name: roll.replaced(hands, hands) for name, roll in kept},
        [output.replaced(hands, hands) for output in outputs],
    )


def _follows(draw: Term, run: Sequence[Variable], bindings: Bindings) -> bool:
    (deck, gone, count), first = draw.args, bindings[run[0]]
    names = list(bindings)
    before = questions.joined([first.args[1], *run])
    return (
        deck == first.args[0]
        and _members(gone) == _members(before)
        and count.reads.isdisjoint(names[names.index(run[0]) :])
    )


def _members(pool: Term) -> Counter[Term]:
    return Counter(pool.args if pool.op == "join" else [pool])
