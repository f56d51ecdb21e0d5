"""The game packs: each is a `.dice` file in this folder."""

from pathlib import Path

import diceexpr as dx

_NAMES = ("blades", "cards", "dnd5e", "genesys", "pbta", "pf2e", "wargame", "year_zero")


@dx.hookimpl
def diceexpr_packs() -> list[dx.Pack]:
    folder = Path(__file__).parent
    return [dx.Pack(name, folder / f"{name}.dice") for name in _NAMES]
