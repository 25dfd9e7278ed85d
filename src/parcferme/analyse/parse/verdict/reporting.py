"""Measures how much of a text does not address the reader, which tells a story from a notice."""

from collections.abc import Sequence

from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS
from parcferme.analyse.parse.verdict.wording import search
from parcferme.analyse.text.quotations import unquoted

MAX_NOTICE_CHARS = 2_000
"""Error and challenge pages say less than this, teasers for other stories apart."""
THIN_CHARS = 300
"""With less text than this, the extractor may have passed over the notice, so the whole page is read."""
MAX_REPORTED_SHARE = 0.4
"""Of a notice's text, the part that may read like reporting."""


def reported_chars(lines: Sequence[str]) -> int:
    return sum(len(line) for line in lines if len(line) >= MIN_PROSE_CHARS and not search("reader", unquoted(line)))
