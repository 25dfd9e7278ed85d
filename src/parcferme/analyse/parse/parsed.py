"""What the parse stage hands on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from parcferme.analyse.text.spans import Paragraph
from parcferme.model.capture import Step
from parcferme.model.evidence import Indeterminate
from parcferme.model.problem import Problem
from parcferme.model.record import FoundMoment, FoundNames, FoundText


@dataclass(frozen=True, slots=True)
class Term:
    """A word that the page declares about itself, and where: `json-ld`, `meta` or `page`."""

    text: str
    origin: str


@dataclass(frozen=True, slots=True)
class Declared:
    """The page's own metadata, as written."""

    types: tuple[Term, ...] = ()
    """schema.org types, `og:type`, genre and the like."""
    sections: tuple[Term, ...] = ()
    """Sections and breadcrumbs, broadest first."""
    keywords: tuple[Term, ...] = ()
    description: str | None = None
    canonical_url: str | None = None
    image: str | None = None
    wishes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The `<meta>` tags that may hold a publisher's reservations, by name."""
    site_description: str | None = None


@dataclass(frozen=True, slots=True)
class Metadata:
    title: FoundText | Indeterminate
    site_name: FoundText | Indeterminate
    language: FoundText | Indeterminate
    authors: FoundNames | Indeterminate
    published: FoundMoment | Indeterminate
    modified: FoundMoment | Indeterminate
    declared: Declared


@dataclass(frozen=True, slots=True)
class Try:
    """One way of parsing a capture. The first has no step, because it counts as part of the fetch."""

    step: Step | None
    problem: Problem | None
    text_chars: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Trail:
    """Enough of a story's pages so far to read the next one without them."""

    first_url: str | None
    pages: int
    text_chars: int
    seen: frozenset[str]
    """The headline and the paragraphs, which a later page may repeat."""


@dataclass(frozen=True, slots=True)
class Leads:
    """Addresses at which recovery may find more of the story."""

    next_page: str | None = None
    amp: str | None = None
    trail: Trail | None = None
    """Comes with `next_page`."""


@dataclass(frozen=True, slots=True)
class Parsed:
    text: str
    """Not blank, free of lone surrogates and NULs; paragraphs are joined by a blank line."""
    paragraphs: tuple[Paragraph, ...]
    metadata: Metadata
    url: str | None
    links: tuple[str, ...] = ()
    """Absolute addresses linked from within the text."""
    doubt: Problem | None = None
    """Makes the record SUSPECT."""
    leads: Leads = field(default_factory=Leads)
    tries: tuple[Try, ...] = ()
    markdown: Callable[[], str] | None = field(default=None, compare=False)
    """Renders the text with the page's markup. None for bare text."""


@dataclass(frozen=True, slots=True)
class Rejected:
    """The bytes hold no article. `declared` survives for the domain hint."""

    problem: Problem
    declared: Declared = field(default_factory=Declared)
    leads: Leads = field(default_factory=Leads)
    tries: tuple[Try, ...] = ()
