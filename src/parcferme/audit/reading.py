"""The records of a file to be audited: JSON, JSON Lines or a table."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from parcferme.audit.checks import is_our_own
from parcferme.audit.fields import POINTS, NotUnderstood, may_hold_fields
from parcferme.settings.schema import MEGABYTE
from parcferme.sources.base.names import SURROGATE, shown
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, as_text, head_text
from parcferme.sources.rows.lines import COMMENT_MARKS
from parcferme.sources.tables.cells import MAX_TITLE_ROWS, Row, column_names
from parcferme.sources.tables.delimited import delimited_rows

MAX_JSON_CHARS = 128 * MEGABYTE
"""One JSON document or line is held whole, at about five times its size."""
MAX_WRAPPERS = 4
"""Levels of `{"data": {"results": [...]}}` around the records."""

# Up to five title lines may come first. After a title, `[]` or `{}` is taken for a table's first cell.
_JSON_START = re.compile(r'\s*(?=\{\s*\}|\[\s*\])|(?:[^\n{]{0,200}\n){0,5}?\s*(?=\{\s*"|\[\s*\{)')
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN = re.compile(r"(?:[\s,\x1a]|```)*")
_NOT_UTF8 = "the bytes are not UTF-8; save the file as UTF-8."

ContentField = Callable[[object], str | None]
"""Returns the field that shows a value to be a sheet: its points, else its summary, else None."""


@dataclass(frozen=True, slots=True)
class ReadRecord:
    line: int | None
    """None inside a JSON document."""
    record: object
    problem: str | None = None
    """Why there is no record."""
    is_table_row: bool = False


def entries(stream: Stream, names_field: Callable[[str], bool], content_field: ContentField) -> Iterator[ReadRecord]:
    stream.look(CHUNK_BYTES)
    if stream.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from parcferme.sources.tables.workbook import sheets

        for _, rows in sheets(stream, MAX_JSON_CHARS):
            yield from _table(rows, names_field)
    elif start := _JSON_START.match(head := head_text(stream).replace("\r\n", "\n").replace("\r", "\n")):
        for entry in _json(stream, head.count("\n", 0, start.end()), head[start.end() :]):
            for record in _unwrapped(entry.record, content_field, 0):
                yield ReadRecord(entry.line, record, entry.problem)
    else:
        yield from _table(delimited_rows(stream, names_field, MAX_JSON_CHARS), names_field)


def _json(stream: Stream, title_lines: int, head: str) -> Iterator[ReadRecord]:
    file = as_text(stream)
    for _ in range(title_lines):
        file.readline()
    first, _, rest = head.partition("\n")
    is_whole = first.rstrip().endswith("}") and first.count("{") <= first.count("}")
    rows_follow = not rest.strip() or rest.lstrip("\n").startswith(("{", *COMMENT_MARKS))
    if first.startswith("[") or not (is_whole or rows_follow):
        text = _bounded(file.read(MAX_JSON_CHARS + 1), stream)
        yield from (ReadRecord(None, value) for value in _values(text, stream.name, title_lines))
        return
    number = title_lines
    while line := _bounded(file.readline(MAX_JSON_CHARS + 1), stream):
        number += 1
        if not line.lstrip().startswith(COMMENT_MARKS):
            try:
                yield from (ReadRecord(number, value) for value in _values(line, stream.name, number - 1))
            except NotUnderstood as error:
                yield ReadRecord(number, shown(line.strip()), str(error))


def _bounded(text: str, stream: Stream) -> str:
    if len(text) > MAX_JSON_CHARS:
        raise NotUnderstood(f"{stream.name} has over {MAX_JSON_CHARS:,} characters in one piece; use JSON Lines.")
    return text


def _values(text: str, name: str, lines_before: int) -> Iterator[object]:
    if SURROGATE.search(text):
        raise NotUnderstood(f"{name}: {_NOT_UTF8}")
    at = 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        try:
            value, at = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            line = lines_before + min(error.lineno, text.rstrip().count("\n") + 1)
            raise NotUnderstood(f"{name}:{line}: not valid JSON ({error.msg}).") from error
        except (ValueError, RecursionError) as error:
            raise NotUnderstood(f"{name}: the JSON is nested too deeply, or has too long a number.") from error
        yield value


def _unwrapped(value: object, content_field: ContentField, depth: int) -> list[object]:
    """The records in an array, in envelopes, or in an object that holds them by id."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or depth >= MAX_WRAPPERS or is_our_own(value):
        return [value]
    arrays = {key: inner for key, inner in value.items() if isinstance(inner, list) and any(map(content_field, inner))}
    objects = {key: inner for key, inner in value.items() if isinstance(inner, dict) and may_hold_fields(key)}
    # An envelope may have a summary of the whole, but no points. `"points": [{"text": ...}]` holds no records.
    own = {key: None if key in arrays else inner for key, inner in value.items() if key not in objects}
    if content_field({key: inner for key, inner in own.items() if key.lower() != "summary"}):
        return [value]
    records = list(chain.from_iterable(arrays.values()))
    single = {}
    for key, inner in objects.items():
        if (held := _unwrapped(inner, content_field, depth + 1)) == [inner]:
            single[key] = inner
        else:
            records += held
    contents = {key: content_field(inner) for key, inner in single.items()}
    if records:
        return records + [inner for key, inner in single.items() if contents[key] == POINTS]
    # Two objects that each hold points are two sheets; points in one and a summary in the other are parts of one.
    several = max(Counter(filter(None, contents.values())).values(), default=0) > 1
    return list(single.values()) if several else [value]


def _table(rows: Iterator[Row], names_field: Callable[[str], bool]) -> Iterator[ReadRecord]:
    # A blank line is no record, and neither is a row that a spreadsheet left with every cell empty.
    rows = (row for row in rows if row.filled)
    top = list(islice(rows, MAX_TITLE_ROWS))
    header = max(top, key=lambda row: sum(names_field(str(cell)) for cell in row.cells), default=None)
    if header is None:
        return
    names = column_names(header, len(header.cells))
    for row in chain(top[top.index(header) + 1 :], rows):
        if row.problem:
            yield ReadRecord(row.number, None, row.problem.observed[0])
        elif any(map(row.text, range(len(names), len(row.cells)))):
            yield ReadRecord(
                row.number, None, f"The row has more cells than the header's {len(names)}; check its quotes."
            )
        elif row.cells != header.cells:
            cells = [*row.cells, *[""] * len(names)]
            yield ReadRecord(row.number, dict(zip(names, cells, strict=False)), is_table_row=True)
