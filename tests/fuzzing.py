"""Fuzzing under strict limits. The suite runs a little of it; this runs as long as you like:

    python tests/fuzzing.py grammar|atheris-parser|atheris-evaluators SECONDS

A fault is any exception but a refusal, a built-in plugin that fails, two routes that disagree, or
(here only, not in the suite) a call that takes too long or too much memory.
"""

import contextlib
import re
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

if __name__ == "__main__" and sys.argv[1].startswith("atheris"):
    import atheris

    instrumented = atheris.instrument_imports(include=["diceexpr", "diceexpr_plugins"])
    instrumented.__enter__()  # Left open: the plugins import their algorithms on first use.

from click.testing import CliRunner

import diceexpr as dx
from agreement import outcome_of
from diceexpr._cli.root import root
from fuzz_inputs import SLIPS, SPELLINGS, program, texts

STRICT = dx.Limits.strict()
ENGINE = dx.Engine(limits=STRICT, installed=False)
STRICT_FLAGS = [f"--limit={name}={value}" for name, value in vars(STRICT).items()]
MEMORY_CAP = 1 << 30


def answer(call, *arguments, **options):
    """Return what a call returns, or None if it is properly refused."""
    try:
        return call(*arguments, **options)
    except dx.PluginError:
        raise
    except dx.DiceError as error:
        refusal = str(error)
    assert "\x1b" not in refusal
    return None


def check_parser(text):
    """Return the tree of each output of a program, at the first value of each of its sweeps."""
    trees = []
    reader = ENGINE._reader()
    reader.file = ""
    for output in reader.outputs(text):
        assert not isinstance(output.error, dx.PluginError), output.error
        assert "\x1b" not in f"{output.error} {output.title}"
        if (tree := output.expression) is not None:
            if not any(node._definition for node in tree.walk()):
                assert dx.parse(str(tree)) == tree
            trees.append(tree.bind(**{name: each[0] for name, each in output._sweeps.items()}))
    return trees


def check_evaluators(text, timed=contextlib.nullcontext):
    """Say whether some output got all three answers."""
    return sum(check_tree(tree, timed) for tree in check_parser(text)) > 0


def check_tree(tree, timed):
    with timed("distribution"):
        table = answer(ENGINE.evaluate, tree)
    with timed("moments"):
        figures = answer(ENGINE.evaluate, tree, "moments")
    with timed("roll"):
        roll = answer(ENGINE.roll, tree, seed=1)
        assert "\x1b" not in str(roll)
    if isinstance(table, dx.Things) or isinstance(figures, dx.Things):
        return bool(table and figures and roll)
    if table and roll and not table.truncated:
        assert outcome_of(roll) in table.counts
    if not isinstance(table, dx.Outcomes) and not isinstance(figures, dx.Outcomes):
        check_figures(table, figures, roll)
    return bool(table and figures and roll)


def check_figures(table, figures, roll):
    if table and figures and not table.truncated:
        assert (table.mean, table.variance) == (figures.mean, figures.variance)
        assert not figures.bounds_exact or (table.min, table.max) == (figures.min, figures.max)
    if figures:
        for seen in [*([table.min, table.max] if table else []), *([roll.total] if roll else [])]:
            assert figures.min is None or figures.min <= seen
            assert figures.max is None or figures.max >= seen


COMMANDS = [
    ["eval"],
    ["eval", "--format=json"],
    ["eval", "--format=csv"],
    ["eval", "--with=moments"],
    ["roll"],
    ["roll", "--format=json"],
    ["compare", "2d6"],
    ["run"],
    ["run", "--format=csv"],
    ["transform", "reduce", "--max-rolls=3"],
    ["transform", "reduce", "--max-rolls=2", "--closest", "--dice=standard", "--format=json"],
    ["transform", "range-fit"],
    ["transform", "range-fit", "--flat", "--format=csv"],
]


def check_command(text, command, timed=contextlib.nullcontext):
    source = "-" if command[0] == "run" else text
    with timed(" ".join(command)):
        run = CliRunner().invoke(root, [*command, *STRICT_FLAGS, "--", source], input=text)
    assert run.exit_code in (0, 1, 2), run.output
    assert "\x1b" not in run.output
    return run.exit_code == 0


def fuzz_with_grammar(seconds):
    end = time.monotonic() + seconds
    runs, slowest = 0, (0, "")

    @contextlib.contextmanager
    def timed(what):
        nonlocal slowest
        start = time.process_time()
        yield
        taken = time.process_time() - start
        slowest = max(slowest, (taken, what))
        assert taken < 2, f"{taken:.1f} s"

    @settings(
        max_examples=200,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(texts(), st.sampled_from(COMMANDS))
    def batch(text, command):
        nonlocal runs
        runs += 1
        try:
            check_evaluators(text, timed)
            check_command(text, command, timed)
        except Exception as fault:  # Report it and go on, to find every kind in one run.
            faults.append(text)
            print(f"{text!r} {command}: {fault!r:.400}", flush=True)

    faults = []
    while time.monotonic() < end:
        seed(time.time_ns())(batch)()
    import resource  # Windows has none, and the suite does not need it.

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{runs} inputs, {len(faults)} faults, peak {peak} MB, slowest {slowest}")
    return bool(faults)


def fuzz_with_atheris(check, seconds):
    """Coverage slows Python several times over, so its time-out only catches hangs."""
    words = [text.encode() for texts in (SLIPS, *SPELLINGS.values()) for text in texts if text]
    with tempfile.TemporaryDirectory() as folder:
        corpus, dictionary = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        dictionary.write_text(
            "".join('"' + "".join(f"\\x{b:02x}" for b in w) + '"\n' for w in words)
        )
        docs = Path(__file__).parents[1] / "docs"
        pages = "".join(
            (docs / f"{name}.md").read_text("utf-8") for name in ("notation", "programs")
        )
        examples = re.findall("`([^`\n]+)`", pages) + [program(Random(n)) for n in range(100)]
        for number, example in enumerate(examples):
            (corpus / str(number)).write_text(example, "utf-8")
        flags = [f"-max_total_time={seconds}", "-timeout=60", "-max_len=400", f"-dict={dictionary}"]
        flags += [f"-rss_limit_mb={MEMORY_CAP >> 20}", str(corpus)]

        def try_input(data):
            check(data.decode(errors="replace"))

        atheris.Setup(["fuzz", *flags], try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    mode, duration = sys.argv[1], int(sys.argv[2])
    if mode == "grammar":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        sys.exit(fuzz_with_grammar(duration))
    fuzz_with_atheris(check_parser if mode == "atheris-parser" else check_evaluators, duration)
