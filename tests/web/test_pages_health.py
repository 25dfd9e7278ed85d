"""The overview and the sources, over a store with a past."""

import re
from datetime import timedelta

from parcferme.model.reasons import Reason, Stage
from parcferme.store.queries.trends import DAY, HOUR, activity_over, failures_over, timeline_to
from parcferme.store.writes.alerts import Kind, Symptom, raise_alert
from parcferme.store.writes.canaries import note_canary
from tests.support.ledger import START, Ledger
from tests.support.pages import article, shell
from tests.support.served import served


def three_days():
    ledger = Ledger()
    ledger.add("https://sound.example/1", article())
    ledger.add("https://broken.example/1", article())
    ledger.wait(2)
    ledger.add("https://broken.example/2", shell())
    ledger.add("https://broken.example/3", shell())
    ledger.add("https://broken.example/4")
    return ledger


def test_trends_put_each_outcome_in_its_day_or_hour(either_store):
    ledger = three_days()
    with ledger.store as store:
        days = timeline_to(ledger.now, DAY, 3)
        assert failures_over(store, days) == {(Stage.INGEST, Reason.JS_SHELL): [0, 0, 2]}
        hours = timeline_to(ledger.now + timedelta(minutes=90), HOUR, 3)
        assert list(failures_over(store, hours).values()) == [[0, 2, 0]]
        first, idle, last = activity_over(store, days, ["broken.example"])["broken.example"]
    assert [(day.articles, day.failed_share) for day in (first, idle, last)] == [(1, 0), (0, None), (2, 1)]
    assert first.mean_chars > 400
    assert last.mean_chars is None


def test_pages_show_trouble_first_and_say_when_the_store_is_down():
    ledger = three_days()
    with ledger.store as store, served("--workers", "1") as server:
        note_canary(store, False, "parse", "The canary failed.")
        raise_alert(store, Symptom(Kind.FAULTS, "broken.example", "ingest", START, "Two <b>shells</b>.", ()), "Told")
        overview = server.get("/overview").body.decode()
        for said in ("The line is broken", "Two &lt;b&gt;shells", "1 notice not delivered", "2 lost at ingest"):
            assert said in overview
        assert re.findall(r">(\w+\.example)<", server.get("/sources").body.decode()) == [
            "broken.example",
            "sound.example",
        ]
        waiting = server.get("/records?status=waiting").body.decode()
        assert "1 input waiting" in waiting
        assert b"no outcome yet" in server.get(re.search(r'href="(/records/\w+)', waiting)[1]).body

        ledger.sql("DROP TABLE canaries")
        down = server.get("/")
        assert (down.status, b"The store is not answering" in down.body) == (503, True)
