"""Tells a pop-up within a sentence from the term that opens it. Sites give both the same names, such as `tooltip`."""

import re

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.looks import Look, look_of_names, plain_names
from parcferme.analyse.parse.vocabulary import MARKUP

# A term is a few words, and what explains it is a phrase or more.
MAX_TERM_CHARS = 60
MIN_POP_UP_CHARS = 25
# Spaces and icons between a term and its pop-up.
MAX_EMPTY_SIBLINGS = 4

_SPACED_WORD_END = re.compile(r"[0-9A-Za-z\xc0-\u0dff][.,;!?।]?\Z")
_CONTENT_NAME = re.compile(MARKUP["names"]["pop_up_content"])
_TERM_NAME = re.compile(MARKUP["names"]["pop_up_term"])


def is_pop_up(node: LexborNode, names: str) -> bool:
    """For an element that is named like a pop-up, or whose parent is."""
    names, parent = plain_names(names), node.parent
    if parent is None or node.tag in ("a", "b", "strong", "i", "em") or _TERM_NAME.search(names):
        return False
    is_named, in_named = (look_of_names(each) is Look.POP_UP for each in (names, _classes(parent)))
    is_long = len(node.text(strip=True)) >= MIN_POP_UP_CHARS
    before, is_spaced = node.prev, False
    for _ in range(MAX_EMPTY_SIBLINGS):
        if before is None or before.text().strip():
            break
        is_spaced = is_spaced or before.is_text_node
        before = before.prev
    if _CONTENT_NAME.search(names) and (before is not None or (is_long and node.next is not None)):
        return is_long or in_named or _follows_term(before, parent, is_spaced=False)
    if before is None or (before.is_element_node and _classes(before) == _classes(node) != ""):
        return False
    if in_named and parent.tag not in ("p", "div", "li", "td"):
        return len(before.text().strip()) <= MAX_TERM_CHARS and (is_named or is_long)
    # A term would have a space before it, unless its script has none.
    is_glued = not is_spaced and before.is_text_node and _SPACED_WORD_END.search(before.text()[-2:]) is not None
    return is_named and is_long and (is_glued or _follows_term(before, parent, is_spaced=is_spaced))


def _follows_term(before: LexborNode | None, parent: LexborNode, *, is_spaced: bool) -> bool:
    """Whether the element is set right against a short element, or against the few words that open its parent."""
    if before is None or is_spaced or len(text := before.text()) > MAX_TERM_CHARS or not text[-1:].strip():
        return False
    return before.is_element_node or (before.prev is None and parent.tag in ("a", "span", "abbr", "dfn", "button"))


def _classes(node: LexborNode) -> str:
    return node.attributes.get("class") or ""
