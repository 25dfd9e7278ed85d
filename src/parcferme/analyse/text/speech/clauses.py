"""Reads who said what from the word order of one sentence."""

import re
from dataclasses import dataclass

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.tokens import WORD, fold_case

QUOTED = "\ue000"
"""Stands for each character of a quotation, so that the words within are not read as the writer's."""
MAX_TAG_WORDS = 10
"""The most that may follow "he said" at the end of a sentence without being what he said."""
MAX_SPEAKER_WORDS = 14

_TOKEN = re.compile(rf"{QUOTED}+|{WORD.pattern}|[,:;–—]|(?<=[ \u0900-\u0963])--?(?= )")
_PAUSES = frozenset((",", ":", ";", "–", "—", "-", "--", QUOTED))


@dataclass(frozen=True, slots=True)
class Clause:
    speaker: tuple[int, int] | None
    """A span within the sentence."""
    has_content: bool
    """False if nothing was said, or quotations hold all of it."""
    spoken: bool
    """False for a view or a description: "believes", "criticised"."""
    uttered: bool = False
    """It describes an act of speech, if its subject is somebody who can speak."""


def read_clause(sentence: str, lexicon: Lexicon) -> Clause | None:
    """The main attribution of a sentence whose quotations have been overwritten with QUOTED."""
    tokens = list(_TOKEN.finditer(sentence))
    words = [QUOTED if token[0] == QUOTED else token for token in _TOKEN.findall(fold_case(sentence))]
    if len(words) != len(tokens):  # folding changed the cuts, as it does for a Turkish dotted capital
        words = [QUOTED if token[0][0] == QUOTED else fold_case(token[0]) for token in tokens]
    reader = _Reader(words, tokens, lexicon)
    found = reader.read()
    if found is None:
        return None

    def span(part: range) -> tuple[int, int] | None:
        indexes = [index for index in part if words[index] == QUOTED or words[index] not in _PAUSES]
        return (tokens[indexes[0]].start(), tokens[indexes[-1]].end()) if indexes else None

    speaker, content, spoken = found
    return Clause(span(speaker), span(content) is not None, spoken, reader.uttered)


_NOTHING = range(0)
_Parts = tuple[range, range]
"""The tokens of the speaker and of the content."""


class _Reader:
    def __init__(self, words: list[str], tokens: list[re.Match[str]], lexicon: Lexicon) -> None:
        self.words = words
        self.tokens = tokens
        self.lexicon = lexicon
        self.uttered = False
        self.pauses = [index for index, word in enumerate(words) if word in _PAUSES]

    def read(self) -> tuple[range, range, bool] | None:
        words, lexicon = self.words, self.lexicon
        around = self._around_last_verb if lexicon.verb_last else self._around_verb
        for cue in lexicon.speech.starts(words):
            if self._is_active_verb(cue):
                return *around(cue, cue + lexicon.speech.length_at(words, cue)), True
        for cue in lexicon.source_before.starts(words):
            return *self._around_source(cue, cue + lexicon.source_before.length_at(words, cue)), True
        for cue in lexicon.source_after.starts(words):
            end = cue - lexicon.verb_last  # A postposition stands between the source and the cue.
            return range(self._pause_before(cue) + 1, end), range(cue + 1, len(words)), True
        for cue in lexicon.reporting.starts(words):
            if self._is_active_verb(cue):
                cites_document = words[cue] in lexicon.findings and not lexicon.documents.isdisjoint(words[:cue])
                is_deed = words[cue] in lexicon.deeds and lexicon.complementisers.isdisjoint(words[cue + 1 : cue + 4])
                self.uttered = cites_document or (words[cue] in lexicon.utterances and not is_deed)
                return *around(cue, cue + 1), False
        return self._unlisted_verb() if lexicon.inverts else None

    def _unlisted_verb(self) -> tuple[range, range, bool] | None:
        """A word between a quotation and a name is a verb of speech, whichever it is."""
        words = self.words
        for pause in self.pauses:
            verb = pause + 2
            if words[pause:verb] == [QUOTED, ","] and verb + 1 < len(words):
                unlisted = self.tokens[verb][0].islower() and words[verb] not in self.lexicon.function_words
                if unlisted and self.tokens[verb + 1][0][0].isupper():
                    return self._speaker_after(verb + 1), _NOTHING, True
        return None

    def _is_active_verb(self, cue: int) -> bool:
        lexicon = self.lexicon
        if cue == 0 or self.tokens[cue][0][0].isupper():
            return False
        previous = self.words[cue - 1]
        if previous in lexicon.negations or previous in lexicon.not_speakers:
            return False
        if lexicon.verb_last:  # A passive names nobody.
            return not "".join(self.words[cue + 1 : cue + 2]).startswith(lexicon.passive_stems)
        if previous in lexicon.auxiliaries:
            return previous not in lexicon.passives or self.words[cue].endswith(lexicon.participle_endings)
        return previous not in lexicon.determiners and previous not in lexicon.prepositions

    def _pause_before(self, index: int) -> int:
        return max((pause for pause in self.pauses if pause < index), default=-1)

    def _pause_after(self, index: int) -> int:
        return next((pause for pause in self.pauses if pause >= index), len(self.words))

    def _around_source(self, cue: int, after: int) -> _Parts:
        end = self._pause_after(after)
        if cue > 2 and (end == len(self.words) or self.words[cue - 1] in _PAUSES):
            return range(after, end), range(cue)
        return range(after, end), range(end if end < len(self.words) else after, len(self.words))

    def _around_last_verb(self, cue: int, after: int) -> _Parts:
        words, lexicon = self.words, self.lexicon
        agents = [
            index for index in range(cue) if words[index] in lexicon.agent or words[index] in lexicon.agent_pronouns
        ]
        end = agents[-1] if agents else cue
        if words[end] not in lexicon.agent and agents:
            speaker = range(end, end + 1)
        else:
            end -= not agents and words[cue - 1] in lexicon.prepositions
            speaker = range(self._pause_before(end) + 1, end)
        while after < len(words) and (words[after] in lexicon.auxiliaries or words[after] in lexicon.complementisers):
            after += 1
        introduced = after < len(words) and (words[after - 1] in lexicon.complementisers or words[after] in _PAUSES)
        return speaker, range(after, len(words)) if introduced else _NOTHING

    def _around_verb(self, cue: int, after: int) -> _Parts:
        words, lexicon = self.words, self.lexicon
        verb, rest = cue, range(after + (words[cue] in lexicon.addressing), len(words))
        while verb and (words[verb - 1] in lexicon.auxiliaries or self._is_adverb(verb - 1)):
            verb -= 1
        if lexicon.participle_endings and words[cue].endswith(lexicon.participle_endings) and verb == cue:
            return self._opening_subject(verb), rest
        if verb and words[verb - 1] in lexicon.conjunctions:
            return self._opening_subject(verb), rest
        if self._is_inverted(verb, after):
            speaker = self._speaker_after(after)
            if verb and words[verb - 1] in _PAUSES:
                return speaker, _NOTHING if words[verb - 1] == QUOTED else range(verb)
            return speaker, range(self._pause_after(after), len(words))
        speaker = self._speaker_before(verb)
        if speaker.start and words[speaker.start - 1] in _PAUSES and self._ends_in_tag(speaker.start, after):
            return speaker, _NOTHING if words[speaker.start - 1] == QUOTED else range(speaker.start)
        return speaker, rest

    def _is_adverb(self, index: int) -> bool:
        word = self.words[index]
        by_ending = word.endswith(self.lexicon.adverb_endings) and self.tokens[index][0].islower()
        return by_ending or word in self.lexicon.adverbs

    def _is_inverted(self, verb: int, after: int) -> bool:
        words, lexicon = self.words, self.lexicon
        if after == len(words) or words[after] in _PAUSES or words[after] in lexicon.complementisers:
            return False
        if verb == 0 or (QUOTED in words[max(0, verb - 2) : verb] and words[verb - 1] in _PAUSES):
            return True
        if words[verb - 1] in _PAUSES:
            # "Smith, the mayor, said ..." has a pair of commas.
            return words[:verb].count(",") < 2 or (lexicon.inverts and self._pause_after(after) == len(words))
        first = words[self._pause_before(verb) + 1]
        return lexicon.verb_second and (
            first in lexicon.prepositions or first in lexicon.adverbs or words[after] in lexicon.he | lexicon.she
        )

    def _speaker_after(self, start: int) -> range:
        while start < len(self.words) and (self.words[start] in self.lexicon.adverbs):
            start += 1
        end = self._pause_after(start)
        if self.words[end : end + 1] == [","] and self._is_bare_name(end + 1):
            end = self._pause_after(end + 1)
        return range(start, min(end, start + MAX_SPEAKER_WORDS))

    def _is_bare_name(self, start: int) -> bool:
        part = self.tokens[start : self._pause_after(start)]
        return 2 <= len(part) <= 3 and all(token[0][0].isupper() for token in part)

    def _speaker_before(self, verb: int) -> range:
        words, lexicon = self.words, self.lexicon
        if verb > 1 and words[verb - 1] in lexicon.relatives:
            end = verb - 1 - (words[verb - 2] == ",")
            start = end
            while start and self.tokens[start - 1][0][0].isupper():
                start -= 1
            described = start and words[start - 1] in lexicon.genitives
            return range(verb - 1, verb) if described or start == end else range(start, end)
        if verb and words[verb - 1] == ",":
            return self._opening_subject(verb)
        if verb and words[verb - 1] in lexicon.pronouns:
            return range(verb - 1, verb)
        start = self._pause_before(verb) + 1
        for index in range(verb - 2, start - 1, -1):
            joins_names = index > start and words[index] in lexicon.joiners and self.tokens[index - 1][0][0].isupper()
            if not joins_names and (words[index] in lexicon.conjunctions or words[index] in lexicon.complementisers):
                return range(index + 1, verb)
        return range(start, verb)

    def _opening_subject(self, verb: int) -> range:
        """The first part of the last main clause that is not an opening phrase such as "On Monday,"."""
        words, lexicon = self.words, self.lexicon
        starts = [0, *(pause + 1 for pause in self.pauses if pause + 2 < verb)]
        fresh = [
            start for start in starts if start and (words[start] in lexicon.conjunctions or words[start - 1] != ",")
        ]
        for start in starts[starts.index(fresh[-1]) if fresh else 0 :]:
            start += words[start] in lexicon.conjunctions
            word = words[start]
            if word in _PAUSES or word in lexicon.prepositions or word in lexicon.adverbs or word in lexicon.days:
                continue
            if word in lexicon.cue_words or (len(word) > 6 and word.endswith(lexicon.participle_endings)):
                continue
            end = next((index for index in range(start + 1, verb) if self._is_lower_case_verb(index)), verb)
            end -= end > start + 1 and self._is_adverb(end - 1)
            return range(start, min(end, start + MAX_SPEAKER_WORDS))
        return _NOTHING

    def _is_lower_case_verb(self, index: int) -> bool:
        return self.tokens[index][0].islower() and self.lexicon.has_verb([self.words[index]])

    def _ends_in_tag(self, speaker: int, after: int) -> bool:
        """Whether what was said stands before the speaker, as in "It rained, he said on Monday"."""
        words, lexicon = self.words, self.lexicon
        tag = words[after : self._pause_after(after)]
        if not lexicon.complementisers.isdisjoint(tag[:3]):
            return False
        if words[speaker - 1] == QUOTED:
            return True
        if QUOTED in words[after:] or ":" in words[after:] or speaker < 4:
            return False
        adjunct = not tag or tag[0] in lexicon.prepositions or tag[0] in lexicon.days or tag[0] in lexicon.adverbs
        return (
            (adjunct or words[after - 1] in lexicon.addressing)
            and len(tag) <= MAX_TAG_WORDS
            and not lexicon.has_verb(tag)
        )
