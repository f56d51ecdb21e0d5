"""An AnyDice file in each command."""

import json

import pytest
from click.testing import CliRunner

from diceexpr._cli.root import root

PROGRAM = """\\ Weapons \\
set "explode depth" to 1
output [explode d4] named "Axe"
output 8d6 named "Fire"
"""


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("run", "Axe: [explode d4]\nmean 3.125"),
        ("run --compare", "Axe   [explode d4]\nFire  8d6"),
        ("run --with roll", "Axe: [explode d4] = "),
        ("roll --file", "Fire: 8d6 ("),
        ("reduce --max-rolls 4 --file", "# Fire; "),
        ("fit --top 1 --file", "# Axe; "),
    ],
)
def test_a_file_is_read_whole_and_shown_as_written(tmp_path, command, shown):
    (file := tmp_path / "arms.anydice").write_text(PROGRAM)
    done = CliRunner().invoke(root, [*command.split(), str(file)])
    assert done.exit_code == 0, done.output
    assert shown in done.stdout
    assert "explodes at most once" in done.stderr


@pytest.mark.parametrize("evaluator", ["distribution", "moments"])
def test_odds_that_were_rounded_are_not_called_exact(tmp_path, evaluator):
    (file := tmp_path / "long.anydice").write_text(
        "function: X:n or D:d { if X>1 { result: X } result: D }"
        "D: d3 loop I over {1..20} { D: [D or D] if I=5 | I=20 { output D output 2dD } }"
    )
    command = ["run", str(file), "--with", evaluator]
    lines = CliRunner().invoke(root, [*command, "--format", "json"]).stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    assert [each["exact"] for each in answers] == [True, True, False, False]
    if evaluator == "distribution":
        assert [0 < each["truncated"] < 1e-100 for each in answers] == [False, False, True, True]
    assert "endless" not in CliRunner().invoke(root, command).stdout
