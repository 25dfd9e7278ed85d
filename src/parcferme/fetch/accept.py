"""The Accept header, for servers that choose between a page and a feed by it."""

PAGE = "text/html,application/xhtml+xml,*/*;q=0.8"
_FEEDS = "application/rss+xml,application/atom+xml,application/feed+json,application/rdf+xml;q=0.9"
_XML = f"{_FEEDS},text/x-opml;q=0.9,application/xml;q=0.9,text/xml;q=0.9,*/*;q=0.5"
_BY_KIND = {
    "feed": _XML,
    "sitemap": _XML,
    "opml": _XML,
    # This may be a home page, whose HTML names its feeds. XML of any other kind would be of no use.
    "source": "application/rss+xml,application/atom+xml,application/feed+json,text/html;q=0.9,*/*;q=0.8",
}


def accept_for(expects: str | None) -> str:
    """`expects` is the kind of container that the address should hold."""
    return _BY_KIND.get(expects or "", PAGE)
