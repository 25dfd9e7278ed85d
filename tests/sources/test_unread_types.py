"""A file of a kind that is not read is refused by name, with what to do instead."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest

from parcferme.formats.inflate import zstd
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from parcferme.sources.files import read_file
from parcferme.sources.read import read_inputs
from parcferme.sources.upload import read_upload
from tests.sources.test_warc import record

LINKS = b"https://example.com/a\nhttps://example.com/b\nhttps://example.com/c\n"


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("links.txt", LINKS)
    return file.getvalue()


def tarred():
    member = tarfile.TarInfo("links.txt")
    member.size = len(LINKS)
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(LINKS))
    return file.getvalue()


FILES = {
    "links.zip": (zipped(), "a zip file", "Unpack"),
    "crawl.wacz": (zipped(), "WACZ", "archive"),
    "links.ods": (zipped(), "spreadsheet", ".xlsx"),
    "links.xls": (b"<table><tr><td>https://example.com/a</table>", "HTML or XML", ".xlsx"),
    "links.json": (b'{"n":{"0":7},"url":{"0":"https:\\/\\/example.com"}}', "by column", "records"),
    "pasted.json": (b'```json\n[\n{"url": "https://example.com/a"}\n]\n```', "code fence", "only the JSON"),
    "links.tar.gz": (tarred(), "a tar file", "Unpack"),
    "links.csv.bz2": (bz2.compress(LINKS), "bzip2", "Unpack"),
    "links.csv.xz": (lzma.compress(LINKS), "xz", "Unpack"),
    "crawl.warc.zst": (zstd.compress(record()), "Zstandard", "Unpack"),
    "crawl.warc.wet.gz": (gzip.compress(record(kind="conversion")), "extract", ".warc.gz"),
    "crawl.arc": (b"filedesc://crawl.arc\n" + LINKS, "ARC", "WARC"),
    "bookmarks.html": (b"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL>", "bookmarks", "list"),
}


@pytest.mark.parametrize("max_bytes", [20, 20_000])
@pytest.mark.parametrize("name", FILES)
def test_a_file_is_named_for_what_it_is_whatever_its_size(name, max_bytes):
    body, what, advice = FILES[name]
    Path(name).write_bytes(body)
    (item,) = read_inputs([name], Settings())
    with pytest.raises(StageFailed) as caught:
        read_file(item, Settings(max_bytes=max_bytes))
    problem = caught.value.problem
    assert (problem.reason, what in problem.observed[0], advice in problem.advice) == ("unsupported_type", True, True)
    assert list(read_upload(body, name, Settings()))[-1].problem == problem
