"""Fetched text inside Markdown: escaped, so that it never becomes markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Literal

ParagraphKind = Literal["prose", "heading", "item", "quote", "row", "code"]
CELL_SEPARATOR = " | "
"""Between the cells of a table's row, in an article's text."""

# A pattern that opens with one class of characters is sought several times as fast as an alternation.
_SPECIAL = re.compile(r"[\\`*_\[\]<|~&](?:(?<!&)|(?=#?\w+;))")
_OPENS_A_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=-]))", re.MULTILINE)


def escaped(text: str) -> str:
    """For the middle of a line."""
    return _SPECIAL.sub(_with_backslash, text)


def as_lines(inline: str) -> str:
    """Text that is already `escaped`, made safe at the start of a line too, with its line breaks kept."""
    if "\n" not in inline and not _OPENS_A_BLOCK.match(inline):
        return inline
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", inline).replace("\n", "  \n")


def as_blocks(paragraphs: Iterable[tuple[str, ParagraphKind]]) -> Iterator[str]:
    """Plain paragraphs as Markdown's blocks. Items in a row make one list, and rows one table."""
    for kind, run in groupby(paragraphs, itemgetter(1)):
        texts = [text for text, _ in run]
        if kind == "row":
            yield as_table([escaped(text) for text in texts])
        elif kind == "item":
            yield "\n".join("- " + as_lines(escaped(text)).replace("\n", "\n  ") for text in texts)
        else:
            yield from (as_code(text) if kind == "code" else as_paragraph(escaped(text), kind) for text in texts)


def as_paragraph(inline: str, kind: ParagraphKind, heading_level: int = 0) -> str:
    """`inline` is escaped already. A heading of unknown level goes below the title."""
    if kind == "heading":
        return "#" * (heading_level or 2) + " " + inline.replace("\n", " ")
    return "> " + as_lines(inline).replace("\n", "\n> ") if kind == "quote" else as_lines(inline)


def as_code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def as_table(inline_rows: Iterable[str]) -> str:
    rows = [row.replace("\n", " ").split(escaped(CELL_SEPARATOR)) for row in inline_rows]
    width = max(map(len, rows))
    rows[0] += [""] * (width - len(rows[0]))  # Readers drop the cells that the first row has no column for.
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _with_backslash(special: re.Match[str]) -> str:
    return "\\" + special[0]
