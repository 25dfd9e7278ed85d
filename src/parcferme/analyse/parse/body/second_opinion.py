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
# The limits on its time. Of 2,560 real pages, 4 exceed MAX_BLOCKS and none exceeds the others.
MAX_ELEMENTS = 20_000
MAX_BLOCKS = 2_500
"""Each may come back as a paragraph, which is then judged and put on the sheet."""
MAX_SIBLING_PAIRS = 4_000_000
"""The sum of the squares of each element's number of children. It joins siblings' texts one at a time."""
MAX_SUMMED_DEPTH = 300_000
"""The sum of all elements' depths. It reads an element's text and links again for each ancestor."""

_BLOCKS = "p, div, li, dd, dt, td, th, h1, h2, h3, h4, h5, h6, blockquote, pre, section, article"


def within_reach(page: Page) -> bool:
    """Whether trafilatura would read the whole page in reasonable time."""
    if len(page.html) > MAX_CHARS or page.tree.root is None:
        return False
    level, elements, sibling_pairs, summed_depth = [page.tree.root], 0, 0, 0
    for depth in range(1, MAX_DEPTH + 1):
        families = [list(node.iter()) for node in level]
        level = [child for children in families for child in children]
        elements += len(level)
        sibling_pairs += sum(len(children) ** 2 for children in families)
        summed_depth += depth * len(level)
        if elements > MAX_ELEMENTS or sibling_pairs > MAX_SIBLING_PAIRS or summed_depth > MAX_SUMMED_DEPTH:
            return False
        if not level:
            return _innermost_blocks(page) <= MAX_BLOCKS
    return False


def _innermost_blocks(page: Page) -> int:
    blocks = page.tree.css(_BLOCKS)
    parents = {parent.mem_id for block in blocks if (parent := block.parent)}
    return sum(block.mem_id not in parents for block in blocks)


def second_opinion(page: Page, *, quick: bool = False) -> Body:
    """An empty body if trafilatura finds nothing, or if the page is not `within_reach`.

    `quick` leaves out its fallback extractors, which serve to find a text where its own finds little.
    """
    if not within_reach(page):
        return Body()
    found = _extractor()(page.html, url=page.url, include_comments=False, fast=quick) or ""
    lines = [" ".join(line.split()) for line in found.replace("\0", "").splitlines()]
    lines = [line for line in lines if line]
    headlines = {" ".join(node.text().split()) for node in page.elements["h1"]}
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
