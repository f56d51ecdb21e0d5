"""Growing a random tree."""

from collections.abc import Callable
from fractions import Fraction

from diceexpr import _tree as n
from diceexpr._numbers import Exact
from diceexpr._tree import pools
from diceexpr._tree.control import Bindings
from diceexpr._tree.expr import Operator
from diceexpr._tree.modifiers import Clamp, Select
from diceexpr._tree.outcomes import Span
from diceexpr._tree.pools import Comparator
from diceexpr.testing._random_dice import RandomDice, parsed

_Maker = Callable[[int], n.Expr]

# Few, so that one often hides another. Sums have their own, as they are refused in place of pools.
_TOTAL_NAMES, _POOL_NAMES = ("a", "x"), ("p", "q")
_NEXT_POOLS = (
    "pool(only(p, >=2), (count(p, <2))d2)",
    "pool(p, other)kh2",
    "pool(p, 1d2)",
    "if max(pool(p, 0)) > 2 then p else other",
    "pool(p)dl1",
)
_DIVISORS: tuple[Exact, ...] = (2, 3, -2, Fraction(1, 2))
_OPERATORS: tuple[Operator, ...] = ("*", "*", "//", "/", "%")


class Grower(RandomDice):
    """Draws one tree."""

    def whole(self, words: bool) -> n.Expr:
        """Return a tree that gives a number, or with `words` perhaps a word or a record."""
        numbers = (self.tree, self._game, self._loop, self._let, lambda depth: self.tree(depth + 1))
        others = (self._word, self._record) if words else ()
        return self._pick(*numbers, *numbers, *others)(2)

    def tree(self, depth: int) -> n.Expr:
        if depth == 0:
            return self._any(self._number, self._dice, self._name, self._name)
        if self._pick(False, False, True):
            return self._game(depth - 1)
        branches: list[_Maker] = [
            lambda _: self.tree(0),
            self._pool,
            self._sum,
            self._product,
            self._of_pool,
            self._test,
            self._if,
            self._let,
            self._let,
            self._call,
            lambda below: n.Negate(self.tree(below)),
        ]
        return self._pick(*branches)(depth - 1)

    def _game(self, depth: int) -> n.Expr:
        makers = (self._lookup, self._of_sets, self._of_words, self._hands, self._of_pool)
        return self._pick(*makers, self._loop, self._loop, self._rerolls)(depth)

    # Numbers and tests

    def _sum(self, depth: int) -> n.Expr:
        def term() -> n.Expr:
            return n.Negate(self.tree(depth)) if self._pick(False, True) else self.tree(depth)

        return n.Sum(self._several(term, 2, 3))

    def _product(self, depth: int) -> n.Expr:
        operators = self._several(lambda: self._pick(*_OPERATORS), 1, 2)
        factors = [self.tree(depth)]
        factors += [self.tree(depth) if each == "*" else self._divisor() for each in operators]
        return n.Product(tuple(factors), operators)

    def _divisor(self) -> n.Expr:
        if self._pick(False, False, True) and self._afford(3, 1):
            return pools.dice(1, 3)
        return n.constant(self._pick(*_DIVISORS))

    def _call(self, depth: int) -> n.Expr:
        name = self._pick("abs", "floor", "ceil", "round", "min", "max")
        least, most = (2, 3) if name in ("min", "max") else (1, 1)
        return n.Call(name, self._several(lambda: self.tree(depth), least, most))

    def _comparator(self) -> Comparator:
        return self._pick(">=", "==", "!=", "<", "<=", ">")

    def _test(self, depth: int) -> n.Expr:
        def operand() -> n.Expr:
            return self._pick(self.tree, self._comparison)(depth)

        return self._any(
            lambda: self._comparison(depth),
            lambda: self._comparison(depth),
            lambda: n.Logic(self._pick("and", "or"), self._several(operand, 2, 3)),
            lambda: n.Not(operand()),
        )

    def _comparison(self, depth: int) -> n.Expr:
        return n.Compare(self.tree(depth), self._comparator(), self.tree(0))

    def _if(self, depth: int) -> n.Expr:
        condition = self._pick(self._comparison, self.tree)(max(depth - 1, 0))
        return n.If(condition, self.tree(depth), self.tree(depth))

    def _let(self, depth: int, body: _Maker | None = None) -> n.Expr:
        outer = len(self._names)
        bindings = self._several(lambda: self._binding(max(depth - 1, 0)), 1, 2)
        inside = (body or self.tree)(depth)
        given = None
        if self._pick(False, False, True):
            name = n.Name(self._pick(*self._names[outer:]))
            bound = self._any(self._number, self._number, self._dice, self._name)
            given = n.Compare(name, self._pick("!=", "!=", ">=", "<="), bound)
        del self._names[outer:]
        return n.Let(bindings, inside, given)

    def _binding(self, depth: int) -> tuple[str, n.Expr]:
        is_pool = self._pick(True, True, False)
        value = self._pool(depth) if is_pool else self.tree(depth)
        self._names.append(self._pick(*_POOL_NAMES if is_pool else _TOTAL_NAMES))
        return self._names[-1], value

    def _lookup(self, depth: int, value: _Maker | None = None) -> n.Expr:
        first = self._between(0, 4)
        last = first + self._pick(0, 1, 2)
        spans: list[Span] = [(None, first - 1), (first, last), (last + 1, None)]
        spans = self._pick(spans, spans[::-1], spans[1:] + spans[:1])[
            : self._pick(3, 3, 3, 3, 3, 2)
        ]
        subject = self.tree(max(depth - 1, 0))
        return n.Lookup(subject, tuple((span, (value or self.tree)(depth)) for span in spans))

    # Pools

    def _of_pool(self, depth: int) -> n.Expr:
        pool = self._pool(depth)
        return self._any(
            lambda: n.Count(pool, self._comparator(), self.tree(0)),
            lambda: n.Nth(pool, self._pick(n.Number(1), n.Number(2), self._count(1, 2))),
            lambda: n.Extreme(self._pick("max", "min"), pool),
            lambda: n.Call("size", (pool,)),
        )

    def _pool_name(self) -> n.Expr:
        name = self._name()
        is_total = isinstance(name, n.Name) and name.name not in _POOL_NAMES
        return n.Group((name,)) if is_total else name

    def _pool(self, depth: int) -> n.Expr:
        if depth == 0:
            return self._any(self._dice, self._pool_name)
        below = depth - 1

        def member() -> n.Expr:
            return self._pick(self._pool, self._pool, self.tree)(below)

        def pool() -> n.Expr:
            return self._pool(below) if self._pick(True, True, False) else n.Group((member(),))

        def only() -> n.Expr:
            return n.Only(pool(), self._comparator(), self.tree(0))

        def modifiers() -> tuple[Clamp | Select, ...]:
            return self._several(self._pool_modifier, 0, 2)

        return self._any(
            self._dice,
            self._pool_name,
            lambda: n.Pool(self._several(member, 2, 3), modifiers()),
            lambda: n.Pool((pool(),), modifiers()),
            lambda: n.Group(self._several(member, 2, 3), modifiers()),
            lambda: self._repeat(member, modifiers()),
            lambda: n.Label(pool(), "fire"),
            lambda: n.If(self._comparison(0), pool(), pool()),
            lambda: self._let(below, self._pool),
            only,
            only,
            lambda: self._rerolls(below, self._pool),
        )

    def _repeat(self, body: Callable[[], n.Expr], modifiers: tuple[Clamp | Select, ...]) -> n.Expr:
        most = self._between(1, 3)
        count = self._count(0, most)
        self._copies *= most
        repeated = body()
        self._copies //= most
        return n.Repeat(count, repeated, modifiers)

    def _of_sets(self, depth: int) -> n.Expr:
        pool = self._pool(depth)
        return self._any(
            lambda: n.Call("largest_set", (pool,)),
            lambda: n.Call("longest_run", (pool,)),
            lambda: n.Call("sets", (pool, self._count(1, self._between(1, 3)))),
        )

    def _hands(self, depth: int) -> n.Expr:
        deck = self._pick(parsed("d{1..3:2}"), parsed("d{0:3,1:2,5}"), self._deck())
        hands = (("p", self._cards(deck)), ("q", self._cards(deck, n.Name("p"))))
        with self._scope("p", "q"):
            return n.Let(hands, self.tree(depth))

    # Words and records

    def _word(self, depth: int) -> n.Expr:
        if depth == 0:
            if self._pick(True, False) and self._word_names:
                return n.Name(self._pick(*self._word_names))
            is_rolled = self._pick(False, True) and self._afford(3, 1)
            return self._word_dice(n.Number(1)) if is_rolled else self._literal()
        return self._chosen(depth - 1, self._word)

    def _chosen(self, depth: int, value: _Maker) -> n.Expr:
        """Return one of the nodes that pass on a result of any kind."""
        return self._any(
            lambda: n.If(self._comparison(0), value(depth), value(depth)),
            lambda: self._lookup(depth, value),
            lambda: self._let(depth, value),
            lambda: self._named_word(depth, value),
            lambda: self._loop(depth, value),
        )

    def _named_word(self, depth: int, body: _Maker) -> n.Expr:
        word = self._word(depth)
        with self._scope():
            self._word_names.append("word")
            return n.Let((("word", word),), body(depth))

    def _word_pool(self) -> n.Expr:
        if not self._afford(3, 3):
            return self._literal()
        return self._any(
            lambda: self._word_dice(self._count(0, self._between(1, 3))),
            lambda: n.Pool((self._word_dice(n.Number(2)), self._word(0))),
            lambda: self._cards(self._word_dice(n.Number(1))),
            lambda: n.Repeat(n.Number(2), self._word_dice(n.Number(1))),
            lambda: n.Only(self._word_dice(n.Number(3)), self._pick("==", "!="), self._word(0)),
            self._weighted_words,
        )

    def _of_words(self, depth: int) -> n.Expr:
        def count(pool: n.Expr) -> n.Expr:
            return n.Count(pool, self._pick("==", "==", "!="), self._word(0))

        symbols = n.Name("symbols")
        return self._any(
            lambda: count(self._word_pool()),
            lambda: n.Call(self._pick("largest_set", "size"), (self._word_pool(),)),
            lambda: n.Compare(self._word(depth), self._pick("==", "!="), self._word(0)),
            lambda: n.Let((("symbols", self._word_pool()),), count(symbols) * 4 - count(symbols)),
            lambda: self._named_word(depth, self._of_words) if depth else count(self._literal()),
        )

    def _record(self, depth: int) -> n.Expr:
        second = self._pick(self.tree, self.tree, self._word)
        return self._chosen(
            depth - 1, lambda below: n.Record((("one", self.tree(below)), ("two", second(below))))
        )

    # Loops

    def _loop(self, depth: int, result: _Maker | None = None) -> n.Expr:
        below = max(depth - 1, 0)
        starts = (self._number, self._number, self._name)
        names = self._pick(("s",), ("s", "a"), ("x",))
        state: Bindings = tuple((name, self._any(*starts)) for name in names)
        with self._scope(*names):
            loop = self._pick(self._times, self._for, self._until)(state, below)
            return loop((result or self._loop_result(loop))(below))

    def _rerolls(self, depth: int, result: _Maker | None = None) -> n.Expr:
        """Return a loop with a pool in its state."""
        state, most = (("p", self._pool(0)),), self._pick(1, 2, 0)
        with self._scope("p", copies=max(most, 1)):
            until, other = self._early_end(), self._pool(0)
            text = self._pick(*_NEXT_POOLS) if self._afford(2, 2) else "other"
        with self._scope("p"):
            step, end = (("p", parsed(text, other=other)),), (result or self._of_pool)(depth)
        return n.Loop(state, step, end, n.Number(most), until)

    def _loop_result(self, loop: Callable[[n.Expr], n.Loop]) -> _Maker:
        own = [n.Name(name) for name, _ in loop(n.Number(0)).state]
        return lambda depth: self._any(lambda: self._pick(*own), lambda: own[-1] + self.tree(depth))

    def _step(self, state: Bindings, depth: int) -> Bindings:
        def following(name: str) -> n.Expr:
            old, new = n.Name(name), self.tree(depth)
            return self._pick(old + new, new, n.Call("max", (old, new)))

        passing = self._several(lambda: self._binding(depth), 0, 1)
        return (*passing, *((name, following(name)) for name, _ in state))

    def _early_end(self) -> n.Expr | None:
        return self._comparison(0) if self._pick(False, False, True) else None

    def _times(self, state: Bindings, depth: int) -> Callable[[n.Expr], n.Loop]:
        most = self._pick(2, 3, 1, 0)
        times = self._count(0, most)
        with self._scope(copies=max(most, 1)):
            until, step = self._early_end(), self._step(state, depth)
        return lambda result: n.Loop(state, step, result, times, until)

    def _for(self, state: Bindings, depth: int) -> Callable[[n.Expr], n.Loop]:
        thrown = self._several(lambda: self._pool(depth), 1, 2)
        names = ("face", "n", "m")[: len(thrown) + 1]
        with self._scope(copies=3):
            until = self._early_end()
            self._names += names * 2
            step = self._step(state, depth)
        return lambda result: n.Loop(state, step, result, None, until, names, thrown)

    def _until(self, state: Bindings, depth: int) -> Callable[[n.Expr], n.Loop]:
        """Walk over a few states, or count down. A counter is endless only beside a walk."""
        name, is_walk = state[0][0], self._pick(True, False)
        old = n.Name(name)
        with self._scope(copies=2):
            move = self.tree(depth)
        if is_walk:
            test = self._pick("s == 3 or 1d3 == 1", "s == 1d4-1", "s >= 2")
            following = self._pick("(s+move)//1%4", "min(max(s+move//1%3-1d2+1, 0), 3)//1")
        else:
            test, following = "s <= 0", "min(s, 5)-move//1%3-1"
        step: Bindings = ((name, parsed(following, s=old, move=move)),)
        if (self._endless or not is_walk) and self._pick(True, False):
            added = self._pick(
                n.Number(1), old, pools.dice(1, 2), n.Compare(old, "==", n.Number(1))
            )
            state, step = (*state, ("t", n.Number(0))), (*step, ("t", n.Name("t") + added))
        return lambda result: n.Loop(state, step, result, None, parsed(test, s=old))
