"""Pages that are nothing but a refresh, by header or `<meta>`, as link shorteners and moved stories send."""

import re
from html import escape

from w3lib.encoding import html_to_unicode
from w3lib.html import get_meta_refresh

from parcferme.fetch.target import percent_encoded
from parcferme.formats.addresses import web_address
from parcferme.model.capture import Capture

_MAX_PAGE_BYTES = 512 * 1024
"""Leaves room for inline scripts and styles, and bounds the work that is done on the event loop."""
_MAX_TEXT_BYTES = 400
"""A few sentences that say where the story has gone. Bytes compare better across scripts than characters do."""
_MAX_SECONDS = 15
"""A longer wait is a session's time-out or a periodic reload."""
_MARKUP = re.compile(
    r"<(script|style|noscript|template|title|svg)(?=[\s>]).*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)|<[a-z/!?][^>]*>?",
    re.IGNORECASE | re.DOTALL,
)
"""This takes linear time. w3lib's tag removers and an HTML parser take quadratic time on unclosed tags."""


def refresh_target(capture: Capture, header: str | None) -> str | None:
    """The address that a redirect page leads to, or None for an ordinary page."""
    if capture.http_status not in (200, 203) or len(capture.body) > _MAX_PAGE_BYTES:
        return None
    may_have_meta = "html" in (capture.content_type or "html").lower() and b"refresh" in capture.body.lower()
    if not (header or may_have_meta):
        return None
    url, page = capture.url or "", html_to_unicode(capture.content_type, capture.body)[1]
    # HTML reads the header as it does the element.
    markup = f'<meta http-equiv="refresh" content="{escape(percent_encoded(header))}">' if header else ""
    seconds, target = get_meta_refresh(markup + page if may_have_meta else markup, url)
    if seconds is None or seconds > _MAX_SECONDS or not (target and web_address(target)):
        return None
    is_reload = target.partition("#")[0] == url.partition("#")[0]
    return None if is_reload or _text_bytes(page) > _MAX_TEXT_BYTES else target


def _text_bytes(page: str) -> int:
    return len(" ".join(_MARKUP.sub(" ", page).split()).encode())
