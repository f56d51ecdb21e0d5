"""How fast the page answers, on both back ends, and what the static site costs to load.

It needs what the browser tests need; see docs/page.md.
"""

import gzip
import re
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))

from driver import Page, chromium, hosted, link, local_server, static_site  # noqa: E402

REPEATS = 7
LATER = (
    "flint.zip",
    "numpy.zip",
    "click.zip",
    "rich.zip",
    "markdown_it.zip",
    "offline.js",
    "NOTICE.txt",
)

# From the key's own time stamp to the end of the first frame that holds the answer.
STOPWATCH = """() => {
  const answer = document.getElementById("answer");
  window.elapsed = new Promise((resolve) => {
    addEventListener("keydown", (key) => {
      new MutationObserver((_, observer) => {
        if (answer.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - key.timeStamp)));
      }).observe(answer, { attributeFilter: ["aria-busy"] });
    }, { once: true });
  });
}"""


def cookbook_rolls():
    """Return each one-line roll that the cookbook evaluates."""
    text = (ROOT / "docs" / "cookbook.md").read_text("utf-8")
    return [
        roll for _, roll in re.findall(r"""^\$ diceexpr eval [^"'\n]*(["'])(.*)\1$""", text, re.M)
    ]


def keystroke(page, roll, repeat):
    """Return the milliseconds from a roll's last key to its answer. No two texts are the same."""
    page.type("1d4")
    page.box.evaluate("(box, text) => { box.value = text; }", " " * repeat + roll[:-1])
    page.tab.evaluate(STOPWATCH)
    page.tab.keyboard.press(roll[-1])
    elapsed = page.tab.evaluate("elapsed")
    page.settle()
    assert not page.tab.locator("#problems").inner_text(), roll
    return elapsed


def typing_times(browser, address, rolls):
    page = Page(browser, address)
    times = [median([keystroke(page, roll, n) for n in range(REPEATS + 1)][1:]) for roll in rolls]
    page.close()
    return times


def seconds_to_open(browser, address):
    started = perf_counter()
    page = Page(browser, address)
    first = perf_counter() - started
    page.tab.evaluate("navigator.serviceWorker.ready")
    page.tab.goto("about:blank")
    started = perf_counter()
    page.tab.goto(address)
    page.settle()
    again = perf_counter() - started
    page.close()
    return first, again


def print_sizes(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    needed = [path for path in files if path.name not in LATER]
    drawn = [path for path in needed if path.parent == site and path.name != "worker.js"]
    print("\n| Needed for | Bytes | With gzip |\n|---|---|---|")
    stages = {"The first example": drawn, "The first computed answer": needed, "Offline": files}
    for stage, paths in stages.items():
        contents = [path.read_bytes() for path in paths]
        sizes = sum(map(len, contents)), sum(len(gzip.compress(each)) for each in contents)
        print(f"| {stage} | {sizes[0]:,} | {sizes[1]:,} |")


def main():
    rolls = cookbook_rolls()
    with TemporaryDirectory() as folder, chromium() as browser:
        site = static_site(Path(folder) / "site")
        with local_server() as address:
            served = typing_times(browser, address, rolls)
        with hosted(site) as address:
            static = typing_times(browser, address, rolls)
            print("| Keystroke to answer, ms | serve | static |\n|---|---|---|")
            for roll, *times in zip(rolls, served, static, strict=True):
                print(f"| `{roll[:60]}` | {times[0]:.0f} | {times[1]:.0f} |")
            for summary in (median, max):
                print(f"| {summary.__name__} | {summary(served):.0f} | {summary(static):.0f} |")
            print("\n| Seconds to | First visit | Next visit |\n|---|---|---|")
            opening = {"the first example": "", "a computed answer": link({"text": "4d6kh3+1"})}
            for name, fragment in opening.items():
                first, again = map(
                    min,
                    zip(
                        *(seconds_to_open(browser, address + fragment) for _ in range(3)),
                        strict=True,
                    ),
                )
                print(f"| {name} | {first:.2f} | {again:.2f} |")
        print_sizes(site)


if __name__ == "__main__":
    main()
