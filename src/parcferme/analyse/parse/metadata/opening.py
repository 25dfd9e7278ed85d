"""The short lines that a reader sees around the story's start, where bylines and datelines stand."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.date_labels import LABEL_REACH_CHARS, says_changed
from parcferme.analyse.parse.metadata.lines import Line, LineReader, is_apart
from parcferme.analyse.parse.metadata.names import grammar
from parcferme.analyse.parse.metadata.roles import OtherRoles
from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.page import ancestry
from parcferme.analyse.parse.vocabulary import MARKUP

LINES_BEFORE_HEADLINE = 5
LINES_AFTER_STORY = 3
MAX_LINES = 45
LINES_INTO_STORY = 10
"""A story may begin at its standfirst, above the byline, a note on the author and the dateline."""
NODES_ABOVE = 30
MAX_MARKED = 12
LEVELS_AROUND_STORY = 4


class Opening:
    """Nothing is read until it is asked for: most pages declare their authors and dates."""

    def __init__(self, headline: LexborNode | None, first: LexborNode | None, last: LexborNode | None = None) -> None:
        self._headline = headline
        self._first = first
        self._last = last

    @cached_property
    def near(self) -> list[Line]:
        """From the headline into the story, and then just above the headline."""
        headline, first = self._headline, self._first
        lines = self._below_headline.lines
        if first:
            if not self._below_headline.reached_story:
                lines = lines[: 2 * LINES_BEFORE_HEADLINE] + self._above(first)
            story = LineReader(LINES_INTO_STORY, self._wrappers, first=first, in_story=True)
            lines = lines + story.read(chain([first], _following(first, self._scope)))
        return lines + self._above(headline) if headline else lines

    def naming(self, names: list[str]) -> list[Line]:
        """As `near`, but only the lines between the headline and the story if they plainly show all these names."""
        lines = self._below_headline.lines
        roles = OtherRoles(lines)
        is_enough = names and self._below_headline.reached_story and all(map(roles.shows_plainly, names))
        return lines if is_enough else self.near

    @cached_property
    def _below_headline(self) -> LineReader:
        reader = LineReader(MAX_LINES, self._wrappers, first=self._first)
        if self._headline:
            reader.read(_following(self._headline, self._scope if self._first else None))
        return reader

    @cached_property
    def _wrappers(self) -> set[int]:
        return {node.mem_id for end in (self._first, self._last) for node in ancestry(end)}

    @cached_property
    def closing(self) -> list[Line]:
        """The lines right under the story."""
        following = _following(self._last, None) if self._last else ()
        return LineReader(LINES_AFTER_STORY).read(node for node in following if not self._is_apart(node))

    @property
    def notes(self) -> list[str]:
        """The paragraphs right after the story's last, which the body leaves out."""
        siblings = _following(self._last, self._last.parent) if self._last else ()
        elements = islice((node for node in siblings if node.is_element_node), LINES_AFTER_STORY)
        return [clean(node.text()) for node in takewhile(lambda node: node.tag == "p", elements)]

    @cached_property
    def marked(self) -> list[Line]:
        """Lines anywhere in the story's container whose markup says byline or date."""
        return self._marked_in(self._scope, MARKUP["selectors"]["maybe_byline_or_date"]) if self._scope else []

    @cached_property
    def signed(self) -> list[Line]:
        """Lines a little outside the container that are clearly marked as byline or date, as in a post's footer."""
        around = list(islice(ancestry(self._scope), LEVELS_AROUND_STORY))
        return self._marked_in(around[-1], MARKUP["selectors"]["byline_or_date"]) if around else []

    @cached_property
    def published(self) -> list[Line]:
        """Lines anywhere outside the site's frame that are marked up as the date of publication."""
        around = list(ancestry(self._scope))
        return self._marked_in(around[-1], MARKUP["selectors"]["published"]) if around else []

    def _marked_in(self, scope: LexborNode, selector: str) -> list[Line]:
        lines: list[Line] = []
        read: set[int] = set()
        for node in scope.css(selector)[: 5 * MAX_MARKED]:
            if len(read) == MAX_MARKED:
                break
            steps = ancestry(node, scope)
            if node.mem_id not in self._holders and not any(s.mem_id in read or self._is_apart(s) for s in steps):
                read.add(node.mem_id)
                lines += LineReader(LINES_BEFORE_HEADLINE).read([*_other_label(node), node])
        return lines

    @cached_property
    def _holders(self) -> set[int]:
        return {holder.mem_id for node in (self._headline, self._first) for holder in ancestry(node)}

    @cached_property
    def _scope(self) -> LexborNode | None:
        """The story's `<article>`, or else the smallest element that holds its headline, its start and its end."""
        anchor = self._first or self._headline
        if anchor is None:
            return None
        holders = list(ancestry(anchor))[1 if self._headline else 2 :]
        for held in filter(None, (self._headline, self._last)):
            shared = {node.mem_id for node in ancestry(held)}
            holders = [node for node in holders if node.mem_id in shared]
        return next((node for node in holders[:4] if node.tag == "article"), holders[0] if holders else None)

    def _is_apart(self, node: LexborNode) -> bool:
        return node.mem_id not in self._holders and is_apart(node)

    def _above(self, start: LexborNode) -> list[Line]:
        """The few lines just above `start`, in reading order, without the site's frame."""
        lines: list[Line] = []
        earlier = (node for step in ancestry(start, self._scope) for node in _earlier_siblings(step))
        for node in islice(earlier, NODES_ABOVE):
            if len(lines) >= LINES_BEFORE_HEADLINE or (node.parent and node.parent.tag == "body"):
                break
            if node.is_empty_text_node or self._is_apart(node):
                continue
            if (found := LineReader(MAX_LINES).read([node])) and not (node.is_element_node and node.css_first("nav")):
                lines += reversed(found)
        return lines[:LINES_BEFORE_HEADLINE][::-1]


def _other_label(node: LexborNode) -> list[LexborNode]:
    """The "Updated" or "Edited by" just before a marked date or name, which would be misread without it."""
    for sibling in islice(_earlier_siblings(node), 2):
        if text := clean(sibling.text()):
            ending = text[-LABEL_REACH_CHARS:]
            is_label = grammar().role_lead.search(ending) or (
                says_changed(ending) and not any(map(str.isdigit, ending))
            )
            return [sibling] if is_label and len(text) <= 2 * LABEL_REACH_CHARS else []
    return []


def _following(start: LexborNode, within: LexborNode | None) -> Iterator[LexborNode]:
    for step in ancestry(start, within):
        node = step.next
        while node is not None:
            if not node.is_empty_text_node and not (node.tag == "footer" and node.parent and node.parent.tag == "body"):
                yield node
            node = node.next


def _earlier_siblings(start: LexborNode) -> Iterator[LexborNode]:
    node = start.prev
    while node is not None:
        yield node
        node = node.prev
