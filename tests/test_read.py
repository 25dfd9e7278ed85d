import asyncio
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from email.message import Message
from pathlib import Path

import psutil
import pytest
from aiohttp import web
from markdown_it import MarkdownIt

import parcferme
from tests.support import pages
from tests.support.feeds import item, rss

LOOPBACK = {"allow_private": True, "delay": 0, "render": False, "workers": 1}
TEXT = "\n\n".join(pages.PARAGRAPHS)


@pytest.mark.parametrize(("status", "reason"), [(403, "access_denied"), (404, "not_found"), (503, "server_error")])
def test_the_replys_status_decides_before_its_page(status, reason):
    assert parcferme.extract(pages.article(), status=status).reason == reason
    record = parcferme.deconstruct(pages.article(), status=status)
    assert (record.fault.reason, record.raw.http_status) == (reason, status)


def as_message(name, value):
    message = Message()
    message[name] = value
    return message


@pytest.mark.parametrize(
    "spell",
    [lambda n, v: {n: v}, lambda n, v: [(n.upper(), v)], lambda n, v: {n.encode(): [v.encode()]}, as_message],
)
def test_headers_count_as_any_library_gives_them(spell):
    assert (
        parcferme.extract("<p>Wait</p>", status=403, headers=spell("cf-mitigated", "challenge")).reason
        == "bot_challenge"
    )
    page = pages.article("Okonde wins, says Пётр").replace('<meta charset="utf-8">', "")
    headers = spell("Content-Type", "text/html; charset=koi8-r")
    for html in (page.encode("koi8-r"), page):
        assert parcferme.extract(html, status=200, headers=headers).title == "Okonde wins, says Пётр"


def test_a_text_takes_what_the_caller_knows():
    when = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
    record = parcferme.deconstruct_text(TEXT, "A win", published=when, source="Gridline", authors=["Ferris Quillon"])
    fields = (record.article.published, record.sheet.source, record.article.authors)
    assert [(each.value, each.origin) for each in fields] == [
        (when, "user"),
        ("Gridline", "user"),
        (("Ferris Quillon",), "user"),
    ]
    assert parcferme.deconstruct_text(TEXT, published="14 March 2026").article.published.value == date(2026, 3, 14)


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [
        *((parcferme.extract, "status", value) for value in ("200", 0, True, 200.5)),
        *((parcferme.deconstruct, "headers", value) for value in ("a: b", 3, ["a"])),
        *((parcferme.deconstruct_text, "published", value) for value in ("soon", "03/04/2026", 5.5)),
        (parcferme.deconstruct_text, "authors", [1]),
        (parcferme.deconstruct_text, "source", 1),
        (parcferme.read, "dealy", 1),
        (parcferme.read, "store", "desk"),
        (parcferme.deconstruct_text, "authors", {"name": "Ann Lee"}),
        (lambda _, records: parcferme.export(records, "table.csv"), "records", None),
        (lambda _, path: parcferme.export([], path), "path", None),
    ],
)
def test_a_wrong_argument_is_named(call, name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        call(TEXT, **{name: value})


def test_a_record_gives_its_story_as_markdown():
    more = "<h2>What <b>comes</b> next</h2><ul><li>Tyres are *free* from the next round on.</li><li>Fuel is limited to 100 kg.</li></ul>"  # noqa: E501
    head = '<meta property="article:published_time" content="2026-03-14">'
    page = pages.article(head=head, after=f"{more}<p>The rule says that &lt;script&gt; is no part of a car.</p>")
    record = parcferme.Record.from_dict(parcferme.deconstruct(page, "https://example.com/race").to_dict())
    markdown = record.to_markdown()
    assert markdown.startswith(
        f"# {pages.TITLE}\n\n- Source: Gridline\n- Published: 2026-03-14\n- Address: https://example.com/race\n\n{TEXT}"
    )
    html = MarkdownIt().render(markdown)
    assert "<h2>What comes next</h2>\n<ul>\n<li>Tyres are *free* from" in html and "&lt;script&gt;" in html


def test_a_failure_has_no_markdown():
    with pytest.raises(ValueError, match="access_denied"):
        parcferme.deconstruct(pages.article(), status=403).to_markdown()


def test_read_recovers_and_gates_and_leaves_nothing(site):
    replies = iter([web.Response(status=503), web.Response(text=pages.article(), content_type="text/html")])

    async def flaky(_):
        return next(replies)

    record = parcferme.read(site.handle("/race", flaky), **LOOPBACK)
    assert (record.status, [each.outcome for each in record.attempts]) == ("OK", ["server_error", "ok"])
    refused = parcferme.read(site.serve("/refused", "No", status=403), **LOOPBACK)
    assert refused.fault.reason == "access_denied" and "canary passed" in refused.fault.observed[-1]
    assert list(Path().iterdir()) == []


def test_read_opens_no_file_no_private_address_and_no_feeds_links(site):
    Path("saved.html").write_text(pages.article())
    url = site.serve("/race", pages.article())
    for name in ("saved.html", Path("saved.html").absolute().as_uri(), ""):
        assert parcferme.read(name, **LOOPBACK).fault.reason == "invalid_input"
    assert parcferme.read(url, workers=1).fault.reason == "private_address"
    assert parcferme.read(site.serve("/feed", rss(item(url))), **LOOPBACK).fault.reason == "not_an_article"
    assert site.count("/race") == 0


def test_reads_share_their_workers_and_robots(site):
    parcferme.read(site.serve("/0", pages.article()), **LOOPBACK)
    children = set(psutil.Process().children())
    assert parcferme.read(site.serve("/1", pages.article()), **LOOPBACK).status == "OK"
    assert set(psutil.Process().children()) == children
    assert site.count("/robots.txt") == 1


def test_a_hosts_delay_holds_across_threads_and_settings(site):
    arrivals = []

    async def noted(_):
        arrivals.append(time.monotonic())
        return web.Response(text=pages.article(), content_type="text/html")

    url = site.handle("/race", noted)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: parcferme.read(url, **LOOPBACK | {"delay": 0.5, "retries": n % 2}), range(4)))
    assert arrivals[-1] - arrivals[0] > 1 and len(arrivals) == 4


async def test_aread_can_be_gathered_and_cancelled(site):
    async def never(_):
        await asyncio.sleep(60)

    with pytest.raises(TimeoutError):
        await asyncio.wait_for(parcferme.aread(site.handle("/slow", never), **LOOPBACK), 0.3)
    urls = [site.serve(f"/{number}", pages.numbered(number)) for number in range(5)]
    records = await asyncio.gather(*(parcferme.aread(url, **LOOPBACK) for url in urls))
    assert [(record.url, record.status) for record in records] == [(url, "OK") for url in urls]


async def test_async_for_loses_no_record_to_a_timeout():
    rows, names = [{"id": str(number), "html": pages.numbered(number)} for number in range(3)], []
    async with parcferme.run(rows, workers=1) as records:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(records), 0.01)
        names += [record.input async for record in records]
    assert sorted(names) == ["0", "1", "2"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_program_that_reads_and_forks_ends_cleanly(site):
    read = f"print(parcferme.read({site.serve('/race', pages.article())!r}, **{LOOPBACK}).status, flush=True)"
    program = f"import os, parcferme\n{read}\nif os.fork(): os.wait()\n{read}"
    arguments = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", program]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=120, check=False)
    assert (done.stdout.split(), done.stderr, done.returncode) == (["OK"] * 3, "", 0)
