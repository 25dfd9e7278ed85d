"""OPML: the subscriptions that a feed reader exports."""

from collections.abc import Iterator

from parcferme.model.inputs import Entry
from parcferme.sources.base.containers import Skip, Source
from parcferme.sources.base.names import invalid, shown
from parcferme.sources.base.streams import Stream
from parcferme.sources.feeds.discovery import is_root
from parcferme.sources.feeds.listings import base_of, linked
from parcferme.sources.feeds.xml_entries import Element, entries
from parcferme.sources.rows.row import bad_row


def read_opml(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    for outline in entries(stream, source, ("outline",), nested=True):
        said = {key.lower(): value.strip() for key, value in outline.items()}
        where, kind = f"{source.name}:{outline.sourceline}", said.get("type", "").lower()
        if any(map(_is_comment, (outline, *outline.iterancestors()))):
            yield Skip("comment")
        elif link := said.get("xmlurl"):
            yield linked(link, base_of(source), where, expects="feed")
        elif kind == "link" and (link := said.get("url")) and not is_root(link):
            yield linked(link, base_of(source), where)  # A story, unless its content shows it to be a container.
        elif link := said.get("url") or said.get("htmlurl"):
            yield linked(link, base_of(source), where, expects="opml" if kind == "include" else "source")
        elif kind in ("rss", "atom") or "xmlurl" in said:
            title = shown(said.get("text") or said.get("title", ""))
            yield bad_row(where, invalid(f'{where}: the subscription "{title}" has no xmlUrl.'), title)
        else:
            yield Skip("heading")


def _is_comment(outline: Element) -> bool:
    return str(outline.get("isComment") or outline.get("iscomment")).lower() == "true"
