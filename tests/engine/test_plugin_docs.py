"""The pages on plugins say what the code does."""

import re
from dataclasses import fields
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import diceexpr as dx
from diceexpr._extensions.options import RESERVED_OPTIONS
from diceexpr._extensions.registry import RESERVED_NAMES

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/plugins.md").read_text("utf-8")
REFERENCE = (ROOT / "docs/plugin-reference.md").read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def example(path):
    return (ROOT / "plugins/example" / path).read_text("utf-8")


def listed(first_cell):
    """Return the code words in the second cell of a row of the reference."""
    (cell,) = re.findall(rf"^\| {first_cell} \|(.*?)\|", REFERENCE, re.M)
    return re.findall("`(.*?)`", cell)


def test_the_tutorial_builds_the_example():
    *module, tests = blocks(TUTORIAL, "python")
    assert "\n\n".join(module) == example("diceexpr_example.py")
    assert tests == example("tests/test_example.py")
    assert blocks(TUTORIAL, "toml") == [example("pyproject.toml")]


def test_the_reserved_names_and_flags_are_listed():
    assert {kind: tuple(listed(kind)) for kind in RESERVED_NAMES} == RESERVED_NAMES
    assert set(listed("flag")) == {"--" + name.replace("_", "-") for name in RESERVED_OPTIONS}


@pytest.mark.parametrize(
    "kind",
    [
        *dx.Expr.__subclasses__(),
        *dx.Choice.__subclasses__(),
        *(dx.Die, dx.Point, dx.Reroll, dx.Explode, dx.Clamp, dx.Select),
    ],
)
def test_the_fields_of_each_node_are_listed(kind):
    positional = [
        field.name for field in fields(kind) if not field.kw_only and field.name[0] != "_"
    ]
    assert listed(f"`{kind.__name__}`") == positional


@pytest.mark.parametrize("member", [name for name in dir(dx.Budget(dx.Limits())) if name[0] != "_"])
def test_each_member_of_the_budget_is_listed(member):
    assert re.search(rf"^\| `{member}[(`]", REFERENCE, re.M)


def test_the_command_in_the_reference_runs():
    (source,) = blocks(REFERENCE, "python")
    names = {"click": click, "dx": dx}
    exec(source, names)
    (command,) = names["diceexpr_commands"]()
    assert CliRunner().invoke(command, ["3d6"], obj=dx.Engine()).output == "21/2\n"
