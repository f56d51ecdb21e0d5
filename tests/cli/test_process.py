"""What only a real process shows: pipes, signals, terminals and imports."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from subprocess import PIPE

import pytest

pty = pytest.importorskip("pty")

ENDLESS = ("transform", "range-fit", "1-1000000", "--all")


@contextmanager
def started(*arguments, **streams):
    def take_interrupts():  # A background job inherits an ignored Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-m", "diceexpr", "--no-plugins", *arguments]
    streams = {"stdout": PIPE, "stderr": PIPE, **streams}
    with subprocess.Popen(command, preexec_fn=take_interrupts, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_a_plain_roll_imports_no_heavy_library(output_format):
    command = [sys.executable, "-X", "importtime", "-m", "diceexpr", "--no-plugins", "eval", "40d6"]
    done = subprocess.run([*command, "--format", output_format], capture_output=True, text=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "140" in done.stdout
    assert imported & {"bs4", "lark", "rich", "flint", "numpy", "matplotlib", "click"} == {"click"}


@pytest.mark.parametrize("output_format", ["text", "json", "csv"])
def test_all_streams_and_a_closed_pipe_ends_it_quietly(output_format):
    with started(*ENDLESS, "--format", output_format) as process:
        assert len(process.stdout.read(1000)) == 1000
        process.stdout.close()
        assert process.wait() == 141
        assert [line for line in process.stderr if not line.startswith(b"note:")] == []


def test_each_line_is_answered_before_the_next_is_read_and_ctrl_c_is_quiet():
    with started("eval", "--format", "json", stdin=PIPE, bufsize=0) as process:
        for text, mean in [(b"d4\n", "5/2"), (b"d6\n", "7/2")]:
            process.stdin.write(text)
            assert json.loads(process.stdout.readline())["mean"] == mean
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (-signal.SIGINT, b"")


def test_the_prompt_recalls_a_line_from_an_earlier_run(tmp_path):
    pytest.importorskip("readline")
    env = {**os.environ, "HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "TERM": "xterm"}
    up_arrow = b"\x1b[A"
    for keys in (b"100*123+45\n", up_arrow + b"\n"):
        keyboard, terminal = pty.openpty()
        with started("roll", stdin=terminal, stdout=terminal, env=env) as process:
            os.close(terminal)
            read_until(keyboard, b"dice> ")
            os.write(keyboard, keys)
            assert b"12345" in read_until(keyboard, b"dice> ").replace(b",", b"")
            os.write(keyboard, b"quit\n")
            assert process.wait() == 0
        os.close(keyboard)


def test_two_prompts_keep_each_others_history(tmp_path):
    pytest.importorskip("readline")
    env = {**os.environ, "HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "TERM": "xterm"}
    with ExitStack() as stack:
        keyboards = []
        for _ in range(2):
            keyboard, terminal = pty.openpty()
            stack.callback(os.close, keyboard)
            stack.enter_context(started("roll", stdin=terminal, stdout=terminal, env=env))
            os.close(terminal)
            read_until(keyboard, b"dice> ")
            keyboards.append(keyboard)
        for keyboard, line in zip(keyboards * 2, [b"1d4", b"1d6", b"1d8", b"1d10"], strict=True):
            os.write(keyboard, line + b"\n")
            read_until(keyboard, b"dice> ")
    [history] = (path for path in tmp_path.rglob("*") if path.is_file())
    assert history.read_text().split()[-4:] == ["1d4", "1d6", "1d8", "1d10"]


@pytest.mark.parametrize(("room", "last"), [(200, "999d6"), (10**6, "1d7")])
def test_the_history_is_replaced_whole_or_not_at_all(tmp_path, room, last):
    pytest.importorskip("readline")
    script = f"""
import contextlib, pathlib, readline, resource
from diceexpr._cli import history
for count in range(1000):
    readline.add_history(f"{{count}}d6")
readline.write_history_file(path := pathlib.Path("history"))
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
with contextlib.suppress(OSError):
    history.add("1d7", path)
lines = history.load(path)
print(len(lines), lines[-1])
"""
    done = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, stdout=PIPE, text=True)
    assert done.stdout.split() == ["1000", last]
    assert os.listdir(tmp_path) == ["history"]


def read_until(descriptor, ending):
    seen = b""
    while ending not in seen:
        seen += os.read(descriptor, 1024)
    return seen


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="Needs a device that is always full.")
@pytest.mark.parametrize("arguments", [("eval", "1d6"), ("--help",), ("golf", "2 6 2")])
def test_a_full_disk_is_reported_in_words(arguments):
    with open("/dev/full", "w") as full, started(*arguments, stdout=full) as process:
        complaint = process.stderr.read()
        assert process.wait() == 2
    assert complaint.startswith(b"error: Cannot write the output: ")
    assert complaint.count(b"\n") == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="Needs a device that is always full.")
def test_no_result_is_lost_with_standard_error():
    with open("/dev/full", "w") as full, started("roll", stdin=PIPE, stderr=full) as process:
        results, _ = process.communicate(b"4d6k3\n2d6+\nd4\nd6\n")
    assert (len(results.splitlines()), process.returncode) == (3, 2)
