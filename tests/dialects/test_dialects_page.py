"""The tables of the page on dialects, against the readers."""

import re
from pathlib import Path

import pytest

import diceexpr as dx

PAGE = (Path(__file__).parents[2] / "docs" / "dialects.md").read_text("utf-8")
TOOLS = ["rulebook", "roll20", "foundry", "avrae"]


def rows(heading, column):
    """Return the code in the first two cells of each row of a table in a section."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    table = section.split(f"\n| {column} |")[1].split("\n\n")[0]
    cells = re.findall(r"^\| (`[^|]*)\|([^|]*)\|", table, re.M)
    assert cells
    return [[re.findall("`([^`]+)`", cell) for cell in pair] for pair in cells]


@pytest.mark.parametrize("dialect", TOOLS)
def test_spellings_are_read_as_listed(dialect):
    shared = rows("Around a roll", "You paste")
    for texts, (native,) in [*shared, *rows(dialect, "You paste")]:
        assert {str(dx.parse(text, dialect=dialect)) for text in texts} == {native}


@pytest.mark.parametrize("dialect", TOOLS)
def test_refusals_are_refused(dialect):
    for texts, _ in rows(dialect, "Refused"):
        for text in texts:
            with pytest.raises((dx.DiceSyntaxError, dx.DiceValueError, dx.AmbiguousError)):
                dx.parse(text, dialect=dialect)


def test_auto_offers_what_is_listed():
    for (text,), offered in rows("auto", "It asks about"):
        with pytest.raises(dx.AmbiguousError) as caught:
            dx.parse(text, dialect="auto")
        assert list(caught.value.rewrites) == offered
