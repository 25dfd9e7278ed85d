"""Batches live in the ledger: they follow retries, and outlive the server."""

import asyncio
import csv
import io
import threading
from urllib.parse import urlencode

import pytest
from aiohttp import web

from parcferme.settings.schema import Settings
from parcferme.store.batches import Part, create_batch, parts_of
from parcferme.store.store import open_store
from tests.support.command import LOOPBACK, wait_until
from tests.support.ledger import Ledger
from tests.support.pages import numbered
from tests.support.served import served

FLAGS = (*LOOPBACK, "--no-render", "--workers", "1")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARCFERME_RETRIES", "0")
        with served("--store", tmp_path_factory.mktemp("store"), *FLAGS) as running:
            yield running


def counts(*, ok=0, failed=0, waiting=0):
    return {"admitted": ok + failed + waiting, "ok": ok, "suspect": 0, "failed": failed, "waiting": waiting}


def hand_in(server, *inputs, name="batch"):
    return server.finished(server.post("/api/v1/batches", {"inputs": inputs, "name": name}))


def now(server, batch):
    return server.get(f"/api/v1/batches/{batch['id']}").json


def feed(site, *links):
    items = "".join(f"<item><link>{link}</link></item>" for link in links)
    return site.serve("/feed", f"<rss version='2.0'><channel>{items}</channel></rss>", content_type="text/xml")


def held_back(site, path, page):
    """An address that answers only once the event is set."""
    released = threading.Event()

    async def reply(_):
        while not released.is_set():
            await asyncio.sleep(0.02)
        return web.Response(text=page, content_type="text/html")

    return site.handle(path, reply), released


def test_counts_follow_a_retry_made_elsewhere(server, site):
    batch = hand_in(server, site.serve("/a", numbered(1)), site.url("/b"))
    assert batch["articles"] == counts(ok=1, failed=1)
    site.serve("/b", numbered(2))
    server.finished(server.post("/api/v1/retry", {"id": batch["record_ids"], "status": ["failed"]}))
    assert now(server, batch)["articles"] == counts(ok=2)


def test_a_batch_retries_its_own_failures_and_no_others(server, site):
    other = hand_in(server, site.url("/other"))
    batch = hand_in(server, site.serve("/a", numbered(3)), site.url("/b"), site.url("/a"))
    _, released = held_back(site, "/b", numbered(4))
    accepted = server.post(f"/api/v1/batches/{batch['id']}/retry")
    assert (accepted.json["id"], accepted.json["articles"]) == (batch["id"], counts(ok=1, waiting=1))
    assert server.post(f"/api/v1/batches/{batch['id']}/retry").status == 409
    released.set()
    again = server.finished(accepted)
    assert (again["articles"], again["repeats"]) == (counts(ok=2), 1)
    assert (site.count("/a"), site.count("/other"), now(server, other)["articles"]) == (1, 1, counts(failed=1))


@pytest.mark.parametrize("route", ["batches/{id}/retry", "retry"])
def test_a_mended_feed_brings_its_stories_into_the_batch(server, site, route):
    site.serve("/feed", "<rss version='2.0'><channel><item>", content_type="text/xml")
    batch = hand_in(server, site.url("/feed"))
    assert batch["containers"] == counts(ok=1, failed=1)
    feed(site, site.serve("/a", numbered(5)), site.serve("/b", numbered(6)))
    server.finished(server.post(f"/api/v1/{route.format(**batch)}", {"batch": [batch["id"]]}))
    assert (now(server, batch)["articles"], now(server, batch)["containers"]) == (counts(ok=2), counts(ok=2))


def test_two_tables_that_share_a_link_each_export_their_own_rows(server, site):
    shared, own = site.serve("/shared", numbered(7)), site.serve("/own", numbered(8))
    tables = {"one.csv": [(shared, "sport")], "two.csv": [(shared, "politics"), (own, "money")]}
    batches = {}
    for name, rows in tables.items():
        table = "url,desk\n" + "".join(f"{url},{desk}\n" for url, desk in rows)
        batches[name] = server.finished(server.request("POST", f"/api/v1/uploads?name={name}", table))["id"]
    for name, batch in batches.items():
        exported = server.get(f"/api/v1/export?batch={batch}&format=csv").body.decode("utf-8-sig")
        assert [(row["url"], row["desk"]) for row in csv.DictReader(io.StringIO(exported))] == tables[name]
        assert server.get(f"/api/v1/status?batch={batch}").json["articles"]["admitted"] == len(tables[name])


def test_batches_are_listed_newest_first_without_single_requests(server, site):
    for name in ("monday", "tuesday", "wednesday"):
        hand_in(server, {"html": numbered(9)}, name=name)
    assert server.post("/api/v1/deconstruct", {"html": numbered(10)}).status == 200
    first = server.get("/api/v1/batches?limit=2").json
    second = server.get(f"/api/v1/batches?limit=1&cursor={first['next_cursor']}").json
    listed = [(batch["name"], batch["articles"]) for batch in first["items"] + second["items"]]
    assert listed == [(name, counts(ok=1)) for name in ("wednesday", "tuesday", "monday")]
    assert server.get("/api/v1/batches?cursor=x").status == 400


@pytest.mark.parametrize("route", ["deconstruct", "batches", "form"])
def test_asking_again_after_a_passing_failure_fetches_again(server, site, route):
    def succeeds():
        if route == "deconstruct":
            return server.post("/api/v1/deconstruct", {"url": url}).status == 200
        if route == "batches":
            return hand_in(server, url)["articles"] == counts(ok=1)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        path = "/api/v1" + server.request("POST", "/add", f"text={url}", form).headers["Location"]
        wait_until(lambda: server.get(path).json["state"] == "finished")
        return server.get(path).json["articles"] == counts(ok=1)

    url = site.serve("/story", "Back soon", status=503)
    assert not succeeds()
    site.serve("/story", numbered(11))
    assert succeeds()
    fetches = site.count("/story")
    assert (succeeds(), site.count("/story")) == (True, fetches)


def test_no_batch_shows_a_secret(server, site):
    secret = site.url("/gone?api_key=hunter2").replace("://", "://me:hunter2@")
    batch = hand_in(server, secret, name=secret)
    retried = server.request("POST", f"/records/{batch['record_ids'][0]}/retry").headers["Location"]
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    pasted = server.request("POST", "/add", f"text=A headline {secret}%0Aftp://me:hunter2@host/%0A# or {secret}", form)
    wait_until(lambda: all(each["state"] == "finished" for each in server.get("/api/v1/batches").json["items"]))
    pages = (f"/batches/{batch['id']}", retried.partition("?")[0], pasted.headers["Location"], "/batches")
    for path in (*pages, *(f"/api/v1{page}" for page in pages), f"/records/{batch['record_ids'][0]}"):
        reply = server.get(path)
        assert (reply.status, b"hunter2" in reply.body) == (200, False), path
    for body in ({"url": secret, secret: 1}, {"inputs": secret}):
        assert b"hunter2" not in server.post("/api/v1/batches", body).body
    assert b"hunter2" not in server.post("/api/v1/retry", {"since": secret}).body
    for name in ("q", "source", "status", "since"):
        assert b"hunter2" not in server.get(f"/records?{urlencode({name: secret})}").body, name


@pytest.mark.parametrize("kill", [False, True], ids=["stopped", "killed"])
def test_a_batch_goes_on_after_a_restart(either_store, site, kill):
    slow, released = held_back(site, "/slow", numbered(12))
    quick = site.serve("/quick", numbered(13))
    with served(*FLAGS, kill=kill) as first:
        accepted = first.post("/api/v1/batches", {"inputs": [quick, feed(site, slow), quick]})
        wait_until(lambda: now(first, accepted.json)["articles"] == counts(ok=1, waiting=1))
    feed(site)  # It has rolled over, so only the ledger knows of the slow story.
    released.set()
    with served(*FLAGS) as second:
        batch = second.finished(accepted)
        assert (batch["state"], batch["articles"], batch["repeats"]) == ("finished", counts(ok=2), 1)
        assert site.count("/quick") == 1
        assert second.get("/api/v1/batches").json["items"][0]["id"] == batch["id"]
        assert second.get(f"/batches/{batch['id']}").status == 200


def test_a_retry_goes_on_after_a_kill(site):
    with served(*FLAGS, kill=True) as first:
        batch = hand_in(first, site.url("/late"))
        _, released = held_back(site, "/late", numbered(14))
        accepted = first.post("/api/v1/retry", {"batch": [batch["id"]]})
    released.set()
    with served(*FLAGS) as second:
        assert second.finished(accepted)["articles"] == now(second, batch)["articles"] == counts(ok=1)


def test_a_batch_that_was_never_admitted_is_read_at_the_next_start(site):
    table = f"url,desk\n{site.serve('/row', numbered(15))},sport\n".encode()
    parts = [Part("pasted", "pasted text", site.serve("/a", numbered(16)).encode()), Part("file", "desk.csv", table)]
    with open_store(Settings(), create=True) as store:
        create_batch(store, "accepted", "desk.csv", 2, parts, ())
        with served(*FLAGS) as server:
            wait_until(lambda: now(server, {"id": "accepted"})["state"] == "finished")
            assert now(server, {"id": "accepted"})["articles"] == counts(ok=2)
        assert parts_of(store, "accepted") == []


def test_a_batch_that_the_store_stopped_says_why_and_can_be_retried(site):
    ledger = Ledger()
    with ledger.store, served(*FLAGS) as server:
        ledger.sql("ALTER TABLE claims RENAME TO away")
        batch = hand_in(server, site.serve("/a", numbered(17)))
        assert (batch["state"], "cannot be used" in batch["error"]) == ("stopped", True)
        assert b"Retry the batch" in server.get(f"/batches/{batch['id']}").body
        ledger.sql("ALTER TABLE away RENAME TO claims")
        batch = server.finished(server.post(f"/api/v1/batches/{batch['id']}/retry"))
        assert (batch["state"], batch["articles"]) == ("finished", counts(ok=1))
