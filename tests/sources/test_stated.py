import time

import pytest

from parcferme.analyse.pipeline import analyse
from parcferme.analyse.records import Job
from parcferme.model.capture import Step
from parcferme.settings.schema import Settings
from parcferme.sources.rows.row import row_input
from tests.support.pages import PARAGRAPHS, TITLE, article

TEXT = {"title": TITLE, "text": "\n\n".join(PARAGRAPHS)}


def record_of(row):
    item = row_input(row, "rows:1", Settings())
    return analyse(Job(item, Step.READ, (item.capture,)), Settings(), time.perf_counter).record


@pytest.mark.parametrize(
    ("given", "read"),
    [
        *(
            (day, "2026-03-14")
            for day in ("2026/3/14", "March 14th, 2026", "14/03/2026", "14 मार्च 2026", 46095, 20260314)
        ),
        *((at, "2026-03-14T12:00:00+00:00") for at in (1773489600, "1773489600.0", 1773489600000)),
        ("Sat, 14 Mar 2026 12:00:00 GMT", "2026-03-14T12:00:00+00:00"),
        (46095.5, "2026-03-14T12:00:00"),
    ],
)
def test_a_rows_date_is_read_in_the_forms_that_people_use(given, read):
    record = record_of(TEXT | {"Published At": given})
    published = record.article.published
    assert (published.value.isoformat(), published.origin, record.extra) == (read, "user", {"Published At": given})


@pytest.mark.parametrize(
    ("given", "reason", "note"),
    [("03/04/2026", "ambiguous", "2026-04-03 or 2026-03-04"), ("last spring", "no_clear_signal", "is not a date")],
)
def test_an_unusable_date_is_explained_and_costs_no_sheet(given, reason, note):
    record = record_of(TEXT | {"published": given})
    assert (record.status, record.article.published.reason, record.extra) == ("OK", reason, {"published": given})
    assert note in record.sheet.notes[-1]


@pytest.mark.parametrize(
    "given",
    [
        "Ann Lee; Bo Chan",
        "By Ann Lee and Bo Chan",
        "Ann Lee, Bo Chan",
        "['Ann Lee', 'Bo Chan']",
        ["Ann Lee", {"name": "Bo Chan"}],
    ],
)
def test_authors(given):
    assert record_of(TEXT | {"AUTHOR": given}).article.authors.value == ("Ann Lee", "Bo Chan")


@pytest.mark.parametrize(
    ("given", "site"),
    [
        ("Fox News", "fox news"),
        ({"id": None, "name": "CNN"}, "cnn"),
        ("https://www.bbc.co.uk/news", "bbc.co.uk"),
        ("N/A", ""),
    ],
)
def test_a_source_is_a_text_rows_site(given, site):
    assert row_input(TEXT | {"source": given}, "rows:1", Settings()).site == site


def test_the_page_wins_over_its_row_but_its_address_does_not():
    page = article(head='<meta property="article:published_time" content="2026-01-02">')
    given = {"url": "https://a.example/2026/01/02/x", "source": "Fox News", "published": "2026-03-14"}
    stated, silent = record_of(given | {"html": page}), record_of(given | TEXT)
    assert (stated.sheet.source.value, str(stated.article.published.value)) == ("Gridline", "2026-01-02")
    assert (silent.sheet.source.value, str(silent.article.published.value)) == ("Fox News", "2026-03-14")


def test_a_rows_http_status_is_that_of_its_html():
    gone = record_of({"html": article(), "http_status": "404"})
    assert (gone.fault.reason, gone.raw.http_status, gone.extra) == ("not_found", 404, {"http_status": "404"})
    assert "not an HTTP status" in record_of({"html": article(), "http_status": "fine"}).sheet.notes[-1]
