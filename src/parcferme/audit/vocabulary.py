"""The audit's word lists."""

import html
import json
import unicodedata
from functools import lru_cache, partial

import regex

from parcferme.formats.typed_toml import package_data

_NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_REFERENCE = regex.compile(r"&#?\w{1,8};")


word_lists = partial(package_data, __package__)


def words(text: str) -> str:
    """
    >>> words(" **N/A.** ")
    'n a'
    """
    return _NOT_WORD.sub(" ", unicodedata.normalize("NFKC", text).casefold()).strip()


@lru_cache(maxsize=4096)
def plain_key(key: str) -> str:
    return words(key).replace(" ", "")


def unescaped(text: str) -> str:
    """Only short references are read: `html.unescape` raises on a very long number."""
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)


def unpacked(value: object) -> object:
    """A cell may hold a list or an object as JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        for text in (value, value.replace("'", '"').replace("None", "null")):
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                continue
    return value
