"""Building the static site: the page, Pyodide, and the installed diceexpr with its plugins."""

import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import diceexpr as dx
from diceexpr_plugins.web import start

# These three are built for one another, and change together.
_PYODIDE = "pyodide@314.0.8"
_PLATFORM = [
    "--python-version=3.14",
    "--ignore-requires-python",  # pip would hold the wheels to its own Python's version.
    "--platform=pyemscripten_2026_0_wasm32",
    "--platform=pyodide_2026_0_wasm32",
]
_COMPILED = {"flint": "python-flint==0.9.0", "numpy": "numpy==2.6.0rc1"}

_AT_START = ["diceexpr", "lark", "pluggy"]
_ON_IMPORT = {"click": ["click"], "rich": ["rich"], "markdown_it": ["markdown-it-py", "mdurl"]}
_RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
_SCRIPTS = Path(__file__).with_name("pyodide")
_MARK = "offline.js"
_BUILD = "const BUILD = "


def build(engine: dx.Engine, folder: Path, report: Callable[[str], None]) -> None:
    """Write the site into a folder that is new, empty or holds an earlier build."""
    if folder.exists() and any(folder.iterdir()) and not _built_files(folder):
        raise dx.DiceValueError(f"{folder} has other files in it. Name a new or empty folder.")
    npm, node = shutil.which("npm"), shutil.which("node")
    if not (npm and node):
        raise dx.DiceError("Building the site needs Node.js, with npm. `diceexpr serve` does not.")
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        site, packages = scratch / "site", scratch / "packages"
        runtime = scratch / "node_modules" / "pyodide"

        report("Fetching Pyodide, FLINT and NumPy")
        _run(npm, "install", "--prefix", scratch, "--ignore-scripts", "--no-audit", _PYODIDE)
        for module, requirement in _COMPILED.items():
            _install(packages / module, "--only-binary=:all:", *_PLATFORM, requirement)

        report("Packing diceexpr and its plugins")
        plugins = {each.distribution for each in engine.plugins if not each.failure}
        for name in {*_AT_START, *filter(None, plugins)}:
            _copy_installed(name, packages / "start")
        for module, names in _ON_IMPORT.items():
            for name in names:
                _copy_installed(name, packages / module)
        (site / "python").mkdir(parents=True)
        _run(node, _SCRIPTS / "pack.mjs", runtime, packages, site / "python")
        for name in _RUNTIME:
            shutil.copy(runtime / name, site / "python")

        _write_page(engine, site)
        publish(site, folder)


def publish(site: Path, folder: Path) -> None:
    """Put a build in the place of any earlier one, and leave every other file as it is."""
    earlier, files = _built_files(folder), _built_files(site)
    if taken := sorted(name for name in files - earlier if (folder / name).exists()):
        raise dx.DiceValueError(f"{folder / taken[0]} is not of an earlier build. Move it away.")
    for path in list(folder.rglob("*")):
        if path.relative_to(folder).as_posix() in earlier - files:
            path.unlink()
    # The list of files goes first, so that a build that is cut short is still known for ours.
    for name in sorted(files, key=lambda name: name != _MARK):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, folder / name)


def _built_files(folder: Path) -> set[str]:
    """Return the files that `site` wrote in a folder, as its service worker lists them."""
    try:
        heading = (folder / _MARK).read_text("utf-8").partition(";\n")[0]
        build = json.loads(heading.removeprefix(_BUILD))
        return {_MARK, *build["files"]} - {"./"} if build["digest"] else set()
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _write_page(engine: dx.Engine, site: Path) -> None:
    for name, content in start.page_files().items():
        (site / name).write_bytes(content)
    for name in ("worker.js", "NOTICE.txt"):
        shutil.copy(_SCRIPTS / name, site)
    (site / "start.json").write_text(json.dumps(start.start_data(engine, "pyodide")), "utf-8")

    # A browser fetches a new build when the service worker's own text changes.
    paths = sorted(path for path in site.rglob("*") if path.is_file())
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]
    files = ["./", *(path.relative_to(site).as_posix() for path in paths)]
    heading = f"{_BUILD}{json.dumps({'digest': digest, 'files': files})};\n\n"
    (site / _MARK).write_text(heading + (_SCRIPTS / _MARK).read_text("utf-8"), "utf-8")


def _copy_installed(name: str, target: Path) -> None:
    """Copy a package as its wheel installed it. An editable one has its wheel built first."""
    installed = metadata.distribution(name)
    source = json.loads(installed.read_text("direct_url.json") or "{}")
    if source.get("dir_info", {}).get("editable"):
        _install(target, "--upgrade", source["url"])
        return
    for file in installed.files or []:
        if not {"..", "__pycache__"} & set(file.parts):
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(str(file.locate()), target / file)


def _install(target: Path, *arguments: str) -> None:
    pip = [sys.executable, "-m", "pip"]
    _run(*pip, "install", "--no-deps", "--no-compile", "--target", target, *arguments)


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        said = (done.stderr or done.stdout).strip()[-2000:]
        raise dx.DiceError(f"This failed: {' '.join(map(str, command))}\n{said}")
