"""Separates the names in a byline from the words around them."""

import re
from functools import cache, cached_property

from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.vocabulary import any_of
from parcferme.analyse.text.language import in_any_language

MAX_NAME_WORDS = 5
MAX_NAME_CHARS = 50

_ASIDE = re.compile(r"\([^()]*\)|(?<=\w )\[[^\[\]]*\]|（[^（）]*）|(?<!\S)\S*(?:@|://|www\.)\S*")
_NOT_IN_A_NAME = re.compile(r"[\d{}<>\[\]=_#$%?!:©\"…]|\.(?:com|org|net)\b")
_FIRST_CJK = "\u3000"
_INITIAL = re.compile(r"\w\.")
_GIVEN_NAME = re.compile(r"\S+(?: \w\.)*")
_EDGES = " ,;:|/·•–—-*"


class Grammar:
    """The patterns of bylines. lang/en/bylines.toml explains the lists that they are built from.

    The large ones are compiled when first used, and most pages need few of them.
    """

    def __init__(self) -> None:
        self._role = role = rf"(?<!\w)(?!{_any('not_roles')}){_any('other_roles')}[^\s:：/|()]{{0,12}}"
        self._link = link = rf"(?:\s{_any('role_links')}(?:\s?:|\s|$)|\s?[:：ः])\s*"
        self._joiner, self._label = joiner, label = rf"(?:&|{_any('joiners')})", _any("labels")
        self._joint = joint = rf"{_any('writing_roles')}(?: {joiner} | ?/ ?){role}{link}"
        self._lead = rf"(?:{joint}|{_any('leads')}(?: ?:|\s|$|(?=[\u0900-\u0dff]))|{label} ?(?:[:：ः/／＝]|- ))\s*"
        capitalised = any_of(form for word in byline_words("main_joiners") for form in (word.title(), word.upper()))
        between = rf"\s(?!{_any('surname_joiners')} \S+$)(?:{_any('joiners')}|{capitalised})\s"

        self.prefix = re.compile(rf"^(?:(?!(?-i:{_any('surname_leads')}) \w+$){self._lead}|{label}[\s,]+)+", re.I)
        # If more Devanagari follows, the word is part of a sentence and not a credit.
        self.trail = re.compile(rf"\s{_any('trails')}(?=$|[,|]|\s(?![\u0900-\u0963])|\s{_any('endings')})")
        self.joiner = re.compile(rf"\s*(?:[,;&/、，|·•]|{between})\s*")
        self.ending = re.compile(rf"\s(?:[–—-]\s|{_any('endings')}(?=[\s:]|$))", re.I)
        self.desk_credit = re.compile(f"{_any('desk_credits')} ?:", re.I)
        self.role_lead = re.compile(f"{role}{link}", re.I)
        # These two search lower-case text, which is much faster than ignoring case.
        self.other_credit = re.compile(_any("other_credits"))
        self.role_word = re.compile(rf"{_any('other_roles')}[^\s:：/|()]{{0,12}}(?:{link}|\))|{_any('role_trails')}")

    @cached_property
    def lead(self) -> re.Pattern[str]:
        return re.compile(self._lead, re.I)

    @cached_property
    def inner_lead(self) -> re.Pattern[str]:
        """A lead that comes after a date or a separator."""
        long_lead = any_of(phrase for phrase in byline_words("leads") if " " in phrase)
        time_end = rf"(?<![a-z]){any_of(in_any_language('dates', 'time_endings'))}"
        return re.compile(rf"(?:\d[.,]?|[|·•/–—-]|{time_end}) {self._lead}|\b{long_lead}(?: ?:)? ", re.I)

    @cached_property
    def role(self) -> re.Pattern[str]:
        return re.compile(rf"{self._role}|{_any('role_trails')}", re.I)

    @cached_property
    def role_credit(self) -> re.Pattern[str]:
        """A role with its names, in a text that has a line for each `Piece` and a blank line after each `Line`."""
        role, joiner = self._role, self._joiner
        names = rf"(?:(?!\b(?:{_any('credit_links')}\s|{self._label} ?:))[^\n|·•;])+"
        name = rf"(?<!\S)(?:(?!{joiner}\s)[^\s,;|]+ ){{0,2}}[^\s,;|]+\s"
        trailing = rf"{name}(?:{_any('role_trails')}|\((?!{_any('bracketed_jobs')}){role}\))"
        return re.compile(rf"{role}{self._link}{names}(?:\n+(?:,|{joiner})\n+{names})*|{trailing}", re.I)

    @cached_property
    def joint_credit(self) -> re.Pattern[str]:
        return re.compile(self._joint, re.I)

    @cached_property
    def sign_off(self) -> re.Pattern[str]:
        return re.compile(rf"{_any('sign_offs')} ?[:ः-]? ?", re.I)

    @cached_property
    def weekday(self) -> re.Pattern[str]:
        return re.compile(rf"(?:^|\s){any_of(in_any_language('dates', 'weekdays'))}[., ]*$", re.I)


grammar = cache(Grammar)


@cache
def byline_words(name: str) -> frozenset[str]:
    return frozenset(in_any_language("bylines", name))


@cache
def _any(name: str) -> str:
    return any_of(in_any_language("bylines", name))


def names_in(byline: str, *, declared: bool) -> list[str]:
    """A declared author may be any name, such as an agency's; a shown one must look like a person's."""
    rules = grammar()
    text = " ".join(_ASIDE.sub("", rules.prefix.sub("", clean(byline).strip(_EDGES))).split())
    text, *trailed = rules.trail.split(text)
    if trailed:
        text = re.split(f" {_any('place_marks')} ", text)[-1]
    uncut, text = text, rules.ending.split(text)[0]
    if text.lower() in byline_words("institutions") and (declared or _is_name(uncut, declared=True)):
        return [uncut]
    if text.lower() in byline_words("not_whole_names"):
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
    return are_names and byline_words("particles").issuperset(particles)


def _is_tacked_on(part: str) -> bool:
    """Whether a part after a comma is a place, outlet or credential. One East Asian word may be a name."""
    return (" " not in part and part[0] < _FIRST_CJK) or is_affiliation(part)


def _is_name(text: str, *, declared: bool) -> bool:
    words = text.split()
    if not 1 < len(text) <= MAX_NAME_CHARS or len(words) > MAX_NAME_WORDS or _NOT_IN_A_NAME.search(text):
        return False
    if (
        _has_any(text, "not_names")
        or is_job(text)
        or text.lower() in byline_words("not_whole_names")
        or _INITIAL.fullmatch(text)
        or grammar().role_lead.match(text)
        or not any(map(str.isalpha, text))
        or (len(words) > 1 and words[-1] in byline_words("particles"))  # A label, such as "Artikel von".
    ):
        return False
    return declared or not any(
        word[0].islower() and word not in byline_words("particles") and "'" not in word for word in words
    )


def has_other_credit(text: str) -> bool:
    return bool(grammar().other_credit.search(text.lower()))


def has_role_word(text: str) -> bool:
    """Whether the text may credit a role other than writing. This is far quicker than `Grammar.role_credit`."""
    return bool(grammar().role_word.search(text.lower().replace("i\u0307", "i")))


def is_agency(text: str) -> bool:
    return text.lower() in byline_words("agencies")


def is_affiliation(text: str) -> bool:
    return _has_any(text, "affiliations")


def is_job(text: str) -> bool:
    return _has_any(text, "jobs")


def _has_any(text: str, name: str) -> bool:
    return not byline_words(name).isdisjoint(word.rstrip(".,") for word in text.lower().split())
