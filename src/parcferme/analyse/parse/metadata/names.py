"""Telling the names in a byline from the words around them."""

import re
from functools import cache
from typing import NamedTuple

from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.metadata.words import word_lists

MAX_NAME_WORDS = 5
MAX_NAME_CHARS = 50

_ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）|(?<!\S)\S*(?:@|://|www\.)\S*")
_NOT_IN_A_NAME = re.compile(r"[\d{}<>\[\]=_#$%?!:©\"…]|\.(?:com|org|net)\b")
_FIRST_CJK = "\u3000"
_FROM_A_PLACE = " से "
_INITIAL = re.compile(r"\w\.")
_GIVEN_NAME = re.compile(r"\S+(?: \w\.)*")
_EDGES = " ,;:|/·•–—-*"


class Grammar(NamedTuple):
    lead: re.Pattern[str]
    """Opens a byline."""
    inner_lead: re.Pattern[str]
    """Introduces a name after a date or a separator."""
    prefix: re.Pattern[str]
    trail: re.Pattern[str]
    joiner: re.Pattern[str]
    ending: re.Pattern[str]
    other_credit: re.Pattern[str]
    desk_credit: re.Pattern[str]
    role: re.Pattern[str]
    """A word for a role other than writing."""
    role_lead: re.Pattern[str]
    role_credit: re.Pattern[str]
    """Such a role with its names, in a text with a line for each piece and a blank line after each `Line`."""
    joint_credit: re.Pattern[str]
    sign_off: re.Pattern[str]
    weekday: re.Pattern[str]
    """What is left of a date, at the end of the text before it."""
    agencies: frozenset[str]
    particles: frozenset[str]
    jobs: frozenset[str]
    affiliations: frozenset[str]
    institutions: frozenset[str]
    not_names: frozenset[str]
    not_whole_names: frozenset[str]


@cache
def grammar() -> Grammar:
    lists = word_lists("bylines")

    def any_of(name: str) -> str:
        return f"(?:{'|'.join(map(re.escape, sorted(lists[name], key=len, reverse=True)))})"

    role = rf"(?<!\w)(?!editorial)(?:{'|'.join(lists['other_roles'].split())})[^\s:：/|()]{{0,12}}"
    link = rf"(?:\s{any_of('role_links')}(?:\s?:|\s|$)|\s?[:：ः])\s*"
    joiner = rf"(?:&|{any_of('joiners')})"
    joint = rf"{any_of('writing_roles')}(?: {joiner} | ?/ ?){role}{link}"
    lead = rf"(?:{joint}|{any_of('leads')}(?: ?:|\s|$|(?=[\u0900-\u0dff]))|{any_of('labels')} ?(?:[:：ः/]|- ))\s*"
    names = rf"(?:(?!\b(?:by\s|{any_of('labels')} ?:))[^\n|·•;])+"
    name = rf"(?<!\S)(?:(?!{joiner}\s)[^\s,;|]+ ){{0,2}}[^\s,;|]+\s"
    # "(Editor)" after a name is the writer's job.
    trailing = rf"{name}(?:{any_of('role_trails')}|\((?!editor|redakt){role}\))"
    phrases = "|".join(phrase for phrase in lists["leads"] if " " in phrase)
    return Grammar(
        lead=re.compile(lead, re.I),
        inner_lead=re.compile(
            rf"(?:\d[.,]?|[|·•/–—-]|(?<![a-z])[ap]m|\buhr|\bago) {lead}|\b(?:{phrases})(?: ?:)? ", re.I
        ),
        prefix=re.compile(rf"^(?:(?!(?-i:Di|Von) \w+$){lead}|{any_of('labels')}[\s,]+)+", re.I),
        # Within a sentence these words are no credit, so a Hindi word may not follow them.
        trail=re.compile(rf"\s{any_of('trails')}(?=$|[,|]|\s(?![\u0900-\u0963])|\s{any_of('endings')})"),
        joiner=re.compile(rf"\s*(?:[,;&/、，|·•]|\s(?!y \S+$)(?:{any_of('joiners')}|And|AND|UND)\s)\s*"),
        ending=re.compile(rf"\s(?:[–—-]\s|{any_of('endings')}(?=[\s:]|$))", re.I),
        other_credit=re.compile(any_of("other_credits"), re.I),
        desk_credit=re.compile(f"{any_of('desk_credits')} ?:", re.I),
        role=re.compile(rf"{role}|{any_of('role_trails')}", re.I),
        role_lead=re.compile(f"{role}{link}", re.I),
        role_credit=re.compile(rf"{role}{link}{names}(?:\n+(?:,|{joiner})\n+{names})*|{trailing}", re.I),
        joint_credit=re.compile(joint, re.I),
        sign_off=re.compile(rf"{any_of('sign_offs')} ?[:ः-]? ?", re.I),
        weekday=re.compile(rf"(?:^|\s){any_of('weekdays')}[., ]*$", re.I),
        agencies=frozenset(lists["agencies"]),
        particles=frozenset(lists["particles"].split()),
        jobs=frozenset(lists["jobs"].split()),
        affiliations=frozenset(lists["affiliations"].split()),
        institutions=frozenset(lists["institutions"].split()),
        not_names=frozenset(lists["not_names"].split() + lists["jobs"].split()),
        not_whole_names=frozenset(lists["not_whole_names"]),
    )


def names_in(byline: str, *, declared: bool) -> list[str]:
    """A declared author may be any name, such as an agency's; a shown one must look like a person's."""
    rules = grammar()
    text = " ".join(_ASIDE.sub("", rules.prefix.sub("", clean(byline).strip(_EDGES))).split())
    text, *trailed = rules.trail.split(text)
    if trailed:
        text = text.rpartition(_FROM_A_PLACE)[2]
    uncut, text = text, rules.ending.split(text)[0]
    if declared and text.lower() in rules.institutions:
        return [uncut]
    if text.lower() in rules.not_whole_names:
        return []
    parts = [part.strip(_EDGES) for part in rules.joiner.split(text)]
    if all(map(is_agency, parts)):
        return parts
    if declared and len(parts) == 2 and text == ", ".join(parts) and _is_surname_first(*parts):
        return [f"{parts[1]} {parts[0]}"]
    names: list[str] = []
    for part in filter(None, parts):
        if names and is_job(part):
            break  # What follows a job is an employer.
        if _is_name(part, declared=declared) and not (names and f", {part}" in text and _is_tacked_on(part)):
            names.append(part.removesuffix(".") if len(part.rpartition(" ")[2]) > len("Jnr.") else part)
    return names


def _is_surname_first(surname: str, given: str) -> bool:
    *particles, last = surname.split() or [""]
    if not (last.istitle() and given.istitle() and _GIVEN_NAME.fullmatch(given)):
        return False
    are_names = _is_name(surname, declared=True) and _is_name(given, declared=True)
    return are_names and grammar().particles.issuperset(particles)


def _is_tacked_on(part: str) -> bool:
    """A place, an outlet or a credential. Names in the scripts of East Asia are one word."""
    return (" " not in part and part[0] < _FIRST_CJK) or is_affiliation(part)


def _is_name(text: str, *, declared: bool) -> bool:
    words = text.split()
    if not 1 < len(text) <= MAX_NAME_CHARS or len(words) > MAX_NAME_WORDS or _NOT_IN_A_NAME.search(text):
        return False
    if (
        _has_any(text, grammar().not_names)
        or text.lower() in grammar().not_whole_names
        or _INITIAL.fullmatch(text)
        or grammar().role_lead.match(text)
        or not any(map(str.isalpha, text))
        or (len(words) > 1 and words[-1] in grammar().particles)  # A label, such as "Artikel von".
    ):
        return False
    return declared or not any(
        word[0].islower() and word not in grammar().particles and "'" not in word for word in words
    )


def is_agency(text: str) -> bool:
    return text.lower() in grammar().agencies


def is_affiliation(text: str) -> bool:
    return _has_any(text, grammar().affiliations)


def is_job(text: str) -> bool:
    return _has_any(text, grammar().jobs)


def _has_any(text: str, listed: frozenset[str]) -> bool:
    return any(word.rstrip(".,") in listed for word in text.lower().split())
