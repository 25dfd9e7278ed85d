"""Puts a page's lines in reading order."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from parcferme.analyse.parse.pdf.lines import RIGHT_TO_LEFT, Line, Run, TextPage, is_larger, rows_of, usual_size

MIN_COLUMN_WIDTH = 9
"""In ems, for a column's median line. A table's cells are narrower."""
MIN_COLUMN_LINES = 3
MAX_GUTTERS = 4
MIN_CELL_GAP = 4
"""In ems. A narrower gap parts two cells only if other rows have a cell that starts at the same place."""
MAX_CELL_LEADING = 1.5
"""In ems, between two lines of one cell."""
CELL_BREAK = " | "
LIST_MARK = re.compile(
    r"[-–•◦▪■●*]|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|\d{1,2}(?:\.\d{1,2})+"
)

Rows = list[list[Run]]


def lines_of(page: TextPage) -> Iterator[Line]:
    text = "".join(run.text for run in page.runs)
    backwards = len(RIGHT_TO_LEFT.findall(text)) > len(text) / 2
    runs = page.runs
    if backwards:  # In a mirror, the page reads like any other.
        runs = [Run(run.text, -run.right, -run.left, run.y, run.size, run.bold) for run in runs]
    for column, rows in enumerate(_columns(rows_of(runs), _gutters(runs))):
        margin = max(max(row[-1].right for row in rows), rows[0][0].left + MIN_COLUMN_WIDTH * rows[0][0].size)
        starts = Counter(round(run.left) for row in rows for run in row[1:])
        for row in _with_whole_cells(rows):
            parts, size = [row[0].text], usual_size(row)
            for before, run in pairwise(row):
                is_apart = starts[round(run.left)] > 1 or run.left - before.right > MIN_CELL_GAP * size
                is_marked = before is row[0] and LIST_MARK.fullmatch(before.text)
                is_stretched = len(row) > 2 and margin - row[-1].right < 1 and not any(" " in run.text for run in row)
                is_cell = is_apart and not is_marked and not (is_stretched and run.text.isalpha())
                parts += CELL_BREAK if is_cell else " ", run.text
            shape = (row[0].left, row[-1].right, row[0].y, size, all(run.bold for run in row))
            yield Line("".join(parts), *shape, page.number, column, margin, CELL_BREAK in parts)


def _with_whole_cells(rows: Rows) -> Rows:
    """Moves a line that goes on with a middle cell into that cell. One under the last cell is in order already."""
    whole: Rows = []
    for above, row in pairwise([[], *rows]):
        run, cells = row[0], whole[-1] if whole else []
        at = next((at for at in range(1, len(cells) - 1) if abs(cells[at].left - run.left) < 1), None)
        is_close = len(row) == 1 and above and run.y - above[0].y < MAX_CELL_LEADING * run.size
        if at and is_close and run.right < cells[at + 1].left:
            cells[at] = replace(cells[at], text=f"{cells[at].text} {run.text}")
        else:
            whole.append(list(row))
    return whole


def _gutters(runs: list[Run]) -> list[float]:
    """Where a column may begin: just left of the places at which many long runs start."""
    starts = Counter(round(run.left) for run in runs if run.right - run.left >= MIN_COLUMN_WIDTH * run.size)
    return sorted(start - 2.0 for start, _ in starts.most_common(2 * MAX_GUTTERS))


def _columns(rows: Rows, gutters: list[float]) -> Iterator[Rows]:
    if not (rows and gutters):
        yield from filter(None, [rows])
        return
    gutter, *others = gutters
    across: Rows = []
    spans = [_crosses(row, gutter) or _is_lone_heading(rows, at) for at, row in enumerate(rows)]
    bands = [(crosses, [rows[at] for at in band]) for crosses, band in groupby(range(len(rows)), spans.__getitem__)]
    for at, (crosses, band) in enumerate(bands):
        start, end = _side_by_side(band, gutter, is_last=at == len(bands) - 1)
        left = rows_of(run for row in band[start:end] for run in row if run.left < gutter)
        right = rows_of(run for row in band[start:end] for run in row if run.left >= gutter)
        if crosses or len(left) < MIN_COLUMN_LINES or not (_is_prose(left) and _is_prose(right)):
            across += band
            continue
        yield from _columns(across + band[:start], others)
        yield left
        yield from _columns(right, others)
        across = band[end:]
    yield from _columns(across, others)


def _crosses(row: list[Run], gutter: float) -> bool:
    return any(run.left < gutter < run.right for run in row)


def _is_lone_heading(rows: Rows, at: int) -> bool:
    """Whether the row is a heading with nothing beside it, which starts a new set of columns."""
    if not 0 < at < len(rows) - 1 or len(rows[at]) > 1:
        return False
    above, own, below = (row[0] for row in rows[at - 1 : at + 2])
    is_apart = min(own.y - above.y, below.y - own.y) > 1.6 * below.size
    return is_apart and (own.bold or is_larger(own.size, below.size))


def _side_by_side(band: Rows, gutter: float, *, is_last: bool) -> tuple[int, int]:
    """The band without the short lines above and below its columns, such as a date or the next heading."""
    on_right = [at for at, row in enumerate(band) if any(0 <= run.left - gutter < 3 * run.size for run in row)]
    if not on_right:
        return 0, 0
    below = range(on_right[-1] + 1, len(band))
    end = next((at for at in below if band[at][0].y - band[at - 1][0].y > 2 * band[at - 1][0].size), len(band))
    if is_last and _is_prose(band[end:]):
        end = len(band)  # The left column is the longer one.
    start = on_right[0]
    while (
        start
        and band[start - 1][-1].left < gutter
        and band[start][0].y - band[start - 1][0].y < 2 * band[start][0].size
    ):
        start -= 1
    return start, end


def _is_prose(rows: Rows) -> bool:
    widths = [sum(run.right - run.left for run in row) / row[0].size for row in rows]
    return bool(rows) and median(widths) >= MIN_COLUMN_WIDTH
