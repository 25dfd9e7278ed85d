import pytest
from sqlalchemy import Text, select, type_coerce, update

from parcferme.formats.zstd import packed
from parcferme.model.inputs import Listed
from parcferme.store.ledger.tables import records
from parcferme.store.upkeep.verify import verify
from tests.support.ledger import Ledger, capture_of, overwrite_blob
from tests.support.pages import article, shell


@pytest.fixture
def ledger(either_store):
    made = Ledger()
    with made.store:
        made.add("https://a.example/1", shell())
        made.add("https://a.example/1", article())
        made.add("https://a.example/2", capture=capture_of("supplied"), listed=Listed(full_text=capture_of("listed")))
        made.poll("feed", "reply")
        yield made


def test_a_sound_store_is_clean_and_strays_are_only_counted(ledger, monkeypatch):
    monkeypatch.setattr("parcferme.store.upkeep.verify._PAGE_ROWS", 2)
    ledger.store.blobs.put([capture_of("left by a kill")])
    report = verify(ledger.store)
    assert (report.clean, report.records, report.blobs, report.stray_blobs) == (True, 2, 5, 1)
    assert str(report.articles) == "2 admitted = 1 OK + 0 suspect + 0 failed + 1 waiting"


@pytest.mark.parametrize(
    ("damage", "check", "words"),
    [
        ("UPDATE outcomes SET current = false", "accounts", "3 inputs were admitted"),
        ("UPDATE outcomes SET current = true", "outcome", "2 current outcomes"),
        ("UPDATE inputs SET outcome = 1 WHERE seq = 1", "outcome", "points at outcome 1"),
        ("UPDATE inputs SET state = 'SUSPECT' WHERE seq = 1", "outcome", "state is SUSPECT"),
        ("UPDATE inputs SET state = 'OK'", "outcome", "say waiting"),
        ("UPDATE inputs SET latest = 0", "outcome", "newest outcome"),
        ("DELETE FROM records", "record", "no record"),
        ("UPDATE records SET record = '{'", "record", "not valid"),
        ("UPDATE records SET record = replace(record, 'DECONSTRUCTION_FAILED', 'OK')", "record", "needs a sheet"),
        ("UPDATE outcomes SET text_chars = 1", "record", "text_chars 1"),
        ("UPDATE outcomes SET reason = 'paywall' WHERE seq = 1", "record", "reason paywall"),
        ("DELETE FROM captures", "record", "no capture"),
        ("UPDATE outcomes SET duplicate_of = 'nobody'", "duplicate", "nobody"),
    ],
)
def test_each_check_of_the_ledger_can_fail(ledger, damage, check, words):
    for outcome, text in ledger.store.database.rows(select(records)):  # As plain text, which SQL can edit.
        store_as_is(ledger, outcome, text)
    assert verify(ledger.store).clean
    ledger.sql(damage)
    report = verify(ledger.store)
    assert not report.clean
    assert any(fault.check == check and words in fault.message for fault in report.faults), report.faults


def store_as_is(ledger, outcome, value):
    of_outcome = update(records).where(records.c.outcome == outcome)
    ledger.store.database.write(of_outcome.values(record=type_coerce(value, Text)))


@pytest.mark.parametrize(
    "damage",
    [lambda stored: stored[:-5], lambda stored: stored[:-9] + stored[-5:-1] + stored[-5:]],
    ids=["cut", "changed"],
)
def test_records_are_stored_compressed_and_a_damaged_one_is_named_alone(ledger, damage):
    both = select(records, type_coerce(records.c.record, Text).label("stored")).order_by(records.c.outcome)
    outcome, text, stored = ledger.store.database.rows(both)[-1]
    assert len(stored) < 0.6 * len(text)
    store_as_is(ledger, outcome, damage(stored))
    (fault,) = verify(ledger.store).faults
    assert (fault.check, f"Outcome {outcome} " in fault.message, "not valid" in fault.message) == ("record", True, True)


@pytest.mark.parametrize("page", [shell(), "supplied", "listed", "reply"], ids=["past", "supplied", "listed", "reply"])
@pytest.mark.parametrize("damage", ["gone", "cut", "swapped"])
def test_a_damaged_blob_is_named_and_the_same_bytes_mend_it(ledger, page, damage):
    digest = capture_of(page).sha256
    changes = {"gone": lambda _: None, "cut": lambda blob: blob[:-3], "swapped": lambda _: packed(b"another page")}
    overwrite_blob(ledger.store, digest, changes[damage])
    (fault,) = verify(ledger.store).faults
    assert f"{digest}.zst" in fault.message
    ledger.store.blobs.put([capture_of(page)])
    assert verify(ledger.store).clean
