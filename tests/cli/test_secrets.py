"""Plants secrets in every kind of input, and searches every kind of output for them."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pyarrow.parquet as pq
from sqlalchemy import select

from parcferme.store.ledger.tables import records
from parcferme.store.writes.alerts import Kind, Symptom, raise_alert
from tests.support.command import LOOPBACK, parcferme
from tests.support.feeds import item, rss
from tests.support.ledger import Ledger
from tests.support.pages import article, numbered
from tests.support.served import served

SECRET = re.compile(r".{0,80}s3cr3t.{0,20}", re.IGNORECASE)
RUNNING = (*LOOPBACK, "--workers", "1", "--no-render", "--tolerate", "1")


def printed(*arguments):
    ran = parcferme(*arguments)
    assert "Traceback" not in ran.err
    return ran.out + ran.err


def all_outputs(*names):
    """By where each came from."""
    commands = [("show", *names, "--readable"), ("show", "--history", *names), ("status",), ("status", "--readable")]
    commands += [("explain", names[0], "--readable"), ("export", *names, "--format", "csv")]
    outputs = {command: printed(*command) for command in commands}
    with served() as server:
        listed = (
            server.get("/api/v1/records").json["items"] + server.get("/api/v1/records?kind=container").json["items"]
        )
        paths = ["/", "/records", "/sources", "/metrics", "/api/v1/records", "/api/v1/status"]
        paths += [f"/api/v1/export?format={format}" for format in ("jsonl", "json", "csv", "markdown")]
        paths += [f"/api/v1/explain?input={quote(name, safe='')}" for name in (*names, *(row["id"] for row in listed))]
        paths += [f"/records/{row['id']}" for row in listed]
        for path in paths:
            reply = server.get(path)
            assert (reply.status, b"never_seen" in reply.body) == (200, False), path
            outputs[path] = reply.body.decode()
        Path("all.parquet").write_bytes(server.get("/api/v1/export?format=parquet").body)
    return outputs | {"parquet": str(pq.read_table("all.parquet").to_pylist())}


def leaks(outputs):
    return {where: found[0] for where, text in outputs.items() if (found := SECRET.search(text))}


def test_no_output_holds_a_secret(site):
    story, other = (site.serve(f"/story?p=7&Token=s3cr3t{number}", numbered(number)) for number in (1, 2))
    login = site.serve("/login", numbered(3)).replace("//", "//me:s3cr3t@")
    nested = site.url(f"/gone?next={quote(story, safe='')}#access_token=s3cr3t")
    moved = site.serve("/moved", status=302, headers={"Location": "/gone?X-Amz-Signature=s3cr3t"})
    site.serve("/robots.txt", "User-agent: *\nDisallow: /barred", content_type="text/plain")
    feed = site.serve("/feed?key=s3cr3t", rss(item(site.url("/lost?sig=s3cr3t"))), content_type="application/rss+xml")
    junk = "htps://news.example/a?token=s3cr3t"
    links = [story, other, nested, moved, feed, site.url("/barred?api_key=s3cr3t"), junk]
    Path("links.txt").write_text("\n".join([*links, f"// Was at {story}"]))
    Path("rows.csv").write_text(f"url,n\n{login},x,surplus\n")
    Path("rows.jsonl").write_text(json.dumps({"url": login, "deep": [{"seen": f"Also at {story}.", story: 1}]}))

    ran = parcferme("run", "links.txt", "rows.csv", "rows.jsonl", *RUNNING, "--log-format", "json")
    assert all(line.startswith("{") and json.loads(line) for line in ran.err.splitlines()), ran.err
    twins = [record for record in ran.records if record.input == site.url("/story?p=7&Token=***")]
    assert len({record.id for record in twins}) == len({record.sheet.title.value for record in twins}) == 2
    assert any("Authorization" in hit.headers for hit in site.hits)
    assert len(parcferme("show", story, junk).records) == 2

    outputs = all_outputs(story, login, nested, junk) | {
        "run": ran.out + ran.err,
        "watch": printed("watch", feed, "--once", *RUNNING),
        "audit": printed("audit", "rows.jsonl", "--map", "title=url"),
        "never seen": printed("explain", f"{story}x"),
        "no record": printed("show", f"{story}x"),
        "no such input": printed("export", f"{story}x"),
        "wrong usage": printed("explain", story, story),
    }
    assert leaks(outputs) == {}


def test_secrets_that_an_earlier_version_stored_are_not_shown():
    url, ledger = "https://a.example/story?token=s3cr3t", Ledger()
    with ledger.store:
        feed = ledger.poll("https://a.example/feed?key=***", "reply")
        ledger.add(url, article(), container=feed)
        ledger.add(f"{url}2", "", extra={"seen": url})
        symptom = Symptom(Kind.FEED_FAILING, "a.example", "ingest", ledger.now, f"{feed} fails.", (feed,), feed)
        raise_alert(ledger.store, symptom, f"ALERT Inputs: {feed}")
        as_text = [(text, outcome) for outcome, text in ledger.store.database.rows(select(records))]
    with closing(sqlite3.connect("parcferme-store/ledger.sqlite")) as stored, stored:
        stored.executemany("UPDATE records SET record = ? WHERE outcome = ?", as_text)  # As earlier versions kept them.
        stored.execute("UPDATE inputs SET id = 'feed' WHERE kind = 'feed'")
        stored.execute("UPDATE inputs SET container = 'feed' WHERE container IS NOT NULL")
        for table, column in (("inputs", "name"), ("records", "record"), ("alerts", "symptoms"), ("notices", "text")):
            stored.execute(f"UPDATE {table} SET {column} = replace({column}, '***', 's3cr3t')")
    assert leaks(all_outputs(url)) == {}
