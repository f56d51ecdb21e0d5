"""How a tree uses its names: what it asks of each, or whether it needs all the dice."""

from inspect import unwrap

import diceexpr as dx
from diceexpr_plugins._rules.nodes import ArithmeticNode, NumberNode
from diceexpr_plugins._tables.folds import SET_FOLDS

_ZERO = dx.Number(0)
_OF_NUMBERS = ArithmeticNode | dx.Number | dx.Word | dx.Name | dx.If | dx.Lookup | dx.Label


class NameSets:
    """Call it for every name used in a node, wherever that is bound."""

    def __init__(self) -> None:
        # Keeping each node keeps its id from being used again.
        self._known: dict[int, tuple[dx.Expr, frozenset[str]]] = {}

    def __call__(self, node: dx.Expr) -> frozenset[str]:
        if id(node) not in self._known:
            own = [node.name] if isinstance(node, dx.Name) else []
            self._known[id(node)] = node, frozenset(own).union(*map(self, node.children))
        return self._known[id(node)][1]


class Survey:
    """What is asked of each name in a tree, in which no two bindings share one."""

    def __init__(self, tree: dx.Expr, engine: dx.Engine) -> None:
        nodes = list(tree.walk())
        called = {node.name for node in nodes if isinstance(node, dx.Call)}
        self.functions = {name: engine.function(name) for name in called}
        self.names = NameSets()
        self.questions: dict[str, dict[dx.Expr, int] | None] = {}
        """For each name, its distinct questions and their places; None if it needs its dice."""
        self.scalars: set[str] = set()
        """The names that need hold only one number."""
        self._folding = {id(n) for n in nodes if isinstance(n, dx.Loop) and self._only_folds(n)}
        if binders := [node for node in nodes if isinstance(node, dx.Let | dx.Loop)]:
            self._collect(tree)
        for binder in binders:
            self.scalars.update(self._scalars_of(binder))

    def subject(self, node: dx.Expr) -> str | None:
        """Return the name that a node asks a question of, if it does."""
        match node:
            case dx.Name(name) | dx.Pool((dx.Name(name),)):
                return name
            case dx.Count(dx.Name(name)) | dx.Nth(dx.Name(name)) | dx.Extreme(_, dx.Name(name)):
                return name
            case dx.Call(_, (dx.Name(name), *_)) if self.set_function(node) in SET_FOLDS:
                return name
            case dx.Loop(pools=(dx.Name(name),)) if id(node) in self._folding:
                return name
        return None

    def set_function(self, call: dx.Call) -> object:
        """Return the Python function behind a call, as a plugin may have taken its name."""
        called = self.functions[call.name]
        return unwrap(called.step if isinstance(called, dx.Fold) else called.function)

    def parts(self, node: dx.Expr, as_pool: bool) -> list[tuple[dx.Expr, bool]]:
        """Return a node's children, each with whether its dice matter or only its total."""
        if isinstance(node, dx.Sum | dx.Product | dx.Compare):  # The commonest, for speed.
            return [(child, False) for child in node.children]
        if isinstance(node, dx.Pool) and not node.modifiers:
            return [(member, as_pool) for member in node.members]
        totals = dict(node.state) if isinstance(node, dx.Loop) else {}
        pools = [
            (role.gives == "pool" and role.binds not in totals)
            or (as_pool and role.gives == "result")
            for role in node.roles
        ]
        if pools and isinstance(node, dx.Call):
            pools[0] = isinstance(self.functions[node.name], dx.PoolFunction)
        return list(zip(node.children, pools, strict=True))

    def _collect(self, tree: dx.Expr) -> None:
        stack = [(tree, False)]
        while stack:
            node, as_pool = stack.pop()
            name = self.subject(node)
            if name is None or (as_pool and isinstance(node, dx.Pool)):
                stack += self.parts(node, as_pool) if node.children else []
            elif as_pool and isinstance(node, dx.Name):
                self.questions[name] = None
            else:
                if (asked := self.questions.setdefault(name, {})) is not None:
                    asked.setdefault(node, len(asked))
                stack += [(each, False) for each in arguments(node)]

    def _scalars_of(self, binder: dx.Let | dx.Loop) -> list[str]:
        bindings = binder.bindings if isinstance(binder, dx.Let) else binder.step
        own = [*dict(binder.state), *binder.names] if isinstance(binder, dx.Loop) else []
        for name, value in bindings:
            asked = self.questions.get(name, {})
            only_total = asked is not None and all(isinstance(each, dx.Name) for each in asked)
            own += [name] if only_total or isinstance(value, NumberNode) else []
        return own

    def _only_folds(self, loop: dx.Loop) -> bool:
        """Say whether a loop is a number that its one pool settles, with no dice of its own."""
        result = loop.result
        is_state = isinstance(result, dx.Name) and result.name in dict(loop.state)
        if len(loop.pools) != 1 or not (is_state or isinstance(result, NumberNode)):
            return False
        own = dict(loop.state)
        return self.names(loop.pools[0]).isdisjoint(own) and all(
            isinstance(node, _OF_NUMBERS)
            and node != loop.pools[0]
            and not any(as_pool for _, as_pool in self.parts(node, False))
            for part in arguments(loop)
            for node in part.walk()
        )


def arguments(question: dx.Expr) -> list[dx.Expr]:
    """Return the parts of a question other than its pool."""
    if isinstance(question, dx.Loop):
        return [child for child in question.children if child is not question.pools[0]]
    return list(question.children[1:])


def argument(question: dx.Expr) -> dx.Expr:
    """Return the bound, rank or size of a question; 0 if it has none."""
    return question.children[1] if len(question.children) > 1 else _ZERO
