"""Spots names by capital letters, titles and telling words. It says where a name stands, not who it is."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from parcferme.analyse.deconstruct.labels.words import (
    Words,
    key_of,
    language_of,
    lexicon,
    reads_as,
    word_lists,
    words_of,
)
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import EntityKind, Indeterminate, Unknown

_NAMES = Path(__file__).parent / "data" / "names.toml"
# German is absent: it gives every noun a capital.
_BY_CAPITALS = frozenset({"en", "fr", "es"})
_KINDS: tuple[EntityKind, ...] = ("event", "organisation", "place")
_OPENS_SENTENCE = re.compile(r"""[.!?:\n“"‘«¿•|]""")
_MAX_NAME_WORDS = 8
_MAX_PERSON_WORDS = 3


class Mention(NamedTuple):
    start: int
    end: int
    kind: EntityKind
    """`other` if this mention alone does not tell."""


@cache
def name_words(group: str) -> frozenset[str]:
    """One of the lists that names are built from, in all languages, folded."""
    return frozenset(key_of(word) for table in word_lists(_NAMES).values() for word in table.get(group, ()))


def spot_names(parsed: Parsed) -> tuple[Mention, ...] | Indeterminate:
    """Names in the order of the text, without overlaps."""
    language = language_of(parsed)
    if language is None:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    if language != "hi" and language not in _BY_CAPITALS:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    if language != "hi" and (parsed.text.islower() or parsed.text.isupper()):
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    if not reads_as(words_of(parsed.text), language):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    return _spot(parsed.text, language)


@lru_cache(maxsize=1)
def _spot(text: str, language: str) -> tuple[Mention, ...]:
    words = words_of(text)
    found = [*_capitalised(words), *(_devanagari(words) if language == "hi" else ())]
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return tuple(kept)


def _runs(words: Words) -> Iterator[tuple[int, int]]:
    """Stretches of capitalised words, with the small words that belong in a name."""
    written, folded, gaps = words.written, words.folded, words.gaps
    particles, heads = name_words("particle"), name_words("takes_of")
    end = 0
    for first in [index for index, word in enumerate(written) if word[0].isupper()]:
        if first < end:
            continue
        end = first + 1
        while end < len(written):
            gap, last = gaps[end], written[end - 1]
            joined = gap in (" ", "-", "\xa0", " & ", "&") or (len(last) == 1 and gap in (".", ". ", "'", "’"))
            if gap == ". " and len(written[end]) > 1 and folded[end] in name_words("common"):
                break
            if joined and written[end][0].isupper():
                end += 1
                continue
            link = folded[end] in particles or (folded[end] in ("of", "for") and folded[end - 1] in heads)
            after = end + 2 if folded[end + 1 : end + 2] in (["the"], ["la"], ["der"]) else end + 1
            if not (gap == " " and link and after < len(written) and written[after][0].isupper()):
                break
            if gaps[after] not in (" ", "-"):
                break
            end = after + 1
        yield first, end


def _capitalised(words: Words) -> Iterator[Mention]:
    written, folded, gaps = words.written, words.folded, words.gaps
    titles, common, dates = name_words("title"), name_words("common"), name_words("not_a_name")
    runs, seen = list(_runs(words)), set(written)
    opening = {first for first, _ in runs if first == 0 or _OPENS_SENTENCE.search(gaps[first])}
    inside = {written[index] for first, end in runs for index in range(first, end) if index not in opening}
    for first, end in runs:
        if end - first == 1 and folded[first] in common and not written[first].isupper():
            continue
        while first < end and (folded[first] in common or folded[first] in dates) and written[first] != "US":
            if written[first] == "WHO" or (len(written[first]) == 1 and gaps[first + 1].startswith(".")):
                break
            first += 1
        if first in opening and first < end and written[first] not in inside:
            is_ordinary = written[first].lower() in seen and not written[first].isupper()
            if (is_ordinary or end - first == 1) and _listed_kind(folded[first:end]) == "other":
                first += 1
        while first < end and (folded[end - 1] in dates or written[end - 1] == "I" or written[first].islower()):
            first, end = (first + 1, end) if written[first].islower() else (first, end - 1)
        if (
            not 0 < end - first <= _MAX_NAME_WORDS
            or folded[end - 1] in titles
            or len(written[end - 1]) == end - first == 1
        ):
            continue
        if end - first == 1 and folded[first] in name_words("not_alone"):
            continue
        is_own_line = "\n" in gaps[first] and gaps[end].startswith("\n")
        if is_own_line and end - first > _MAX_PERSON_WORDS:
            continue  # A heading in title case.
        kind = _listed_kind(folded[first:end])
        title = max((index for index in range(max(first - 1, 0), end) if folded[index] in titles), default=None)
        if kind == "other" and title is not None and gaps[title + 1] in (" ", ". "):
            first, kind = title + 1, "person"
        yield Mention(words.starts[first], words.ends[end - 1], _kind_in_context(words, first, end, kind))


def _listed_kind(name: list[str]) -> EntityKind:
    head = name[name.index("of") - 1] if "of" in name else name[-1]
    if whole := _kinds("").get(" ".join(name)):
        return whole
    return (_kinds("_ends").get(head) or _kinds("_starts").get(name[0], "other")) if len(name) > 1 else "other"


@cache
def _kinds(suffix: str) -> dict[str, EntityKind]:
    return {word: kind for kind in _KINDS for word in name_words(kind + suffix)}


def _kind_in_context(words: Words, first: int, end: int, kind: EntityKind) -> EntityKind:
    if kind != "other" or words.written[end - 1].isupper():
        return kind
    before, after = words.folded[first - 1] if first else "", words.folded[end] if end < len(words) else ""
    if end - first > 1 and words.folded[first] in name_words("given"):
        return "person"
    speaks = after in name_words("speaks") or (before in name_words("speaks") and "," in words.gaps[first - 1])
    if 1 < end - first <= _MAX_PERSON_WORDS and before != "the" and (speaks or after == "who"):
        return "person"
    return "place" if before in name_words("before_place") and after != "s" and end - first == 1 else "other"


def _devanagari(words: Words) -> Iterator[Mention]:
    """Without capitals, a name is known by a list, a title before it, or the word that ends it."""
    for kind, spans in lexicon(_NAMES, "hi").find(words).items():
        for known in _KINDS:
            yield from (Mention(start, end, known) for start, end in spans if kind == known)
    folded, gaps = words.folded, words.gaps
    titles, surnames, given = name_words("title"), name_words("surname"), name_words("given")
    stop = name_words("common") | name_words("not_a_name") | titles
    ends = _kinds("_ends")

    def is_free(index: int) -> bool:
        return 0 <= index < len(folded) and folded[index] not in stop and "\u0904" <= folded[index][:1] <= "\u0939"

    people: list[tuple[int, int]] = []
    for index, word in enumerate(folded):
        follows = gaps[index] == " " and is_free(index - 1)
        if word in surnames:
            is_middle = follows and index > 1 and gaps[index - 1] == " " and folded[index - 2] in given
            people.append((index - follows - is_middle, index))
        elif word in given and is_free(index) and is_free(index + 1) and gaps[index + 1] == " ":
            people.append((index, index + 1))
        elif word in ends and follows and is_free(index):
            first = index - 2 if gaps[index - 1] == " " and is_free(index - 2) else index - 1
            yield Mention(words.starts[first], words.ends[index], ends[word])
        elif word == "ने" and follows and is_free(index - 2) and gaps[index - 1] == " " and not is_free(index - 3):
            is_listed = _listed_kind([folded[index - 1]]) != "other" or folded[index - 1] in ends
            is_listed |= folded[index - 1].endswith("ों")  # A plural is not a surname.
            people += [] if is_listed else [(index - 2, index - 1)]
    yield from (Mention(words.starts[first], words.ends[last], "person") for first, last in people)
    last_names = {folded[last] for _, last in people}
    yield from (
        Mention(words.starts[i], words.ends[i], "person") for i, word in enumerate(folded) if word in last_names
    )
