"""CSV for spreadsheets: a byte order mark, CRLF, formulas escaped, and long cells cut to Excel's limit."""

import codecs
import csv
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, BinaryIO

from parcferme.exports.rows import Row
from parcferme.exports.user_columns import OVERFLOW, UserColumns, as_text

# Excel's limits. It counts a cell in UTF-16 units, and spills a longer one into the rows below.
MAX_CELL_UNITS = 32_767
MAX_ROWS = 1_048_576

_UNSEEN = r"[\s\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
_FORMULA = re.compile(rf"[\t\r\n]|{_UNSEEN}*+[-=+@－＝＋＠﹣﹦﹢﹫]")
_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9]+(?:[.,][0-9]+)*+|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_ONE_TO_A_LINE = {"information_points", "notes", "fault_observed", "fault_inferred"}


def write_csv(file: BinaryIO, rows: Iterable[Row], wanted: list[str], users: UserColumns) -> list[str]:
    ours = [*wanted, *([OVERFLOW] if users.overflowed else [])]
    theirs = users.headings(ours, _never_a_formula)
    file.write(codecs.BOM_UTF8)
    table = csv.writer(codecs.getwriter("utf-8")(file))
    lines = cut = 0

    def write(cells: list[str]) -> None:
        nonlocal lines, cut
        fitted = [_fitted(cell) for cell in cells]
        cut += sum(short is not cell for short, cell in zip(fitted, cells, strict=True))
        lines += 1
        table.writerow(fitted)

    write([*ours, *theirs.values()])
    for row in rows:
        cells = [_cell(row, name) for name in ours] + [as_text(row["extra"].get(name)) or "" for name in theirs]
        write([_never_a_formula(cell) for cell in cells])
    notices = []
    if cut:
        notices.append(
            f"Cells cut to Excel's limit of {MAX_CELL_UNITS:,} characters: {cut:,}. Each ends with [CUT: ...]."
            " JSON Lines and Parquet keep them whole."
        )
    if lines > MAX_ROWS:
        notices.append(f"The table has {lines:,} rows, and Excel shows only the first {MAX_ROWS:,}.")
    return notices


def _cell(row: Row, name: str) -> str:
    value = row.get(name)
    if value is None:
        reason = row.get("basis", {}).get(name, {}).get("reason")
        return f"INDETERMINATE ({reason})" if reason else ""
    if isinstance(value, list | tuple):
        return ("\n" if name in _ONE_TO_A_LINE else "; ").join(_item(name, each) for each in value)
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else as_text(value) or ""


def _item(name: str, item: Any) -> str:
    if name == "information_points":
        return " ".join(item["text"].split())
    return f"{item['name']} ({item['kind']})" if name == "entities" else str(item)


def _never_a_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def _fitted(cell: str) -> str:
    if len(cell) * 2 <= MAX_CELL_UNITS or len(units := cell.encode("utf-16-le")) <= MAX_CELL_UNITS * 2:
        return cell
    mark = f" [CUT: the whole has {len(cell):,} characters]"
    return units[: (MAX_CELL_UNITS - len(mark)) * 2].decode("utf-16-le", "ignore") + mark
