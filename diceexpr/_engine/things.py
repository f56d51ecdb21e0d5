"""The odds of a pool of words, which are those of one question about numbers for each word."""

from collections.abc import Callable
from dataclasses import replace

from diceexpr import _tree as n
from diceexpr._errors import DiceValueError
from diceexpr._results.distribution import Distribution
from diceexpr._results.things import Things
from diceexpr._tree.traversal import results, with_results


def things_in(pool: n.Expr, evaluator: str, table_of: Callable[[n.Expr], Distribution]) -> Things:
    if evaluator not in ("distribution", "moments"):
        message = f'{evaluator} takes one result, not several words. Count them: count(p, "hit").'
        raise DiceValueError(message, at=pool)
    words = pool.words
    tables = {word: table_of(_tally(pool, word, words)) for word in words}
    return Things({word: table for word, table in tables.items() if table.max > 0})


def _tally(node: n.Expr, word: str, words: tuple[str, ...]) -> n.Expr:
    """Return how often a part gives a word. Counting at the leaves leaves only sums to solve."""
    match node:
        case n.Word(text):
            return n.Number(int(text == word))
        case n.Repeat(body=body):
            return replace(node, body=_tally(body, word, words))
        case n.Pool() | n.Group():
            first, *others = (_tally(member, word, words) for member in node.children)
            return sum(others, first)
    if results(node):
        return with_results(node, lambda part: _tally(part, word, words))
    # `count` also finds a word among the symbols of a face such as "hit,edge". Take those off.
    name = n.Name("_things")
    tally: n.Expr = n.Count(name, "==", n.Word(word))
    for face in words:
        if face != word and (times := [each.strip() for each in face.split(",")].count(word)):
            tally -= times * n.Count(name, "==", n.Word(face))
    return n.Let(((name.name, node),), tally)
