"""Parquet. Our columns have the same types whatever the records hold, even if there are none."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from parcferme.exports.rows import FIELDS, Row
from parcferme.exports.user_columns import OVERFLOW, UserColumns, as_text

# A row group ends at whichever comes first. Together they bound what is held in memory.
BATCH_ROWS = 2_000
BATCH_CHARS = 16_000_000

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_POINT = {
    "text": _TEXT,
    "kind": _TEXT,
    "speaker": _TEXT,
    "salience": _REAL,
    "start": _WHOLE,
    "end": _WHOLE,
    "direct": pa.bool_(),
    "words": pa.list_(pa.list_(_WHOLE)),
}
_BASIS = pa.struct({"state": _TEXT, "origin": _TEXT, "confidence": _REAL, "reason": _TEXT})
_NOT_TEXT = {
    **dict.fromkeys(("authors", "domain_path", "stance_targets", "notes"), pa.list_(_TEXT)),
    **dict.fromkeys(("indeterminate_fields", "inferred_fields", "fault_observed", "fault_inferred"), pa.list_(_TEXT)),
    **dict.fromkeys(("raw_bytes", "text_chars", "filled_fields", "http_status", "point_rank"), _WHOLE),
    **{f"point_{part}": kind for part, kind in _POINT.items()},
    "retryable": pa.bool_(),
    "reservations": pa.list_(_TEXT),
    **dict.fromkeys(("fetched_at", "withdrawn", "published_utc"), pa.timestamp("us", "UTC")),
    "entities": pa.list_(pa.struct({"name": _TEXT, "kind": _TEXT})),
    "information_points": pa.list_(pa.struct(_POINT)),
    "basis": pa.struct(dict.fromkeys(FIELDS, _BASIS)),
}
_USER_TYPES = {bool: pa.bool_(), int: _WHOLE, float: _REAL, str: _TEXT}


def write_parquet(file: BinaryIO, rows: Iterable[Row], wanted: list[str], users: UserColumns) -> list[str]:
    ours = [*wanted, "basis", *([OVERFLOW] if users.overflowed else [])]
    theirs = users.headings(ours)
    schema = pa.schema(
        {name: _NOT_TEXT.get(name, _TEXT) for name in ours}
        | {heading: _USER_TYPES[users.kind(name)] for name, heading in theirs.items()}
    )
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in _batches(rows):
            columns = {name: [row.get(name) for row in batch] for name in ours}
            for name, heading in theirs.items():
                values = [row["extra"].get(name) for row in batch]
                columns[heading] = list(map(as_text, values)) if users.kind(name) is str else values
            writer.write_table(pa.table(columns, schema=schema))
    return []


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    chars = 0
    for row in rows:
        batch.append(row)
        chars += sum(len(value) for value in (row.get("text"), *row["extra"].values()) if isinstance(value, str))
        if len(batch) >= BATCH_ROWS or chars >= BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch
