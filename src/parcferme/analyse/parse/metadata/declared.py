"""What a page says of itself: types, sections, keywords, description, address and picture."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings, types_of
from parcferme.analyse.parse.metadata.strings import CUT_MARK, clean
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Declared, Term
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.reservations import META_NAMES

MAX_TERMS = 40
MAX_TERM_CHARS = 60
"""Anything longer is a headline (the last breadcrumb, often) or a sentence."""
MAX_CRUMBS = 8

_COMMA = re.compile("[,;|，、،]")


def declared_by(page: Page, data: LinkedData) -> Declared:
    types = [Term(name, "json-ld") for node in data.stories or data.nodes for name in types_of(node)]
    types += [*_stated(data, "genre"), *_metas(page, "type")]
    if "true" in page.metas.get("article:opinion", ()):
        types.append(Term("opinion", "meta"))
    sections = [*_breadcrumbs(data), *_stated(data, "articleSection"), *_metas(page, "section")]
    keywords = (
        Term(word.strip(), term.origin)
        for term in (*_stated(data, "keywords"), *_metas(page, "keyword"))
        for word in _COMMA.split(term.text)
    )
    description = next(_metas(page, "description"), None) or next(_stated(data, "description"), None)
    sites = data.typed("WebSite", "Organization")[:MAX_TERMS]
    return Declared(
        types=_distinct(types),
        sections=_distinct(sections or _visible_breadcrumbs(page)),
        keywords=_distinct(keywords),
        description=description.text if description else None,
        canonical_url=page.rels.get("canonical") or _first_address(page, page.metas.get("og:url", ())),
        image=_first_address(page, _images(page, data)),
        wishes={name: ", ".join(dict.fromkeys(page.metas[name])) for name in META_NAMES if name in page.metas},
        site_description=next((text for site in sites for text in strings(site.get("description"))), None),
    )


def _metas(page: Page, kind: str) -> Iterator[Term]:
    for name in MARKUP["metas"][kind]:
        for content in page.metas.get(name, [])[:MAX_TERMS]:
            if text := clean(content):
                yield Term(text, "meta")


def _stated(data: LinkedData, name: str) -> Iterator[Term]:
    for story in data.stories[:2]:
        for text in data.names(story.get(name)):
            yield Term(text, "json-ld")


def _breadcrumbs(data: LinkedData) -> Iterator[Term]:
    embedded = [trail for node in data.pages for trail in data.follow(node.get("breadcrumb"))]
    for trail in (data.typed("BreadcrumbList") or embedded)[:1]:
        for crumb in data.follow(trail.get("itemListElement"))[:MAX_TERMS] if isinstance(trail, dict) else ():
            if isinstance(crumb, dict):
                for name in (strings(crumb.get("name")) or data.names(crumb.get("item")))[:1]:
                    if "://" not in name:
                        yield Term(name, "json-ld")


def _visible_breadcrumbs(page: Page) -> list[Term]:
    if "readcrumb" not in page.html:  # Far quicker than the search of the tree.
        return []
    trail = page.tree.css_first('[class*="readcrumb"]:not(body, html, main, article)')
    links = trail.css("a") if trail else []
    # A wrapper that merely has breadcrumbs holds many more links than a trail does.
    return [Term(clean(link.text()), "page") for link in links] if len(links) <= MAX_CRUMBS else []


def _images(page: Page, data: LinkedData) -> Iterator[str]:
    yield from (term.text for term in _metas(page, "image"))
    for story in data.stories[:2]:
        for image in data.follow(story.get("image")):
            yield from strings(image.get("url") if isinstance(image, dict) else image)


def _first_address(page: Page, hrefs: Iterable[str]) -> str | None:
    whole = (href for href in hrefs if not href.endswith(CUT_MARK))
    return next((address for href in whole if (address := page.resolve(href))), None)


def _distinct(terms: Iterable[Term]) -> tuple[Term, ...]:
    seen: dict[str, Term] = {}
    for term in terms:
        if 0 < len(term.text) <= MAX_TERM_CHARS:
            seen.setdefault(term.text.casefold(), term)
    return tuple(islice(seen.values(), MAX_TERMS))
