"""A page's layout as arrays: what each block is, what holds it, and where the headline stands."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from parcferme.analyse.parse.body.blocks import Block, Layout
from parcferme.analyse.parse.body.cues import NAME_SLOTS, read_names
from parcferme.analyse.parse.body.letters import Floats, Ints, Letters, read_letters
from parcferme.analyse.parse.page import Page

_NOT_WORD = re.compile(r"\W+")
_ASCII_NOT_WORD = bytes(code for code in range(128) if _NOT_WORD.match(chr(code)))
_CLOCK = re.compile(r"\d\d?:\d\d\b")
MAX_HEADLINE_CHARS = 250
# How much of a block's start is compared with the page's description.
OPENING_CHARS = 40
MIN_DECLARED_CHARS = 1_000
# Blocks times characters of the declared body. Each block is sought in all of it.
MAX_DECLARED_WORK = 30_000_000
# With more blocks than this, numbers are kept at half their width, which is slower but takes half the memory.
HUGE_BLOCKS = 20_000


@dataclass(frozen=True, slots=True)
class Outline:
    letters: Letters
    box: Ints
    """By block. One that opens with a named span has a box of its own for it, after the layout's."""
    marks: Floats
    """By block: link share, stressed share, hidden, links, pictures, controls, row, repeated, described, timed,
    and 1 or -1 if the declared `articleBody` holds it or lacks it."""
    parent: Ints
    start: Ints
    end: Ints
    cues: Ints
    signature: Ints
    """By box: equal for boxes with the same tag and names."""
    names: Ints
    name_starts: Ints
    headline: int
    """The index of its block, or -1."""
    titled: bool
    """Whether the headline agrees with the page's declared title."""
    is_region: bool


def read_outline(page: Page, layout: Layout) -> Outline:
    """The layout must have a block."""
    blocks, boxes = layout.blocks, layout.boxes
    texts = [block.text for block in blocks]
    named = [(box.tag, box.names) for box in boxes]
    parent, start, end = [box.parent for box in boxes], [box.start for box in boxes], [box.end for box in boxes]
    box_of = [block.box for block in blocks]
    for at, block in enumerate(blocks):
        if block.inline_names:
            named.append(("span", block.inline_names))
            box_of[at] = len(parent)
            parent.append(block.box)
            start.append(at)
            end.append(at + 1)
    codes, name_starts = read_names(named)
    cues, names = codes // NAME_SLOTS, codes & (NAME_SLOTS - 1)
    headline, titled = _find_headline(page, layout)
    marks = _marks(page, blocks, texts)
    if headline >= 0 and blocks[headline].hidden:
        # If the headline is hidden, a script will show its whole box, so treat that box as visible.
        veil = next(box for box in boxes if box.hidden and box.start <= headline < box.end)
        marks[veil.start : veil.end, 2] = 0
    index = np.int32 if len(blocks) > HUGE_BLOCKS else np.int64
    return Outline(
        read_letters(texts), np.array(box_of, index), marks,
        np.array(parent, index), np.array(start, index), np.array(end, index),
        np.bitwise_or.reduceat(cues, name_starts), np.add.reduceat(names * names, name_starts), names, name_starts,
        headline, titled, layout.is_region,
    )  # fmt: skip


def _marks(page: Page, blocks: list[Block], texts: list[str]) -> Floats:
    copies = Counter(texts)
    descriptions = page.metas.get("og:description", []) + page.metas.get("description", [])
    openings = {" ".join(text.split())[:OPENING_CHARS] for text in descriptions}
    marks = np.empty((11, len(blocks)), np.float32)
    marks[0] = [block.link_chars for block in blocks]
    marks[1] = [block.stressed_chars for block in blocks]
    marks[2] = [block.hidden for block in blocks]
    marks[3] = [len(block.anchors) for block in blocks]
    marks[4] = [block.pictures for block in blocks]
    marks[5] = [block.controls for block in blocks]
    marks[6] = [block.kind == "row" for block in blocks]
    marks[7] = [copies[text] > 1 for text in texts]
    marks[8] = [text[:OPENING_CHARS] in openings for text in texts]
    marks[9] = [":" in text and _CLOCK.match(text) is not None for text in texts]
    marks[10] = _in_declared_body(page, texts)
    marks[:2] = np.minimum(1, marks[:2] / np.fromiter(map(len, texts), np.int64, len(texts)))
    marks[3:6] = np.log1p(np.minimum(marks[3:6], 8))
    return marks.T


def _in_declared_body(page: Page, texts: list[str]) -> list[int]:
    """0 for a short block, and for all if the page declares no body or only a lead."""
    bodies = [body for entry in page.json_ld if isinstance(body := entry.get("articleBody"), str)]
    body = max(bodies, key=len, default="")
    if len(body) < MIN_DECLARED_CHARS or len(body) * len(texts) > MAX_DECLARED_WORK:
        return [0] * len(texts)
    # Two samples, as one may hold a link or a character that the declared text writes in another way.
    return [0 if len(text) < 30 else 1 if text[:24] in body or text[-26:-2] in body else -1 for text in texts]


def _find_headline(page: Page, layout: Layout) -> tuple[int, bool]:
    title = page.tree.head.css_first("title") if page.tree.head else None
    declared = [*page.metas.get("og:title", [])[:1], title.text() if title else ""]
    titles = [_squeeze(text[: 2 * MAX_HEADLINE_CHARS]) for text in declared if text]
    wording = " ".join(text[: 2 * MAX_HEADLINE_CHARS] for text in declared)
    shortest = min(map(len, titles), default=MAX_HEADLINE_CHARS)
    best, best_score, titled = -1, 0.0, False
    for at, block in enumerate(layout.blocks):
        size = len(block.text)
        if size > MAX_HEADLINE_CHARS:
            continue
        is_h1 = is_heading = False
        if block.kind == "heading":
            box = layout.boxes[block.box]
            is_h1, is_heading = "h1" in (box.tag, layout.boxes[box.parent].tag), True
        elif size < 12 or block.text[:12] not in wording:
            continue
        if not is_h1 and 3 * size < shortest:
            continue
        key = _squeeze(block.text)
        agreement = max((_agreement(key, title) for title in titles), default=0.0)
        if is_h1 or agreement > 0.4:
            score = 2 * agreement + 0.9 * is_h1 + 0.4 * is_heading + min(len(key), 30) / 60
            score -= 0.3 * block.link_share + 0.5 * block.hidden
            if score > best_score:
                best, best_score, titled = at, score, agreement > 0.4
    return best, titled


def _agreement(key: str, title: str) -> float:
    if key and title and (key in title or title in key):
        return min(len(key), len(title)) / max(len(key), len(title))
    return 0.0


def _squeeze(text: str) -> str:
    if text.isascii():
        return text.lower().encode().translate(None, _ASCII_NOT_WORD).decode()
    return _NOT_WORD.sub("", text.lower())
