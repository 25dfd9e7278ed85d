"""What SQLite and PostgreSQL must answer alike."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from random import Random

from sqlalchemy import func, select

import parcferme
from parcferme.analyse.signature import signature_of
from parcferme.model.evidence import amended
from parcferme.model.inputs import ContainerOpened
from parcferme.model.outcome import ContainerOutcome, Outcome
from parcferme.sources.base.names import url_input
from parcferme.store.ledger import tables
from parcferme.store.queries import history, trends
from parcferme.store.queries.left_out import LeftOut, left_out
from parcferme.store.queries.listing import record_page
from parcferme.store.queries.provenance import inputs_ending_at, known
from parcferme.store.queries.records import ids_named
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.totals import totals
from parcferme.store.upkeep.verify import verify
from parcferme.store.writes import alerts, runs
from parcferme.store.writes.admission import admit
from parcferme.store.writes.claims import claim
from parcferme.store.writes.commits import commit, commit_container
from parcferme.store.writes.llm import cached_reply, keep_reply, spend
from parcferme.store.writes.pacing import hold_host, take_turn
from parcferme.watch.metrics import metrics
from tests.support.command import start
from tests.support.ledger import START, capture_of
from tests.support.pages import article, numbered, shell

LONG = Random(1).randbytes(4000).hex()


def commit_page(store, url, capture):
    run, item = runs.start_run(store), url_input(url, url)
    (admission,) = admit(store, run, [item])
    claim(store, run, [admission.ticket])
    record = amended(parcferme.deconstruct(capture.body), id=item.id)
    outcome = Outcome(record, (capture,), (capture,), signature_of(record))
    return commit(store, run, [(admission.ticket.seq, outcome)])[0].record


def test_totals_count_a_replay_as_a_state_but_not_as_work(ledger):
    ledger.add("https://a.example/1", shell())
    ledger.add("https://a.example/1", article(), replayed=True)
    ledger.add("https://b.example/1", shell())
    ledger.poll("feed", "reply")
    found = totals(ledger.store)
    assert {
        (each.is_article, each.reason): (each.current, each.outcomes, each.raw_bytes) for each in found.decided
    } == {
        (True, "js_shell"): (1, 2, 2 * len(shell().encode())),
        (True, None): (1, 0, 0),
        (False, None): (1, 1, len("reply")),
    }
    assert found.polled_at == START


def test_sums_are_whole_numbers_and_trends_fall_in_their_hour(ledger):
    ledger.add("https://a.example/1", article())
    ledger.add("https://a.example/2", shell())
    ledger.add("https://a.example/3")
    found = totals(ledger.store)
    assert json.dumps(sum(each.raw_bytes for each in found.decided)) == str(len((article() + shell()).encode()))
    assert (found.waiting_articles, found.waiting_since) == (1, START)
    assert b"parcferme_" in metrics(ledger.store)
    assert left_out(ledger.store, Selection(sources=("b.example",))) == LeftOut(failed=1, suspect=0, waiting=1)
    for step in (trends.HOUR, trends.DAY):
        timeline = trends.timeline_to(START + step, step, 3)
        assert list(trends.failures_over(ledger.store, timeline).values()) == [[0, 1, 0]]
        (series,) = trends.activity_over(ledger.store, timeline, ["a.example"]).values()
        assert [each.failed_share for each in series] == [None, 0.5, None]


def test_the_history_of_sources_and_feeds(ledger):
    store = ledger.store
    for page in (shell(), article()):
        ledger.add("https://a.example/1", page)
    ledger.add("https://a.example/2")
    run = runs.start_run(store)
    (opened,) = admit(store, run, [ContainerOpened("feed", "feed", "feed", None)])
    commit_container(store, run, opened.ticket.seq, ContainerOutcome("feed", 3, 2, 1, {}, None, capture_of("reply")))
    ledger.poll("feed", "nothing new")
    assert history.sources_after(store, 0, START) == (4, {"a.example"})
    assert [seen.reason for seen in history.recent_articles(store, "a.example", 5)] == [None]
    assert history.recent_articles(store, "a.example", 5, outside=[(START, START)]) == []
    assert history.internal_errors(store, 0, START, 5) == []
    assert history.waiting_from_before(store, START + timedelta(1), 5)[0] == 1
    (feed,) = history.followed_feeds(store, timedelta(1))
    assert len(history.recent_polls(store, feed, 5)) == 2
    assert history.arrivals(store, [feed], 5) == [(START, 2)]
    assert list(history.tickets_due_again(store, [timedelta(0)], START)) == []


def test_an_alert_is_raised_told_and_closed_once_however_long_its_feeds_address(store):
    symptom = alerts.Symptom(alerts.Kind.FEED_FAILING, "a.example", "ingest", START, "Gone\0", ("x",), feed=LONG)
    alert = alerts.raise_alert(store, symptom, "Gone\0")
    assert alerts.raise_alert(store, symptom, "Again") is None
    assert alerts.open_alerts(store) == [alert]
    assert alerts.raise_alert(store, replace(symptom, feed=f"{LONG}/other"), None)
    (notice,) = alerts.undelivered_notices(store)
    assert [alerts.claim_notice(store, notice, START) for _ in range(2)] == [True, False]
    alerts.note_delivery(store, notice, None)
    assert [alerts.close_alert(store, alert, None) for _ in range(2)] == [True, False]
    assert (alerts.undelivered_notices(store), len(alerts.alerts_since(store, START))) == ([], 2)


def test_a_copy_finds_its_original(store):
    first, second = (commit_page(store, f"https://{site}.example/", capture_of(article())) for site in "ab")
    assert (first.duplicate_of, second.duplicate_of) == (None, first.id)


def test_one_of_many_gets_a_hosts_turn_and_a_hold_only_grows(store):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: take_turn(store, LONG, 100), range(6))).count((0, 0)) == 1
    hold_host(store, LONG, 500)
    hold_host(store, LONG, 5)
    wait, held = take_turn(store, LONG, 0)
    assert 450 < held <= wait <= 500.01


def test_spenders_share_one_cap_and_the_first_reply_stands(store):
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(lambda _: spend(store, START.date(), 2**31, cap=2**33), range(12))) == 4
    for reply in ("first", "second"):
        keep_reply(store, "question", reply)
    assert (cached_reply(store, "question"), cached_reply(store, "other")) == ("first", None)


def test_nuls_stray_bytes_and_long_names_are_stored_and_can_be_asked_for(store):
    url = f"https://{LONG}.example/a%20_é"
    record = commit_page(store, url, replace(capture_of(article(), url), headers={"etag": "\0\udcff"}))
    assert inputs_ending_at(store, url) == inputs_ending_at(store, f"{url}?ref=1") == [(record.id, url)]
    assert record_page(store, Selection(sources=(f"{LONG}.example",))).total == 1
    for odd in ("a\0b", "\udcff"):
        assert (ids_named(store, odd, odd), known(store, odd), inputs_ending_at(store, odd)) == ([], None, [])
        assert record_page(store, Selection(ids=(odd,), sources=(odd,), domains=(odd,))).total == 0
    assert verify(store).clean


def test_two_runs_at_once_do_no_input_twice(store):
    rows = [json.dumps({"id": n, "html": numbered(n)}) for n in range(60)]
    Path("one.jsonl").write_text("\n".join(rows))
    both = [start("run", "one.jsonl", "--workers", 1, "-o", f"out{n}.jsonl") for n in range(2)]
    for n, process in enumerate(both):
        _, said = process.communicate(timeout=180)
        assert (process.returncode, len(Path(f"out{n}.jsonl").read_text().splitlines())) == (0, 60), said
    with store.database.reading() as connection:
        assert connection.scalar(select(func.count()).where(tables.outcomes.c.is_article)) == 60
        assert connection.scalar(select(func.count()).select_from(tables.claims)) == 60
    assert verify(store).clean
