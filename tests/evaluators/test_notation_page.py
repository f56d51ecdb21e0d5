"""The tables of the notation reference, against the parser."""

import re
from pathlib import Path

import pytest

import diceexpr as dx

PAGE = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")


def rows(heading):
    """Return the code in the first two cells of each row of a section's table."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`[^|]*)\|([^|]*)\|", section, re.M)
    assert cells
    return [tuple(re.findall("`([^`]+)`", cell) for cell in pair) for pair in cells]


@pytest.mark.parametrize("heading", ["Dice", "Pools"])
def test_forms_are_read_with_no_note(heading):
    for forms, _ in rows(heading):
        assert not any(dx.parse(form).notes for form in forms)


def test_other_spellings_of_modifiers_are_the_same_tree():
    for forms, others in rows("Modifiers"):
        assert set(map(dx.parse, others)) <= set(map(dx.parse, forms))


def test_doubtful_spellings_are_read_as_listed():
    for (typed,), (canonical,) in rows("Read with a note"):
        assert str(dx.parse(typed)) == canonical
        assert dx.parse(typed).notes


def test_ambiguous_spellings_offer_the_listed_rewrites():
    for (typed,), rewrites in rows("Refused as ambiguous"):
        with pytest.raises(dx.AmbiguousError) as refusal:
            dx.parse(typed)
        for rewrite in rewrites:
            spellings = rewrite, str(dx.parse(rewrite))
            assert any(spelling in refusal.value.message for spelling in spellings)


def test_errors_are_refused():
    for examples, _ in rows("Errors"):
        for example in examples:
            with pytest.raises((dx.DiceSyntaxError, dx.DiceValueError)):
                dx.distribution(example)
