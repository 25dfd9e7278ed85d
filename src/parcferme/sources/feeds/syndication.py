"""Tells feeds, sitemaps and OPML from other documents by how they begin."""

import re

_PROLOGUE = re.compile(r"(?:[\s\ufeff]++|<\?[^>]*+>|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?(rss|feed|rdf|urlset|sitemapindex|opml)[\s>/\[]", re.IGNORECASE)
_OTHER_DOCTYPE = re.compile(r"<!DOCTYPE\s+(?!html)[^>\[]*+(?:\[.*?\]\s*)?>", re.IGNORECASE | re.DOTALL)
_WARNING = re.compile(
    r"(?:[\s\ufeff]|<(?:br|b|font|div|p)\b[^<>]*+>)*+(?:PHP )?(?:Warning|Notice|Deprecated|Strict Standards)(?:</b>)?:"
)
_DOCUMENT_START = re.compile(r"<(?:\?xml|!DOCTYPE|html|body|rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]", re.IGNORECASE)
_ABOVE_JSON = re.compile(r"(?:[\s\ufeff]++|<!--.*?-->|/\*.*?\*/|(?://|```)[^\r\n{]*+)*+(?=\{)", re.DOTALL)
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_KINDS = {"rss": "feed", "feed": "feed", "rdf": "feed", "urlset": "sitemap", "sitemapindex": "sitemap", "opml": "opml"}


def syndication_kind(head: str) -> str | None:
    """
    >>> syndication_kind('<?xml version="1.0"?> <urlset>'), syndication_kind("<html><rss>")
    ('sitemap', None)
    """
    if json_start(head) is not None:
        return "feed" if _JSON_FEED.search(head) else None
    at = _past_prologue(head, past_warnings(head))
    if not _ROOT.match(head, at) and (doctype := _OTHER_DOCTYPE.match(head, at)):
        at = _past_prologue(head, doctype.end())
    root = _ROOT.match(head, at)
    if not root or (root[1].lower() == "rdf" and "channel" not in head):
        return None
    return _KINDS[root[1].lower()]


def json_start(head: str) -> int | None:
    """Where a JSON object begins, below any comments or the opening of a Markdown fence."""
    found = _ABOVE_JSON.match(head)
    return found.end() if found else None


def past_warnings(head: str) -> int:
    """Where the document begins, after any warnings that PHP printed above it."""
    start = _WARNING.match(head) and _DOCUMENT_START.search(head)
    return start.start() if start else 0


def _past_prologue(head: str, start: int) -> int:
    prologue = _PROLOGUE.match(head, start)
    return prologue.end() if prologue else start
