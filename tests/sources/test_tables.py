import csv
import gc
import io
import json
import sqlite3
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from parcferme.model.inputs import Input
from parcferme.model.reasons import Reason
from parcferme.model.settings import Settings
from parcferme.sources.read import read_inputs

A, B = "https://example.com/a", "https://example.org/b?x=1"
CLEAN = f"desk,url,code\nखेल,{A},007\ncity,{B},\n"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, name="t.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    entries = list(read_inputs([name], Settings(**options)))
    return [entry for entry in entries if isinstance(entry, Input)], entries[-1]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def with_part(content, name, change):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return file.getvalue()


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", ", ")),
        *(CLEAN.replace("url", heading) for heading in ("Article URL", "लिंक", "Where")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n,,\n\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Stories, week 3\n\n" + CLEAN.replace(",", ";"),
        "Stories,,\n" + CLEAN.replace("url", "Where"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"```csv\n{CLEAN}```\n",
        f"|desk|url|code|\n|:--|---|--:|\n|खेल|{A}|007|\n|city|{B}||\n",
    ],
)
def test_table_is_the_same_however_it_was_saved(content, name):
    rows, closed = read(content, name)
    assert [(row.url, list(row.extra.items())) for row in rows] == [
        (A, [("desk", "खेल"), ("code", "007")]),
        (B, [("desk", "city"), ("code", "")]),
    ]
    assert closed.problem is None


def test_table_without_a_header_loses_no_row():
    rows, _ = read(f"1,,sport\n2,{A},city\n")
    assert [(row.url, row.extra["column_1"]) for row in rows] == [(None, "1"), (A, "2")]


def test_list_of_addresses_with_commas_is_not_cut_into_columns():
    rows, _ = read(f"url\n{A}/7,12,x.html\n{A}/8,13,y.html\n")
    assert [row.url for row in rows] == [f"{A}/7,12,x.html", f"{A}/8,13,y.html"]


def test_nul_in_a_cell_does_not_make_the_table_a_page():
    (row,), _ = read(f"url,desk\n{A},sport\0\n")
    assert row.url == A


def test_repeated_and_blank_headings_are_kept():
    (row,), _ = read(f"url,note,,note,note_2\n{A},a,b,c,d\n")
    assert row.extra == {"note": "a", "column_3": "b", "note_3": "c", "note_2": "d"}


@pytest.mark.parametrize("choice", ["ARCHIVE", "b", "2"])
def test_two_url_columns_need_a_choice(choice):
    table = f"live,archive\n{A},{B}\n"
    rows, closed = read(table)
    assert not rows
    assert '"live" and "archive"' in closed.problem.observed[0]
    (row,), _ = read(table, url_column=choice)
    assert (row.url, row.extra) == (B, {"live": A})


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b",x", "nothing in"),
        (b"soon,x", "not an http"),
        (b'a,"x', "never closed"),
        (b"a,b,c", "3 cells"),
        (b"a,\xe9", "UTF-8"),
    ],
)
def test_bad_row_fails_alone_by_its_number(bad, cause):
    rows, _ = read(f"url,desk\n{A},x\n".encode() + bad + f"\n{B},y\n".encode())
    assert [row.url for row in rows if not row.problem] == [A, B]
    assert rows[1].problem.observed[0].startswith("t.csv:3:")
    assert cause in rows[1].problem.observed[0]


def test_text_id_and_title_columns():
    (row,), _ = read('ID,Headline,Text,desk\n007,Win,"He won.\nAgain.",sport\n')
    assert (row.name, row.title, row.capture.body, row.extra) == ("007", "Win", b"He won.\nAgain.", {"desk": "sport"})


def test_the_title_beside_a_link_is_also_kept_as_a_column():
    (row,), _ = read(f"Headline,Link\nWin,{A}\n")
    assert (row.title, row.extra) == ("Win", {"Headline": "Win"})


def test_only_identical_rows_are_repeats():
    jsonl = "\n".join(json.dumps({"url": A, "desk": desk}) for desk in "aba")
    for rows, _ in (read(f"url,desk\n{A},a\n{A},b\n{A},a\n"), read(jsonl, "t.jsonl")):
        assert rows[0].id == rows[2].id != rows[1].id


def test_since_skips_only_by_an_unambiguous_date():
    dates = ["2026-03-13", "2026-03-14", "2026-03-14T08:00Z", "01/02/2020", ""]
    rows, closed = read("url,date\n" + "".join(f"{A},{day}\n" for day in dates), since="2026-03-14T12:00")
    assert [row.extra["date"] for row in rows] == ["2026-03-14", "01/02/2020", ""]
    assert closed.skipped["before_since"] == 2


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('aक0,;\t|"\n '), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_cell_comes_back_untouched(notes, separator):
    writer = csv.writer(file := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows([("url", "note"), *((A, note) for note in notes)])
    assert [row.extra["note"] for row in read(file.getvalue())[0]] == notes


def test_workbook_gives_links_dates_and_every_sheet():
    book = workbook(["Week 3"], [], ["Story", "day", "code"], ["Read", date(2026, 3, 14), 7])
    book.active.append([f'=HYPERLINK("{B}","Open")', datetime.fromisoformat("2026-03-14T09:30"), 1.5])
    book.active["A4"].hyperlink, book.active["C4"].number_format = A, "000"
    book.create_sheet("Notes").append(["Ask the desk"])
    book.create_sheet("More").append([f"{A}/more"])
    rows, closed = read(saved(book), "t.xlsx")
    assert [row.url for row in rows] == [A, B, f"{A}/more"]
    assert rows[0].extra == {"Story": "Read", "day": "2026-03-14", "code": "007"}
    assert (rows[1].extra["day"], rows[1].extra["code"]) == ("2026-03-14T09:30:00", 1.5)
    assert (closed.problem, closed.skipped["sheet_without_urls"]) == (None, 1)


def test_a_link_over_a_range_yields_to_a_cells_own_link_or_address():
    book = workbook(["url", "n"], ["Read", 1], ["Read", 2], ["Read", 3], [f"{A}/own", 4])
    book.active["A2"].hyperlink, book.active["A3"].hyperlink = A, B
    ranged = with_part(saved(book), "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b'ref="A2"', b'ref="A2:A5"'))
    assert [row.url for row in read(ranged, "t.xlsx")[0]] == [A, B, A, f"{A}/own"]


@pytest.mark.parametrize(
    ("spoil", "reason", "cause"),
    [
        (lambda book: book[:-200], Reason.INVALID_INPUT, "cut-off"),
        (lambda _: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), Reason.UNSUPPORTED_TYPE, ".xls"),
        (
            lambda book: with_part(book, "xl/styles.xml", lambda xml: xml + b" " * 20_000_000),
            Reason.TOO_LARGE,
            "inflate",
        ),
        (
            lambda book: with_part(
                book, "xl/worksheets/sheet1.xml", lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml
            ),
            Reason.INVALID_INPUT,
            "entities",
        ),
    ],
)
def test_bad_workbook_is_refused_by_name(spoil, reason, cause):
    rows, closed = read(spoil(saved(workbook(["url"], [A]))), "t.xlsx")
    assert (rows, closed.problem.reason) == ([], reason)
    assert cause in closed.problem.observed[0]


def test_a_formula_gives_its_address_or_is_named():
    joined, other = '=HYPERLINK(CONCATENATE("https://example.com/",B2),"Open")', '=IF(B3="","",HYPERLINK(B3))'
    rows, _ = read(saved(workbook(["url", "slug"], [joined, "a"], [other, "b"])), "t.xlsx")
    assert [row.url for row in rows] == [A, None]
    assert f"from the formula {other}" in rows[1].problem.observed[0]


@pytest.mark.parametrize("shown_as", ["[h]:mm:ss", "[HH]:MM", "[mm]:ss"])
def test_a_length_of_time_is_no_date(shown_as):
    book = workbook(["url", "spent"], [A, timedelta(hours=30, minutes=5)])
    book.active["B2"].number_format = shown_as
    assert read(saved(book), "t.xlsx")[0][0].extra == {"spent": "30:05:00"}


def test_an_aggregators_link_in_a_row_is_unwrapped_and_kept():
    link = f"https://www.google.com/url?q={A}"
    for rows, _ in (read(f"id,url\n7,{link}\n"), read(json.dumps({"id": 7, "url": link}), "t.jsonl")):
        assert [(row.url, row.extra) for row in rows] == [(A, {"url": link})]


def test_a_temporary_folder_that_cannot_be_written_is_named(monkeypatch):
    book = saved(workbook(["url"], [A]))
    monkeypatch.setattr("tempfile.tempdir", "gone")
    problem = read(book, "t.xlsx")[1].problem
    assert (problem.reason, "TMPDIR" in problem.advice) == (Reason.TOO_LARGE, True)


def test_a_full_scratch_database_is_named_and_keeps_the_rows_so_far(monkeypatch):
    def small(*given, connect=sqlite3.connect, **options):
        database = connect(*given, **options)
        database.execute("PRAGMA max_page_count = 2")
        return database

    monkeypatch.setattr("sqlite3.connect", small)
    rows, closed = read("url,n\n" + "".join(f"{A}/{number},1\n" for number in range(999)))
    assert 0 < len(rows) < 999
    assert (closed.problem.reason, "disk is full" in closed.problem.observed[0]) == (Reason.TOO_LARGE, True)


@pytest.mark.filterwarnings("error")
def test_a_sheet_left_before_its_last_link_leaves_no_stray_traceback():
    book = workbook(["url"], ["Read"], ["Read"])
    book.active["A2"].hyperlink, book.active["A3"].hyperlink = A, B
    spoilt = with_part(saved(book), "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b'row r="2"', b'row r="x"'))
    assert "damaged workbook" in read(spoilt, "t.xlsx")[1].problem.observed[0]
    gc.collect()
