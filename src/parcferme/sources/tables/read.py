"""CSV, TSV and XLSX tables: one input to a row, with the other columns carried along."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from pydantic import JsonValue

from parcferme.formats.text import storable
from parcferme.model.inputs import Input
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import MEGABYTE, Settings
from parcferme.sources.base.containers import Skip, Source
from parcferme.sources.base.names import invalid, shown, well_formed
from parcferme.sources.base.streams import Stream
from parcferme.sources.rows.row import BadRows, bad_row, row_inputs, with_extra
from parcferme.sources.rows.snippets import is_snippet
from parcferme.sources.tables.cells import Row, column_names
from parcferme.sources.tables.columns import NoSuchColumn, TableColumns, find_columns, is_heading, no_column
from parcferme.sources.tables.delimited import delimited_rows

SAMPLE_ROWS = 200
SAMPLE_CHARS = 8 * MEGABYTE
"""The header and the URL column are chosen from the first rows, up to either limit."""


def read_table(stream: Stream, source: Source) -> Iterator[Input | Skip]:
    rows = delimited_rows(stream, is_heading, source.settings.max_bytes)
    return _inputs(rows, source.name, source.settings, BadRows(source.id), separated=True)


def read_workbook(stream: Stream, source: Source) -> Iterator[Input | Skip]:
    from parcferme.sources.tables.workbook import sheets

    any_read, bad_rows = False, BadRows(source.id)
    failures: list[StageFailed] = []
    for name, rows in sheets(stream, source.settings.max_bytes):
        sheet = f"{source.name}[{storable(name)}]"
        try:
            for child in _inputs(rows, sheet, source.settings, bad_rows, separated=False):
                any_read |= isinstance(child, Input)
                yield child
        except NoSuchColumn as failure:
            failures.append(failure)
            yield Skip("sheet_without_urls", sheet, failure.problem.observed[0].removeprefix(f"{sheet} "))
        except StageFailed as failure:
            failures.insert(0, failure)
    if failures and not (any_read and isinstance(failures[0], NoSuchColumn)):
        observed = [line for failure in failures for line in failure.problem.observed]
        raise StageFailed(replace(failures[0].problem, observed=observed))


def _inputs(
    rows: Iterator[Row], table: str, settings: Settings, bad_rows: BadRows, *, separated: bool
) -> Iterator[Input | Skip]:
    sample: list[Row] = []
    size, fault = 0, None
    try:
        for row in rows:
            if not row.filled:
                yield Skip("blank")
                continue
            sample.append(row)
            size += sum(len(str(cell)) + 1 for cell in row.cells)
            if len(sample) >= SAMPLE_ROWS or size > SAMPLE_CHARS:
                break
    except StageFailed as failure:
        fault = failure
    if sample:
        layout = find_columns(sample, table, settings.url_column)
        if not layout.parts.keys() & {"url", "html", "text"}:
            raise fault or no_column(table, "of addresses, html or text", layout.names)
        guessed = layout.is_guessed
        for row in chain(sample, rows):
            where = f"{table}:{row.number}"
            if not row.filled:
                yield Skip("blank")
            elif layout.header and row.cells == layout.header.cells and not row.links:
                yield Skip("header", where, str(row) if guessed else "")
            elif layout.is_title(row) or row is layout.header:
                yield Skip("header", where, str(row))
            elif separated and row.filled == 1 and row.text(0).startswith("# "):
                yield Skip("comment", where, str(row))
            else:
                for item in _row_inputs(row, layout, where, settings, separated=separated):
                    yield bad_rows.identified(item, str(row)) if item.problem else item
    if fault:
        raise fault


def _row_inputs(row: Row, layout: TableColumns, where: str, settings: Settings, *, separated: bool) -> list[Input]:
    given = {part: row.cells[column] for part, column in layout.parts.items() if row.text(column)}
    values = {part: value if part == "id" else str(value) for part, value in given.items()}
    column = layout.parts.get("url", layout.link_column if is_snippet(str(values.get("text", ""))) else None)
    addresses = row.addresses(column) if column is not None else ()
    if addresses:
        values["url"] = " ".join(addresses)
    problem = row.problem
    width = row.filled_columns[-1] + 1
    if not problem and separated and layout.header and width > len(layout.header.cells):
        problem = invalid(
            f"{where}: the row has {width} cells, but the header has {len(layout.header.cells)}. "
            'Put a value that holds the separator in "quotes".'
        )
    if not problem and not values.keys() & {"url", "html", "text"}:
        empty = " or ".join(f'"{layout.names[layout.parts[p]]}"' for p in ("url", "html", "text") if p in layout.parts)
        problem = invalid(f"{where}: the row has nothing in the column {empty}.")
    formula = row.formulas.get(layout.parts.get("url", -1))
    if not problem and formula and not values.keys() & {"html", "text"} and not addresses:
        problem = invalid(f"{where}: no address can be read from the formula ={shown(formula)}. Put the address there.")
    items = [bad_row(where, problem)] if problem else row_inputs(values, where, settings)
    return [with_extra(item, _extra(row, layout, None if problem else item)) for item in items]


def _extra(row: Row, layout: TableColumns, item: Input | None) -> dict[str, JsonValue]:
    # Leave out the cells that became the input's url, id, title or content. A hyperlink's text stays.
    used = {
        column
        for part, column in layout.parts.items()
        if item and part not in item.extra and (part != "url" or row.text(column) in (item.url, ""))
    }
    width = row.filled_columns[-1] + 1
    names = layout.names if width <= len(layout.names) else column_names(layout.header, width)
    extra: dict[str, JsonValue] = {}
    for column in sorted({*row.filled_columns, *(layout.header.filled_columns if layout.header else ())} - used):
        cell = row.cells[column] if column < len(row.cells) else ""
        extra[names[column]] = well_formed(cell) if isinstance(cell, str) else cell
    return extra
