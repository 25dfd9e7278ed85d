"""How names are compared: their keys, the shorter forms that may stand for them, and a user's aliases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from parcferme.formats.typed_toml import package_data
from parcferme.store.queries.words import words_of

PERSON, ORGANISATION, OTHER = "person", "organisation", "other"

_NAME_CHARS = 200
_BETWEEN_INITIALS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")
_LONGEST_UNTYPED_WORDS = 3
"""A longer name of unknown kind is seldom a person's."""
_WORDS_WITH_TWO_SURNAMES = 4


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """The same for all spellings of a name.

    >>> name_key("Sergio PÉREZ"), name_key("the U.N.")
    ('sergio perez', 'un')
    """
    return _BETWEEN_INITIALS.sub("", " ".join(words_of(name))).removeprefix("the ")[:_NAME_CHARS]


def short_forms(name: str, kind: str) -> set[str]:
    """The keys of the names that may stand for this one, other than its initials.

    >>> sorted(short_forms("Ursula von der Leyen", "person"))
    ['der leyen', 'leyen', 'u leyen', 'ursula leyen', 'ursula vd leyen', 'von der leyen']
    """
    words = [key for word in name.split() if (key := " ".join(words_of(word)))]
    forms: Iterable[list[str]] = ()
    if len(words) > 1 and kind == ORGANISATION:
        forms = _of_organisation(words)
    elif len(words) > 1 and (kind == PERSON or (kind == OTHER and len(words) <= _LONGEST_UNTYPED_WORDS)):
        forms = _of_person(words)
    return {name_key(" ".join(form)) for form in forms} - {"", name_key(name)}


def initials(name: str) -> set[str]:
    """
    >>> sorted(initials("Federal Bureau of Investigation"))
    ['fbi', 'fboi']
    """
    words = name_key(name).split()
    spelt = (words, [word for word in words if word not in _listed("small")])
    found = {"".join(word[0] for word in each) for each in spelt if len(each) > 1}
    return {letters for letters in found if letters.isascii() and letters not in words}  # "AP" is not "AP Photo".


def is_acronym(written: str) -> bool:
    """In a script without capitals, any single word may be one."""
    return " " not in written and written == written.upper()


def is_full_name(key: str) -> bool:
    """False for a surname, with or without an initial or a particle, and for an acronym."""
    first, _, rest = key.partition(" ")
    return bool(rest) and len(first) > 1 and first not in _listed("particles")


def _of_person(words: list[str]) -> Iterator[list[str]]:
    if words[-1] in _listed("generations"):  # The name without it is often the father's, so it is no short form.
        yield from (words[-2:], words[-2:-1]) if len(words) > 2 else ()
        return
    first, *middle, last = words
    yield from ([last], [first[0], last], [first, last], [first, *(word[0] for word in middle), last])
    yield from (words[at:] for at in range(1, len(words) - 1) if words[at] in _listed("particles"))
    if len(words) >= _WORDS_WITH_TWO_SURNAMES and len(words[-2]) > 1:
        yield words[-2:]
    if first in _listed("family_first"):
        yield [first]


def _of_organisation(words: list[str]) -> Iterator[list[str]]:
    yield [word.replace("isation", "ization").replace("centre", "center") for word in words]
    while len(words) > 1 and words[-1].replace(" ", "") in _listed("company_forms"):
        yield (words := words[:-1])


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(package_data(__package__, "names")[name].split())


@dataclass(frozen=True)
class Aliases:
    """A user's aliases. No two entities share a name."""

    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each entity's names as written, its own first, by the key of that one."""

    @cached_property
    def owner(self) -> dict[str, str]:
        """The key in `groups` for the key of each name."""
        return {name_key(name): key for key, names in self.groups.items() for name in names}

    @cached_property
    def bearers(self) -> dict[str, list[str]]:
        """For each surname and the like, the keys of the names that have it."""
        found = defaultdict(list)
        for name in (name for names in self.groups.values() for name in names):
            for form in short_forms(name, PERSON):
                found[form].append(name_key(name))
        return dict(found)
