"""Keeps a table's rows on disk until the end, because any record may add a column to the header."""

import pickle
from collections.abc import Iterator
from typing import IO, BinaryIO

from parcferme.exports.layout import ExportPlan, Format
from parcferme.exports.rows import Row, columns_of, stored_rows
from parcferme.exports.user_columns import MAX_COLUMNS, OVERFLOW, UserColumns, as_text
from parcferme.model.record import Record
from parcferme.model.stored import StoredRecord


class TableWriter:
    def __init__(self, file: BinaryIO, layout: ExportPlan, spool: IO[bytes]) -> None:
        self._file, self._layout, self._spool = file, layout, spool
        self._users = UserColumns()
        if layout.format is Format.PARQUET:
            from parcferme.exports.parquet import write_parquet

            self._write = write_parquet
        else:
            from parcferme.exports.spreadsheet import write_csv

            self._write = write_csv

    def add(self, record: Record) -> None:
        self.add_stored(StoredRecord.alone(record))

    def add_stored(self, stored: StoredRecord) -> None:
        record = stored.record
        further = self._users.add(record.extra)
        own = {"extra": record.extra, OVERFLOW: as_text(further or None)}
        # In one write, so that an interrupt leaves all of a record's rows or none.
        self._spool.write(pickle.dumps([row | own for row in stored_rows(stored, self._layout.per)]))

    def finish(self) -> list[str]:
        notices = self._write(self._file, self._rows(), columns_of(self._layout), self._users)
        if self._users.overflowed:
            notices.append(f"You have more than {MAX_COLUMNS:,} columns. The rest are in {OVERFLOW}, as JSON.")
        return notices

    def _rows(self) -> Iterator[Row]:
        end = self._spool.tell()
        self._spool.seek(0)
        while self._spool.tell() < end:
            yield from pickle.load(self._spool)
