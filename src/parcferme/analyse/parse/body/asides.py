"""Finds text within the story's column that is not the story: named boxes, pointers and closing notes."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.body.blocks import Block, Layout
from parcferme.analyse.parse.body.cues import MAX_NAME_CHARS
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.verdict.wording import search
from parcferme.analyse.parse.vocabulary import MARKUP, any_of
from parcferme.analyse.text.language import in_any_language
from parcferme.analyse.text.quotations import unquoted
from parcferme.analyse.text.tokens import fold_case, folded_words

# Past this share of the likely text, what looks like an aside may be the story, as in a gallery or a brief.
MAX_ASIDE_SHARE = 0.3
MAX_NOTES = 3
MAX_NOTE_CHARS = 400
MAX_APPEAL_CHARS = 1_000
# A closing line with a link needs this probability. Out of fold, it does better than 0.7 on zyte and trafilatura.
LINKED_NOTE_THRESHOLD = 0.85

_ASIDE_NAME = re.compile(MARKUP["names"]["aside"])
_ARROWS = (">>", "»»", "👉")


@cache
def _phrases(name: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(before + any_of(map(fold_case, in_any_language("boilerplate", name))) + after)


def points_elsewhere(text: str, link_share: float) -> bool:
    """Whether a line is "Read also: ..." or the like. Without a colon or a similar mark, it must be mostly a link."""
    if link_share > 0 and text.startswith(_ARROWS):
        return True
    pointer = _phrases("pointers", r"\W{0,4}", r"(?:\s?(?P<mark>[:：|>»›→–—]|-(?![a-z])|\W{0,3}$)|\s)")
    found = pointer.match(fold_case(text[:48]))
    return found is not None and (found["mark"] is not None or link_share > 0.5)


def marks_advertisement(text: str) -> bool:
    return len(text) < 48 and text.lower().strip(" -–—:.[]()") in in_any_language("boilerplate", "advertisement_labels")


def in_named_aside(layout: Layout, features: Features, likely: NDArray[np.float64]) -> NDArray[np.bool_]:
    """`likely` is each block's length if it looks like story, else 0."""
    mass, limit = features.by_box(likely), MAX_ASIDE_SHARE * likely.sum()
    minor = ((mass > 0) & (mass < limit) & ~features.holds_headline)[: len(layout.boxes)]
    boxes = [layout.boxes[at] for at in minor.nonzero()[0].tolist()]
    named = {names for names in {box.names for box in boxes} if _ASIDE_NAME.search(names[:MAX_NAME_CHARS].lower())}
    inside = np.zeros(len(likely), np.bool_)
    for box in boxes:
        if box.names in named:
            inside[box.start : box.end] = True
    return inside if likely @ inside < 2 * limit else np.zeros_like(inside)


def drop_closing_notes(layout: Layout, chosen: list[int]) -> list[int]:
    """Credits, and appeals to follow, subscribe or give, among the last lines."""
    blocks = layout.blocks
    allowance = MAX_ASIDE_SHARE * sum(len(blocks[at].text) for at in chosen)
    kept = chosen[:-MAX_NOTES]
    homes = {layout.boxes[blocks[at].box].parent for at in kept}
    for at in chosen[-MAX_NOTES:]:
        block = blocks[at]
        is_apart = bool(homes) and layout.boxes[block.box].parent not in homes
        if len(block.text) < allowance and (_is_note(block) or _is_appeal(block, is_apart=is_apart)):
            allowance -= len(block.text)
        else:
            kept.append(at)
    for _ in range(MAX_NOTES):
        last = blocks[kept[-1]] if len(kept) > 2 * MAX_NOTES else None
        if last and last.link_chars and last.probability < LINKED_NOTE_THRESHOLD and len(last.text) < allowance:
            allowance -= len(last.text)
            kept.pop()
    return kept


def _is_note(block: Block) -> bool:
    """A line that quotes or reports somebody is part of the story, whatever it says."""
    if block.kind not in ("prose", "heading") or len(block.text) >= MAX_NOTE_CHARS:
        return False
    text = fold_case(block.text)
    if not (_phrases("note_openings", r"\W{0,4}").match(text) or _phrases("note_phrases").search(text)):
        return False
    words = set(folded_words(text)).difference(in_any_language("boilerplate", "credit_verbs"))
    return unquoted(text) == text and words.isdisjoint(in_any_language("speech", "speech"))


def _is_appeal(block: Block, *, is_apart: bool) -> bool:
    """Whether it asks the reader to subscribe, comment or donate, and has a link or a box of its own."""
    if block.kind not in ("prose", "item") or not (is_apart or block.link_chars):
        return False
    if len(block.text) >= (MAX_APPEAL_CHARS if is_apart else MAX_NOTE_CHARS):
        return False
    return bool(_phrases("appeals").search(fold_case(block.text)) and search("reader", unquoted(block.text)))
