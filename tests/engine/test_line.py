"""Each place where the line can break is broken for real."""

import asyncio
import gzip
import json
from hashlib import sha256
from pathlib import Path

import pytest
from aiohttp import web

import parcferme
from parcferme import Reason, Status
from parcferme.formats import links
from tests.support.command import LOOPBACK
from tests.support.command import parcferme as command
from tests.support.feeds import item, rss
from tests.support.pages import PARAGRAPHS, TITLE, article, numbered, shell
from tests.support.sabotage import sabotage
from tests.support.site import Site


def one(url, **settings):
    (record,) = parcferme.run(url, **{"allow_private": True, "delay": 0, "render": False, "max_wait": 2} | settings)
    return record


def steps(record):
    return [(attempt.step, attempt.outcome) for attempt in record.attempts]


def counts(record):
    return record.counts.raw_bytes, record.counts.text_chars, record.counts.filled_fields


def in_turn(*replies):
    remaining = list(replies)

    async def reply(request):
        return web.Response(content_type="text/html", **remaining.pop(0))

    return reply


def test_a_403_breaks_ingest_and_keeps_the_domain_as_a_hint(site):
    record = one(site.serve("/f1/some-race", "Forbidden", status=403))
    fault = record.fault
    assert (record.status, fault.stage, fault.reason) == ("DECONSTRUCTION_FAILED", "ingest", "access_denied")
    assert (fault.domain_hint.value, fault.domain_hint.origin) == ("f1", "url")
    assert (counts(record), record.raw.sha256) == ((9, 0, 0), sha256(b"Forbidden").hexdigest())
    assert any("canary passed" in line for line in fault.observed)


def test_a_broken_parser_is_blamed_on_parse(site, monkeypatch, tmp_path):
    sabotage(monkeypatch, tmp_path, "parse", "if b'Okonde' in args[0][0].body: raise KeyError('container')")
    record = one(site.serve("/story", article()))
    assert (record.fault.stage, record.fault.reason) == ("parse", "internal_error")
    assert counts(record) == (len(article()), 0, 0)


def test_text_without_claims_breaks_deconstruct(site):
    questions = [f"Who do you think will win round {n} of the championship when the cars return?" for n in range(8)]
    record = one(site.serve("/quiz", article("Eight questions for the season", questions)))
    assert (record.fault.stage, record.fault.reason) == ("deconstruct", "no_information_points")
    assert record.counts.text_chars == len("\n\n".join(questions))
    assert record.counts.filled_fields >= 1


def test_a_broken_deconstructor_fails_the_canary(site, monkeypatch, tmp_path):
    sabotage(monkeypatch, tmp_path, "deconstruct", "raise KeyError('points')")
    running = parcferme.run(site.serve("/story", article()), allow_private=True)
    record = next(running)
    assert (record.fault.stage, record.fault.reason) == ("deconstruct", "internal_error")
    assert counts(record) == (len(article()), len("\n\n".join(PARAGRAPHS)), 0)
    assert "line itself is broken" in record.fault.inferred[0]
    with pytest.raises(parcferme.LineBroken, match="canary failed"):
        next(running)


def test_the_canarys_exemption_is_its_own(site):
    record = one(site.serve("/story", article()), allow_private=False)
    assert (record.fault.reason, record.raw, site.hits) == ("private_address", None, [])
    assert any("canary passed" in line for line in record.fault.observed)


@pytest.mark.parametrize(
    ("harm", "reason"), [("ctypes.string_at(0)", "worker_crashed"), ("ctypes.PyDLL(None).sleep(600)", "timeout")]
)
def test_a_page_that_kills_or_hangs_its_worker_fails_alone(monkeypatch, tmp_path, harm, reason):
    sabotage(monkeypatch, tmp_path, "deconstruct", f"if 'scored 13 points' in args[0].text: {harm}")
    rows = [{"id": n, "html": numbered(n)} for n in range(8)]
    records = {record.input: record for record in parcferme.run(rows, workers=1, timeout=8)}
    lost = records.pop("3")
    assert (lost.fault.stage, lost.fault.reason, lost.counts.text_chars > 0) == ("deconstruct", reason, True)
    assert [record.status for record in records.values()] == [Status.OK] * 7


def test_retry_after_is_waited_out(site):
    url = site.handle("/story", in_turn({"status": 429, "headers": {"Retry-After": "2"}}, {"text": article()}))
    record = one(url, max_wait=5)
    assert steps(record) == [("fetch", "rate_limited"), ("refetch", "ok")]
    first, second = (hit.at for hit in site.hits if hit.path == "/story")
    assert second - first >= 2


def test_a_wait_past_the_budget_fails_at_once_and_says_so(site):
    record = one(site.serve("/story", status=429, headers={"Retry-After": "3600"}))
    assert (steps(record), record.fault.retryable) == ([("fetch", "rate_limited")], True)
    assert any("3600 s" in line for line in record.fault.observed)


def test_a_wait_that_the_browser_is_asked_for_holds_the_host_too(site):
    refusals = in_turn({"status": 403}, {"status": 429, "text": "Slow down", "headers": {"Retry-After": "3600"}})
    urls = [site.handle("/first", refusals), site.serve("/second", article())]
    _, second = parcferme.run(urls, allow_private=True, delay=0, retries=0, concurrency=1)
    assert (second.fault.reason, site.count("/second")) == (Reason.RATE_LIMITED, 0)


def test_a_feed_that_a_proxy_has_marked_as_changed_is_still_a_feed(site):
    story = site.serve("/story", article())
    record = one(site.serve("/feed", rss(item(story)), status=203, content_type="application/rss+xml"))
    assert (record.input, record.status) == (story, Status.OK)


def test_refetches_run_out(site):
    record = one(site.serve("/story", "Oops", status=500), max_wait=0)
    assert steps(record) == [("fetch", "server_error"), ("refetch", "server_error"), ("refetch", "server_error")]


def test_next_pages_are_joined(site):
    more = [f"The gearbox failed for the {word} time in testing at Dunmarrow, the team said." for word in "ab"]
    pager = '<div class="pager">Page 1 of 2 <a rel="next" href="/story/2">Next page</a></div>'
    site.serve("/story/2", article(paragraphs=[*more, "Corvane has since ordered forty new casings from a boat yard."]))
    record = one(site.serve("/story", article(head='<link rel="next" href="/story/2">', after=pager)))
    assert steps(record) == [("fetch", "truncated"), ("next_page", "ok")]
    assert record.article.text.startswith(PARAGRAPHS[0])
    assert record.article.text.endswith("boat yard.")


def test_a_missing_next_page_leaves_the_first_suspect(site):
    pager = '<div class="pager">Page 1 of 2 <a rel="next" href="/story/2">Next page</a></div>'
    record = one(site.serve("/story", article(head='<link rel="next" href="/story/2">', after=pager)))
    assert (record.status, steps(record)) == (Status.SUSPECT, [("fetch", "truncated"), ("next_page", "not_found")])


def test_a_shell_is_recovered_from_its_amp_copy(site):
    site.serve("/amp", article())
    record = one(site.serve("/story", shell(head='<link rel="amphtml" href="/amp">')))
    assert (record.status, steps(record)[-1]) == (Status.OK, ("amp", "ok"))


def test_a_script_built_page_is_recovered_in_the_browser(site):
    site.serve("/app.js", f"document.body.innerHTML = {json.dumps(article())}", content_type="text/javascript")
    record = one(site.serve("/story", shell()), render=True)
    assert (steps(record)[0], steps(record)[-1]) == (("fetch", "js_shell"), ("browser", "ok"))
    assert record.sheet.title.value == TITLE


def test_a_403_gets_one_browser_visit(site):
    record = one(site.serve("/story", "Forbidden", status=403), render=True)
    assert steps(record) == [("fetch", "access_denied"), ("browser", "access_denied")]
    assert site.count("/story") == 2


def test_without_a_browser_the_fault_says_how_to_get_one(site):
    record = one(site.serve("/story", shell()), render=True, browser="no-such-chromium")
    assert record.fault.reason is Reason.JS_SHELL
    assert "install" in record.fault.advice


def test_after_a_paywall_no_other_copy_is_tried(site):
    site.serve("/amp", article())
    wall = '<div class="paywall"><p>Subscribe to continue reading. This story is for subscribers only.</p></div>'
    teaser = article(paragraphs=[PARAGRAPHS[0][:-1] + "..."], head='<link rel="amphtml" href="/amp">', after=wall)
    record = one(site.serve("/story", teaser), render=True)
    assert (steps(record), record.article, site.count("/amp")) == ([("fetch", "paywall")], None, 0)


def test_hostile_replies_each_get_their_reason(site):
    async def drip(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        for _ in range(300):
            await response.write(b"<p>")
            await asyncio.sleep(0.1)
        return response

    reasons = {
        site.serve("/bomb", gzip.compress(bytes(40 << 20), 1), headers={"Content-Encoding": "gzip"}): "too_large",
        site.handle("/drip", drip): "timeout",
        site.serve("/deep", "<div>" * 100_000 + "text"): "too_large",
    }
    records = parcferme.run(list(reasons), allow_private=True, delay=0, timeout=3)
    assert {record.input: record.fault.reason for record in records} == reasons
    assert site.count("/drip") == 1


def test_a_page_of_a_script_and_a_refresh_is_followed_without_a_browser(site):
    refresh = f'<meta http-equiv="refresh" content="0;url={site.serve("/story", article())}">'
    record = one(site.serve("/moved", shell(f"<script>{'track();' * 400}</script>", refresh)))
    assert (steps(record), record.sheet.title.value) == ([("fetch", "ok")], TITLE)


def by_first_type(**bodies):
    """Serves the first type in Accept that it has."""

    async def reply(request):
        for wanted in request.headers["Accept"].split(","):
            content_type = wanted.partition(";")[0]
            if body := bodies.get(content_type.partition("/")[2].removesuffix("+xml")):
                return web.Response(text=body, content_type=content_type)
        return web.Response(status=406)

    return reply


def test_a_feed_is_asked_for_as_a_feed_and_a_story_as_a_page(site):
    story = site.handle("/story", by_first_type(html=article(), rss=rss()))
    feed = site.handle("/news", by_first_type(html=shell(), rss=rss(item(story))))
    Path("feeds.opml").write_text(f'<opml version="2.0"><body><outline xmlUrl="{feed}"/></body></opml>')
    assert one("feeds.opml").sheet.title.value == TITLE


def test_a_watched_home_page_is_still_given_as_a_page(site):
    site.serve("/feed", rss(item(site.serve("/story", article()))), content_type="application/rss+xml")
    home = shell(head='<link rel="alternate" type="application/rss+xml" href="/feed">')
    url = site.handle("/", by_first_type(html=home, xml="<status>up</status>"))
    ran = command("watch", url, "--once", "--no-render", "--workers", 1, *LOOPBACK)
    assert [record.status for record in ran.records] == ["OK"]


@pytest.fixture
def aggregator(monkeypatch):
    """A server that stands for an aggregator, by the name `localhost`."""
    rules = links.package_data(links.__package__, "links") | {"aggregators": [{"address": "localhost/"}]}
    monkeypatch.setattr(links, "package_data", lambda *_: rules)
    monkeypatch.setattr(links, "_aggregators", links._aggregators.__wrapped__)
    with Site("localhost") as server:
        yield server


def test_a_link_that_stops_at_an_aggregator_is_unresolved(site, aggregator):
    aggregator.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
    site.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
    expected = {
        aggregator.url("/closed"): "unresolved_link",
        site.serve("/short", status=302, headers={"Location": aggregator.url("/closed")}): "unresolved_link",
        aggregator.serve("/loop", status=302, headers={"Location": "/loop"}): "unresolved_link",
        aggregator.serve("/refused", "Forbidden", status=403): "unresolved_link",
        aggregator.serve("/busy", "Try later", status=503): "server_error",
        aggregator.serve("/on", status=302, headers={"Location": site.url("/closed")}): "robots_disallowed",
    }
    run = parcferme.run(list(expected), allow_private=True, delay=0, render=False, retries=0)
    faults = {record.input: record.fault for record in run}
    assert {url: fault.reason for url, fault in faults.items()} == expected
    closed = faults[aggregator.url("/closed")]
    assert "robots.txt disallows /closed" in closed.observed[1]
    assert closed.advice.startswith("Follow the publisher's own feed")
