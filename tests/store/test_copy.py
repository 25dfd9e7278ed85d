import json
from pathlib import Path

import pytest
from sqlalchemy import select

from parcferme.formats.times import utc_now
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import url_input
from parcferme.store.ledger import tables
from parcferme.store.queries.listing import record_page
from parcferme.store.queries.search import catch_up
from parcferme.store.queries.selection import Selection
from parcferme.store.store import open_store
from parcferme.store.upkeep import copy
from parcferme.store.upkeep.copy import copy_store
from parcferme.store.upkeep.idle import KEEP_FOR, forget_idle
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.store.writes.canaries import note_canary
from parcferme.store.writes.claims import Claim, claim
from parcferme.store.writes.llm import keep_reply, spend
from tests.support.command import parcferme
from tests.support.ledger import START, Ledger, capture_of, overwrite_blob
from tests.support.pages import article, numbered, shell


@pytest.fixture
def source():
    made = Ledger()
    with made.store:
        made.add("https://a.example/1", article(), extra={"desk": ["\0", 2**70]})
        made.add("https://a.example/2", shell())
        made.add("https://a.example/3", capture=capture_of("supplied"))
        made.poll("feed", "reply")
        note_canary(made.store, True, None, "Passed.")
        keep_reply(made.store, "question", "उत्तर")
        spend(made.store, START.date(), 2**40)
        yield made


@pytest.fixture(params=["sqlite", "postgresql"])
def target(request):
    places = {"store": "backup"}
    if request.param == "postgresql":
        postgres, s3 = map(request.getfixturevalue, ("postgres", "s3"))
        places = {"store": postgres.new_database(), "blobs": s3.new_prefix()}
    with open_store(Settings(**places), create=True) as opened:
        yield opened


def rows_of(store):
    with store.database.reading() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in tables.metadata.tables.items()
            if table is not tables.facts
        }


def test_every_row_comes_back_from_a_round_trip(source, target):
    there = copy_store(source.store, target)
    with open_store(Settings(store="restored"), create=True) as restored:
        back = copy_store(target, restored)
        assert rows_of(restored) == rows_of(target) == rows_of(source.store)
    assert (there.blobs, there.verification.clean, back.blobs, back.verification.clean) == (4, True, 4, True)


def test_an_earlier_copy_is_brought_up_to_date_mended_and_searchable(source, target):
    catch_up(source.store)
    copy_store(source.store, target)
    catch_up(target)
    overwrite_blob(target, capture_of(shell()).sha256, lambda _: b"rot")
    source.add("https://a.example/4", numbered(4))
    copied = copy_store(source.store, target)
    assert (copied.blobs, copied.verification.clean) == (2, True)
    word = record_page(target, Selection()).items[0].title.split()[0]
    for store in (source.store, target):
        catch_up(store)
    ours, theirs = (record_page(store, Selection(text=word)) for store in (source.store, target))
    assert ours == theirs
    assert theirs.total > 0


def test_a_copy_is_brought_up_to_date_after_a_watch_has_forgotten_old_runs(source, target):
    copy_store(source.store, target)
    forget_idle(source.store, utc_now() + 2 * KEEP_FOR)
    copy_store(source.store, target)
    assert rows_of(target) == rows_of(source.store)


def test_a_store_that_holds_only_waiting_inputs_is_not_overwritten(source, target):
    admit(target, runs.start_run(target), [url_input("https://b.example/1", "one")])
    with pytest.raises(SettingsError, match="already holds another store"):
        copy_store(source.store, target)


def test_an_interrupted_copy_leaves_no_rows_and_keeps_its_blobs(source, target, monkeypatch):
    whole = copy._copy_rows

    def interrupted(table, *connections):
        if table is tables.records:
            raise KeyboardInterrupt
        return whole(table, *connections)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(copy, "_copy_rows", interrupted)
        copy_store(source.store, target)
    assert not any(rows_of(target).values())
    copied = copy_store(source.store, target)
    assert (copied.blobs, copied.verification.clean) == (0, True)


def test_what_is_committed_during_a_copy_is_wholly_in_or_wholly_out(source, target, monkeypatch):
    blobs, rows = copy._copy_blobs, copy._copy_rows

    def blobs_then_a_commit(*stores, check_present):
        sent = blobs(*stores, check_present=check_present)
        source.add(f"https://a.example/{check_present}", numbered(7 + check_present))
        return sent

    def a_commit_then_rows(table, *connections):
        source.add(f"https://a.example/{table.name}", article())
        return rows(table, *connections)

    monkeypatch.setattr(copy, "_copy_blobs", blobs_then_a_commit)
    monkeypatch.setattr(copy, "_copy_rows", a_commit_then_rows)
    checked = copy_store(source.store, target).verification
    assert (checked.faults, checked.articles.admitted) == ((), 4)


def test_a_live_runs_inputs_are_free_in_the_copy_which_is_then_never_overwritten(source, target):
    live = runs.start_run(source.store)
    (waiting,) = admit(source.store, live, [url_input("https://a.example/5", "five")])
    claim(source.store, live, [waiting.ticket])
    copy_store(source.store, target)
    (ours,) = claim(target, runs.start_run(target), [waiting.ticket])
    assert isinstance(ours, Claim)
    assert ours.earlier_claims == 0
    before = rows_of(target)
    with pytest.raises(SettingsError, match="already holds another store"):
        copy_store(source.store, target)
    assert rows_of(target) == before


def test_damage_in_the_source_is_named_and_the_rest_is_copied(source):
    overwrite_blob(source.store, capture_of(shell()).sha256, lambda _: b"rot")
    ran = parcferme("copy", "--to", "backup", "--readable")
    assert (ran.code, ran.out.count("FAULT blob")) == (1, 1)
    assert "3 blobs" in ran.out
    with pytest.raises(SettingsError, match="onto itself"):
        copy_store(source.store, source.store)


def test_a_store_moves_to_postgresql_and_s3_and_work_goes_on_there(source, postgres, s3):
    address = postgres.new_database()
    assert "--to-blobs" in parcferme("copy", "--to", address).err
    ran = parcferme("copy", "--to", address, "--to-blobs", s3.new_prefix())
    assert (ran.code, json.loads(ran.out)["verification"]["clean"]) == (0, True), ran.err
    assert parcferme("export", "--store", address).out == parcferme("export").out != ""
    Path("page.html").write_text(numbered(9))
    assert parcferme("run", "page.html", "--store", address).code == 0
    refused = parcferme("copy", "--to", address)
    assert (refused.code, "s3cret" in refused.err) == (2, False)
    assert parcferme("verify", "--store", address).code == 0
