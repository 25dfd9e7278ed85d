from pathlib import Path

import pytest

from parcferme.formats.times import utc_now
from parcferme.model.inputs import Listed
from parcferme.settings.schema import Settings
from parcferme.store.upkeep.verify import verify
from parcferme.store.writes import runs
from tests.support.ledger import capture_of, overwrite_blob, prune
from tests.support.pages import article, numbered, shell

WEEK = Settings(keep_raw="7d", keep_failed_raw="30d")


def kept(ledger, *pages):
    assert verify(ledger.store).faults == ()
    digests = [capture_of(page).sha256 for page in pages]
    return [digest in ledger.store.blobs.digests(digest[:2]) for digest in digests]


def test_a_failures_bytes_go_last_and_by_default_nothing_goes(ledger):
    ledger.add("https://a.example/good", article())
    ledger.add("https://a.example/bad", shell())
    assert prune(ledger.store, WEEK) == 0
    ledger.wait(8)
    assert [prune(ledger.store, each) for each in (Settings(), WEEK, WEEK)] == [0, 1, 0]
    ledger.wait(30)
    assert prune(ledger.store, Settings(keep_raw="7d")) == 0
    assert kept(ledger, article(), shell()) == [False, True]
    assert prune(ledger.store, WEEK) == 1
    assert verify(ledger.store).pruned_blobs == 2


@pytest.mark.parametrize("good", [None, "9d"])
def test_settings_that_would_prune_failures_first_are_refused(good):
    with pytest.raises(ValueError, match="go last"):
        Settings(keep_raw=good, keep_failed_raw="2d")


def test_shared_bytes_stay_until_their_last_holder_is_old(ledger):
    ledger.add("https://a.example/1", article())
    ledger.wait(8)
    ledger.add("https://a.example/2", article())
    assert prune(ledger.store, WEEK) == 0
    ledger.wait(8)
    assert prune(ledger.store, WEEK) == 1


def test_a_waiting_inputs_bytes_stay_until_its_own_outcome_is_old(ledger):
    ledger.add("https://a.example/1", article())
    ledger.add("https://a.example/2", listed=Listed(full_text=capture_of(article())))
    ledger.wait(8)
    assert prune(ledger.store, WEEK) == 0
    ledger.add("https://a.example/2", numbered(2))
    assert prune(ledger.store, WEEK) == 0
    ledger.wait(8)
    prune(ledger.store, WEEK)
    assert kept(ledger, article(), numbered(2)) == [False, False]


def test_a_containers_last_good_reply_stays_until_there_is_a_newer_one(ledger):
    ledger.poll("feed", "first")
    ledger.poll("feed", "second")
    ledger.poll("feed", shell(), fails=True)
    ledger.wait(40)
    prune(ledger.store, WEEK)
    assert kept(ledger, "first", "second", shell()) == [False, True, False]
    ledger.poll("feed", "third")
    prune(ledger.store, WEEK)
    assert kept(ledger, "second", "third") == [False, True]


def test_bytes_that_a_live_run_has_written_but_not_committed_stay(ledger):
    ledger.add("https://a.example/1", article())
    ledger.wait(8)
    run = runs.start_run(ledger.store)
    ledger.store.blobs.put([capture_of(article())])
    assert prune(ledger.store, WEEK) == 0
    runs.end_run(ledger.store, run)
    assert prune(ledger.store, WEEK) == 1


@pytest.mark.parametrize("either_store", ["sqlite"], indirect=True)
def test_a_put_in_the_middle_of_a_removal_wins(ledger, monkeypatch):
    blobs, capture, move = ledger.store.blobs, capture_of("page"), Path.replace
    blobs.put([capture])

    def put_then_move(path, target):
        if target.suffix == ".aside":
            blobs.put([capture])
        return move(path, target)

    monkeypatch.setattr(Path, "replace", put_then_move)
    assert not blobs.remove(capture.sha256, written_before=utc_now())
    assert blobs.get(capture.sha256) == b"page"


def test_pruned_bytes_that_are_supplied_again_go_again(ledger):
    ledger.add("https://a.example/1", article())
    ledger.wait(8)
    prune(ledger.store, WEEK)
    ledger.store.blobs.put([capture_of(article())])
    assert prune(ledger.store, WEEK) == 1


def test_an_old_pruning_does_not_excuse_the_loss_of_a_later_capture(ledger):
    ledger.add("https://a.example/1", article())
    ledger.wait(8)
    prune(ledger.store, WEEK)
    later = ledger.add("https://a.example/2", article())
    overwrite_blob(ledger.store, capture_of(article()).sha256, lambda _: None)
    assert [(fault.check, fault.input) for fault in verify(ledger.store).faults] == [("blob", later)]
