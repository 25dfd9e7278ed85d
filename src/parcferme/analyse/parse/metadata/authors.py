"""Choosing who wrote a story."""

from collections.abc import Iterable, Iterator

from parcferme.analyse.parse.metadata.bylines import beside_date, byline_in, credited_otherwise, sign_off
from parcferme.analyse.parse.metadata.lines import Line
from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings, types_of
from parcferme.analyse.parse.metadata.moments import Locale
from parcferme.analyse.parse.metadata.names import is_affiliation, names_in
from parcferme.analyse.parse.metadata.opening import Opening
from parcferme.analyse.parse.metadata.roles import OtherRoles
from parcferme.analyse.parse.metadata.site import Site
from parcferme.analyse.parse.metadata.strings import key
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundNames

MAX_AUTHORS = 200
"""A longer list names a whole staff or a consortium, and leaves the field undecided."""


def choose_authors(
    page: Page, data: LinkedData, opening: Opening, site: Site, locale: Locale, text: str
) -> FoundNames | Indeterminate:
    in_data = _credits(data)
    in_metas = [page.metas[name] for name in MARKUP["metas"]["author"] if name in page.metas]
    if any(len(credits) > MAX_AUTHORS for credits in (in_data, *in_metas)):
        return Indeterminate(reason=Unknown.AMBIGUOUS)
    named = _people(_declared(in_data), site)
    named_in_metas = [people for values in in_metas if (people := _people(_declared(values), site))]
    lines = opening.naming([name for people in (named, *named_in_metas) for name in people if " " in name])
    roles = OtherRoles(lines)

    def writers(names: Iterable[str]) -> list[str]:
        # Sites declare whoever they credit as the author, even if the page shows that person as the editor.
        return [name for name in _people(names, site) if name not in roles]

    linked = [name for name in named if name not in roles] or [name for name in _blogger(data) if name not in roles]
    tagged = next(filter(None, map(writers, named_in_metas)), [])
    if set(map(key, linked)) < set(map(key, tagged)) and linked:
        return _found(tagged, "meta", 0.9, linked)
    if linked and not _is_login(linked):
        if team := writers(_with_co_authors(linked, lines, site, locale)):
            return _found(team, "page", 0.9, linked)
        return _found(linked, "json-ld", 0.9, tagged)
    others = credited_otherwise(lines)
    if shown := _people(byline_in(lines, site, locale, others), site):
        return _found(shown, "page", 0.8, linked + tagged)
    if linked:
        return _found(linked, "json-ld", 0.6, tagged)
    if tagged:
        return _found(tagged, "meta", 0.75, [])
    further = byline_in(opening.marked, site, locale, others) or byline_in(opening.signed, site, locale, others)
    if shown := writers(
        further or _microdata(page) or sign_off(text, [*opening.notes, *(line.text for line in opening.closing)])
    ):
        return _found(shown, "page", 0.65, [])
    if shown := writers(beside_date(page, opening.near, text, locale)):
        return _found(shown, "page", 0.55, [])
    return _owner(page, data, in_data, roles)


def _with_co_authors(linked: list[str], near: list[Line], site: Site, locale: Locale) -> list[str]:
    """The byline's people, if they are the declared authors and more. Some templates declare only the first."""
    lines = [line for line in near if linked[0].lower() in line.text.lower() and len(line.text) > len(linked[0])]
    shown = _people(byline_in(lines, site, locale, set()), site) if lines else []
    people = [name for name in shown if " " in name and (name.istitle() or name.isupper()) and not is_affiliation(name)]
    return people if set(map(key, linked)) < set(map(key, people)) else []


def _owner(page: Page, data: LinkedData, in_data: list[str], roles: OtherRoles) -> FoundNames | Indeterminate:
    """A blog or a firm may name itself as the author. On a news site, that only means that the story is unsigned."""
    if data.stories and not data.is_news:
        for origin, credits in (("json-ld", in_data), ("meta", page.metas.get("author", [])[:1])):
            if (name := next(_declared(credits), None)) and name not in roles:
                return _found([name], origin, 0.5, [])
    return Indeterminate(reason=Unknown.NOT_STATED)


def _found(names: list[str], origin: str, confidence: float, others: list[str]) -> FoundNames:
    if others:
        confidence = 0.97 if set(map(key, names)) & set(map(key, others)) else round(confidence - 0.15, 2)
    return FoundNames(state="OBSERVED", value=tuple(names), origin=origin, confidence=confidence)


def _is_login(names: list[str]) -> bool:
    """Whether the names look like account names. The byline is then more likely to name the person."""
    return all(" " not in name and name.isascii() for name in names)


def _people(names: Iterable[str], site: Site) -> list[str]:
    distinct: dict[str, str] = {}
    for name in names:
        if not site.is_named(name) or site.is_owned_by(name):
            distinct.setdefault(key(name), name)
    return list(distinct.values())


def _declared(values: Iterable[str]) -> Iterator[str]:
    return (name for value in values for name in names_in(value, declared=True))


def _credits(data: LinkedData) -> list[str]:
    """The authors of the first story that names any. Later stories are reviews, teasers or duplicates."""
    for node in (data.stories or data.pages)[:2]:
        if credits := [name for author in data.authors(node) for name in data.names(author) or _name_by_parts(author)]:
            return credits
    return []


def _name_by_parts(author: object) -> list[str]:
    parts = strings([author.get("givenName"), author.get("familyName")]) if isinstance(author, dict) else []
    return [" ".join(parts)] if parts else []


def _microdata(page: Page) -> list[str]:
    """The author in microdata, if there is only one. Several would belong to comments or other stories."""
    if "name" not in page.metas:
        return []
    nodes = page.tree.css('[itemtype$="Article"] [itemprop~="author"] > meta[itemprop~="name"]')
    return names_in(nodes[0].attributes.get("content") or "", declared=True) if len(nodes) == 1 else []


def _blogger(data: LinkedData) -> list[str]:
    """The person declared as author, even if the site has the same name. Not on news sites, which share accounts."""
    if data.is_news:
        return []
    firms = {
        key(name) for node in data.typed("Organization") if "Person" not in types_of(node) for name in data.names(node)
    }
    authors = (author for story in data.stories[:1] for author in data.authors(story)[:1])
    people = [author for author in authors if isinstance(author, dict) and "Person" in types_of(author)]
    return [name for name in _declared(data.names(people)) if " " in name and key(name) not in firms]
