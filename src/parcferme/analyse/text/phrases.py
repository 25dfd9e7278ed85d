"""The phrase matcher: word lists that are looked up in a text in one pass."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import compress, count

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.tokens import Tokens, key_of
from parcferme.model.evidence import Span

_PHRASE_GAPS = frozenset({" ", "-", "'", "’", "\xa0", "\u2011", " & "})


class Phrases:
    """Named groups of words and phrases. Where phrases overlap, the longest wins."""

    def __init__(self, groups: Mapping[str, Iterable[str]], spelling: Callable[[str], str] = key_of) -> None:
        """`spelling` writes a phrase as the searched words are written. The default suits `Tokens.folded`."""
        self._groups: dict[tuple[str, ...], list[str]] = {}
        lengths: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        for group, phrases in groups.items():
            for phrase in {tuple(spelling(phrase).split()) for phrase in phrases} - {()}:
                self._groups.setdefault(phrase, []).append(group)
                lengths[phrase[:2]].add(len(phrase))
        # The lengths to try, by first word and then by second. Those under "" apply before any other second word.
        self._lengths: dict[str, dict[str, list[int]]] = {opening[0]: {"": []} for opening in lengths}
        for (first, *second), sizes in lengths.items():
            self._lengths[first]["".join(second)] = sorted(sizes | lengths.get((first,), set()), reverse=True)
        self.first_words = frozenset(self._lengths)
        self._single_words = frozenset(opening[0] for opening in lengths if len(opening) == 1)

    def find(self, tokens: Tokens) -> defaultdict[str, list[Span]]:
        """The spans of each group's phrases, in the order of the text. No phrase crosses punctuation."""
        found: defaultdict[str, list[Span]] = defaultdict(list)
        folded, end = tokens.folded, 0
        for index in self._openings(folded):
            if index >= end and (length := self.length_at(folded, index, tokens.gaps)):
                end = index + length
                for group in self._groups[tuple(folded[index:end])]:
                    found[group].append((tokens.starts[index], tokens.ends[end - 1]))
        return found

    def length_at(self, words: Sequence[str], index: int = 0, gaps: Sequence[str] = ()) -> int:
        """How many words the longest phrase that starts at `index` has, or 0."""
        by_second = self._lengths.get(words[index]) if index < len(words) else None
        if by_second is None:
            return 0
        for length in by_second.get(words[index + 1] if index + 1 < len(words) else "", by_second[""]):
            end = index + length
            if tuple(words[index:end]) in self._groups and _PHRASE_GAPS.issuperset(gaps[index + 1 : end]):
                return length
        return 0

    def starts(self, words: Sequence[str]) -> Sequence[int]:
        """The indexes at which a phrase starts."""
        if self.first_words.isdisjoint(words):
            return ()
        return [index for index in self._openings(words) if self.length_at(words, index)]

    def _openings(self, words: Sequence[str]) -> list[int]:
        """Where a phrase's first two words stand, or its only one. Many phrases open with a word such as "the"."""
        singles, seconds, last = self._single_words, self._lengths, len(words) - 1
        return [
            index
            for index in compress(count(), map(self.first_words.__contains__, words))
            if words[index] in singles or (index < last and words[index + 1] in seconds[words[index]])
        ]


@cache
def phrases_of(language: Language, topic: str) -> Phrases:
    """The lists at the top level of a language's file on `topic`, with their keys as groups."""
    keys = (key for key, value in language.lists(topic).items() if isinstance(value, str))
    return Phrases({key: language.words(topic, key) for key in keys})
