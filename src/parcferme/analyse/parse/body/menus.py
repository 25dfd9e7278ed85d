"""Reads a menu as one block, in the parser's native code. That saves time, as menus hold many elements."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.vocabulary import MARKUP

MIN_LINKS = 3
# Of a list's characters. The rest are arrows, counts and the labels of submenus.
MIN_LINK_SHARE = 0.8

FRAME_TAGS = frozenset({"nav", "header", "footer", "aside"})
_FRAME_NAME = re.compile(MARKUP["names"]["frame"])


class Menu(NamedTuple):
    text: str
    anchors: list[LexborNode]


@lru_cache(maxsize=4096)
def names_a_frame(names: str) -> bool:
    return _FRAME_NAME.search(names) is not None


def read_nav(nav: LexborNode) -> Menu | None:
    """None if it holds more than a menu."""
    return None if nav.css_first("p, h1, script, style") else Menu(nav.text(separator=" ", strip=True), [])


def read_link_list(listing: LexborNode) -> Menu | None:
    """None if it holds more than links."""
    found = listing.css("a, p, h1, h2, h3, h4, script, style")
    labels = [node.text(separator=" ", strip=True) for node in found if node.tag == "a"]
    if len(labels) < max(MIN_LINKS, len(found)):
        return None
    text = listing.text(separator=" ", strip=True)
    return Menu(text, found) if _ink("".join(labels)) >= MIN_LINK_SHARE * _ink(text) else None


def _ink(text: str) -> int:
    return len(text) - text.count(" ")
