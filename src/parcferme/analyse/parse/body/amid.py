"""Tells the story's own linked paragraphs, lists of links and embedded posts from the links to other stories."""

import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

from parcferme.analyse.parse.body.asides import MAX_ASIDE_SHARE, points_elsewhere
from parcferme.analyse.parse.body.blocks import Block, Layout
from parcferme.analyse.parse.body.cues import CUES, MAX_NAME_CHARS
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.looks import plain_names
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.formats.addresses import host_of

# For a quotation between two chosen blocks. Out of fold, it gains on news and loses on no set.
QUOTE_THRESHOLD = 0.25
# A longer run of blocks between two paragraphs is not searched.
MAX_GAP_BLOCKS = 60
MIN_SENTENCE_CHARS = 50
# A shorter line that ends in a colon is a label, such as "More stories:".
MIN_INTRODUCTION_CHARS = 25
# Links that are longer than this on average are headlines, not names.
MAX_NAME_LINK_CHARS = 32
MIN_HEADLINE_CHARS = 40
MAX_HEADLINE_CHARS = 150
# "View this post on Instagram" is shorter.
MIN_POST_CHARS = 30

_FULL_STOP = re.compile(r"(?<!\.)[.।。۔][\"”’»]?$")
_POST_NAME = re.compile(MARKUP["names"]["post"])
_POST_ADDRESS = re.compile(r"/status(?:es)?/\d+|/profile/[^/]+/post/|/@[^/]+/(?:post/|note/|\d{6})|instagram\.com/p/")
_POST_TOOLS = re.compile(
    r"(?:[\d.,]++[KM]? ?(?:likes?|re(?:tweets?|posts?|pl(?:y|ies))|views)? ?)+|view .{,20} on \w+", re.I
)
_HANDLE = re.compile(r"@\w")
_ELSEWHERE = CUES["related"] | CUES["promotion"] | CUES["sharing"] | CUES["<aside>"] | CUES["<nav>"] | CUES["byline"]


def with_parts_amid(layout: Layout, features: Features, chosen: list[int]) -> list[int]:
    """Only blocks between the story's paragraphs, or right beside them, are added."""
    if not chosen:
        return chosen
    blocks, found = layout.blocks, set(chosen)
    amid = range(chosen[0], chosen[-1])
    found.update(at for at in amid if blocks[at].kind == "quote" and blocks[at].probability > QUOTE_THRESHOLD)
    if (
        chosen[0]
        and _is_linked_sentence(blocks[chosen[0] - 1])
        and features.kin[1, chosen[0] - 1] == features.kin[1, chosen[0]]
    ):
        found.add(chosen[0] - 1)
    make, places = features.kin[1], np.array(chosen)
    own_makes, holders = make[places], features.holders[0, places]
    makes, main = set(own_makes.tolist()), np.bincount(own_makes, features.length[places]).argmax()
    homes = set(holders[own_makes == main].tolist())
    paragraphs = [at for at, home in zip(chosen, holders.tolist(), strict=True) if home in homes]
    for before, after in pairwise([*paragraphs, len(blocks)]):
        is_last = after == len(blocks)
        if after == before + 1 or (after - before > MAX_GAP_BLOCKS and not is_last):
            continue
        # Past the story's end, only what its last paragraph introduces is part of it.
        if not is_last:
            gap = range(before + 1, after)
            found.update(at for at in gap if make[at] in makes and _is_linked_sentence(blocks[at]))
        at = before + 1
        while at < after and (not is_last or (at == before + 1 and _introduces(blocks[before]))):
            entry = layout.entry_at(at, before)
            if entry.stop <= after and len(entry) <= MAX_GAP_BLOCKS:
                if post := _post(layout, entry):
                    found.difference_update(at for at in entry if _POST_TOOLS.fullmatch(blocks[at].text))
                found.update(post or _list_of_links(layout, features, entry, before))
            at = max(entry.stop, at + 1)
    return sorted(found)


def without_headlines(layout: Layout, chosen: list[int]) -> list[int]:
    """Drop paragraphs and lists that are only links with other stories' headlines, and the label above such a list."""
    blocks, dropped = layout.blocks, set()
    for at in chosen:
        if not _is_linked_headline(layout, at):
            continue
        if blocks[at].kind == "prose":
            dropped.add(at)
        elif at and at not in dropped:
            listing = layout.boxes[layout.boxes[blocks[at].box].parent]
            items, above = range(listing.start, listing.end), blocks[at - 1]
            if at == listing.start and not _introduces(above) and all(_is_linked_headline(layout, i) for i in items):
                dropped.update(items)
                if len(above.text) < MIN_INTRODUCTION_CHARS and not _FULL_STOP.search(above.text):
                    dropped.add(at - 1)
    if not dropped:
        return chosen
    is_minor = sum(len(blocks[at].text) for at in dropped) < MAX_ASIDE_SHARE * sum(
        len(blocks[at].text) for at in chosen
    )
    return [at for at in chosen if at not in dropped] if is_minor or len(chosen) - len(dropped) > 2 else chosen


def _is_linked_headline(layout: Layout, at: int) -> bool:
    """A link to another site is rather a source that the story cites."""
    block = layout.blocks[at]
    if block.link_chars < MIN_HEADLINE_CHARS or block.link_share < 0.95 or block.kind not in ("prose", "item"):
        return False
    if len(block.anchors) != 1 or len(block.text) >= MAX_HEADLINE_CHARS or _FULL_STOP.search(block.text[-3:]):
        return False
    host = host_of(block.anchors[0].attributes.get("href") or "")
    return not host or host == host_of(layout.url or "")


def _is_linked_sentence(block: Block) -> bool:
    """A link to another story gives its headline, which has no full stop."""
    is_sentence = len(block.text) >= MIN_SENTENCE_CHARS and _FULL_STOP.search(block.text[-3:]) is not None
    return block.kind == "prose" and block.link_share > 0.5 and block.probability > 0 and is_sentence


def _introduces(block: Block) -> bool:
    ends_open = block.text.endswith((":", "：")) and len(block.text) >= MIN_INTRODUCTION_CHARS
    return ends_open and block.kind == "prose" and not points_elsewhere(block.text, 1)


def _list_of_links(layout: Layout, features: Features, entry: range, before: int) -> range:
    """A list that a sentence introduces, or a table or a list of names that stands among the paragraphs."""
    items = layout.blocks[entry.start : entry.stop]
    if entry.start != before + 1 or any(item.kind not in ("item", "row") or item.hidden for item in items):
        return range(0)
    if features.inherited[entry.start] & ~features.inherited[before] & _ELSEWHERE:
        return range(0)
    is_table = sum(item.kind == "row" and item.link_share < 0.5 for item in items) > 2
    if is_table or _introduces(layout.blocks[before]):
        return entry
    listing = layout.boxes[layout.boxes[items[0].box].parent]
    is_sibling = listing.parent == layout.boxes[layout.blocks[before].box].parent and not listing.names
    are_names = len(items) > 2 and sum(len(item.text) for item in items) <= MAX_NAME_LINK_CHARS * len(items)
    links = [anchor.attributes.get("href") or "#" for item in items for anchor in item.anchors]
    leads_away = len(links) >= len(items) and not any("#" in link for link in links)
    return entry if is_sibling and are_names and leads_away else range(0)


def _post(layout: Layout, entry: range) -> list[int]:
    """The words of an embedded post and the line that names its writer, without its counts and buttons."""
    blocks = layout.blocks
    shown = [at for at in entry if not blocks[at].hidden and blocks[at].node.tag != "figcaption"]
    words = [at for at in shown if len(blocks[at].text) >= MIN_POST_CHARS]
    is_post = bool(words) and _links_to_post(blocks[entry.start : entry.stop])
    words = [at for at in words if (is_post or _in_post(layout, blocks[at], entry)) and _is_post_text(blocks[at])]
    if not words:
        return []
    # A notice that asks for consent before it loads the post has a switch or a button, and names nobody.
    has_switch = any(blocks[at].controls or blocks[at].node.tag in ("button", "label") for at in entry)
    is_signed = any(_HANDLE.search(blocks[at].text) or blocks[at].kind == "quote" for at in shown)
    if has_switch and not is_signed:
        return []
    signature = [at for at in shown if at not in words and _HANDLE.search(blocks[at].text)][:1]
    for at in (*words, *signature):
        blocks[at].kind = "quote"
    return [*words, *signature]


def _is_post_text(block: Block) -> bool:
    """Dates and counts are mostly digits."""
    return block.kind != "heading" and sum(map(str.isalpha, block.text)) > len(block.text) / 2


def _in_post(layout: Layout, block: Block, entry: range) -> bool:
    box = layout.boxes[block.box]
    while box.start >= entry.start and box.end <= entry.stop and box is not layout.boxes[0]:
        if _names_a_post(box.tag, box.names[:MAX_NAME_CHARS]):
            return True
        box = layout.boxes[box.parent]
    return False


@lru_cache(maxsize=1024)
def _names_a_post(tag: str, names: str) -> bool:
    return _POST_NAME.search(plain_names(f"{tag} {names}")) is not None


def _links_to_post(blocks: list[Block]) -> bool:
    links = (anchor.attributes.get("href") or "" for block in blocks for anchor in block.anchors)
    return any(_HANDLE.search(block.text) for block in blocks) and any(map(_POST_ADDRESS.search, links))
