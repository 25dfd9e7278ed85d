"""The metadata of a page, or of a text that has no page."""

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.authors import choose_authors
from parcferme.analyse.parse.metadata.dates import choose_dates, published_by_url
from parcferme.analyse.parse.metadata.declared import declared_by
from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.parse.metadata.linked_data import LinkedData
from parcferme.analyse.parse.metadata.moments import Locale
from parcferme.analyse.parse.metadata.opening import Opening
from parcferme.analyse.parse.metadata.site import Site, name_by_url
from parcferme.analyse.parse.metadata.stated_titles import window_title
from parcferme.analyse.parse.metadata.title import choose_headline
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Declared, Metadata
from parcferme.formats.addresses import host_of
from parcferme.model.evidence import Indeterminate, Unknown


def read_metadata(page: Page, text: str, first: LexborNode | None, last: LexborNode | None = None) -> Metadata:
    """`text` is the extracted body; `first` and `last` are the nodes of its first and last blocks."""
    data = LinkedData(page)
    window = window_title(page)
    site = Site(page, data, window)
    language = language_of(text, page.language_tags)
    locale = Locale(language.value, country_of(page))
    headline = choose_headline(page, data, site, window, text, first, language.value)
    opening = Opening(headline.node, first, last)
    published, modified = choose_dates(page, data, opening, locale)
    return Metadata(
        title=headline.title,
        site_name=site.name(headline.suffix),
        language=language,
        authors=choose_authors(page, data, opening, site, locale, text),
        published=published,
        modified=modified,
        declared=declared_by(page, data),
    )


def read_declared(page: Page) -> Declared:
    return declared_by(page, LinkedData(page))


def bare_metadata(text: str, url: str | None, content_language: str = "") -> Metadata:
    unstated = Indeterminate(reason=Unknown.NOT_STATED)
    return Metadata(
        title=unstated,
        site_name=name_by_url(url),
        language=language_of(text, content_language.replace(",", " ").split()),
        authors=unstated,
        published=published_by_url(url),
        modified=unstated,
        declared=Declared(),
    )


def country_of(page: Page) -> str | None:
    """The region of a declared language tag, except US, which templates default to. Else the top-level domain."""
    for declared in page.language_tags:
        region = declared.lower().replace("_", "-").partition("-")[2]
        if len(region) == 2 and region != "us":
            return region
    host = host_of(page.url) if page.url else None
    return host.rpartition(".")[2] if host else None
