"""The rows of an XLSX workbook, with their hyperlinks.

openpyxl gives hyperlinks only when it holds the whole workbook in memory, so the format is read here.
"""

import math
import posixpath
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.sources.base.names import well_formed
from parcferme.sources.base.streams import Stream
from parcferme.sources.rows.unread_types import SAVE_AS_TABLE
from parcferme.sources.tables.cells import Cell, Row, column_index, formula_link
from parcferme.sources.tables.delimited import MAX_COLUMNS
from parcferme.sources.tables.scratch import scratch_database
from parcferme.sources.tables.workbook_parts import Element, Package, unpacked

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")
_WHOLE_ADDRESS = re.compile(r"https?://[^\s…]+(?<!\.\.\.)", re.IGNORECASE)
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LITERALS = re.compile(r'"[^"]*"|\[(?!(?:h+|m+|s+)\])[^\]]*\]|[\\_*].', re.IGNORECASE)
_ELAPSED = re.compile(r"\[[hms]")
_MAX_DAYS = 2_950_000  # Just short of the year 9999.
_MAX_FORMAT_CHARS = 255  # Excel's own limit.
# The built-in formats of ECMA-376, 18.8.30, reduced to what they show.
_BUILT_IN = {
    **{str(id): "ymd" for id in (*range(14, 18), 22, *range(27, 37), *range(50, 59))},
    **{str(id): "hs" for id in (*range(18, 22), 45, 47)},
    "46": "[h]",
}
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
        from_1904 = any(element.attributes.get("date1904") in ("1", "true") for element in listed)
        epoch = datetime(1904, 1, 1, tzinfo=UTC) if from_1904 else datetime(1899, 12, 30, tzinfo=UTC)
        book = _Book(package, scratch, _formats(package, by_kind["styles"]) if "styles" in by_kind else [], epoch)
        for sheet in (element.attributes for element in listed if element.tag == "sheet"):
            if sheet.get("id") not in parts:
                raise package.damaged(f"the sheet {sheet.get('name')} is missing")
            kind, part = parts.pop(sheet["id"])
            if kind == "worksheet":
                yield sheet.get("name", ""), _rows(book, part)


def _main_part(package: Package) -> str:
    named = (_part_at(target, "") for _, kind, target in _relations(package, "") if kind == "officeDocument")
    for part in (*named, "xl/workbook.xml"):
        # A Word or PowerPoint file has a main part too.
        if package.has(part) and part.endswith(".xml") and any(package.elements(part, {"sheets"})):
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
            id, kind, target = (element.attributes.get(key, "") for key in ("Id", "Type", "Target"))
            yield id, kind.rpartition("/")[2], target


def _formats(package: Package, part: str) -> list[str]:
    codes, styles = dict(_BUILT_IN), []
    for element in package.elements(part, {"numFmts", "cellXfs"}):
        for child in (child.attributes for child in element.children):
            if element.tag == "cellXfs":
                styles.append(child.get("numFmtId", ""))
            else:
                code = child.get("formatCode", "")[:_MAX_FORMAT_CHARS]
                codes[child.get("numFmtId", "")] = _LITERALS.sub("", code).lower()
    return [codes.get(style, "") for style in styles]


def _rich_text(element: Element) -> str:
    runs = (child if child.tag == "t" else child.child("t") for child in element.children if child.tag in ("t", "r"))
    return well_formed(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), "".join(run.text for run in runs if run)))


def _links(book: _Book, part: str) -> Iterator[tuple[int, int, int, str]]:
    """First row, last row, column and target, by first row, longest first. The file lists them after its cells."""
    scratch, package = book.scratch, book.package
    scratch.executescript("DELETE FROM targets; DELETE FROM links;")
    targets = ((id, target) for id, kind, target in _relations(package, part) if kind == "hyperlink")
    if scratch.executemany("INSERT OR REPLACE INTO targets VALUES (?, ?)", targets).rowcount > 0:
        for link in (element.attributes for element in package.elements(part, {"hyperlink"})):
            if corners := _REFERENCE.findall(link.get("ref", "")):
                place = (int(corners[0][1]), int(corners[-1][1]), column_index(corners[0][0]))
                fragment = f"#{link['location']}" if link.get("location") else ""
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
            number, column = int(element.attributes.get("r") or number + 1), -1
            for cell in (child for child in element.children if child.tag == "c"):
                place = _REFERENCE.fullmatch(cell.attributes.get("r", ""))
                column = column_index(place[1]) if place else column + 1
                if not len(cells) <= column < MAX_COLUMNS:
                    raise ValueError("a cell is out of place")
                if formula := cell.child("f"):
                    group = formula.attributes.get("si")
                    formulas[column] = shared.get(group or "", ("", 0)) if not formula.text else (formula.text, number)
                    if group and formula.text:
                        shared[group] = formulas[column]
                if (value := _value(cell, book)) != "" or formula:
                    cells += [""] * (column - len(cells)) + [value]
        except (ValueError, OverflowError) as error:
            raise book.package.damaged(f"row {number} of {part}: {error}") from error
        while coming and coming[0] <= number:
            _reaching(active.setdefault(coming[2], []), number).append((coming[0], coming[1], coming[3]))
            coming = next(links, None)
        targets = dict(_targets(active, number, cells))
        for column, (text, written_at) in formulas.items():
            if target := formula_link(text, written_at, cells):
                targets[column] = target
        yield Row(number, cells, targets, {column: text for column, (text, _) in formulas.items()})


def _reaching(links: list[tuple[int, int, str]], row: int) -> list[tuple[int, int, str]]:
    """Takes the innermost links off a column's stack until one reaches `row`."""
    while links and links[-1][1] < row:
        links.pop()
    return links


def _targets(active: dict[int, list[tuple[int, int, str]]], row: int, cells: list[Cell]) -> Iterator[tuple[int, str]]:
    """The innermost link over each cell."""
    for column, cell in enumerate(cells if active else ()):
        if column in active and (links := _reaching(active[column], row)):
            first, last, target = links[-1]
            # Filling a column down leaves one link over cells that each spell an address of their own.
            if first == last or not _WHOLE_ADDRESS.fullmatch(str(cell).strip()):
                yield column, target


def _value(cell: Element, book: _Book) -> Cell:
    kind, stored = cell.attributes.get("t") or "n", cell.child("v")
    if inline := cell.child("is"):
        return _rich_text(inline)
    if not stored or not stored.text:
        # No program has worked the formula out yet.
        formula = cell.child("f")
        return f"={formula.text}" if formula and formula.text and kind != "str" else ""
    if kind == "s":
        found = book.scratch.execute("SELECT text FROM texts WHERE id = ?", (int(stored.text),)).fetchone()
        if not found:
            raise ValueError("a cell's text is missing")
        return str(found[0])
    if kind == "b":
        return stored.text in ("1", "true")
    if kind != "n" or not math.isfinite(number := float(stored.text)):
        return stored.text
    style = int(cell.attributes.get("s") or 0)
    code = book.formats[style] if 0 <= style < len(book.formats) else ""
    if re.search("[ymdhs]", code) and 0 <= number < _MAX_DAYS:
        seconds = round(number * 86400)
        if _ELAPSED.search(code):
            return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        moment = (book.epoch + timedelta(seconds=seconds)).replace(tzinfo=None)
        if number < 1 and not re.search("[yd]", code):
            return moment.time().isoformat()
        return moment.date().isoformat() if number.is_integer() else moment.isoformat()
    whole = int(stored.text) if stored.text.isdigit() else int(number) if number.is_integer() else None
    if whole is None or abs(whole) >= 2**63:
        return number
    return f"{whole:0{len(code)}}" if re.fullmatch("00+", code) else whole
