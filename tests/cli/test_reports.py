import json
import shlex
from pathlib import Path

from parcferme.store.writes.alerts import Kind, Symptom, raise_alert
from tests.support.command import LOOPBACK, parcferme
from tests.support.ledger import Ledger
from tests.support.pages import article


def test_a_damaged_blob_fails_verify_until_the_command_that_it_names_is_run():
    Path("good.html").write_text(article())
    parcferme("run", "good.html", "--workers", "1")
    next(Path().rglob("*.zst")).write_bytes(b"rot")
    damaged = parcferme("verify")
    assert damaged.code == 1
    (fault,) = json.loads(damaged.out)["faults"]
    assert parcferme(*shlex.split(fault["message"].rpartition(": parcferme ")[2])).code == 0
    mended = parcferme("verify", "--readable")
    assert (mended.code, mended.out.splitlines()[-1]) == (0, "The store is clean.")


def test_a_run_prunes_and_the_other_commands_say_so(site, monkeypatch):
    url = site.serve("/story", article())
    monkeypatch.setenv("PARCFERME_KEEP_RAW", "0")
    assert parcferme("run", url, *LOOPBACK, "--workers", "1").code == 0
    assert "were pruned" in parcferme("show", url, "--raw").err
    assert "1 skipped raw_bytes_pruned" in parcferme("replay", "--workers", "1").err
    assert "cannot tell" in parcferme("explain", url, "--expect", "a red flag", "--readable").out
    assert json.loads(parcferme("status").out)["articles"]["coverage"] == 1


def test_reports_are_inert_text_with_a_command_to_paste():
    ledger = Ledger()
    with ledger.store:
        waiting = ledger.add("https://a.example/1", name="a\x1b[2J\nCanary: passed")
    shown = parcferme("explain", "https://a.example/1#\u202e", "--readable", "--store", "parcferme-store").out
    assert not any(mark in shown for mark in ("\x1b", "\u202e", "\nCanary"))
    assert shown.splitlines()[-1] == f"  parcferme retry --store parcferme-store {waiting}"
    assert "0%        1        0        0        0        1  a.example" in parcferme("status", "--readable").out


def test_status_shows_open_alerts_and_undelivered_notices():
    ledger = Ledger()
    with ledger.store:
        raise_alert(ledger.store, Symptom(Kind.FAULTS, "a.example", "ingest", ledger.now, "A paywall.", ("u",)), "Hey")
    shown = parcferme("status", "--readable").out
    assert "a.example, at ingest, since 2026-05-17 12:00 UTC: A paywall." in shown
    assert "Notices not delivered: 1" in shown
    assert json.loads(parcferme("status").out)["alerts"][0]["symptoms"][0]["kind"] == "faults"


def test_each_version_of_a_story_can_be_read_and_a_withdrawal_is_shown(site):
    flags = (*LOOPBACK, "--workers", "1", "--no-render", "--refresh", "0s")
    for reply in ((article("Okonde wins by 12 seconds"),), (article("Okonde wins by 21 seconds"),), ("Gone", 410)):
        parcferme("run", url := site.serve("/story", *reply), *flags)
    versions = [
        (each.sheet.title.value[15:17], bool(each.withdrawn)) for each in parcferme("show", "--history", url).records
    ]
    assert versions == [("12", False), ("21", False), ("21", True)]
    assert "HTTP 410, noticed" in parcferme("show", url, "--readable").out
    explained = parcferme("explain", url, "--readable").out
    for words in ("Withdrawn by its publisher (HTTP 410", "(revision)", "(withdrawal, current)", "show --history"):
        assert words in explained


def test_explain_names_the_lines_that_a_list_skipped():
    Path("good.html").write_text(article())
    Path("links.txt").write_text("# Ask the desk for the link\ngood.html\n")
    parcferme("run", "links.txt", "--workers", "1")
    assert "Ask the desk for the link" in parcferme("explain", "links.txt", "--readable").out
