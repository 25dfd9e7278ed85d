"""Reads a part of a page as lines of text with their markup, skipping what belongs to other stories."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.page import ancestry
from parcferme.analyse.parse.vocabulary import MARKUP

MAX_DEPTH = 60
MAX_NODES = 500
"""The most nodes that one reader visits, which bounds its time on any page."""
LINES_INTO_STORY = 10
"""A story may begin at its standfirst, above the byline, a note on the author and the dateline."""
MAX_LINE_CHARS = 200
"""A longer line is prose, not a byline or a dateline, and the rest of it is not read."""
MAX_MARK_CHARS = 300
MAX_TEASER_NODES = 8
MIN_TEASER_WORDS = 4

_UNSEEN = frozenset(MARKUP["tags"]["unread"])
_INLINE = frozenset(MARKUP["tags"]["inline"])
_ELSEWHERE = re.compile(MARKUP["names"]["elsewhere"])
_STAMP_ATTRIBUTES = ("datetime", "content", "value", "title")
_ABOUT_THE_STORY = re.compile(MARKUP["names"]["about_story"])


class Piece(NamedTuple):
    """A run of text, or a machine-readable date."""

    text: str
    marks: tuple[str, ...]
    """For each enclosing element, outermost first: its tag, class, id, role in microdata or RDFa, and kind of link."""

    def marked(self, pattern: re.Pattern[str], levels: int) -> bool:
        return bool(pattern.search(" ".join(self.marks[-levels:])))


class Line(NamedTuple):
    text: str
    pieces: list[Piece]
    stamps: list[Piece]
    in_story: bool


class LineReader:
    def __init__(self, first: LexborNode | None, max_lines: int, last: LexborNode | None = None) -> None:
        self.lines: list[Line] = []
        self.reached_story = False
        self._first = first.mem_id if first else None
        self._holders = {node.mem_id for end in (first, last) for node in ancestry(end)}
        self._max_lines = max_lines
        self._nodes_left = MAX_NODES
        self._pieces: list[Piece] = []
        self._stamps: list[Piece] = []
        self._chars = 0

    def read(self, nodes: Iterable[LexborNode]) -> list[Line]:
        self._visit(nodes, ())
        self._end_line()
        return self.lines

    def _visit(self, nodes: Iterable[LexborNode], marks: tuple[str, ...]) -> None:
        for node in nodes:
            self._nodes_left -= 1
            if self._nodes_left < 0 or len(self.lines) >= self._max_lines:
                return
            tag = node.tag
            if node.mem_id == self._first:
                self._end_line()
                self.reached_story = True
                self._max_lines = len(self.lines) + LINES_INTO_STORY
            if self._chars > MAX_LINE_CHARS and (tag == "-text" or tag in _INLINE):
                continue
            if tag == "-text":
                raw = node.text_content
                if raw and not raw.isspace() and (text := clean(raw)):
                    self._pieces.append(Piece(text, marks))
                    self._chars += len(text)
            elif tag == "br":
                self._end_line()
            elif tag not in _UNSEEN and len(marks) < MAX_DEPTH and node.is_element_node:
                self._element(node, tag, marks)

    def _element(self, node: LexborNode, tag: str | None, outer: tuple[str, ...]) -> None:
        own, is_holder = marks_of(node), node.mem_id in self._holders
        if not is_holder and self._is_elsewhere(node, tag, own):
            return
        # The classes of a wrapper around the whole story say nothing of any one line.
        marks = (*outer, "" if is_holder and node.mem_id != self._first else own)
        block = tag not in _INLINE
        if block:
            self._end_line()
        if tag in ("time", "abbr") or "date" in own:
            attributes = node.attributes
            if stamp := next(filter(None, map(attributes.get, _STAMP_ATTRIBUTES)), None):
                self._stamps.append(Piece(stamp, marks))
        self._visit(node.iter(include_text=True), marks)
        if block:
            self._end_line()

    def _is_elsewhere(self, node: LexborNode, tag: str | None, marks: str) -> bool:
        if tag == "aside" or _is_marked_elsewhere(marks):
            # Some layouts set the byline in a side column.
            return self.reached_story or "comment" in marks or not _ABOUT_THE_STORY.search(marks)
        may_be_card = tag in ("li", "article") or (self.reached_story and tag in ("div", "section"))
        return may_be_card and _is_teaser(node)

    def _end_line(self) -> None:
        if self._pieces or self._stamps:
            text = " ".join([piece.text for piece in self._pieces])
            self.lines.append(Line(text, self._pieces, self._stamps, self.reached_story))
            self._pieces, self._stamps, self._chars = [], [], 0


def is_apart(node: LexborNode) -> bool:
    """Whether the element belongs to the site's frame or to another story."""
    if node.tag in ("header", "footer"):
        return node.parent is not None and node.parent.tag == "body"
    if node.tag in _UNSEEN or node.tag in ("aside", "article") or _is_marked_elsewhere(marks_of(node)):
        return True
    return node.tag not in _INLINE and _is_teaser(node)


@lru_cache(maxsize=1024)
def _is_marked_elsewhere(marks: str) -> bool:
    return bool(_ELSEWHERE.search(marks))


def _is_teaser(node: LexborNode) -> bool:
    """An item or card that leads with a link as long as a headline: its date and byline are another story's."""
    for link in islice(node.traverse(), MAX_TEASER_NODES):
        if link.tag == "a":
            words = link.text().split()
            if len(words) < MIN_TEASER_WORDS or any(word[-4:].isdigit() for word in words[-3:]):
                return False
            return not _ABOUT_THE_STORY.search(marks_of(link))
    return False


def marks_of(node: LexborNode) -> str:
    if not node.is_element_node:
        return ""
    if not (attributes := node.attributes):
        return f"<{node.tag}> "
    get = attributes.get
    marks = f"<{node.tag}> {get('class') or ''} {get('id') or ''} {get('rel') or ''}"
    role = f"{get('itemprop') or get('property') or ''} {get('data-testid') or ''}"
    marks = f"{marks[:MAX_MARK_CHARS]} {role[:MAX_MARK_CHARS]}".lower()
    href = get("href")
    return f"{marks} author" if href and ("/author" in href or "/autor" in href) else marks
