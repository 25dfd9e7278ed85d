"""What feeds, sitemaps and OPML share: their links and their dates."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

from parcferme.formats.addresses import web_address
from parcferme.formats.times import moment_at, read_iso, utc_now, with_zone
from parcferme.model.inputs import Input, Listed
from parcferme.sources.base.containers import Source
from parcferme.sources.base.names import address_in, junk_address, url_input

_FEED_SCHEME = re.compile(r"\Afeed:(?://|(?=https?:))", re.IGNORECASE)
_OFFSET = re.compile(r"(?:(?:GMT|UTC) ?|(?<= )|(?<=:\d\d))([+-])(\d\d?):?(\d\d)?$")
_HALF_DAY = re.compile(r"\b(0?[1-9]|1[0-2])((?::\d\d){1,2}) ?([AP])M\b")
_ZONE_NAME = re.compile(r" [A-Z]{3,5}$")
_MAX_DATE_CHARS = 80
_FIRST_YEAR = 1971
"""Earlier dates, such as 1970-01-01, are placeholders for a missing date."""


def resolved(link: str, base: str | None) -> str | None:
    """An http(s) address, and never a path."""
    link = _FEED_SCHEME.sub(lambda found: "http://" if found[0].endswith("/") else "", link.strip())
    if not link or "\ufffd" in link:
        return None
    if (base is None or link.lower().startswith(("http://", "https://", "www."))) and (url := address_in(link)):
        return url
    address = web_address(link, base)
    return address.href if address else None


def linked(
    link: str, base: str | None, where: str, *, listed: Listed | None = None, expects: str | None = None
) -> Input:
    url = resolved(link, base)
    return replace(url_input(url, url), listed=listed, expects=expects) if url else junk_address(link, where)


def base_of(source: Source) -> str | None:
    return source.capture.url if source.capture else None


def read_at(source: Source) -> datetime:
    return source.capture.fetched_at if source.capture else utc_now()


def date_in(text: str) -> datetime | date | None:
    """ISO 8601 or the form of e-mail. Any other spelling leaves the entry undated.

    With no zone, or one such as IST that several countries use, only the day is known.
    """
    when = _as_written(text)
    return when.date() if isinstance(when, datetime) and when.tzinfo is None else when


def changed_at(*texts: str) -> datetime | date | None:
    """The first text that is a date. It is compared only with the same entry's dates, so no zone means UTC."""
    when = next(filter(None, map(_as_written, texts)), None)
    return with_zone(when) if isinstance(when, datetime) else when


def _as_written(text: str) -> datetime | date | None:
    text = " ".join(text.upper().partition("(")[0].split())
    if len(text) > _MAX_DATE_CHARS:
        return None
    text = _HALF_DAY.sub(lambda found: f"{int(found[1]) % 12 + 12 * (found[3] == 'P'):02}{found[2]}", text)
    text = _OFFSET.sub(lambda found: f" {found[1]}{found[2]:0>2}{found[3] or '00'}", text)
    try:
        if text[:4].isdigit():
            text = _ZONE_NAME.sub(lambda found: "Z" if found[0] in (" GMT", " UTC") else "", text)
            when = read_iso(text.replace("/", "-").replace(" +", "+").replace(" -", "-"))
        else:
            when = parsedate_to_datetime(text.replace("SEPT ", "SEP ") + ("" if ":" in text else " 00:00"))
            if text.endswith("-0000"):
                when = when.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
    return when if _FIRST_YEAR <= when.year < date.max.year else None


def is_old(when: datetime | date | None, source: Source) -> bool:
    if when is None or source.settings.since is None:
        return False
    since = moment_at(source.settings.since, read_at(source))
    return when < since if isinstance(when, datetime) else when < since.date()
