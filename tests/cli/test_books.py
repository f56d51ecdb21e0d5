"""Books at the command line."""

import pytest

BOOK = """\
## =Imp\x1b[31m | <i>x</i> &lt;b&gt;
**HP** 9 (2d6)

**Sting.** +4 to hit. Hit: 3 (1d6) fire damage.

## Mule
**Kick.** +2 to hit. Hit: 2 (1d4) bludgeoning damage.
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "imp.md").write_text(BOOK)
    (tmp_path / "clean.txt").write_text("It takes 7 (2d6) damage.")
    (tmp_path / "empty.md").write_text("# Foreword")


def test_many_outputs_get_a_line_each(run):
    done = run("run", "imp.md")
    assert (done.status, len(done.lines)) == (0, 6)
    assert done.lines[4].split() == [
        "7",
        "12.5",
        "3",
        "to",
        "22",
        "Mule:",
        "Kick,",
        "to",
        "hit:",
        "+2",
        "to",
        "hit",
    ]
    assert "line 2: The average of 2d6 is 7, not 9." in done.err


def test_only_and_the_line_in_json(run):
    done = run("run", "imp.md", "--only", "MULE", "--with", "roll", "--format", "json")
    assert [(each["line"], len(each["rolls"])) for each in done.objects] == [(7, 1), (7, 1)]


def test_the_text_of_a_book_stays_text(run):
    assert "\x1b" not in run("run", "imp.md").out
    assert "<b>" not in run("run", "imp.md", "--format", "markdown").out.replace("\\<", "")
    assert not run("run", "imp.md", "--format", "csv").rows[0]["title"].startswith("=")


def test_check_reports_as_a_linter_does(run):
    done = run("check", "clean.txt", "imp.md")
    assert (done.status, done.lines) == (1, ["imp.md:2: The average of 2d6 is 7, not 9."])
    [slip] = run("check", "imp.md", "--format", "json").objects
    assert (slip["file"], slip["line"], slip["kind"]) == ("imp.md", 2, "average")


def test_check_passes_a_clean_book_and_tells_of_one_with_no_rolls(run):
    done = run("check", "clean.txt", "empty.md")
    assert done == (0, "", "note: empty.md: This text has no rolls in it.\n")
