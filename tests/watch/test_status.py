import pytest

from parcferme.model.reasons import Reason
from parcferme.store.queries.selection import Selection
from parcferme.store.writes.canaries import note_canary
from parcferme.watch.status import status_report
from tests.support.ledger import Ledger
from tests.support.pages import article, shell


@pytest.fixture
def ledger(either_store):
    made = Ledger()
    with made.store:
        yield made


def test_an_empty_store_has_no_coverage_rather_than_none_or_all(ledger):
    report = status_report(ledger.store, Selection())
    assert (report.articles.coverage, report.canary, report.sources) == (None, None, ())


def test_only_current_ok_records_count_as_coverage(ledger):
    ledger.add("https://a.example/1", shell())
    first = ledger.add("https://a.example/1", article())
    ledger.add("https://a.example/2", article(), duplicate_of=first)
    ledger.wait(1)
    ledger.add("https://b.example/1", shell())
    ledger.add("https://b.example/2")
    ledger.poll("feed", shell(), fails=True)
    note_canary(ledger.store, False, "parse", "No title.")
    report = status_report(ledger.store, Selection())
    assert str(report.articles) == "4 admitted = 2 OK + 0 suspect + 1 failed + 1 waiting"
    assert (report.articles.duplicates, report.articles.with_indeterminate, report.containers.failed) == (1, 2, 1)
    assert [(each.source, each.coverage) for each in report.sources] == [("b.example", 0), ("a.example", 1)]
    assert [(each.day.day, each.ok, each.waiting) for each in report.days] == [(18, 0, 1), (17, 2, 0)]
    assert [(each.reason, each.articles, each.containers) for each in report.reasons] == [(Reason.JS_SHELL, 1, 1)]
    assert not report.canary.passed
    for selection, admitted in (
        (Selection(sources=("b.example",)), 2),
        (Selection(reasons=(Reason.JS_SHELL,)), 1),
        (Selection(until=ledger.now), 2),
        (Selection(ids=(first,)), 1),
    ):
        assert status_report(ledger.store, selection).articles.admitted == admitted
