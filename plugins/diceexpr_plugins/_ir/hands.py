"""Pools that must be gone over together become the hands of one roll.

Those are draws that follow one another from a deck, and pools that are joined in a question.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from diceexpr_plugins._ir import questions
from diceexpr_plugins._ir.terms import POOL, Bindings, Term, Variable, item


def gathered(bindings: Bindings, outputs: Sequence[Term]) -> tuple[Bindings, list[Term]]:
    """Return the same rolls and outputs, with a row of hands wherever that saves a listing."""
    bindings, outputs = dict(bindings), list(outputs)
    if sum(not name.is_listed for name in bindings) < 2:
        return bindings, outputs
    for group, roll in [*_deals(bindings), *_joined(bindings, outputs)]:
        together, names = Variable(), list(bindings)
        together.is_listed = False
        if not _is_ready(roll, group[0], names):
            continue
        hands = {name: item(together, place, is_pool=True) for place, name in enumerate(group)}
        rolls = {
            together if name is group[0] else name: roll
            if name is group[0]
            else t.replaced(hands, hands)
            for name, t in bindings.items()
            if name not in group[1:]
        }
        results = [output.replaced(hands, hands) for output in outputs]
        if not questions.put_to(together, [*rolls.values(), *results])[1]:
            return gathered(rolls, results)
    return bindings, outputs


def _is_ready(roll: Term, first: Variable, names: list[Variable]) -> bool:
    return roll.reads.isdisjoint(names[names.index(first) :])


def _deals(bindings: Bindings) -> Iterator[tuple[list[Variable], Term]]:
    runs: list[list[Variable]] = []
    for name, roll in bindings.items():
        if roll.op == "deal" and len(roll.args) == 3 and not any(a.random for a in roll.args[1:]):
            run = next((run for run in runs if _follows(roll, run, bindings[run[0]])), None)
            if run is None:
                runs.append([name])
            else:
                run.append(name)
    for run in (run for run in runs if run[1:]):
        draws = [bindings[name] for name in run]
        args = [*draws[0].args[:2], *(draw.args[2] for draw in draws)]
        at = tuple(node for draw in draws for node in draw.at)
        yield run, Term("deal", args, draws[0].data, draws[0].kind, at)


def _follows(draw: Term, run: Sequence[Variable], first: Term) -> bool:
    before = questions.joined([first.args[1], *run])
    gone = [Counter(questions.members(pool)) for pool in (draw.args[1], before)]
    return draw.args[0] == first.args[0] and gone[0] == gone[1]


def _joined(bindings: Bindings, outputs: Sequence[Term]) -> Iterator[tuple[list[Variable], Term]]:
    """Pools that are used only once need none of this: they move into their question."""
    pools = {name for name in bindings if name.is_pool and not name.is_listed}
    parts = [part for term in (*bindings.values(), *outputs) for part in term.walk(pools)]
    uses = Counter(part for part in parts if isinstance(part, Variable))
    groups: list[set[Variable]] = []
    for ask in (
        part for part in parts if part.op == "ask" and part.args[0].op in ("join", "hands")
    ):
        group = {name for name in ask.args[0].reads if name in pools}
        touched = [each for each in groups if each & group]
        groups = [*(each for each in groups if not each & group), group.union(*touched)]
    for group in groups:
        if len(group) > 1 and any(uses[name] > 1 for name in group):
            ordered = [name for name in bindings if name in group]
            yield ordered, Term("hands", [bindings[name] for name in ordered], None, POOL)
