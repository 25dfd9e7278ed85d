"""Chooses an export's format and kind of row. An impossible choice is refused before any work starts."""

from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from pathlib import PurePath
from typing import TypeVar

from parcferme.settings.extras import needs_extra

Word = TypeVar("Word", bound=StrEnum)


class ExportError(ValueError):
    """The export that was asked for cannot be made."""


class Format(StrEnum):
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    PARQUET = "parquet"
    MARKDOWN = "markdown"

    @property
    def suffix(self) -> str:
        return ".md" if self is Format.MARKDOWN else f".{self}"

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[self]


class Per(StrEnum):
    ARTICLE = "article"
    POINT = "point"


_MEDIA_TYPES = {
    Format.JSONL: "application/x-ndjson",
    Format.JSON: "application/json",
    Format.CSV: "text/csv; charset=utf-8",
    Format.PARQUET: "application/vnd.apache.parquet",
    Format.MARKDOWN: "text/markdown; charset=utf-8",
}
_OTHER_NAMES = {"md": Format.MARKDOWN, "ndjson": Format.JSONL, "pq": Format.PARQUET}
_FORMATS = {each.value: each for each in Format} | _OTHER_NAMES
# A file with one of these endings is opened by a program that cannot read JSON Lines.
_SPREADSHEETS = {"xlsx", "xlsm", "xls", "ods", "numbers", "tsv"}
_DOCUMENTS = {"html", "htm", "xml", "pdf", "doc", "docx", "yaml", "yml", "toml"}
_PACKED = {"gz", "bz2", "xz", "zst", "zip", "tar", "db", "sqlite", "arrow", "feather", "pkl"}


@dataclass(frozen=True, slots=True)
class ExportPlan:
    format: Format = Format.JSONL
    per: Per = Per.ARTICLE
    from_store: bool = False
    """Its records are `StoredRecord`s, so a table has the column `story`."""

    def __post_init__(self) -> None:
        if self.per is Per.POINT and self.format not in (Format.CSV, Format.PARQUET):
            raise ExportError(f"A row per point needs a table: choose the format csv or parquet, not {self.format}.")
        if self.format is Format.PARQUET and find_spec("pyarrow") is None:
            raise ExportError(needs_extra("Parquet", "parquet"))


def layout_for(path: PurePath | None, format: str | None = None, per: str | None = None) -> ExportPlan:
    """A format that is named wins over the path's suffix. Letter case never matters."""
    rows = _chosen("per", per, {each.value: each for each in Per}) if per else Per.ARTICLE
    if format:
        return ExportPlan(_chosen("format", format, _FORMATS), rows)
    ending = path.suffix[1:].lower() if path else ""
    if ending in _SPREADSHEETS | _DOCUMENTS | _PACKED:
        hint = " Spreadsheets open the .csv as it is." if ending in _SPREADSHEETS else ""
        endings = ", ".join(each.suffix for each in Format)
        raise ExportError(f"parcferme does not write .{ending} files. End the name with one of: {endings}.{hint}")
    return ExportPlan(_FORMATS.get(ending, Format.JSONL), rows)


def _chosen(option: str, given: str, known: dict[str, Word]) -> Word:
    if word := known.get(str(given).strip().lower()):
        return word
    raise ExportError(f"{option} is {given!r}, which is not one of: {', '.join(dict.fromkeys(known.values()))}.")
