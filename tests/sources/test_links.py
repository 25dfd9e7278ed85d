"""Aggregators' links and tracking parameters. Nothing is fetched."""

from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest

from parcferme.sources.base.links import unresolved_link
from parcferme.sources.base.names import url_input, url_key

STORY = "https://paper.example/a+b?id=7&page=2"
PACKED = quote(STORY, safe="")


def google_news(target):
    size = bytes([len(target)] if len(target) < 128 else [len(target) % 128 + 128, len(target) // 128])
    encoded = urlsafe_b64encode(b"\x08\x13\x22" + size + target.encode() + b"\xd2\x01\x00").decode().rstrip("=")
    return f"https://news.google.com/rss/articles/{encoded}?oc=5"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (f"https://www.google.co.in/url?sa=t&url={PACKED}", STORY),
        (f"http://www.bing.com/news/apiclick.aspx?ref=FexRss&url={PACKED}", STORY),
        ("https://l.facebook.com/l.php?u=" + quote(f"https://google.com/url?q={PACKED}", safe=""), STORY),
        (google_news(STORY), STORY),
        (google_news(STORY + "0" * 200), STORY + "0" * 200),
    ],
)
def test_a_link_that_carries_its_target_is_unwrapped(link, target):
    found = url_input(link, link)
    assert (found.url, found.name, found.id) == (target, link, url_input(target, target).id)


@pytest.mark.parametrize("link", [google_news("AU_yqLopaque"), "https://google.com/url?q=file:///notes.txt"])
def test_a_link_that_does_not_is_unresolved(link):
    assert (url_input(link, link).url, unresolved_link(link).reason) == (link, "unresolved_link")


@pytest.mark.parametrize("url", [f"https://paper.example/url?q={PACKED}", "https://google.com.paper.example/url"])
def test_a_publisher_is_no_aggregator(url):
    assert (url_input(url, url).url, unresolved_link(url)) == (url, None)


def test_tracking_parameters_fold_and_are_still_fetched():
    tracked = "https://paper.example/a+b?UTM_Source=x&id=7&fbclid=y&page=2&#top"
    assert (url_key(tracked), url_input(tracked, tracked).url) == (STORY, tracked)
    assert url_key("https://paper.example/?utm_medium=rss") == url_key("https://paper.example")
    assert len({url_key(f"https://paper.example/?{query}") for query in ("", "ref=1", "source=1", "utm=1")}) == 4
