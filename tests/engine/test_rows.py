"""Each row of a table ends in the output once, with its own columns."""

import json
from importlib import import_module
from pathlib import Path

import pytest

import parcferme
from parcferme.settings.loading import load_settings
from parcferme.sources.rows.row import row_input
from parcferme.sources.upload import read_given
from parcferme.store.ledger.tables import entries
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.store import open_store
from parcferme.store.upkeep.verify import verify
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.watch.explain import explain
from tests.support.pages import numbered


@pytest.fixture
def link(site):
    return site.serve("/a", numbered(1))


def table(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def columns(records):
    return sorted((record.extra for record in records), key=json.dumps)


def run(*inputs):
    return list(parcferme.run(inputs, allow_private=True, delay=0, workers=1))


def exported():
    with open_store(load_settings({})) as store:
        assert verify(store).clean
        return list(selected_records(store, Selection()))


@pytest.mark.parametrize("together", [True, False])
def test_two_tables_that_share_a_link_each_keep_their_columns(link, site, together):
    desks, clients = table("d.csv", "url,desk", f"{link},sport"), table("c.csv", "url,client", f"{link},Brask")
    given = run(desks, clients) if together else run(desks) + run(clients)
    assert columns(given) == columns(exported()) == [{"client": "Brask"}, {"desk": "sport"}]

    fetches = site.count("/a")
    assert columns(run(desks)) == [{"desk": "sport"}]
    assert columns(run(clients, link)) == [{"client": "Brask"}, {"desk": "sport"}]
    assert site.count("/a") == fetches


def test_a_sorted_and_mended_table_replaces_its_rows_without_a_fetch(link, site, either_store):
    first = run(table("t.csv", "url,client", f"{link},X", f"{link},Y"))
    swapped = run(table("t.csv", "url,client", f"{link},Y", f"{link},X"))
    assert {each.id: each.extra for each in swapped} == {each.id: each.extra for each in first}

    mended = run(table("t.csv", "url,client", f"{link},Z", f"{link},X"))
    assert columns(mended) == columns(exported()) == [{"client": "X"}, {"client": "Z"}]
    assert site.count("/a") == 2

    run(table("t.csv", "url,client", f"{link},Z"))
    assert columns(exported()) == [{"client": "Z"}]
    with open_store(load_settings({})) as store:
        assert sorted(explain(store, each.id).answer for each in first) == ["ok", "superseded"]
        assert explain(store, link).answer == "ok"


def test_mending_one_table_leaves_the_same_row_of_another(link):
    run(table("one.csv", "url,client", f"{link},X"), table("two.csv", "url,client", f"{link},X"))
    run(table("one.csv", "url,client", f"{link},Y"))
    assert columns(exported()) == [{"client": "X"}, {"client": "Y"}]


def test_a_mended_bad_row_leaves_no_failure_and_a_row_that_has_only_gone_stays(link, site):
    other = site.serve("/b", numbered(2))
    run(table("t.csv", "url,client", f"{other},W", "print only,X"))
    assert [record.status for record in exported()] == ["OK", "DECONSTRUCTION_FAILED"]
    run(table("t.csv", "url,client", f"{link},X"))
    assert [(record.status, record.extra["client"]) for record in exported()] == [("OK", "W"), ("OK", "X")]


def test_two_batches_of_one_name_keep_their_own_columns():
    settings = load_settings({})
    with open_store(settings, create=True) as store:
        batches = [[row_input({"url": "https://news.example/a", "client": each}, "", settings)] for each in "XY"]
        admitted = [admit(store, runs.start_run(store), list(read_given(each, "batch"))[:-1]) for each in batches]
    assert admitted[0][1].seq != admitted[1][1].seq


def test_thousands_of_rows_with_one_link_each_get_an_input():
    settings = load_settings({})
    rows = [row_input({"url": "https://news.example/a", "n": n}, "", settings) for n in range(2000)]
    with open_store(settings, create=True) as store:
        assert len({each.seq for each in admit(store, runs.start_run(store), rows)}) == len(rows)


def test_a_callers_rows_are_renewed_only_by_rows_with_the_same_keys(link):
    run(link, {"url": link, "desk": "sport"})
    run({"url": link, "desk": "news"})
    run({"url": link, "client": "X"}, {"url": link, "client": "Y"})
    assert columns(exported()) == [{"client": "X"}, {"client": "Y"}, {"desk": "news"}]


def test_rows_stored_before_the_ledger_noted_their_tables_can_be_mended(link, site, either_store):
    run(table("t.csv", "url,client", f"{link},X", f"{link},Y", "print only,W"), {"url": link, "desk": "sport"})
    with open_store(load_settings({})) as store, store.database.writing() as connection:
        connection.execute(entries.delete())
        import_module("parcferme.store.ledger.migrations.versions.0002_entries")._note_rows(connection, entries)
    run(table("t.csv", "url,client", f"{link},Z", f"{link},X"))
    assert columns(exported()) == [{"client": "X"}, {"client": "Z"}, {"desk": "sport"}]
    assert site.count("/a") == 3
