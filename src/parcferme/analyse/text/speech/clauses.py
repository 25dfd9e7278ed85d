"""Reads who said what from the word order of one sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import Literal, NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.speech.descriptions import can_be_cited
from parcferme.analyse.text.speech.names import MAX_NAME_WORDS
from parcferme.analyse.text.tokens import WORD, fold_case

QUOTED = "\ue000"
"""Stands for each character of a quotation, so that the words within are not read as the writer's."""
MAX_TAG_WORDS = 10
"""The most that may follow "he said" at the end of a sentence without being what he said."""
MAX_SPEAKER_WORDS = 14

_TOKEN = re.compile(rf"({WORD.pattern}|{QUOTED}+|[,:;–—]|(?<=[ \u0900-\u0963])--?(?= ))")
_MARKS = frozenset((",", ":", ";", "–", "—", "-", "--"))
PAUSES = _MARKS | {QUOTED}


ClauseKind = Literal["speech", "source", "utterance", "view", "tag", "signature"]
SURE_KINDS = ("speech", "tag", "signature")
"""With a quotation, these leave no doubt that somebody speaks."""


class Clause(NamedTuple):
    speaker: tuple[int, int] | None
    cue: int
    """Where the verb of speech, or the "according to", starts."""
    kind: ClauseKind
    """The list that has the cue. A tag's verb is in none."""
    has_content: bool
    """False if nothing was said, or quotations hold all of it."""
    signs: tuple[str, ...] = ()
    """What else shows whether it reports speech, as features for the model."""
    reports_a_clause: bool = False
    """The sentence's own subject passes on a whole statement: "Ruiz agreed that it was late"."""
    words: Sequence[str] = ()
    """The sentence's words, pauses and quotations, folded."""
    starts: Sequence[int] = ()
    """Where each of them starts, counted from the sentence's start."""

    def moved(self, by: int) -> "Clause":
        speaker = (self.speaker[0] + by, self.speaker[1] + by) if self.speaker else None
        return self._replace(speaker=speaker, cue=self.cue + by)


def _split(sentence: str) -> tuple[list[str], list[str], list[int]]:
    """Its words, pauses and quotations: folded, as written, and the start and end of each in turn."""
    parts = _TOKEN.split(sentence)
    written = parts[1::2]
    if QUOTED in sentence:
        written = [QUOTED if token[0] == QUOTED else token for token in written]
    words = fold_case(" ".join(written)).split(" ") if written else []
    return words, written, list(accumulate(map(len, parts)))


def read_clause(sentence: str, lexicon: Lexicon, *, quoted: bool) -> Clause | None:
    """The main attribution of a sentence whose quotations have been overwritten with QUOTED.

    `quoted` says whether one of them holds somebody's words, and not a title.
    """
    words, written, offsets = _split(sentence)
    reader = _Reader(words, written, lexicon)
    found = reader.read()
    if found is None:
        return None

    def span(part: range) -> tuple[int, int] | None:
        inner = [at for at in part if words[at] not in _MARKS]
        return (offsets[2 * inner[0]], offsets[2 * inner[-1] + 1]) if inner else None

    speaker, content, cue, kind = found
    signs = () if quoted and kind in SURE_KINDS else tuple(reader.signs(speaker, content, cue))
    return Clause(
        span(speaker),
        offsets[2 * cue],
        kind,
        not _MARKS.issuperset(words[content.start : max(content.stop, 0)]),
        signs,
        reader.reports_a_clause(speaker, cue, kind),
        words,
        offsets[:-1:2],
    )


_NOTHING = range(0)
_Parts = tuple[range, range]
"""The tokens of the speaker and of the content."""


class _Reader:
    def __init__(self, words: list[str], written: list[str], lexicon: Lexicon) -> None:
        self.words = words
        self.written = written
        self.lexicon = lexicon
        self.pauses = [index for index, word in enumerate(words) if word in PAUSES]

    def read(self) -> tuple[range, range, int, ClauseKind] | None:
        words, lexicon = self.words, self.lexicon
        around = self._around_last_verb if lexicon.verb_last else self._around_verb
        cues = [cue for cue in lexicon.speech.starts(words) if self._is_active_verb(cue) and not self._is_deed(cue)]
        tag = self._tag()
        if tag and not any(cue <= tag[1] + 1 for cue in cues):
            return tag[0], _NOTHING, tag[1], "tag"
        if len(cues) > 1 and QUOTED not in words:  # In "A warned that B, C said", it is C who speaks.
            speaker, content = around(cues[-1], cues[-1] + lexicon.speech.length_at(words, cues[-1]))
            if content and content.start == 0:
                return speaker, content, cues[-1], "speech"
        if cues:
            return *around(cues[0], cues[0] + lexicon.speech.length_at(words, cues[0])), cues[0], "speech"
        for cue in lexicon.source_before.starts(words):
            return *self._around_source(cue, cue + lexicon.source_before.length_at(words, cue)), cue, "source"
        for cue in lexicon.source_after.starts(words):
            end = cue - lexicon.verb_last  # A postposition stands between the source and the cue.
            return range(self._pause_before(cue) + 1, end), range(cue + 1, len(words)), cue, "source"
        for cue in lexicon.reporting.starts(words):
            if self._is_active_verb(cue) and not self._is_deed(cue):
                kind: ClauseKind = "utterance" if words[cue] in lexicon.utterances else "view"
                return *around(cue, cue + lexicon.reporting.length_at(words, cue)), cue, kind
        return None

    def signs(self, speaker: range, content: range, cue: int) -> Iterator[str]:
        words, lexicon = self.words, self.lexicon
        rest = words[cue + 1 : self._pause_after(cue + 1)]
        subject = [words[index] for index in speaker]
        yield f"cue={words[cue]}"
        yield f"next={rest[0] if rest and rest[0] in lexicon.function_words else bool(rest)}"
        yield f"content={'none' if not content else 'before' if content.start < cue else 'after'}"
        has_that, has_verb = not lexicon.complementisers.isdisjoint(rest[:6]), lexicon.has_verb(rest)
        yield f"that={has_that} verb={has_verb}"
        yield f"cue={words[cue]} clause={has_verb or has_that}"
        yield f"verb ahead={lexicon.has_verb(words[: speaker.start])} opens={speaker.start < 2}"
        if speaker.start and words[speaker.start - 1] in lexicon.conjunctions:
            yield f"after={words[speaker.start - 1]}"
        if not subject:
            yield "no subject"
        elif subject[0] in lexicon.personal or subject[0] in lexicon.collective:
            yield "writer"
        elif subject[0] in lexicon.pronouns or subject[0] in lexicon.relatives:
            yield f"subject={subject[0]}"
        elif not lexicon.documents.isdisjoint(subject):
            yield f"document finds={words[cue] in lexicon.findings}"
        else:
            yield f"subject can speak={any(can_be_cited(word, lexicon) for word in subject)}"
            yield f"subject has capital={self.written[speaker[-1]][0].isupper()}"
        if words[cue].endswith(lexicon.participle_endings):
            yield "participle"
        if cue and words[cue - 1] in lexicon.auxiliaries:
            yield "auxiliary"

    def reports_a_clause(self, speaker: range, cue: int, kind: ClauseKind) -> bool:
        words, lexicon = self.words, self.lexicon
        if not speaker or speaker.start or words[0] in lexicon.personal or words[0] in lexicon.collective:
            return False
        if kind == "view" and (words[cue] not in lexicon.findings or lexicon.documents.isdisjoint(words[:cue])):
            return False
        rest = words[cue + 1 : cue + 5]
        follows_subject = cue == speaker.stop and not lexicon.auxiliaries.isdisjoint(rest[1:])
        return not lexicon.complementisers.isdisjoint(rest[:1]) or follows_subject

    def _tag(self) -> tuple[range, int] | None:
        """The speaker and the verb that follow a quotation and a comma. Any verb there is one of speech."""
        words, lexicon = self.words, self.lexicon
        for comma in self.pauses:
            first, end = comma + 1, self._pause_after(comma + 1)
            if not comma or words[comma] != "," or first == end:
                continue
            if words[first] in lexicon.tag_words and self._opens_a_subject(first + 1):
                return self._speaker_after(first + 1), first
            follows_quotation = words[comma - 1] == QUOTED and words[first] not in lexicon.source_before.first_words
            if follows_quotation and not lexicon.verb_last and (tag := self._tag_within(first, end)):
                return tag
        return None

    def _tag_within(self, first: int, end: int) -> tuple[range, int] | None:
        words, lexicon = self.words, self.lexicon
        opens_sentence = first == 2  # Elsewhere the quotation may be a title.
        if lexicon.inverts:
            while first + 1 < end and not lexicon.verb_second and words[first] in lexicon.before_verbs:
                first += 1
            is_tag = opens_sentence or (first + 1 < end and self.written[first + 1][0].isupper())
            return (self._speaker_after(first + 1), first) if is_tag and self._may_be_verb(first) else None
        if opens_sentence and self._may_be_verb(first) and self._opens_a_subject(first + 1):
            return self._speaker_after(first + 1), first
        if not opens_sentence or not lexicon.speech.first_words.isdisjoint(words[first:end]):
            return None
        return next(((range(first, at), at) for at in range(first + 1, end) if self._is_tag_verb(at)), None)

    def _opens_a_subject(self, index: int) -> bool:
        if index == len(self.words):
            return False
        word = self.words[index]
        return self.written[index][0].isupper() or word in self.lexicon.determiners or word in self.lexicon.pronouns

    def _may_be_verb(self, index: int) -> bool:
        word = self.words[index]
        return (
            self.written[index].islower()
            and word not in self.lexicon.function_words
            and not can_be_cited(word, self.lexicon)
        )

    def _is_tag_verb(self, index: int) -> bool:
        after_subject = self.written[index - 1][0].isupper() or self.words[index - 1] in self.lexicon.pronouns
        return self._may_be_verb(index) and (after_subject or self._is_lower_case_verb(index))

    def _is_deed(self, cue: int) -> bool:
        """Whether a verb such as "claimed" or "added" has a mere thing for its object: "claimed pole"."""
        words, lexicon = self.words, self.lexicon
        if words[cue] not in lexicon.deeds or QUOTED in words:
            return False
        rest = words[cue + 1 : self._pause_after(cue + 1)]
        if not rest or rest[0] in lexicon.pronouns or not lexicon.complementisers.isdisjoint(rest[:4]):
            return False
        if words[cue - 1] in PAUSES and not words[cue].endswith(lexicon.participle_endings) and lexicon.inverts:
            return False
        clause = list(takewhile(lambda word: word not in lexicon.clause_openers, rest))
        return not any(
            lexicon.has_verb([word]) and before not in lexicon.determiners for before, word in pairwise(clause)
        )

    def _is_active_verb(self, cue: int) -> bool:
        lexicon = self.lexicon
        if cue == 0:  # Where the subject may be left out, the verb may open the sentence.
            return lexicon.omits_subjects
        if self.written[cue][0].isupper() or lexicon.passive_phrases.length_at(self.words, cue):
            return False
        if self.words[cue + 1 : cue + 2] and self.words[cue + 1] in lexicon.passive_agents:
            return False
        previous = self.words[cue - 1]
        if previous in lexicon.negations or previous in lexicon.not_speakers:
            return False
        if previous.endswith("'s") and previous[:-2] not in lexicon.pronouns:  # "Epstein's alleged crimes"
            return False
        if lexicon.verb_last:  # A passive names nobody.
            return not "".join(self.words[cue + 1 : cue + 2]).startswith(lexicon.passive_stems)
        if cue > 1 and self.words[cue - 2] in lexicon.passives and self._is_adverb(cue - 1):  # "was also told"
            previous = self.words[cue - 2]
        if previous in lexicon.auxiliaries:
            return previous not in lexicon.passives or self.words[cue].endswith(lexicon.participle_endings)
        return previous not in lexicon.determiners and previous not in lexicon.prepositions

    def _pause_before(self, index: int) -> int:
        return self.pauses[at - 1] if (at := bisect_left(self.pauses, index)) else -1

    def _pause_after(self, index: int) -> int:
        return self.pauses[at] if (at := bisect_left(self.pauses, index)) < len(self.pauses) else len(self.words)

    def _around_source(self, cue: int, after: int) -> _Parts:
        end = self._pause_after(after)
        if cue > 2 and (end == len(self.words) or self.words[cue - 1] in PAUSES):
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
        introduced = after < len(words) and (words[after - 1] in lexicon.complementisers or words[after] in PAUSES)
        return speaker, range(after, len(words)) if introduced else _NOTHING

    def _around_verb(self, cue: int, after: int) -> _Parts:
        words, lexicon = self.words, self.lexicon
        verb, rest = cue, range(after + (words[cue] in lexicon.addressing), len(words))
        while verb and (
            words[verb - 1] in lexicon.auxiliaries or words[verb - 1] in lexicon.clitics or self._is_adverb(verb - 1)
        ):
            verb -= 1
        if lexicon.participle_endings and words[cue].endswith(lexicon.participle_endings) and verb == cue:
            return self._opening_subject(verb), rest
        if verb and words[verb - 1] in lexicon.conjunctions:
            return self._opening_subject(verb), rest
        if lexicon.omits_subjects and (verb == 0 or words[verb - 1] in PAUSES) and self._has_no_subject(after):
            opening = self._opening_subject(verb) if words[:verb].count(",") > 1 and words[0] != QUOTED else _NOTHING
            return opening, rest if rest else range(verb)
        if lexicon.omits_subjects and verb == 0:
            return _NOTHING, rest
        if self._is_inverted(verb, after):
            speaker = self._speaker_after(after)
            if verb and words[verb - 1] in PAUSES:
                return speaker, _NOTHING if words[verb - 1] == QUOTED else range(verb)
            return speaker, range(self._pause_after(after), len(words))
        speaker = self._speaker_before(verb)
        if speaker.start and words[speaker.start - 1] in PAUSES and self._ends_in_tag(speaker.start, after):
            return speaker, _NOTHING if words[speaker.start - 1] == QUOTED else range(speaker.start)
        return speaker, rest

    def _has_no_subject(self, after: int) -> bool:
        following = "".join(self.words[after : after + 1])
        return not following or following in PAUSES or following in self.lexicon.complementisers

    def _is_adverb(self, index: int) -> bool:
        word = self.words[index]
        by_ending = word.endswith(self.lexicon.adverb_endings) and self.written[index].islower()
        return by_ending or word in self.lexicon.adverbs

    def _is_inverted(self, verb: int, after: int) -> bool:
        words, lexicon = self.words, self.lexicon
        if after == len(words) or words[after] in PAUSES or words[after] in lexicon.complementisers:
            return False
        if words[after - 1] in lexicon.addressing:  # What follows "told" is the hearer.
            return False
        if verb == 0 or (QUOTED in words[max(0, verb - 2) : verb] and words[verb - 1] in PAUSES):
            return True
        if words[verb - 1] in PAUSES:
            # "Smith, the mayor, said ..." has a pair of commas.
            is_subject = self.written[after][0].isupper() or words[after] in lexicon.he | lexicon.she
            ends = words[self._pause_after(after) :][:1] in ([], [":"])
            if not lexicon.inverts:
                ends = is_subject and words[after] not in lexicon.days and len(words) - after <= MAX_NAME_WORDS
            return words[:verb].count(",") < 2 or ends or (is_subject and lexicon.verb_second)
        first = words[self._pause_before(verb) + 1]
        return lexicon.verb_second and (
            first in lexicon.prepositions
            or first in lexicon.adverbs
            or (verb == 1 and first in lexicon.fronted)
            or words[after] in lexicon.he | lexicon.she
        )

    def _speaker_after(self, start: int) -> range:
        while start < len(self.words) and (self.words[start] in self.lexicon.adverbs):
            start += 1
        end = self._pause_after(start)
        if self.words[end : end + 1] == [","] and self._is_bare_name(end + 1):
            return range(start, self._pause_after(end + 1))
        if self.lexicon.verb_second:  # "..., sagte Roth und ging"
            end = next(
                (
                    at
                    for at in range(start + 1, end - 1)
                    if self.words[at] in self.lexicon.conjunctions and self.written[at + 1].islower()
                ),
                end,
            )
        return range(start, min(end, start + MAX_SPEAKER_WORDS))

    def _is_bare_name(self, start: int) -> bool:
        part = self.written[start : self._pause_after(start)]
        return 2 <= len(part) <= 3 and all(word[0].isupper() for word in part)

    def _speaker_before(self, verb: int) -> range:
        words, lexicon = self.words, self.lexicon
        if verb > 1 and words[verb - 1] in lexicon.relatives:
            end = verb - 1 - (words[verb - 2] == ",")
            start = end
            while start and self.written[start - 1][0].isupper():
                start -= 1
            described = start and words[start - 1] in lexicon.genitives
            return range(verb - 1, verb) if described or start == end else range(start, end)
        if verb and words[verb - 1] == ",":
            return self._opening_subject(verb)
        if verb and words[verb - 1] in lexicon.pronouns:
            return range(verb - 1, verb)
        start = self._pause_before(verb) + 1
        for index in range(verb - 2, start - 1, -1):
            joins_names = index > start and words[index] in lexicon.joiners and self.written[index - 1][0].isupper()
            if not joins_names and (words[index] in lexicon.conjunctions or words[index] in lexicon.complementisers):
                return range(index + 1, verb)
        if words[:2] == [QUOTED, ","] and start > 2 and self._is_bare_name(2) and not self.written[start][0].isupper():
            return range(2, self._pause_after(2))  # "“...,” Ana Ruiz, a teacher in Leeds said."
        return range(start, verb)

    def _opening_subject(self, verb: int) -> range:
        """The first part of the last main clause that is not an opening phrase such as "On Monday,"."""
        words, lexicon = self.words, self.lexicon
        starts = [0, *(pause + 1 for pause in self.pauses if pause + 2 < verb)]
        fresh = [
            start
            for start in starts
            if start and (words[start] in lexicon.conjunctions or words[start - 1] not in (",", QUOTED))
        ]
        for start in starts[starts.index(fresh[-1]) if fresh else 0 :]:
            start += words[start] in lexicon.conjunctions
            word = words[start]
            if word in PAUSES or word in lexicon.prepositions or word in lexicon.adverbs or word in lexicon.days:
                continue
            if word in lexicon.cue_words or (len(word) > 6 and word.endswith(lexicon.participle_endings)):
                continue
            end = next((index for index in range(start + 1, verb) if self._is_lower_case_verb(index)), verb)
            end -= end > start + 1 and self._is_adverb(end - 1)
            return range(start, min(end, start + MAX_SPEAKER_WORDS))
        return _NOTHING

    def _is_lower_case_verb(self, index: int) -> bool:
        return self.written[index].islower() and self.lexicon.has_verb([self.words[index]])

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
