import gzip
import tracemalloc
from datetime import UTC, datetime

import pytest

from parcferme.model.inputs import ContainerClosed, Input
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.read import read_inputs

PAGE = b"<!doctype html><title>Norris wins</title><p>He led every lap.</p>"
PACKED = gzip.compress(PAGE)


def record(path="a", body=PAGE, *, status=200, type="text/html", http="", kind="response", warc="", day=14):
    block = f"HTTP/1.1 {status} X\r\nContent-Type: {type}\r\n{http}\r\n".encode() + body if kind == "response" else body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <https://example.com/{path}>\r\n{warc}"
        f"WARC-Date: 2026-03-{day}T09:00:00Z\r\nContent-Type: {type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.warc", *, folder=False, **options):
        (tmp_path / name).write_bytes(content)
        entries = list(read_inputs([tmp_path if folder else tmp_path / name], Settings(**options)))
        closed = next(entry for entry in entries if isinstance(entry, ContainerClosed))
        return [entry for entry in entries if isinstance(entry, Input)], closed

    return read


def test_pages_are_the_same_in_any_packing(read):
    records = [
        record(http="Server: x\r\nSet-Cookie: secret\r\n"),
        record("b", kind="resource"),
        record("c", status=404),
    ]
    pages, closed = read(b"".join(records), folder=True)
    assert [page.capture.http_status for page in pages] == [200, None, 404]
    capture = pages[0].capture
    assert (capture.body, capture.url, capture.headers) == (PAGE, "https://example.com/a", {"server": "x"})
    assert (capture.fetched_at, closed.problem) == (datetime(2026, 3, 14, 9, tzinfo=UTC), None)
    for packed in (gzip.compress(b"".join(records)), b"".join(map(gzip.compress, records))):
        assert [(page.id, page.capture) for page in read(packed, "dump")[0]] == [(p.id, p.capture) for p in pages]


def test_what_is_no_page_is_counted(read):
    others = {
        "request": record(kind="request"),
        "revisit": record(kind="revisit"),
        "robots": record("robots.txt"),
        "not_http": record("socket", b"", status=101),
        "redirect": record(status=301, http="Location: /b\r\n"),
        "image": record(type="image/png"),
        "missing_asset": record("favicon.ico", status=404),
        "before_since": record(day=10),
    }
    pages, closed = read(b"".join(others.values()) + record(), since="2026-03-12")
    assert (len(pages), closed.skipped) == (1, dict.fromkeys(others, 1))


@pytest.mark.parametrize("body", [b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED), PACKED, PAGE])
def test_encodings_are_undone_unless_the_crawler_already_did(read, body):
    (page,), _ = read(record(body=body, http="Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n"))
    assert (page.capture.body, page.problem) == (PAGE, None)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (record(warc="WARC-Truncated: length\r\n"), Reason.TRUNCATED),
        (record(http="Content-Length: 900\r\n"), Reason.TRUNCATED),
        (record(body=b"ff\r\n" + PAGE, http="Transfer-Encoding: chunked\r\n"), Reason.TRUNCATED),
        (record(body=PACKED[:-20], http="Content-Encoding: gzip\r\n"), Reason.TRUNCATED),
        (record().replace(b"every lap", b"every single lap"), Reason.TRUNCATED),
        (record(body=gzip.compress(PAGE * 99), http="Content-Encoding: gzip\r\n"), Reason.TOO_LARGE),
        (record(day=99), Reason.INVALID_INPUT),
    ],
)
def test_bad_page_fails_alone(read, bad, reason):
    pages, _ = read(bad + record("b"), max_bytes=1000)
    assert [page.problem and page.problem.reason for page in pages] == [reason, None]


def test_oversized_page_is_not_held(read):
    archive = gzip.compress(record(body=bytes(30_000_000)), 1)
    read(record())
    tracemalloc.start()
    (page,), _ = read(archive, max_bytes=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert page.problem.reason is Reason.TOO_LARGE
    assert peak < 3_000_000


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_archive_cut_anywhere_never_passes_part_of_a_page_as_whole(read, pack):
    first, second = pack(record()), pack(record("b"))
    for cut in range(3, len(second) - 4, 5):
        pages, closed = read(first + second[:cut])
        assert closed.problem
        assert pages[0].problem is None
        assert all(page.problem or page.capture.body == PAGE for page in pages)


def test_page_with_a_wrong_checksum_fails(read):
    spoilt = gzip.compress(record("b"), 0).replace(b"Norris", b"Morris")
    pages, closed = read(gzip.compress(record()) + spoilt)
    assert [bool(page.problem) for page in pages] == [False, True]
    assert "damaged gzip" in closed.problem.observed[0]
