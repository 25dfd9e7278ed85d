"""Sitemaps, news sitemaps and their indexes."""

from collections.abc import Iterator

from parcferme.model.inputs import Entry, Listed
from parcferme.sources.base.containers import Skip, Source
from parcferme.sources.base.names import invalid
from parcferme.sources.base.streams import Stream
from parcferme.sources.feeds.listings import base_of, changed_at, date_in, is_old, linked
from parcferme.sources.feeds.text import unescaped, usable_title
from parcferme.sources.feeds.xml_entries import Element, bare_name, entries, own_text, text_of
from parcferme.sources.rows.row import bad_row


def read_sitemap(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    for number, entry in enumerate(entries(stream, source, ("url", "sitemap")), 1):
        where, fields = f"{source.name}, entry {number}", _fields(entry)
        news = next((_fields(child) for child in entry.iterchildren("*") if bare_name(child) == "news"), {})
        # `lastmod` can show that a page is old, but not when it was published.
        published = date_in(news.get("publication_date", ""))
        if is_old(published or date_in(fields.get("lastmod", "")), source):
            yield Skip("before_since")
        elif not (link := fields.get("loc") or own_text(entry)):
            yield bad_row(where, invalid(f"{where} has no <loc>."))
        elif bare_name(entry) == "sitemap":
            yield linked(link, base_of(source), where, expects="sitemap")
        else:
            title = usable_title(unescaped(news.get("title", "")))
            updated = changed_at(fields.get("lastmod", ""), news.get("publication_date", ""))
            yield linked(link, base_of(source), where, listed=Listed(title or None, published, updated=updated))


def _fields(parent: Element) -> dict[str, str]:
    return {bare_name(child): text_of(child) for child in parent.iterchildren("*", reversed=True)}
