"""What a check can say about a record."""

from dataclasses import dataclass
from enum import StrEnum


class FlawKind(StrEnum):
    HOLLOW = "hollow_record"
    NO_ORIGIN = "label_without_origin"
    NO_EVIDENCE = "verdict_without_evidence"
    DANGLING = "dangling_note"
    INVALID = "invalid_record"
    UNREADABLE = "unreadable_record"
    ABOUT_WALL = "about_a_wall"
    ABOUT_INPUT = "about_its_input"
    NO_ARTICLE = "source_not_an_article"
    FIGURE = "figure_not_in_source"
    NAME = "name_not_in_source"
    QUOTATION = "quotation_not_in_source"
    UNCHECKED = "source_unchecked"
    """A finding only in a strict audit. Otherwise it is counted apart."""


@dataclass(frozen=True, slots=True)
class Flaw:
    kind: FlawKind
    field: str | None
    value: object
    message: str
    if_expected: str | None = None
    """If set, this is a flaw only when other records in the file support the field of this name."""
