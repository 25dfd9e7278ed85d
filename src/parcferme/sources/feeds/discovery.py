"""The feeds that a home page declares, and the sitemaps that a robots.txt does."""

import re

from parcferme.formats.addresses import web_address
from parcferme.model.capture import Capture
from parcferme.sources.feeds.listings import resolved

HEAD_BYTES = 1024 * 1024
"""Inline styles and scripts can push a head's links far down."""
MAX_FEEDS = 50
"""More than a site has sections."""

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json")
_MAX_TAG_CHARS = 4096
"""The parser's work grows with the square of a tag's attributes. A feed's link has under 300 characters."""
_TAG = re.compile(rf"(<(?:link|base)\s[^<>]{{0,{_MAX_TAG_CHARS}}}+>)|<!--.*?(?:-->|\Z)", re.IGNORECASE | re.DOTALL)
_TAG_END = "\"'>"
"""Ends a tag whose quote was left open, which would else run on into the next."""
_COMMENTS_ADDRESS = re.compile(r"[/=]comments(?:[/.&_-]|$)", re.IGNORECASE)
_COMMENTS_TITLE = re.compile(r"\bcomments (?:feed|on|for)\b|\bcomments$", re.IGNORECASE)
_FEED_ADDRESS = re.compile(r"(?:[/.](?:xml|rss2?|atom|rdf|opml|feed|json|gz)/?)$", re.IGNORECASE)


def is_root(url: str) -> bool:
    address = web_address(url)
    return address is not None and address.pathname == "/" and not address.search and not address.hash


def names_a_feed(url: str) -> bool:
    address = web_address(url)
    return bool(address and _FEED_ADDRESS.search(address.pathname))


def names_a_sitemap(url: str) -> bool:
    return "sitemap" in url.lower() or url.lower().endswith((".xml", ".xml.gz"))


def declared_sitemaps(robots: Capture) -> list[str]:
    """The sitemaps that robots.txt names, or `/sitemap.xml` if it names none or is missing."""
    from protego import Protego

    text = robots.body[:HEAD_BYTES].decode("utf-8-sig", "replace") if (robots.http_status or 0) < 400 else ""
    named = (resolved(link, robots.url) or link for link in Protego.parse(text).sitemaps)
    return list(dict.fromkeys(named)) or ["/sitemap.xml"]


def declared_feeds(capture: Capture) -> dict[str, bool]:
    """Each feed's address, and whether it is of readers' comments."""
    from selectolax.lexbor import LexborHTMLParser
    from w3lib.encoding import html_to_unicode

    # Parse only these tags, because this runs in the main process, where no timeout can stop it.
    _, page = html_to_unicode(capture.content_type, capture.body[:HEAD_BYTES])
    tree = LexborHTMLParser(_TAG_END.join(filter(None, _TAG.findall(page))))
    stated = tree.css_first("base[href]")
    base = (resolved(stated.attributes["href"] or "", capture.url) if stated else None) or capture.url
    feeds = {}
    for link in tree.css("link[href][type][rel]"):
        said = {key: (value or "").strip() for key, value in link.attributes.items()}
        is_feed = said["type"].lower().startswith(_FEED_TYPES) and {"alternate", "feed"} & {
            *said["rel"].lower().split()
        }
        if is_feed and (url := resolved(said["href"], base)):
            feeds[url] = bool(_COMMENTS_ADDRESS.search(url) or _COMMENTS_TITLE.search(said.get("title", "")))
    return feeds
