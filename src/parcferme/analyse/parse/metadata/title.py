"""Choosing the headline: the heading that the page's declared titles bear out, or else the best of either."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings
from parcferme.analyse.parse.metadata.opening import ancestry
from parcferme.analyse.parse.metadata.site import SEPARATOR, Site
from parcferme.analyse.parse.metadata.strings import clean, key
from parcferme.analyse.parse.page import Page
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

MAX_HEADINGS = 25
MAX_TITLE_CHARS = 300
MAX_TITLE_PARTS = 8
MAX_SUFFIX_WORDS = 4
MIN_SHARED_WORDS = 0.3
"""The share of a heading's words that a declared title must have, for the two to be about the same story."""

_TITLE_METAS = ("og:title", "twitter:title", "parsely-title", "dc.title")
_LESSER_HEADINGS = 'h2, h3, [itemprop~="headline"], [class*="headline"], [class*="-title"], .title'


@dataclass(frozen=True, slots=True)
class Headline:
    title: FoundText | Indeterminate
    node: LexborNode | None
    """Where the reader sees it."""
    suffix: str | None
    """What the window's title adds to it: as a rule, the site's name."""


@dataclass(frozen=True, slots=True)
class _Stated:
    text: str
    origin: str
    runs: dict[str, str]
    """By key: the whole, and each long run of its separated parts."""


def choose_headline(page: Page, data: LinkedData, site: Site, first: LexborNode | None) -> Headline:
    element = page.tree.css_first("title")
    window = clean(element.text()) if element and element.parent and element.parent.tag != "svg" else ""
    stated = list(_stated(page, data, site, window))
    headings = _headings(page.tree.tags("h1"), site, first)
    text, origin, confidence, node = _choose(page, site, stated, headings, first)
    if not text:
        return Headline(Indeterminate(reason=Unknown.NOT_STATED), node, None)
    title = FoundText(state="OBSERVED", value=text, origin=origin, confidence=confidence)
    return Headline(title, node, _suffix(window, text, site))


def _choose(
    page: Page, site: Site, stated: list[_Stated], headings: list[tuple[str, LexborNode]], first: LexborNode | None
) -> tuple[str, str, float, LexborNode | None]:
    if borne_out := _borne_out(headings, stated):
        return borne_out[0], "page", 0.98, borne_out[1]
    for shown, node in headings:
        if any(_shared_words(shown, title.text) >= MIN_SHARED_WORDS for title in stated):
            # A heading may hold a kicker or a standfirst too, each in an element of its own.
            parts = {key(part.text()) for part in node.iter(include_text=True)}
            if title := next((title for title in stated if key(title.text) in parts), None):
                return title.text, title.origin, 0.9, node
            return shown, "page", 0.85, node
    if borne_out := _borne_out(_headings(page.tree.css(_LESSER_HEADINGS), site, first, limit=80), stated):
        return borne_out[0], "page", 0.95, borne_out[1]
    shown, nearest = headings[0] if headings else ("", None)
    if shown and (not stated or (stated[0].origin == "page" and len(shown) >= len(stated[0].text) / 2)):
        return shown, "page", 0.7, nearest
    if stated:
        agreed = len({title.origin for title in stated if key(stated[0].text) in title.runs}) > 1
        return stated[0].text, stated[0].origin, 0.85 if agreed else 0.7, nearest
    return "", "page", 0, None


def _stated(page: Page, data: LinkedData, site: Site, window: str) -> Iterator[_Stated]:
    offered = [(text, "json-ld") for story in data.stories[:2] for text in strings(story.get("headline"))[:1]]
    offered += [(clean(page.metas[name][0]), "meta") for name in _TITLE_METAS if name in page.metas]
    for raw, origin in dict.fromkeys([*offered, (window, "page")]):
        text = _without_site(raw, site)
        if key(text) and len(text) <= MAX_TITLE_CHARS and not site.is_named(text):
            yield _Stated(text, origin, _runs(text))


def _spans(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for match in SEPARATOR.finditer(text) for edge in match.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _runs(text: str) -> dict[str, str]:
    spans = _spans(text)[:MAX_TITLE_PARTS]
    longest = max((end - start for start, end in spans), default=0)
    runs = (text[start:end] for at, (start, _) in enumerate(spans) for _, end in spans[at:])
    return {key(run): run for run in (*runs, text) if len(run) >= longest / 2}


def _without_site(text: str, site: Site) -> str:
    spans = _spans(text)
    if len(spans) < 2:
        return text
    named = [at for at, (start, end) in enumerate(spans) if site.is_named(text[start:end])]
    if named and named[0] == 0:
        spans, named = spans[1:], [at - 1 for at in named[1:]]
    if named:
        spans = spans[: named[0]]
    # A dash may be part of a headline, but a bar before a few words is not.
    while len(spans) > 1 and "|" in text[spans[-2][1] : spans[-1][0]]:
        start, end = spans[-1]
        if len(text[start:end].split()) > MAX_SUFFIX_WORDS or end - start >= spans[-2][1] - spans[0][0]:
            break
        spans.pop()
    return text[spans[0][0] : spans[-1][1]] if spans else ""


def _headings(
    nodes: list[LexborNode], site: Site, first: LexborNode | None, limit: int = MAX_HEADINGS
) -> list[tuple[str, LexborNode]]:
    """Nearest to the story's start first."""
    found = [
        (text, node)
        for node in nodes[:limit]
        if 1 < len(text := _text(node)) <= MAX_TITLE_CHARS and not site.is_named(text)
    ]
    if first and len(found) > 1 and limit == MAX_HEADINGS:
        steps = {node.mem_id: step for step, node in enumerate(ancestry(first))}
        found.sort(key=lambda heading: next((steps[n.mem_id] for n in ancestry(heading[1]) if n.mem_id in steps), 0))
    return found


def _text(heading: LexborNode) -> str:
    child = heading.child
    if child is None or (child.next is None and child.tag == "-text"):
        return clean(heading.text())
    parts: list[str] = []
    for count, node in enumerate(heading.traverse(include_text=True)):
        if count > MAX_TITLE_CHARS // 2:
            return ""
        if node.tag == "-text":
            if node.parent and node.parent.tag not in ("script", "style", "title", "button"):
                parts.append(node.text_content or "")
        elif node.tag in ("br", "div", "p") or (node.tag == "span" and node.prev and node.prev.tag == "span"):
            parts.append(" ")
    return clean("".join(parts))


def _borne_out(headings: list[tuple[str, LexborNode]], stated: list[_Stated]) -> tuple[str, LexborNode] | None:
    keyed = [(key(text), text, node) for text, node in headings]
    matches = [(text, node) for shown, text, node in keyed if any(shown in title.runs for title in stated)]
    if not matches:
        return None
    # A logo's heading can match the site's name in the window's title; the headline is the longer.
    return max(matches, key=lambda match: len(match[0]))


def _shared_words(heading: str, title: str) -> float:
    words = heading.lower().split()
    title = title.lower()
    return sum(len(word) for word in words if word.strip(".,:;?!“”\"'") in title) / len(heading)


def _suffix(window: str, title: str, site: Site) -> str | None:
    parts = [window[start:end] for start, end in _spans(window)]
    others = [part for part in parts if key(part) not in key(title)] if len(parts) > 1 else []
    if named := next((part for part in others if site.is_named(part)), None):
        return named
    return parts[-1] if parts[-1:] == others[-1:] != [] and len(parts[-1].split()) <= MAX_SUFFIX_WORDS + 1 else None
