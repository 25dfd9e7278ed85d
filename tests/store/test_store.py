from datetime import UTC, datetime
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import parcferme
from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Input
from parcferme.model.outcome import Outcome
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings
from parcferme.store.blobs.base import BlobDamaged
from parcferme.store.errors import StoreError
from parcferme.store.ledger import tables
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.store import open_store
from parcferme.store.writes import runs
from parcferme.store.writes.admission import Admission, admit
from parcferme.store.writes.claims import Claim, claim
from parcferme.store.writes.commits import Committed, commit
from tests.support.ledger import overwrite_blob
from tests.support.pages import article

CAPTURE = Capture(article().encode(), Step.READ, datetime(2026, 5, 17, tzinfo=UTC), content_type="text/html")
ITEM = Input("one", "page", capture=CAPTURE, title="A title", extra={"desk": ["\0", 2**70]})


@pytest.fixture
def outcome():
    return Outcome(parcferme.deconstruct(CAPTURE.body), (CAPTURE,), (CAPTURE,))


def test_the_migrations_build_the_tables_that_the_code_uses(store):
    with store.database.reading() as connection:
        assert (
            compare_metadata(
                MigrationContext.configure(
                    connection, opts={"include_name": lambda name, *_: "search_words" not in (name or "")}
                ),
                tables.metadata,
            )
            == []
        )


def test_a_claim_gives_back_the_whole_input_to_one_run_only(store):
    first, second = runs.start_run(store), runs.start_run(store)
    waiting, repeat = admit(store, first, [ITEM, ITEM])
    assert repeat == Admission(waiting.seq)
    assert claim(store, first, [waiting.ticket]) == [Claim(ITEM, earlier_claims=0)]
    assert claim(store, second, [waiting.ticket]) == [None]


def test_only_the_holder_commits_and_only_once(store, outcome):
    holder, other = runs.start_run(store), runs.start_run(store)
    (waiting,) = admit(store, holder, [ITEM])
    claim(store, holder, [waiting.ticket])
    results = [commit(store, run, [(waiting.ticket.seq, outcome)]) for run in (other, holder, holder)]
    assert results == [[None], [Committed(outcome.record)], [None]]
    assert len(list(selected_records(store, Selection()))) == 1


def test_a_run_that_claims_again_uses_up_no_try_and_an_ended_one_cannot_claim(store):
    run = runs.start_run(store)
    (waiting,) = admit(store, run, [ITEM])
    assert [claim(store, run, [waiting.ticket])[0].earlier_claims for _ in range(3)] == [0, 0, 0]
    runs.end_run(store, run)
    assert claim(store, run, [waiting.ticket]) == [None]


def test_a_clean_stop_is_not_held_against_the_input(store):
    first = runs.start_run(store)
    (waiting,) = admit(store, first, [ITEM])
    claim(store, first, [waiting.ticket])
    runs.end_run(store, first)
    assert claim(store, runs.start_run(store), [waiting.ticket])[0].earlier_claims == 0


def test_damaged_bytes_are_never_passed_off_as_the_page(store):
    store.blobs.put([CAPTURE])
    assert store.blobs.get(CAPTURE.sha256) == CAPTURE.body
    overwrite_blob(store, CAPTURE.sha256, lambda _: b"rot")
    with pytest.raises(BlobDamaged):
        store.blobs.get(CAPTURE.sha256)


def test_a_newer_schema_is_refused(ledger):
    ledger.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer parcferme"):
        open_store(load_settings({}), create=True)


def test_a_file_that_is_no_ledger_is_named():
    Path("junk").mkdir()
    Path("junk/ledger.sqlite").write_text("not a database " * 100)
    with pytest.raises(StoreError, match="not a database"):
        open_store(Settings(store="junk"))
