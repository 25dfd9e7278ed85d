"""Reads a part of a page as lines of text with their markup, skipping what belongs to other stories."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.vocabulary import MARKUP

MAX_DEPTH = 60
MAX_NODES = 350
"""The most nodes that one reader visits, which bounds its time on any page."""
MAX_LINE_CHARS = 200
"""A longer line is prose, not a byline or a dateline, and the rest of it is not read."""
MAX_MARK_CHARS = 300
MAX_TEASER_NODES = 8
MIN_TEASER_WORDS = 4

_UNSEEN = frozenset(MARKUP["tags"]["unread"])
_INLINE = frozenset(MARKUP["tags"]["inline"])
_BOXES = frozenset(("div", "ul", "figure"))
_SHOWING = frozenset(("-text", "time", "abbr", "meta"))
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
    """Reads up to the story's `first` block, or within the story. `holders` are the ids of the story's wrappers."""

    def __init__(
        self,
        max_lines: int,
        holders: Set[int] = frozenset(),
        *,
        first: LexborNode | None = None,
        in_story: bool = False,
    ) -> None:
        self.lines: list[Line] = []
        self.reached_story = in_story
        self._first = first.mem_id if first else None
        self._holders = holders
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
            tag, identity = node.tag, node.mem_id
            if identity == self._first and not self.reached_story:
                self._end_line()
                self.reached_story, self._max_lines = True, 0
            elif tag == "-text":
                if self._chars <= MAX_LINE_CHARS and (text := clean(node.text_content or "")):
                    self._pieces.append(Piece(text, marks))
                    self._chars += len(text)
            elif tag == "br":
                self._end_line()
            elif tag in _UNSEEN or len(marks) >= MAX_DEPTH or not node.is_element_node:
                continue
            elif self._chars <= MAX_LINE_CHARS or tag not in _INLINE:
                self._element(node, tag, marks, is_holder=identity in self._holders)

    def _element(self, node: LexborNode, tag: str | None, outer: tuple[str, ...], *, is_holder: bool) -> None:
        # The classes of a wrapper around the whole story say nothing of any one line.
        own = "" if is_holder and node.mem_id != self._first else marks_of(node)
        if not is_holder and self._is_elsewhere(node, tag, own):
            return
        marks = (*outer, own)
        block = tag not in _INLINE
        if block:
            self._end_line()
        if tag in ("time", "abbr") or "date" in own:
            attributes = node.attributes
            if stamp := next(filter(None, map(attributes.get, _STAMP_ATTRIBUTES)), None):
                self._stamps.append(Piece(stamp, marks))
        if is_holder or tag not in _BOXES or _may_show(node):
            self._visit(node.iter(include_text=True, skip_empty=True), marks)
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


def _may_show(box: LexborNode) -> bool:
    """Whether it has text or may have a machine-readable date. Many boxes hold only icons or pictures."""
    return any(node.tag in _SHOWING for node in box.traverse(include_text=True, skip_empty=True))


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
