"""What can be read, but what the definitions and words around it show to be a slip."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from diceexpr import _tree as n
from diceexpr._errors import unknown_name
from diceexpr._text import abridged, printable
from diceexpr._tree.expr import Definition


def check_spelling(tree: n.Expr, defined: Collection[str], functions: Collection[str]) -> None:
    """Refuse a call that nearly names a definition. Lowering knows only of the functions."""
    calls = (node for node in tree.walk() if isinstance(node, n.Call) and not node._definition)
    call = next((each for each in calls if each.name not in functions), None)
    if call and get_close_matches(call.name[:100], defined):
        raise unknown_name("function", call.name, {*defined, *functions}, call)


def notes_on(tree: n.Expr, defined: Collection[str]) -> Iterator[str]:
    """Yield a note for each slip, given the names of the definitions in force."""
    free = tree.parameters
    for name in sorted(free.intersection(defined)):
        yield f"{abridged(name)} is read as a parameter. To call its definition, add brackets."
    for node in tree.walk():
        if isinstance(node, n.Lookup) and len(rows := node.children[1:]) > 1:
            names = [row.name for row in rows if isinstance(row, n.Name) and row.name in free]
            if len(names) == len(rows):
                word = abridged(names[0])
                yield f'{word} is read as a parameter. A word goes in double quotes: "{word}".'
    yield from _words_never_given(tree)
    for called in _called(tree):
        notes = () if called.is_built_in else called.body.notes
        yield from (f"In {abridged(called.name)}: {note}" for note in notes)


def _words_never_given(tree: n.Expr) -> Iterator[str]:
    """Yield a note for the first word that is tested for, where only other words can come up."""
    if not (tested := [word.text for word in _tested(tree)]):
        return
    given: set[str] = set()
    for body in [tree, *(called.body for called in _called(tree))]:
        tests = set(map(id, _tested(body)))
        given.update(w for node in body.walk() if id(node) not in tests for w in node._words())
    symbols = {symbol.strip() for face in given for symbol in face.split(",")}
    given |= symbols
    if given and (word := next((each for each in tested if each not in given), None)):
        nearest = get_close_matches(_shown(word).lower(), sorted(map(_shown, symbols)), n=1)
        advice = f' Did you mean "{nearest[0]}"?' if nearest else ""
        yield f'Nothing here gives the word "{_shown(word)}".{advice}'


def _tested(tree: n.Expr) -> Iterator[n.Word]:
    for node in tree.walk():
        match node:
            case n.Compare() | n.Count() | n.Only() | n.Call("only", (_, _)):
                if isinstance(word := node.children[1], n.Word):
                    yield word


def _called(tree: n.Expr) -> Iterator[Definition]:
    """Yield once each the definitions that a tree comes to call."""
    stack, seen = [tree], set()
    while stack:
        for called in (node._definition for node in stack.pop().walk()):
            if called and id(called) not in seen:
                seen.add(id(called))
                stack.append(called.body)
                yield called


def _shown(word: str) -> str:
    return abridged(printable(word))
