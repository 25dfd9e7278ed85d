"""A row of a table, whatever file it came from, and the addresses that its cells hold."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from parcferme.model.problem import Problem
from parcferme.sources.base.names import address_in
from parcferme.sources.rows.written_links import MAX_ADDRESS_CHARS, FoundLinks, links_in_value

Cell = str | int | float | bool

MAX_TITLE_ROWS = 20
"""Filled rows in which a header is looked for. A report's title block has under ten."""

_TERM = r'"((?:[^"]|"")*+)"|\$?([A-Za-z]{1,3})\$?(\d{1,7})'
_HYPERLINK = re.compile(
    rf"=?\s*HYPERLINK\(\s*+(?:(?:_xlfn\.)?CONCAT(?:ENATE)?\((?P<listed>(?:\s*(?:{_TERM})\s*[&,;]?)++)\)\s*"
    rf"|(?P<joined>(?:\s*(?:{_TERM})\s*&?)++))[,;)]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet or editor shows it."""
    cells: Sequence[Cell]
    links: Mapping[int, str] = field(default_factory=dict)
    """Hyperlink targets, by column."""
    formulas: Mapping[int, str] = field(default_factory=dict)
    problem: Problem | None = None

    def text(self, column: int) -> str:
        return str(self.cells[column]).strip() if column < len(self.cells) else ""

    @cached_property
    def filled_columns(self) -> list[int]:
        links = self.links
        return [at for at, cell in enumerate(self.cells) if (cell != "" and self.text(at)) or at in links]

    @property
    def filled(self) -> int:
        return len(self.filled_columns)

    def __str__(self) -> str:
        return ", ".join(self.text(column) or self.links[column] for column in self.filled_columns)

    def written(self, column: int) -> FoundLinks:
        """The links in a cell. A hyperlink's target wins over its text, which is often a shortened address."""
        text = self.text(column)
        if len(text) > MAX_ADDRESS_CHARS:
            return FoundLinks()
        written = links_in_value(text.strip("'") if text.startswith("'") else text)
        target = self.links.get(column) or (text.startswith("=") and formula_link(text, self.number, self.cells))
        # A spreadsheet gives a cell one target, however many addresses its text spells out.
        if target and (text.startswith("=") or len(written.links) < 2):
            return FoundLinks((target.strip(),) if address_in(target.strip()) else ())
        return FoundLinks() if text.startswith("=") else written

    def addresses(self, column: int) -> tuple[str, ...]:
        return tuple(filter(None, map(address_in, self.written(column).links)))

    @cached_property
    def link_columns(self) -> list[int]:
        """Those that hold a link, alone or among words."""
        return [column for column in self.filled_columns if self.written(column).links]

    @cached_property
    def address_columns(self) -> list[int]:
        """Those that hold nothing but links."""
        found = ((column, self.written(column)) for column in self.link_columns)
        return [column for column, written in found if not written.caption and " " not in written.links[0]]


def formula_link(formula: str, row_number: int, cells: Sequence[Cell]) -> str | None:
    """The target of a HYPERLINK formula that joins texts and cells of its own row."""
    if not (call := _HYPERLINK.match(formula)):
        return None
    pieces = []
    for text, letters, number in re.findall(_TERM, call["listed"] or call["joined"]):
        if letters and (int(number) != row_number or column_index(letters) >= len(cells)):
            return None
        pieces.append(str(cells[column_index(letters)]) if letters else text.replace('""', '"'))
    return "".join(pieces)


def column_index(letters: str) -> int:
    """
    >>> column_index("A"), column_index("ab")
    (0, 27)
    """
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def column_names(header: Row | None, width: int) -> list[str]:
    """No two are the same: a blank heading becomes `column_3`, and a second `note` becomes `note_2`."""
    given = [header.text(column) if header else "" for column in range(width)]
    reserved, last_count = set(given), dict[str, int]()
    names: dict[str, None] = {}
    for column, heading in enumerate(given, 1):
        name = stem = heading or f"column_{column}"
        while name in names or (name != heading and name in reserved):
            last_count[stem] = last_count.get(stem, 1) + 1
            name = f"{stem}_{last_count[stem]}"
        names[name] = None
    return list(names)
