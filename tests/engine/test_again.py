"""Retry, replay, refresh and duplicates: more work on what the store already holds."""

import sqlite3
from pathlib import Path

import pytest

import parcferme as library
from parcferme import Status
from parcferme.formats.zstd import packed
from parcferme.model.inputs import Input
from parcferme.settings.schema import Settings
from parcferme.store.store import open_store
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from tests.support.command import LOOPBACK, parcferme
from tests.support.ledger import capture_of, overwrite_blob
from tests.support.pages import PARAGRAPHS, TITLE, article

OTHER = (
    "Brask Motors agreed on Monday to buy the battery maker Voltane for 410 million euros in cash.",
    "Voltane employs 1,200 people at two plants near Port Ansel and supplies cells for racing cars.",
    "The deal needs the approval of the competition authority, which has until December to decide.",
)


def run(inputs, **settings):
    return library.run(inputs, allow_private=True, delay=0, retries=0, render=False, **settings)


def outcomes():
    with sqlite3.connect("parcferme-store/ledger.sqlite") as ledger:
        return ledger.execute("SELECT status, current FROM outcomes ORDER BY seq").fetchall()


def test_retry_takes_only_the_failures_that_were_asked_for(site):
    urls = [site.serve("/down", status=503), site.serve("/gone", status=404), site.serve("/fine", article())]
    list(run(urls))
    site.serve("/down", article())
    ran = parcferme("retry", "--reason", "server-error", "--source", site.url(), "--since", "1h", *LOOPBACK)
    assert (ran.code, [(record.input, record.status) for record in ran.records]) == (0, [(urls[0], "OK")])
    assert parcferme("retry", "--until", "2020-01-01", *LOOPBACK).records == []
    assert [record.input for record in parcferme("retry", *LOOPBACK).records] == [urls[1]]
    assert [site.count(path) for path in ("/down", "/gone", "/fine")] == [2, 2, 1]
    assert "is not one of" in parcferme("retry", "--reason", "gremlins").err


@pytest.mark.parametrize(
    "damage",
    [lambda _: None, lambda blob: blob[:-3], lambda _: b"junk", lambda _: packed(article("Another", OTHER).encode())],
    ids=["gone", "cut", "junk", "swapped"],
)
def test_supplied_bytes_that_are_damaged_before_analysis_fail_alone(damage):
    pages = {"damaged": capture_of(article()), "sound": capture_of(article("Brask buys Voltane", OTHER))}
    with open_store(Settings(), create=True) as store:
        admission = runs.start_run(store)
        admit(store, admission, [Input(name, name, capture=capture) for name, capture in pages.items()])
        runs.end_run(store, admission)
        overwrite_blob(store, pages["damaged"].sha256, damage)
    records = {record.input: record for record in parcferme("retry", "--workers", 1).records}
    assert (records["damaged"].fault.reason, records["damaged"].fault.advice) == ("invalid_input", "Supply them again.")
    assert (records["sound"].status, records["sound"].counts.raw_bytes) == ("OK", len(pages["sound"].body))


def test_refresh_keeps_revisions_and_a_failed_refetch_never_replaces_a_sheet(site):
    url = site.serve("/story", article())
    list(run(url))
    site.serve("/story", article("Okonde loses her win after a protest"))
    assert next(run(url, refresh="1h")).sheet.title.value == TITLE
    (revised,) = run(url, refresh="0s")
    assert revised.sheet.title.value == "Okonde loses her win after a protest"
    site.serve("/story", status=402)
    running = run(url, refresh="0s")
    assert (list(running), running.accounts.kept) == ([revised], 1)
    assert outcomes() == [("OK", 0), ("OK", 1), ("DECONSTRUCTION_FAILED", 0)]


def test_replay_shows_and_then_makes_a_selectors_change_without_the_network(site):
    url = site.serve("/story", article(after="<footer><b>Okonde takes her first win</b></footer>"))
    list(run([url, "http://", site.serve("/other", article("Brask buys Voltane", OTHER), status=403)]))
    assert "0 changed" in parcferme("replay").err
    hits, before = len(site.hits), outcomes()
    Path("parcferme.toml").write_text('[sites."127.0.0.1"]\ntitle = "footer b"')

    dry = parcferme("replay", "--dry-run")
    assert f"title: {TITLE} -> Okonde takes her first win" in dry.out
    assert (dry.code, "1 would change" in dry.err, "1 skipped no_raw_bytes" in dry.err) == (0, True, True)
    assert outcomes() == before

    assert "1 changed" in parcferme("replay").err
    assert parcferme("show", url).records[0].sheet.title.value == "Okonde takes her first win"
    assert len(site.hits) == hits


def test_a_wire_copy_is_kept_and_points_at_its_original():
    (original,) = run({"id": "wire", "html": article()})
    trimmed = article("Rookie wins in the rain", [*PARAGRAPHS[:4], "Our reporter was at the circuit on Sunday."])
    rows = [{"id": "copy", "html": trimmed}, {"id": "other", "html": article(TITLE, OTHER)}]
    records = {record.input: record for record in run([*rows, {"id": "twin", "html": article("Deal", OTHER)}])}
    assert (records["copy"].status, records["copy"].duplicate_of) == (Status.OK, original.id)
    pair = (records["other"], records["twin"])
    assert sorted(record.duplicate_of is None for record in pair) == [False, True]
    assert {record.duplicate_of or record.id for record in pair} < {record.id for record in pair}


def test_failures_and_a_shared_canonical_link_fold_nothing():
    home = '<link rel="canonical" href="https://gridline.example/news/today">'
    pages = [article(head=home), article(TITLE, OTHER, head=home), "<h1>Page not found</h1>", "<h1>Page not found</h1>"]
    assert [record.duplicate_of for record in run([{"id": n, "html": page} for n, page in enumerate(pages)])] == [
        None
    ] * 4
