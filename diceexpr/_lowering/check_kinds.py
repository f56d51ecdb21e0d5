"""Keeping numbers, words and records apart, so that no evaluator meets `"hit"+1`."""

from collections.abc import Iterable, Mapping

from diceexpr import _tree as n
from diceexpr._errors import DiceValueError

_Kind = str | tuple[tuple[str, "_Kind"], ...]
"""A "number" (or a pool of them), one "word", a pool of "words", or the fields of a record."""
_Scope = Mapping[str, _Kind]

_COUNT_THEM = 'Count them, as in count(p, "hit").'


def check_kinds(tree: n.Expr) -> n.Expr:
    """Return the tree, inside a `Pool` if it gives several words: that is how one is known."""
    is_bare = _kind(tree, {}, is_result=True) == "words" and not isinstance(tree, n.Pool)
    return n.Pool((tree,)).at(tree) if is_bare else tree


def gives_things(tree: n.Expr) -> bool:
    """Say whether the result of a lowered tree is a pool of words."""
    return isinstance(tree, n.Pool) and bool(tree.words) and _kind(tree, {}, True) == "words"


def _kind(node: n.Expr, scope: _Scope, is_result: bool = False) -> _Kind:
    if isinstance(node, n.Name):
        return scope[node.name]
    parts = _parts(node, scope, is_result)
    kinds = [kind for _, _, kind in parts]
    match node:
        case n.Word():
            return "word"
        case n.WordDice(count) | n.Draw(count) | n.Computed((count,), makes=n.WordDice):
            _numbers(parts[:1] if isinstance(node, n.Draw) else parts)
            if isinstance(node, n.Draw) and _alike(parts[1:]) == "number":
                return "number"
            return "word" if count == n.Number(1) else "words"
        case n.Pool(modifiers=()) | n.Group(modifiers=()) | n.Repeat(modifiers=()):
            members = parts[isinstance(node, n.Repeat) :]
            _numbers(parts[: len(parts) - len(members)])
            is_poured = is_result and isinstance(node, n.Repeat)  # Each copy may give many.
            for member, role, kind in members:
                may_be_many = is_poured or role.gives == "pool"
                _single(member, "word" if kind == "words" and may_be_many else kind)
            return "number" if _alike(members) == "number" else "words"
        case n.Count() | n.Only() | n.Compare() if set(kinds) != {"number"}:
            for part, role, kind in parts:
                _single(part, "word" if kind == "words" and role.gives == "pool" else kind)
            _alike(parts)
            if node.operator not in ("==", "!="):
                raise DiceValueError("Words have no order: test them with == or !=.", at=node)
            return "words" if isinstance(node, n.Only) else "number"
        case n.Size() | n.Call(_takes="dice or words") if kinds[0] in ("word", "words"):
            parts = parts[1:]
        case n.Call(name, _takes="dice") if kinds[0] in ("word", "words"):
            message = f"Words have no order, and {name}() needs numbers. {_COUNT_THEM}"
            raise DiceValueError(message, at=node)
        case n.ChooseDice():
            _numbers(parts[1:])
            one = _single(node.pool, "word" if kinds[0] == "words" else kinds[0])
            return one if one == "number" or set(node.children[1:]) == {n.Number(1)} else "words"
        case n.Aim(_, body):
            if (kinds[0][0][1] if isinstance(kinds[0], tuple) else kinds[0]) != "number":
                message = 'The aim must be a number or a test, such as x == "hit", and not a word.'
                raise DiceValueError(message, at=body)
        case n.Record(fields):
            named = zip(fields, kinds, strict=True)
            return tuple((name, _single(value, kind)) for (name, value), kind in named)
    _numbers(part for part in parts if part[1].gives != "result" and not part[1].binds)
    results = [part for part in parts if part[1].gives == "result"]
    return _alike(results) if results else "number"


_Part = tuple[n.Expr, n.Role, _Kind]


def _parts(node: n.Expr, outer: _Scope, is_result: bool) -> list[_Part]:
    scope = dict(outer) if node._bound_names() else {}
    state = dict(node.state) if isinstance(node, n.Loop) else {}
    starts: dict[str, _Kind] = {}
    parts: list[_Part] = []
    for child, role in zip(node.children, node.roles, strict=True):
        scope |= dict.fromkeys(role.sees, "number")
        is_passed_on = role.gives == "result" or isinstance(node, n.Pool | n.Repeat)
        kind = _kind(child, scope or outer, is_result and is_passed_on)
        parts.append((child, role, kind))
        if role.binds:
            _single(child, "word" if kind == "words" else kind)
            if role.binds in state and len(parts) > len(state):
                _check_stays(starts[role.binds], kind, child)
            else:
                starts[role.binds] = kind
            scope[role.binds] = kind
    return parts


def _check_stays(start: _Kind, kind: _Kind, step: n.Expr) -> None:
    if (start, kind) == ("word", "words"):
        message = "This is a pool of words, so its name must start as one: write pool(...) there."
        raise DiceValueError(message, at=step)
    if (start == "number") != (kind == "number"):
        raise DiceValueError("A loop's state must stay a word, or a number.", at=step)


def _single(node: n.Expr, kind: _Kind) -> _Kind:
    """Return the kind of a part that must be one number or one word."""
    if isinstance(kind, tuple):
        raise DiceValueError("A record can only be the final result.", at=node)
    if kind == "words":
        raise DiceValueError(
            f"These are several words, where one is needed. {_COUNT_THEM}", at=node
        )
    return kind


def _numbers(parts: Iterable[_Part]) -> None:
    for node, _, kind in parts:
        if kind in ("word", "words") or _single(node, kind) != "number":
            advice = _COUNT_THEM if kind == "words" else 'Test it, as in x == "hit".'
            raise DiceValueError(f"A number is needed here, not a word. {advice}", at=node)


def _alike(parts: list[_Part]) -> _Kind:
    """Return the kind that some parts share."""
    kinds = [kind for _, _, kind in parts]
    for node, _, kind in parts:
        if kind != kinds[0] and {kind, kinds[0]} != {"word", "words"}:
            if isinstance(kind, tuple) or isinstance(kinds[0], tuple):
                raise DiceValueError(
                    "Each branch must give a record with the same fields.", at=node
                )
            message = 'Words and numbers cannot be mixed. To name a number, quote it, as in "3".'
            raise DiceValueError(message, at=node)
    return "words" if "words" in kinds else kinds[0]
