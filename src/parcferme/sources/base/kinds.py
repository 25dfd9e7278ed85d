"""The kinds of file that are read, and the suffixes that name them."""

from enum import StrEnum
from pathlib import PurePath


class FileKind(StrEnum):
    PAGE = "page"
    """Also an API's reply, and bytes that will be refused."""
    TEXT = "text"
    LIST = "list"
    JSONL = "jsonl"
    JSON = "json"
    FEED = "feed"
    SITEMAP = "sitemap"
    OPML = "opml"
    TABLE = "table"
    XLSX = "xlsx"
    WARC = "warc"


CONTAINER_KINDS = frozenset(FileKind) - {FileKind.PAGE, FileKind.TEXT}
PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht", ".webarchive")
JSONL_SUFFIXES = (".jsonl", ".ndjson")


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix
