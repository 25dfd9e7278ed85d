"""The audit's word lists."""

import json
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import regex

_NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"data/{name}.toml").read_text("utf-8"))


def words(text: str) -> str:
    """
    >>> words(" **N/A.** ")
    'n a'
    """
    return _NOT_WORD.sub(" ", unicodedata.normalize("NFKC", text).casefold()).strip()


@lru_cache(maxsize=4096)
def plain_key(key: str) -> str:
    return words(key).replace(" ", "")


def unpacked(value: object) -> object:
    """A cell may hold a list or an object as JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        for text in (value, value.replace("'", '"').replace("None", "null")):
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                continue
    return value
