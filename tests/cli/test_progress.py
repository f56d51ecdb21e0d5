"""The progress bar."""

import io

import pytest

import diceexpr as dx
from diceexpr._cli import terminal


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch):
    """Return a function that spends some work on a task, and gives what a terminal then holds."""

    def work(task, units):
        screen = Screen()
        monkeypatch.setattr("sys.stdout", screen)
        monkeypatch.setattr("sys.stderr", screen)
        monkeypatch.setattr(terminal, "monotonic", lambda: 0)
        output = terminal.Terminal()
        output.work_on(task)
        budget = dx.Budget(dx.Limits(work=10**7), _watcher=output.progress)
        dx.Budget(budget.limits, budget).spend(units)
        output.write(["result\n"])
        return screen.getvalue()

    return work


def test_a_long_step_is_shown_before_it_starts_and_wiped_before_its_result(shown):
    _, bar, wipe, result = shown("9d6\a", 2_500_000).split("\r")
    assert "25% of the work limit" in bar
    assert r"9d6\x07" in bar
    assert (wipe, result) == (" " * len(bar), "result\n")


def test_quick_work_shows_nothing(shown):
    assert shown("9d6", 500_000) == "result\n"


def test_a_command_hears_of_its_work(run, monkeypatch):
    shares = []
    monkeypatch.setattr(terminal.Terminal, "progress", lambda _, share, units: shares.append(share))
    assert run("eval", "300d100").status == 0
    assert 0 < shares[-1] < 1
