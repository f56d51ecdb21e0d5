"""The tables that a wheel holds read text just as the grammar does."""

from importlib import resources

import pytest

import diceexpr as dx
import diceexpr_grammar
from diceexpr._programs import cutting
from diceexpr._syntax import lalr


def reading(text):
    try:
        tree = dx.Engine().parse(text)
    except dx.DiceError as error:
        return str(error)
    return tree, tree.notes


@pytest.fixture
def use_saved_tables(tmp_path, monkeypatch):
    """Give a switch to a folder with the tables, and no grammar to fall back on."""
    for name in diceexpr_grammar.GRAMMARS:
        grammar = (resources.files(diceexpr_grammar) / f"{name}.lark").read_text("utf-8")
        tables = diceexpr_grammar.tables(name, grammar)
        (tmp_path / diceexpr_grammar.TABLES.format(name)).write_bytes(tables)

    def switch():
        monkeypatch.setattr(resources, "files", lambda _: tmp_path)
        lalr._lark.cache_clear()
        cutting._lark.cache_clear()

    yield switch
    lalr._lark.cache_clear()


def test_saved_tables_give_the_same_trees_and_errors(use_saved_tables):
    texts = [
        "4D6K3 x 2",
        "let x = d6! in x given x > 1",
        "{d4,-3..3}kh",
        "2d6+",
        "def f(a) = a; Épée #1: f(2)",
        "2d6r1",
        "1d6\u212a",
    ]
    from_grammar = [reading(text) for text in texts]
    use_saved_tables()
    assert [reading(text) for text in texts] == from_grammar
