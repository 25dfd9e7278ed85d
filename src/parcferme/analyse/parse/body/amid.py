"""Finds the parts of a story that look like the links around it: linked paragraphs, lists of links and embedded posts."""

import re
from itertools import pairwise

from parcferme.analyse.parse.body.asides import points_elsewhere
from parcferme.analyse.parse.body.blocks import Block, Layout
from parcferme.analyse.parse.body.cues import CUES, MAX_NAME_CHARS
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.looks import plain_names
from parcferme.analyse.parse.vocabulary import MARKUP

# For a quotation between two chosen blocks. Out of fold, it gains on news and loses on no set.
QUOTE_THRESHOLD = 0.25
# A longer run of blocks between two paragraphs is not searched.
MAX_GAP_BLOCKS = 60
MIN_SENTENCE_CHARS = 50
# A shorter line that ends in a colon is a label, such as "More stories:".
MIN_INTRODUCTION_CHARS = 25
# Links that are longer than this on average are headlines, not names.
MAX_NAME_LINK_CHARS = 32
MIN_POST_CHARS = 30

_FULL_STOP = re.compile(r"(?<!\.)[.।。۔][\"”’»]?$")
_POST_NAME = re.compile(MARKUP["names"]["post"])
_POST_ADDRESS = re.compile(r"/status(?:es)?/\d+|/profile/[^/]+/post/|/@[^/]+/(?:post/|note/|\d{6})|instagram\.com/p/")
_HANDLE = re.compile(r"@\w")
_ELSEWHERE = CUES["related"] | CUES["promotion"] | CUES["sharing"] | CUES["<aside>"] | CUES["<nav>"] | CUES["byline"]


def with_parts_amid(layout: Layout, features: Features, chosen: list[int]) -> list[int]:
    """Only blocks between the story's paragraphs, or right beside them, are added."""
    if not chosen:
        return chosen
    blocks, found = layout.blocks, set(chosen)
    amid = range(chosen[0], chosen[-1])
    found.update(at for at in amid if blocks[at].kind == "quote" and blocks[at].probability > QUOTE_THRESHOLD)
    make = features.kin[1]
    makes = set(make[chosen].tolist())
    if chosen[0] and make[chosen[0] - 1] == make[chosen[0]] and _is_linked_sentence(blocks[chosen[0] - 1]):
        found.add(chosen[0] - 1)
    for before, after in pairwise([*chosen, len(blocks)]):
        is_last = before == chosen[-1]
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
                found.update(_post(layout, entry) or _list_of_links(layout, features, entry, before))
            at = max(entry.stop, at + 1)
    return sorted(found)


def _is_linked_sentence(block: Block) -> bool:
    """A link to another story gives its headline, which has no full stop."""
    is_sentence = len(block.text) >= MIN_SENTENCE_CHARS and _FULL_STOP.search(block.text[-3:]) is not None
    return block.kind == "prose" and block.link_share > 0.5 and block.probability > 0 and is_sentence


def _introduces(block: Block) -> bool:
    ends_open = block.text.endswith((":", "：")) and len(block.text) >= MIN_INTRODUCTION_CHARS
    return ends_open and block.kind == "prose" and not points_elsewhere(block.text, 1)


def _list_of_links(layout: Layout, features: Features, entry: range, before: int) -> range:
    """A list that a sentence introduces, or one of names that stands among the paragraphs."""
    items = layout.blocks[entry.start : entry.stop]
    if entry.start != before + 1 or any(item.kind not in ("item", "row") or item.hidden for item in items):
        return range(0)
    if features.inherited[entry.start] & ~features.inherited[before] & _ELSEWHERE:
        return range(0)
    if _introduces(layout.blocks[before]):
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
    words = [at for at in shown if _is_post_text(blocks[at]) and _in_post(layout, blocks[at], entry)]
    # A notice that asks for consent before it loads the post has a switch or a button, and names nobody.
    has_switch = any(blocks[at].controls or blocks[at].node.tag in ("button", "label") for at in entry)
    is_signed = any(_HANDLE.search(blocks[at].text) or blocks[at].kind == "quote" for at in shown)
    if not words or (has_switch and not is_signed):
        return []
    signature = [at for at in shown if at not in words and _HANDLE.search(blocks[at].text)][:1]
    for at in (*words, *signature):
        blocks[at].kind = "quote"
    return [*words, *signature]


def _is_post_text(block: Block) -> bool:
    """Dates, counts and "View this post on Instagram" are short, or mostly digits."""
    is_worded = len(block.text) >= MIN_POST_CHARS and sum(map(str.isalpha, block.text)) > len(block.text) / 2
    return is_worded and block.kind != "heading"


def _in_post(layout: Layout, block: Block, entry: range) -> bool:
    box = layout.boxes[block.box]
    while box.start >= entry.start and box.end <= entry.stop and box is not layout.boxes[0]:
        if _POST_NAME.search(plain_names(f"{box.tag} {box.names[:MAX_NAME_CHARS]}")):
            return True
        box = layout.boxes[box.parent]
    nearby = layout.blocks[entry.start : entry.stop]
    links = (anchor.attributes.get("href") or "" for each in nearby for anchor in each.anchors)
    return any(_HANDLE.search(each.text) for each in nearby) and any(map(_POST_ADDRESS.search, links))
