"""Texts that the page itself marks as standing beside the story. An extractor takes them when no story is there."""

import re
from collections import Counter
from functools import lru_cache

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.verdict.reporting import MAX_NOTICE_CHARS
from parcferme.analyse.parse.verdict.view import View, ancestors
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_MARGIN_SHARE = 0.7
MAX_NAME_CHARS = 200

_MARGINS = MARKUP["verdict"]["margins"]
_AT_ANY_LENGTH = ("a dialog", "a request for consent")
"""Under the other names, a long text is as often a story in a loosely named box."""
_KINDS = tuple(_MARGINS)
_NAMES = re.compile(rf"\b(?:{'|'.join(f'({names})' for names in _MARGINS.values())})\b")
# These tell what an element has, does or is filed under, and not what it is.
_INCIDENTAL = re.compile(r"^(?:js|tag|category)-|\b(?:has|with|no|and|above|below)-|[:\[]")
_WORD_GAP = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")


def margin_doubt(view: View) -> Problem | None:
    if not view.chosen:
        return None
    # What holds the headline too is the page's layout, whatever its name.
    layout = {node.mem_id for node in ancestors(view.headline.node)} if view.headline else set()
    middle = view.blocks[view.chosen[len(view.chosen) // 2]]
    if len(view.text) > MAX_NOTICE_CHARS and _margin_of(middle, layout) not in _AT_ANY_LENGTH:
        return None
    sizes: Counter[str] = Counter()
    unmarked = 0
    for at in view.chosen:
        block = view.blocks[at]
        if kind := _margin_of(block, layout):
            sizes[kind] += len(block.text)
        elif (unmarked := unmarked + len(block.text)) > (1 - MIN_MARGIN_SHARE) * len(view.text):
            return None
    if not sizes:
        return None
    observed = f"Of the text's {len(view.text):,} characters, {sizes.total():,} are marked as {' or '.join(sizes)}."
    return Problem(Reason.LOW_CONFIDENCE, [observed], ["The story may be missing from the page."])


def _margin_of(block: Block, layout: set[int]) -> str | None:
    for node in ancestors(block.node):
        if node.mem_id in layout or node.tag in ("body", "main"):
            break
        attributes = node.attributes
        names = " ".join([node.tag or "", *(attributes.get(key) or "" for key in ("role", "id", "class"))])
        if kind := next(filter(None, map(_margin_named, names[:MAX_NAME_CHARS].split())), None):
            return kind
    return "a heading" if block.kind == "heading" else None


@lru_cache(maxsize=4096)
def _margin_named(name: str) -> str | None:
    words = _WORD_GAP.sub("-", name).lower()
    found = _NAMES.search(words)
    return _KINDS[found.lastindex - 1] if found and found.lastindex and not _INCIDENTAL.search(words) else None
