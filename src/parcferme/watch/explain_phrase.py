"""Finds the stage at which a phrase was lost. Raw pages are searched with linear-time patterns, never parsed."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal

import regex
from w3lib.encoding import html_to_unicode

from parcferme.model.evidence import Frozen
from parcferme.model.reasons import Stage
from parcferme.model.record import Record
from parcferme.store.blobs.base import BlobDamaged, BlobMissing
from parcferme.store.queries.provenance import Received
from parcferme.store.store import Store
from parcferme.store.upkeep.retention import pruned_at

Verdict = Literal["present", "ingest", "parse", "deconstruct", "cannot_tell"]

_ESCAPE_DEPTH = 3  # Markup in JSON in a script's string.
_MARKUP = re.compile(r"""<!--[^<>]*+>|</?[a-zA-Z](?:[^<>"']++|"[^"<]*+"|'[^'<]*+'|["'])*+>""")
_ENTITY = re.compile(r"&#?[0-9a-zA-Z]{1,32};?")
_SCRIPT_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})++|\\x[0-9a-fA-F]{2}|\\[nrt"'/\\]""")
_IGNORED = regex.compile(r"[\s\p{Cf}\p{Quotation_Mark}`\u00b4\u02bc\u2032\u2033\ufe0e\ufe0f]+")
_DASHES = regex.compile(r"[\p{Pd}\u2212]+")
_MARK_PILE = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")  # Normalising one takes quadratic time.


class EmptyPhrase(ValueError):
    """Nothing is left of the phrase once spaces and quotation marks are set aside."""


class PhraseTrace(Frozen):
    phrase: str
    verdict: Verdict
    """`present`, the stage that lost it, or `cannot_tell`."""
    detail: str


def folded(text: str) -> str:
    """Normalise case, dashes and Unicode forms, and drop quotation marks and spaces."""
    bare = _MARK_PILE.sub(r"\1", _IGNORED.sub("", text))
    normal = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", bare).casefold())
    return str(_DASHES.sub("-", _IGNORED.sub("", normal)))


def check_phrase(phrase: str) -> None:
    if not folded(phrase):
        raise EmptyPhrase("the phrase holds nothing but spaces and quotation marks")


def raw_holds(body: bytes, content_type: str | None, phrase: str) -> bool:
    wanted = folded(phrase)
    # Also as UTF-8: a page that misstates its charset did deliver the words.
    readings = dict.fromkeys((html_to_unicode(content_type, body)[1], body.decode(errors="replace")))
    return any(wanted in folded(view) for text in readings for view in _views(text))


def trace_phrase(store: Store, record: Record, received: Sequence[Received], phrase: str) -> PhraseTrace:
    verdict, detail = _in_record(record, folded(phrase)) or _in_raw(store, record, received, phrase)
    return PhraseTrace(phrase=phrase, verdict=verdict, detail=detail)


def _in_record(record: Record, wanted: str) -> tuple[Verdict, str] | None:
    if any(wanted in folded(passage) for passage in _passages(record)):
        return "present", "It is in the sheet's information points."
    if record.sheet and wanted in folded(record.sheet.title.value or ""):
        return "present", "It is in the sheet's title."
    if record.article and wanted in folded(record.article.text):
        return "deconstruct", "It is in the article's text, but no information point holds all of it."
    return None


def _passages(record: Record) -> Iterator[str]:
    """Points that follow one another count as one, so that a phrase may cross a sentence's end."""
    if not (record.sheet and record.article):
        return
    text, start, end = record.article.text, 0, 0
    for point in sorted(record.sheet.information_points, key=lambda point: point.start):
        if folded(text[end : point.start]):
            yield text[start:end]
            start = point.start
        end = max(end, point.end)
    yield text[start:end]


def _in_raw(store: Store, record: Record, received: Sequence[Received], phrase: str) -> tuple[Verdict, str]:
    unreadable = None
    for capture in {capture.sha256: capture for capture in received}.values():
        try:
            body = store.blobs.get(capture.sha256)
        except BlobDamaged as error:
            when = pruned_at(store, capture.sha256, capture.seq) if isinstance(error, BlobMissing) else None
            unreadable = f"were pruned on {when:%Y-%m-%d}" if when else "are missing or damaged"
            continue
        if not raw_holds(body, capture.content_type, phrase):
            continue
        if record.article is None and record.fault and record.fault.stage is Stage.DECONSTRUCT:
            return "cannot_tell", "It is in the raw bytes, so ingest is cleared; the parsed text was not kept."
        return "parse", "It is in the raw bytes, but not in the article's text."
    if unreadable:
        return "cannot_tell", f"It is not in the article's text, and the raw bytes {unreadable}."
    return "ingest", "It is not in the bytes that were received." if received else "No bytes were received."


def _views(text: str) -> Iterator[str]:
    for _ in range(_ESCAPE_DEPTH + 1):
        yield _without_entities(_MARKUP.sub("", text))
        yield text  # An attribute can hold the story, and bare text can hold a "<".
        unescaped = _without_entities(_SCRIPT_ESCAPE.sub(_unescaped, text))
        if unescaped == text:
            return
        text = unescaped


def _without_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unescaped(escape: re.Match[str]) -> str:
    letter = escape[0][1]
    if letter == "u":
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
    if letter == "x":
        return chr(int(escape[0][2:], 16))
    return " " if letter in "nrt" else letter
