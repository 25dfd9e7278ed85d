"""The rows of an XLSX workbook, with their hyperlinks.

openpyxl interprets number formats, dates and escapes. We stream the XML ourselves, because openpyxl's streaming reader
drops hyperlinks, keeps every shared text in memory, and gives a formula or its saved value but not both.
"""

import math
import posixpath
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.sources.base.names import well_formed
from parcferme.sources.base.streams import Stream
from parcferme.sources.rows.unread_types import SAVE_AS_TABLE
from parcferme.sources.tables.cells import Cell, Row, column_index, formula_link
from parcferme.sources.tables.delimited import MAX_COLUMNS
from parcferme.sources.tables.scratch import scratch_database
from parcferme.sources.tables.workbook_parts import Package, unpacked

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")
_WHOLE_ADDRESS = re.compile(r"https?://[^\s…]+(?<!\.\.\.)", re.IGNORECASE)
_MAX_DAYS = 2_950_000  # Just short of the year 9999.
_MAX_FORMAT_CHARS = 255  # Excel's own limit.
# openpyxl lacks the East Asian date formats of ECMA-376, 18.8.30.
_BUILT_IN = BUILTIN_FORMATS | dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd")
_SCHEMA = """
CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE targets (id TEXT PRIMARY KEY, target TEXT);
CREATE TABLE links (first INTEGER, last INTEGER, column_ INTEGER, target TEXT);
"""


@dataclass(frozen=True, slots=True)
class _Book:
    package: Package
    scratch: sqlite3.Connection
    formats: list[str]
    """The number format of each cell style."""
    epoch: datetime


def sheets(stream: Stream, max_bytes: int) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's name and rows. Finish with one sheet before asking for the next."""
    with unpacked(stream, max_bytes) as package, scratch_database(stream.name) as scratch:
        scratch.executescript(_SCHEMA)
        main = _main_part(package)
        parts = {id: (kind, _part_at(target, main)) for id, kind, target in _relations(package, main)}
        by_kind = dict(parts.values())
        if "sharedStrings" in by_kind:
            texts = map(_rich_text, package.elements(by_kind["sharedStrings"], {"si"}))
            scratch.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(texts))
        listed = list(package.elements(main, {"sheet", "workbookPr"}))
        from_1904 = any(element.get("date1904") in ("1", "true") for element in listed)
        epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        book = _Book(package, scratch, _formats(package, by_kind["styles"]) if "styles" in by_kind else [], epoch)
        for sheet in (element for element in listed if element.tag == "sheet"):
            if sheet.get("id") not in parts:
                raise package.damaged(f"the sheet {sheet.get('name')} is missing")
            kind, part = parts.pop(sheet.attrib["id"])
            if kind == "worksheet":
                yield sheet.get("name", ""), _rows(book, part)


def _main_part(package: Package) -> str:
    named = (_part_at(target, "") for _, kind, target in _relations(package, "") if kind == "officeDocument")
    for part in (*named, "xl/workbook.xml"):
        # A Word or PowerPoint file has a main part too.
        if package.has(part) and part.endswith(".xml") and list(islice(package.elements(part, {"sheets"}), 1)):
            return part
    observed = f"{package.name} is a zip file, but not an .xlsx workbook."
    raise StageFailed(
        Problem(Reason.UNSUPPORTED_TYPE, [observed], advice=f"{SAVE_AS_TABLE} Unpack any other zip file.")
    )


def _part_at(target: str, source: str) -> str:
    """The part that a relationship of the part `source` points to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target.replace("\\", "/"))).lstrip("/")


def _relations(package: Package, part: str) -> Iterator[tuple[str, str, str]]:
    folder, name = posixpath.split(part)
    if package.has(listing := posixpath.join(folder, "_rels", f"{name}.rels")):
        for element in package.elements(listing, {"Relationship"}):
            id, kind, target = (element.get(key, "") for key in ("Id", "Type", "Target"))
            yield id, kind.rpartition("/")[2], target


def _formats(package: Package, part: str) -> list[str]:
    codes, styles = {str(id): code for id, code in _BUILT_IN.items()}, []
    for element in package.elements(part, {"numFmts", "cellXfs"}):
        if element.tag == "cellXfs":
            styles += [child.get("numFmtId", "") for child in element]
        else:
            codes |= {child.get("numFmtId", ""): child.get("formatCode", "")[:_MAX_FORMAT_CHARS] for child in element}
    return [codes.get(style, "") for style in styles]


def _rich_text(element: Element) -> str:
    runs = (child.text if child.tag == "t" else child.findtext("t") for child in element if child.tag in ("t", "r"))
    return well_formed(unescape("".join(filter(None, runs))))


def _links(book: _Book, part: str) -> Iterator[tuple[int, int, int, str]]:
    """First row, last row, column and target, by first row, longest first. The file lists them after its cells."""
    scratch, package = book.scratch, book.package
    scratch.executescript("DELETE FROM targets; DELETE FROM links;")
    targets = ((id, target) for id, kind, target in _relations(package, part) if kind == "hyperlink")
    if scratch.executemany("INSERT OR REPLACE INTO targets VALUES (?, ?)", targets).rowcount > 0:
        for link in package.elements(part, {"hyperlink"}):
            if corners := _REFERENCE.findall(link.get("ref", "")):
                place = (int(corners[0][1]), int(corners[-1][1]), column_index(corners[0][0]))
                fragment = f"#{link.get('location')}" if link.get("location") else ""
                insert = "INSERT INTO links SELECT ?, ?, ?, target || ? FROM targets WHERE id = ?"
                scratch.execute(insert, (*place, fragment, link.get("id")))
    return scratch.execute("SELECT * FROM links ORDER BY first, last DESC, rowid")


def _rows(book: _Book, part: str) -> Iterator[Row]:
    links = _links(book, part)
    coming, number = next(links, None), 0
    active: dict[int, list[tuple[int, int, str]]] = {}
    shared: dict[str, tuple[str, int]] = {}
    for element in book.package.elements(part, {"row"}):
        cells: list[Cell] = []
        formulas: dict[int, tuple[str, int]] = {}
        try:
            number, column = int(element.get("r") or number + 1), -1
            for cell in element.findall("c"):
                place = _REFERENCE.fullmatch(cell.get("r", ""))
                column = column_index(place[1]) if place else column + 1
                if not len(cells) <= column < MAX_COLUMNS:
                    raise ValueError("a cell is out of place")
                if (formula := cell.find("f")) is not None:
                    group = formula.get("si")
                    formulas[column] = shared.get(group or "", ("", 0)) if not formula.text else (formula.text, number)
                    if group and formula.text:
                        shared[group] = formulas[column]
                if (value := _value(cell, book)) != "" or formula is not None:
                    cells += [""] * (column - len(cells)) + [value]
        except (ValueError, OverflowError) as error:
            raise book.package.damaged(f"row {number} of {part}: {error}") from error
        while coming and coming[0] <= number:
            _drop_ended(active.setdefault(coming[2], []), number).append((coming[0], coming[1], coming[3]))
            coming = next(links, None)
        targets = dict(_targets(active, number, cells))
        for column, (text, written_at) in formulas.items():
            if target := formula_link(text, written_at, cells):
                targets[column] = target
        yield Row(number, cells, targets, {column: text for column, (text, _) in formulas.items()})


def _drop_ended(links: list[tuple[int, int, str]], row: int) -> list[tuple[int, int, str]]:
    """Pop the links that end above `row` from the top of a column's stack."""
    while links and links[-1][1] < row:
        links.pop()
    return links


def _targets(active: dict[int, list[tuple[int, int, str]]], row: int, cells: list[Cell]) -> Iterator[tuple[int, str]]:
    """The innermost link over each cell."""
    for column, cell in enumerate(cells if active else ()):
        if column in active and (links := _drop_ended(active[column], row)):
            first, last, target = links[-1]
            # Filling down spreads one link over many cells. A cell that shows its own address keeps it.
            if first == last or not _WHOLE_ADDRESS.fullmatch(str(cell).strip()):
                yield column, target


def _value(cell: Element, book: _Book) -> Cell:
    kind, stored = cell.get("t") or "n", cell.findtext("v")
    if (inline := cell.find("is")) is not None:
        return _rich_text(inline)
    if not stored:
        # No program has calculated the formula yet.
        return f"={formula}" if (formula := cell.findtext("f")) and kind != "str" else ""
    if kind == "s":
        found = book.scratch.execute("SELECT text FROM texts WHERE id = ?", (int(stored),)).fetchone()
        if not found:
            raise ValueError("a cell's text is missing")
        return str(found[0])
    if kind == "b":
        return stored in ("1", "true")
    if kind != "n" or not math.isfinite(number := float(stored)):
        return stored
    style = int(cell.get("s") or 0)
    code = book.formats[style] if 0 <= style < len(book.formats) else ""
    if is_date_format(code) and 0 <= number < _MAX_DAYS:
        seconds = round(number * 86400)
        if is_timedelta_format(code):
            return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        moment: str = from_excel(seconds / 86400, book.epoch).isoformat()
        return moment.removesuffix("T00:00:00") if number.is_integer() else moment
    whole = int(stored) if stored.isdigit() else int(number) if number.is_integer() else None
    if whole is None or abs(whole) >= 2**63:
        return number
    # A format such as 00000 keeps the leading zeros of a postcode or an id.
    padding = re.fullmatch(r'(?:"[^"]*"|\[[^\]]*\]|[\\_*].)*(00+)(?:"[^"]*"|[\\_*].)*', code)
    return f"{whole:0{len(padding[1])}}" if padding else whole
