"""What `extract` returns: an article in plain values, or a failure that cannot pass for one."""

from dataclasses import dataclass, field
from datetime import date, datetime

from parcferme.formats.masking import masked
from parcferme.model.reasons import Reason, Stage
from parcferme.model.reservations import Reservation


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    """A story and its metadata. What could not be decided is None, or an empty list of authors."""

    title: str | None
    text: str = field(repr=False)
    markdown: str = field(repr=False)
    """The same text with its headings, lists, tables and links."""
    authors: list[str]
    published: datetime | date | None
    modified: datetime | date | None
    language: str | None
    site_name: str | None
    image: str | None
    """The address of the lead image."""
    reservations: tuple[Reservation, ...] | None
    """The publisher's, from the page's tags and headers. None for a bare text."""
    suspect: Reason | None
    """Why a person should check this article, if they should."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    """The page held no article. There is no `text`, so that a failure cannot pass for an empty story."""

    stage: Stage
    reason: Reason
    observed: tuple[str, ...]
    inferred: tuple[str, ...]
    advice: str

    def __post_init__(self) -> None:
        for name in ("observed", "inferred"):
            object.__setattr__(self, name, tuple(map(masked, getattr(self, name))))
