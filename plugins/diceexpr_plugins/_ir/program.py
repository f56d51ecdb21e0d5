"""A whole tree, compiled once however often it is evaluated."""

from typing import TYPE_CHECKING, NamedTuple

import diceexpr as dx
from diceexpr_plugins._ir.compiler import Compiler, Scope
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._ir.words import Codes, Shape, shape_of
from diceexpr_plugins._rules.once import once_per_tree

if TYPE_CHECKING:
    from diceexpr_plugins._ir.games import Game


class Program(NamedTuple):
    root: "Term | Game"
    shape: Shape
    codes: Codes


def _looped(compiler: Compiler, loop: dx.Loop, scope: Scope) -> Scope:
    from diceexpr_plugins._ir.loops import looped

    return looped(compiler, loop, scope)


@once_per_tree
def compiled(tree: dx.Expr, budget: dx.Budget) -> Program:
    # A strategy is for the real dice, so a game keeps its faces.
    if not isinstance(tree, dx.Aim) and any(isinstance(n, dx.Loop) for n in tree.walk()):
        from diceexpr_plugins._ir.faces import with_faces_merged

        tree = with_faces_merged(tree)
    codes, shape = Codes(tree.words), shape_of(tree, {})
    compiler = Compiler(tree, codes, budget, _looped)
    if isinstance(tree, dx.Aim):
        from diceexpr_plugins._ir.games import GameCompiler

        return Program(GameCompiler(compiler).game(tree), shape, codes)
    root = compiler.closed(tree, Scope({}, {}))
    if codes.words and not shape and not compiler.compares_faces:
        codes.merge_all_but(node.text for node in tree.walk() if isinstance(node, dx.Word))
    return Program(root, shape, codes)
