"""The rows of a CSV or TSV file, and the separator that it was saved with."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress

from parcferme.model.problem import StageFailed
from parcferme.settings.schema import MEGABYTE
from parcferme.sources.base.names import SURROGATE, invalid
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, as_text, head_text, too_large
from parcferme.sources.tables.cells import MAX_TITLE_ROWS, Row

SAMPLE_ROWS = 50
"""Rows that are weighed to choose a separator."""
MAX_COLUMNS = 16_384
"""Excel's own limit."""
MAX_HEAD_BYTES = MEGABYTE
"""How far a header and two rows are looked for: room for a heading of 60 letters over each of Excel's columns."""
MAX_OPEN_QUOTES = 20
"""Each unclosed quote can mean reading the rest of the file again."""

SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t| ]*(?:\r|\n|\Z)', re.IGNORECASE)
_NO_ROW = re.compile(r"(?:\x1a|```\w*|\|(?: *:?-+:? *\|)++)\s*")
"""Lines that are not rows: DOS's end-of-file mark, a Markdown fence, or the rule under a Markdown header."""
_SEPARATORS = "\t;|,"  # On a tie the first wins: commas are the likeliest to be part of a value.


def look_at_rows(stream: Stream) -> bool:
    """Brings a header and two rows into `head`, however wide they are. Says whether that took more bytes."""
    size = len(stream.head)
    stream.look(CHUNK_BYTES)
    while max(map(stream.head.count, b"\r\n")) < 3 and len(stream.head) < MAX_HEAD_BYTES and stream.look_further():
        pass
    return len(stream.head) > size


def sample_rows(text: str, separator: str) -> list[Row]:
    """The first filled rows."""
    reader = csv.reader(io.StringIO(text[:MAX_HEAD_BYTES], newline=None), delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    with suppress(csv.Error):  # A cell over the module's limit ends the sample. `delimited_rows` judges it.
        for number, cells in enumerate(reader, 1):
            if (row := Row(number, cells[:MAX_COLUMNS])).filled:
                rows.append(row)
            if len(rows) == SAMPLE_ROWS:
                break
    return rows


def separator_of(text: str, is_heading: Callable[[str], bool]) -> str:
    if (declared := SEPARATOR_LINE.match(text)) and declared[1] not in '"\r ':
        return declared[1]

    def fit(separator: str) -> tuple[int, ...]:
        rows = [row for row in sample_rows(text, separator) if len(row.cells) > 1]
        headings = (sum(is_heading(str(cell)) for cell in row.cells) for row in rows[:MAX_TITLE_ROWS])
        widths = Counter(len(row.cells) for row in rows)
        alike, width = max(((alike, width) for width, alike in widths.items()), default=(0, 0))
        return max(headings, default=0), sum(bool(row.address_columns) for row in rows), alike, width

    best = max(_SEPARATORS, key=fit)
    return best if any(fit(best)) else ","


def delimited_rows(stream: Stream, is_heading: Callable[[str], bool], max_bytes: int) -> Iterator[Row]:
    look_at_rows(stream)
    head = head_text(stream)
    separator, limit = separator_of(head, is_heading), max(max_bytes, CHUNK_BYTES)
    csv.field_size_limit(max(csv.field_size_limit(), min(limit + 1, 2**31 - 1)))
    file, number, open_quotes, width = as_text(stream), 1, 0, 0
    again: deque[str] = deque()
    taken: list[str] = []
    if SEPARATOR_LINE.match(head):
        file.readline()
        number += 1

    def lines() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else file.readline(limit + 1):
            size = size + len(line) if taken else len(line)
            if size > limit:
                raise StageFailed(too_large(f"The row at {stream.name}:{number}, where reading stopped,", limit))
            taken.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        where, problem = f"{stream.name}:{number}", None
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error:
            cells = None
        if cells is None or _has_stray_quote(cells, taken, separator, width):
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells, unclosed = _line_cells(taken[0], separator)
            if unclosed:
                problem, open_quotes = invalid(f"{where}: a quotation mark is never closed."), open_quotes + 1
            reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
        width = max(width, len(cells))
        if open_quotes > MAX_OPEN_QUOTES:
            raise StageFailed(invalid(f"{where}: too many quotation marks are never closed; the rest was not read."))
        if len(cells) > MAX_COLUMNS:
            raise StageFailed(invalid(f"{where}: the row has more than {MAX_COLUMNS:,} cells; the rest was not read."))
        if any(map(SURROGATE.search, taken)):
            problem = invalid(f'{where}: the bytes are not UTF-8; save the file as "CSV UTF-8".')
        yield Row(number, [] if _NO_ROW.fullmatch(taken[0]) else cells, problem=problem)
        number += len(taken)


def _has_stray_quote(cells: list[str], lines: list[str], separator: str, width: int) -> bool:
    """Whether a quoted value is really two ditto marks, or two stray quotes, with the cells or rows between them."""
    if len(lines) == 1:
        alone = _line_cells(lines[0], separator)[0] if len(cells) < width else []
        return len(alone) == width and '"' in alone
    first, last = (Row(0, _line_cells(line, separator)[0]) for line in (lines[0], lines[-1]))
    if len(first.cells) != len(last.cells) or len(first.cells) < max(len(cells), 2):
        return False
    dittos = all('"' in row.cells and row.filled > 1 for row in (first, last))
    return first.address_columns == last.address_columns and (dittos or bool(first.address_columns))


def _line_cells(line: str, separator: str) -> tuple[list[str], bool]:
    """The cells of a line that is a row by itself, and whether it leaves a quote open. A lone `"` is a ditto mark."""
    line, between = line.rstrip("\n"), re.escape(separator)
    cell = (
        rf' *(?:(?P<ditto>") *|"(?P<quoted>(?:[^"]|"")*+)" *|'
        rf'(?P<partly>"[^"]*"[^"{between}]*)|(?P<plain>[^{between}]*))(?:{between}|\Z)'
    )
    cells, unclosed = [], False
    for found in re.finditer(cell, line + separator):
        if found["quoted"] is not None:
            cells.append(found["quoted"].replace('""', '"'))
        elif found[0]:
            # `"Great" win` is a cell whose quotes belong to its text.
            cells.append(text := found["ditto"] or found["partly"] or found["plain"])
            unclosed |= text.startswith('"') and not found["ditto"] and text.count('"') % 2 == 1
    return cells, unclosed
