"""`diceexpr serve`, as a process on a port of its own."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection

import pytest

from diceexpr_plugins.web.server import MOST_BYTES
from diceexpr_plugins.web.workers import MOST_WORKERS

DICEEXPR = [sys.executable, "-m", "diceexpr"]
UNRULY_PLUGIN = """
import os, pathlib, time
import diceexpr as dx

def hang():
    pathlib.Path("pid").write_text(f"{os.getpid()}.")
    time.sleep(600)

@dx.hookimpl
def diceexpr_functions():
    return [dx.Function("hang", hang), dx.Function("crash", lambda: os._exit(1))]
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It sends signals.")


@contextmanager
def serving(folder):
    (folder / "unruly.py").write_text(UNRULY_PLUGIN)
    (folder / "unruly-1.dist-info").mkdir()
    (folder / "unruly-1.dist-info" / "METADATA").write_text("Name: unruly\nVersion: 1\n")
    (folder / "unruly-1.dist-info" / "entry_points.txt").write_text("[diceexpr]\nunruly = unruly\n")
    command = [*DICEEXPR, "serve", "--port", "0", "--no-open"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as process:
        try:
            yield process, int(re.search(r"127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def port(folder):
    with serving(folder) as (_, port):
        yield port


def sent(port, body=None, path="/api/run", **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=50)
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection


def ask(*request, **headers):
    with closing(sent(*request, **headers)) as connection:
        response = connection.getresponse()
        return response.status, json.load(response)


def eventually(find):
    for _ in range(1000):
        if found := find():
            return found
        time.sleep(0.05)
    pytest.fail("It never happened.")


def hanging_worker(folder):
    file = folder / "pid"
    pid = eventually(lambda: file.exists() and re.match(r"\d+(?=\.)", file.read_text()))
    file.unlink()
    return int(pid[0])


def has_ended(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, 0)
        return False
    return True


def test_run_returns_the_objects_of_the_command(port, tmp_path):
    program = 'for n = 1..2\nPool: (n)d4\n1d2 -> {1: "a", 2: "b"}\n'
    (tmp_path / "program.dice").write_text(program)
    command = [*DICEEXPR, "run", tmp_path / "program.dice", "--format", "json"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert ask(port, {"text": program}) == (200, {"answers": list(map(json.loads, printed))})


def test_no_file_is_read_for_a_request(port, folder):
    (folder / "house.dice").write_text("def secret() = 41")
    _, reply = ask(port, {"text": 'use "house.dice"\nsecret()'})
    assert ["error" in answer for answer in reply["answers"]] == [True, True]


@pytest.mark.parametrize("path", ["/server.py", "/types.d.ts", "/../api.py", "/..%2Fapi.py"])
def test_only_the_pages_files_are_served(port, path):
    assert ask(port, None, path)[0] == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "dice.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "http://dice.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(port, headers, status):
    assert ask(port, {"text": "1d4"}, **headers)[0] == status
    assert ask(port, None, "/start.json", **headers)[0] == status


def test_an_oversized_body_is_refused(port):
    status, reply = ask(port, b" " * (MOST_BYTES + 1))
    assert (status, f"{MOST_BYTES:,}" in reply["error"]["message"]) == (413, True)


@posix_only
def test_a_heavy_request_holds_up_no_other_and_ends_when_abandoned(port, folder):
    with closing(sent(port, {"text": "hang()"})):
        pid = hanging_worker(folder)
        assert ask(port, {"text": "2d6"})[1]["answers"][0]["mean"] == "7"
        assert not has_ended(pid)
    eventually(lambda: has_ended(pid))


def test_a_light_request_passes_any_number_of_heavy_ones(port, folder):
    with ExitStack() as heavy:
        for _ in range(MOST_WORKERS + 2):
            heavy.enter_context(closing(sent(port, {"text": "900d100; hang()"})))
        assert ask(port, {"text": "2d6"})[1]["answers"][0]["mean"] == "7"


def test_a_wrong_method_is_told_the_right_one(port):
    with closing(sent(port)) as connection:
        response = connection.getresponse()
        assert (response.status, response.getheader("Allow")) == (405, "POST")


def test_a_crash_costs_only_its_own_request(port):
    assert ask(port, {"text": "crash()"})[0] == 500
    with ThreadPoolExecutor(3) as senders:
        replies = senders.map(lambda sides: ask(port, {"text": f"1d{sides}"})[1], range(1, 10))
    assert [reply["answers"][0]["max"] for reply in replies] == list("123456789")


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_is_quiet_and_leaves_no_worker(tmp_path, stop):
    with serving(tmp_path) as (process, port), closing(sent(port, {"text": "hang()"})):
        hanging_worker(tmp_path)
        process.send_signal(stop)
        assert process.communicate(timeout=20) == ("", "")  # Its workers share these pipes.


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        command = [*DICEEXPR, "serve", "--port", str(port), "--no-open"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=50)
    assert (done.returncode, f"Port {port} is taken" in done.stderr) == (2, True)


def test_a_missing_extra_is_named():
    hidden = "import sys; sys.modules['uvicorn'] = None; from diceexpr._cli import main; main()"
    done = subprocess.run([sys.executable, "-c", hidden, "serve"], capture_output=True, text=True)
    assert (done.returncode, 'pip install ".[web]"' in done.stderr) == (2, True)
