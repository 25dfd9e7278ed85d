"""Puts the source of a sheet through our verdict, and gathers what it says."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Any, cast

from pydantic import JsonValue
from w3lib.encoding import html_to_unicode

from parcferme.analyse.parse.parsed import Rejected
from parcferme.analyse.parse.stage import parse
from parcferme.analyse.parse.status import status_problem
from parcferme.analyse.stated import Unusable, stated_moment
from parcferme.audit.child import analysed
from parcferme.audit.fields import Field
from parcferme.audit.flaws import Flaw, FlawKind
from parcferme.audit.vocabulary import unescaped
from parcferme.formats.text import storable
from parcferme.model.capture import Capture, Step
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import Fault
from parcferme.model.stated import stated_in
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import address_in

MAX_TEXT_CHARS = 1_000_000
"""A longer text is not compared: its index would take over 100 MB."""
SPREADSHEET_CELL_CHARS = 32_767
DATELINE_CHARS = 500
"""A bare text's date is sought on a line of its own, within this many characters."""

_DATELINE = re.compile(r"^.{0,30}\d{4}.{0,20}$", re.MULTILINE)
_WALLS = {Reason.PAYWALL, Reason.CONSENT_WALL, Reason.BOT_CHALLENGE}
_OUR_FAULTS = {Reason.TIMEOUT, Reason.TOO_LARGE, Reason.WORKER_CRASHED, Reason.INTERNAL_ERROR, Reason.EXTRACTOR_MISSED}
_MARKUP = re.compile(r"<[a-zA-Z!/?]")
# Each element ends at its end tag or with the page, so the time is linear even if no tag is closed.
_NOT_THE_STORY = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg|nav|aside|footer|select|a)(?=[\s>]).*?(?:</\1\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*>")
_DESCRIPTION = re.compile(r"<meta(?=[^<>]{0,400}description)[^<>]{0,80}content=\"([^<>\"]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    language: str | None
    around: str = ""
    """What else a model may have read: the title, byline, captions, publisher and address."""
    dates: tuple[date, ...] = ()
    key: str = ""
    """Where the row keeps it."""


def read_source(row: Mapping[str, object], fields: Mapping[str, Field], settings: Settings) -> Source | Flaw | None:
    """None if the row gives no source. A flaw if it holds no article, or could not be read."""
    stated = stated_in(cast("Mapping[str, Any]", {**row, **_values(fields, "http_status")}))
    url = address_in(str(fields["url"].value).strip()) if "url" in fields else None
    reply = Capture(b"", Step.READ, datetime.now(UTC), url, url, stated.status_code, None)
    given = {name: value for name, value in _values(fields, "html", "text").items() if isinstance(value, str | bytes)}
    if not given:
        if stated.http_status and (refused := status_problem(reply)):
            return _flaw(stated.http_status.key, refused)
        places = [fields[name].key for name in ("html", "text") if name in fields]
        return Flaw(FlawKind.UNCHECKED, places[0], None, "The row holds no source.") if places else None
    filled = {name: value for name, value in given.items() if value.strip()} or given
    found = [_read(name, fields[name].key, value, reply, settings) for name, value in filled.items()]
    sources = [each for each in found if isinstance(each, Source)]
    if walls := [each for each in found if isinstance(each, Flaw) and (each.value in _WALLS or not sources)]:
        return walls[0]
    # A page has its own title. Beside bare text, the row's is taken for the article's.
    title = _values(fields, "title").values() if "html" not in filled else ()
    cells = [cell.value for cell in (stated.source, stated.authors) if cell]
    around = [*(each.around for each in sources), *(each.text for each in sources[1:]), *title, *cells, url]
    text = storable("\n".join(map(str, filter(None, around))))[:MAX_TEXT_CHARS]
    return replace(
        sources[0],
        around=text,
        dates=(*sources[0].dates, *_dates_in([stated.published.value] if stated.published else [])),
    )


def _values(fields: Mapping[str, Field], *names: str) -> dict[str, object]:
    return {name: fields[name].value for name in names if name in fields}


def _dates_in(values: Iterable[JsonValue]) -> tuple[date, ...]:
    dates = []
    for value in values:
        with suppress(Unusable):  # What is no date supports no date in the sheet.
            dates.append(stated_moment(value))
    return tuple(dates)


def _read(name: str, key: str, given: str | bytes, reply: Capture, settings: Settings) -> Source | Flaw:
    is_page = name == "html" or isinstance(given, bytes) or _MARKUP.search(given)
    body = given if isinstance(given, bytes) else storable(given).encode()
    kind = "text/html" if name == "html" else "text/plain"
    capture = replace(reply, body=body, content_type=kind if isinstance(given, bytes) else f"{kind}; charset=utf-8")
    if len(given) == SPREADSHEET_CELL_CHARS:
        return Flaw(FlawKind.UNCHECKED, key, None, "The source fills a spreadsheet's cell, and so seems to be cut off.")
    if not is_page and len(given) > MAX_TEXT_CHARS:
        return _too_long(key)
    source = _read_page(capture, settings) if is_page else _read_text(capture, settings)
    if not isinstance(source, Source):
        return _flaw(key, source)
    return _too_long(key) if len(source.text) > MAX_TEXT_CHARS else replace(source, key=key)


def _read_text(capture: Capture, settings: Settings) -> Source | Problem:
    parsed = parse([capture], title=None, settings=settings, timer=float)
    if isinstance(parsed, Rejected):
        return parsed.problem
    text = unescaped(capture.body.decode())
    datelines = _DATELINE.findall(text[:DATELINE_CHARS])
    return Source(text, parsed.metadata.language.value, dates=_dates_in(datelines))


def _read_page(capture: Capture, settings: Settings) -> Source | Fault:
    record = analysed(capture, settings)
    article, sheet, fault = record.article, record.sheet, record.fault
    if fault and (article is None or fault.reason in _WALLS):
        return fault
    assert article
    page = html_to_unicode(capture.content_type, capture.body)[1]
    shown = _TAG.sub(" ", "\n".join([*_DESCRIPTION.findall(page), _NOT_THE_STORY.sub(" ", page)]))
    names = (*((sheet.title.value, sheet.source.value) if sheet else ()), *(article.authors.value or ()))
    around = "\n".join(filter(None, (*names, unescaped(" ".join(shown.split())))))
    dates = tuple(filter(None, (article.published.value, article.modified.value)))
    return Source(article.text, article.language.value, around, dates)


def _too_long(key: str) -> Flaw:
    return _flaw(key, Problem(Reason.TOO_LARGE, [f"The text has over {MAX_TEXT_CHARS:,} characters."]))


def _flaw(key: str, problem: Problem | Fault) -> Flaw:
    reason = problem.reason
    if reason in _OUR_FAULTS:
        return Flaw(FlawKind.UNCHECKED, key, reason.value, f"The source could not be read ({reason}).")
    message = f"The sheet is filled, but its source holds no whole article: {reason}. {problem.observed[0]}"
    return Flaw(FlawKind.NO_ARTICLE, key, reason.value, message)
