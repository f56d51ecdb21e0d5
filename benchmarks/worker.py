"""Time one library on one case in this fresh process, and print the result as JSON.

python benchmarks/worker.py LIBRARY TITLE [warm]
"""

import hashlib
import importlib
import json
import math
import pkgutil
import resource
import sys
import time
import warnings
from fractions import Fraction

import peers

WARM_REPEATS = 20


def diceexpr_work(text, evaluator):
    """Do the imports and build the engine and the parser, but work nothing out."""
    import flint  # noqa: F401

    import diceexpr as dx
    from diceexpr_plugins import _exact, _ir, moments

    for package in (_exact, _ir, moments):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    engine = dx.Engine()
    # lark compiles each part of its lexer on first use. With the space, the tree is not reused.
    engine.parse(text + " ")

    def work():
        result = engine.evaluate(text, evaluator)
        return result.mean if evaluator == "moments" else result.counts

    return work


def clear_caches(library):
    """Make icepool forget its dice, pools, binomials and evaluations. We keep no tables."""
    modules = [module for name, module in sys.modules.items() if name.startswith(f"{library}.")]
    for value in [v for module in modules if library == "icepool" for v in vars(module).values()]:
        for member in [value, *(vars(value).values() if isinstance(value, type) else ())]:
            member = getattr(member, "__func__", member)
            if hasattr(type(member), "cache_clear"):
                member.cache_clear()
        if isinstance(value, sys.modules[library].MultisetEvaluator):
            vars(value).pop("_cache", None)
    if library == "icepool":
        sys.modules["icepool.math"].comb_row_cache.clear()


def fingerprint(parts):
    return hashlib.sha256(";".join(parts).encode()).hexdigest()


def described(result):
    """Identify the odds exactly, whatever the scale of the counts; and the chances alone."""
    if isinstance(result, Fraction):
        return {"odds": fingerprint([f"{result.numerator:x}/{result.denominator:x}"])}
    counts = {value: count for value, count in result.items() if count}
    common, total = math.gcd(*counts.values()), sum(counts.values())
    report = {"size": sum(count.bit_length() for count in counts.values()) // 8}
    if all(isinstance(value, int) for value in counts):
        rows = (f"{int(value)}:{counts[value] // common:x}" for value in sorted(counts))
        mean = sum(value * count for value, count in counts.items()) / total
        report |= {"odds": fingerprint(rows), "mean": mean}
    return report | {"chances": sorted(count / total for count in counts.values())[-1000:]}


def main(library, title, warm=False):
    text, others = peers.cases().get(title, (title, {}))
    if library == "diceexpr":
        work = diceexpr_work(text, "moments" if title.startswith("Mean") else "distribution")
    else:
        module = importlib.import_module(library)
        warnings.simplefilter("ignore")

        def work():
            return others[library](module)

    seconds = math.inf
    for _ in range(WARM_REPEATS if warm else 1):
        clear_caches(library)
        start = time.process_time()
        result = work()
        seconds = min(seconds, time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps({"seconds": seconds, "peak": peak, **described(result)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
