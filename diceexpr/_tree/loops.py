"""The node that repeats a step."""

from collections.abc import Mapping
from dataclasses import replace

from diceexpr._tree.control import Bindings, assigned, closed, renamed
from diceexpr._tree.expr import Expr
from diceexpr._tree.printer import Pieces, Precedence, listed
from diceexpr._tree.roles import NUMBER, POOL, RESULT, Role


class Loop(
    Expr,
    state=POOL,
    times=NUMBER,
    pools=POOL,
    until=Role("repeatedly"),
    result=RESULT,
    step=Role("repeatedly", "pool"),
):
    """`loop STATE [times N | for NAMES over POOLS] [until TEST] next STEP in RESULT`.

    A binding in `step` gives a name of `state` its next value; any other lasts for that step.
    `names` are the face and then its count in each pool, for each face that shows, highest first.
    Its children come in the order that names come into scope, so `step` is last.
    """

    state: Bindings
    step: Bindings
    result: Expr
    times: Expr | None = None
    until: Expr | None = None
    names: tuple[str, ...] = ()
    pools: tuple[Expr, ...] = ()
    _precedence = Precedence.OPEN_ENDED

    def _check(self) -> None:
        self._freeze("names", "pools")
        for field in ("state", "step"):
            self._set(field, tuple(map(tuple, getattr(self, field))))
        self._require(self.state and self.step, "A loop needs a state and a step.")
        self._require(
            self.times or self.until or self.pools,
            "This loop has no end. Before 'next', add 'times N', 'until TEST' or 'for ... over'.",
        )
        self._require(not (self.times and self.pools), "A loop takes 'times' or 'for', not both.")
        self._require(
            len(self.names) == len(self.pools) + bool(self.pools),
            "'for' takes a name for the face and one for each pool, as in: for face, n over 6d6",
        )
        own = [*(name for name, _ in self.state), *self.names]
        self._require(len(set(own)) == len(own), "Each name in a loop's head must be different.")
        for name in self._bound_names():
            self._require_name(name)

    @property
    def roles(self) -> tuple[Role, ...]:
        roles = list(super().roles)
        for bindings, start in ((self.state, 0), (self.step, -len(self.step))):
            for place, (name, _) in enumerate(bindings, start):
                roles[place] = replace(roles[place], binds=name)
        roles[-len(self.step)] = replace(roles[-len(self.step)], sees=self.names)
        return tuple(roles)

    def _bound_names(self) -> list[str]:
        return [*(name for name, _ in (*self.state, *self.step)), *self.names]

    def _renamed(self, names: Mapping[str, str]) -> Expr:
        state, step = renamed(self.state, names), renamed(self.step, names)
        supplied = tuple(names.get(name, name) for name in self.names)
        return replace(self, state=state, step=step, names=supplied)

    def _pieces(self) -> Pieces:
        pieces: Pieces = ["loop ", *assigned(self.state)]
        if self.times:
            pieces += [" times ", *closed(self.times)]
        if self.pools:
            pieces += [
                f" for {', '.join(self.names)} over ",
                *listed(self.pools, ", ", Precedence.OR),
            ]
        if self.until:
            pieces += [" until ", *closed(self.until)]
        return [*pieces, " next ", *assigned(self.step), " in ", self.result]
