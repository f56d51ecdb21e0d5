"""An AnyDice file in each command."""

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
