"""The stories in a JSON value, found by shape and by the keys that publishing systems use."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape

from parcferme.analyse.parse.bare_text import ends_sentence, printable, split_paragraphs
from parcferme.analyse.text.language import COMMON, read_lists

MIN_BODY_CHARS = 120
MIN_PARAGRAPHS = 3
MAX_BODY_DEPTH = 100
"""Levels of JSON within one body. A link in a list in a list takes about twenty."""

_KEYS = read_lists(COMMON, "json_keys")
_MARKUP = re.compile(r"</(?:p|div|h\d|li|a|b|i|em|strong|span)>|<(?:br|p)\b[^<>]{0,200}>", re.IGNORECASE)
_BLOCK_MARKUP = re.compile(r"<(?:p|div|h\d|li|br)\b", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_ENCODED = re.compile(r'\[?\{"')
_CONTAINERS = (dict, list)


@dataclass(frozen=True, slots=True)
class EmbeddedStory:
    html: str
    title: str | None
    addresses: tuple[str, ...]
    authors: tuple[str, ...]
    published: str | None
    modified: str | None
    paid: bool
    word_count: object


def stories_in(root: object) -> Iterator[EmbeddedStory]:
    telling = frozenset(_KEYS["body"] + _KEYS["titled_body"] + _KEYS["title"])
    pending, seen = [root], set[int]()
    spent: set[int] = set()
    while pending:
        value = pending.pop()
        if not isinstance(value, _CONTAINERS) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list):
            pending.extend(reversed(value))
            continue
        fields = _fields(value)
        if not telling.isdisjoint(fields):
            if story := _story(fields, spent):
                yield story
            # An untitled "body" or "content" is often only a wrapper, with the story further in.
            if story and story.title:
                continue
            yield from _shaped_story(fields)
        spent.clear()
        pending += [item for key, item in fields.items() if isinstance(item, _CONTAINERS) and not _is_elsewhere(key)]


def _story(fields: dict[str, object], spent: set[int]) -> EmbeddedStory | None:
    for key in _KEYS["body"] + _KEYS["titled_body"]:
        if key not in fields:
            continue
        html = _html(fields[key], spent, 0)
        if len(html) < MIN_BODY_CHARS or len(_TAG.sub("", html)) < MIN_BODY_CHARS:
            continue
        title = next(_labels(fields, "title"), None)
        if title or key in _KEYS["body"]:
            return _described(html, title, fields)
    return None


def _shaped_story(fields: dict[str, object]) -> Iterator[EmbeddedStory]:
    """Stories under unknown keys, recognised as a run of paragraphs beside a title."""
    if fields.keys().isdisjoint(_KEYS["title"]):
        return
    for key, value in fields.items():
        if isinstance(value, str) and len(value) > MIN_PARAGRAPHS * MIN_BODY_CHARS:
            value = value.replace("</p>", "</p>\n").splitlines()
        if not isinstance(value, list) or len(value) < MIN_PARAGRAPHS or _is_elsewhere(key):
            continue
        lines = [line for line in map(_longest_string, value) if line.strip()]
        sentences = sum(ends_sentence(_TAG.sub("", line).rstrip()) for line in lines)
        if sentences >= max(MIN_PARAGRAPHS, len(lines) / 2) and (title := next(_labels(fields, "title"), None)):
            kept = (line for line in lines if " " in line)
            yield _described("".join(_string_html(line, inline=False) for line in kept), title, fields)


def _longest_string(node: object) -> str:
    """The words of a paragraph's node. One with a title or an address is another story's teaser, or a picture."""
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    fields = _fields(node)
    if any(key in fields for key in (*_KEYS["title"], *_KEYS["address"], *_KEYS["authors"], "src", "caption")):
        return ""
    return max((item for item in fields.values() if isinstance(item, str)), key=len, default="")


def _described(html: str, title: str | None, fields: dict[str, object]) -> EmbeddedStory:
    return EmbeddedStory(
        printable(html),
        title,
        tuple(_labels(fields, "address")),
        tuple(dict.fromkeys(_labels(fields, "authors"))),
        next(_labels(fields, "published"), None),
        next(_labels(fields, "modified"), None),
        any(fields.get(flag) is True for flag in _KEYS["paid"])
        or str(fields.get("isaccessibleforfree")).lower() == "false",
        fields.get("wordcount") if isinstance(fields.get("wordcount"), int | str) else None,
    )


def _html(value: object, spent: set[int], depth: int, *, inline: bool = False) -> str:
    if isinstance(value, str) and not depth and _ENCODED.match(value):  # Rich text, stored as a string of JSON.
        try:
            return _html(json.loads(value), set(), 1)
        except (ValueError, RecursionError):
            return ""  # Broken data is no story.
    if isinstance(value, str):
        return _string_html(value, inline=inline)
    if depth > MAX_BODY_DEPTH or not isinstance(value, dict | list) or id(value) in spent:
        return ""
    spent.add(id(value))
    if isinstance(value, list):
        return "".join(_html(item, spent, depth + 1, inline=inline) for item in value)
    fields = _fields(value)
    kind = next((item.lower() for key in _KEYS["kind"] if isinstance(item := fields.get(key), str)), "")
    if (kind and re.search(_KEYS["not_text"], kind)) or ("title" in fields and ("url" in fields or "slug" in fields)):
        return ""
    tag = next((tag for word, tag in _KEYS["tags_by_kind"].items() if word in kind), None)
    tag = tag or {"h2": "h2", "h3": "h2", "p": "p", "block": "p" if "children" in fields else None}.get(kind)
    for key in _KEYS["inner"]:
        if key in fields and (html := _html(fields[key], spent, depth + 1, inline=inline or tag is not None)):
            return f"<{tag}>{html}</{tag}>" if tag else html
    return ""


def _string_html(text: str, *, inline: bool) -> str:
    if "&lt;/" in text and "</" not in text:
        text = unescape(text)
    if "<" in text and _MARKUP.search(text):
        return text if inline or _BLOCK_MARKUP.search(text) else f"<p>{'</p><p>'.join(text.splitlines())}</p>"
    if inline:
        return escape(unescape(text))
    return "".join(f"<p>{escape(line)}</p>" for line, _ in split_paragraphs(unescape(text)))


def _labels(fields: dict[str, object], part: str) -> Iterator[str]:
    for key in _KEYS[part]:
        yield from _strings(fields.get(key), 0)


def _strings(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        if text := " ".join(printable(unescape(_TAG.sub("", value[:1000]))).split()):
            yield text
    elif depth < 4 and isinstance(value, list):
        for item in value[:20]:
            yield from _strings(item, depth + 1)
    elif depth < 4 and isinstance(value, dict):
        fields = _fields(value)
        yield from _strings(next((fields[key] for key in _KEYS["label"] if key in fields), None), depth + 1)


def _fields(value: dict[str, object]) -> dict[str, object]:
    return {_plain(key): item for key, item in value.items()}


@lru_cache(maxsize=4096)
def _plain(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "")


@lru_cache(maxsize=4096)
def _is_elsewhere(key: str) -> bool:
    return re.search(_KEYS["elsewhere"], key) is not None
