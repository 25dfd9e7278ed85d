"""Lists of URLs or paths, and JSON Lines: one entry to a line."""

import json
import re
from collections.abc import Iterator
from io import TextIOWrapper
from os.path import lexists

from parcferme.model.inputs import Entry, Input
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.settings import MEGABYTE
from parcferme.sources.containers import Skip, Source
from parcferme.sources.names import SCHEME, SURROGATE, address_in, invalid, junk_address, shown, url_input
from parcferme.sources.rows import bad_row, row_input
from parcferme.sources.streams import CHUNK_BYTES, Stream, as_text, too_large

MAX_PASSED_CHARS = 256 * MEGABYTE
"""How far the end of an over-long line is looked for: about a second's reading."""
MAX_ADDRESS_CHARS = 16 * 1024
"""Servers refuse longer addresses, so a longer line of a list is not searched for one."""
MAX_CAPTION_CHARS = 160
"""A headline beside an address. More than this is prose that happens to hold one."""

COMMENT_MARKS = ("#", "```")

_INVISIBLE = " \t\r\n\xa0\u200b\u200e\u200f\ufeff\x1a\x1e"
_BULLET = re.compile(r"(?:[-*+>–—]|\(?\d{1,7}[.):]?)\s+(?:\[[ xX]\]\s+)?|[•·◦▪‣]\s*")
_PAIRS = {'"': '"', "'": "'", "<": ">", "“": "”", "‘": "’", "«": "»", "`": "`", "(": ")"}
_MARKDOWN_LINK = re.compile(r"\[[^\]]*\]\((\S+)\)")
_REMARK = re.compile(r"\t| [#|–—-] | #")
_NEXT_ADDRESS = re.compile(r"[,;]?\s(?=[\"'<]?https?://)|(?<=[\"'>])[,;](?=[\"'<]https?://)", re.IGNORECASE)
_FOLDER = re.compile(r"(?:\.{0,2}|~|[A-Za-z]:)[/\\]\w|[\w.-]{2,}[/\\][\w./\\-]*$")
_FILE_NAME = re.compile(r"\.(?:x?html?|jsonl?|txt|md|pdf|gz)$", re.IGNORECASE)
_ROW_PIECE = re.compile(r'^\{|^\[\s*\{|"\s*:|\}$')


def read_lines(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    limit = max(source.settings.max_bytes, CHUNK_BYTES)
    text, started, number = as_text(stream), False, 0
    while whole := text.readline(limit + 1):
        number += 1
        where = f"{source.name}:{number}"
        if len(whole) > limit and not whole.endswith("\n"):
            started = True
            yield bad_row(where, too_large(f"The line at {where}", source.settings.max_bytes))
            _pass_line(text, where)
        elif not (line := trimmed(whole)):
            yield Skip("blank")
        elif line.startswith(COMMENT_MARKS):
            yield Skip("comment")
        elif not started and not _is_entry(line, source):
            yield Skip("header")
        else:
            started = True
            if line.startswith("{") or (source.kind == "jsonl" and not addresses_on(line)):
                yield from _row(line, where, source, ended=whole.endswith("\n"))
            elif addresses := addresses_on(line):
                yield from (entry for address in addresses for entry in _listed(address, where, source))
            else:
                yield from _path_or_junk(line, where, source)


def trimmed(line: str) -> str:
    """Without the white space, and the empty cells that a spreadsheet leaves."""
    return line.strip().strip(_INVISIBLE + ",;")


def addresses_on(line: str) -> list[str]:
    """The addresses on a line of a list, as typed but without bullets, quotes or a caption."""
    if len(line) > MAX_ADDRESS_CHARS:
        return []
    line = line.partition(" # ")[0]
    parts = [_unwrapped(_REMARK.split(part, maxsplit=1)[0]) for part in _NEXT_ADDRESS.split(_unwrapped(line))]
    captioned = len(parts) > 1 and "://" not in parts[0] and not _is_address(parts[0])
    if captioned and len(parts[0]) <= MAX_CAPTION_CHARS:
        del parts[0]
    return parts if all(map(_is_address, parts)) else []


def looks_like_path(line: str) -> bool:
    """By its spelling alone: the line may be a remote caller's, who must not learn what is on this disk."""
    path = _unwrapped(line)
    return bool(_FILE_NAME.search(path) or _FOLDER.match(path))


def _is_address(text: str) -> bool:
    return " " not in text and address_in(text) is not None


def _unwrapped(line: str) -> str:
    line = trimmed(line)
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if link := _MARKDOWN_LINK.fullmatch(line):
        return link[1]
    if len(line) > 1 and _PAIRS.get(line[0]) == line[-1] and line[0] not in line[1:-1]:
        return line[1:-1].strip()
    return line


def _is_entry(line: str, source: Source) -> bool:
    """Above the first entry, only what makes no attempt to be one is a title or header."""
    if _ROW_PIECE.search(line) or addresses_on(line) or "://" in line or SCHEME.match(_unwrapped(line)):
        return True
    return source.kind == "list" and looks_like_path(line)


def _listed(address: str, where: str, source: Source) -> Iterator[Entry]:
    if source.kind == "list" and not SCHEME.match(address):
        yield from source.follow(address, where)
    else:
        yield url_input(address_in(address) or address, address)


def _path_or_junk(line: str, where: str, source: Source) -> Iterator[Entry]:
    text = line if source.kind == "list" and lexists(line) else _unwrapped(line)
    if "://" in text and SURROGATE.search(text):
        yield not_utf8(where, text)
    elif "://" in text and " " in text:
        message = f'{where}: "{shown(text)}" is not one address. Write a space as %20, and put " # " before a remark.'
        yield bad_row(where, invalid(message), text)
    elif len(text) > MAX_ADDRESS_CHARS:
        message = f"{where}: the line has {len(text):,} characters; the limit is {MAX_ADDRESS_CHARS:,}."
        yield bad_row(where, invalid(message), text)
    elif not text.strip("./\\"):
        # A row of dots or slashes is a divider, never a wish to read the parent or root folder.
        yield junk_address(text, where)
    else:
        yield from source.follow(text, where)


def _row(line: str, where: str, source: Source, *, ended: bool) -> Iterator[Input]:
    try:
        row = json.loads(line, strict=False)
    except RecursionError:
        yield bad_row(where, Problem(Reason.TOO_LARGE, [f"{where}: the row is nested too deeply to be read."]))
    except ValueError as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        yield bad_row(where, invalid(f"{where}: not valid JSON ({cause}): {shown(line)}"), line)
        if not ended and line.startswith("{") and not line.endswith("}"):
            raise StageFailed(Problem(Reason.TRUNCATED, [f"The file ends in the middle of {where}."])) from error
    else:
        yield not_utf8(where, line) if SURROGATE.search(line) else row_input(row, where, source.settings)


def not_utf8(where: str, text: str) -> Input:
    return bad_row(where, invalid(f"{where}: the bytes are not UTF-8; save the file as UTF-8: {shown(text)}"), text)


def _pass_line(text: TextIOWrapper, where: str) -> None:
    for _ in range(MAX_PASSED_CHARS // CHUNK_BYTES):
        piece = text.readline(CHUNK_BYTES)
        if not piece or piece.endswith("\n"):
            return
    message = f"The line at {where} runs on past {MAX_PASSED_CHARS:,} characters; nothing after it was read."
    raise StageFailed(Problem(Reason.TOO_LARGE, [message]))
