"""What a file or stream holds, told by its suffix and its first bytes."""

import re

from parcferme.formats.pdf import is_pdf
from parcferme.sources.base.kinds import JSONL_SUFFIXES, PAGE_SUFFIXES, FileKind
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, head_text
from parcferme.sources.feeds.syndication import syndication_kind
from parcferme.sources.rows.json_rows import DECODER, ran_out
from parcferme.sources.rows.lines import addresses_on, is_comment, looks_like_path
from parcferme.sources.rows.list_or_prose import is_list
from parcferme.sources.rows.row import is_one_of_several, is_row
from parcferme.sources.rows.unread_types import unread_type
from parcferme.sources.rows.written_links import trimmed
from parcferme.sources.tables.columns import TABLE_SUFFIXES, is_table
from parcferme.sources.tables.delimited import look_at_rows

SAMPLE_LINES = 200
"""Lines that are weighed to tell a list from a text."""

_BINARY = re.compile(r"\A\{\\rtf|[\0-\x08]")
_MARKUP = re.compile(r"<(?:[!?]|[a-z][a-z0-9]*(?::[a-z]+)?(?:\s|/?>))", re.IGNORECASE)
_DOCUMENT = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_JSON_START = re.compile(r'(\[\s*)?(?=\{\s*(?:["}]|\Z))')
_JSON_ADDRESSES = re.compile(r'\[\s*"(?:https?:|www\.)', re.IGNORECASE)
_WORKBOOK = re.compile(rb"\xd0\xcf\x11\xe0|PK\x03\x04")


def sniff(stream: Stream, suffix: str, max_bytes: int, *, live: bool = False) -> FileKind:
    """Consumes nothing. A `live` stream is taken as a list or JSON Lines as soon as its lines so far say so."""
    if suffix in PAGE_SUFFIXES:
        return FileKind.PAGE
    stream.look(5 if live else CHUNK_BYTES)
    if is_pdf(stream.head) or unread_type(stream.head, suffix, stream.name):
        return FileKind.PAGE
    if stream.head.startswith(b"WARC/") or suffix == ".warc":
        return FileKind.WARC
    if _WORKBOOK.match(stream.head) and suffix in ("", ".xlsx", ".xlsm", *TABLE_SUFFIXES):
        return FileKind.XLSX
    while True:
        text = head_text(stream).lstrip()
        sampled = stream.ended or len(stream.head) >= CHUNK_BYTES
        if syndicated := syndication_kind(text):
            return FileKind(syndicated)
        if _JSON_ADDRESSES.match(text):
            return FileKind.JSON
        if start := _JSON_START.match(text):
            kind = _json_kind(text, start.end(), suffix, stream.ended or len(stream.head) > max_bytes, live)
            if kind:
                return kind
            # Doubling keeps a long first row linear; a short one may be all that a pipe has for now.
            stream.look(len(stream.head) * 2 if sampled else len(stream.head) + 1)
            continue
        kind = _plain_kind(text, suffix, whole_lines=not stream.ended)
        if sampled and kind is FileKind.TEXT and look_at_rows(stream):
            continue
        if sampled or kind in (FileKind.LIST, FileKind.JSONL):
            return kind
        stream.look_further()


def _json_kind(text: str, start: int, suffix: str, ended: bool, live: bool) -> FileKind | None:
    named_rows, in_array = suffix in JSONL_SUFFIXES, start > 0
    try:
        first, end = DECODER.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        if not ended and isinstance(error, ValueError) and ran_out(error, text):
            return None
        if named_rows or (not in_array and _lines_kind(text.splitlines()[1:]) is FileKind.JSONL):
            return FileKind.JSON if in_array else FileKind.JSONL
        return FileKind.PAGE
    rest, one_line = text[end:].strip(), not re.search("[\r\n]", text[:end])
    if in_array:
        if named_rows or is_row(first, among_others=True) or (rest.startswith(",") and is_one_of_several(first)):
            return FileKind.JSON
        return FileKind.PAGE if rest or ended else None
    if named_rows or rest or is_row(first, among_others=live or suffix != ".json"):
        glued = re.match(r"[ ,]*\{", text[end : end + 8])
        return FileKind.JSONL if one_line and not glued else FileKind.JSON
    return FileKind.PAGE if ended else None


def _plain_kind(text: str, suffix: str, *, whole_lines: bool) -> FileKind:
    if suffix in JSONL_SUFFIXES:
        return FileKind.JSONL
    if _MARKUP.match(text) and (suffix != ".md" or _DOCUMENT.match(text)):
        return FileKind.PAGE
    lines = text.splitlines()
    if whole_lines and not text.endswith(("\n", "\r")):
        del lines[-1:]
    if suffix != ".md" and not _BINARY.search("".join(lines[:1])[:1024]) and is_table("\n".join(lines), suffix):
        return FileKind.TABLE
    if kind := _lines_kind(lines):
        return kind
    if suffix == ".json" or _BINARY.search(text[:1024]) or (suffix != ".md" and _DOCUMENT.search(text[:1024])):
        return FileKind.PAGE
    return FileKind.TEXT


def _lines_kind(all_lines: list[str]) -> FileKind | None:
    lines = [line for line in map(trimmed, all_lines) if line and not is_comment(line)][:SAMPLE_LINES]
    if not is_list(lines):
        return None
    rows = sum(line.startswith('{"') for line in lines)
    addresses = sum(bool(addresses_on(line) or looks_like_path(line)) for line in lines if not line.startswith('{"'))
    return FileKind.JSONL if rows and rows >= addresses else FileKind.LIST
