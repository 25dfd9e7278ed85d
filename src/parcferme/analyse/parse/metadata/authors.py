"""Choosing who wrote a story."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from parcferme.analyse.parse.metadata.lines import Line
from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings, types_of
from parcferme.analyse.parse.metadata.moments import Locale, dates_in
from parcferme.analyse.parse.metadata.names import grammar, is_job, names_in
from parcferme.analyse.parse.metadata.opening import Opening
from parcferme.analyse.parse.metadata.site import Site
from parcferme.analyse.parse.metadata.strings import key
from parcferme.analyse.parse.metadata.words import word_lists
from parcferme.analyse.parse.page import Page
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundNames

MAX_AUTHORS = 50
MAX_BYLINE_CHARS = 200
MAX_JOB_CHARS = 60
MAX_SIGNED_SENTENCE_WORDS = 6
OTHER_CREDIT_REACH_CHARS = 10
MAX_IMAGES = 100
STORY_SAMPLE_CHARS = 5000

_AUTHOR_MARK = re.compile("author(?!it|iz)|byline|autor|auteur|writer")
_NOT_THE_NAME_MARK = re.compile(
    r"job[-_]?title|job\b|role|position|designation|desc|date(?!.{0,5}author)|<time>|location|place|categor|photo-?cred"
)


def choose_authors(
    page: Page, data: LinkedData, opening: Opening, site: Site, locale: Locale, text: str
) -> FoundNames | Indeterminate:
    linked = _people(_linked(data), site) or _blogger(data)
    tagged = next(filter(None, (_people(_declared(values), site) for values in _metas(page))), [])
    if set(map(key, linked)) < set(map(key, tagged)) and linked:
        return _found(tagged, "meta", 0.9, linked)
    if linked and not _is_login(linked):
        return _found(linked, "json-ld", 0.9, tagged)
    others = _credited_otherwise(opening.near)
    if shown := _shown(opening.near, site, locale, others):
        return _found(shown, "page", 0.8, linked + tagged)
    if linked:
        return _found(linked, "json-ld", 0.6, tagged)
    if tagged:
        return _found(tagged, "meta", 0.75, [])
    if shown := _shown(opening.marked, site, locale, others) or _shown(opening.signed, site, locale, others):
        return _found(shown, "page", 0.65, [])
    if shown := _people(_beside_date(page, opening.near, text, locale), site):
        return _found(shown, "page", 0.55, [])
    if editors := _people(_editors(opening.near, locale), site):
        return FoundNames(state="INFERRED", value=tuple(editors), origin="rule:only-credit-is-editor", confidence=0.5)
    return _owner(page, data)


def _editors(lines: list[Line], locale: Locale) -> list[str]:
    """Indian newsrooms sign desk stories "Edited by:" and name nobody else."""
    credits = (grammar().desk_credit.match(line.text) and line.text.partition(":")[2] for line in lines)
    return next((names_in(_before_date(text, locale), declared=False) for text in credits if text), [])


def _owner(page: Page, data: LinkedData) -> FoundNames | Indeterminate:
    """A blog or a firm may name itself as the author. On a news site, that only means that the story is unsigned."""
    if data.stories and not data.is_news:
        for origin, names in (("json-ld", _linked(data)), ("meta", _declared(page.metas.get("author", [])[:1]))):
            if name := next(names, None):
                return _found([name], origin, 0.5, [])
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


def _blogger(data: LinkedData) -> list[str]:
    """A personal site bears its author's name. A newsroom's shared account is declared as a person too."""
    if data.is_news:
        return []
    firms = {
        key(name) for node in data.typed("Organization") if "Person" not in types_of(node) for name in data.names(node)
    }
    authors = (author for story in data.stories[:1] for author in data.follow(story.get("author"))[:1])
    people = [author for author in authors if isinstance(author, dict) and "Person" in types_of(author)]
    return [name for name in _declared(data.names(people)) if " " in name and key(name) not in firms]


def _metas(page: Page) -> Iterator[list[str]]:
    return (page.metas[name][:MAX_AUTHORS] for name in word_lists("bylines")["author_metas"] if name in page.metas)


def _shown(lines: list[Line], site: Site, locale: Locale, others: set[str]) -> list[str]:
    """The names in the first line that is a byline by its wording, or else by its markup."""
    others = others | _credited_otherwise(lines)
    texts = [line.text for line in lines]
    short = [at for at, text in enumerate(texts) if len(text) <= MAX_BYLINE_CHARS and text not in others]
    writers_first = sorted(short, key=lambda at: bool(grammar().desk_credit.match(texts[at])))
    worded = ((at, _by_wording(lines[at], texts[at - 1] if at else "", locale)) for at in writers_first)
    marked = ((at, _by_markup(lines[at], locale)) for at in short)
    for at, names in chain(worded, marked):
        if names and _people(names, site):
            return _people([*names, *_co_authors(lines[at], lines[at + 1 :], locale)], site)
    return []


def _credited_otherwise(lines: list[Line]) -> set[str]:
    """The lines that follow "Reviewed by" and the like."""
    return {
        line.text
        for label, line in pairwise(lines)
        if label.text.endswith(("by", "By", ":")) and grammar().other_credit.search(label.text[-MAX_JOB_CHARS:])
    }


def _co_authors(byline: Line, following: list[Line], locale: Locale) -> Iterator[str]:
    """Names on the next lines, marked up just as the first author's is."""
    like = {piece.marks[-1:] for piece in byline.pieces if piece.marked(_AUTHOR_MARK, 1)}
    for line in following:
        if not _joins(line.text):
            if not any(piece.marks[-1:] in like for piece in line.pieces):
                return
            yield from (name for name in _by_markup(line, locale) if " " in name)


def _by_wording(line: Line, previous: str, locale: Locale) -> list[str]:
    rules, text = grammar(), line.text
    introduced = rules.lead.fullmatch(previous)
    lead = rules.lead.match(text) or rules.inner_lead.search(text)
    if lead and rules.other_credit.search(text[max(0, lead.start() - OTHER_CREDIT_REACH_CHARS) : lead.start()]):
        return []
    if not (lead or introduced or (rules.trail.search(text) and not text.endswith("।"))):
        return []
    if text.endswith((".", "।")) and len(text.split()) > MAX_SIGNED_SENTENCE_WORDS and not dates_in(text, locale):
        return []  # "By March, Corvane had..."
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
        is_pen_name = " " not in rest and piece.marked(_AUTHOR_MARK, 1)
        found = names_in(_before_date(rest if joined else rest.partition(" ")[2], locale), declared=is_pen_name)
        if not found:
            break
        names += found
        joined = _joins(rest.rpartition(" ")[2])
    return names


def _by_markup(line: Line, locale: Locale) -> list[str]:
    names: list[str] = []
    if not any(piece.marked(_AUTHOR_MARK, 3) for piece in line.pieces):
        return names
    joined = False
    for piece in line.pieces:
        if grammar().other_credit.match(piece.text):
            break
        was_joined, joined = joined, _joins(piece.text)
        if names and not (joined or was_joined or piece.marked(_AUTHOR_MARK, 1)):
            break
        if piece.marked(_AUTHOR_MARK, 3) and not piece.marked(_NOT_THE_NAME_MARK, 1):
            found = names_in(_before_date(piece.text, locale) or _after_date(piece.text, locale), declared=False)
            names += [name for name in found if " " in name or piece.marked(_AUTHOR_MARK, 1)]
    return names


def _joins(text: str) -> bool:
    word = text.strip(" ,")
    return word in ("", "&") or word in word_lists("bylines")["joiners"]


def _before_date(text: str, locale: Locale) -> str:
    mentions = dates_in(text, locale)
    return re.split("[|·•]", text[: mentions[0].start] if mentions else text)[0]


def _after_date(text: str, locale: Locale) -> str:
    parts = re.split("[|·•]", text)
    return parts[1] if len(parts) == 2 and dates_in(parts[0], locale) else ""


def _beside_date(page: Page, lines: list[Line], story: str, locale: Locale) -> list[str]:
    """A bare name by the dateline, if a job title or a portrait shows it to be a person whom the story is not about."""
    short = [line for line in lines if len(line.text) <= MAX_BYLINE_CHARS]
    at = next((at for at, line in enumerate(short) if line.stamps or dates_in(line.text, locale)), None)
    if at is None:
        return []
    texts = [piece.text for line in short[max(0, at - 2) : at + 3] for piece in line.pieces]
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        for name in names_in(text, declared=False)[:1]:
            if name.istitle() and len(name.split()) in (2, 3) and f"{name} " not in story[:STORY_SAMPLE_CHARS]:
                has_job = len(following) <= MAX_JOB_CHARS and is_job(following)
                if has_job or _has_portrait(page, name):
                    return [name]
    return []


def _has_portrait(page: Page, name: str) -> bool:
    labels = (image.attributes.get("alt") or "" for image in page.tree.tags("img")[:MAX_IMAGES])
    return any(name in label and len(label.split()) <= len(name.split()) + 2 for label in labels)
