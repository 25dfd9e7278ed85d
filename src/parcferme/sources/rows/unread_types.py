"""Files that hold inputs in a form that is not read, and what to do with each instead."""

import re
from contextlib import suppress
from json import JSONDecoder

from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.sources.rows.row import is_one_of_several

SAVE_AS_TABLE = 'Save the table as .xlsx or as "CSV UTF-8".'
_UNPACK = "Unpack it, and give the files or their folder. Only gzip is read as it is."
_ZIP = rb"PK\x03\x04"
_WRAPPER = re.compile(r'\s*\{[^{\[]{0,300}?"(articles|stories|posts|results|rows|records|data|news)"\s*:\s*\[\s*')

# How the file begins, its suffixes if the beginning does not tell, what it is, and the advice.
_TYPES: tuple[tuple[bytes, tuple[str, ...], str, str], ...] = (
    (_ZIP, (".zip",), "a zip file", _UNPACK),
    (_ZIP, (".wacz",), "a WACZ package", "Unzip it, and give its folder `archive`."),
    (_ZIP, (".ods", ".numbers", ".xlsb"), "a spreadsheet of another kind than .xlsx", SAVE_AS_TABLE),
    (rb"(?:\xef\xbb\xbf)?\s*<(?!https?:)", (".xls",), "HTML or XML under the name of a workbook", SAVE_AS_TABLE),
    (rb"PAR1\x15", (), "a Parquet file", "Save it as JSON Lines or CSV, or give its rows to parcferme.run."),
    (rb'\{.*"(?i:url|link)":\{"0":"http', (".json",), "a table saved by column", 'Save it with orient="records".'),
    (rb"(?:```|//|#).*\n\s*\[", (".json",), "JSON under a code fence or comment", "Leave only the JSON in the file."),
    (rb"\x28\xb5\x2f\xfd|\x5d\x2a\x4d\x18", (), "a Zstandard file", _UNPACK),
    (rb"BZh[1-9]1AY&SY", (), "a bzip2 file", _UNPACK),
    (rb"\xfd7zXZ\0", (), "an xz file", _UNPACK),
    (rb"7z\xbc\xaf\x27\x1c", (), "a 7z file", _UNPACK),
    (rb"Rar!\x1a\x07", (), "a RAR file", _UNPACK),
    (rb"(?s:.{256})\0ustar", (), "a tar file", _UNPACK),
    (rb"WARC/", (".wet", ".wat"), "an extract of a crawl, without its pages", "Give the crawl's .warc.gz file."),
    (rb"filedesc://", (), "an ARC archive", "Convert it to WARC, for example with `warcio recompress`."),
    (
        rb"(?:\xef\xbb\xbf)?\s*(?i:<!DOCTYPE NETSCAPE-Bookmark-file)",
        (),
        "a browser's bookmarks",
        "Give the addresses of the stories in a list, one to a line.",
    ),
)


def unread_type(head: bytes | bytearray, suffix: str, name: str) -> Problem | None:
    for start, suffixes, what, advice in _TYPES:
        if (not suffixes or suffix in suffixes) and re.match(start, head):
            return Problem(Reason.UNSUPPORTED_TYPE, [f"{name} is {what}."], advice=advice)
    if suffix == ".json" and (key := _key_of_rows(head.decode("utf-8-sig", "replace"))):
        advice = f'Save the array under "{key}" as a file of its own, for example with `jq .{key}`.'
        return Problem(Reason.UNSUPPORTED_TYPE, [f"{name} is an object that holds several stories."], advice=advice)
    return None


def _key_of_rows(text: str) -> str | None:
    """The key of an array of stories, as in a search API's reply. Read as one page, it would give only one story."""
    if (wrapper := _WRAPPER.match(text)) and not re.search('"(?:title|headline|body|content|text|url)"', wrapper[0]):
        with suppress(ValueError, RecursionError):  # The page's parser names what is wrong with broken JSON.
            first, end = JSONDecoder().raw_decode(text, wrapper.end())
            if is_one_of_several(first) and text[end:].lstrip().startswith(","):
                return wrapper[1]
    return None
