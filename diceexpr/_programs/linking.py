"""Tying each call to the definition that it names."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from diceexpr._errors import AmbiguousError, DiceSyntaxError, DiceValueError, Origin
from diceexpr._text import abridged, printable
from diceexpr._tree import Call, Expr
from diceexpr._tree.expr import Definition, Definitions, is_name
from diceexpr._tree.scopes import free_names


def linked(tree: Expr, definitions: Definitions, hidden: Collection[str] = ()) -> Expr:
    def link(call: Expr) -> Expr | None:
        if not isinstance(call, Call) or call._definition or call.name in hidden:
            return None
        found = definitions.get(call.name)
        if isinstance(found, str):
            raise DiceValueError(found, at=call)
        if found and (count := len(call.arguments)) != len(found.parameters):
            given = "1 argument" if count == 1 else f"{count} arguments"
            raise DiceValueError(f"Expected the form {found.heading}, but found {given}.", at=call)
        return replace(call, _definition=found) if found else None

    return tree.rewrite(link)


def defined(
    name: str, written: Sequence[str], body: Expr, origin: Origin, earlier: Definitions
) -> Definition:
    """Return a definition, given its parameters as they are written."""
    parameters = tuple("".join(each.lower().split()) for each in written)
    names = [each.removesuffix("()") for each in parameters]
    for each in (name, *names):
        if not is_name(each):
            message = (
                f"'{abridged(printable(each))}' cannot be a name: it is a keyword, or no word."
            )
            looks_like_dice = f"'{abridged(each)}' cannot be a name, as it starts like dice."
            raise DiceSyntaxError(
                looks_like_dice if re.match(r"[dw][0-9]|df|d$", each) else message
            )
    if len(set(names)) < len(names):
        raise DiceValueError("Each parameter of a definition needs its own name.")
    rolls = {each.removesuffix("()") for each in parameters if each.endswith("()")}
    for call in body.walk():
        if isinstance(call, Call) and call.name in rolls and call.arguments:
            raise DiceValueError(f"{call.name}() is a roll, and takes no arguments.", at=call)
        if isinstance(call, Call) and call.name == name and name not in rolls:
            raise DiceValueError("A definition cannot call itself. To repeat, use loop.", at=call)
    body = linked(body, earlier, hidden=rolls)
    free = set()
    for use in free_names(body):
        if use.name in rolls:
            message = f"'{use.name}' is the roll itself. Write {use.name}() to throw it."
            raise AmbiguousError(message, at=use.node)
        free.add(use.name)
    called = [node._definition for node in body.walk() if node._definition]
    size = body._size + sum(each.size for each in called)
    outer = frozenset(free.difference(names)).union(*(each.free for each in called))
    return Definition(name, parameters, origin, body, size, outer)


def merged(own: Definitions, used: Definitions) -> Definitions:
    """Return both sets of definitions. A name that both have is refused only if it is called."""
    both = {**own, **used}
    for name in own.keys() & used.keys():
        if own[name] != used[name]:
            places = " and ".join(_place(each[name]) for each in (own, used))
            both[name] = (
                f"'{name}' is defined in both {places}. Use one of them, or define it anew."
            )
    return both


def _place(definition: Definition | str) -> str:
    file = None if isinstance(definition, str) else definition.origin.file
    return abridged(printable(file)) if file else "this program"
