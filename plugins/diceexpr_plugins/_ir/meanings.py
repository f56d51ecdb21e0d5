"""What each variable stands for, for an analysis that looks through names to their rolls."""

from collections.abc import Iterator, Sequence

from diceexpr_plugins._ir.flows import Assign, Branch, Chain, Choice, Flow, Gain, Roll, Stage
from diceexpr_plugins._ir.questions import Asking, Folding, Pass, Question, is_check
from diceexpr_plugins._ir.terms import ONE, ZERO, Bindings, Block, Term, Variable
from diceexpr_plugins._rules.chains import may_be_endless


class Meanings:
    def __init__(self) -> None:
        self._terms: Bindings = {}

    def enter(self, term: Term) -> Term:
        """Learn the names of a block, and return its body."""
        block: Block = term.data
        pairs = [*zip(block.parameters, term.args, strict=True)]
        for variable, roll, kept in block.steps:
            pairs += [(variable, roll), *kept.items()]
        self._terms.update({name: value for name, value in pairs if value is not name})
        return block.body

    def enter_chain(self, chain: Chain, inputs: Sequence[Term]) -> tuple[Bindings, list[Term]]:
        """Learn a chain's names, each as any value that it is given. Return them, and its gains."""
        pairs = [*zip(chain.start.parameters, inputs, strict=True)]
        flows: list[Flow | None] = [chain.start]
        met, gains = set[Stage](), list[Term]()
        while flows:
            match flow := flows.pop():
                case Stage() if flow not in met:
                    met.add(flow)
                    flows.append(flow.flow)
                case Branch():
                    flows += flow.flows
                case Assign():
                    pairs += [pair for step in flow.steps for pair in step.items()]
                case Roll():
                    pairs.append((flow.variable, flow.roll))
                case Choice():
                    pairs += [(flow.variable, term) for term in flow.terms or [ONE]]
                case Gain():
                    gains += flow.amounts
            if isinstance(flow, Assign | Roll | Choice | Gain):
                flows.append(flow.then)
        values: dict[Variable, list[Term]] = {}
        for name, value in pairs:
            values.setdefault(name, []).extend([value] * (value is not name))
        own = {name: Term("case", (ZERO, *each)) for name, each in values.items() if each}
        self._terms |= own
        return own, gains

    def of(self, variable: Variable) -> Term:
        return self._terms[variable]

    def root(self, term: Term) -> Term:
        """Return the term behind any names, or the name of a roll."""
        while isinstance(term, Variable) and not self._terms[term].random:
            term = self._terms[term]
        return term

    def sources(self, item: Term) -> Iterator[Term]:
        """Yield a term for each thing that an item of a row can be. A loop's is the loop."""
        rows = [item.args[0]]
        while rows:
            match (row := rows.pop()).op:
                case "variable":
                    rows.append(self._terms[row])  # type: ignore[index]
                case "block":
                    rows.append(self.enter(row))
                case "case":
                    rows += row.args[1:]
                case "apply" if is_check(row):
                    rows.append(row.args[0])
                case "row":
                    yield row.args[item.data]
                case "ask" if row.data.gives == "row":
                    yield _one_question(row, row.data.known + item.data)
                case _:
                    yield row


def _numbers(question: Question) -> int:
    asked = question.asked
    if isinstance(asked, Folding):
        return len(asked.views) + asked.numbers
    return sum(view.numbers for total in asked for view in total.views)


def _one_question(ask: Term, place: int) -> Term:
    questions = ask.data.questions
    start = 1 + sum(map(_numbers, questions[:place]))
    numbers = ask.args[start : start + _numbers(questions[place])]
    return Term("ask", (ask.args[0], *numbers), Asking((questions[place],)))


def is_endless(term: Term) -> bool:
    """Say whether a term may have an explosion or a loop with no limit."""
    parts = list(term.args)
    match term.op:
        case "dice":
            if may_be_endless(term.at):
                return True
        case "loop":
            parts += Meanings().enter_chain(term.data, term.args)[0].values()
            return any(map(may_be_endless, term.at.walk())) or any(map(is_endless, parts))
        case "block":
            parts += [term.data.body, *(step.roll for step in term.data.steps)]
        case "ask":
            folds = (getattr(question.asked, "fold", "") for question in term.data.questions)
            parts += [fold.step for fold in folds if isinstance(fold, Pass)]
    return term.random and any(map(is_endless, parts))
