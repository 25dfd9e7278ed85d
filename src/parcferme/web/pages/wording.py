"""Values as a reader sees them. Each function is a filter in the templates."""

import re
from datetime import UTC, date, datetime
from urllib.parse import quote, urlencode

from markupsafe import Markup, escape

from parcferme.formats.addresses import web_address
from parcferme.model.record import Status

RESERVED = {
    "tdm-reservation": "Text and data mining",
    "noai": "Any use by AI",
    "ai-input=no": "Input to AI",
    "ai-train=no": "Training of AI",
    "search=no": "Search indexes",
    "unknown": "Unknown",
}
"""What each of a publisher's signals reserves."""

_CODE = re.compile(r"`([^`\n]+)`")
_SPELT = {"js": "script", "tls": "TLS", "json": "JSON", "amp": "AMP", "llm": "LLM", "ok": "OK"}


def number(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    """Never rounded to all or nothing: one loss in a thousand is not 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def moment(value: date) -> str:
    """As exact as the value is, and in its own zone."""
    day = f"{value.day} {value:%b %Y}"
    if not isinstance(value, datetime):
        return day
    zone = "" if value.tzinfo is None else " UTC" if not value.utcoffset() else f" UTC{value:%z}"
    return f"{day}, {value:%H:%M}{zone}"


def utc_if_zoned(value: date) -> date:
    """A bare date, and a time without a zone, stay as they are."""
    return value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value


def iso(value: datetime) -> str:
    return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M}"


def fits_date_input(text: str) -> bool:
    """A browser's date input would silently drop any other value, such as `2d`."""
    try:
        return not text or date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def words(name: str) -> str:
    text = " ".join(_SPELT.get(word, word) for word in name.split("_"))
    return text[:1].upper() + text[1:]


def prose(message: str) -> Markup:
    """One of our own messages, with what it puts in backticks set as code.

    >>> str(prose("Run `retry <id>`."))
    'Run <code>retry &lt;id&gt;</code>.'
    """
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(message))))


def status_word(status: str) -> str:
    return words(status if status == "waiting" else Status(status).name.lower())


def followable(url: str | None) -> str | None:
    """The address as a browser reads it, if it is http(s)."""
    address = web_address(url) if url else None
    return address.href if address else None


def span_link(record_id: str, start: int, end: int) -> str:
    """To a record's page, with that span of its text marked."""
    return f"/records/{quote(record_id, safe='')}?span={start}-{end}#at-{start}"


def person_link(name: str) -> str:
    return link("/people", name=name)


def link(path: str, /, *bases: dict[str, object], **changes: object) -> str:
    """`path` with a query. An empty value leaves its name out."""
    given = {name: value for base in (*bases, changes) for name, value in base.items()}
    query = urlencode({name: value for name, value in given.items() if value}, doseq=True)
    return f"{path}?{query}" if query else path
