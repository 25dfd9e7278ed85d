"""One writer for each format, over any binary file. The file need not be seekable, and is never closed here."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO, Protocol, assert_never

from parcferme.exports.json_text import JsonArray, JsonLines
from parcferme.exports.layout import ExportPlan, Format
from parcferme.exports.table import TableWriter
from parcferme.model.record import Record
from parcferme.model.stored import StoredRecord


class Writer(Protocol):
    def add(self, record: Record) -> None: ...

    def finish(self) -> list[str]:
        """Complete the file, and return what its reader should be told about it."""


@contextmanager
def open_writer(file: BinaryIO, layout: ExportPlan) -> Iterator[Writer]:
    match layout.format:
        case Format.JSONL:
            yield JsonLines(file)
        case Format.JSON:
            yield JsonArray(file)
        case Format.MARKDOWN:
            from parcferme.exports.markdown import MarkdownRecords

            yield MarkdownRecords(file)
        case Format.CSV | Format.PARQUET:
            with TemporaryFile(prefix="parcferme-rows-") as spool:
                yield TableWriter(file, layout, spool)
        case _:
            assert_never(layout.format)


def add_to(writer: Writer, record: Record | StoredRecord) -> None:
    """Only a table has a place for what the store knows beside a record."""
    if isinstance(record, Record):
        writer.add(record)
    elif isinstance(writer, TableWriter):
        writer.add_stored(record)
    else:
        writer.add(record.record)


def write_records(records: Iterable[Record | StoredRecord], file: BinaryIO, layout: ExportPlan) -> list[str]:
    """Write a whole export, and return what its reader should be told about it."""
    with open_writer(file, layout) as writer:
        for record in records:
            add_to(writer, record)
        return writer.finish()
