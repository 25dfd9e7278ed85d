"""Drops runs of text that are not the story: gallery captions, other stories' excerpts, and duplicates."""

import re
from itertools import pairwise

from parcferme.analyse.parse.body.asides import MAX_ASIDE_SHARE
from parcferme.analyse.parse.body.blocks import Block, Layout

MIN_SLIDES = 3
MAX_SLIDE_CHARS = 500
# With less text of its own than this, a page is its gallery or its excerpts.
MIN_OWN_CHARS = 400
MIN_EXCERPTS = 2
MAX_EXCERPT_CHARS = 600
# Blocks between an excerpt and its linked headline: a date, a byline, a section.
HEADLINE_REACH = 4
MIN_HEADLINE_CHARS = 15
# Paragraphs that open with this many like characters may be copies.
OPENING_CHARS = 50

_COUNTER = re.compile(r"(\d{1,3}) ?/ ?(\d{1,3})(?:\s|$)")
_CUT = re.compile(r"(?:…|\.\.\.)[\])]?(?:[^.!?।]{0,25})$")


def drop_inserts(layout: Layout, chosen: list[int]) -> list[int]:
    for find in (_captions, _excerpts, _closing_card, _recut_copies):
        if chosen and (inserts := find(layout, chosen)):
            for at in inserts:
                layout.blocks[at].probability = 0.0
            chosen = [at for at in chosen if at not in inserts]
    return chosen


def _captions(layout: Layout, chosen: list[int]) -> range:
    """Pictures counted "3/50", if the story goes on after them or far outweighs them."""
    blocks = layout.blocks
    counters = [
        (at, int(found[1]), found[2])
        for at in range(max(0, chosen[0] - 1), chosen[-1] + 1)
        if "/" in blocks[at].text[:5] and (found := _COUNTER.match(blocks[at].text))
    ]
    if len(counters) < MIN_SLIDES or any((b[1], b[2]) != (a[1] + 1, a[2]) for a, b in pairwise(counters)):
        return range(0)
    first, last = layout.entry_at(counters[0][0], counters[1][0]), layout.entry_at(counters[-1][0], counters[-2][0])
    slides = range(first.start, last.stop)
    # Slides without a box of their own do not show where the last one ends.
    if counters[1][0] >= first.stop + len(first) or sum(blocks[at].pictures for at in slides) < len(counters) / 2:
        return range(0)
    inside = _chars(blocks, [at for at in chosen if at in slides])
    own = _chars(blocks, chosen) - inside
    before = {layout.boxes[blocks[at].box].parent for at in chosen if at < slides.start}
    is_amid = any(layout.boxes[blocks[at].box].parent in before for at in chosen if at >= slides.stop)
    is_aside = is_amid or inside < MAX_ASIDE_SHARE * (own + inside)
    return slides if is_aside and own >= MIN_OWN_CHARS and inside <= MAX_SLIDE_CHARS * len(counters) else range(0)


def _excerpts(layout: Layout, chosen: list[int]) -> range:
    """The closing paragraphs, if each stands under a linked headline and is cut short."""
    blocks = layout.blocks
    start, count = len(blocks), 0
    for at in reversed(chosen):
        text = blocks[at].text
        if at >= start or (len(text) < 2 * MIN_HEADLINE_CHARS and not count):
            continue
        if len(text) > MAX_EXCERPT_CHARS or not _CUT.search(text[-40:]):
            break
        above = range(at - 1, max(-1, at - 1 - HEADLINE_REACH), -1)
        headline = next((each for each in above if _is_linked_headline(blocks[each])), None)
        if headline is None:
            break
        start, count = headline, count + 1
    if count < MIN_EXCERPTS or _chars(blocks, [at for at in chosen if at < start]) < MIN_OWN_CHARS:
        return range(0)
    return range(start, chosen[-1] + 1)


def _closing_card(layout: Layout, chosen: list[int]) -> range:
    """The last paragraph, if it stands between a linked headline and a second link to the same page."""
    blocks, last = layout.blocks, chosen[-1]
    if not 0 < last < len(blocks) - 1 or not _is_linked_headline(blocks[last - 1]):
        return range(0)
    above, below = ([link.attributes.get("href") for link in blocks[at].anchors] for at in (last - 1, last + 1))
    is_card = above and above == below and len(blocks[last].text) < MAX_ASIDE_SHARE * _chars(blocks, chosen)
    ends_a_list = sum(_is_linked_headline(blocks[at - 1]) for at in chosen if at) > 1
    return range(last - 1, last + 1) if is_card and not ends_a_list else range(0)


def _recut_copies(layout: Layout, chosen: list[int]) -> set[int]:
    """A paragraph's preview, cut at an ellipsis, and a copy that runs several paragraphs together."""
    texts = [layout.blocks[at].text for at in chosen]
    first_with: dict[str, int] = {}
    copies = set()
    for place, text in enumerate(texts):
        if len(text) < OPENING_CHARS or (other := first_with.setdefault(text[:OPENING_CHARS], place)) == place:
            continue
        short, long = sorted((other, place), key=lambda each: len(texts[each]))
        preview = texts[short].removesuffix("…").removesuffix("...")
        if (
            preview != texts[short]
            and texts[long].startswith(preview.rstrip())
            and not texts[long].endswith(("…", "..."))
        ):
            copies.add(chosen[short])
            first_with[text[:OPENING_CHARS]] = long
        elif _runs_together(texts, long, short):
            copies.add(chosen[long])
            first_with[text[:OPENING_CHARS]] = short
    return copies


def _runs_together(texts: list[str], whole: int, first: int) -> bool:
    end = 0
    for place in range(first, len(texts)):
        if place == whole or not texts[whole].startswith(texts[place], end):
            return False
        end += len(texts[place])
        if end == len(texts[whole]):
            return place > first
        end += texts[whole][end].isspace()
    return False


def _is_linked_headline(block: Block) -> bool:
    return block.link_share > 0.8 and (block.kind == "heading" or len(block.text) >= 2 * MIN_HEADLINE_CHARS)


def _chars(blocks: list[Block], places: list[int]) -> int:
    return sum(len(blocks[at].text) for at in places)
