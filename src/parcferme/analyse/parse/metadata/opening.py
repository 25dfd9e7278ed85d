"""The short lines that a reader sees around the story's start, where bylines and datelines stand."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.strings import clean

MAX_DEPTH = 60
MAX_NODES = 500
"""Visited in one direction; it bounds the time on a page of any size."""
LINES_BEFORE_HEADLINE = 5
LINES_INTO_STORY = 4
MAX_LINES = 45
MAX_MARKED = 12

_UNSEEN = frozenset(
    {
        "script",
        "style",
        "svg",
        "noscript",
        "template",
        "select",
        "iframe",
        "nav",
        "figcaption",
        "blockquote",
        "-comment",
    }
)
_INLINE = frozenset(
    {"a", "span", "b", "strong", "i", "em", "time", "small", "abbr", "font", "u", "cite", "img", "meta"}
)
_ELSEWHERE = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)(?:comments?(?:list)?|kommentare?|related|recommended|sidebar|masthead|trending|popular"
    r"|most-read|latest|recent|newsletter|caption|ticker|site-header|site-footer|top-?bar|today|current-?date)(?![a-z])"
)
_ABOUT_THE_STORY = re.compile("byline|author|meta")
_MARKED = (
    '[class*="uthor"], [class*="yline"], [class*="autor"], [rel~="author"], [itemprop~="author"], '
    'time, [itemprop~="datePublished"], [class*="date"], [class*="Date"], [class*="publish"], [class*="posted"], [class*="meta"]'
)


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of text, or a machine-readable date."""

    text: str
    marks: tuple[str, ...]
    """For each enclosing element, outermost first: its tag, class, id, role in microdata and kind of link."""

    def marked(self, pattern: re.Pattern[str], levels: int) -> bool:
        return bool(pattern.search(" ".join(self.marks[-levels:])))


@dataclass(slots=True)
class Line:
    pieces: list[Piece] = field(default_factory=list)
    stamps: list[Piece] = field(default_factory=list)
    in_story: bool = False

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


class Opening:
    """Nothing is read until it is asked for: most pages declare their authors and dates."""

    def __init__(self, headline: LexborNode | None, first: LexborNode | None) -> None:
        self._headline = headline
        self._first = first

    @cached_property
    def near(self) -> list[Line]:
        """From the headline into the story, and then just above the headline."""
        headline, first = self._headline, self._first
        below = _Reader(first, MAX_LINES)
        if headline:
            below.read(_following(headline))
        lines = below.lines
        if first and not below.reached_story:
            lines = lines[: 2 * LINES_BEFORE_HEADLINE] + self._above(first)
            lines += _Reader(first, LINES_INTO_STORY).read([first, *islice(_following(first), 12)])
        return lines + self._above(headline) if headline else lines

    @cached_property
    def marked(self) -> list[Line]:
        """Lines anywhere in the story's container whose markup says byline or date."""
        scope = self._scope
        if scope is None:
            return []
        lines: list[Line] = []
        read: set[int] = set()
        for node in scope.css(_MARKED)[: 5 * MAX_MARKED]:
            path = list(_up_to(node, scope))
            if (
                path
                and len(read) < MAX_MARKED
                and not any(step.mem_id in read or self._is_apart(step) for step in path)
            ):
                read.add(node.mem_id)
                lines += _Reader(None, LINES_BEFORE_HEADLINE).read([node])
        return lines

    @cached_property
    def _holders(self) -> set[int]:
        return {holder.mem_id for node in (self._headline, self._first) if node for holder in ancestry(node)}

    @cached_property
    def _scope(self) -> LexborNode | None:
        """The story's `<article>`, or else the smallest element that holds both its headline and its start."""
        anchor = self._first or self._headline
        if anchor is None:
            return None
        holders = ancestry(anchor)[1:]
        if self._headline:
            shared = {node.mem_id for node in ancestry(self._headline)}
            holders = [node for node in holders if node.mem_id in shared]
        else:
            holders = holders[1:]
        return next((node for node in holders[:4] if node.tag == "article"), holders[0] if holders else None)

    def _is_apart(self, node: LexborNode) -> bool:
        if node.mem_id in self._holders:
            return False
        if node.tag in ("header", "footer"):
            return node.parent is not None and node.parent.tag == "body"
        return node.tag in _UNSEEN or node.tag in ("aside", "article") or bool(_ELSEWHERE.search(_marks(node)))

    def _above(self, start: LexborNode) -> list[Line]:
        """Nearest first, and no further up than the page's own furniture."""
        lines: list[Line] = []
        earlier = (node for step in _up_to(start, self._scope) for node in _earlier_siblings(step))
        for node in islice(earlier, 30):
            if len(lines) >= LINES_BEFORE_HEADLINE or (node.parent and node.parent.tag == "body"):
                break
            if not self._is_apart(node) and not (node.is_element_node and node.css_first("nav")):
                lines += reversed(_Reader(None, MAX_LINES).read([node]))
        return lines[:LINES_BEFORE_HEADLINE]


class _Reader:
    def __init__(self, first: LexborNode | None, max_lines: int) -> None:
        self.lines: list[Line] = []
        self.reached_story = False
        self._first = first.mem_id if first else None
        self._holders = {node.mem_id for node in ancestry(first)} if first else set()
        self._max_lines = max_lines
        self._nodes_left = MAX_NODES
        self._line = Line()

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
            if tag == "-text":
                raw = node.text_content
                if raw and not raw.isspace() and (text := clean(raw)):
                    self._line.pieces.append(Piece(text, marks))
            elif tag not in _UNSEEN and len(marks) < MAX_DEPTH and node.is_element_node:
                self._element(node, marks)

    def _element(self, node: LexborNode, outer: tuple[str, ...]) -> None:
        own = _marks(node)
        apart = node.tag == "aside" or _ELSEWHERE.search(own)
        if apart and node.mem_id not in self._holders and not self._describes_story(own):
            return
        marks = (*outer, own)
        block = node.tag not in _INLINE
        if block:
            self._end_line()
        if node.tag in ("time", "abbr") or "date" in own:
            attributes = node.attributes
            if stamp := attributes.get("datetime") or attributes.get("content") or attributes.get("title"):
                self._line.stamps.append(Piece(stamp, marks))
        self._visit(node.iter(include_text=True), marks)
        if block:
            self._end_line()

    def _describes_story(self, marks: str) -> bool:
        """Some layouts set the byline in a side column."""
        return not self.reached_story and "comment" not in marks and bool(_ABOUT_THE_STORY.search(marks))

    def _end_line(self) -> None:
        if self._line.pieces or self._line.stamps:
            self._line.in_story = self.reached_story
            self.lines.append(self._line)
            self._line = Line()


def ancestry(node: LexborNode) -> list[LexborNode]:
    """The node, its parent, and so on."""
    return list(_up_to(node, None))


def _marks(node: LexborNode) -> str:
    if not node.is_element_node:
        return ""
    get = node.attributes.get
    marks = f"<{node.tag}> {get('class') or ''} {get('id') or ''} {get('itemprop') or ''} {get('rel') or ''}"
    marks = f"{marks[:300]} {(get('data-testid') or '')[:60]}".lower()
    href = get("href")
    return f"{marks} author" if href and ("/author" in href or "/autor" in href) else marks


def _up_to(node: LexborNode | None, top: LexborNode | None) -> Iterator[LexborNode]:
    stop = top.mem_id if top else None
    while node is not None and node.mem_id != stop and node.tag != "html":
        yield node
        node = node.parent


def _following(start: LexborNode) -> Iterator[LexborNode]:
    for step in _up_to(start, None):
        node = step.next
        while node is not None:
            if not (node.tag == "footer" and node.parent and node.parent.tag == "body"):
                yield node
            node = node.next


def _earlier_siblings(start: LexborNode) -> Iterator[LexborNode]:
    node = start.prev
    while node is not None:
        yield node
        node = node.prev
