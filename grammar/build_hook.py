"""Put the compiled grammar into the wheel. An editable install compiles it on each run."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileGrammar(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        package = Path(self.root, "grammar", "diceexpr_grammar")
        module = runpy.run_path(str(package / "__init__.py"))
        for name in module["GRAMMARS"]:
            tables = Path(self._scratch.name, module["TABLES"].format(name))
            grammar = (package / f"{name}.lark").read_text("utf-8")
            tables.write_bytes(module["tables"](name, grammar))
            build_data["force_include"][str(tables)] = f"{package.name}/{tables.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
