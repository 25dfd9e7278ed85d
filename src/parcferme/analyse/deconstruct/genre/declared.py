"""The types that a page gives itself, in its markup, sections, address or title."""

import re
from collections.abc import Iterator
from functools import cache

from parcferme.analyse.deconstruct.domain.address import Address
from parcferme.analyse.deconstruct.domain.taxonomy import section_key
from parcferme.analyse.parse.parsed import Declared, Parsed
from parcferme.analyse.text.language import COMMON, listed, read_lists
from parcferme.analyse.text.tokens import key_of
from parcferme.model.evidence import ArticleType
from parcferme.model.record import FoundType

_TITLE_PARTS = re.compile(r"[:|\[\]()]| [-–—] ")
_HEADLINE_CHARS = 120
# Before the text is read. A declaration was right on 48 of 55 labelled pages; the other two are set by judgement.
_DECLARED = 0.85
_TITLE_WORDING = _SATIRE = 0.7
# Sites file these more exact types under opinion, so a page that names both has the more exact one.
_GIVES_WAY_TO = {"opinion": {"analysis", "review", "interview"}}


def declares_news(parsed: Parsed) -> bool:
    """Whether the markup says `NewsArticle`. This is only a hint, as sites put it on columns and reviews too."""
    return any(term.text.endswith("NewsArticle") for term in parsed.metadata.declared.types)


def satire(parsed: Parsed, address: Address) -> FoundType | None:
    """Satire is filed as opinion. A keyword or a title does not count, as a report on satire has them too."""
    declared, lists = parsed.metadata.declared, _satire_lists()
    names = [term.text.rpartition("/")[2] for term in (*declared.types, *declared.sections)]
    names += [*address.sections, address.site, parsed.metadata.site_name.value or ""]
    # A host name has no spaces: "dailysatire.example".
    is_satire_site = address.site in lists["sites"] or any(mark in address.site for mark in lists["in_hosts"])
    if is_satire_site or _mentions_satire(" ".join(names)):
        return FoundType(state="INFERRED", value="opinion", origin="rule:satire", confidence=_SATIRE)
    return None


def may_be_satire(parsed: Parsed) -> bool:
    """Whether the site's description speaks of satire. The page's own counts if the story does not speak of it."""
    if _mentions_satire(parsed.metadata.declared.site_description or ""):
        return True
    story = (parsed.metadata.title.value or "", parsed.text)
    return _mentions_satire(parsed.metadata.declared.description or "") and not any(map(_mentions_satire, story))


def _mentions_satire(text: str) -> bool:
    words = f" {key_of(text)}"
    return any(f" {mark}" in words for mark in _satire_lists()["marks"])


@cache
def _satire_lists() -> dict[str, set[str]]:
    lists = {name: set(listed(entries)) for name, entries in read_lists(COMMON, "type_names")["satire"].items()}
    return lists | {"marks": set(map(key_of, lists["marks"]))}


def types_in_headline(parsed: Parsed) -> set[ArticleType]:
    """The types whose name begins a word of the title, or of the first line if there is no title."""
    headline = f" {key_of(parsed.metadata.title.value or parsed.text[:_HEADLINE_CHARS])}"
    return {kind for name, kind in _names("headline_words").items() if f" {name}" in headline}


def declared_types(declared: Declared, title: str, address: Address) -> dict[ArticleType, FoundType]:
    """The types that the page gives itself, each with its surest declaration. More than one is a conflict."""
    found: dict[ArticleType, FoundType] = {}
    for each in sorted(_declarations(declared, title, address), key=lambda each: -each.confidence):
        found.setdefault(each.value, each)
    if "promotion" in found:
        return {"promotion": found["promotion"]}
    # Some sites mark every page as reportage, so any other declaration outranks it.
    found = {kind: each for kind, each in found.items() if kind != "report"} or found
    return {kind: each for kind, each in found.items() if not found.keys() & _GIVES_WAY_TO.get(kind, set())}


def _declarations(declared: Declared, title: str, address: Address) -> Iterator[FoundType]:
    """Each type that the page's markup, sections, address or title names."""
    for term in declared.types:
        name = term.text.rpartition("/")[2]
        yield from _observed(_names("schema").get(section_key(name)) or _section_type(name), term.origin)
    for term in declared.sections:
        yield from _observed(_section_type(term.text), term.origin)
    for folder in address.sections:
        yield from _observed(_section_type(folder), "url")
    parts = [key for part in _TITLE_PARTS.split(title) if (key := key_of(part))]
    for kicker in (parts[0], parts[-1]) if len(parts) > 1 else ():
        yield from _from_title(_names("kickers").get(kicker))
    for kind, openings in _lists("title_starts", "{} ").items():
        if parts and parts[0].startswith(openings):
            yield from _from_title(kind)
    for kind, endings in _lists("title_ends", " {}").items():
        if any(f" {part}".endswith(endings) for part in parts):
            yield from _from_title(kind)


def _section_type(name: str) -> ArticleType | None:
    key = section_key(name)
    return _names("sections").get(key) or (None if key == "live" else _names("kickers").get(key))


@cache
def _lists(table: str, form: str = "{}") -> dict[ArticleType, tuple[str, ...]]:
    lists = read_lists(COMMON, "type_names")[table]
    return {kind: tuple(map(form.format, listed(entries))) for kind, entries in lists.items()}


@cache
def _names(table: str) -> dict[str, ArticleType]:
    return {section_key(name): kind for kind, names in _lists(table).items() for name in names}


def _observed(value: ArticleType | None, origin: str) -> Iterator[FoundType]:
    if value:
        yield FoundType(state="OBSERVED", value=value, origin=origin, confidence=_DECLARED)


def _from_title(value: ArticleType | None) -> Iterator[FoundType]:
    if value:
        yield FoundType(state="INFERRED", value=value, origin="rule:title-wording", confidence=_TITLE_WORDING)
