"""Feeds as inputs, and the entries of RSS and Atom."""

import binascii
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape, unescape

from parcferme.formats.text import storable
from parcferme.model.inputs import Entry, Input, Listed, input_id
from parcferme.model.problem import StageFailed
from parcferme.model.reservations import inheriting, reservations_of
from parcferme.sources.base.containers import Skip, Source
from parcferme.sources.base.names import invalid, over_limit, shown
from parcferme.sources.base.streams import Stream, head_text
from parcferme.sources.feeds.json_feed import json_stories
from parcferme.sources.feeds.listings import base_of, changed_at, date_in, is_old, linked, read_at, resolved
from parcferme.sources.feeds.stories import FeedEntry, distinct_entries
from parcferme.sources.feeds.syndication import json_start
from parcferme.sources.feeds.text import as_html, plain, story_page, unescaped, usable_title
from parcferme.sources.feeds.xml_entries import Element, bare_name, entries, name_of, own_text, text_of

MAX_ENTRIES = 200_000
"""A feed's entries are all held at once. A podcast's whole archive has a few thousand."""

_PREFIXES = {
    "http://www.w3.org/2005/Atom": "atom:",
    "http://purl.org/atom/ns#": "atom:",
    "http://purl.org/rss/1.0/modules/content/": "content:",
    "http://purl.org/dc/elements/1.1/": "dc:",
    "http://purl.org/dc/terms/": "dc:",
    "http://search.yahoo.com/mrss": "media:",
    "http://search.yahoo.com/mrss/": "media:",
    "http://rssnamespace.org/feedburner/ext/1.0": "feedburner:",
}
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_RELATIONS = "http://www.iana.org/assignments/relation/"
_TAG_NAME = re.compile("[a-z][a-z0-9]*")
_TEXTUAL = re.compile(r"^[^/]*$|text/|xml", re.IGNORECASE)

Fields = defaultdict[str, list[Element]]


def read_feed(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    """The feed is read to its end first, since a later entry may share an earlier one's link."""
    read = _xml_stories if json_start(head_text(stream)) is None else json_stories
    stories: list[FeedEntry] = []
    fault = None
    try:
        for story in read(stream, source):
            if len(stories) == MAX_ENTRIES:
                raise StageFailed(over_limit(f"{source.name} has over {MAX_ENTRIES:,} entries."))
            stories.append(story)
    except StageFailed as failure:
        fault = failure
    for number, story in enumerate(distinct_entries(stories), 1):
        yield _entry(story, f"{source.name}, entry {number}", source)
    if fault:
        raise fault


def _entry(story: FeedEntry, where: str, source: Source) -> Input | Skip:
    published = date_in(story.published) or date_in(story.updated)
    if is_old(published, source):
        return Skip("before_since")
    title, url = storable(story.title) or None, resolved(story.link, story.base)
    page = story_page(story, url, read_at(source))
    if page and source.capture:
        page = inheriting(page, reservations_of([source.capture], {}) or ())
    categories = tuple(dict.fromkeys(storable(" ".join(term.split())) for term in story.categories if term.strip()))
    updated = changed_at(story.updated, story.published)
    listed = Listed(title, published, categories, page, storable(story.guid), updated, story.shares_link)
    if url or (story.link and not page):
        item = linked(story.link, story.base, where, listed=listed)
        return replace(item, capture=page) if story.has_own_text else item
    identity = input_id("entry", source.id, story.guid or f"{story.title}\0{story.text}")
    name = f"{source.name}: {shown(story.guid or story.title)}" if story.guid or title else where
    problem = None if page else invalid(f"{where} has no link, and does not hold its whole story.")
    return Input(identity, name, capture=page, problem=problem, listed=listed)


def _xml_stories(stream: Stream, source: Source) -> Iterator[FeedEntry]:
    home = base_of(source)
    for number, entry in enumerate(entries(stream, source, ("item", "entry"))):
        if number == 0:
            home = home or _own_address(entry)
        fields = _fields(entry)
        link, holder = _link(entry, fields)
        yield FeedEntry(
            link,
            _base(holder, home),
            _first(fields, "guid", "id"),
            _title(fields),
            _first(fields, "pubdate", "published", "issued", "dc:date", "dc:issued", "atom:published"),
            _first(fields, "updated", "modified", "atom:updated", "dc:modified"),
            [
                unescaped(term.get("label") or term.get("term") or own_text(term) or text_of(term))
                for term in fields["category"] + fields["dc:subject"] + fields["media:category"]
            ],
            _markup(fields, "content:encoded", "content", "atom:content", "yandex:full-text", "full-text", "fulltext"),
            _markup(fields, "description", "summary"),
        )


def _fields(parent: Element) -> Fields:
    """Children by name. Those of another vocabulary have its usual prefix, so `media:title` is not the title."""
    fields: Fields = defaultdict(list)
    own = parent.tag.rpartition("}")[0]
    for child in parent.iterchildren("*"):
        space = child.tag.rpartition("}")[0]
        if space == own and child.prefix == parent.prefix and ":" not in child.tag.rpartition("}")[2]:
            fields[bare_name(child)].append(child)
        else:
            prefix = _PREFIXES.get(space[1:])
            fields[prefix + bare_name(child) if prefix else name_of(child)].append(child)
    return fields


def _first(fields: Fields, *names: str) -> str:
    return next((text for name in names for element in fields[name] if (text := text_of(element))), "")


def _link(entry: Element, fields: Fields) -> tuple[str, Element]:
    links = [
        link
        for link in fields["feedburner:origlink"] + fields["link"] + fields["atom:link"]
        if (link.get("rel") or "alternate").lower().removeprefix(_RELATIONS) == "alternate"
    ]
    for link in sorted(links, key=lambda link: "html" not in link.get("type", "html")):
        if address := link.get("href", "").strip() or text_of(link):
            return address, link
    for content in fields["content"]:
        if "html" in content.get("type", "html") and (address := content.get("src", "").strip()):
            return address, content
    for guid in fields["guid"] + fields["id"]:
        says = {key.lower(): value.lower() for key, value in guid.items()}.get("ispermalink")
        starts = ("http://", "https://", "/") if says == "true" else ("http://", "https://")
        if says != "false" and text_of(guid).lower().startswith(starts):
            return text_of(guid), guid
    return entry.get(_RDF_ABOUT, ""), entry


def _own_address(entry: Element) -> str | None:
    """The address that a feed states for itself. A saved feed has no other base for relative links."""
    if (parent := entry.getparent()) is None:
        return None
    fields = _fields(next(iter(_fields(parent)["channel"]), parent))
    links = [link for link in fields["link"] + fields["atom:link"] if link.get("rel") in (None, "self", "alternate")]
    links.sort(key=lambda link: link.get("rel") != "self")
    return next(filter(None, (resolved(link.get("href") or text_of(link), None) for link in links)), None)


def _base(element: Element, base: str | None) -> str | None:
    for holder in reversed([element, *element.iterancestors()]):
        base = resolved(holder.get(_XML_BASE, ""), base) or base
    return base


def _title(fields: Fields) -> str:
    # Beside a picture or a recording, `media:title` is that file's caption.
    has_media = any(fields[name] for name in ("media:content", "media:thumbnail", "enclosure"))
    for title in (
        fields["title"] + fields["atom:title"] + fields["dc:title"] + ([] if has_media else fields["media:title"])
    ):
        text, kind = _stated(title), title.get("type", "").lower()
        is_inline = kind == "xhtml" or ("xhtml" in kind and title.get("mode", "xml") == "xml")
        if "html" in kind:
            text = text if is_inline else plain(text)
        elif kind not in ("text", "text/plain") and not _is_base64(title):
            text = plain(text) if "</" in text else unescaped(text)
        if text := usable_title(text):
            return text
    return ""


def _is_base64(element: Element) -> bool:
    """Atom 0.3 marks base64 with `mode`. Atom 1.0 uses it for any media type that is neither text nor XML."""
    return element.get("mode") == "base64" or not _TEXTUAL.search(element.get("type") or "text")


def _stated(element: Element) -> str:
    text = text_of(element)
    if not _is_base64(element):
        return text
    try:
        return storable(binascii.a2b_base64("".join(text.split()), strict_mode=True).decode())
    except ValueError:
        return text  # It is mislabelled, and was never encoded.


def _markup(fields: Fields, *names: str) -> str:
    from lxml import etree

    for element in (element for field in names for element in fields[field]):
        if not _TEXTUAL.search(element.get("type") or "text"):
            continue  # A picture or a PDF is not the story's text.
        if len(element):
            for inner in element.iterdescendants("*"):
                inner.tag = name if _TAG_NAME.fullmatch(name := bare_name(inner)) else "span"
            children = (etree.tostring(child, encoding="unicode", method="html") for child in element)
            return escape(element.text or "") + "".join(children)
        if text := _stated(element):
            is_plain = element.get("type") in ("text", "text/plain") or "<" not in text
            return as_html(unescape(text)) if is_plain else text
    return ""
