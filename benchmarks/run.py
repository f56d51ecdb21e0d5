"""Run diceexpr beside its peers, and print the tables of docs/performance.md. Linux only.

    python benchmarks/run.py [--cap SECONDS] [--only speed|start-up|rolling|growth]

Every measurement is a fresh process, and the best of several where there is time. The exit status
is 1 if any answers disagree or any target is missed.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import time
from itertools import zip_longest
from pathlib import Path

import peers

from programs import PROGRAMS

WORKER = str(Path(__file__).with_name("worker.py"))
DICEEXPR = str(Path(sys.executable).with_name("diceexpr"))
PEERS = ("icepool", "dyce", "dicetables", "flint")
REPEATS, SECONDS_OF_REPEATS = 11, 5
WORST = {"seconds": math.inf}

# The least that the peer's time over ours may be.
TARGETS = {
    "`100d100`": {"icepool": 1000, "flint": 2},
    "`300d300`": {"flint": 8},
    "`100d4+100d6+100d8+100d10+100d12+100d20`": {"flint": 1 / 2.5},
    "`100d20kh50`": {"icepool": 100},
    "`50d6!limit9`": {"icepool": 75},
    "`(10d10)d20`": {"icepool": 75},
    "`10d10!!limit9kh5`": {"icepool": 10},
    **{title: {"icepool": target} for title, (_, _, target) in PROGRAMS.items()},
    **{title: {"icepool": 2} for title in peers.cookbook()},
}
START_UP_TARGET = 1 / 1.6
faults = []


def measure(libraries, title, cap):
    """Return each library's best report, or else a word for why there is none.

    They take turns, so that a machine whose speed drifts favours none of them.
    """
    best, spent = {}, dict.fromkeys(libraries, 0)
    for library in libraries * REPEATS:
        if spent[library] < SECONDS_OF_REPEATS:
            began = time.monotonic()
            report = run_once(library, title, cap)
            spent[library] += math.inf if isinstance(report, str) else time.monotonic() - began
            if isinstance(report, str) or report["seconds"] < best.get(library, WORST)["seconds"]:
                best[library] = report
    return [best[library] for library in libraries]


def run_once(library, title, cap):
    command = [sys.executable, WORKER, library, title, *["warm"] * (title in peers.cookbook())]
    try:
        done = subprocess.run(command, capture_output=True, timeout=cap)
    except subprocess.TimeoutExpired:
        return "capped"
    if done.returncode:
        return done.stderr.decode().splitlines()[-1].split(":")[0]
    return json.loads(done.stdout)


def process(command, text=""):
    """Return the processor time and the peak bytes of a whole process."""
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    with child.stdin:
        child.stdin.write(text.encode())
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        faults.append(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def cost(seconds, peak):
    taken = f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"
    return f"{taken}, {peak / 1e6:.0f} MB"


def times(ratio):
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def agree(ours, theirs, text):
    if "odds" not in ours:  # Words, where the peer has numbers.
        pairs = zip_longest(ours["chances"], theirs["chances"], fillvalue=1)
        return all(abs(one - other) < 1e-9 for one, other in pairs)
    is_endless = "!" in text and "limit" not in text
    return ours["odds"] == theirs["odds"] or (
        is_endless and abs(ours["mean"] - theirs["mean"]) < 1e-9
    )


def versus(title, peer, ours, theirs, cap):
    if isinstance(theirs, str) and theirs != "capped":
        if peer in TARGETS.get(title, {"icepool": 1}):
            faults.append(f"{title}: {peer} failed with {theirs}")
        return theirs
    seconds = cap if theirs == "capped" else theirs["seconds"]
    ratio = seconds / ours["seconds"]
    if ratio < (target := TARGETS.get(title, {"icepool": 1}).get(peer, 0)):
        faults.append(f"{title}: {times(ratio)} against {peer}, short of {times(target)}")
    if theirs == "capped":
        return f"**over {times(ratio)}** (over {cap:g} s)"
    if not agree(ours, theirs, peers.cases()[title][0]):
        faults.append(f"{title}: {peer} has other odds")
    return f"**{times(ratio)}** ({cost(seconds, theirs['peak'])})"


def speed(cap):
    header("Work", "diceexpr", "icepool", "dyce", "dicetables", "FLINT")
    for title, (_, others) in peers.cases().items():
        ours, *reports = measure(["diceexpr", *others], title, cap)
        theirs = dict(zip(others, reports, strict=True))
        cells = [versus(title, p, ours, theirs[p], cap) if p in others else "" for p in PEERS]
        row(title, cost(ours["seconds"], ours["peak"]), *cells)


def start_up(_cap):
    icepool = [sys.executable, "-c", "import icepool; print(40@icepool.d6)"]
    runs = [(process([DICEEXPR, "eval", "40d6"]), process(icepool)) for _ in range(2 * REPEATS)]
    ours, theirs = map(min, zip(*runs, strict=True))
    ratio = theirs[0] / ours[0]
    header("Whole process", "diceexpr", "icepool")
    row("`40d6`", cost(*ours), f"**{times(ratio)}** ({cost(*theirs)})")
    if ratio < START_UP_TARGET:
        faults.append(f"start-up: {times(ratio)}, short of {times(START_UP_TARGET)}")


def rolling(_cap):
    print(flush=True)
    if subprocess.run([sys.executable, str(Path(__file__).with_name("rolling.py"))]).returncode:
        faults.append("rolling: slower than d20")


def growth(cap):
    header("Ten times the dice", "Before", "After", "Time", "Answer")
    for before, after in (
        ("100d100", "1000d100"),
        ("1000d6", "10000d6"),
        ("100d6kh50", "1000d6kh500"),
    ):
        small, large = (measure(["diceexpr"], text, cap)[0] for text in (before, after))
        costs = (cost(report["seconds"], report["peak"]) for report in (small, large))
        ratios = (times(large[key] / small[key]) for key in ("seconds", "size"))
        row(f"`{before}` to `{after}`", *costs, *ratios)

    header("Ten times the output, whole process", "Before", "After")
    batch = [DICEEXPR, "eval", "--format", "json"]
    row(
        "1,000 to 10,000 lines of `4d6kh3`",
        *(cost(*process(batch, "4d6kh3\n" * n)) for n in (1000, 10000)),
    )
    listing = [DICEEXPR, "transform", "range-fit", "--all"]
    row(
        "`range-fit --all`, 1,347 to 12,345 answers",
        *(cost(*process([*listing, r])) for r in ("10-110", "10-180")),
    )

    header("Writing a table, whole process", "Its counts", "JSON", "CSV")
    _, interpreter = process([*batch, "1000d2"])
    for text in ("1000d100", "10000d6"):
        size = measure(["diceexpr"], text, cap)[0]["size"]
        runs = [process([DICEEXPR, "eval", text, "--format", form]) for form in ("json", "csv")]
        row(f"`{text}`", f"{size / 1e6:.0f} MB", *(cost(*run) for run in runs))
        if max(peak for _, peak in runs) > 3 * size + interpreter:
            faults.append(f"{text}: writing it takes over three times the table")


def main():
    parts = {"speed": speed, "start-up": start_up, "rolling": rolling, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=30, help="seconds allowed to each peer")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for name, part in parts.items():
        if options.only in (None, name):
            part(options.cap)
    print(*faults, sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
