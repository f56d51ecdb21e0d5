"""Time AnyDice programs beside anydyce, and print the table of docs/anydice.md.

    python benchmarks/anydice.py PYTHON [FILE...]

PYTHON is that of an environment with anydyce. With FILEs, those programs are timed in place of the
ones here. The exit status is 1 if any means differ, or a ratio is short of its target.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

TARGET_FOR_EACH, TARGET_IN_ALL = 5, 10
WARM_UP = "output [highest 2 of 9d[explode d20]] + 30d30"
PROGRAMS = {
    "A function of every roll of 9d8": """
        function: longest run in ROLL:s {
          BEST: 0
          RUN: 0
          loop FACE over {1..8} {
            if ROLL = FACE { RUN: RUN + 1 } else { RUN: 0 }
            if RUN > BEST { BEST: RUN }
          }
          result: BEST
        }
        output [longest run in 9d8]""",
    "Two pools, die against die": """
        function: ATTACK:s against DEFENCE:s {
          LOSSES: 0
          loop RANK over {1..2} { LOSSES: LOSSES + (RANK@ATTACK <= RANK@DEFENCE) }
          result: LOSSES
        }
        output [5d8 against 3d8]""",
    "A function of five dice": """
        function: spread of A:n B:n C:n D:n E:n {
          SORTED: [sort {A, B, C, D, E}]
          result: 1@SORTED - 5@SORTED + (SORTED = 3@SORTED)
        }
        output [spread of 1d6 1d8 1d10 1d12 1d12]""",
    "Recursion that branches": """
        set "maximum function depth" to 30
        function: turns to go LEFT:n after STEP:n {
          if STEP >= LEFT { result: 1 }
          result: 1 + [turns to go LEFT - STEP after d4]
        }
        output [turns to go 15 after d4]""",
    "The highest of many exploding dice": "output [highest 9 of 18d[explode d20]]",
    "A large sum": "output 40d100 + 90d12",
    "A count over large pools": "loop N over {7..10} { output [count {8..10} in Nd10] }",
    "A rolled number of dice": "output (50d(d20 >= 9))d(3d6 + 2)",
}


def diceexpr_means(text):
    import diceexpr as dx

    answers = dx.run(text, dialect="anydice")
    return [None if answer.error else float(answer.result.mean) for answer in answers]


def anydyce_means(text):
    from anydyce.anydice import run

    return [float(table.mean()) if table else None for _, table in run(text)]


def timed(means, text):
    began = time.process_time()
    return means(text), time.process_time() - began


def serve_as_peer():
    """Answer each program on standard input, as the peer's own Python."""
    anydyce_means(WARM_UP)
    for line in sys.stdin:
        print(json.dumps(timed(anydyce_means, json.loads(line))), flush=True)


def are_close(ours, theirs):
    return len(ours) == len(theirs) and all(
        a == b or (None not in (a, b) and abs(a - b) < 1e-6)
        for a, b in zip(ours, theirs, strict=True)
    )


def print_row(title, ours, theirs):
    print(f"| {title} | {ours * 1000:,.0f} ms | {theirs * 1000:,.0f} ms | {theirs / ours:,.0f}x |")


def main(python, *files):
    programs = {name: Path(name).read_text("utf-8") for name in files} or PROGRAMS
    pipe, faults, totals = subprocess.PIPE, [], [0, 0]
    diceexpr_means(WARM_UP)
    print("| Program | diceexpr | anydyce | Ratio |\n|---|---|---|---|")
    # The peer warns, on every call, that it is experimental.
    with subprocess.Popen(
        [python, __file__, "--peer"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as peer:
        for title, text in programs.items():
            print(json.dumps(text), file=peer.stdin, flush=True)
            if not (line := peer.stdout.readline()):
                sys.exit(f"anydyce gave no answer for: {title}")
            (expected, theirs), (found, ours) = json.loads(line), timed(diceexpr_means, text)
            print_row(title, ours, theirs)
            totals = [totals[0] + ours, totals[1] + theirs]
            if not are_close(found, expected):
                faults.append(f"{title}: the means differ")
            if not files and theirs < TARGET_FOR_EACH * ours:
                faults.append(f"{title}: short of {TARGET_FOR_EACH}x")
    print_row("In all", *totals)
    if totals[1] < TARGET_IN_ALL * totals[0]:
        faults.append(f"In all: short of {TARGET_IN_ALL}x")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    serve_as_peer() if sys.argv[1] == "--peer" else main(*sys.argv[1:])
