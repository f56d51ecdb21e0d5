"""Markdown, HTML or plain text as lines of plain text, each with its place in the source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

# In text from a PDF an indent is no code, and a line that starts `+ 3)` or `1)` is no list.
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable(["code", "list"])
_PAGE = re.compile(r"\s*+<(?:!doctype|html|\?xml)", re.I)
_PRODUCT = re.compile(r"(?<=[0-9)])\*(?=[0-9(])")  # Two of these would pass for emphasis.
_STRAY_SECTION = re.compile(r"<!\[(?!CDATA\[|if |endif\])")  # HTMLParser fails on one.
_PLAIN = str.maketrans(
    dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u200a\u202f\f\v\r", " ")
    | dict.fromkeys("\u2010\u2011\u2012", "-")
    | dict.fromkeys("\u200b\u2060\ufeff", "")
    | {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"}
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {*_HEADINGS, "p", "div", "li", "dt", "dd", "pre", "hr", "caption", "blockquote"}
_BOLD = ("b", "strong")
_UNREAD = ("script", "style", "title", "template", "sup", "del")
_WIDEST_CELL = 50


@dataclass
class Line:
    """A line of text, or a row of a table."""

    number: int
    text: str = ""
    opens: bool = False
    """Whether it is the first of its paragraph, or of its table."""
    is_heading: bool = False
    bold: str = ""
    """The words in bold that it starts with."""
    cells: list[list["Line"]] = field(default_factory=list)


def lines_of(text: str) -> list[Line]:
    text = _PRODUCT.sub("×", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    reader = _Reader()
    html = text if _PAGE.match(text) else "".join(_html(text))
    reader.feed(_STRAY_SECTION.sub("&lt;![", html))
    reader.close()
    return reader.lines


def _html(markdown: str) -> Iterator[str]:
    """Yield HTML that has each piece of text on the line where the Markdown has it."""
    line = 0
    for block in _MARKDOWN.parse(markdown):
        gap = max(block.map[0] - line, 0) if block.map else 0
        piece = "\n" * gap + "".join(map(_piece, block.children or [block]))
        line += piece.count("\n")
        yield piece


def _piece(token: Token) -> str:
    if token.type in ("html_block", "html_inline"):
        return token.content
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "fence":
        return f"<pre>\n{escape(token.content)}</pre>"
    if token.type in ("text", "code_inline"):
        return escape(token.content.replace("\n", " "))
    return f"<{'/' * (token.nesting < 0)}{token.tag}>" if token.tag else ""


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._target = self.lines  # Or the lines of a cell.
        self._row: Line | None = None
        self._pieces: list[str] = []
        self._bold: list[str] = []
        self._number = 0  # Of the line that the pieces are on, once one of them has text.
        self._opens = self._opens_table = True
        self._is_heading = self._is_bold = self._is_past_bold = False
        self._unread: str | None = None
        self._items: int | None = None  # How many a numbered list has had.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end(tag)
        if tag in _UNREAD:
            self._unread = self._unread or tag
        elif tag in _BOLD:
            self._is_bold = True
        elif tag in _HEADINGS:
            self._is_heading = True
        elif tag in ("ol", "ul"):
            self._items = 0 if tag == "ol" else None
        elif tag == "li" and self._items is not None:
            self._items += 1
            self._pieces.append(f"{self._items}. ")
        elif tag in ("td", "th"):
            self._cell(dict(attrs).get("colspan") or "")

    def handle_endtag(self, tag: str) -> None:
        self._end(tag)
        if tag == self._unread:
            self._unread = None
        elif tag in _BOLD:
            self._is_bold = False
        elif tag == "ol":
            self._items = None

    def handle_data(self, data: str) -> None:
        if self._unread:
            return
        for below, piece in enumerate(data.translate(_PLAIN).split("\n")):
            if below:
                self._end_line()
            self._pieces.append(piece)
            if piece.strip():
                self._number = self._number or self.getpos()[0] + below
                self._is_past_bold |= not self._is_bold
            if not self._is_past_bold:
                self._bold.append(piece)

    def close(self) -> None:
        super().close()
        self._end_line()

    def _end(self, tag: str) -> None:
        """End all that a tag ends. HTML need not close its paragraphs, cells or rows."""
        if tag == "br":
            self._end_line()
        elif tag in _BLOCKS or tag in ("td", "th", "tr", "table"):
            self._end_line()
            self._opens, self._is_heading, self._is_bold, self._unread = True, False, False, None
        if tag in ("tr", "table"):
            self._row, self._target = None, self.lines
            self._opens_table |= tag == "table"

    def _cell(self, colspan: str) -> None:
        if self._row is None:
            self._row = Line(self.getpos()[0], opens=self._opens_table)
            self._opens_table = False
            self.lines.append(self._row)
        self._target = []
        width = min(int(colspan), _WIDEST_CELL) if re.fullmatch("[0-9]{1,9}", colspan) else 1
        self._row.cells += [self._target, *([] for _ in range(width - 1))]

    def _end_line(self) -> None:
        if not self._number:
            return
        text = re.sub("  +", " ", "".join(self._pieces)).strip()
        bold = " ".join("".join(self._bold).split())
        self._target.append(Line(self._number, text, self._opens, self._is_heading, bold))
        self._pieces, self._bold, self._number = [], [], 0
        self._opens = self._is_past_bold = False
