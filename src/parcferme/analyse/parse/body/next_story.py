"""Finds the story that an endless-scroll page has put below the one that was asked for."""

import re

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.body.blocks import Layout
from parcferme.analyse.parse.body.cues import CUES, MAX_NAME_CHARS
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.vocabulary import MARKUP

# A box holds a story if it has this many characters of likely text.
STORY_CHARS = 200
# Blocks at a story's start in which its headline, byline and date stand.
HEAD_BLOCKS = 5
MAX_BYLINE_CHARS = 100
MAX_HEADINGS = 200

_NEXT_NAME = re.compile(MARKUP["names"]["next_story"], re.IGNORECASE)
_POST_NUMBER = re.compile(r"(?:^|\s)post-(\d+)(?!\S)")
_HEADLINE_TAGS = CUES["<h1>"] | CUES["<h2>"] | CUES["<h3>"]


def following_stories(layout: Layout, features: Features, likely: NDArray[np.float64]) -> NDArray[np.bool_]:
    """`likely` is each block's length if it looks like story, else 0."""
    page = features.outline
    told = np.flatnonzero(features.holds_headline & (features.by_box(likely) > STORY_CHARS))
    start = len(likely)
    if told.size:
        before = likely.cumsum() - likely[: page.headline + 1].sum()
        is_later = (before - likely > STORY_CHARS) & (before < before[-1])
        headings = np.flatnonzero((features.inherited & _HEADLINE_TAGS > 0) & is_later)[:MAX_HEADINGS].tolist()
        starts = (at for at in headings if _opens_a_story(layout, features, likely, told, at))
        start = min(_under_next_h1(features, told), _next_post(layout, features, likely, told), next(starts, start))
    return np.asarray(features.place >= start)


def _under_next_h1(features: Features, told: NDArray[np.intp]) -> int:
    """The start of the first later box that is like the story's and has an `<h1>`."""
    page = features.outline
    later = np.flatnonzero((features.inherited & CUES["<h1>"] > 0) & (features.place > page.headline))
    if later.size:
        story, twins = told[-1], page.signature == page.signature[told[-1]]
        if (articles := told[page.cues[told] & CUES["<article>"] > 0]).size:
            story, twins = articles[-1], page.cues & CUES["<article>"] > 0
        starts = page.start[features.nearest(twins)[page.box[later]]]
        if (starts := starts[starts >= page.end[story]]).size:
            return int(starts[0])
    return len(features.place)


def _next_post(layout: Layout, features: Features, likely: NDArray[np.float64], told: NDArray[np.intp]) -> int:
    """The start of the first later box with another post's number, which WordPress and its like give as `post-7816`."""
    boxes = layout.boxes
    for story in (boxes[at] for at in told[::-1] if at < len(boxes)):
        if (own := _POST_NUMBER.search(story.names)) and likely[story.end :].any():
            later = np.flatnonzero((features.outline.start >= story.end) & (features.by_box(likely) > 0))
            for box in (boxes[at] for at in later if at < len(boxes)):
                if (other := _POST_NUMBER.search(box.names)) and other[1] != own[1]:
                    return box.start
            break
    return len(likely)


def _opens_a_story(
    layout: Layout, features: Features, likely: NDArray[np.float64], told: NDArray[np.intp], at: int
) -> bool:
    """Whether a heading is outside the story's box, in one that repeats its markup or is named as the next story's."""
    page, boxes = features.outline, layout.boxes
    # The entries of a live blog also have headings and bylines.
    if features.inherited[at] & CUES["live"] or page.marks[max(0, at - 2) : at + 3, 9].any():
        return False
    is_major = not features.inherited[at] & CUES["<h3>"]
    if is_major and _repeats_head(layout, features, likely, at):
        return True
    story = boxes[told[-1]]
    if at < story.end:
        return False
    own = {(boxes[each].tag, *boxes[each].names.split()[:1]) for each in told if boxes[each].end <= at}
    home = boxes[layout.blocks[page.headline + int(likely[page.headline : story.end].argmax())].box]
    text_names = boxes[home.parent].names
    box = boxes[layout.blocks[at].box]
    while box.start >= max(story.end, at - HEAD_BLOCKS):
        if _NEXT_NAME.search(box.names[:MAX_NAME_CHARS]):
            return True
        if is_major and (box.tag, *box.names.split()[:1]) in own and likely[at : box.end].any():
            holders = {boxes[boxes[block.box].parent].names for block in layout.blocks[at : box.end][:20]}
            if box.tag == "article" and (text_names in holders or box.names == story.names):
                return True
        box = boxes[box.parent]
    return False


def _repeats_head(layout: Layout, features: Features, likely: NDArray[np.float64], at: int) -> bool:
    """Whether the heading has a byline or date below it with the markup of the story's own."""
    headline, signature = features.outline.headline, features.kin[2]

    def bylines_below(heading: int) -> set[int]:
        found = set()
        for each in range(heading + 1, min(heading + HEAD_BLOCKS, len(likely))):
            if likely[each] > MAX_BYLINE_CHARS or layout.blocks[each].kind == "heading":
                break
            if features.outline.cues[features.outline.box[each]] & CUES["byline"]:
                found.add(int(signature[each]))
        return found

    # A video or a card amid the story has a date too, but the story's own box goes on below it.
    holder, below = features.holders[0], at + int((likely[at + 1 :] > 0).argmax()) + 1
    goes_on = likely[:at][holder[:at] == holder[below]].any()
    return not goes_on and not bylines_below(at).isdisjoint(bylines_below(headline))
