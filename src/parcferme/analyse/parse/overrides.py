"""A user's selectors for one site. A selector that finds nothing gives `extractor_missed`, with no fallback."""

from dataclasses import replace
from typing import Any

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.body import Body, body_of
from parcferme.analyse.parse.metadata.moments import Locale, read_stamp
from parcferme.analyse.parse.metadata.names import names_in
from parcferme.analyse.parse.metadata.read import country_of
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Metadata
from parcferme.analyse.parse.reading import Extraction, Tries, first_reading, judged, read_page
from parcferme.analyse.parse.verdict.view import View
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import FoundMoment, FoundNames, FoundText
from parcferme.settings.schema import Settings
from parcferme.settings.sites import SiteSettings

_ADVICE = "Mend the selector in parcferme.toml, or remove it."
_SEEN: dict[str, Any] = {"state": "OBSERVED", "origin": "page", "confidence": 1}
# A body selector overrides these, because its author has seen the site.
_OVERRULED = frozenset({Reason.NOT_AN_ARTICLE, Reason.LOW_CONFIDENCE, Reason.EXTRACTOR_MISSED})


def selectors_for(page: Page, settings: Settings) -> SiteSettings | None:
    if not settings.sites:
        return None
    # A saved page has no address but the one that it declares.
    url = page.url or page.rels.get("canonical") or next(iter(page.metas.get("og:url", ())), "")
    return settings.site(url)


def read_with_selectors(page: Page, site: SiteSettings, tries: Tries) -> Extraction:
    page = _without(page, site.drop)
    if site.body is None:
        return read_page(page, tries)
    body = _selected_body(page, site.body)
    if body.text:
        reading = judged(View(page, body, tuple(read_layout(page).blocks)))
        rejection, doubt = (_unless_overruled(problem) for problem in (reading.rejection, reading.doubt))
        reading = replace(reading, rejection=rejection, doubt=doubt)
    else:
        reading = first_reading(page)
        if not (reading.rejection and reading.rejection.at is Stage.INGEST):  # A wall is not the selector's fault.
            reading = Extraction(reading.view, _missed([("body", site.body)]))
    reading.record(tries, None)
    return reading


def selected_metadata(page: Page, site: SiteSettings, metadata: Metadata) -> tuple[Metadata, Problem | None]:
    """`metadata` with the selected fields in place of ours, and the doubt if a selector found nothing."""
    unstated = Indeterminate(reason=Unknown.NOT_STATED)
    missed = []
    if site.title:
        title = next(filter(None, map(_value, page.tree.css(site.title))), None)
        metadata = replace(metadata, title=FoundText(value=title, **_SEEN) if title else unstated)
        missed += [] if title else [("title", site.title)]
    if site.author:
        bylines = map(_value, page.tree.css(site.author))
        names = tuple(dict.fromkeys(name for byline in bylines for name in names_in(byline, declared=True)))
        metadata = replace(metadata, authors=FoundNames(value=names, **_SEEN) if names else unstated)
        missed += [] if names else [("author", site.author)]
    if site.date:
        published = _date(page.tree.css(site.date), Locale(metadata.language.value, country_of(page)))
        metadata = replace(metadata, published=published or unstated)
        missed += [] if published else [("date", site.date)]
    return metadata, _missed(missed) if missed else None


def _without(page: Page, selectors: tuple[str, ...]) -> Page:
    """Remove the selected elements. It is no error if there are none: a promotion is not on every page."""
    if not selectors:
        return page
    tree = page.tree.clone()
    for node in _outermost(tree.css(", ".join(selectors))):
        if node.tag != "html":
            node.decompose()
    return Page(tree.html or "", page.url, page.content_language)


def _selected_body(page: Page, selector: str) -> Body:
    part = Page("".join(f"<div>{node.html}</div>" for node in _outermost(page.tree.css(selector))), page.url)
    blocks = read_layout(part).blocks
    shown = [block for block in blocks if not block.hidden] or blocks
    if shown and shown[0].heading_level == 1:
        del shown[0]
    first = page.tree.css_first(selector)
    return replace(body_of(part, shown, 1.0), first=first, last=first)


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    inside: set[int] = set()
    kept = []
    for node in nodes:  # In document order, so a parent comes before its children.
        if node.mem_id not in inside:
            kept.append(node)
            inside.update(each.mem_id for each in node.css("*"))
            inside.add(node.mem_id)
    return kept


def _value(node: LexborNode) -> str:
    attributes = node.attributes
    return " ".join((attributes.get("datetime") or attributes.get("content") or node.text()).split())


def _date(nodes: list[LexborNode], locale: Locale) -> FoundMoment | Indeterminate | None:
    for value in map(_value, nodes):
        if readings := read_stamp(value, locale):
            ambiguous = len(readings) > 1
            return Indeterminate(reason=Unknown.AMBIGUOUS) if ambiguous else FoundMoment(value=readings[0], **_SEEN)
    return None


def _unless_overruled(problem: Problem | None) -> Problem | None:
    return None if problem and problem.reason in _OVERRULED else problem


def _missed(selectors: list[tuple[str, str]]) -> Problem:
    observed = [f"The site's {field} selector {selector!r} found no {field}." for field, selector in selectors]
    return Problem(Reason.EXTRACTOR_MISSED, observed, ["The site's markup has probably changed."], advice=_ADVICE)
