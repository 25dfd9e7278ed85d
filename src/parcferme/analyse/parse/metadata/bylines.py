"""Finding the credits that a reader sees: by their wording, their markup or their place."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from parcferme.analyse.parse.metadata.lines import MAX_LINE_CHARS, Line
from parcferme.analyse.parse.metadata.moments import Locale, dates_in
from parcferme.analyse.parse.metadata.names import (
    byline_words,
    grammar,
    has_other_credit,
    is_affiliation,
    is_agency,
    is_job,
    names_in,
)
from parcferme.analyse.parse.metadata.roles import OtherRoles
from parcferme.analyse.parse.metadata.site import Site
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.vocabulary import MARKUP

MAX_JOB_CHARS = 60
MAX_SIGNED_SENTENCE_WORDS = 6
OTHER_CREDIT_REACH_CHARS = 10
MAX_IMAGES = 100
STORY_SAMPLE_CHARS = 5000

_FIELD_SEPARATOR = re.compile("[|·•]| / ")
_AUTHOR_MARK = re.compile(MARKUP["names"]["author"])
_NOT_THE_NAME_MARK = re.compile(MARKUP["names"]["beside_author"])


def byline_in(lines: list[Line], site: Site, locale: Locale, others: set[str]) -> list[str]:
    """The names in the first line that is a byline by its wording, or else by its markup."""
    others = others | credited_otherwise(lines)
    texts = [line.text for line in lines]
    short = [at for at, text in enumerate(texts) if len(text) <= MAX_LINE_CHARS and text not in others]
    writers_first = sorted(short, key=lambda at: bool(grammar().desk_credit.match(texts[at])))
    worded = ((at, _by_wording(lines[at], texts[at - 1] if at else "", locale)) for at in writers_first)
    marked = ((at, _by_markup(lines[at], locale)) for at in short)
    roles = OtherRoles(lines)
    for at, names in chain(worded, marked):
        if not all(site.is_named(name) or name in roles for name in names):
            return [name for name in (*names, *_co_authors(lines[at], lines[at + 1 :], locale)) if name not in roles]
    return []


def credited_otherwise(lines: list[Line]) -> set[str]:
    """The lines that follow "Reviewed by" and the like."""
    return {
        line.text
        for label, line in pairwise(lines)
        if label.text.lower().endswith((":", *byline_words("credit_links")))
        and has_other_credit(label.text[-MAX_JOB_CHARS:])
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
    introduced = len(previous) <= MAX_JOB_CHARS and rules.lead.fullmatch(previous)
    lead = rules.lead.match(text) or rules.inner_lead.search(text)
    if lead and has_other_credit(text[max(0, lead.start() - OTHER_CREDIT_REACH_CHARS) : lead.start()]):
        return []
    trailed = not text.isascii() and rules.trail.search(text) and not text.endswith("।")
    if not lead and (not (introduced or trailed) or has_other_credit(text)):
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
        if not joined and not rest.startswith(("& ", *(f"{word} " for word in byline_words("main_joiners")))):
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
        if grammar().other_credit.match(piece.text.lower()):
            break
        was_joined, joined = joined, _joins(piece.text)
        if names and not (joined or was_joined or piece.marked(_AUTHOR_MARK, 1)):
            break
        if piece.marked(_AUTHOR_MARK, 3) and not piece.marked(_NOT_THE_NAME_MARK, 1):
            found = names_in(_before_date(piece.text, locale) or _after_date(piece.text, locale), declared=False)
            # "Medically reviewed by" does not start with a name.
            may_be_one_word = piece.marked(_AUTHOR_MARK, 1) and not grammar().role_lead.search(piece.text)
            names += [name for name in found if " " in name or may_be_one_word]
    return names


def _joins(text: str) -> bool:
    word = text.strip(" ,")
    return word in ("", "&") or word in byline_words("joiners")


def _before_date(text: str, locale: Locale) -> str:
    mentions = dates_in(text, locale)
    before = grammar().weekday.sub("", text[: mentions[0].start]) if mentions else text
    return re.split("[|·•]", before)[0]


def _after_date(text: str, locale: Locale) -> str:
    parts = re.split("[|·•]", text)
    return parts[1] if len(parts) == 2 and dates_in(parts[0], locale) else ""


def beside_date(page: Page, lines: list[Line], story: str, locale: Locale) -> list[str]:
    """An unlabelled name near the dateline, if it has a job, an agency or a portrait. Otherwise the agency."""
    short = [line for line in lines if len(line.text) <= MAX_LINE_CHARS]
    at = next((at for at, line in enumerate(short) if line.stamps or dates_in(line.text, locale)), None)
    if at is None:
        return []
    texts = [field for line in short[max(0, at - 2) : at + 3] for field in _fields(line)]
    agencies = [field for field in _fields(short[at]) if is_agency(field)]
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        for name in names_in(text, declared=False)[:1]:
            if name == name.title() and len(name.split()) in (2, 3) and f"{name} " not in story[:STORY_SAMPLE_CHARS]:
                has_job = len(following) <= MAX_JOB_CHARS and (is_job(following) or following in agencies)
                if has_other_credit(following):
                    continue
                if (has_job and not is_affiliation(name)) or _has_portrait(page, name):
                    return [name]
    return agencies


def _fields(line: Line) -> list[str]:
    parts = (part.strip(" ,/") for piece in line.pieces for part in _FIELD_SEPARATOR.split(piece.text))
    return [part for part in parts if part]


def _has_portrait(page: Page, name: str) -> bool:
    labels = (image.attributes.get("alt") or "" for image in page.tree.tags("img")[:MAX_IMAGES])
    return any(name in label and len(label.split()) <= len(name.split()) + 2 for label in labels)


def sign_off(story: str, notes: list[str]) -> list[str]:
    """A credit that ends the story or stands right under it, such as "(Reporting by ...; Editing by ...)"."""
    for text in (story[-MAX_LINE_CHARS:].rpartition("\n")[2], *notes):
        text = text.strip(" ().।")
        credit = grammar().sign_off.match(text) if len(text) < MAX_LINE_CHARS else None
        if credit and (names := names_in(text[credit.end() :], declared=False)):
            return [name for name in names if " " in name]
    return []
