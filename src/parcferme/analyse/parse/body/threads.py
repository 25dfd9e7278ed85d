"""Finds readers' comments by their heading or their reply links. A thread can be far longer than its story."""

import re
from functools import cache

from parcferme.analyse.parse.body.blocks import Layout
from parcferme.analyse.parse.vocabulary import any_of
from parcferme.analyse.text.language import in_any_language

MIN_REPLIES = 3
MAX_LABEL_CHARS = 30
# Only the first few counts are tried: the work stays linear.
MAX_HEADINGS = 3
# A heading, a name, a time and a paragraph or two. A box with more before its first reply link may hold the story too.
MAX_FIRST_COMMENT_BLOCKS = 6


@cache
def _counted_heading() -> re.Pattern[str]:
    comments = any_of(in_any_language("boilerplate", "comment_headings"))
    return re.compile(rf"\d+ {comments}|{comments} ?\(\d+\)", re.IGNORECASE)


def thread_in(layout: Layout, headline: int) -> range:
    """The blocks of a box of comments that stands after the headline."""
    if headline < 0:
        return range(0)
    blocks = layout.blocks
    labels = [at for at in range(headline + 1, len(blocks)) if len(blocks[at].text) <= MAX_LABEL_CHARS]
    headings = [at for at in labels if blocks[at].kind == "heading" and _counted_heading().fullmatch(blocks[at].text)]
    for at in headings[:MAX_HEADINGS]:
        if (thread := _box_around(layout, at, at + 1)).start == at and _has_entries(layout, thread):
            return thread
    reply_labels = set(in_any_language("boilerplate", "reply_labels"))
    replies = [at for at in labels if blocks[at].text.lower() in reply_labels]
    if len(replies) < MIN_REPLIES:
        return range(0)
    # Without a box of its own, a thread runs from its first comment's box to its last's.
    unboxed = range(layout.entry_at(replies[0], replies[1]).start, layout.entry_at(replies[-1], replies[-2]).stop)
    for thread in (_box_around(layout, replies[0], replies[-1]), unboxed):
        if thread.start > max(headline, replies[0] - MAX_FIRST_COMMENT_BLOCKS - 1) and _has_entries(layout, thread):
            return thread
    return range(0)


def _box_around(layout: Layout, first: int, last: int) -> range:
    box = layout.boxes[layout.blocks[first].box]
    while box.end <= last and box is not layout.boxes[0]:
        box = layout.boxes[box.parent]
    return range(box.start, box.end)


def _has_entries(layout: Layout, thread: range) -> bool:
    """Whether the paragraphs have separate boxes, as comments do. A story's paragraphs share one box."""
    long = [block for block in layout.blocks[thread.start : thread.stop] if len(block.text) > MAX_LABEL_CHARS]
    holders = {layout.boxes[block.box].parent for block in long}
    return len(holders) >= max(MIN_REPLIES, len(long) / MIN_REPLIES)
