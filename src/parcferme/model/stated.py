"""What a row states about its article, beside its address or text. It is read from the row's `extra`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from pydantic import JsonValue

from parcferme.formats.addresses import site_named

DATE_KEYS = (
    *("published", "publishedat", "publishedon", "publisheddate", "publishdate", "publicationdate", "datepublished"),
    *("pubdate", "publishedtime", "publishtime", "publishedutc", "date", "तारीख", "तारीख़", "दिनांक", "तिथि"),
)
_KEYS = {
    "published": DATE_KEYS,
    "source": ("source", "sourcename", "publisher", "outlet", "publication", "स्रोत"),
    "authors": ("authors", "author", "authorname", "authornames", "byline", "लेखक"),
    "http_status": ("httpstatus", "httpstatuscode", "statuscode", "httpcode"),
}
"""Best name first, as `plain_key` spells them."""
_PARTS = {key: (part, rank) for part, keys in _KEYS.items() for rank, key in enumerate(keys)}
_NO_VALUE = re.compile(r"[\s?–—-]*|#?n/a|na[nt]?|<na>|none|null|unknown|\[\]|indeterminate(?: \(\w+\))?", re.IGNORECASE)
_STATUS = re.compile(r"(?:HTTP\S* )?([1-5]\d\d)(?:\.0+| \D*)?", re.IGNORECASE | re.ASCII)
_MAX_SOURCE_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Cell:
    """A value as it was written, and its key."""

    key: str
    value: JsonValue


@dataclass(frozen=True, slots=True)
class Stated:
    published: Cell | None = None
    source: Cell | None = None
    authors: Cell | None = None
    http_status: Cell | None = None

    @property
    def source_name(self) -> str | None:
        """None if `source` is neither text nor, as news APIs give it, an object with a name."""
        value = self.source.value if self.source else None
        if isinstance(value, dict):
            value = next(filter(None, map(value.get, ("name", "title", "url", "id"))), None)
        is_name = isinstance(value, str) and len(value) <= _MAX_SOURCE_CHARS and any(map(str.isalnum, value))
        return " ".join(str(value).split()) if is_name else None

    @property
    def site(self) -> str:
        return site_named(self.source_name or "")

    @property
    def status_code(self) -> int | None:
        found = _STATUS.fullmatch(str(self.http_status.value).strip()) if self.http_status else None
        return int(found[1]) if found else None


def stated_in(extra: Mapping[str, JsonValue]) -> Stated:
    """
    >>> stated_in({"Source": "Fox  News", "Published At": "N/A"}).site
    'fox news'
    """
    ranked = sorted(
        (found, key) for key, value in extra.items() if (found := _PARTS.get(plain_key(key))) and not is_blank(value)
    )
    return Stated(**{part: Cell(key, extra[key]) for (part, _), key in reversed(ranked)})


def is_blank(value: JsonValue) -> bool:
    """Whether it is empty, or what a program writes for an empty value."""
    if isinstance(value, dict):
        return not any(value.values())
    return not value or (isinstance(value, str) and bool(_NO_VALUE.fullmatch(value.strip())))


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    """A key or heading without its letter case, spaces and punctuation."""
    return re.sub(r"[\s_.:()*-]", "", key.casefold())
