"""One row (of JSON Lines, a JSON array or a caller's mappings) as an input."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from hashlib import sha256
from numbers import Integral, Real
from typing import Any

from pydantic import JsonValue

from parcferme.formats.links import unwrapped
from parcferme.formats.text import storable
from parcferme.formats.typed_toml import package_data
from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Input, input_id
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.stated import DATE_KEYS, Stated, plain_key
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import address_in, invalid, over_limit, shown, url_key, well_formed
from parcferme.sources.base.streams import too_large
from parcferme.sources.rows.snippets import is_snippet
from parcferme.sources.rows.written_links import links_in_value, not_one_address

MAX_DEPTH = 64
"""Levels of nesting in a row's values: well under the 255 at which the record's serialisers give up."""
MAX_KEY_CHARS = 60
"""Longer than any spelling of a part, however it is spaced."""

_CONTENT_TYPES = {"html": "text/html; charset=utf-8", "text": "text/plain; charset=utf-8"}


def row_inputs(row: object, where: str, settings: Settings) -> list[Input]:
    """One for each link in the row's `url`, unless the row holds its article."""
    whole = row_input(row, where, settings)
    if whole.problem and isinstance(row, Mapping):
        keys = _keys_by_part(row)
        links = links_in_value(_given_url(row, keys)).links
        if len(links) > 1 and not _content_part(row, keys, linked=True):
            return [row_input(row, where, settings, link=link) for link in links]
    return [whole]


def row_input(row: object, where: str, settings: Settings, *, link: str | None = None) -> Input:
    """`where` is FILE:LINE, or the like. `link` chooses one of several in the row's `url`."""
    if not isinstance(row, Mapping):
        return bad_row(where, invalid(f"{where}: a row must be a JSON object, not {type(row).__name__}."))
    keys = _keys_by_part(row)
    own_id = str(row[keys["id"]]) if "id" in keys and not isinstance(row[keys["id"]], Mapping | list) else ""
    title = row[keys["title"]] if "title" in keys and isinstance(row[keys["title"]], str) else ""
    given_url = _given_url(row, keys)
    links = (link,) if link else links_in_value(given_url).links
    typed = links[0] if len(links) == 1 else ""
    address = address_in(typed)
    url = address and unwrapped(address)
    content = _content_part(row, keys, linked=bool(links))

    # An unusable id, title or url stays in `extra`, so that nothing is lost.
    # A title also stays there if the row has no content, since the fetch may fail.
    served = {"id": own_id, "title": title and content, "url": url and url == address_in(given_url)}
    used = {keys[part] for part, value in served.items() if value}
    name = (
        storable(own_id) if own_id.strip() else shown(given_url) if given_url and not url else storable(typed or where)
    )
    draft = Input("", name, url=url, title=storable(title).strip() or None)
    try:
        rest = {key: value for key, value in row.items() if key not in used and (not content or key != keys[content])}
        draft = replace(draft, extra=_json_object(rest, where, 0))
        capture = _capture(row[keys[content]], content, url, where, settings) if content else None
        if not capture and not url:
            raise StageFailed(invalid(f"{where}: {_lack(row, keys)}"))
    except StageFailed as failure:
        return replace(
            draft, id=input_id("bad row", own_id or where, given_url, str(draft.extra)), problem=failure.problem
        )

    key = url_key(url) if url else ""
    if capture:
        digest = sha256(f"{content}\0{draft.title or ''}\0{capture.sha256}".encode()).hexdigest()
        return with_extra(replace(draft, id=input_id("row", own_id, key, digest), capture=capture), draft.extra)
    return replace(draft, id=input_id("row", own_id, key, "") if own_id else input_id("url", key))


def with_extra(item: Input, extra: Mapping[str, JsonValue]) -> Input:
    """`item` with these columns. If it holds its article, a change in what they state has it analysed again."""
    item = replace(item, extra=extra)
    if not item.capture or (stated := item.stated) == Stated():
        return item
    is_html = (item.capture.content_type or "").startswith("text/html")
    capture = replace(item.capture, http_status=stated.status_code) if is_html else item.capture
    return replace(item, capture=capture, fingerprint=input_id(repr(stated)))


def bad_row(where: str, problem: Problem, text: str = "") -> Input:
    return Input(input_id("bad row", where, text), where, problem=problem)


class BadRows:
    """Gives a file's bad rows ids from what they hold, so that sorting the file makes no new failures."""

    def __init__(self, container: str) -> None:
        self._container = container
        self._met: Counter[str] = Counter()

    def identified(self, item: Input, text: str) -> Input:
        """`text` is the row as written. A good row is returned as it is."""
        if not item.problem:
            return item
        key = input_id(text)
        self._met[key] += 1
        return replace(item, id=input_id("bad row", self._container, key, str(self._met[key])))


def is_row(value: object, *, among_others: bool) -> bool:
    """Tells a row from an API's reply. Among several objects, one with an address and no story is a row."""
    if not isinstance(value, dict):
        return False
    keys = _keys_by_part(value)
    if any(part in keys and isinstance(value[keys[part]], str) for part in _CONTENT_TYPES):
        return True
    if among_others:
        return "url" in keys and "story" not in keys
    return bool(keys.keys() & {"url", "id"}) and all(part_named(key) in ("url", "id", "title") for key in value)


def is_one_of_several(value: object) -> bool:
    """Whether an array's first item shows that it holds rows: it has an address, or a title and a story."""
    parts = set(map(part_named, value)) if isinstance(value, dict) else set()
    return "url" in parts or parts >= {"title", "story"}


def part_named(key: str) -> str | None:
    """The part of a row that a key or column heading stands for."""
    found = part_and_rank(key[:MAX_KEY_CHARS])
    return found[0] if found else None


def _keys_by_part(row: Mapping[Any, Any]) -> dict[str, Any]:
    ranked = [
        (found, key != found[0], key)
        for key, value in row.items()
        if isinstance(key, str) and (found := part_and_rank(key)) and not _is_null(value)
    ]
    # Worst first, so that the best spelling is written last; a blank value yields to any other.
    ranked.sort(key=lambda entry: (not _is_content(row[entry[2]]), entry[0], entry[1]), reverse=True)
    return {part: key for (part, _), _, key in ranked}


def _given_url(row: Mapping[Any, Any], keys: Mapping[str, Any]) -> str:
    value = row[keys["url"]] if "url" in keys else None
    return value.strip() if isinstance(value, str) else ""


def _content_part(row: Mapping[Any, Any], keys: Mapping[str, Any], *, linked: bool) -> str | None:
    """`html` or `text`, whichever is the article. A snippet beside a link is not."""
    inline = [part for part in _CONTENT_TYPES if part in keys]
    part = next((part for part in inline if _is_content(row[keys[part]])), inline[0] if inline else None)
    if linked and part == "text" and isinstance(text := row[keys[part]], str) and is_snippet(text):
        return None
    return part


@lru_cache(maxsize=1024)
def part_and_rank(key: str) -> tuple[str, int] | None:
    return _spellings().get(plain_key(key))


@cache
def _spellings() -> dict[str, tuple[str, int]]:
    parts = package_data(__package__, "keys") | {"date": DATE_KEYS}
    return {spelling: (part, rank) for part, spellings in parts.items() for rank, spelling in enumerate(spellings)}


def _is_null(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _is_content(value: object) -> bool:
    return isinstance(value, str | bytes) and bool(value) and not value.isspace()


def _lack(row: Mapping[Any, Any], keys: Mapping[str, Any]) -> str:
    if "url" not in keys:
        names = ", ".join(map(str, row)) or "none"
        return f"the row has no value for url, html or text (its keys: {shown(names)})."
    if isinstance(value := row[keys["url"]], str):
        written = links_in_value(value.strip())
        if written.links:
            return f'"{shown(value)}" holds {len(written.links)} addresses. Give each a row of its own.'
        if written.unclear and address_in(value.strip()):
            return not_one_address(value)
        return f'"{shown(value)}" is not an http or https address.'
    return f"url must be a string, not {type(value).__name__}."


def _capture(value: object, part: str, url: str | None, where: str, settings: Settings) -> Capture:
    if isinstance(value, str):
        body, content_type = well_formed(value).encode(), _CONTENT_TYPES[part]
    elif isinstance(value, bytes):
        body, content_type = value, _CONTENT_TYPES[part].partition(";")[0]
    else:
        raise StageFailed(invalid(f"{where}: {part} must be a string, not {type(value).__name__}."))
    if len(body) > settings.max_bytes:
        raise StageFailed(too_large(f"The {part} of {where}", settings.max_bytes))
    return Capture(body, Step.READ, datetime.now(UTC), url=url, content_type=content_type)


def _json_object(mapping: Mapping[Any, Any], where: str, depth: int) -> dict[str, JsonValue]:
    return {well_formed(str(key)): _json_value(value, where, depth + 1) for key, value in mapping.items()}


def _json_value(value: object, where: str, depth: int) -> JsonValue:
    if depth > MAX_DEPTH:
        raise StageFailed(over_limit(f"{where}: the row is nested more than {MAX_DEPTH} levels deep."))
    match value:
        case None | bool():
            return value
        case str():
            return well_formed(value)
        case Integral():
            return int(value)
        case Real():
            return float(value) if math.isfinite(value) else None
        case Mapping():
            return _json_object(value, where, depth)
        case list() | tuple():
            return [_json_value(item, where, depth + 1) for item in value]
        case date():
            return value.isoformat()
        case _:
            return well_formed(str(value))
