"""Fuzzes the readers of inputs. From the project's root, with atheris installed:

    python -m fuzz.readers FOLDER -max_total_time=600 -timeout=10

FOLDER is given the seeds and keeps what the fuzzer learns. A case's first byte chooses how the rest is handed in.
No case may raise, hang or give `internal_error`. One that is read without a fault must account for as many entries
as a strict parser finds in it. Nothing is fetched.
"""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

import atheris
import brotli
import openpyxl
from lxml import etree

with atheris.instrument_imports(include=["parcferme.sources", "parcferme.formats.inflate"]):
    from parcferme.formats.inflate import ACCEPT_ENCODING, Ending, codings_in, inflate, zstd
    from parcferme.model.capture import Capture, Step
    from parcferme.model.inputs import ContainerOpened, Entry, Input
    from parcferme.model.reasons import Reason
    from parcferme.settings.schema import Settings
    from parcferme.sources.base.fan_out import FanOut
    from parcferme.sources.base.streams import inflated
    from parcferme.sources.remote import container_kind, read_fetched
    from parcferme.sources.sniff import sniff, suffix_of
    from parcferme.sources.upload import read_upload
from tests.sources.test_warc import PACKED, PAGE, record
from tests.support.feeds import atom, item, rss, sitemap

URL = "https://example.com/a"
SETTINGS = Settings(max_bytes=200_000, since="2020-01-01")

SHEET = "xl/worksheets/sheet1.xml"
ENTRY_NAMES = {"feed": ("item", "entry"), "sitemap": ("url", "sitemap"), "opml": ("outline",), "xlsx": ("row",)}
WORDS = (
    "<![CDATA[", "]]>", "<!--", "-->", "&amp;", "&#0;", "<item>", "</item>", "<entry>", "</entry>", "<url>", "</url>",
    "<item/>", "<x:y>", ' xmlns:x="x"', ' xml:base="/"', "<!DOCTYPE a [", '<!ENTITY a "b">',
    ' encoding="big5"', "https://", "www.", "\r\n", '""', "sep=", "=HYPERLINK(", "CONCAT(", '"html":', '"items":',
    "\\ud800", "1e999", "NaN", "9999", "-1", "+23:59", " PM", "WARC/1.1\r\n", "Content-Length: ",
    "WARC-Truncated: a\r\n", ' t="s"', ' t="b"', ' s="1"', ' si="0"',
)  # fmt: skip


def workbook_parts() -> dict[str, bytes]:
    book = openpyxl.Workbook()
    for row in (
        ["url", "date"],
        [URL, datetime(2026, 3, 14, tzinfo=UTC).date()],
        ['=HYPERLINK("https://a.org/"&B3)', 7],
    ):
        book.active.append(row)
    book.active["A2"].hyperlink = URL
    book.save(file := io.BytesIO())
    with ZipFile(file) as archive:
        return {
            name: archive.read(name) for name in archive.namelist() if name.startswith("xl/") and "theme" not in name
        }


PARTS = workbook_parts()
WAYS = ["a.txt", "a.csv", "a.jsonl", "a.json", "a.warc", "a.xlsx", "fetched", "inflate", *PARTS]


def zipped(parts: dict[str, bytes]) -> bytes:
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, body in parts.items():
            archive.writestr(name, body)
    return file.getvalue()


def seeds() -> Iterator[tuple[str, bytes]]:
    row = {"id": 7, "url": URL, "date": "2026-03-14", "title": "A", "text": "B", "more": [1.5, None]}
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(PACKED), PACKED)
    archive = record() + record(body=chunked, http="Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n")
    for text in (
        f"Title\n- {URL} # remark\n[a]({URL})\nwww.example.org/b\n",
        rss(item(URL, "<pubDate>Sat, 14 Mar 2026 09:00:00 +0530</pubDate><category>a &amp; b</category>")),
        atom('<link href="/a"/><content type="xhtml"><div>A</div></content>', attributes=f'xml:base="{URL}"'),
        json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [row | {"tags": ["a"]}]}),
        sitemap(f"<loc>{URL}</loc><lastmod>2026-03-14T09:00Z</lastmod>"),
        sitemap(URL, index=True),
        f'<opml><body><outline text="a"><outline xmlUrl="{URL}"/></outline></body></opml>',
        '<html><base href="/b/"><link rel="alternate" type="application/rss+xml" href="rss"></html>',
    ):
        yield from (("a.txt", text.encode()), ("fetched", text.encode()))
    yield "a.csv", f'sep=;\nid;url;date\n1;"{URL}";2026-03-14\n'.encode()
    yield "a.csv", f'{URL}\t"a ""b"""\n'.encode("utf-16")
    yield "a.jsonl", f"{json.dumps(row)}\n".encode() * 2
    yield "a.json", json.dumps([row, row], indent=1).encode()
    yield "a.json", json.dumps([URL, URL]).encode()
    yield from (("a.warc", archive), ("a.warc", gzip.compress(archive)), ("a.xlsx", zipped(PARTS)))
    yield from (("inflate", PACKED), ("inflate", brotli.compress(PAGE)), ("inflate", zstd.compress(PAGE)))
    yield from PARTS.items()


def fewest_entries(kind: str, body: bytes) -> int:
    """By other means than the readers'. It is 0 where those cannot tell."""
    try:
        if kind in ENTRY_NAMES:
            named = "*[{}]".format(" or ".join(f"local-name()='{name}'" for name in ENTRY_NAMES[kind]))
            root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
            return len(root.xpath(f"//{named}" if kind == "opml" else f"//{named}[not(ancestor::{named})]"))
        if kind == "warc":
            return max(body.count(b"\r\n\r\nWARC/1.0\r\n"), 1) if body.startswith(b"WARC/") else 0
        text = body.decode("utf-8-sig")
        if kind == "json":
            return len(rows) if isinstance(rows := json.loads(text), list) else 1
    except (ValueError, RecursionError, etree.XMLSyntaxError):
        return 0
    lines = len(io.StringIO(text, newline=None).readlines())
    if kind == "table":
        return 0 if '"' in text else lines - text.lower().startswith("sep=")
    return lines if kind in ("list", "jsonl") else 0


def check(entries: Iterable[Entry], kind: str, body: bytes) -> None:
    *inputs, closed = (entry for entry in entries if not isinstance(entry, ContainerOpened))
    for entry in (*inputs, closed):
        if entry.problem and entry.problem.reason is Reason.INTERNAL_ERROR:
            raise AssertionError("\n".join(entry.problem.observed))
    counted = len(inputs) + sum(closed.skipped.values())
    if not closed.problem and counted < (fewest := fewest_entries(kind, body)):
        raise AssertionError(f"This {kind} has {fewest} entries, but {counted} were counted.")


def check_inflate(body: bytes) -> None:
    for coding in codings_in(ACCEPT_ENCODING):
        plain, ending = inflate(body, [coding], limit=SETTINGS.max_bytes)
        if body and coding == "gzip" and ending is Ending.WHOLE and not plain.startswith(zlib.decompress(body, 31)):
            raise AssertionError("zlib reads other bytes.")


def read_case(case: bytes) -> None:
    way, body = WAYS[int.from_bytes(case[:1]) % len(WAYS)], case[1:]
    if way == "inflate":
        check_inflate(body)
    elif way == "fetched":
        source = Input("source", URL, url=URL, expects="source")
        capture = Capture(body, Step.FETCH, datetime.now(UTC), url=URL)
        kind = container_kind(source, capture) or "feed"
        check(read_fetched(source, capture, kind, SETTINGS, FanOut()), kind, body)
    elif way in PARTS:  # Changed inside the zip file, where its checksums do not stop the case.
        check(read_upload(zipped(PARTS | {way: body}), "a.xlsx", SETTINGS), "xlsx", body if way == SHEET else b"")
    else:
        kind = sniff(inflated(io.BytesIO(body).read, way), suffix_of(way), SETTINGS.max_bytes)
        check(read_upload(body, way, SETTINGS), kind, body)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for number, (way, body) in enumerate(seeds()):
        (folder / f"seed-{number}").write_bytes(bytes([WAYS.index(way)]) + body)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (words := folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    atheris.Setup([*sys.argv, f"-dict={words}"], read_case)
    atheris.Fuzz()
