"""Finds the element that holds a long story and its headline, so that the rest of the page need not be read."""

from bisect import bisect_left
from itertools import accumulate

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.page import Page, ancestry

MIN_PARAGRAPH_CHARS = 80
# A page with less text in paragraphs may be a teaser, a wall or a listing, so all of it is read.
MIN_STORY_CHARS = 1_200
# Paragraphs can hold others, so only this many are measured: the work stays linear.
MAX_PARAGRAPHS = 300


def path_to_story(page: Page) -> list[LexborNode]:
    """From the body's child down to the nearest element around the first `<h1>` and the middle of the page's prose.

    Empty if the whole page must be read. On news pages, a third of the blocks lie outside that element.
    """
    headline, before_headline = None, 0
    paragraphs: list[LexborNode] = []
    sizes = []
    for node in page.tree.css("h1, p")[:MAX_PARAGRAPHS]:
        if node.tag == "h1":
            if headline is None:
                headline, before_headline = node, len(paragraphs)
        elif (size := len(node.text(strip=True))) >= MIN_PARAGRAPH_CHARS:
            paragraphs.append(node)
            sizes.append(size)
    totals = list(accumulate(sizes))
    if headline is None or not totals or totals[-1] < MIN_STORY_CHARS:
        return []
    middle = bisect_left(totals, totals[-1] / 2)
    if middle < before_headline:
        return []
    around = {node.mem_id for node in ancestry(headline)}
    return [node for node in ancestry(paragraphs[middle], page.tree.body) if node.mem_id in around][::-1]
