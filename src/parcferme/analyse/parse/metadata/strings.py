"""Cleans a page's strings for the record, and compares them."""

import html
import re
import unicodedata
from functools import lru_cache

from parcferme.analyse.text.tokens import key_of

MAX_CHARS = 2000
"""No title, name or description is this long; the cap keeps every later pattern cheap."""
CUT_MARK = "…"

_TAG = re.compile(
    r"<!\[CDATA\[|\]\]>|</?(?:a|b|i|u|p|em|strong|span|div|br|sup|sub|small|font|img|mark|cite|nobr|wbr|h\d)\b[^<>]*>",
    re.I,
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")


def clean(text: str) -> str:
    """One line of plain text, free of entities, markup and invisible characters. A cut is marked."""
    text = text.strip()
    if len(text) > MAX_CHARS:
        text = " ".join(text.split(maxsplit=MAX_CHARS))
        text = text if len(text) <= MAX_CHARS else text[: MAX_CHARS - 1] + CUT_MARK
    if "&" in text:
        for _ in range(2):  # Templates often escape what was already escaped.
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if tag[0].lower().startswith(("<br", "</p")) else "", text)
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


@lru_cache(maxsize=256)
def key(text: str) -> str:
    """Equal for strings that differ only in case, accents, spacing and punctuation."""
    return key_of(unicodedata.normalize("NFKC", text)).replace(" ", "")
