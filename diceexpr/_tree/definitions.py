"""What a `def` says. A `Call` holds its definition, so that it prints as it was written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from diceexpr._errors import Origin
    from diceexpr._tree.expr import Expr


@dataclass(frozen=True)
class Definition:
    """Two are equal if they were written in one place: comparing bodies could take for ever."""

    name: str
    parameters: tuple[str, ...]
    """One that ends in `()` takes the roll itself, and not its result."""
    origin: Origin
    body: Expr = field(compare=False, repr=False)
    size: int = field(compare=False)
    """The nodes to visit in expanding a call."""
    free: frozenset[str]
    """The program's parameters that it, or a definition that it calls, uses."""
    is_built_in: bool = False
    values: tuple[tuple[str, Expr], ...] = ()
    """What `bind` gave to those parameters."""

    @property
    def heading(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def unbound(self) -> frozenset[str]:
        brought = (value.parameters for _, value in self.values)
        return self.free.difference(dict(self.values)).union(*brought)

    def bound(self, values: Mapping[str, Expr]) -> Definition:
        new = {name: values[name] for name in sorted(self.free & values.keys())}
        new |= {name: value.bind(**values) for name, value in self.values}
        return replace(self, values=tuple(new.items()))
