"""A text as words with offsets, and word lists that are looked up in it in one pass."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, compress, count
from pathlib import Path

from parcferme.model.evidence import Indeterminate, Span, Unknown

# `\w` leaves out combining marks, and so would cut Indic words at every vowel sign. The dandas stay outside.
# Naming the ASCII letters, which `\w` holds too, lets the engine find them in a table.
_WORD = re.compile(r"([a-zA-Z\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u200c\u200d]++)")
_OPTIONAL_MARKS = re.compile(r"[\u0300-\u036f\u093c\u200c\u200d]")
_PHRASE_GAPS = frozenset({" ", "-", "'", "’", "\xa0", "\u2011", " & "})
_FUNCTION_WORDS = Path(__file__).parent / "data" / "function_words.toml"
_MIN_FUNCTION_SHARE = 0.06
"""By judgement: well under the share of these words in prose, and over that of a stray quotation."""
_SAMPLE_WORDS = 400

MIN_WORDS = 40
"""Words below which no rule reads a text: about a teaser's two sentences. Set by judgement."""
MAX_EVIDENCE = 5
"""Spans kept for one finding: enough to check it at a glance."""


def fold(text: str) -> str:
    """Drop the differences that writers are free in: case, Latin accents, the nukta, the kind of nasal dot."""
    if text.isascii():
        return text.lower()
    return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text.casefold())).replace("\u0901", "\u0902")


def key_of(name: str) -> str:
    """One spelling for `Formula-1`, `formula_1` and `Formula 1`."""
    if name.isascii() and name.isalpha():
        return name.lower()
    return " ".join(_WORD.findall(fold(name).replace("_", " ")))


def listed(entries: str) -> list[str]:
    """The entries of a word list, which data files separate by commas or line ends."""
    return [entry for part in re.split(r"[,\n]", entries) if (entry := part.strip())]


@dataclass(frozen=True, slots=True, eq=False)
class Words:
    written: list[str]
    folded: list[str]
    gaps: list[str]
    """What stands before each word, and lastly what ends the text."""
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.written)


def split_words(text: str) -> Words:
    parts = _WORD.split(text)
    offsets = list(accumulate(map(len, parts)))
    written = parts[1::2]
    folded = fold(" ".join(written)).split(" ") if written else []
    return Words(written, folded, parts[::2], offsets[:-1:2], offsets[1::2])


words_of = lru_cache(maxsize=1)(split_words)
"""For the article's text, which several rules read in turn."""


class Lexicon:
    """Named groups of words and phrases. Where phrases overlap, the longest wins."""

    def __init__(self, groups: Mapping[str, Iterable[str]]) -> None:
        self._groups: dict[tuple[str, ...], list[str]] = {}
        lengths: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        for group, phrases in groups.items():
            for phrase in {tuple(key_of(phrase).split()) for phrase in phrases} - {()}:
                self._groups.setdefault(phrase, []).append(group)
                lengths[phrase[:2]].add(len(phrase))
        # By first word, then by second. Under "" is what to try before any other word.
        self._lengths: dict[str, dict[str, list[int]]] = {opening[0]: {"": []} for opening in lengths}
        for (first, *second), sizes in lengths.items():
            self._lengths[first]["".join(second)] = sorted(sizes | lengths.get((first,), set()), reverse=True)

    def find(self, words: Words) -> defaultdict[str, list[Span]]:
        """The spans of each group's phrases, in the order of the text."""
        found: defaultdict[str, list[Span]] = defaultdict(list)
        folded, lengths, resume = words.folded, self._lengths, 0
        following = [*folded[1:], ""]
        for index in compress(count(), map(lengths.__contains__, folded)):
            by_second = lengths[folded[index]]
            for length in by_second.get(following[index], by_second[""]) if index >= resume else ():
                end = index + length
                groups = self._groups.get(tuple(folded[index:end]))
                if groups and end <= len(folded) and _PHRASE_GAPS.issuperset(words.gaps[index + 1 : end]):
                    for group in groups:
                        found[group].append((words.starts[index], words.ends[end - 1]))
                    resume = end
                    break
        return found


@cache
def word_lists(file: Path) -> dict[str, dict[str, list[str]]]:
    """A data file's tables, each holding named word lists."""
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    return {name: {group: listed(entries) for group, entries in table.items()} for name, table in tables.items()}


@cache
def lexicon(file: Path, table: str) -> Lexicon:
    return Lexicon(word_lists(file)[table])


def reads_as(words: Words, language: str) -> bool:
    """False for a text that is not in the language it is tagged with, or not in its usual script."""
    sample = words.folded[:_SAMPLE_WORDS]
    common = _function_words(language)
    return len(sample) < MIN_WORDS or sum(map(common.__contains__, sample)) >= len(sample) * _MIN_FUNCTION_SHARE


@cache
def _function_words(language: str) -> frozenset[str]:
    return frozenset(map(fold, word_lists(_FUNCTION_WORDS)["languages"][language]))


def find_cues(
    text: str, language: str | None, file: Path, *, min_words: int = MIN_WORDS
) -> defaultdict[str, list[Span]] | Indeterminate:
    """Look up a file's lists for the article's language, or say why their absence would mean nothing."""
    words = words_of(text)
    if language is not None and language not in word_lists(file):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    if len(words) < min_words:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if language is None:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    if not reads_as(words, language):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    return lexicon(file, language).find(words)


def as_evidence(*groups: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(sorted({span for group in groups for span in group})[:MAX_EVIDENCE])
