"""Containers that come over the network. Nothing in them can name a local file."""

from collections.abc import Iterator
from dataclasses import replace

from parcferme.model.capture import Capture
from parcferme.model.inputs import ContainerOpened, Entry, Input
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.base.containers import Reader, Skip, Source, contain
from parcferme.sources.base.fan_out import FanOut
from parcferme.sources.base.names import junk_address, over_limit, shown
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, as_text, head_text, stream_of
from parcferme.sources.feeds.discovery import (
    MAX_FEEDS,
    declared_feeds,
    declared_sitemaps,
    is_root,
    names_a_feed,
    names_a_sitemap,
)
from parcferme.sources.feeds.listings import linked
from parcferme.sources.feeds.opml import read_opml
from parcferme.sources.feeds.read import read_feed
from parcferme.sources.feeds.sitemaps import read_sitemap
from parcferme.sources.feeds.syndication import syndication_kind
from parcferme.sources.feeds.xml_entries import document_limit, refuse_oversize
from parcferme.sources.rows.lines import addresses_on, is_comment
from parcferme.sources.rows.written_links import trimmed

MAX_DEPTH = 5
"""Fetched containers above a container: OPML, a site, and sitemap indexes by year, month and day."""
HEAD_BYTES = 8 * 1024
"""Room for a licence in a comment above the root element."""

_ADVICE = "Open the address in a browser; if the feed has moved, follow its new address or the site's home page."


def fetch_limit(item: Input, settings: Settings) -> int:
    """The download limit, which is higher for a sitemap. If a page arrives instead, analysis applies `max_bytes`."""
    is_sitemap = item.expects == "sitemap" or (item.expects != "feed" and names_a_sitemap(item.url or ""))
    return document_limit(settings) if is_sitemap else settings.max_bytes


def is_missing_robots(item: Input, capture: Capture) -> bool:
    """A site need not have one (RFC 9309, 2.3.1.3), so it is read as an empty file."""
    status = capture.http_status or 0
    return item.expects == "robots" and 400 <= status < 500 and status != 429


def container_kind(item: Input, capture: Capture) -> str | None:
    """The kind of container in the reply. If that is unclear, the kind that was expected."""
    head, url = _head(capture), item.url or ""
    if item.expects == "robots":
        return "robots"
    if kind := syndication_kind(head):
        return kind
    if item.expects is None:
        if _is_text_sitemap(head):
            return "list"
        is_home = item.container is None and is_root(url)
        return "site" if is_home and not all(declared_feeds(capture).values()) else None
    if item.expects != "feed" and _is_list(head):
        return "list"
    if item.expects == "source" and head.lstrip().startswith("<"):
        return "feed" if names_a_feed(url) else "site"
    return item.expects


def read_fetched(item: Input, capture: Capture, kind: str, settings: Settings, fan_out: FanOut) -> Iterator[Entry]:
    """The container's children, and then its closing."""
    source = Source(item.id, item.name, kind, settings, capture=capture)
    depth = item.depth + (kind != "robots")  # A site and its robots.txt are one level.
    children = fan_out.capped(item, _children(item, capture, source))
    for entry in contain(ContainerOpened(item.id, item.name, kind), children):
        if not isinstance(entry, ContainerOpened):
            yield replace(entry, depth=depth) if isinstance(entry, Input) else entry


def _children(item: Input, capture: Capture, source: Source) -> Iterator[Entry | Skip]:
    if item.depth > MAX_DEPTH:
        raise StageFailed(over_limit(f"{source.name} lies more than {MAX_DEPTH} containers deep."))
    if source.kind == "robots":
        yield from (linked(link, item.url, item.name, expects="sitemap") for link in declared_sitemaps(capture))
        return
    refuse_oversize(stream_of(capture.body, source.name), source.settings)
    head = _head(capture)
    if not head.strip() and len(capture.body) <= HEAD_BYTES:
        raise StageFailed(Problem(Reason.EMPTY_BODY, [f"The reply is empty where a {source.kind} should be."]))
    if source.kind == "site":
        yield from _discovered(item, capture)
    elif source.kind == syndication_kind(head) or (source.kind == "list" and _is_list(head)):
        stream = stream_of(capture.body, source.name)
        stream.look(HEAD_BYTES)
        yield from _READERS[source.kind](stream, source)
    else:
        is_page = any(mark in head.lower() for mark in ("<html", "<!doctype html", "<body"))
        found = "an HTML page" if is_page else f'something that begins "{shown(" ".join(head.split())[:60])}"'
        observed = f"The reply is {found} ({len(capture.body):,} bytes), not the expected {source.kind}."
        raise StageFailed(Problem(Reason.UNSUPPORTED_TYPE, [observed], advice=_ADVICE))


def _discovered(item: Input, capture: Capture) -> Iterator[Entry | Skip]:
    kept = 0
    for url, of_comments in declared_feeds(capture).items():
        if of_comments or kept == MAX_FEEDS:
            yield Skip("comment_feed" if of_comments else "too_many_feeds")
        else:
            kept += 1
            yield linked(url, None, item.name, expects="feed")
    if kept:
        return
    if not is_root(item.url or ""):  # Only a home page stands for the site's sitemaps.
        advice = "Give the address of a feed or sitemap, or of the site's home page."
        raise StageFailed(Problem(Reason.UNSUPPORTED_TYPE, ["The page declares no feed."], advice=advice))
    yield linked("/robots.txt", capture.url or item.url, item.name, expects="robots")


def _read_list(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    for number, line in enumerate(map(trimmed, as_text(stream)), 1):
        where = f"{source.name}:{number}"
        if not line or is_comment(line):
            yield Skip("comment" if line else "blank")
        elif addresses := addresses_on(line):
            yield from (linked(address, None, where) for address in addresses)
        else:
            yield junk_address(line, where)


def _is_list(head: str) -> bool:
    lines = (line for line in map(trimmed, head.splitlines()) if line and not is_comment(line))
    first = next(lines, "")
    return first.lower().startswith(("http", "www.")) and bool(addresses_on(first))


def _is_text_sitemap(head: str) -> bool:
    """Whether the text holds only addresses. One is not enough: a plain-text story may begin with its address."""
    # The head may end inside the last one's scheme.
    return _is_list(head) and all("http".startswith(word[:4].lower()) for word in head.split())


def _head(capture: Capture) -> str:
    # Add the end of a JSON reply: with sorted keys, a JSON Feed's `version` comes last.
    stream = stream_of(capture.body[:CHUNK_BYTES], "")
    stream.look(HEAD_BYTES)
    del stream.head[HEAD_BYTES:]
    head = head_text(stream)
    return head + capture.body[-HEAD_BYTES:].decode(errors="replace") if head.startswith("{") else head


_READERS: dict[str, Reader] = {"feed": read_feed, "sitemap": read_sitemap, "opml": read_opml, "list": _read_list}
