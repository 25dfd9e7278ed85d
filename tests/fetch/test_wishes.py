import json

import pytest

import parcferme
from parcferme.fetch.target import Target
from parcferme.fetch.wishes import content_signal, signal_lines
from tests.support import feeds, pages
from tests.support.command import parcferme as command

OWN = {"allow_private": True, "delay": 0, "render": False, "workers": 1}
TDM_FILE = "/.well-known/tdmrep.json"


def said(record):
    return {(each.signal, each.origin) for each in record.reservations}


@pytest.mark.parametrize(
    ("robots", "signal"),
    [
        ("User-agent: *\nContent-Signal: search=yes, AI-Input = No # why\nAllow: /", "ai-input=no, search=yes"),
        ("Content-Signal: ai-train=no\nUser-agent: other\nDisallow: /", "ai-train=no"),
        ("User-agent: other\nContent-Signal: ai-input=no\nUser-agent: *\nAllow: /", ""),
        ("User-agent: other\nUser-agent: *\n\ncontent-signal: ai-input=no", "ai-input=no"),
        (
            "User-agent: parcferme\nContent-Signal: ai-input=yes\nUser-agent: *\nContent-Signal: ai-input=no",
            "ai-input=yes",
        ),
        ("User-agent: *\nContent-Signal: /news/ ai-input=no\nContent-Signal: ai-input=yes", "ai-input=no"),
        ("User-agent: *\nContent-Signal: /blog/ ai-input=no\nContent-Signal: /*/race$ search=no", "search=no"),
        ("# Content-Signal: ai-input=no", ""),
    ],
)
def test_a_content_signal_is_read_by_group_and_path(robots, signal):
    lines = signal_lines(robots.splitlines(), "parcferme")
    assert content_signal(lines, Target.parse("https://example.com/news/race")) == signal


@pytest.mark.parametrize(
    ("head", "headers", "expected"),
    [
        ("", {}, set()),
        ('<meta name="ROBOTS" content="index, NoAI">', {}, {("noai", "meta")}),
        ('<meta name="robots" content="noimageai">', {"X-Robots-Tag": "noai"}, {("noai", "header")}),
        ('<meta name="tdm-reservation" content="1">' * 2, {}, {("tdm-reservation", "meta")}),
        ("", {"TDM-Reservation": "1"}, {("tdm-reservation", "header")}),
        ('<meta name="tdm-reservation" content="0">', {"TDM-Reservation": "1"}, set()),
    ],
)
def test_a_page_and_its_headers(head, headers, expected):
    assert said(parcferme.deconstruct(pages.article(head=head), headers=headers)) == expected


def test_a_supplied_text_says_nothing_of_its_publishers_wishes():
    assert parcferme.deconstruct_text(" ".join(pages.PARAGRAPHS)).reservations is None


def test_a_sites_files_are_read_once_kept_through_a_replay_and_filtered_on(site):
    rules = [
        {"location": "/free/*", "tdm-reservation": 0},
        {"location": "/", "tdm-reservation": 1, "tdm-policy": "https://example.com/terms"},
    ]
    site.serve(TDM_FILE, json.dumps(rules), content_type="application/json")
    site.serve("/robots.txt", "User-agent: *\nContent-Signal: /news/ ai-train=no", content_type="text/plain")
    free, reserved = site.serve("/free/race", pages.numbered(1)), site.serve("/news/race", pages.numbered(2))
    list(parcferme.run([free, reserved], **OWN))
    assert command("replay").code == 0
    assert [record.url for record in command("export", "--reserved", "none").records] == [free]
    for signal in ("any", "TDM", "ai-train", "ai-train=no"):
        (record,) = parcferme.records(reserved=signal)
    assert said(record) == {("tdm-reservation", "tdmrep.json"), ("ai-train=no", "robots.txt")}
    assert (record.reservations[0].policy, site.count(TDM_FILE)) == ("https://example.com/terms", 1)
    assert list(parcferme.records(reserved="noai")) == []


@pytest.mark.parametrize(
    ("body", "status", "is_known"), [("<html>Home</html>", 200, True), ("[{", 200, False), ("", 503, False)]
)
def test_a_file_that_cannot_be_read_is_unknown_and_loses_no_article(site, body, status, is_known):
    site.serve(TDM_FILE, body, status)
    record = parcferme.read(site.serve("/race", pages.article()), **OWN)
    assert (record.status, said(record)) == ("OK", set() if is_known else {("unknown", "tdmrep.json")})


@pytest.mark.parametrize("holds_right", [False, True])
def test_the_llm_tier_honours_ai_input_no(site, holds_right):
    site.serve("/robots.txt", "User-agent: *\nContent-Signal: ai-input=no", content_type="text/plain")
    model = {"tier": "llm", "llm_url": site.url("/v1"), "llm_model": "mock"}
    rights = site.url() if holds_right else None
    record = parcferme.read(site.serve("/race", pages.article()), **OWN, **model, ai_input_rights=rights)
    assert site.count("/v1/chat/completions") == holds_right
    assert any("ai-input=no" in note for note in record.sheet.notes) is not holds_right


NO = {"Content-Signal": "ai-input=no"}
META = '<meta name="content-signal" content="ai-input=no">'
ROBOTS = "User-agent: *\nContent-Signal: {} ai-input=no"
PLACES = pytest.mark.parametrize("place", ["header", "meta", "robots.txt"])


def serve_reserved(site, place, path, page, **reply):
    if place == "robots.txt":
        site.serve("/robots.txt", ROBOTS.format(path), content_type="text/plain")
    page = page.replace("</head>", f"{META}</head>") if place == "meta" else page
    return site.serve(path, page, headers=NO if place == "header" else {}, **reply)


def feed_of(link):
    story = "".join(f"<p>{text}</p>" for text in (*pages.PARAGRAPHS, "Corvane has now scored 31 points this season."))
    entry = f"<title>{pages.TITLE}</title>{link}<content type='html'><![CDATA[{story}]]></content>"
    return f"<feed xmlns='http://www.w3.org/2005/Atom'><entry>{entry}</entry></feed>"


@PLACES
def test_an_amp_copy_is_bound_by_its_original_even_after_a_replay(site, place):
    amp = f'<link rel="amphtml" href="{site.serve("/amp", pages.article())}">'
    (record,) = parcferme.run(serve_reserved(site, place, "/race", pages.shell(head=amp)), **OWN)
    assert (record.status, said(record)) == ("OK", {("ai-input=no", place)})
    assert command("replay").code == 0
    assert [said(each) for each in parcferme.records()] == [said(record)]


@PLACES
def test_a_later_page_reserves_the_whole_story(site, place):
    later = ["Lindqvar said that his team would study the data from the race before it changed anything on the car."]
    serve_reserved(site, place, "/race?page=2", pages.article(paragraphs=[*later, *pages.PARAGRAPHS]))
    first = pages.article(head='<link rel="next" href="/race?page=2">', after='<a href="/race?page=2">Next page</a>')
    record = parcferme.read(site.serve("/race", first), **OWN)
    assert later[0] in record.article.text and said(record) == {("ai-input=no", place)}


@PLACES
def test_a_feeds_copy_is_bound_by_the_page_that_its_link_leads_to(site, place):
    page = serve_reserved(site, place, "/race", pages.shell(), status=200 if place == "meta" else 403)
    link = f"<link href='{site.serve('/go', '', 302, headers={'Location': page})}'/>"
    (record,) = parcferme.run(site.serve("/feed", feed_of(link), content_type="application/atom+xml"), **OWN)
    assert (record.attempts[-1].step, said(record)) == ("feed", {("ai-input=no", place)})


@pytest.mark.parametrize("place", ["header", "robots.txt"])
def test_an_entry_without_a_link_is_bound_by_its_feed(site, place):
    (record,) = parcferme.run(serve_reserved(site, place, "/feed", feed_of(""), content_type="text/xml"), **OWN)
    assert (record.status, said(record)) == ("OK", {("ai-input=no", place)})


def test_a_feeds_copy_of_a_refused_page_is_bound_by_its_feed(site):
    link = f"<link href='{site.serve('/race', 'No', 403)}'/>"
    (record,) = parcferme.run(site.serve("/feed", feed_of(link), content_type="text/xml", headers=NO), **OWN)
    assert (record.attempts[-1].step, said(record)) == ("feed", {("ai-input=no", "header")})


def live_blog(site, page, **reply):
    texts = {n: feeds.content([f"Post {n}: {text}" for text in pages.PARAGRAPHS * 2]) for n in (1, 2, 3)}
    entries = (feeds.item(f"{page}#post-{n}", text, f"Post {n}") for n, text in texts.items())
    return site.serve("/feed", feeds.rss(*entries), content_type="text/xml", **reply)


@PLACES
def test_a_live_blogs_entries_are_bound_by_their_page_and_site_even_after_a_replay(site, place):
    site.serve(TDM_FILE, json.dumps([{"location": "/live", "tdm-reservation": 1}]), content_type="application/json")
    feed = live_blog(site, serve_reserved(site, place, "/live", pages.article()), headers={"X-Robots-Tag": "noai"})
    records = list(parcferme.run(feed, **OWN))
    expected = [{("ai-input=no", place), ("tdm-reservation", "tdmrep.json"), ("noai", "header")}] * 3
    assert sorted(record.sheet.title.value for record in records) == ["Post 1", "Post 2", "Post 3"]
    assert [said(record) for record in records] == expected
    assert command("replay").code == 0
    assert ([said(record) for record in parcferme.records()], site.count("/live")) == (expected, 1)


@pytest.mark.parametrize(("rule", "status"), [("", 503), ("Disallow: /live", 200)])
def test_a_live_blog_whose_page_cannot_be_had_keeps_its_entries_and_its_sites_wishes(site, rule, status):
    site.serve("/robots.txt", f"{ROBOTS.format('/live')}\n{rule}", content_type="text/plain")
    records = list(parcferme.run(live_blog(site, site.serve("/live", pages.article(), status)), **OWN))
    expected = ("OK", {("ai-input=no", "robots.txt"), ("unknown", "meta")})
    assert [(record.status, said(record)) for record in records] == [expected] * 3
    assert site.count("/live") == (0 if rule else 1)


def test_a_live_blog_whose_page_is_a_consent_wall_has_unknown_wishes(site):
    request = "We use cookies to store information on your device and to personalise adverts. Accept all to continue."
    wall = f"<html><title>Before you continue</title><h1>Before you continue</h1><p>{request}</p><button>Accept all"
    records = parcferme.run(live_blog(site, site.serve("/live", wall)), **OWN)
    assert [said(record) for record in records] == [{("unknown", "meta")}] * 3


def test_every_line_of_an_archived_header_is_read(tmp_path):
    reply = f"HTTP/1.1 200 OK\r\nContent-Signal: ai-input=no\r\nContent-Signal: search=no\r\n\r\n{pages.article()}"
    about = "WARC-Type: response\r\nWARC-Date: 2026-03-14T00:00:00Z\r\nWARC-Target-URI: https://example.com/race"
    (archive := tmp_path / "crawl.warc").write_bytes(
        f"WARC/1.0\r\n{about}\r\nContent-Length: {len(reply)}\r\n\r\n{reply}\r\n\r\n".encode()
    )
    (record,) = parcferme.run(archive, **OWN)
    assert said(record) == {("ai-input=no", "header"), ("search=no", "header")}


def test_extract_gives_the_reservations():
    article = parcferme.extract(pages.article(head=META), headers={"TDM-Reservation": "1"})
    assert said(article) == {("ai-input=no", "meta"), ("tdm-reservation", "header")}
    text = "\n\n".join(pages.PARAGRAPHS).encode()
    assert said(parcferme.extract(text, headers={"Content-Type": "text/plain", **NO})) == {("ai-input=no", "header")}


def test_a_story_in_embedded_json_keeps_its_pages_reservations():
    story = {"@type": "NewsArticle", "headline": pages.TITLE, "articleBody": "\n\n".join(pages.PARAGRAPHS * 3)}
    page = pages.shell(head=f'{META}<script type="application/ld+json">{json.dumps(story)}</script>')
    assert said(parcferme.extract(page)) == {("ai-input=no", "meta")}
