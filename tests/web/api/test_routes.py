import csv
import io
import json
import socket
from urllib.parse import urlencode

import pytest

from parcferme import Record
from tests.support.command import LOOPBACK, wait_until
from tests.support.ledger import Ledger
from tests.support.pages import PARAGRAPHS, TITLE, article, numbered
from tests.support.sabotage import sabotage
from tests.support.served import served
from tests.support.site import Site

FLAGS = (*LOOPBACK, "--no-render", "--workers", "1")


@pytest.fixture(scope="module")
def site():
    with Site() as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARCFERME_MAX_BODY_BYTES", "300000")
        patch.setenv("PARCFERME_MAX_QUEUE", "70")
        with served("--store", tmp_path_factory.mktemp("store"), *FLAGS) as running:
            yield running


def ask(server, route, **query):
    return server.get(f"/api/v1/{route}?{urlencode(query, doseq=True)}")


def test_a_page_gives_its_sheet_and_is_then_found_with_its_bytes(server):
    page = article(paragraphs=[*PARAGRAPHS, "The driver said that the किताब was on the table all day."])
    reply = server.post("/api/v1/deconstruct", {"html": page, "id": "mine", "extra": {"link": [1]}})
    record = Record.from_dict(reply.json)
    assert (reply.status, record.sheet.title.value, record.input, record.extra) == (200, TITLE, "mine", {"link": [1]})
    assert server.get(f"/api/v1/records/{record.id}").json == reply.json
    raw = server.get(f"/api/v1/records/{record.id}/raw")
    assert (raw.body, raw.headers["Content-Type"]) == (page.encode(), "application/octet-stream")
    assert raw.headers["Content-Disposition"].startswith("attachment")
    wait_until(lambda: not ask(server, "records", search="किताब").json["not_indexed"])
    assert [item["id"] for item in ask(server, "records", search="किताब").json["items"]] == [record.id]
    assert ask(server, "explain", input="mine", expect="the किताब was").json["expected"]["verdict"] == "present"


def test_a_failure_is_never_a_200_and_a_retry_mends_it(server, site):
    reply = server.post("/api/v1/deconstruct", {"url": site.url("/late")})
    assert (reply.status, reply.json["sheet"], reply.json["fault"]["reason"]) == (422, None, "not_found")
    path = f"/api/v1/records/{reply.json['id']}"
    assert server.get(path).status == 422
    site.serve("/late", numbered(1))
    assert server.finished(server.post("/api/v1/retry", {"id": [reply.json["id"]]}))["articles"]["ok"] == 1
    assert server.get(path).status == 200


def test_a_feed_is_not_passed_off_as_one_of_its_articles(server, site):
    item = f"<item><link>{site.serve('/listed', numbered(2))}</link></item>"
    feed = site.serve("/feed", f"<rss version='2.0'><channel>{item}</channel></rss>", content_type="text/xml")
    reply = server.post("/api/v1/deconstruct", {"url": feed})
    assert reply.status == 409
    wait_until(lambda: server.get(reply.headers["Location"]).json["articles"]["ok"] == 1)


def test_a_batch_is_accounted_for_paged_and_exported(server, tmp_path):
    (local := tmp_path / "page.html").write_text(article())
    given = [*({"html": numbered(100 + number)} for number in range(60)), str(local)]
    batch = server.finished(server.post("/api/v1/batches", {"inputs": given, "name": "monday"}))
    assert batch["articles"] == {"admitted": 61, "ok": 60, "suspect": 0, "failed": 1, "waiting": 0}
    ids = batch["record_ids"]
    assert ask(server, "explain", input=ids[0]).json["history"]["came_from"][0]["name"] == "monday"
    first = ask(server, "records", id=ids).json
    second = ask(server, "records", id=ids, cursor=first["next_cursor"]).json
    assert sorted(item["id"] for item in first["items"] + second["items"]) == sorted(ids)
    assert ask(server, "status", id=ids).json["articles"]["failed"] == 1
    assert sorted(json.loads(line)["id"] for line in ask(server, "export", id=ids).body.splitlines()) == sorted(ids)
    assert len(ask(server, "export", id=ids, format="json").json) == 61
    assert len(list(csv.DictReader(io.StringIO(ask(server, "export", id=ids, format="csv").body.decode())))) == 61
    parquet = ask(server, "export", id=ids, format="parquet").body
    assert parquet[:4] == parquet[-4:] == b"PAR1"


def test_a_file_is_a_batch(server, site):
    table = f"url,desk\n{site.serve('/row', numbered(3))},sport\n"
    (found,) = server.finished(server.request("POST", "/api/v1/uploads?name=desk.csv", table))["record_ids"]
    assert server.get(f"/api/v1/records/{found}").json["extra"] == {"desk": "sport"}


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "{}",
        '{"text": "a", "html": "b"}',
        '{"text": "a", "path": "page.html"}',
        r'{"text": "a\u0000"}',
        r'{"text": "\ud800"}',
        r'{"text": "a", "\ud800": 1}',
        *(
            f'{{"text": "a", "extra": {{"n": {value}}}}}'
            for value in ("9" * 30, "9" * 9000, "1e999", "NaN", "[" * 99 + "]" * 99, "[" * 99_999)
        ),
    ],
    ids=lambda body: body[:40] + str(len(body)),
)
def test_a_malformed_body_is_a_400_without_a_record(server, body):
    reply = server.request("POST", "/api/v1/deconstruct", body, {"Content-Type": "application/json"})
    assert (reply.status, list(reply.json)) == (400, ["detail"])


@pytest.mark.parametrize(
    "query", ["staus=ok", "status=fine", "search=%00", "search=!", "cursor=x", "since=soon", "limit=" + "9" * 30]
)
def test_a_bad_filter_is_named(server, query):
    reply = server.get(f"/api/v1/records?{query}")
    assert reply.status == 400
    assert query.partition("=")[0] in reply.json["detail"] or "NUL" in reply.json["detail"]


@pytest.mark.parametrize("route", ["uploads", "deconstruct"])
def test_a_chunked_body_meets_the_limit(server, route):
    head = f"POST /api/v1/{route} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{300_001:x}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(head.encode() + b" " * 300_001 + b"\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_batch_past_the_queues_limit_is_refused_whole(server, site):
    urls = [site.url(f"/many/{number}") for number in range(71)]
    assert server.post("/api/v1/batches", {"inputs": urls}).status == 413
    assert server.request("POST", "/api/v1/uploads", "\n".join(urls)).status == 413
    assert ask(server, "explain", input=urls[0]).json["answer"] == "never_seen"


def test_health_sends_one_canary_a_minute(server):
    assert server.get("/health").json["status"] == "ok"
    sent_at = ask(server, "status").json["canary"]["sent_at"]
    assert server.get("/health").status == server.request("HEAD", "/health").status == 200
    assert ask(server, "status").json["canary"]["sent_at"] == sent_at
    assert b"parcferme_canary_passed 1" in server.get("/metrics").body


def test_health_fails_with_the_canary_and_with_the_store(monkeypatch, tmp_path):
    sabotage(monkeypatch, tmp_path, "deconstruct", "raise KeyError('broken')")
    ledger = Ledger()
    with ledger.store, served(*FLAGS) as broken:
        reply = broken.get("/health")
        assert (reply.status, "The canary failed" in reply.json["detail"]) == (503, True)
        ledger.sql("DROP TABLE canaries")
        for path in ("/health", "/api/v1/status"):
            reply = broken.get(path)
            assert (reply.status, "cannot be used" in reply.json["detail"]) == (503, True)


def test_json_sent_as_a_form_is_told_what_it_lacks(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = server.request("POST", "/api/v1/deconstruct", '{"text": "It rained."}', form)
    assert (reply.status, "Content-Type: application/json" in reply.json["detail"]) == (400, True)
