"""Lists of URLs or paths, and JSON Lines: one entry to a line."""

import json
import re
from collections.abc import Iterator
from io import TextIOWrapper
from os.path import lexists

from parcferme.model.inputs import Entry, Input
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import MEGABYTE
from parcferme.sources.base.containers import Skip, Source
from parcferme.sources.base.names import (
    SCHEME,
    SURROGATE,
    address_in,
    invalid,
    junk_address,
    over_limit,
    shown,
    url_input,
)
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, as_text, too_large
from parcferme.sources.rows.row import BadRows, bad_row, row_inputs
from parcferme.sources.rows.written_links import (
    MAX_ADDRESS_CHARS,
    FoundLinks,
    links_in,
    not_one_address,
    trimmed,
    unquoted,
)

MAX_PASSED_CHARS = 256 * MEGABYTE
"""How far the end of an over-long line is looked for: about a second's reading."""
HEADLINE_WORDS = 4
"""With fewer, a line that begins in lower case is likelier a mistyped entry."""

COMMENT_MARKS = ("#", "```")

_NUMBERED = re.compile(r"#\d")
_ATTEMPT = re.compile(r"://|\w\.\w+/")
_FOLDER = re.compile(r"(?:\.{0,2}|~|[A-Za-z]:)[/\\]\w|[\w.-]{2,}[/\\][\w./\\-]*$")
_FILE_NAME = re.compile(r"\.(?:x?html?|jsonl?|txt|md|pdf|gz)$", re.IGNORECASE)
_ROW_PIECE = re.compile(r'^\{|^\[\s*\{|"\s*:|\}$')


def read_lines(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    limit = max(source.settings.max_bytes, CHUNK_BYTES)
    text, started, number, bad_rows = as_text(stream), False, 0, BadRows(source.id)
    while whole := text.readline(limit + 1):
        number += 1
        where = f"{source.name}:{number}"
        if len(whole) > limit and not whole.endswith("\n"):
            started = True
            problem = too_large(f"The line at {where}", source.settings.max_bytes)
            yield bad_rows.identified(bad_row(where, problem), whole)
            _skip_rest_of_line(text, where)
        elif not (line := trimmed(whole)):
            yield Skip("blank")
        elif is_comment(line):
            yield Skip("comment", where, line.strip("#` ") and line)
        elif not started and not _is_entry(line, source):
            yield Skip("header", where, line)
        else:
            started = True
            for child in _children(line, where, source, ended=whole.endswith("\n")):
                if isinstance(child, Input) and not (child.path or child.container):
                    yield bad_rows.identified(child, line)
                else:
                    yield child


def is_comment(line: str) -> bool:
    """Whether the line is a comment. `#1` before a link is a list number."""
    return line.startswith(COMMENT_MARKS) and not (_NUMBERED.match(line) and ("://" in line or addresses_on(line)))


def links_on(line: str) -> FoundLinks:
    """The links on a line. Those in a remark after ` # ` count only if the line has no other entry."""
    entry, _, remark = line.partition(" # ")
    written = links_in(entry)
    return written if written.links or written.unclear or not remark or looks_like_path(entry) else links_in(line)


def addresses_on(line: str) -> list[str]:
    """The addresses on a line of a list, as typed but without bullets, quotes or a caption."""
    return list(links_on(line).links)


def looks_like_path(line: str) -> bool:
    """Decided without touching the disk, so that a remote caller cannot learn which files exist."""
    path = unquoted(line)
    return bool(_FILE_NAME.search(path) or _FOLDER.match(path))


def _is_entry(line: str, source: Source) -> bool:
    """Whether the line looks like a row, address or path, even a broken one. Other leading lines are headers."""
    if _ROW_PIECE.search(line) or addresses_on(line) or "://" in line or SCHEME.match(unquoted(line)):
        return True
    return source.kind == "list" and looks_like_path(line)


def _children(line: str, where: str, source: Source, *, ended: bool) -> Iterator[Entry | Skip]:
    written = FoundLinks() if line.startswith("{") else links_on(line)
    if line.startswith("{") or (source.kind == "jsonl" and (not written.links or _ROW_PIECE.search(line))):
        yield from _row(line, where, source, ended=ended)
    elif written.links and not (source.kind == "list" and written.caption and _FOLDER.match(line)):
        yield from (entry for address in written.links for entry in _listed(address, where, source))
    else:
        entries = _path_or_junk(line, where, source)
        first = next(entries)
        names_nothing = isinstance(first, Input) and first.problem
        yield Skip("caption", where, line) if names_nothing and _is_headline(unquoted(line)) else first
        yield from entries


def _is_headline(line: str) -> bool:
    if _ATTEMPT.search(line) or SCHEME.match(line) or looks_like_path(line) or _ROW_PIECE.match(line):
        return False
    words = len(line.split())
    uncased = line.lower() == line.upper() and any(map(str.isalpha, line))
    return words >= HEADLINE_WORDS or (words > 1 and not line[0].islower()) or uncased


def _listed(address: str, where: str, source: Source) -> Iterator[Entry]:
    if source.kind == "list" and not SCHEME.match(address):
        yield from source.follow(address, where)
    else:
        yield url_input(address_in(address) or address, address)


def _path_or_junk(line: str, where: str, source: Source) -> Iterator[Entry]:
    text = line if source.kind == "list" and lexists(line) else unquoted(line)
    if "://" in text and SURROGATE.search(text):
        yield not_utf8(where, text)
    elif "://" in text and " " in text:
        yield bad_row(where, invalid(f"{where}: {not_one_address(text)}"))
    elif len(text) > MAX_ADDRESS_CHARS:
        message = f"{where}: the line has {len(text):,} characters; the limit is {MAX_ADDRESS_CHARS:,}."
        yield bad_row(where, invalid(message))
    elif not text.strip("./\\"):
        # A line of dots or slashes is a divider. Do not read it as the parent or root folder.
        yield junk_address(text, where)
    else:
        yield from source.follow(text, where)


def _row(line: str, where: str, source: Source, *, ended: bool) -> Iterator[Input]:
    try:
        row = json.loads(line, strict=False)
    except RecursionError:
        yield bad_row(where, over_limit(f"{where}: the row is nested too deeply to be read."))
    except ValueError as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        yield bad_row(where, invalid(f"{where}: not valid JSON ({cause}): {shown(line)}"))
        if not ended and line.startswith("{") and not line.endswith("}"):
            raise StageFailed(Problem(Reason.TRUNCATED, [f"The file ends in the middle of {where}."])) from error
    else:
        yield from [not_utf8(where, line)] if SURROGATE.search(line) else row_inputs(row, where, source.settings)


def not_utf8(where: str, text: str) -> Input:
    return bad_row(where, invalid(f"{where}: the bytes are not UTF-8; save the file as UTF-8: {shown(text)}"))


def _skip_rest_of_line(text: TextIOWrapper, where: str) -> None:
    for _ in range(MAX_PASSED_CHARS // CHUNK_BYTES):
        piece = text.readline(CHUNK_BYTES)
        if not piece or piece.endswith("\n"):
            return
    message = f"The line at {where} runs on past {MAX_PASSED_CHARS:,} characters; nothing after it was read."
    raise StageFailed(over_limit(message))
