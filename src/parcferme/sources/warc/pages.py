"""One WARC record as an input, or the reason why it is not a page."""

import io
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from parcferme.formats.addresses import web_address
from parcferme.formats.inflate import Ending, codings_in, inflate
from parcferme.formats.pdf import is_pdf
from parcferme.formats.text import storable
from parcferme.formats.times import with_zone
from parcferme.model.capture import Capture, Step
from parcferme.model.headers import add_header, header_text, kept_headers
from parcferme.model.inputs import Input, input_id
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.base.containers import Skip
from parcferme.sources.base.names import invalid
from parcferme.sources.base.streams import CHUNK_BYTES, too_large

MAX_HEADER_BYTES = 256 * 1024
"""What Chromium accepts of a reply's headers."""

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "application/pdf", "application/x-pdf")
_OTHER_RECORDS = ("warcinfo", "request", "metadata", "revisit", "conversion", "continuation")
_TYPE_WORDS = {"image/": "image", "script": "script", "css": "style", "font": "font", "video/": "media"}
_ASSET = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|m?js|css|map|woff2?|ttf|mp[34]|webm)$", re.IGNORECASE)
_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})\b")
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]{0,256})?\r?\n")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,4096}<[!?a-zA-Z]")
_DOCUMENT = re.compile(rb"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)


class RecordContent:
    """A record's content. `left` stays above 0 if the archive ends, or a `fault` is met, inside it."""

    def __init__(self, file: io.BufferedReader, length: int) -> None:
        self._file, self.left = file, length
        self.fault: Problem | None = None

    def line(self, size: int) -> bytes:
        return self._take(self._file.readline, size)

    def read(self, size: int) -> bytes:
        pieces = []
        while piece := self._take(self._file.read1, min(size, CHUNK_BYTES)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def skip_rest(self) -> None:
        while self._take(self._file.read1, CHUNK_BYTES):
            pass

    def _take(self, read: Callable[[int], bytes], size: int) -> bytes:
        try:
            piece = b"" if self.fault else read(min(size, self.left))
        except StageFailed as failure:
            piece, self.fault = b"", failure.problem
        self.left -= len(piece)
        return piece


def read_headers(read_line: Callable[[int], bytes]) -> tuple[dict[str, str], bool]:
    """By lower-case name, and whether the blank line that ends them was met."""
    headers: dict[str, str] = {}
    room, name = MAX_HEADER_BYTES, ""
    while line := read_line(room):
        if line in (b"\r\n", b"\n"):
            return headers, True
        room, text = room - len(line), line.decode(errors="replace")
        if text[0] in " \t" and name:
            headers[name] = f"{headers[name]} {text.strip()}".strip()
        else:
            name, _, value = text.partition(":")
            add_header(headers, name := name.strip().lower(), value.strip())
    return headers, False


def record_input(
    warc: Mapping[str, str], block: RecordContent, where: str, settings: Settings, since: datetime | None
) -> Input | Skip:
    kind, target = warc.get("warc-type", "").lower(), storable(warc.get("warc-target-uri", "").strip("<>"))
    if kind not in ("response", "resource"):
        return Skip(kind if kind in _OTHER_RECORDS else "other_record")
    address, at = web_address(target), _moment(warc.get("warc-date", ""))
    if kind == "response" and not address and not warc.get("content-type", "").startswith("application/http"):
        return Skip("not_http")
    if since and at and at < since:
        return Skip("before_since")
    url, id = target if address else None, input_id("warc", warc.get("warc-record-id", ""), target, str(at))

    def failed(problem: Problem) -> Input:
        return Input(id, target or where, url=url, problem=problem, fingerprint=problem.reason)

    status, headers = None, {"content-type": warc.get("content-type", "")}
    # Interim replies come before the real one. After 101, what follows is no longer HTTP.
    while kind == "response" and (status is None or (status < 200 and status != 101)):
        line = _STATUS_LINE.match(block.line(MAX_HEADER_BYTES))
        headers, whole = read_headers(block.line)
        if not line or (not whole and block.left):
            return failed(invalid(f"{where} does not begin with a readable HTTP reply."))
        status = int(line[1])
    media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if reason := _not_a_page(address.pathname if address else "", status, media_type, headers):
        return Skip(reason)
    if at is None:
        return failed(invalid(f"{where} has no valid WARC-Date."))
    if block.left > settings.max_bytes:
        return failed(too_large(f"The page in {where}", settings.max_bytes))
    body, problem = _decoded(block.read(block.left), headers, where, settings.max_bytes)
    if not media_type and (status or 0) < 400 and not (is_pdf(body) or _DOCUMENT.search(body[:1024])):
        return Skip("other_type")
    if "warc-truncated" in warc or "warc-segment-number" in warc:
        cause = f"WARC-Truncated: {header_text(warc['warc-truncated'])}" if "warc-truncated" in warc else "a segment"
        problem = Problem(Reason.TRUNCATED, [storable(f"{where} holds only part of the page ({cause}).")])
    if problem and problem.reason is Reason.TOO_LARGE:
        return failed(problem)
    content_type = storable(header_text(headers.get("content-type", ""))) or None
    capture = Capture(body, Step.READ, at, url, url, status, content_type, kept_headers(headers.items()))
    # Report the error status, even if the error page was cut.
    problem = None if (status or 0) >= 400 else problem
    return Input(id, target or where, url=url, capture=capture, problem=problem, fingerprint=capture.sha256)


def _moment(text: str) -> datetime | None:
    try:
        return with_zone(datetime.fromisoformat(text)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _not_a_page(path: str, status: int | None, media_type: str, headers: Mapping[str, str]) -> str | None:
    if path == "/robots.txt":
        return "robots"
    if status == 101:
        return "not_http"
    if status == 304:
        return "not_modified"
    if status and 300 <= status < 400 and "location" in headers:
        return "redirect"
    by_type = next((reason for word, reason in _TYPE_WORDS.items() if word in media_type), None)
    if status and status >= 400:
        # An error reply has the content type of its message, so check the path too.
        return by_type or ("missing_asset" if _ASSET.search(path) else None)
    if "octet-stream" in media_type and path.lower().endswith(".pdf"):
        return None
    return None if not media_type or media_type.startswith(_PAGE_TYPES) else by_type or "other_type"


def _decoded(stored: bytes, headers: Mapping[str, str], where: str, max_bytes: int) -> tuple[bytes, Problem | None]:
    """Some crawlers store the decoded body under the headers that came with the encoded one."""
    body, whole = stored, True
    codings, declared = codings_in(headers.get("content-encoding", "")), headers.get("content-length", "")
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body, whole = _unchunked(stored) if _CHUNK_SIZE.match(stored) else (stored, True)
    elif not codings and re.fullmatch("[0-9]{1,18}", declared):
        whole = len(stored) >= int(declared)
    inflated, ending = inflate(body, codings, limit=max_bytes)
    if ending is not Ending.WHOLE and (_MARKUP.match(body) or (not inflated and _DOCUMENT.search(body[:1024]))):
        inflated, ending = body, Ending.WHOLE
    if ending in (Ending.OVER_LIMIT, Ending.TOO_MANY_CODINGS):
        return b"", too_large(f"The page in {where}", max_bytes)
    if whole and ending is Ending.WHOLE:
        return inflated, None
    cause = "is damaged" if ending is Ending.CORRUPT else "ends early"
    return inflated, Problem(Reason.TRUNCATED, [f"The body in {where} {cause}, after {len(inflated):,} bytes."])


def _unchunked(stored: bytes) -> tuple[bytes, bool]:
    body, at = bytearray(), 0
    while line := _CHUNK_SIZE.match(stored, at):
        if not (size := int(line[1], 16)):
            return bytes(body), True
        at = min(line.end() + size, len(stored))
        body += stored[line.end() : at]
    return bytes(body), False
