"""Saying a game in a plain form, where what the player knows is just the names in scope.

    block := Let(blocks, block)            with `given`, its bindings have no choice
           | If(no choice, block, block)
           | Loop(blocks, until no choice, blocks, block)     with no `times` and no `for`
           | Label(block) | Expansion(block)
           | Choose(blocks) | ChooseNumber(no roll, no roll) | ChooseDice(Name, no roll, no roll)
           | a tree with no choice

Whatever is rolled to the left of a choice is named first, so no later step has to keep an order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from diceexpr import _tree as n
from diceexpr._budget import Budget
from diceexpr._errors import DiceValueError
from diceexpr._lowering.name_counts import name_counts
from diceexpr._lowering.names import Names
from diceexpr._tree.computed import rolls_dice

_Steps = list[tuple[str, n.Expr]]
_UNITS_PER_NODE = 6  # A node is looked at a few times, and this pays for rebuilding it too.
_FORMULA = (n.Number, n.Word, n.Name, n.Negate, n.Sum, n.Product, n.Call, n.Count, n.Size)
_ZERO, _ONE = n.Number(0), n.Number(1)


def order_choices(aim: n.Aim, written: Mapping[str, str], budget: Budget) -> n.Expr:
    """Return a game in the plain form, with its choices numbered. One in that form is unchanged."""
    if not any(isinstance(node, n.Choice) for node in aim.walk()):
        return aim.body
    names = Names(written)
    distinct = names.distinct(aim.body, {})
    call = aim.call or f"{aim.direction}({names.spelt(distinct)})"
    block = _Orderer(names, budget).block(distinct, is_total=True)
    return replace(aim, body=name_counts(block, names, budget), call=call)


class _Orderer:
    def __init__(self, names: Names, budget: Budget) -> None:
        self._names = names
        self._budget = budget
        self._numbers = count(1)

    def block(self, node: n.Expr, *, is_total: bool = False) -> n.Expr:
        """Return a node as a block. `is_total` says that nothing will ask about its dice."""
        steps: _Steps = []
        rest = self._after(steps, node, is_total)
        return n.Let(tuple(steps), rest).at(node) if steps else rest

    def _chooses(self, tree: n.Expr) -> bool:
        nodes = list(tree.walk())
        self._budget.spend(len(nodes) * _UNITS_PER_NODE)
        return any(isinstance(node, n.Choice) for node in nodes)

    def _after(self, steps: _Steps, node: n.Expr, is_total: bool) -> n.Expr:
        """Add what must be named first to `steps`, and return the block that is left."""
        if not self._chooses(node):
            return node
        match node:
            case n.Label() | n.Expansion() | n.Choose():
                node = self._numbered(node) if isinstance(node, n.Choose) else node
                return node.with_children([self.block(c, is_total=is_total) for c in node.children])
            case n.If(condition, yes, no):
                test = self._chosen(steps, condition)
                branches = (self.block(branch, is_total=is_total) for branch in (yes, no))
                return node.with_children([test, *branches])
            case n.Let(bindings, body, given):
                if given and any(map(self._chooses, (given, *dict(bindings).values()))):
                    message = "A choice cannot be thrown again by 'given'. Choose before the let."
                    raise DiceValueError(message, at=node)
                ordered = self._bindings(bindings)
                return replace(node, bindings=ordered, body=self.block(body, is_total=is_total))
            case n.ChooseNumber(low, high):
                low, high = self._known(steps, low), self._known(steps, high)
                return self._numbered(replace(node, low=low, high=high))
            case n.ChooseDice(pool, least, most):
                seen = self._chosen(steps, pool, is_total=False)
                pool = seen if isinstance(seen, n.Name) else self._named(steps, seen, pool)
                least = least and self._known(steps, least)
                most = self._known(steps, most) if most else least
                return self._numbered(replace(node, pool=pool, least=least, most=most))
            case n.Loop():
                return self._loop(node, is_total)
            case n.Repeat(_, body) if self._chooses(body):
                return self._after(steps, self._as_loop(node, is_total), is_total)
            case n.Logic(_, operands) if any(map(self._chooses, operands[1:])):
                return self._after(steps, _as_branches(node), is_total)
            case n.Lookup(_, rows) if any(self._chooses(value) for _, value in rows):
                places = tuple((span, n.Number(place)) for place, (span, _) in enumerate(rows))
                row = self._named(steps, self._chosen(steps, replace(node, rows=places)), node)
                return self._after(steps, _bisected(row, [v for _, v in rows], 0), is_total)
            case n.Sum():
                return self._sum(steps, node)
        return self._operation(steps, node)

    def _numbered(self, choice: n.Choice) -> n.Expr:
        return replace(choice, number=next(self._numbers))

    def _operation(self, steps: _Steps, node: n.Expr) -> n.Expr:
        """Name each choice among the operands, and all that is rolled before the last of them."""
        children = list(node.children)
        last = max(place for place, child in enumerate(children) if self._chooses(child))
        for place, role in enumerate(node.roles[: last + 1]):
            if role.runs == "once":
                settled = self._known if place < last else self._chosen
                children[place] = settled(steps, children[place], role.gives == "number")
            elif self._chooses(children[place]):
                message = "A choice cannot be made here. Name it first: let n = choose(...) in ..."
                raise DiceValueError(message, at=children[place])
        return node.with_children(children)

    def _sum(self, steps: _Steps, node: n.Sum) -> n.Expr:
        """Keep one running total of the terms before each choice: it is all that they matter by."""
        last = max(place for place, term in enumerate(node.terms) if self._chooses(term))
        fixed: list[n.Expr] = []
        so_far: list[n.Expr] = []
        for term in node.terms[: last + 1]:
            if self._chooses(term):
                if so_far and (len(so_far) > 1 or not isinstance(so_far[0], n.Name)):
                    so_far = [self._named(steps, _added(so_far), _added(so_far))]
                so_far.append(self._chosen(steps, term))
            else:
                (so_far if rolls_dice(term) else fixed).append(term)
        return replace(node, terms=(*fixed, *so_far, *node.terms[last + 1 :]))

    def _named(self, steps: _Steps, value: n.Expr, written: n.Expr) -> n.Expr:
        steps.append((self._names.fresh("seen", self._names.spelt(written)), value))
        return n.Name(steps[-1][0]).at(written)

    def _chosen(self, steps: _Steps, node: n.Expr, is_total: bool = True) -> n.Expr:
        """Return a node with no choice left in it."""
        rest = self._after(steps, node, is_total)
        return self._named(steps, rest, node) if self._chooses(rest) else rest

    def _known(self, steps: _Steps, node: n.Expr, is_total: bool = True) -> n.Expr:
        """Return a node with no roll left in it either: only a formula of the names."""
        rest = self._chosen(steps, node, is_total)
        is_formula = all(isinstance(part, _FORMULA) for part in rest.walk())
        return rest if is_formula else self._named(steps, rest, node)

    def _bindings(self, bindings: Sequence[tuple[str, n.Expr]]) -> tuple[tuple[str, n.Expr], ...]:
        steps: _Steps = []
        for name, value in bindings:
            rest = self._after(steps, value, False)
            steps.append((name, rest))
        return tuple(steps)

    def _loop(self, loop: n.Loop, is_total: bool) -> n.Expr:
        state, step = list(loop.state), list(loop.step)
        ends: list[n.Expr] = []
        if loop.pools:
            rests = [
                self._names.fresh("rest", f"rest of {self._names.spelt(p)}") for p in loop.pools
            ]
            every = n.Pool(tuple(map(n.Name, rests)))
            state += zip(rests, loop.pools, strict=True)
            step[:0] = _next_face(every, *loop.names)
            ends.append(n.Compare(n.Size(every), "==", _ZERO))
        if loop.times:
            left = n.Name(self._names.fresh("left", "steps left"))
            state.append((left.name, _whole(loop.times)))
            step.append((left.name, left - 1))
            ends.append(n.Compare(left, "==", _ZERO))
        ends += [loop.until] if loop.until else []
        until = n.Logic("or", tuple(ends)) if len(ends) > 1 else ends[0]
        if self._chooses(until):
            stop = self._names.fresh("stop", "stopped")
            state.append((stop, until.rewrite(_in_first_test)))
            step.append((stop, self._names.distinct(until, {})))
            until = n.Name(stop)
        return n.Loop(
            tuple((name, self.block(value)) for name, value in state),
            self._bindings(step),
            self.block(loop.result, is_total=is_total),
            until=until,
        ).at(loop)

    def _as_loop(self, node: n.Repeat, is_total: bool) -> n.Expr:
        so_far = n.Name(self._names.fresh("so_far", "so far"))
        one = n.Name(self._names.fresh("seen", self._names.spelt(node.body)))
        start: n.Expr = _ZERO
        grown = so_far + one
        if node.modifiers or not is_total:
            # No copies of the body are a pool of its own kind, be that numbers or words.
            start = n.Repeat(_ZERO, self._names.distinct(node.body.rewrite(_first_option), {}))
            grown = n.Pool((so_far, n.Group((one,))))
        result = n.Pool((so_far,), node.modifiers) if node.modifiers else so_far
        step = ((one.name, node.body), (so_far.name, grown))
        return n.Loop(((so_far.name, start),), step, result, times=node.count).at(node)


def _added(terms: Sequence[n.Expr]) -> n.Expr:
    return n.Sum(tuple(terms)) if len(terms) > 1 else terms[0]


def _next_face(rests: n.Pool, face: str, *counts: str) -> Iterator[tuple[str, n.Expr]]:
    """Yield the steps that take the highest face off some pools, as `for` does."""
    yield face, n.Extreme("max", rests)
    for name, rest in zip(counts, rests.members, strict=True):
        yield name, n.Count(rest, "==", n.Name(face))
        yield str(rest), n.Only(rest, "<", n.Name(face))


def _in_first_test(node: n.Expr) -> n.Expr | None:
    if not isinstance(node, n.Choice):
        return None
    return replace(node, wording=node.wording._replace(within="the loop's first test"))


def _first_option(node: n.Expr) -> n.Expr | None:
    return node.children[0] if isinstance(node, n.Choice) else None


def _whole(times: n.Expr) -> n.Expr:
    """Return the same number, or else the refusal of one that is no count."""
    is_count = isinstance(times, n.Number) and isinstance(times.value, int)
    return times if is_count else n.Repeat(times, _ONE, _origin=times._origin)


def _as_branches(node: n.Logic) -> n.Expr:
    """Split `and` or `or` in the middle, so that a long one is not a deep tree."""
    middle = len(node.operands) // 2
    first, second = (
        replace(node, operands=half) if len(half) > 1 else half[0]
        for half in (node.operands[:middle], node.operands[middle:])
    )
    if not isinstance(second, n.Logic | n.Compare | n.Not):
        second = n.Compare(second, "!=", _ZERO)
    branches = (second, _ZERO) if node.operator == "and" else (_ONE, second)
    return n.If(first, *branches).at(node)


def _bisected(row: n.Expr, values: Sequence[n.Expr], first: int) -> n.Expr:
    if len(values) == 1:
        return values[0]
    middle = len(values) // 2
    return n.If(
        n.Compare(row, "<", n.Number(first + middle)),
        _bisected(row, values[:middle], first),
        _bisected(row, values[middle:], first + middle),
    )
