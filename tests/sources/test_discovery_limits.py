"""A home page is searched for feeds outside the process that can be killed, so little of it may reach the parser."""

from datetime import UTC, datetime

import pytest
from selectolax import lexbor

from parcferme.model.capture import Capture, Step
from parcferme.sources.feeds.discovery import declared_feeds

FEED = '<link rel="alternate" type="application/rss+xml" href="/rss">'
COSTLY = {
    "nesting": f"<!-->{'<div>' * 3000}-->",
    "attributes": f"<link {' '.join(f'a{number}' for number in range(3000))}>",
    "open quote": '<link title="a>',
}


@pytest.mark.parametrize("kind", COSTLY)
def test_costly_markup_is_not_parsed_and_hides_no_feed(monkeypatch, kind):
    parsed, parser = [], lexbor.LexborHTMLParser
    monkeypatch.setattr(lexbor, "LexborHTMLParser", lambda markup: parsed.append(markup) or parser(markup))
    page = Capture((COSTLY[kind] + FEED).encode(), Step.FETCH, datetime.now(UTC), "https://example.com/")
    assert declared_feeds(page) == {"https://example.com/rss": False}
    assert len(parsed[0]) < 100
