"""Which row of a table is its header, and which column holds the addresses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from parcferme.model.problem import StageFailed
from parcferme.sources.base.names import invalid, shown
from parcferme.sources.rows.lines import is_comment
from parcferme.sources.rows.row import part_and_rank, part_named
from parcferme.sources.tables.cells import MAX_TITLE_ROWS, Row, column_index, column_names
from parcferme.sources.tables.delimited import SEPARATOR_LINE, sample_rows, separator_of

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".xls")
"""Many exports named .xls are separated text."""

_ARTICLE_PARTS = ("url", "html", "text")
_ROW_PARTS = (*_ARTICLE_PARTS, "id", "title")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b")
_LIST_LINE = re.compile(r"(?:^|\s)[\"'<]?(?:https?://|www\.|[\w.-]+\.\w+/)\S*(?:\s*$|\t| [#|–—-] )", re.IGNORECASE)
"""An address that ends its line, or has a remark after it."""


@dataclass(frozen=True, slots=True)
class TableColumns:
    header: Row | None
    first_row: int
    """The number of the header, or of the first row of data. What stands above it is a title."""
    names: list[str]
    parts: dict[str, int]
    """The column of `url`, `id`, `title`, `html` and `text`, for those that the table has."""
    link_column: int | None
    """In a table of texts with no `url` column, the one column of addresses: where a snippet's article is."""

    @property
    def is_guessed(self) -> bool:
        """True if the header has too few known headings to be sure that it is not a row of data."""
        return not (
            self.header and (_headings(self.header) > 1 or any(part_named(name) == "url" for name in self.names))
        )

    def is_title(self, row: Row) -> bool:
        """Whether the row is a title above the header. A row that looks like data is not: sorting can move headers."""
        if row.number >= self.first_row:
            return False
        return not (self.header and self.parts.get("url") in row.link_columns and _is_as_full(row, self.header))


def is_heading(cell: str) -> bool:
    return part_named(cell) in _ROW_PARTS


def is_table(text: str, suffix: str) -> bool:
    """Tells a table from a list, whose addresses may hold commas, and from prose."""
    if SEPARATOR_LINE.match(text):
        return True
    if text.startswith(("{", "[")):
        return False
    separator = separator_of(text, is_heading)
    rows = sample_rows(text, separator)
    rows = [row for row in rows if not is_comment(row.text(0)) or row.filled > 1]
    named, header = suffix in TABLE_SUFFIXES, _named_header(rows)
    linked = [row for row in rows if row.address_columns]
    if header:
        parts = {part_named(str(cell)) for cell in header.cells} & set(_ROW_PARTS)
        if header.filled == 1:
            return named and (parts != {"url"} or (any(row.filled > 1 for row in linked) and len(header.cells) > 1))
        headed = [row for row in rows if any(part_named(header.text(at)) == "url" for at in row.link_columns)]
        return named or len(parts) > 1 or any(len(row.cells) > 1 for row in linked + headed)
    if not linked:
        return named and any(row.filled > 1 for row in rows)
    if all(row.filled == 1 for row in linked):
        return any(row.text(0).startswith("=") for row in linked)
    if len({len(row.cells) for row in linked}) > 1 and all(0 in row.link_columns for row in linked):
        return False
    if named:
        return True
    even = [row for row in rows if len(row.cells) == len(linked[0].cells)]
    if len(linked) * 2 < len(rows) or len(even) < len(linked):
        return False
    one_column = len({column for row in linked for column in row.address_columns}) == 1
    if separator == "\t" and one_column and len(even) == len(rows) and len(even[0].cells) > 2:
        return True  # Cells copied from a spreadsheet.
    return even[0] is not linked[0] or not any(map(_LIST_LINE.search, text.splitlines()[:MAX_TITLE_ROWS]))


def find_columns(sample: Sequence[Row], table: str, url_column: str | None) -> TableColumns:
    """`sample` holds the first filled rows. Raises `StageFailed` rather than choose between two columns."""
    header = _named_header(sample, url_column) or _unnamed_header(sample)
    if header and header.problem:
        raise StageFailed(header.problem)
    data = [row for row in sample if not header or row.number > header.number]
    first = header or next((row for row in data if row.filled > 1 or row.link_columns), sample[0])
    names = column_names(header, max(len(row.cells) for row in sample))
    ranked = sorted((found, column) for column, name in enumerate(names) if (found := part_and_rank(name)))
    parts = {part: column for (part, _), column in reversed(ranked) if part in _ROW_PARTS}
    held = Counter(column for row in data for column in row.address_columns)
    # Links inside sentences count only if no cell is a plain address, so that a column of notes is not chosen.
    held = held or Counter(column for row in data for column in row.link_columns)
    if url_column:
        candidates = [_chosen(url_column, names, table)]
    elif "url" in parts and header:
        candidates = [column for column in sorted(held) if part_named(header.text(column)) == "url"] or [parts["url"]]
    elif parts.keys() & {"html", "text"}:
        candidates = []
    else:
        candidates = [column for column in sorted(held) if 2 * held[column] >= max(held.values())]
    if len({tuple(row.addresses(column) for row in data) for column in candidates}) > 1:
        listed = " and ".join(f'"{shown(names[column])}"' for column in candidates)
        raise StageFailed(
            invalid(
                f"{table} has addresses in the columns {listed}. "
                "Name the one to read in the setting url_column (PARCFERME_URL_COLUMN)."
            )
        )
    if candidates:
        parts["url"] = candidates[0]
    spare = [column for column in held if column not in parts.values() and "url" not in parts]
    return TableColumns(header, first.number, names, parts, spare[0] if len(spare) == 1 else None)


class NoSuchColumn(StageFailed):
    """The table has no column to read. In a workbook, another sheet may."""


def no_column(table: str, wanted: str, names: Sequence[str]) -> NoSuchColumn:
    return NoSuchColumn(invalid(f"{table} has no column {wanted}. Its columns: {shown(', '.join(names))}."))


def _chosen(url_column: str, names: list[str], table: str) -> int:
    wanted, folded = url_column.strip(), [name.casefold() for name in names]
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    if re.fullmatch("[A-Za-z]{1,2}", wanted) and column_index(wanted) < len(names):
        return column_index(wanted)
    if re.fullmatch("[0-9]{1,5}", wanted) and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    raise no_column(table, f'"{shown(wanted)}" (url_column)', names)


def _named_header(rows: Sequence[Row], url_column: str | None = None) -> Row | None:
    wanted = url_column.strip().casefold() if url_column and len(url_column) > 2 else None
    found = []
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        texts = {column: row.text(column) for column in row.filled_columns}
        of_urls = {column for column, text in texts.items() if part_named(text) == "url" or text.casefold() == wanted}
        named = of_urls or any(part_named(text) in _ARTICLE_PARTS for text in texts.values())
        if named and not row.address_columns and not _is_data(row, of_urls, rows[:at], rows[at + 1 :]):
            found.append(row)
    return next((row for row in found if row.filled > 1), found[0] if found else None)


def _is_data(row: Row, of_urls: set[int], above: Sequence[Row], below: Sequence[Row]) -> bool:
    """Whether a word such as "Text" or "Link" in `row` is a value, and not a heading."""
    if _headings(row) > 1:
        return False
    above = [other for other in above if _is_as_full(other, row)]
    linked_above, linked_below = ({at for other in rows for at in other.link_columns} for rows in (above, below))
    if of_urls & linked_below - linked_above:
        return False
    return bool(linked_above or (linked_below and any(other.filled >= row.filled > 1 for other in above)))


def _headings(row: Row) -> int:
    return len({part_named(row.text(column)) for column in row.filled_columns} - {None})


def _is_as_full(row: Row, header: Row) -> bool:
    return 2 * row.filled > header.filled


def _unnamed_header(rows: Sequence[Row]) -> Row | None:
    """The fullest row above the first link, unless it looks like the rows below."""
    first = next((at for at, row in enumerate(rows) if row.address_columns), len(rows))
    # A link among words is in a row of data only if that row is as wide as the others.
    fullest = max(row.filled for row in rows[: first + 1])
    first = next((at for at, row in enumerate(rows[:first]) if row.link_columns and row.filled == fullest), first)
    header = max(rows[: min(first, MAX_TITLE_ROWS)], key=lambda row: row.filled, default=None)
    if header is None or first == len(rows):
        return header
    if header.filled == 1 and (rows[first].filled > 1 or header is not rows[first - 1]):
        return None
    texts = [(column, text) for column in range(len(header.cells)) if (text := header.text(column))]
    below = [row for row in rows[first:] if row.link_columns]
    like_data = texts[0][1].isdigit() or any(
        "://" in text
        or (_DATE.match(text) and _DATE.match(below[0].text(at)))
        or any(text == row.text(at) for row in below)
        for at, text in texts
    )
    return None if like_data else header
