"""Chooses the story's blocks from their probabilities.

Blocks are of one *make* if their element, its parent and its grandparent have the same tags and names.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.body.amid import with_parts_amid, without_headlines
from parcferme.analyse.parse.body.asides import (
    MAX_ASIDE_SHARE,
    drop_closing_notes,
    in_named_aside,
    marks_advertisement,
    points_elsewhere,
)
from parcferme.analyse.parse.body.blocks import Block, Layout
from parcferme.analyse.parse.body.cues import CUES
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.inserts import drop_inserts
from parcferme.analyse.parse.body.letters import Floats
from parcferme.analyse.parse.body.next_story import STORY_CHARS, following_stories
from parcferme.analyse.parse.body.threads import thread_in

# Cross-validated body F1 moves by less than 0.002 between 0.5 and 0.65.
THRESHOLD = 0.5
# For a paragraph of another make than the story's. Out of fold, higher values lose on wcxb.
STRANGER_THRESHOLD = 0.6
# With no likely block, the best are still returned, at a low confidence, if they reach this.
LAST_RESORT = 0.15
# A paragraph less likely than this is not kept for being of the story's make.
KIN_FLOOR = 0.05
# The model was trained on few stories with this many paragraphs of one make, so all of them are kept.
VAST_STORY_BLOCKS = 1000
MIN_DOUBLED_CHARS = 50
# Text that comes back more often than this is a refrain, not a copy for another screen size.
MAX_COPIES = 4
MAX_POINTER_CHARS = 250
MIN_PULL_QUOTE_CHARS = 30
# Each quote is sought in the whole story, so only the first few are: the work stays linear.
MAX_PULL_QUOTES = 20
# Blocks between the story's end and a text of another make, past which that text is dropped. At 3, wcxb loses.
MAX_TAIL_GAP = 6

_FIGURE_KINDS = CUES["<figure>"] | CUES["<table>"] | CUES["<blockquote>"] | CUES["<pre>"]


def choose(layout: Layout, features: Features, probability: Floats) -> list[int]:
    """The indexes of the story's blocks. Sets `probability` and `chosen` on every block."""
    blocks = layout.blocks
    probability = _level_lists(layout, features, _join_parts(features, probability))
    probability[_intruders(layout, features, probability)] = 0
    for block, value in zip(blocks, probability.tolist(), strict=True):
        block.probability = value
    threshold = max(LAST_RESORT, min(THRESHOLD, 0.7 * probability.max()))
    likely = with_parts_amid(layout, features, np.flatnonzero(probability > threshold).tolist())
    chosen = without_headlines(layout, _drop_stray_lines(blocks, likely, features.outline.headline))
    chosen = _drop_stranded_tail(chosen, features)
    chosen = drop_closing_notes(layout, _drop_pull_quotes(blocks, drop_inserts(layout, chosen)))
    for at in set(likely).difference(chosen):
        blocks[at].probability = 0.0
    chosen = _mend_headings(blocks, chosen, features)
    for at in chosen:
        blocks[at].chosen = True
    return chosen


def _join_parts(features: Features, probability: Floats) -> Floats:
    """For a story split over several boxes, raise the probability of doubtful paragraphs of the story's make."""
    page, holder, make = features.outline, features.holders[0], features.kin[1]
    mass = features.length * probability
    main = np.bincount(make, mass).argmax()
    alike = (make == main) & (features.links < 0.3)
    if np.count_nonzero(alike) < VAST_STORY_BLOCKS:
        alike &= (probability > KIN_FLOOR) & (page.letters.ending == 1) & (holder != np.bincount(holder, mass).argmax())
        if not np.count_nonzero(alike):
            return probability
        alike &= (np.diff(page.name_starts, append=len(page.names)) > 1)[page.parent[page.box]]
    level = mass[make == main].sum() / features.length[make == main].sum()
    return np.where(alike, np.maximum(probability, 0.8 * level), probability).astype(np.float32)


def _level_lists(layout: Layout, features: Features, probability: Floats) -> Floats:
    """A table or a list is kept or left whole."""
    holder = features.holders[0]
    member = np.array([block.kind in ("row", "item") for block in layout.blocks])
    if not np.count_nonzero(probability[member] > LAST_RESORT):
        return probability
    member[member] = [layout.boxes[at].tag in ("ul", "ol", "tbody", "table") for at in holder[member].tolist()]
    weight = features.length * member
    mean = np.bincount(holder, weight * probability)[holder] / (np.bincount(holder, weight)[holder] + 1e-6)
    return np.where(member, mean, probability).astype(np.float32)


def _intruders(layout: Layout, features: Features, probability: Floats) -> NDArray[np.bool_]:
    page = features.outline
    out = features.inherited & CUES["<figcaption>"] > 0
    out |= (features.inherited & _FIGURE_KINDS == CUES["<figure>"]) & (page.marks[:, 4] > 0)
    out |= features.place == page.headline
    thread = thread_in(layout, page.headline)
    out[thread.start : thread.stop] = True
    likely = features.length * (probability > THRESHOLD)
    comments = features.inherited & CUES["comments"] > 0
    following = following_stories(layout, features, likely)
    for suspects in (page.marks[:, 2] > 0, _in_dialog(layout, features), comments, following):
        if np.count_nonzero(suspects) and likely @ ~(out | suspects) > max(STORY_CHARS, 0.25 * (likely @ suspects)):
            out |= suspects
    likely[out] = 0
    out |= in_named_aside(layout, features, likely) | _doubtful_strangers(layout, features, probability, likely)
    return out


def _doubtful_strangers(
    layout: Layout, features: Features, probability: Floats, likely: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Paragraphs of another make, after the story's start, whose probability is under STRANGER_THRESHOLD."""
    strange = (likely > 0) & (probability < STRANGER_THRESHOLD)
    if not np.count_nonzero(strange):
        return strange
    make = features.kin[1]
    usual = (make == np.bincount(make, likely).argmax()) & (probability > STRANGER_THRESHOLD) & (likely > 0)
    strange &= (make != make[usual.argmax()]) & (features.place > usual.argmax()) & (likely @ usual > STORY_CHARS)
    # A line that only opens with a named span shares its box with the story's paragraphs.
    blocks, home = layout.blocks, layout.blocks[usual.argmax()].box
    places = np.flatnonzero(strange).tolist()
    strange[places] = [blocks[at].kind == "prose" and blocks[at].box != home for at in places]
    return np.asarray(strange & (likely[strange].sum() < MAX_ASIDE_SHARE * likely.sum()))


def _in_dialog(layout: Layout, features: Features) -> NDArray[np.bool_]:
    inside = np.zeros(len(layout.blocks), np.bool_)
    for at in (features.outline.cues[: len(layout.boxes)] & CUES["dialog"]).nonzero()[0].tolist():
        box = layout.boxes[at]
        if not features.holds_headline[at] and (box.tag == "dialog" or "dialog" in box.node.attrs.sget("role")):
            inside[box.start : box.end] = True
    return inside


def _drop_stray_lines(blocks: list[Block], chosen: list[int], headline: int) -> list[int]:
    """Drop pointers to other stories, advertisement labels and duplicates."""
    copies = Counter([blocks[at].text for at in chosen])
    title = blocks[headline].text if headline >= 0 else None
    seen, kept = set(), []
    for at in chosen:
        block = blocks[at]
        if "\n" in block.text and block.kind != "code":
            lines = [line for line in block.text.split("\n") if not _is_stray(line, 0)]
            block.text = "\n".join(lines) or block.text
        text = block.text
        doubled = text in seen and len(text) >= MIN_DOUBLED_CHARS and copies[text] <= MAX_COPIES
        link_share = block.link_share if block.link_chars else 0
        if not ((doubled and block.kind not in ("row", "code")) or text == title or _is_stray(text, link_share)):
            kept.append(at)
            seen.add(text)
    return kept


def _drop_stranded_tail(chosen: list[int], features: Features) -> list[int]:
    """Drop a little text that stands in boxes of its own, far below the last paragraph of the story's make."""
    if all(after - before <= MAX_TAIL_GAP for before, after in pairwise(chosen)):
        return chosen
    make, holder, length = features.kin[1][chosen], features.holders[0][chosen], features.length[chosen]
    end = int(np.flatnonzero(make == np.bincount(make).argmax())[-1]) + 1
    if end == len(chosen) or chosen[end] - chosen[end - 1] <= MAX_TAIL_GAP:
        return chosen
    if length[end:].sum() >= MAX_ASIDE_SHARE * length.sum() or np.isin(holder[end:], holder[:end]).any():
        return chosen
    return chosen[:end]


def _drop_pull_quotes(blocks: list[Block], chosen: list[int]) -> list[int]:
    quotes = [at for at in chosen if blocks[at].kind == "quote"][:MAX_PULL_QUOTES]
    if not quotes:
        return chosen
    prose = " ".join([blocks[at].text for at in chosen if blocks[at].kind == "prose"]).lower()
    words = {at: blocks[at].text.lower().strip("\"'“”„‘’«».,।… ") for at in quotes}
    repeated = {at for at in quotes if len(words[at]) >= MIN_PULL_QUOTE_CHARS and words[at] in prose}
    return [at for at in chosen if at not in repeated]


def _is_stray(text: str, link_share: float) -> bool:
    return len(text) < MAX_POINTER_CHARS and (marks_advertisement(text) or points_elsewhere(text, link_share))


def _mend_headings(blocks: list[Block], chosen: list[int], features: Features) -> list[int]:
    """Add a subheading that stands above a chosen block, and drop one that has no text under it."""
    mended: list[int] = []
    holder = features.holders[0]
    for at in chosen:
        if mended and mended[-1] < at - 1 and at - 1 != features.outline.headline:
            above = blocks[at - 1]
            plain = above.kind == "heading" and not above.link_chars and above.probability > 0
            if plain and holder[at - 1] == holder[at] and not _is_stray(above.text, 0):
                mended.append(at - 1)
        mended.append(at)
    while len(mended) > 1 and blocks[mended[-1]].kind == "heading" and len(blocks[mended[-1]].text) < MIN_DOUBLED_CHARS:
        mended.pop()
    return mended
