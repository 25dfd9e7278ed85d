"""Drops running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.pdf.lines import Run, TextPage, is_larger, rows_of

MARGIN_SHARE = 0.15
"""Of the page's height, at its top and at its foot."""
EDGE_SHARE = 0.05
"""Small type this near the edge is a header or footer even if no other page repeats it."""
MAX_ROWS = 4
MIN_GAP = 1.7
"""In ems, between the baselines of a header and of the text."""
MIN_GAP_OF_PROSE = 2.5
"""For a long line in the text's own size, which may be a paragraph's last, or double-spaced."""
MIN_PROSE_CHARS = 60
MIN_REPEATS = 0.3
"""Of the pages. Left and right pages may have different headers, and the first none."""

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?i:page|p\.|seite|p[aá]gina|पृष्ठ|стр\.|第) ?)?(?:\d{1,3}|[ivx]{1,5})"
    r"(?: ?(?:/|of|von|de|sur|di|van|из) ?\d{1,3})?[-–—\]) 页]*"
)


def without_margins(pages: list[TextPage], body_size: float) -> list[TextPage]:
    candidates = [list(_outer_rows(page, body_size)) for page in pages]
    seen_on: dict[tuple[str, int], set[int]] = defaultdict(set)
    for page, rows in zip(pages, candidates, strict=True):
        for row in rows:
            seen_on[_key(row)].add(page.number)

    def is_margin(row: list[Run], page: TextPage) -> bool:
        at_edge = min(row[0].y, page.height - row[0].y) < EDGE_SHARE * page.height
        return (
            len(seen_on[_key(row)]) >= max(2, MIN_REPEATS * len(pages))
            or (at_edge and all(is_larger(body_size, run.size) for run in row))
            or (len(row) <= 3 and bool(_PAGE_NUMBER.fullmatch(row[-1].text)) and _is_outermost(row, page))
        )

    kept = []
    for page, rows in zip(pages, candidates, strict=True):
        dropped = {run for row in rows if is_margin(row, page) for run in row}
        kept.append(replace(page, runs=[run for run in page.runs if run not in dropped]))
    return kept


def _is_outermost(row: list[Run], page: TextPage) -> bool:
    """Whether the row is the first or the last, and is no row of a table."""
    others = [run for run in page.runs if run not in row]
    if len(row) > 1 and any(abs(run.y - row[0].y) < 2.5 * run.size for run in others):
        return False
    return all(run.y > row[0].y for run in others) or all(run.y < row[0].y for run in others)


def _outer_rows(page: TextPage, body_size: float) -> Iterator[list[Run]]:
    """The rows in each margin that a gap or a smaller type sets off from the text."""
    rows = rows_of(page.runs)
    for inwards, edge in ((rows, 0.0), (rows[::-1], page.height)):
        count = 0
        for at, row in enumerate(inwards[:MAX_ROWS]):
            if abs(row[0].y - edge) > MARGIN_SHARE * page.height:
                break
            own, inner = row[0], inwards[at + 1][0] if at + 1 < len(rows) else None
            is_prose = own.size == body_size and (len(own.text) >= MIN_PROSE_CHARS or ends_sentence(own.text))
            gap = MIN_GAP_OF_PROSE if is_prose else MIN_GAP
            if not inner or abs(inner.y - own.y) > gap * own.size or is_larger(inner.size, own.size):
                count = at + 1
        yield from inwards[:count]


def _key(row: list[Run]) -> tuple[str, int]:
    """A header is the same on each page but for one number. Sentences and headings that differ so are not headers."""
    text = " ".join(run.text for run in row)
    numbered = re.sub(r"^\W*\d+\b(?!\.)|\b\d+(?: ?(?:/|\w{2,3}) ?\d+)?\W*$", "#", text)
    is_text = ends_sentence(text) or (row[0].bold and len(row) == 1)
    return text if is_text else numbered, round(row[0].y / 10)
