"""Choosing who wrote a story."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings
from parcferme.analyse.parse.metadata.moments import Locale, dates_in
from parcferme.analyse.parse.metadata.names import grammar, names_in
from parcferme.analyse.parse.metadata.opening import Line, Opening
from parcferme.analyse.parse.metadata.site import Site
from parcferme.analyse.parse.metadata.strings import key
from parcferme.analyse.parse.metadata.words import word_lists
from parcferme.analyse.parse.page import Page
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundNames

MAX_AUTHORS = 50
MAX_BYLINE_CHARS = 200

_AUTHOR_MARK = re.compile("author(?!it|iz)|byline|autor|auteur|writer")
_NOT_THE_NAME_MARK = re.compile("job|role|position|designation|desc|date|<time>|location|place|categor|photo-?cred")


def choose_authors(
    page: Page, data: LinkedData, opening: Opening, site: Site, locale: Locale
) -> FoundNames | Indeterminate:
    linked = _people(_linked(data), site)
    tagged = next(filter(None, (_people(_declared(values), site) for values in _metas(page))), [])
    if linked and not _is_login(linked):
        return _found(linked, "json-ld", 0.9, tagged)
    if shown := _shown(opening.near, site, locale):
        return _found(shown, "page", 0.8, linked + tagged)
    if linked:
        return _found(linked, "json-ld", 0.6, tagged)
    if tagged:
        return _found(tagged, "meta", 0.75, [])
    if shown := _shown(opening.marked, site, locale):
        return _found(shown, "page", 0.65, [])
    return Indeterminate(reason=Unknown.NOT_STATED)


def _found(names: list[str], origin: str, confidence: float, others: list[str]) -> FoundNames:
    if others:
        confidence = 0.97 if set(map(key, names)) & set(map(key, others)) else round(confidence - 0.15, 2)
    return FoundNames(state="OBSERVED", value=tuple(names), origin=origin, confidence=confidence)


def _is_login(names: list[str]) -> bool:
    """One word is often an account's name, where the byline has the person's."""
    return all(" " not in name and name.isascii() for name in names)


def _people(names: Iterable[str], site: Site) -> list[str]:
    distinct: dict[str, str] = {}
    for name in islice(names, MAX_AUTHORS):
        if not site.is_named(name):
            distinct.setdefault(key(name), name)
    return list(distinct.values())


def _declared(values: Iterable[str]) -> Iterator[str]:
    return (name for value in values for name in names_in(value, declared=True))


def _linked(data: LinkedData) -> Iterator[str]:
    for node in (data.stories or data.pages)[:2]:
        for author in data.follow(node.get("author") or node.get("creator"))[:MAX_AUTHORS]:
            if isinstance(author, dict) and not author.get("name"):
                yield from _declared([" ".join(strings([author.get("givenName"), author.get("familyName")]))])
            else:
                yield from _declared(data.names(author))


def _metas(page: Page) -> Iterator[list[str]]:
    return (page.metas[name][:MAX_AUTHORS] for name in word_lists("bylines")["author_metas"] if name in page.metas)


def _shown(lines: list[Line], site: Site, locale: Locale) -> list[str]:
    """The names in the first line that is a byline by its wording or its markup."""
    rules = grammar()
    previous = ""
    for line in lines:
        text = line.text
        credited_otherwise = (
            len(previous) < 30 and rules.other_credit.search(previous) and previous.endswith(("by", ":"))
        )
        if len(text) <= MAX_BYLINE_CHARS and not credited_otherwise:
            introduced = bool(rules.lead.fullmatch(previous))
            names = _by_wording(line, locale, introduced=introduced) or _by_markup(line, locale)
            if people := _people(names, site):
                return people
        previous = text
    return []


def _by_wording(line: Line, locale: Locale, *, introduced: bool) -> list[str]:
    rules, text = grammar(), line.text
    lead = rules.lead.match(text) or rules.inner_lead.search(text)
    if not (lead or introduced or (rules.trail.search(text) and not text.endswith("।"))):
        return []
    if line.in_story and text.endswith(".") and len(text.split()) > 8:
        return []  # "By Friday, Corvane had..."
    skip = lead.end() if lead else 0
    names: list[str] = []
    joined = True
    for piece in line.pieces:
        rest, skip = piece.text[skip:], max(0, skip - len(piece.text) - 1)
        if not rest:
            continue
        if _joins(rest):
            joined = True
            continue
        if not joined and not rest.startswith(("and ", "und ", "& ")):
            break
        found = names_in(_before_date(rest if joined else rest.partition(" ")[2], locale), declared=False)
        if not found:
            break
        names += found
        joined = _joins(rest.rpartition(" ")[2])
    return names


def _by_markup(line: Line, locale: Locale) -> list[str]:
    names: list[str] = []
    for piece in line.pieces:
        if grammar().other_credit.match(piece.text):
            break
        if piece.marked(_AUTHOR_MARK, 3) and not piece.marked(_NOT_THE_NAME_MARK, 1):
            found = names_in(_before_date(piece.text, locale), declared=False)
            names += [name for name in found if " " in name or piece.marked(_AUTHOR_MARK, 1)]
        if names and not _joins(piece.text) and not piece.marked(_AUTHOR_MARK, 1):
            break
    return names


def _joins(text: str) -> bool:
    word = text.strip(" ,")
    return word in ("", "&") or word in word_lists("bylines")["joiners"]


def _before_date(text: str, locale: Locale) -> str:
    mentions = dates_in(text, locale)
    return re.split("[|·•]", text[: mentions[0].start] if mentions else text)[0]
