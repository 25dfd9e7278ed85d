"""Inputs that change their kind or are met twice are counted once, and no password leaves the ledger."""

import json
import logging
import time
from dataclasses import replace
from importlib import import_module

from aiohttp import web

import parcferme as library
from parcferme.engine.progress import RunOptions
from parcferme.engine.start import start_on
from parcferme.settings.loading import load_settings
from parcferme.sources.base.names import url_input
from parcferme.store.queries.retries import tickets_to_retry
from parcferme.store.queries.selection import Selection
from tests.support.feeds import item, rss
from tests.support.pages import article

QUICK = {"allow_private": True, "delay": 0, "retries": 0, "render": False, "workers": 1}


def run(*inputs):
    return list(library.run(inputs, **QUICK))


def test_a_retried_feed_and_its_failed_story_give_one_record(site):
    site.serve("/a", status=503)
    feed = site.serve("/rss", rss(item("/a")))
    run(feed)
    site.serve("/rss", status=503)
    run(feed)
    site.serve("/rss", rss(item("/a")))
    site.serve("/a", article())

    def one_batch_each(desk):
        for ticket in tickets_to_retry(desk.store, Selection()):
            yield ticket
            time.sleep(0.5)

    retry = start_on(one_batch_each, RunOptions(), load_settings(QUICK))
    assert [done.record.status for done in retry] == ["OK"]
    assert str(retry.progress.accounts.articles) == "1 admitted = 1 OK + 0 suspect + 0 failed + 0 waiting"


def test_an_article_that_was_once_watched_can_still_be_run(site):
    url = site.serve("/story", article())
    as_source = replace(url_input(url, url), expects="source")
    (watched,) = start_on(lambda _: iter([as_source]), RunOptions(), load_settings(QUICK), create_store=True)
    assert watched.record.fault.reason == "unsupported_type"
    assert [record.status for record in run(url)] == ["OK"]


def test_a_bug_in_telling_a_cut_replys_kind_fails_that_input_alone(site, monkeypatch):
    async def cut(request):
        reply = web.StreamResponse(headers={"Content-Length": "5000"})
        await reply.prepare(request)
        await reply.write(b"<rss><channel>")
        request.transport.close()
        return reply

    def broken(given, capture):
        if capture.url.endswith("/cut"):
            raise KeyError("a bug")

    monkeypatch.setattr(import_module("parcferme.sources.remote"), "container_kind", broken)
    (record,) = run(site.handle("/cut", cut))
    assert record.fault.reason == "internal_error"


def test_a_password_in_an_address_goes_to_its_server_and_into_no_record_or_log(site, caplog):
    caplog.set_level(logging.INFO, "parcferme")
    story = site.serve("/a", article())
    private = story.replace("://", "://me:s3cret@")
    records = run(private, "https://me:s3cret@[", {"url": f"{private}?row", "html": 7})
    assert {record.input for record in records} == {story, "https://[", f"{story}?row"}
    assert "Authorization" in next(hit.headers for hit in site.hits if hit.path == "/a")
    assert story in caplog.text
    assert "s3cret" not in json.dumps([record.to_dict() for record in records]) + caplog.text


def test_feeds_have_their_own_account_and_count_in_the_failed_share(site):
    site.serve("/a", article())
    feeds = [site.serve("/whole", rss(item("/a"))), site.serve("/cut", rss(item("/a"), item("/never"))[:-30])]
    running = library.run(feeds, **QUICK)
    assert sorted(record.status for record in running) == ["DECONSTRUCTION_FAILED", "OK"]
    accounts = running.accounts
    assert str(accounts.articles) == "1 admitted = 1 OK + 0 suspect + 0 failed + 0 waiting"
    assert str(accounts.containers) == "2 admitted = 1 OK + 0 suspect + 1 failed + 0 waiting"
    assert (accounts.repeats, accounts.failed_share) == (1, 1 / 3)


def test_watching_an_articles_address_does_not_replace_its_sheet(site):
    url = site.serve("/story", article())
    (first,) = start_on(lambda _: iter([url_input(url, url)]), RunOptions(), load_settings(QUICK), create_store=True)
    as_source = replace(url_input(url, url), expects="source")
    (watched,) = start_on(lambda _: iter([as_source]), RunOptions(), load_settings(QUICK))
    assert (watched.record.status, watched.record) == ("OK", first.record)
