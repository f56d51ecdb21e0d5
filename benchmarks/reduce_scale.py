"""Time `reduce` over the rolls that people use, and over a few far larger ones.

    python benchmarks/reduce_scale.py [--samples N]

Times are processor time to the first answer, with imports and the engine's start left out.
"""

import argparse
import random
import statistics
import time
from typing import Any

import diceexpr as dx

STANDARD_SIDES = (4, 6, 8, 10, 12, 20)
MODES: dict[str, dict[str, Any]] = {
    "own dice": {},
    "`--dice standard`": {"dice": "standard"},
    "`--closest`": {"closest": True},
    "`--closest --dice standard`": {"closest": True, "dice": "standard"},
}
SINGLE_CASES = [("40d8", 4), ("100d20", 4), ("1000d20", 10), ("1000000d6", 8)]


def timed(roll: str, max_rolls: int, options: dict[str, Any]) -> tuple[float, dx.Candidate | None]:
    """Return the milliseconds taken, and the answer if there is one."""
    start = time.process_time()
    try:
        answer = next(dx.transform(roll, "reduce", max_rolls=max_rolls, **options))
    except (dx.NoSolution, dx.LimitError):
        answer = None
    return 1000 * (time.process_time() - start), answer


def print_everyday_rolls(samples: int) -> None:
    grid = [(f"{n}d{k}", r) for k in STANDARD_SIDES for n in range(1, 101) for r in range(1, n + 1)]
    cases = random.Random(0).sample(grid, min(samples, len(grid)))
    print(f"| {len(cases):,} of {len(grid):,} inputs | Median | 99% | Slowest | Proved best |")
    print("|---|---|---|---|---|")
    for mode, options in MODES.items():
        times, answers = zip(*(timed(*case, options) for case in cases), strict=True)
        proved = statistics.mean(answer.details["optimal"] for answer in answers if answer)
        figures = statistics.median(times), sorted(times)[len(times) * 99 // 100], max(times)
        print(f"| {mode} | {' | '.join(f'{ms:.0f} ms' for ms in figures)} | {proved:.0%} |")


def print_single_cases() -> None:
    print(f"| Roll | R | {' | '.join(MODES)} |")
    print("|---" * (2 + len(MODES)) + "|")
    for roll, max_rolls in SINGLE_CASES:
        results = (timed(roll, max_rolls, options) for options in MODES.values())
        cells = (f"{ms:.0f} ms" if answer else "no answer" for ms, answer in results)
        print(f"| `{roll}` | {max_rolls} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the reduce transformer.")
    parser.add_argument("--samples", type=int, default=300, help="inputs to draw; 30300 is all")
    samples = parser.parse_args().samples
    timed("20d6", 3, {"closest": True})  # Imports everything.
    print_everyday_rolls(max(samples, 10))
    print()
    print_single_cases()


if __name__ == "__main__":
    main()
