"""Merges the mentions of each entity. A short form that fits two entities is given to neither."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from parcferme.analyse.text.language import codes_with, listed, read_lists
from parcferme.analyse.text.names.rules import name_words
from parcferme.analyse.text.tokens import key_of
from parcferme.model.evidence import Entity, EntityKind, Span

Key = tuple[str, ...]

_POSSESSIVE = re.compile(r"['’](?:[sS]|(?<=s.))$")
_FIRST_WORD = re.compile(r"(\S+?)\.?\s+(?=\S)")
_DOTTED = re.compile(r"(?:[A-Z]\.)+[A-Z]\.?")
_NASAL = re.compile("[ङञणनम]्(?=[क-भ])")
"""Hindi writes it as a letter or as a dot: ट्रम्प, ट्रंप."""
_VOWELS = str.maketrans("ीूैॉईऊऐ", "िुेाइउए", "्")
"""Hindi spells a foreign name with long or short vowels: बोलिविया, बोलीविया."""
_ADJECTIVE_ENDING = re.compile(r"(?<=ische|liche|tsche)[mnrs](?= )")
"""German: "der Europäischen Kommission"."""
_CASE_ENDING = re.compile(r"(?<=[а-я]{3})(?:[ая]ми|ого|ому|и?[еиоы][им]|[аиу]?[яю]|и?[аеиуыь])\b")
"""Russian, as folded."""
_MAX_UNTYPED_WORDS = 3
"""A longer name of unknown kind is seldom a person's."""
_MAX_QUALIFIER_WORDS = 2
"""Those that may be left off the front of an organisation's name: "Los Angeles", "US"."""
_MAX_NAME_CHARS = 200
"""A longer mention is a tagging error."""


@dataclass(slots=True, eq=False)
class _Name:
    """Every mention with one spelling, and later those merged into it."""

    key: Key
    written: str
    kinds: defaultdict[EntityKind, int] = field(default_factory=lambda: defaultdict(int))
    spans: list[Span] = field(default_factory=list)

    @property
    def kind(self) -> EntityKind:
        if len(self.kinds) == 1:
            return next(iter(self.kinds))
        told = [kind for kind in self.kinds if kind != "other"]
        return max(told, key=self.kinds.__getitem__) if told else "other"

    def absorb(self, other: "_Name") -> None:
        for kind, count in other.kinds.items():
            self.kinds[kind] += count
        self.spans += other.spans
        other.spans = []


def merge_mentions(text: str, mentions: Iterable[tuple[int, int, EntityKind]]) -> tuple[Entity, ...]:
    """Entities under their fullest names, the most mentioned first.

    >>> text = "Max Verstappen won. Verstappen's lead grew."
    >>> [(e.name, e.mentions) for e in merge_mentions(text, [(0, 14, "person"), (20, 32, "other")])]
    [('Max Verstappen', ((0, 14), (20, 30)))]
    """
    names: dict[Key, _Name] = {}
    uses: defaultdict[tuple[str, EntityKind], list[int]] = defaultdict(list)
    for start, end, kind in sorted(set(mentions)):
        if end - start <= _MAX_NAME_CHARS:
            uses[text[start:end], kind].append(start)
    for (tagged, tagged_kind), starts in uses.items():
        first, last, kind = _trimmed(tagged, tagged_kind)
        written = " ".join(tagged[first:last].split())
        if key := _key(written):
            name = names.get(key) or names.setdefault(key, _Name(key, written))
            if written.count(" ") > name.written.count(" ") or _is_plainer(written, name.written):
                name.written = written
            name.kinds[kind] += len(starts)
            name.spans += [(start + first, start + last) for start in starts]
    _merge_acronyms(text, list(names.values()))
    _merge_variants(names)
    _merge_short_names(text, names)
    entities = [
        Entity(name=name.written, kind=name.kind, mentions=tuple(sorted(set(name.spans))))
        for name in names.values()
        if name.spans
    ]
    return tuple(sorted(entities, key=lambda entity: (-len(entity.mentions), entity.mentions[0])))


def full_names(text: str, entities: Iterable[Entity]) -> dict[str, str]:
    """For each way in which an entity is written, its name. A surname that two people share stands for itself."""
    names: dict[str, str] = {}
    for entity in entities:
        for written in {text[start:end] for start, end in entity.mentions}:
            names[written] = written if written in names else entity.name
    return names


@cache
def _aliases() -> dict[str, str]:
    tables = (read_lists(code, "entities").get("aliases", {}) for code in codes_with("entities"))
    return {key_of(alias): key_of(name) for table in tables for name in table for alias in listed(table[name])}


@cache
def _nicknames() -> dict[str, list[str]]:
    return {name: listed(short) for name, short in read_lists("en", "entities")["nicknames"].items()}


def _key(written: str) -> Key:
    key = key_of(written.replace(".", "") if _DOTTED.fullmatch(written) else written)
    key = _ADJECTIVE_ENDING.sub("", _aliases().get(key, key))
    return tuple((key if key.isascii() else _CASE_ENDING.sub("", _NASAL.sub("\u0902", key)).translate(_VOWELS)).split())


def _is_plainer(written: str, other: str) -> bool:
    """Of two spellings of a name: not in capitals, or more likely the Russian nominative."""
    if _CASE_ENDING.search(other):
        return (len(written), written[-1] not in "аяь") < (len(other), other[-1] not in "аяь")
    return other.isupper() and written.istitle()


def _trimmed(text: str, kind: EntityKind) -> tuple[int, int, EntityKind]:
    """The name alone, without an article, a title or a possessive."""
    start, end = 0, len(text.rstrip())
    if possessive := _POSSESSIVE.search(text, 0, end):
        end = possessive.start()
    while first := _FIRST_WORD.match(text, start, end):
        if kind in ("person", "other") and key_of(first[1]) in name_words("honorific"):
            kind = "person"
        elif first[1] != "the":
            break
        start = first.end()
    rest, _, last = text[start:end].rpartition(" ")
    if rest and kind == "person" and key_of(last) in name_words("respect"):
        end = start + len(rest)
    return start, end, kind


def _merge_acronyms(text: str, names: list[_Name]) -> None:
    spelled_out: defaultdict[str, set[_Name]] = defaultdict(set)
    ending_at: dict[int, _Name] = {}
    for name in names:
        if len(name.key) > 1 and name.kind != "person":
            spelled_out["".join(word[0] for word in name.key)].add(name)
            spelled_out["".join(word[0] for word in name.key if word not in name_words("small"))].add(name)
            ending_at.update((end, name) for _, end in name.spans)
    for name in names:
        if len(name.key) > 1 or name.kind == "person" or name.written != name.written.upper():
            continue
        bracketed = (
            start for start, end in name.spans if text[start - 2 : start] == " (" and text[end : end + 1] == ")"
        )
        defined = {ending_at[start - 2] for start in bracketed if start - 2 in ending_at}
        # "Ann Lee (UK)" defines nothing. Scripts without capitals often abbreviate the English name instead.
        fulls = {
            full
            for full in defined
            if name.kind in ("other", full.kind) and (not name.key[0].isascii() or name.key[0][0] == full.key[0][0])
        }
        if not fulls and name.written.isupper():
            # Two letters match by chance too often to trust without a kind.
            fulls = {full for full in spelled_out[name.key[0]] if len(name.key[0]) > 2 or full.kind != "other"}
        if len(fulls) == 1:
            full = fulls.pop()
            full.absorb(name)
            if full.kind == "other":
                full.kinds["organisation"] += 1


def _merge_variants(names: dict[Key, _Name]) -> None:
    """Merge "Acme" into "Acme Ltd", "Bulls" into "Chicago Bulls", "Al Lee" into "Al F. Lee", if only one fits."""
    longer: defaultdict[Key, list[_Name]] = defaultdict(list)
    for key, name in names.items():
        if name.kind == "person":
            if len(key) > 2 and key[-1] not in name_words("generation"):
                longer[key[0], key[-1]].append(name)
            for nickname in _nicknames().get(key[0], ()) if len(key) > 1 else ():
                longer[nickname, key[-1]].append(name)
        elif len(key) > 1 and key[-1] in name_words("company_form"):
            longer[key[:-1]].append(name)
        elif name.kind == "organisation" and len(key) > 1 and name_words("small").isdisjoint(key[:2]):
            for size in range(1, min(len(key), _MAX_QUALIFIER_WORDS + 1)):
                longer[key[size:]].append(name)
    for key in sorted(longer.keys() & names.keys(), key=lambda key: (len(key), key)):
        (full, *others), short = longer[key], names[key]
        if not others and short.spans and short.kind in ("other", full.kind):
            full.absorb(short)


def _short_forms(key: Key) -> Iterator[Key]:
    """The surname, with or without its particles or an initial, and the given name."""
    name = key[:-1] if key[-1] in name_words("generation") else key
    yield from (name[index:] for index in range(1, len(name)))
    yield name[:1]
    if len(name) > 1 and len(name[0]) > 1:
        yield name[0][0], name[-1]
        yield "m", name[-1]  # The French "M. Macron".


def _merge_short_names(text: str, names: dict[Key, _Name]) -> None:
    bearers: defaultdict[Key, list[_Name]] = defaultdict(list)
    for name in sorted(names.values(), key=lambda name: (-len(name.key), -len(name.key[0]))):
        if not name.spans or not _may_be_person(text, name):
            continue
        if fitting := [bearer for bearer in bearers.get(name.key, ()) if _is_short_for(name, bearer)]:
            _share_out(text, name, fitting)
        elif len(name.key) > 1:
            for form in set(_short_forms(name.key)):
                bearers[form].append(name)


def _may_be_person(text: str, name: _Name) -> bool:
    if name.kind != "other":
        return name.kind == "person"
    takes_article = any(text[max(0, start - 5) : start].lower().endswith(" the ") for start, _ in name.spans)
    has_acronym = len(name.key[0]) > 1 and name.written.split()[0].isupper()
    return len(name.key) <= _MAX_UNTYPED_WORDS and not takes_article and not has_acronym


def _is_short_for(short: _Name, full: _Name) -> bool:
    if "person" in (short.kind, full.kind):
        # A first word that is used alone both earlier and far more often is no given name: "Trump", "Trump Tower".
        return short.key != full.key[:1] or len(short.spans) <= len(full.spans) + 1 or full.spans[0] < short.spans[0]
    # With no kind to go by, trust only the habit of news: the full name first, then the surname.
    return short.key[-1] == full.key[-1] and full.spans[0] < short.spans[0]


def _share_out(text: str, short: _Name, bearers: list[_Name]) -> None:
    """Give each use of a short name to the only bearer named so far, or the only one named in its paragraph."""
    if len(bearers) == 1:
        bearers[0].absorb(short)
        bearers[0].kinds["person"] += 1
        return
    named = sorted((start, index) for index, bearer in enumerate(bearers) for start, _ in bearer.spans)
    # For each full mention, where somebody else was last named before it.
    rival: list[int | None] = [None]
    for (before, previous), (_, current) in pairwise(named):
        rival.append(rival[-1] if previous == current else before)
    unclaimed, paragraph, scanned = [], 0, 0
    for span in sorted(short.spans):
        paragraph, scanned = max(paragraph, text.rfind("\n", scanned, span[0])), span[0]
        last = bisect_right(named, span) - 1
        other = rival[last]
        if last >= 0 and (other is None or other < paragraph <= named[last][0]):
            bearers[named[last][1]].spans.append(span)
        else:
            unclaimed.append(span)
    short.spans = unclaimed
    if any(bearer.kind == "person" for bearer in bearers):
        short.kinds["person"] += 1
