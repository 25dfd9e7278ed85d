"""Take a page out of what it was saved in: MHTML, Safari's web archive, or an HTTP reply with its headers."""

import re
from dataclasses import replace

from w3lib.encoding import read_bom

from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage

MAX_HEADER_BYTES = 65_536
MAX_MIME_CONTAINERS = 10
"""A saved page has one container and a mail three. The parser compares each line with every one's boundary."""

_STATUS_LINE = re.compile(rb"HTTP/\d(?:\.\d)? ([1-5]\d\d)[^\n]*+\n((?:[^\r\n][^\n]*+\n)*+)\r?\n")
_MIME_HEADERS = re.compile(rb"(?:(?:[\w-]++:|[ \t])[^\n]*+\n)*?MIME-Version:", re.IGNORECASE)
_MIME_CONTAINER = re.compile(rb"content-type:\s*+(?:multipart|message)/", re.IGNORECASE)
_WEB_ARCHIVE = b"bplist00"


def unwrapped(capture: Capture) -> Capture | Problem:
    """The capture itself, if it is in no wrapper."""
    if capture.body.startswith(_WEB_ARCHIVE):
        return _from_web_archive(capture)
    unmarked = _without_mark(capture)
    if _MIME_HEADERS.match(unmarked.body, 0, MAX_HEADER_BYTES):
        return _from_mime(unmarked)
    return (_from_reply(unmarked) if capture.http_status is None else None) or capture


def _without_mark(capture: Capture) -> Capture:
    """Notepad and PowerShell put a byte-order mark before a wrapper's headers too."""
    encoding, mark = read_bom(capture.body)
    if not (encoding and mark):
        return capture
    return _holding(capture, capture.body[len(mark) :].decode(encoding, "replace").encode(), "text/html", "utf-8")


def _from_web_archive(capture: Capture) -> Capture | Problem:
    import plistlib

    try:
        archive = plistlib.loads(capture.body)
    except (plistlib.InvalidFileException, RecursionError, MemoryError):  # A damaged length asks for any memory.
        return Problem(Reason.TRUNCATED, ["The bytes begin like a Safari web archive, but are cut off or damaged."])
    match archive:
        case {"WebMainResource": {"WebResourceData": bytes(body), "WebResourceMIMEType": str(media_type)} as main}:
            charset = main.get("WebResourceTextEncodingName")
            return _holding(capture, body, media_type, charset if isinstance(charset, str) else None)
    return Problem(Reason.UNSUPPORTED_TYPE, ["The bytes are an Apple property list that holds no page."])


def _from_mime(capture: Capture) -> Capture | Problem:
    """The first HTML part is the page; its frames come later."""
    from email import message_from_bytes

    if (containers := len(_MIME_CONTAINER.findall(capture.body))) > MAX_MIME_CONTAINERS:
        observed = f"The archive has {containers:,} parts that hold others; the limit is {MAX_MIME_CONTAINERS}."
        return Problem(Reason.TOO_LARGE, [observed], stage=Stage.PARSE)
    parts = list(message_from_bytes(capture.body).walk())
    for media_type in ("text/html", "application/xhtml+xml", "text/plain"):
        for part in parts:
            if part.get_content_type() == media_type and isinstance(body := part.get_payload(decode=True), bytes):
                return _holding(capture, body, media_type, part.get_content_charset())
    return Problem(Reason.UNSUPPORTED_TYPE, ["The bytes are a MIME archive that holds no page."])


def _from_reply(capture: Capture) -> Capture | None:
    """`curl -i` prints the headers of each redirect, and then the last reply."""
    last, start = None, 0
    while found := _STATUS_LINE.match(capture.body, start, MAX_HEADER_BYTES):
        last, start = found, found.end()
    if last is None:
        return None
    fields = (line.partition(":") for line in last[2].decode("latin-1").split("\n"))
    headers = {name.lower(): value.strip() for name, _, value in fields}
    # A str was decoded before it came to us, whatever its headers say.
    content_type = capture.content_type if "charset" in (capture.content_type or "") else headers.get("content-type")
    body = capture.body[start:]
    return replace(capture, body=body, http_status=int(last[1]), content_type=content_type, headers=headers)


def _holding(capture: Capture, body: bytes, media_type: str, charset: str | None) -> Capture:
    return replace(capture, body=body, content_type=f"{media_type}; charset={charset}" if charset else media_type)
