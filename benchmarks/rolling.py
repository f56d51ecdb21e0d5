"""Time rolling beside Avrae's d20, and exit with 1 if any row is slower.

    python benchmarks/rolling.py [--d20-python PATH]

d20 overwrites lark, so it runs in an environment of its own: the one given, or else a temporary one
that is made here. Times are processor time, the best of several turns that alternate.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

TEXTS = ("1d20+5", "4d6kh3", "8d6", "100d6")
ROWS = 100_000
TURNS = 7
TARGET = 1.0

REPEATED = """
import sys, time, timeit
from {} import roll
text = sys.argv[1]
timer = timeit.Timer(lambda: roll(text).total, timer=time.process_time)
print(min(timer.repeat(7, 1000)) / 1000)
"""
PRINTING = f"import d20\nfor _ in range({ROWS}): print(d20.roll('4d6kh3').total)"
COMMAND = f"diceexpr roll 4d6kh3 --times {ROWS} --format csv"


def one_roll(python: str, package: str, text: str) -> float:
    return float(subprocess.check_output([python, "-c", REPEATED.format(package), text]))


def whole_process(*command: str) -> float:
    before = os.times()
    printed = subprocess.check_output(command)
    after = os.times()
    if printed.count(b"\n") < ROWS:
        sys.exit(f"{' '.join(command)} printed too few rows.")
    return sum(after[2:4]) - sum(before[2:4])  # The children's user and system time.


def rows(d20: str) -> Iterator[tuple[str, Callable[[], float], Callable[[], float]]]:
    for text in TEXTS:
        ours = partial(one_roll, sys.executable, "diceexpr", text)
        yield f'roll("{text}").total', ours, partial(one_roll, d20, "d20", text)
    ours = partial(whole_process, sys.executable, "-m", *COMMAND.split())
    yield COMMAND, ours, partial(whole_process, d20, "-c", PRINTING)


def with_d20(folder: str) -> str:
    """Return the Python of a new environment that has d20."""
    venv.create(folder, with_pip=True)
    python = str(Path(folder, "Scripts" if os.name == "nt" else "bin", "python"))
    subprocess.run([python, "-m", "pip", "install", "--quiet", "d20"], check=True)
    return python


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds > 0.01 else f"{seconds * 1e6:.1f} µs"


def main() -> None:
    parser = argparse.ArgumentParser(description="Time rolling beside d20.")
    parser.add_argument("--d20-python", metavar="PATH", help="a Python that has d20 installed")
    given = parser.parse_args().d20_python
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        d20 = given or with_d20(folder)
        print("| Work | diceexpr | d20 | Faster by |\n|---|---|---|---|")
        for work, *timers in rows(d20):
            turns = [[timer() for timer in timers] for _ in range(TURNS)]
            ours, theirs = map(min, zip(*turns, strict=True))
            ratios.append(theirs / ours)
            verdict = f"{ratios[-1]:.2f}x" + ", missed" * (ratios[-1] < TARGET)
            print(f"| `{work}` | {shown(ours)} | {shown(theirs)} | {verdict} |", flush=True)
    sys.exit(min(ratios) < TARGET)


if __name__ == "__main__":
    main()
