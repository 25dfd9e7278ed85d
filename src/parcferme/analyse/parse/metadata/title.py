"""Choosing the headline: the heading that the page's declared titles bear out, or else the best of either."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.lines import ancestry, up_to
from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings
from parcferme.analyse.parse.metadata.site import SEPARATOR, Site
from parcferme.analyse.parse.metadata.strings import clean, key
from parcferme.analyse.parse.page import Page
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

MAX_HEADINGS = 25
MAX_LESSER_HEADINGS = 80
MAX_HEADING_NODES = 150
MAX_LABEL_WORDS = 2
MAX_LABEL_BYTES = 24
"""Bytes, so that a headline in a script without spaces is not taken for one word."""
MAX_TITLE_CHARS = 300
MAX_TITLE_PARTS = 8
MAX_SUFFIX_WORDS = 4
TRAIL_LEVELS = 4
"""How far above a heading its breadcrumb trail is looked for."""
MIN_SHARED_WORDS = 0.3
"""The share of a heading's words that a declared title must have, for the two to be about the same story."""

_Heading = tuple[str, LexborNode]

_LOGO_MARK = re.compile("logo|site-?(?:title|name)|blog-?name", re.I)
_KICKER_MARK = re.compile("kicker|overline|eyebrow|dachzeile|roofline|surtitre|antetitulo|occhiello", re.I)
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
    stated = sorted(_stated(page, data, site, window), key=lambda title: _is_label(title.text))
    headings = _headings(page.tree.tags("h1")[:MAX_HEADINGS], site, first)
    text, origin, confidence, node = _choose(page, site, stated, headings, first)
    twice = _stated_twice(stated, data, text)
    if twice and key(text) not in twice.runs and _may_replace(text, twice.text):
        text, origin, confidence = twice.text, twice.origin, 0.85
    if sound := next((title for title in stated if _is_misread(text, title.text)), None):
        text, origin = sound.text, sound.origin
    if not text:
        return Headline(Indeterminate(reason=Unknown.NOT_STATED), node, None)
    title = FoundText(state="OBSERVED", value=text, origin=origin, confidence=confidence)
    return Headline(title, node, _suffix(window, text, site))


def _choose(
    page: Page, site: Site, stated: list[_Stated], headings: list[_Heading], first: LexborNode | None
) -> tuple[str, str, float, LexborNode | None]:
    if headings and all(_is_crumb(node) for _, node in headings):
        # The last breadcrumb is made the h1 for search engines; the reader's headline is further down.
        lesser = [heading for heading in _lesser_headings(page, site) if not _is_crumb(heading[1])]
        if below := _borne_out(lesser, stated) or _similar(lesser[:1], stated):
            return _without_kicker(*below, stated), "page", 0.9, below[1]
    if borne_out := _borne_out(headings, stated):
        return _without_kicker(*borne_out, stated), "page", 0.98, borne_out[1]
    similar = _similar(headings, stated)
    if similar and not _is_label(similar[0]):
        return _without_kicker(*similar, stated), "page", 0.85, similar[1]
    lesser = _lesser_headings(page, site)
    if (borne_out := _borne_out(lesser, stated)) and not (similar and _is_label(borne_out[0])):
        return borne_out[0], "page", 0.95, borne_out[1]
    shown, nearest = similar or (headings[0] if headings else ("", None))
    if shown and (not stated or (stated[0].origin == "page" and (not _is_label(shown) or _is_label(stated[0].text)))):
        return _without_kicker(shown, nearest, stated) if nearest else shown, "page", 0.7, nearest
    if stated:
        agreed = len({title.origin for title in stated if key(stated[0].text) in title.runs}) > 1
        return (
            stated[0].text,
            stated[0].origin,
            0.85 if agreed else 0.7,
            None if _is_within(nearest, first) else nearest,
        )
    return "", "page", 0, None


def _is_misread(shown: str, declared: str) -> bool:
    """JSON's escapes keep a headline sound on a page that names the wrong encoding."""
    return shown != declared and shown == declared.encode().decode("cp1252", "replace")


def _is_within(heading: LexborNode | None, first: LexborNode | None) -> bool:
    """Whether it follows the story's first paragraph in the same box, as a subheading does."""
    if heading is None or first is None or first.parent is None:
        return False
    steps = {step.mem_id for step in ancestry(heading)}
    if first.parent.mem_id not in steps:
        return False
    ids = (node.mem_id for node in first.parent.iter())
    return next((each for each in ids if each == first.mem_id or each in steps), None) not in steps


def _lesser_headings(page: Page, site: Site) -> list[_Heading]:
    return _headings(page.tree.css(_LESSER_HEADINGS)[:MAX_LESSER_HEADINGS], site, None)


def _similar(headings: list[_Heading], stated: list[_Stated]) -> _Heading | None:
    alike = (h for h in headings if any(_shared_words(h[0], title.text) >= MIN_SHARED_WORDS for title in stated))
    return next(alike, None)


def _is_crumb(heading: LexborNode) -> bool:
    steps = islice(up_to(heading, None), TRAIL_LEVELS)
    in_trail = any(step.tag in ("nav", "li") for step in steps)
    return in_trail or "breadcrumb" in str(heading.attributes).lower()


def _is_label(text: str) -> bool:
    """As short as the name of a section or a site."""
    return len(text.split()) <= MAX_LABEL_WORDS and len(text.encode()) <= MAX_LABEL_BYTES


def _without_kicker(shown: str, heading: LexborNode, stated: list[_Stated]) -> str:
    """A heading may hold a kicker, a date or a standfirst too, each in an element of its own."""
    if stated and all(key(shown) == key(title.text) for title in stated):
        return shown
    for node in islice(heading.traverse(include_text=True), 1, MAX_HEADING_NODES):
        part = clean(node.text())
        set_apart = node.tag in ("span", "div", "p") or any(
            other is not None and other.tag in ("span", "div", "p", "small", "time") for other in (node.prev, node.next)
        )
        is_main = len(shown) / 3 < len(part) < len(shown) and not _is_label(part)
        if set_apart and is_main and any(_is_main_part(part, shown, title.text) for title in stated):
            return part
        if node.is_element_node and _KICKER_MARK.search(node.attributes.get("class") or ""):
            rest = shown.removeprefix(part).lstrip(" :-–—|")
            if len(rest) > len(part) and not any(key(shown) == key(title.text) for title in stated):
                return rest
    return shown


def _is_main_part(part: str, shown: str, title: str) -> bool:
    """The declared title is this part alone, or this part after another kicker."""
    return key(part) == key(title) or (key(part) == key(title.partition(": ")[2]) and key(shown) != key(title))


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


def _without_name(text: str, site: Site) -> str:
    """Drops the site's name from the front, or from behind with whatever follows it."""
    spans = _spans(text)
    if len(spans) > 1 and site.is_named(text[slice(*spans[0])]):
        text = text[spans[1][0] :]
        spans = _spans(text)
    for before, (start, end) in pairwise(spans):
        if site.is_named(text[start:end]):
            return text[: before[1]]
    return text


def _without_site(text: str, site: Site) -> str:
    text = _without_name(text, site).removeprefix("Blog Archive » ")  # WordPress's old default.
    before, colon, after = text.rpartition(" : ")
    if colon and site.is_named(after):
        text = before
    before, colon, after = text.partition(": ")
    if colon and site.is_named(before):
        text = after
    spans = _spans(text)
    if len(spans) > 1 and site.resembles(text[slice(*spans[-1])]) and not _is_label(text[: spans[-2][1]]):
        spans.pop()
    # A dash may be part of a headline, but a bar before a few words is not.
    while len(spans) > 1 and "|" in text[spans[-2][1] : spans[-1][0]]:
        start, end = spans[-1]
        if len(text[start:end].split()) > MAX_SUFFIX_WORDS or end - start >= spans[-2][1] - spans[0][0]:
            break
        spans.pop()
    return text[spans[0][0] : spans[-1][1]] if spans else ""


def _headings(nodes: list[LexborNode], site: Site, first: LexborNode | None) -> list[_Heading]:
    """Nearest to the story's start first."""
    found = [
        (text, node)
        for node in nodes
        if key(text := _without_name(_text(node), site))
        and len(text) <= MAX_TITLE_CHARS
        and not site.is_named(text)
        and not _is_logo(node, site)
    ]
    if first and len(found) > 1:
        steps = {node.mem_id: step for step, node in enumerate(ancestry(first))}
        found.sort(key=lambda heading: next((steps[n.mem_id] for n in ancestry(heading[1]) if n.mem_id in steps), 0))
    return found


def _is_logo(heading: LexborNode, site: Site) -> bool:
    parent = heading.parent
    link = parent if parent and parent.tag == "a" else next((n for n in heading.iter() if n.tag == "a"), None)
    if link and site.is_home(link.attributes.get("href") or ""):
        return True
    attributes = heading.attributes
    return bool(_LOGO_MARK.search(f"{attributes.get('class')} {attributes.get('id')}"))


def _text(heading: LexborNode) -> str:
    child = heading.child
    if child is None or (child.next is None and child.tag == "-text"):
        return clean(heading.text())
    parts: list[str] = []
    for count, node in enumerate(heading.traverse(include_text=True)):
        if count > MAX_HEADING_NODES:
            return ""
        if node.tag == "-text":
            if node.parent and node.parent.tag not in ("script", "style", "title", "button"):
                parts.append(node.text_content or "")
        elif node.tag in ("br", "div", "p") or (node.tag == "span" and node.prev and node.prev.tag == "span"):
            parts.append(" ")
    return clean("".join(parts)).rstrip(" ¶")


def _borne_out(headings: list[_Heading], stated: list[_Stated]) -> _Heading | None:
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


def _stated_twice(stated: list[_Stated], data: LinkedData, shown: str) -> _Stated | None:
    """News sites reword the heading to draw readers; what JSON-LD and the meta tags agree on is the story's name.

    The window's title will do for the tags, if nothing bears the heading out.
    """
    if not stated or stated[0].origin != "json-ld" or not data.is_news:
        return None
    seconds = [title for title in stated if title.origin == "meta"][:1]
    if not any(key(shown) in title.runs for title in stated):
        seconds += [title for title in stated if title.origin == "page"]
    return stated[0] if any(key(title.text) == key(stated[0].text) for title in seconds) else None


def _may_replace(shown: str, declared: str) -> bool:
    """A declared headline that has next to no word of the heading is generic, or another story's."""
    if not shown or _is_label(shown):
        return True
    return max(_shared_words(shown, declared), _shared_words(declared, shown)) >= MIN_SHARED_WORDS
