"""The rows of a CSV or TSV file, and the separator that it was saved with."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice

from parcferme.model.problem import StageFailed
from parcferme.sources.cells import MAX_TITLE_ROWS, Row
from parcferme.sources.names import SURROGATE, invalid
from parcferme.sources.streams import CHUNK_BYTES, Stream, as_text, head_text, too_large

SAMPLE_ROWS = 50
"""Rows that are weighed to choose a separator."""
MAX_COLUMNS = 16_384
"""Excel's own limit."""
MAX_OPEN_QUOTES = 20
"""Each unclosed quote can mean reading the rest of the file again."""

SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t| ]*(?:\r|\n|\Z)', re.IGNORECASE)
_NO_ROW = re.compile(r"(?:\x1a|```\w*|\|(?: *:?-+:? *\|)++)\s*")
"""DOS's end mark; the fence round a table copied from a chat, or the rule under its header."""
_SEPARATORS = "\t;|,"  # On a tie the first wins: commas are the likeliest to be part of a value.


def sample_rows(text: str, separator: str) -> list[Row]:
    """The first filled rows."""
    reader = csv.reader(io.StringIO(text[:CHUNK_BYTES], newline=None), delimiter=separator, skipinitialspace=True)
    rows = (Row(number, cells) for number, cells in enumerate(reader, 1))
    return list(islice((row for row in rows if row.filled), SAMPLE_ROWS))


def separator_of(text: str, is_heading: Callable[[str], bool]) -> str:
    if (declared := SEPARATOR_LINE.match(text)) and declared[1] not in '"\r ':
        return declared[1]

    def fit(separator: str) -> tuple[int, ...]:
        rows = [row for row in sample_rows(text, separator) if len(row.cells) > 1]
        headings = (sum(is_heading(str(cell)) for cell in row.cells) for row in rows[:MAX_TITLE_ROWS])
        widths = Counter(len(row.cells) for row in rows)
        alike, width = max(((alike, width) for width, alike in widths.items()), default=(0, 0))
        return max(headings, default=0), sum(bool(row.address_columns()) for row in rows), alike, width

    best = max(_SEPARATORS, key=fit)
    return best if any(fit(best)) else ","


def delimited_rows(stream: Stream, is_heading: Callable[[str], bool], max_bytes: int) -> Iterator[Row]:
    stream.look(CHUNK_BYTES)
    head = head_text(stream)
    separator, limit = separator_of(head, is_heading), max(max_bytes, CHUNK_BYTES)
    csv.field_size_limit(max(csv.field_size_limit(), min(limit + 1, 2**31 - 1)))
    file, number, open_quotes = as_text(stream), 1, 0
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
            cells = next(reader, None)
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            line = taken[0].rstrip("\n")
            lenient = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            plain = line.split(separator)
            # `"Great" win` is a cell whose quotes belong to its text.
            cells = plain if len(plain) == len(lenient) else lenient
            if line.count('"') % 2:
                problem, open_quotes = invalid(f"{where}: a quotation mark is never closed."), open_quotes + 1
            reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
        if cells is None:
            return
        if open_quotes > MAX_OPEN_QUOTES:
            raise StageFailed(invalid(f"{where}: too many quotation marks are never closed; the rest was not read."))
        if len(cells) > MAX_COLUMNS:
            raise StageFailed(invalid(f"{where}: the row has more than {MAX_COLUMNS:,} cells; the rest was not read."))
        if any(map(SURROGATE.search, taken)):
            problem = invalid(f'{where}: the bytes are not UTF-8; save the file as "CSV UTF-8".')
        yield Row(number, [] if _NO_ROW.fullmatch(taken[0]) else cells, problem=problem)
        number += len(taken)
