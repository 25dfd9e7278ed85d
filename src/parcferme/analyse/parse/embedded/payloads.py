"""The JSON values in a page's scripts. No script is run."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

from parcferme.analyse.parse.page import Page

MIN_SCRIPT_CHARS = 150
MAX_ASSIGNMENTS = 50
"""The most assignments tried in one script. A code bundle has thousands, and none holds a story."""

_DECODER = json.JSONDecoder(strict=False)
_ASSIGNMENT = re.compile(r"""=\s*+(?=\{\s*+"|\[\s*+\{\s*+")|JSON\.parse\(\s*+(decodeURIComponent\()?(?=["'])""")
_SINGLE_QUOTED = re.compile(r"'((?:[^'\\]++|\\.)*+)'", re.DOTALL)
_UNDEFINED = re.compile(r"undefined(?<=[:,\[]undefined)(?=[,}\]])")
_FLIGHT_PUSH = "self.__next_f.push("
_FLIGHT_ROW = re.compile(rb"([0-9a-f]{1,8}):(?:T([0-9a-f]{1,8}),)?")
_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")


def state_payloads(page: Page) -> Iterator[object]:
    flight: list[str] = []
    for script in page.elements["script"]:
        kind, source = (script.attributes.get("type") or "").lower(), script.text()
        if (start := source.find(_FLIGHT_PUSH)) >= 0:
            chunk = _value_at(source, start + len(_FLIGHT_PUSH))[0]
            if isinstance(chunk, list) and len(chunk) == 2 and isinstance(chunk[1], str):
                flight.append(chunk[1])
        elif len(source) < MIN_SCRIPT_CHARS or "ld+json" in kind:
            continue
        elif "json" in kind:
            value = _value_at(source.strip(), 0)[0]
            is_nuxt = script.id == "__NUXT_DATA__" or "data-nuxt-data" in script.attributes
            yield _unflattened(value) if is_nuxt and isinstance(value, list) else value
        elif '"' in source or "JSON.parse(" in source:
            yield from _assigned(_UNDEFINED.sub("null", source))
    if flight:
        yield _flight_rows("".join(flight).encode("utf-8", "replace"))


def _value_at(source: str, start: int) -> tuple[object, int]:
    """The JSON value that begins at `start` and its end; None where the script holds code and not data."""
    try:
        return _DECODER.raw_decode(source, start)
    except (ValueError, RecursionError):
        return None, start


def _assigned(source: str) -> Iterator[object]:
    at = 0
    for _ in range(MAX_ASSIGNMENTS):
        if not (found := _ASSIGNMENT.search(source, at)):
            return
        value, at = _value_at(source, found.end())
        if quoted := _SINGLE_QUOTED.match(source, found.end()):
            escaped = re.sub(r"""\\.|\"""", lambda m: {"\\'": "'", '"': '\\"'}.get(m[0], m[0]), quoted[1])
            value, at = _value_at(f'"{escaped}"', 0)[0], quoted.end()
        if isinstance(value, str):
            value = _value_at(unquote(value) if found[1] else value, 0)[0]
        yield value


def _flight_rows(stream: bytes) -> list[object]:
    """React's flight stream: rows of JSON, whose long strings stand in rows of their own."""
    texts: dict[str, str] = {}
    sources, at = [], 0
    while at < len(stream):
        row = _FLIGHT_ROW.match(stream, at)
        if row and row[2]:
            at = row.end() + int(row[2], 16)
            texts[f"${row[1].decode()}"] = stream[row.end() : at].decode("utf-8", "replace")
            continue
        end = stream.find(b"\n", at)
        end = len(stream) if end < 0 else end
        if row:
            sources.append(stream[row.end() : end].decode("utf-8", "replace"))
        at = end + 1
    rows = [_value_at(source, 0)[0] for source in sources]
    pending = list(rows)
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            value.update({key: texts[item] for key, item in value.items() if isinstance(item, str) and item in texts})
            pending.extend(value.values())
        elif isinstance(value, list):
            pending.extend(value)
    return rows


def _unflattened(table: list[object]) -> object:
    """Nuxt's payload is a table in which containers hold their members' indices. The result may have cycles."""

    def member(index: object) -> object:
        value = table[index] if isinstance(index, int) and 0 <= index < len(table) else None
        if isinstance(value, list) and len(value) == 2 and value[0] in _NUXT_WRAPPERS:
            index = value[1]
        return built[index] if isinstance(index, int) and 0 <= index < len(table) else None

    built = [type(value)() if isinstance(value, dict | list) else value for value in table]
    for value, target in zip(table, built, strict=True):
        if isinstance(value, dict) and isinstance(target, dict):
            target.update({key: member(index) for key, index in value.items()})
        elif isinstance(value, list) and isinstance(target, list):
            target.extend(map(member, value))
    return member(0)
