"""The records of a WARC archive, streamed. Each page becomes an input that is never fetched.

The WARC libraries return a cut record as if it were whole, so the framing is read here.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from parcferme.formats.times import moment_at, utc_now
from parcferme.model.inputs import Input
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.base.containers import Skip
from parcferme.sources.base.names import invalid
from parcferme.sources.base.streams import CHUNK_BYTES, Stream
from parcferme.sources.warc.pages import RecordContent, read_headers, record_input

MAX_PASSED_BYTES = 256 * 1024 * 1024
"""How far the next record is looked for after damage: about a second's reading."""

_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n\Z")


def read_warc(stream: Stream, settings: Settings) -> Iterator[Input | Skip]:
    since = None if settings.since is None else moment_at(settings.since, utc_now())
    file: io.BufferedReader = io.BufferedReader(stream, CHUNK_BYTES)
    number, damage = 0, None
    # Held back until what follows it shows that its length and checksum were right.
    held: Input | Skip | None = None
    try:
        while True:
            found, stray = _next_record(file, stream.name)
            if stray:
                damage = damage or invalid(f"{stream.name} has bytes that are no record after record {number:,}.")
                observed = f"Record {number:,} of {stream.name} does not end where its Content-Length says."
                held = _failed(held, Problem(Reason.TRUNCATED, [observed])) if stray == "joined" else held
            if held:
                yield held
            held = None
            if not found:
                break
            number += 1
            where = f"{stream.name} (record {number:,})"
            headers, whole = read_headers(file.readline)
            if not whole and not file.peek(1):
                raise StageFailed(Problem(Reason.TRUNCATED, [f"The archive ends in the headers of {where}."]))
            if not whole or not re.fullmatch("[0-9]{1,18}", length := headers.get("content-length", "")):
                damage = damage or invalid(f"{where} has no valid Content-Length.")
                yield Skip("damaged_record")
                continue
            block = RecordContent(file, int(length))
            held = record_input(headers, block, where, settings, since)
            block.skip_rest()
            if block.left:
                cut = Problem(Reason.TRUNCATED, [f"The archive ends {block.left:,} bytes before the end of {where}."])
                held = _failed(held, block.fault or cut)
                raise StageFailed(block.fault or cut)
    except StageFailed as failure:
        if held := _failed(held, failure.problem) if "CRC check failed" in str(failure) else held:
            yield held
        raise
    if damage:
        raise StageFailed(damage)


def _failed(child: Input | Skip | None, problem: Problem) -> Input | Skip | None:
    """Mark an input as failed. Its fingerprint changes, so that an undamaged copy of the archive is read again."""
    return replace(child, problem=problem, fingerprint="damaged") if isinstance(child, Input) else child


def _next_record(file: io.BufferedReader, name: str) -> tuple[bool, str | None]:
    """Whether one follows, and whether stray bytes came first: `joined` to the last record, or `apart` from it."""
    stray, passed = None, 0
    while line := file.readline(CHUNK_BYTES):
        if _VERSION_LINE.match(line):
            return True, stray
        if line.strip(b"\r\n\0"):
            stray = stray or ("apart" if passed >= len(b"\r\n\r\n") else "joined")
            if _VERSION_LINE.search(line[-16:]):
                return True, stray
        passed += max(len(line), 256) if passed > CHUNK_BYTES else len(line)  # A short line costs as much as a long.
        if passed > MAX_PASSED_BYTES:
            raise StageFailed(invalid(f"{name} runs on with no further WARC record; the rest was not read."))
    return False, stray
