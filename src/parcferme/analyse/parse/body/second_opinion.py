"""trafilatura's reading of a page, for when our own is in doubt."""

import warnings
from collections.abc import Callable
from functools import cache

from parcferme.analyse.parse.body.body import Body, join_paragraphs
from parcferme.analyse.parse.page import Page
from parcferme.formats.markdown import ParagraphKind

# lxml silently drops text past 10 MB in one node (4 bytes a character at most) or 256 levels of nesting.
MAX_CHARS = 2_500_000
MAX_DEPTH = 200
# trafilatura's time grows faster than the page; this is some twenty times the elements of a usual one.
MAX_ELEMENTS = 20_000


def within_reach(page: Page) -> bool:
    """Whether trafilatura would read the whole page in reasonable time."""
    if len(page.html) > MAX_CHARS or page.tree.root is None:
        return False
    level, elements = [page.tree.root], 0
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.iter()]
        elements += len(level)
        if not level or elements > MAX_ELEMENTS:
            break
    return not level


def second_opinion(page: Page, *, quick: bool = False) -> Body:
    """An empty body if trafilatura finds nothing, or if the page is not `within_reach`.

    `quick` leaves out its fallback extractors, which serve to find a text where its own finds little.
    """
    if not within_reach(page):
        return Body()
    found = _extractor()(page.html, url=page.url, include_comments=False, fast=quick) or ""
    lines = [" ".join(line.split()) for line in found.replace("\0", "").splitlines()]
    lines = [line for line in lines if line]
    headlines = {" ".join(node.text().split()) for node in page.tree.tags("h1")}
    if lines and lines[0] in headlines:
        del lines[0]
    return Body(*join_paragraphs(_paragraph(line) for line in lines if line.strip("|- ")))


@cache
def _extractor() -> Callable[..., str | None]:
    # Its downloader, which we never use, makes urllib3 warn that PySocks is not installed.
    warnings.filterwarnings("ignore", module=r"urllib3\.contrib\.socks")
    from trafilatura import extract

    return extract


def _paragraph(line: str) -> tuple[str, ParagraphKind]:
    if line.startswith("- "):
        return line[2:], "item"
    if line.startswith("|") and line.endswith("|"):
        return line.strip("| "), "row"
    return line, "prose"
