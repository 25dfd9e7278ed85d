"""Finds the publisher's name, and recognises it when it is given as a headline or an author."""

import re

from parcferme.analyse.parse.metadata.linked_data import LinkedData
from parcferme.analyse.parse.metadata.strings import clean, key
from parcferme.analyse.parse.page import Page
from parcferme.analyse.text.language import in_any_language
from parcferme.formats.addresses import host_of, web_address
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

MAX_NAME_CHARS = 60
MAX_NAME_WORDS = 3
MAX_LONG_NAME_WORDS = 7
MIN_STEM_CHARS = 5
MAX_ARTICLE_CHARS = 4
MAX_SPELLING_RATIO = 2
"""Spaces and stops at most double a name's length. Most texts are longer, and need no comparing."""
SEPARATOR = re.compile(r" (?:[-–—·•»«›>~/]|::|--|//)(?: |$)| [|｜]+ ?|\|[|｜]* ?|｜[|｜]* ?")
"""Sets a site's name or a section apart in a title. A hyphen within a word is not one."""


class Site:
    def __init__(self, page: Page, data: LinkedData, window: str) -> None:
        publishers = [name for node in (data.stories + data.pages)[:3] for name in data.names(node.get("publisher"))]
        offered = [
            *((clean(name), "meta") for name in page.metas.get("og:site_name", [])[:1]),
            *(
                (name, "json-ld")
                for name in publishers[:3] + data.names(data.typed("WebSite", "MediaOrganization")[:2])
            ),
            *((clean(name), "meta") for name in page.metas.get("application-name", [])[:1]),
        ]
        self._url = page.url or page.rels.get("canonical")
        # Some templates put the page's whole title where the site's name belongs.
        headline = key(clean(page.metas.get("og:title", [window])[0]))
        self._declared = [
            (name, origin)
            for name, origin in offered
            if key(name) and "://" not in name and not _is_headline(name, headline, is_shared="og:title" in page.metas)
        ]
        host = (host_of(self._url) or "").removeprefix("www.") if self._url else ""
        labels = host.split(".")
        self._host_keys = {key(host), key("".join(labels[-2:])), *(key(label) for label in labels[:-1])} - {""}
        names = [part for name, _ in self._declared for part in (name, SEPARATOR.split(name)[0])]
        self._keys = ({_plain(name) for name in names} | self._host_keys) - {""}
        self._max_chars = MAX_SPELLING_RATIO * max(map(len, self._keys), default=0) + MAX_ARTICLE_CHARS

    def is_named(self, text: str) -> bool:
        if len(text) > self._max_chars:
            return False
        return _plain(text) in self._keys or key(text) in self._keys

    def is_owned_by(self, name: str) -> bool:
        """Whether only the host bears this name, as on a writer's own domain at a blogging platform."""
        declared = [_plain(own) for own, _ in self._declared]
        is_apart = all(word not in own for word in map(key, name.split()) for own in declared)
        return " " in name and bool(declared) and is_apart and _plain(name) in self._host_keys

    def resembles(self, text: str) -> bool:
        """A few words around the site's name, such as `Gridline Magazine` on gridline.example."""
        plain = _plain(text)
        return len(text.split()) <= MAX_NAME_WORDS and any(
            len(name) >= MIN_STEM_CHARS and plain.startswith(name) and len(name) >= len(plain) / 3
            for name in self._keys
        )

    def is_home(self, href: str) -> bool:
        if len(href.partition("//")[2].partition("/")[2].partition("#")[0]) > 2:
            return False  # It has a path. Most headlines link to their own page, and this is quicker than parsing.
        address = web_address(href, self._url) if href.startswith(("/", "http")) else None
        if address is None:
            return href == "/"
        return address.pathname == "/" and not address.search and address.href != self._url

    def name(self, title_suffix: str | None) -> FoundText | Indeterminate:
        for declared, origin in sorted(self._declared, key=lambda offer: _looks_like_host(offer[0])):
            parts = SEPARATOR.split(declared)  # A slogan may follow or lead.
            name = next((part for part in parts if _plain(part) in self._host_keys), parts[0])
            if 0 < len(name) <= MAX_NAME_CHARS:
                backed = _plain(name) in self._host_keys or key(name) == key(title_suffix or "")
                return FoundText(state="OBSERVED", value=name, origin=origin, confidence=0.97 if backed else 0.9)
        if title_suffix and len(title_suffix) <= MAX_NAME_CHARS:
            confidence = 0.9 if self.is_named(title_suffix) else 0.65
            return FoundText(state="OBSERVED", value=title_suffix, origin="page", confidence=confidence)
        return name_by_url(self._url)


def name_by_url(url: str | None) -> FoundText | Indeterminate:
    host = host_of(url) if url else None
    if not host:
        return Indeterminate(reason=Unknown.NOT_STATED)
    return FoundText(state="OBSERVED", value=host.removeprefix("www.") or host, origin="url", confidence=0.6)


def _is_headline(name: str, headline: str, *, is_shared: bool) -> bool:
    """Whether a declared site name is really the headline. To match <title> alone, it must be much longer."""
    first, *others = SEPARATOR.split(name)
    longest_name = MAX_NAME_WORDS + (not others) if is_shared else MAX_LONG_NAME_WORDS
    return len(first.split()) > longest_name and headline.startswith(key(first))


def _plain(name: str) -> str:
    first, space, rest = name.lower().partition(" ")
    has_article = space and first in in_any_language("boilerplate", "site_articles")
    return key((rest if has_article else name.lower()).removeprefix("www."))


def _looks_like_host(name: str) -> bool:
    return " " not in name and name.islower()
