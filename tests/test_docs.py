"""Every example in the README and the docs, run and compared with what the page shows."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
from click.testing import CliRunner

import diceexpr as dx
from diceexpr._cli.root import root

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "plugins" / "example"
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
NEED_THE_EXAMPLE = ("plugins.md", "plugin-reference.md")
# One call in which a shell would find nothing to expand or redirect. It needs no process.
PLAIN_CALL = re.compile(r"""diceexpr(?: +(?:[\w=.,:+%/@-]|'[^']*'|"[^"$`\\]*")+)*""")


def blocks(page, language):
    text = PAGES[page].read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


COMMANDS = [
    (page, *example)
    for page in PAGES
    for block in blocks(page, "console")
    for example in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
]


def environment(page, folder):
    """A plain pipe, with the example plugin installed for the pages that use it."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "PYTHONUTF8": "1", "HOME": str(folder)}
    if page in NEED_THE_EXAMPLE:
        project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]
        info = folder / "example-0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
        points = (f"{name} = {to}\n" for name, to in project["entry-points"]["diceexpr"].items())
        (info / "entry_points.txt").write_text("[diceexpr]\n" + "".join(points))
        variables["PYTHONPATH"] = f"{folder}{os.pathsep}{EXAMPLE}"
    inherited = {"SYSTEMROOT", "PYTHONPYCACHEPREFIX"} & os.environ.keys()
    return variables | {name: os.environ[name] for name in inherited}


def write_programs(page, folder):
    for program in blocks(page, "(?:dice|markdown|anydice)"):
        if named := re.match(r"(?:#|<!--|\\) ([\w-]+\.(?:dice|md|anydice))\s", program):
            (folder / named[1]).write_text(program, "utf-8")


def run(command, page, folder, stdin=None):
    write_programs(page, folder)
    return subprocess.run(
        command,
        input=stdin,
        cwd=folder,
        env=environment(page, folder),
        capture_output=True,
        encoding="utf-8",
    )


def test_no_command_has_a_mark_that_an_interactive_shell_would_expand():
    pasted = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [*pasted, *(command for _, command, _ in COMMANDS)]
    assert [each for each in commands if re.search(r"![^ =]", re.sub("'.*?'", "", each))] == []


@pytest.mark.skipif(sys.platform == "win32", reason="The examples are written for bash.")
@pytest.mark.parametrize(("page", "command", "shown"), COMMANDS, ids=[c[1] for c in COMMANDS])
def test_a_command_prints_what_is_shown(page, command, shown, tmp_path, monkeypatch):
    if PLAIN_CALL.fullmatch(command) and page not in NEED_THE_EXAMPLE:
        write_programs(page, tmp_path)
        monkeypatch.chdir(tmp_path)
        done = CliRunner().invoke(root, shlex.split(command)[1:], prog_name="diceexpr")
    else:
        done = run(["bash", "-c", command], page, tmp_path)
    assert done.stdout == shown, done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_prints_what_is_shown(page, tmp_path, monkeypatch):
    examples = "\n".join(blocks(page, "pycon"))
    assert doctest.DocTestParser().get_examples(examples)
    (tmp_path / "examples.txt").write_text(examples, "utf-8")
    if page in NEED_THE_EXAMPLE:
        done = run([sys.executable, "-m", "doctest", "examples.txt"], page, tmp_path)
        assert done.returncode == 0, done.stdout
    else:
        write_programs(page, tmp_path)
        monkeypatch.chdir(tmp_path)
        assert not doctest.testfile("examples.txt", False, verbose=False, encoding="utf-8").failed


def test_the_bot_answers_a_chat(tmp_path):
    [bot] = blocks("bots.md", "python")
    chat = {
        "!roll 2*1d1*3 [@everyone]": r"2\*1d1 (1)\*3",
        "!odds move(1)": "44.44%",
        "!compare Sword: 2d6; Axe: 1d12": "Sword against Axe",
        "!fit miss 1, hit 3": '"hit"',
        "!odds 2d6+": "^",
        "!odds 1000d1000": "limit.",
    }
    done = run([sys.executable, "-c", bot], "bots.md", tmp_path, "\n".join(["hello", *chat]))
    assert (done.stderr, [each for each in chat.values() if each not in done.stdout]) == ("", [])
    assert "@everyone" not in done.stdout


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page].read_text("utf-8"), flags=re.S)
    for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
        assert (PAGES[page].parent / target).exists()


def test_the_table_of_limits_is_that_of_the_code():
    rows = re.findall(
        r"^\| `(\w+)` \|.*\| ([\d,]+) \| ([\d,]+) \|$",
        PAGES["commands.md"].read_text("utf-8"),
        re.M,
    )
    default, strict = asdict(dx.Limits()), asdict(dx.Limits.strict())
    assert rows == [(name, f"{default[name]:,}", f"{strict[name]:,}") for name in default]
