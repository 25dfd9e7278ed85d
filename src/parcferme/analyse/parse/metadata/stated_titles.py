"""The titles that a page declares, without the site's name."""

from dataclasses import dataclass
from itertools import pairwise

from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings
from parcferme.analyse.parse.metadata.scripts import Script
from parcferme.analyse.parse.metadata.site import SEPARATOR, Site
from parcferme.analyse.parse.metadata.strings import clean, key
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.analyse.text.language import in_any_language

MAX_LABEL_WORDS = 2
MAX_LABEL_BYTES = 24
"""Bytes, so that a headline in a script without spaces is not taken for one word."""
MAX_TITLE_CHARS = 400
"""Some tabloids' headlines pass 300. A longer heading is a paragraph."""
MAX_TITLE_PARTS = 8
MAX_SUFFIX_WORDS = 4


@dataclass(frozen=True, slots=True)
class Stated:
    text: str
    origin: str
    runs: dict[str, str]
    """By key: the whole, and each long run of its separated parts."""


def window_title(page: Page) -> str:
    """The text of <title>. A stray tag can end the head early, so the body is searched too."""
    head = page.tree.head
    element = (head.css_first("title") if head else None) or page.tree.css_first("title:not(svg *)")
    return clean(element.text()) if element else ""


def stated_titles(page: Page, data: LinkedData, site: Site, window: str, script: Script) -> list[Stated]:
    offered = [(text, "json-ld") for story in data.stories[:2] for text in strings(story.get("headline"))[:1]]
    offered += [(clean(page.metas[name][0]), "meta") for name in MARKUP["metas"]["title"] if name in page.metas]
    offered.append((window, "page"))
    texts = {raw: script.without_translation(_without_site(raw, site)) for raw in dict(offered)}
    fit = (text for text in set(texts.values()) if len(text) <= MAX_TITLE_CHARS and not site.is_named(text))
    runs = {text: _runs(text) for text in fit if key(text)}
    return [
        Stated(texts[raw], origin, runs[texts[raw]]) for raw, origin in dict.fromkeys(offered) if texts[raw] in runs
    ]


def is_label(text: str) -> bool:
    """As short as the name of a section or a site."""
    return len(text.split()) <= MAX_LABEL_WORDS and len(text.encode()) <= MAX_LABEL_BYTES


def without_name(text: str, site: Site) -> str:
    """Drops the site's name from the front, or from behind with whatever follows it."""
    spans = _spans(text)
    if len(spans) > 1 and site.is_named(text[slice(*spans[0])]):
        text = text[spans[1][0] :]
        spans = _spans(text)
    for before, (start, end) in pairwise(spans):
        if site.is_named(text[start:end]):
            return text[: before[1]]
    return text


def suffix_of(window: str, title: str, site: Site) -> str | None:
    parts = [window[start:end] for start, end in _spans(window)]
    others = [part for part in parts if key(part) not in key(title)] if len(parts) > 1 else []
    if named := next((part for part in others if site.is_named(part)), None):
        return named
    return parts[-1] if parts[-1:] == others[-1:] != [] and len(parts[-1].split()) <= MAX_SUFFIX_WORDS + 1 else None


def _spans(text: str) -> list[tuple[int, int]]:
    if text and not SEPARATOR.search(text):
        return [(0, len(text))]
    edges = [0, *(edge for match in SEPARATOR.finditer(text) for edge in match.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _runs(text: str) -> dict[str, str]:
    spans = _spans(text)[:MAX_TITLE_PARTS]
    longest = max((end - start for start, end in spans), default=0)
    runs = (text[start:end] for at, (start, _) in enumerate(spans) for _, end in spans[at:])
    return {key(run): run for run in (*runs, text) if len(run) >= longest / 2}


def _without_site(text: str, site: Site) -> str:
    if ":" not in text and not SEPARATOR.search(text):
        return text
    text = without_name(text, site)
    for prefix in in_any_language("boilerplate", "title_prefixes"):
        text = text.removeprefix(f"{prefix} ")
    before, colon, after = text.rpartition(" : ")
    if colon and site.is_named(after):
        text = before
    before, colon, after = text.partition(": ")
    if colon and site.is_named(before):
        text = after
    spans = _spans(text)
    if len(spans) > 1 and site.resembles(text[slice(*spans[-1])]) and not is_label(text[: spans[-2][1]]):
        spans.pop()
    # A dash may be part of a headline, but a bar before a few words is not.
    while len(spans) > 1 and "|" in text[spans[-2][1] : spans[-1][0]]:
        start, end = spans[-1]
        if len(text[start:end].split()) > MAX_SUFFIX_WORDS or end - start >= spans[-2][1] - spans[0][0]:
            break
        spans.pop()
    return text[spans[0][0] : spans[-1][1]] if spans else ""
