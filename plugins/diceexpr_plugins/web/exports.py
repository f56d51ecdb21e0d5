"""What is on the screen as CSV. The page sends its blocks back, so nothing is worked out again."""

import re
from collections.abc import Sequence

from diceexpr.helpers import csv_of
from diceexpr_plugins.web.panels import Data, of_kind

_LIKE_A_DATE = re.compile(r"[0-9]+[-–/][0-9]+")  # To a spreadsheet, 1/6 and 2–6 are.


def tables_csv(blocks: Sequence[Data]) -> str:
    """Return the tables, each under its name if there are several."""
    texts, title, is_alone = [], "", len(of_kind(blocks, "table")) == 1
    for block in blocks:
        title = block["title"] if block["kind"] == "title" else title
        if block["kind"] == "table":
            name = ": ".join(filter(None, [title, block["caption"]]))
            rows = [*([] if is_alone or not name else [[name]]), block["header"], *block["rows"]]
            texts.append(csv_of(map(_cell, row) for row in rows))
    return "\n".join(texts)


def _cell(text: str) -> str:
    return f"'{text}" if _LIKE_A_DATE.fullmatch(text) else text
