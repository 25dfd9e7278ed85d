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
from parcferme.settings.schema import Settings
from parcferme.sources.read import read_inputs
from parcferme.sources.rows.unread_types import unread_type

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


def test_rows_that_share_a_link_keep_their_own_columns():
    jsonl = "\n".join(json.dumps({"url": A, "desk": desk}) for desk in "aba")
    for rows, _ in (read(f"url,desk\n{A},a\n{A},b\n{A},a\n"), read(jsonl, "t.jsonl")):
        assert [(row.url, row.extra["desk"]) for row in rows] == [(A, desk) for desk in "aba"]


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


def test_a_formula_padded_with_spaces_is_read_like_any_other():
    padded = f"=HYPERLINK({' ' * 5000}"
    rows, _ = read(saved(workbook(["url"], [f'{padded}"{A}")'], [f"{padded}x"])), "t.xlsx")
    assert [row.url for row in rows] == [A, None]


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


def test_a_full_scratch_database_is_named(monkeypatch):
    def small(*given, connect=sqlite3.connect, **options):
        database = connect(*given, **options)
        database.execute("PRAGMA max_page_count = 2")
        return database

    monkeypatch.setattr("sqlite3.connect", small)
    _, closed = read(saved(workbook(["url"], [A])), "t.xlsx")
    assert (closed.problem.reason, "disk is full" in closed.problem.observed[0]) == (Reason.TOO_LARGE, True)


@pytest.mark.filterwarnings("error")
def test_a_sheet_left_before_its_last_link_leaves_no_stray_traceback():
    book = workbook(["url"], ["Read"], ["Read"])
    book.active["A2"].hyperlink, book.active["A3"].hyperlink = A, B
    spoilt = with_part(saved(book), "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b'row r="2"', b'row r="x"'))
    assert "damaged workbook" in read(spoilt, "t.xlsx")[1].problem.observed[0]
    gc.collect()


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize("word", ["Text", "HTML", "Link"])
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (0, 2, 1)])
def test_a_value_that_spells_a_heading_does_not_make_its_row_the_header(word, order, name):
    lines = [f"Gridline,{A},Video", f"Ledger,print only,{word}", f"Post,{B},Video"]
    rows, _ = read("\n".join(["Outlet,Where,Kind", *(lines[at] for at in order)]), name)
    assert {row.extra["Outlet"]: row.url for row in rows} == {"Gridline": A, "Ledger": None, "Post": B}


def test_rows_above_a_header_that_was_sorted_with_them_are_read():
    rows, _ = read(f"url,title\n{A},Win\n{B},Loss\n")
    assert [(row.id, row.extra) for row in read(f"{A},Win\n{B},Loss\nurl,title\n")[0]] == [
        (row.id, row.extra) for row in rows
    ]


def test_a_title_with_a_link_does_not_displace_the_header():
    rows, closed = read(f"Exported from,https://tool.example/x\nurl,desk\n{A},sport\n")
    assert [(row.url, row.extra) for row in rows] == [(A, {"desk": "sport"})]
    assert closed.skipped_lines == ("t.csv:1: skipped header: Exported from, https://tool.example/x",)


def test_a_header_that_could_be_data_is_shown():
    rows, closed = read(f"Gridline,print only\nLedger,{A}\n")
    assert ([row.url for row in rows], closed.skipped_lines) == (
        [A],
        ("t.csv:1: skipped header: Gridline, print only",),
    )
    assert read(CLEAN)[1].skipped_lines == ()


@pytest.mark.parametrize("third", [("2026-03-01", "2026-03-02", "2026-03-03"), ("sport", "city", "sport")])
def test_a_first_row_like_the_others_is_no_header(third):
    rows, _ = read("Gridline,print only,{}\nLedger,{A},{}\nPost,{B},{}\n".format(*third, A=A, B=B))
    assert [row.url for row in rows] == [None, A, B]


@pytest.mark.parametrize("heading", ["url", "Where"])
@pytest.mark.parametrize("cell", [f"{A} {B}", f"{A};{B}", f'"{A},\n{B}"', f"Win: {A} and {B}"])
def test_two_links_in_a_cell_are_two_inputs_with_the_rows_columns(cell, heading):
    rows, _ = read(f"desk,{heading}\nsport,{cell}\n")
    assert [(row.url, row.extra) for row in rows] == [
        (link, {"desk": "sport", heading: cell.strip('"')}) for link in (A, B)
    ]


def test_two_links_in_a_json_row_or_a_workbooks_cell():
    book = workbook(["url"], [f"{A}\n{B}"])
    book.active["A2"].hyperlink = A
    for rows, _ in (read(saved(book), "t.xlsx"), read(json.dumps({"url": f"{A} {B}"}), "t.jsonl")):
        assert [row.url for row in rows] == [A, B]


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_a_link_beside_a_headline_in_a_cell(name):
    rows, _ = read(f"Link,desk\nDuarte wins {A},sport\n{B} Okafor is second,city\n", name)
    assert [(row.url, row.extra["Link"]) for row in rows] == [(A, f"Duarte wins {A}"), (B, f"{B} Okafor is second")]


def test_a_link_in_a_note_does_not_rival_the_column_of_addresses():
    assert [row.url for row in read(f"Where,Note\n{A},see also {B}\n")[0]] == [A]


def test_a_space_in_a_cells_address_is_kept_only_where_it_is_plainly_part_of_it():
    spaced, query, unclear = read(f"url,n\n{A}/race report.html,1\n{A}?q=race report,2\n{A} paywall,3\n")[0]
    assert (spaced.url, query.url) == (f"{A}/race report.html", f"{A}?q=race report")
    assert "is not one address" in unclear.problem.observed[0]


def test_cells_copied_from_a_spreadsheet_keep_their_columns():
    rows, _ = read(f"Gridline\t{A}\tsport\nPost\t{B}\tcity\n", "t.txt")
    assert [(row.url, row.extra["column_3"]) for row in rows] == [(A, "sport"), (B, "city")]


@pytest.mark.parametrize("count", [1, 2, 3, 45])
@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("outlet,url", '",{}'),
        ("url,outlet", '{},"'),
        ("outlet,desk,url", '",",{}'),
        ("outlet,desk,n,url", '",",",{}'),
        ("outlet,url,desk", '",{},"'),
        ("outlet;url;note", '";{};"a; b"'),
    ],
)
def test_ditto_marks_swallow_no_row(header, line, count):
    links = [f"{A}/{number}" for number in range(count)]
    rows, _ = read("\n".join([header, *map(line.format, links)]) + "\n")
    assert [(row.url, row.extra["outlet"]) for row in rows] == [(link, '"') for link in links]


def test_two_stray_quotes_do_not_join_their_rows():
    bad, good = read(f'title,url\n"Big win,{A}\nA gap of 12",{B}\n')[0]
    assert ("never closed" in bad.problem.observed[0], good.url) == (True, B)


SENTENCE = "Duarte won the sprint in Turin on Sunday. "


@pytest.mark.parametrize(
    "text",
    [
        SENTENCE * 6 + "He said...",
        SENTENCE + "He […]",
        (SENTENCE * 6)[:240],
        (SENTENCE * 5).strip(),
        f"... {SENTENCE}",
        SENTENCE * 50 + "… [+2841 chars]",
        SENTENCE + "Read more.",
    ],
)
def test_a_snippet_beside_a_link_is_kept_and_the_link_is_fetched(text):
    row = {"Link": A, "Title": "Duarte wins", "Text": text}
    table = f'Link,Title,Text\n{A},Duarte wins,"{text}"\n'
    found = [*read(table)[0], *read(table.replace("Link", "Where"))[0], *read(json.dumps(row), "t.jsonl")[0]]
    found += read_inputs([row], Settings())
    assert [(item.url, item.capture, item.extra["Text"]) for item in found] == [(A, None, text)] * 4


@pytest.mark.parametrize(
    "row",
    [
        {"url": A, "text": SENTENCE},
        {"url": A, "text": f"{SENTENCE}\nReporting by Ines Marlow"},
        {"url": A, "text": SENTENCE * 50 + "And then..."},
        {"text": "Duarte won the..."},
    ],
)
def test_a_whole_text_or_one_without_a_link_is_the_article(row):
    (item,) = read_inputs([row], Settings())
    assert item.capture.body.decode() == row["text"]


@pytest.mark.parametrize("title", [{}, {"title": "Win"}])
def test_an_array_of_stories_is_rows(title):
    rows, _ = read(json.dumps([{"url": link, **title, "content": SENTENCE} for link in (None, A, B)]), "t.json")
    assert [(row.url, row.extra["content"]) for row in rows] == [(link, SENTENCE) for link in (None, A, B)]


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_a_very_wide_header_is_a_header(name):
    columns = [f"heading{number}" for number in range(9000)]
    (row,), _ = read(f"{';'.join(columns)};url\n{'x;' * 9000}{A}\n", name)
    assert (row.url, list(row.extra)) == (A, columns)


@pytest.mark.parametrize(
    ("suffix", "whole", "between", "lines"),
    [
        ("csv", "url,desk\n{}", "\n", [f"{A},x", ",y", ",y", "soon,z", "a,b,c"]),
        ("txt", "{}", "\n", [A, f"{A} b", f"{A} b", "htp://a.example/x"]),
        ("jsonl", "{}", "\n", [json.dumps({"url": A}), '{"desk": 1}', '{"desk": 1}', "{oops}"]),
        ("json", "[{}]", ",\n", [json.dumps({"url": A}), json.dumps({"url": 5}), json.dumps({"url": 5})]),
    ],
)
def test_a_bad_row_keeps_its_id_when_sorted_and_shares_it_with_no_other(suffix, whole, between, lines):
    def failures(name, lines):
        return [row.id for row in read(whole.format(between.join(lines)) + "\n", name)[0] if row.problem]

    first = failures(f"t.{suffix}", lines)
    assert sorted(first) == sorted(failures(f"t.{suffix}", lines[::-1]))
    assert len({*first, *failures(f"other.{suffix}", lines)}) == 2 * (len(lines) - 1)


def repacked(content, rename, change=lambda xml: xml):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for part in old.namelist():
            new.writestr(rename(part), change(old.read(part)))
    return file.getvalue()


@pytest.mark.parametrize(
    ("rename", "change"),
    [
        (str, lambda xml: xml.replace(b't="n"', b't="n" s=""')),
        (lambda part: part.replace("/", "\\"), bytes),
        (lambda part: part.replace("workbook", "Workbook"), bytes),
        (lambda part: part.removeprefix("xl/"), lambda xml: xml.replace(b'"/xl/', b'"/').replace(b'"xl/', b'"')),
    ],
)
def test_a_workbook_is_read_however_its_writer_packed_it(rename, change):
    (row,), _ = read(repacked(saved(workbook(["url", "n"], [A, 7])), rename, change), "t.xlsx")
    assert (row.url, row.extra) == (A, {"n": 7})


def test_rows_wrapped_in_an_object_are_refused_with_advice_and_one_story_is_not():
    stories = [{"source": {"name": "Gridline"}, "url": link, "content": SENTENCE} for link in (A, B)]
    for count, refused in ((2, True), (1, False)):
        head = json.dumps({"status": "ok", "articles": stories[:count]}, indent=2).encode()
        problem = unread_type(head, ".json", "t.json")
        assert bool(problem and '"articles"' in problem.advice) is refused
