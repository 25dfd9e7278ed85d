"""The metadata of a page, or of a text that has no page."""

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.declared import declared_by
from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.parse.metadata.linked_data import LinkedData
from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Declared, Metadata
from parcferme.model.addresses import host_of
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

_UNSTATED = Indeterminate(reason=Unknown.NOT_STATED)


def read_metadata(page: Page, text: str, first: LexborNode | None) -> Metadata:
    heading = page.tree.css_first("h1") or page.tree.css_first("title")
    shown = clean(heading.text()) if heading else ""
    title = FoundText(state="OBSERVED", value=shown, origin="page", confidence=0.5) if shown else _UNSTATED
    return Metadata(title, _host(page.url), language_of(text), _UNSTATED, _UNSTATED, _UNSTATED, read_declared(page))


def read_declared(page: Page) -> Declared:
    return declared_by(page, LinkedData(page))


def bare_metadata(text: str, url: str | None) -> Metadata:
    return Metadata(_UNSTATED, _host(url), language_of(text), _UNSTATED, _UNSTATED, _UNSTATED, Declared())


def _host(url: str | None) -> FoundText | Indeterminate:
    host = host_of(url) if url else None
    return FoundText(state="OBSERVED", value=host, origin="url", confidence=0.5) if host else _UNSTATED
