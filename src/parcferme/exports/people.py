"""A list of people, or a person's quotations, as a file."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from parcferme.exports.layout import ExportPlan, Format, Per
from parcferme.exports.markdown import inline
from parcferme.exports.spreadsheet import write_csv
from parcferme.exports.user_columns import UserColumns
from parcferme.exports.writers import write_records
from parcferme.formats.addresses import web_address
from parcferme.formats.markdown import as_lines
from parcferme.model.json_line import as_json_line
from parcferme.store.queries.people import PersonCount, Quotation


def write_people(people: Sequence[PersonCount], file: BinaryIO, format: Format) -> None:
    rows = [each.to_dict() for each in people]
    if format is Format.CSV:
        write_csv(file, rows, ["name", "kind", "names", "articles", "quotations"], UserColumns())
    elif format is Format.PARQUET:
        import pyarrow as pa
        import pyarrow.parquet as pq

        texts = {"name": pa.string(), "kind": pa.string(), "names": pa.list_(pa.string())}
        schema = pa.schema(texts | {"articles": pa.int64(), "quotations": pa.int64()})
        pq.write_table(pa.Table.from_pylist(rows, schema), file)
    elif format is Format.MARKDOWN:
        file.write(b"| Name | Kind | Articles | Quotations |\n| --- | --- | ---: | ---: |\n")
        for row in rows:
            file.write(
                f"| {inline(row['name'])} | {row['kind']} | {row['articles']} | {row['quotations']} |\n".encode()
            )
    else:
        _write_json(rows, file, format)


def write_quotations(name: str, quotations: Iterable[Quotation], file: BinaryIO, format: Format) -> list[str]:
    """A table has the columns of an export per point. Returns what its reader should be told about it."""
    if format in (Format.CSV, Format.PARQUET):
        return write_records((each.stored for each in quotations), file, ExportPlan(format, Per.POINT, from_store=True))
    if format is Format.MARKDOWN:
        file.write(f"# Quotations of {inline(name)}\n".encode())
        file.writelines(f"\n> {as_lines(inline(each.point.text))}\n\n{_credit(each)}\n".encode() for each in quotations)
    else:
        _write_json((each.to_dict() for each in quotations), file, format)
    return []


def _write_json(rows: Iterable[dict[str, Any]], file: BinaryIO, format: Format) -> None:
    lines = (as_json_line(json.dumps(row, ensure_ascii=False)) for row in rows)
    if format is Format.JSONL:
        file.writelines(line + b"\n" for line in lines)
    else:
        file.write(b"[")
        file.writelines((b",\n" if number else b"\n") + line for number, line in enumerate(lines))
        file.write(b"\n]\n")


def _credit(quotation: Quotation) -> str:
    record = quotation.stored.record
    title = inline((record.sheet.title.value if record.sheet else None) or record.input)
    address = web_address(record.url or "")
    link = "[{}](<{}>)".format(title, address.href.replace("\\", "%5C")) if address else title
    return as_lines(f"{inline(quotation.caption)}: {link}")
