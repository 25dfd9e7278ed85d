"""Feeds, sitemaps and home pages go down the whole line."""

import gzip
from collections import Counter

import pytest
from aiohttp import web

import parcferme
from tests.support.feeds import content, item, rss, sitemap
from tests.support.pages import PARAGRAPHS, TITLE, article

XML = "application/xml"
STORY = [*PARAGRAPHS, "Tickets for that weekend go on sale on Friday, the organisers said."]


def run(site, store, *inputs):
    records = parcferme.run(list(inputs), store=store, allow_private=True, delay=0, render=False, retries=0, workers=1)
    return {record.input.removeprefix(site.url("")): record for record in records}


def reasons(records):
    return {name: record.fault and record.fault.reason for name, record in records.items()}


def test_a_feed_is_followed_and_later_serves_html(site, tmp_path):
    site.serve("/a", article())
    site.serve("/refused", "Forbidden", status=403)
    items = item("/a?utm_source=rss"), item("/a"), item("/refused", content(STORY), TITLE)
    feed = site.serve("/", rss(*items))
    records = run(site, tmp_path, feed)
    assert reasons(records) == {"/a?utm_source=rss": None, "/refused": None}
    assert [attempt.step for attempt in records["/refused"].attempts] == ["fetch", "feed"]

    site.serve("/", '<html><link rel="alternate" type="application/rss+xml" href="/other"></html>')
    assert reasons(run(site, tmp_path, feed)) == {"/": "unsupported_type"}
    assert (site.count("/a"), site.count("/other")) == (1, 0)


def test_a_home_page_opml_and_sitemaps_lead_to_stories(site, tmp_path):
    home = site.serve("/", '<html><link rel="alternate" type="application/rss+xml" href="/rss"></html>')
    site.serve("/rss", rss(item("/a"), item("/never"))[:-30], content_type=XML)
    index = site.serve("/index.xml", sitemap("/index.xml", "/map.xml.gz", index=True), content_type=XML)
    site.serve("/map.xml.gz", gzip.compress(sitemap("/b").encode()), content_type="application/gzip")
    site.serve("/empty")
    linkless = f"<item><title>{TITLE}</title><guid>7</guid>{content(STORY)}</item>"
    site.serve("/inline", rss(linkless), content_type=XML)
    outlines = "".join(f'<outline xmlUrl="{path}"/>' for path in ("/gone", "/empty", "/inline"))
    opml = site.serve("/opml", f"<opml><body>{outlines}</body></opml>", content_type="application/octet-stream")
    for path in ("/a", "/b"):
        site.serve(path, article())
    expected = {"/a": None, "/b": None, "/inline: 7": None}
    expected |= {"/rss": "truncated", "/gone": "not_found", "/empty": "empty_body"}
    assert reasons(run(site, tmp_path, home, index, opml)) == expected
    assert reasons(run(site, tmp_path, home, index, opml)) == expected
    assert (site.count("/index.xml"), site.count("/b")) == (2, 1)


def test_endless_sitemap_indexes_are_cut_short(site, tmp_path):
    for number in range(12):
        site.serve(f"/{number}.xml", sitemap(f"/{number + 1}.xml", index=True), content_type=XML)
    assert reasons(run(site, tmp_path, site.url("/0.xml"))) == {"/6.xml": "too_large"}


def test_an_unchanged_feed_is_not_sent_again(site, tmp_path):
    async def feed(request):
        if request.headers.get("If-None-Match") == '"1"':
            return web.Response(status=304)
        return web.Response(text=rss(item("/a")), content_type=XML, headers={"ETag": '"1"'})

    site.serve("/a", article())
    url = site.handle("/rss", feed)
    assert [reasons(run(site, tmp_path, url)) for _ in range(2)] == [{"/a": None}] * 2
    assert [hit.headers.get("If-None-Match") for hit in site.hits if hit.path == "/rss"] == [None, '"1"']


def test_the_links_under_one_address_are_capped_together(site, tmp_path, monkeypatch):
    monkeypatch.setattr("parcferme.sources.base.fan_out.MAX_LINKS", 6)
    for name in "abc":
        site.serve(f"/{name}.xml", sitemap(*(f"/{name}{number}" for number in range(3))), content_type=XML)
    index = site.serve("/index.xml", sitemap("/a.xml", "/b.xml", index=True), content_type=XML)
    found = reasons(run(site, tmp_path, index, site.url("/c.xml")))
    assert Counter(found.values())["not_found"] == 4 + 3
    assert {found.get("/a.xml"), found.get("/b.xml")} - {None} == {"too_large"}
    assert "/c.xml" not in found


def test_a_sitemap_may_be_larger_than_a_page(site, monkeypatch, tmp_path):
    monkeypatch.setenv("PARCFERME_MAX_BYTES", "20000")
    large = site.serve("/sitemap?page=1", sitemap(*["/a"] * 2000), content_type=XML)
    page = site.serve("/sitemap-explained", article() + " " * 20_000)
    site.serve("/a", article())
    assert reasons(run(site, tmp_path, large, page)) == {"/a": None, "/sitemap-explained": "too_large"}


@pytest.mark.parametrize(("status", "story"), [(200, "/named"), (404, "/usual"), (403, "/usual")])
def test_a_site_without_a_feed_is_followed_by_the_sitemap_in_its_robots_txt(site, tmp_path, status, story):
    site.serve("/", "<html><body>The Paper</body></html>")
    site.serve("/robots.txt", f"Sitemap: {site.url('/news.xml')}", status=status, content_type="text/plain")
    for name, path in {"/news.xml": "/named", "/sitemap.xml": "/usual"}.items():
        site.serve(name, sitemap(path), content_type=XML)
        site.serve(path, article())
    opml = site.serve("/opml", '<opml><outline htmlUrl="/"/></opml>', content_type=XML)
    assert [reasons(run(site, tmp_path, opml)) for _ in range(2)] == [{story: None}] * 2
