import gzip
import io
import json
import os
import sys
import threading
import tracemalloc
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from parcferme.model.inputs import ContainerClosed, ContainerOpened, Input
from parcferme.model.problem import StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.files import read_file
from parcferme.sources.read import read_inputs

A, B = "https://example.com/a", "https://example.org/b?x=1"
PAGE = b"<!doctype html><title>Norris wins</title><p>He led every lap.</p>"
STORY = f"Norris wins\n{A}\nLando Norris won the race on Sunday after leading every lap.\n"
ROWS = [{"id": 0, "url": A, "desk": "खेल"}, {"id": "x", "text": "He won.", "title": "Win"}]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(*given, **options):
    return list(read_inputs(given, Settings(**options)))


def inputs(*given, **options):
    return [entry for entry in read(*given, **options) if isinstance(entry, Input)]


def one(given, **options):
    (entry,) = read(given, **options)
    return entry


def test_spellings_of_one_address_share_an_id_and_are_fetched_as_given():
    spellings = [A, "HTTPS://Example.com:443/x/../a#top", "example.com/a", {"Link": A}]
    assert len({one(spelling).id for spelling in spellings}) == 1
    assert one(spellings[1]).url == spellings[1]
    assert len({one(A + route).id for route in ("", "#!/1", "#/1", "#/2")}) == 4


@pytest.mark.parametrize("junk", ["", "not a url", "notes.md", "gone/a.html", "ftp://a.com/x", "http://", "a\0b", 5])
def test_junk_is_an_input_with_a_problem(junk):
    assert one(junk).problem.reason is Reason.INVALID_INPUT


def test_file_keeps_its_id_across_folders_and_changes_its_fingerprint(monkeypatch):
    Path("d").mkdir()
    missing = one("d/a.html")
    first = one(save("d/a.html", PAGE))
    monkeypatch.chdir("d")
    second = one(Path(save("../d/a.html", PAGE * 2)))
    assert missing.id == first.id == second.id
    assert len({missing.fingerprint, first.fingerprint, second.fingerprint}) == 3


@pytest.mark.parametrize(
    ("name", "body", "content_type"),
    [
        ("a.HTM", PAGE, None),
        ("a.html.gz", PAGE, None),
        ("a.txt", PAGE, None),
        ("a", PAGE, None),
        ("a.pdf", b"%PDF-1.7\n", None),
        ("a.json", b'{"url": "https://example.com/a", "article": {"body": "He won."}}', None),
        ("a.json", b'[{"id": 1, "link": "https://example.com/a", "content": {"rendered": "He won."}}]', None),
        ("a.json", b'{"article": {"bo', None),
        ("a.txt", STORY.encode(), "text/plain"),
        ("a.txt", STORY.encode("utf-16"), "text/plain"),
        ("a.txt", b"[Update] Norris won.\nShare | Link | Print\nHe led.", "text/plain"),
        ("a.txt", b"", "text/plain"),
        ("a.md", b"# Win\n\nHe won.", "text/plain"),
    ],
)
def test_saved_article_is_read_as_it_is(name, body, content_type):
    save(name, gzip.compress(body) if name.endswith(".gz") else body)
    os.utime(name, (86400, 86400))
    capture = read_file(one(name), Settings())
    assert (capture.body, capture.content_type) == (body, content_type)
    assert capture.fetched_at == datetime(1970, 1, 2, tzinfo=UTC)


def failure_of(name, **options):
    with pytest.raises(StageFailed) as caught:
        read_file(one(name), Settings(**options))
    return caught.value


def test_gzip_bomb_is_refused_without_being_inflated():
    save("a.html.gz", gzip.compress(b" " * 1_000_000) * 200)
    tracemalloc.start()
    failure = failure_of("a.html.gz", max_bytes=100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert failure.problem.reason is Reason.TOO_LARGE
    assert peak < 20_000_000


def test_cut_gzip_keeps_the_bytes_so_far():
    body = b"".join(b"<p>%d</p>" % number for number in range(5000))
    failure = failure_of(save("a.html.gz", gzip.compress(body)[:4000]))
    assert failure.problem.reason is Reason.TRUNCATED
    assert len(failure.capture.body) > 4000 and body.startswith(failure.capture.body)


def test_damaged_gzip_is_named():
    assert "damaged gzip" in str(failure_of(save("a.html.gz", b"\x1f\x8b" + b"x" * 50)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_list_and_rows_in_any_encoding_and_line_end(encoding, end):
    text = f"Reading list\nURL\n\n# sport\n{A}  \n{B}"
    opened, *children, closed = read(save("l.txt", text.replace("\n", end).encode(encoding)))
    assert [(child.url, child.container) for child in children] == [(A, opened.id), (B, opened.id)]
    assert (closed.id, closed.skipped, closed.problem) == (opened.id, {"header": 2, "blank": 1, "comment": 1}, None)
    first, second = inputs(save("r.txt", JSONL.replace("\n", end).encode(encoding)))
    assert (first.name, first.extra, second.capture.body) == ("0", {"desk": "खेल"}, b"He won.")


@pytest.mark.parametrize(
    "form",
    ['"{}",', "<{}>", "- {}", "•{}", "12. {}", "[Win]({})", "{} # or https://x.com", "Win: {}", "{}\tWin", "{};;"],
)
def test_dressed_addresses(form):
    assert [child.url for child in inputs(save("l.txt", f"{form.format(A)}\n{form.format(B)}\n"))] == [A, B]


def test_bad_lines_of_a_list_fail_alone_and_name_their_line():
    lines = f"htp://a.com/x\n{A}\nnonsense\n{A} b\n{A}/caf\xe9\n{B}\n".encode("cp1252")
    children = inputs(save("l.txt", lines))
    assert [child.url for child in children if not child.problem] == [A, B]
    places = [child.problem.observed[0].split(": ")[0] for child in children if child.problem]
    assert places == ["l.txt:1", "l.txt:3", "l.txt:4", "l.txt:5"]


def test_list_finds_paths_beside_itself_and_does_not_loop():
    save("d/my page.html", PAGE)
    page, loop = inputs(save("d/l.txt", "my page.html\nl.txt\n"))
    assert read_file(page, Settings()).body == PAGE
    assert "leads back to itself" in loop.problem.observed[0]


@pytest.mark.parametrize(
    "text",
    [json.dumps(ROWS), json.dumps(ROWS, indent=2), "".join(map(json.dumps, ROWS)), JSONL, f"```json\n{JSONL}```"],
)
def test_rows_are_the_same_in_any_layout(text):
    assert [child.id for child in inputs(save("r.json", text))] == [child.id for child in inputs(*ROWS)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("r.jsonl", JSONL[:-9]), ("r.json", json.dumps(ROWS)[:-9]), ("r.jsonl.gz", gzip.compress(JSONL.encode())[:-12])],
)
def test_cut_container_fails_and_keeps_what_was_readable(name, content):
    entries = read(save(name, content))
    assert entries[1].url == A
    assert entries[-1].problem.reason is Reason.TRUNCATED


def test_bad_rows_fail_alone():
    lines = ["{oops}", '{"desk": 1}', "[1]", '{"html": 5}', '{"a":' + "[" * 5000, f'{{"text": "{"x" * 70_000}"}}']
    *bad, good = inputs(save("r.jsonl", "\n".join([*lines, json.dumps({"url": A})])), max_bytes=1000)
    assert [child.name for child in bad] == [f"r.jsonl:{line}" for line in range(1, 7)]
    assert [child.problem.reason for child in bad] == [Reason.INVALID_INPUT] * 4 + [Reason.TOO_LARGE] * 2
    assert good.url == A


def test_row_values_are_made_safe_and_none_is_lost():
    row = one({"ID": "a\0", "URL": A, "Html": "x\ud800", "text": "t", "n": [float("nan")], "title": 3})
    assert (row.name, row.capture.body, row.capture.url) == ("a\ufffd", "x\ufffd".encode(), A)
    assert row.extra == {"text": "t", "n": [None], "title": 3}


def test_empty_inline_content_is_a_capture_and_null_is_not():
    assert one({"url": A, "html": ""}).capture.body == b""
    assert one({"url": A, "html": None}).capture is None


def test_rows_differ_by_id_address_and_content():
    rows = [
        {"id": 1, "url": A},
        {"id": 2, "url": A},
        {"id": 1, "url": B},
        {"id": 1, "text": "a"},
        {"id": 1, "text": "b"},
    ]
    assert len({child.id for child in inputs(*rows)}) == len(rows)


def test_folder_gives_pages_and_texts_only():
    for name in (
        "b.html",
        "a/z.HTM",
        "b_files/ad.html",
        "my_files/c.html",
        ".git/x.html",
        "s/ledger.sqlite",
        "s/x.html",
    ):
        save(f"d/{name}", PAGE)
    for name, text in {"t.txt": STORY, "l.txt": A, "r.jsonl": JSONL, "r.json": json.dumps(ROWS), "n.md": STORY}.items():
        save(f"d/{name}", text)
    Path("d/a/up").symlink_to("..")
    Path("d/loop").symlink_to("loop")
    _, *children, closed = read("./d")
    assert [child.name for child in children if not child.problem] == [
        f"./d/{name}" for name in ("a/z.HTM", "b.html", "my_files/c.html", "t.txt")
    ]
    assert [child.name for child in children if child.problem] == ["./d/loop"]
    expected = {"hidden": 1, "page_assets": 1, "repeated_folder": 1, "list": 3, "other_type": 1, "store": 1}
    assert closed.skipped == expected


def test_container_with_no_inputs_fails(monkeypatch):
    Path("d").mkdir()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    for empty in ("d", save("r.jsonl", "\n"), "-"):
        assert "holds no inputs" in read(empty)[-1].problem.observed[0]


@pytest.mark.parametrize("line", [A, json.dumps({"url": A, "desk": 1})])
def test_stdin_lines_arrive_before_the_pipe_closes(monkeypatch, line):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        rescue = threading.Timer(5, pipe.close)
        rescue.start()
        entries = read_inputs(["-"], Settings())
        pipe.write(f"{line}\n".encode())
        assert isinstance(next(entries), ContainerOpened)
        assert next(entries).url == A
        pipe.write(f"{B}\n".encode())
        assert next(entries).url == B
        rescue.cancel()


def test_named_pipe_is_captured_at_once():
    os.mkfifo("pipe")
    threading.Thread(target=save, args=("pipe", gzip.compress(PAGE))).start()
    entry = one("pipe")
    assert (entry.capture.body, entry.path) == (PAGE, None)


PIECES = [
    A,
    "www.a.com/",
    '{"url":',
    '{"text":"',
    '"',
    "}",
    "[",
    "]",
    ",",
    "\n",
    "\r",
    " ",
    "\0",
    "#",
    "\\ud800",
    "<p>",
]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=3), max_size=25),
    st.sampled_from([b"", b"", b"\xff\xfe", b"\x1f\x8b", f"{A}\n".encode()]),
    st.sampled_from(["f.txt", "f.json", "f.jsonl", "f"]),
)
def test_any_bytes_give_balanced_storable_entries(pieces, start, name):
    entries = read(save(name, start + b"".join(pieces)))
    kinds = [type(entry) for entry in entries]
    assert entries and kinds.count(ContainerOpened) == kinds.count(ContainerClosed)
    for entry in entries:
        if isinstance(entry, Input):
            assert entry.problem or entry.capture or entry.path or entry.url
            assert b"\0" not in f"{entry.name}{entry.url}{entry.title}".encode()
            json.dumps([entry.extra, entry.problem and entry.problem.observed], ensure_ascii=False).encode()


def test_array_longer_than_the_size_limit_is_streamed_whole():
    rows = [{"id": number, "text": "खेल 🏁" * (number % 90), "won": True} for number in range(600)]
    children = inputs(save("r.json", json.dumps(rows)), max_bytes=10_000)
    assert [child.capture.body.decode() for child in children] == [row["text"] for row in rows]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_of_addresses_is_a_list_that_names_no_file(indent):
    found = inputs(save("links.json", json.dumps([A, B, save("a.html", PAGE)], indent=indent)))
    assert [(each.url, each.path, bool(each.problem)) for each in found] == [
        (A, None, False),
        (B, None, False),
        (None, None, True),
    ]
