"""The records of a file to be audited: JSON, JSON Lines or a table."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from parcferme.audit.fields import NotUnderstood
from parcferme.model.settings import MEGABYTE
from parcferme.sources.cells import MAX_TITLE_ROWS, Row, column_names
from parcferme.sources.delimited import delimited_rows
from parcferme.sources.lines import COMMENT_MARKS
from parcferme.sources.names import SURROGATE, shown
from parcferme.sources.streams import CHUNK_BYTES, Stream, as_text, head_text

MAX_JSON_CHARS = 128 * MEGABYTE
"""One JSON document or line is held whole, at about five times its size."""
MAX_WRAPPERS = 4
"""Levels of `{"data": {"results": [...]}}` around the records."""

_JSON_START = re.compile(r'(?:[^\n{]{0,200}\n){0,5}?\s*(?=\{\s*["}]|\[\s*[{\]])')
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN = re.compile(r"(?:[\s,\x1a]|```)*")
_NOT_UTF8 = "the bytes are not UTF-8; save the file as UTF-8."


@dataclass(frozen=True, slots=True)
class Entry:
    line: int | None
    """None inside a JSON document."""
    record: object
    problem: str | None = None
    """Why there is no record."""


def entries(stream: Stream, names_field: Callable[[str], bool], is_sheet: Callable[[object], bool]) -> Iterator[Entry]:
    stream.look(CHUNK_BYTES)
    if stream.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from parcferme.sources.workbook import sheets

        for _, rows in sheets(stream, MAX_JSON_CHARS):
            yield from _table(rows, names_field)
    elif start := _JSON_START.match(head := head_text(stream).replace("\r\n", "\n").replace("\r", "\n")):
        for entry in _json(stream, head.count("\n", 0, start.end()), head[start.end() :]):
            for record in _unwrapped(entry.record, is_sheet, 0):
                yield Entry(entry.line, record, entry.problem)
    else:
        yield from _table(delimited_rows(stream, names_field, MAX_JSON_CHARS), names_field)


def _json(stream: Stream, title_lines: int, head: str) -> Iterator[Entry]:
    file = as_text(stream)
    for _ in range(title_lines):
        file.readline()
    first, _, rest = head.partition("\n")
    is_whole = first.rstrip().endswith("}") and first.count("{") <= first.count("}")
    rows_follow = not rest.strip() or rest.lstrip("\n").startswith(("{", *COMMENT_MARKS))
    if first.startswith("[") or not (is_whole or rows_follow):
        text = _bounded(file.read(MAX_JSON_CHARS + 1), stream)
        yield from (Entry(None, value) for value in _values(text, stream.name, title_lines))
        return
    number = title_lines
    while line := _bounded(file.readline(MAX_JSON_CHARS + 1), stream):
        number += 1
        if not line.lstrip().startswith(COMMENT_MARKS):
            try:
                yield from (Entry(number, value) for value in _values(line, stream.name, number - 1))
            except NotUnderstood as error:
                yield Entry(number, shown(line.strip()), str(error))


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


def _unwrapped(value: object, is_sheet: Callable[[object], bool], depth: int) -> list[object]:
    """The records in an array, in an envelope, or in an object that holds them by id."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or depth >= MAX_WRAPPERS:
        return [value]
    lists = [inner for inner in value.values() if isinstance(inner, list) and any(map(is_sheet, inner))]
    own = is_sheet(
        {key: inner for key, inner in value.items() if key.lower() != "summary" and inner not in lists}
        if lists
        else None
    )
    if lists and not own and not is_sheet({key: None for key, inner in value.items() if inner in lists}):
        return list(chain.from_iterable(lists))
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    if len(objects) == len(value) and sum(map(is_sheet, objects)) > 1:
        return list(objects)
    for inner in objects:
        if (records := _unwrapped(inner, is_sheet, depth + 1)) != [inner]:
            return records
    return [value]


def _table(rows: Iterator[Row], names_field: Callable[[str], bool]) -> Iterator[Entry]:
    # A blank line is no record, and neither is a row that a spreadsheet left with every cell empty.
    rows = (row for row in rows if row.filled)
    top = list(islice(rows, MAX_TITLE_ROWS))
    header = max(top, key=lambda row: sum(names_field(str(cell)) for cell in row.cells), default=None)
    if header is None:
        return
    names = column_names(header, len(header.cells))
    for row in chain(top[top.index(header) + 1 :], rows):
        if row.problem:
            yield Entry(row.number, None, row.problem.observed[0])
        elif any(map(row.text, range(len(names), len(row.cells)))):
            yield Entry(row.number, None, f"The row has more cells than the header's {len(names)}; check its quotes.")
        elif row.cells != header.cells:
            cells = [*row.cells, *[""] * len(names)]
            yield Entry(row.number, dict(zip(names, cells, strict=False)))
