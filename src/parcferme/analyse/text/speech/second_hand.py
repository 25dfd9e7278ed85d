"""Finds speech that is only alleged, and quotations that belong to somebody other than a sentence's speaker."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.speech.candidates import Candidates
from parcferme.analyse.text.speech.clauses import PAUSES, Clause
from parcferme.analyse.text.speech.quotes import Stretch
from parcferme.model.evidence import Span

_MAX_SOURCE_WORDS = 4
_MAX_ALLEGING_WORDS = 8
"""How far before the verb of speech "allegedly" or "prosecutors allege" may start. By judgement."""
_POSSESSIVE = re.compile("['’]s$")


class SecondHand:
    """Reads one stretch that has a clause of speech."""

    def __init__(self, stretch: Stretch, clause: Clause, lexicon: Lexicon, candidates: Candidates) -> None:
        self._stretch, self._lexicon, self._candidates = stretch, lexicon, candidates
        self._words, self._starts = clause.words, clause.starts
        self._cue = self._index(clause.cue)
        self._subject = self._index(clause.speaker[0]) if clause.speaker else self._cue

    def is_alleged(self) -> bool:
        """Whether the writer leaves it open that the speaker said it: "Ruiz allegedly said", "If Ruiz says"."""
        words, lexicon = self._words, self._lexicon
        if 0 < self._subject < self._cue and words[self._subject - 1] in lexicon.conditionals:
            # In "Asked if he would say more, he said no", the same person goes on to speak.
            return words[self._subject] not in lexicon.pronouns or not lexicon.speech.starts(words[self._cue + 1 :])
        ahead = self._since_pause(self._cue)[-_MAX_ALLEGING_WORDS:]
        if lexicon.alleging.starts(ahead) and lexicon.relatives.isdisjoint(ahead):
            return True
        return any(map(self._is_accuser, self._other_sources()))

    def own_quotations(self, speaker: str) -> Iterator[Span]:
        """Leaves out those of "Ruiz denied that he was “lazy”" and "Ruiz said Lee told her, “Go”"."""
        for span in self._stretch.said:
            at = self._index(span[0] + 1) - 1
            if not (self._is_borrowed(at) or self._follows_other_speaker(at, speaker)):
                yield span

    def _other_sources(self) -> Iterator[range]:
        """The words for whoever passes the speech on: "according to Lee", or a closing ", Lee said"."""
        words, lexicon = self._words, self._lexicon
        for cue in lexicon.source_before.starts(words):
            if cue != self._cue:
                first = cue + lexicon.source_before.length_at(words, cue)
                yield range(first, min(first + _MAX_SOURCE_WORDS, len(words)))
        for cue in lexicon.source_after.starts(words):
            if cue != self._cue:
                yield range(cue - len(self._since_pause(cue)[-_MAX_SOURCE_WORDS:]), cue)
        last = len(words) - 1
        if last > self._cue and not lexicon.verb_last and lexicon.speech.length_at(words, last):
            first = last - len(self._since_pause(last))
            if first > self._cue and last - first <= _MAX_SOURCE_WORDS:
                yield range(first, last)

    def _is_accuser(self, source: range) -> bool:
        """A person or a party to a case. A newspaper that passes speech on casts no doubt on it."""
        words = self._words[source.start : source.stop]
        if not self._lexicon.accusers.isdisjoint(words):
            return True
        if any(map(_POSSESSIVE.search, words)) or not self._lexicon.determiners.isdisjoint(words[:1]):
            return False
        ends = (end for end in self._people() if end in source)
        # "Ann Lee of the Times" is a reporter.
        return any(self._lexicon.verb_last or "of" not in self._words[end + 1 : end + 2] for end in ends)

    def _is_borrowed(self, quotation: int) -> bool:
        """Whether a denial, or a noun such as "claim that", leads straight to the quotation."""
        lexicon, ahead = self._lexicon, self._since_pause(quotation)
        first = quotation - len(ahead)
        leads = [
            at
            for at in lexicon.cited_claims.starts(ahead)
            if first + at != self._cue and lexicon.own_possessives.isdisjoint(ahead[:at][-2:])
        ]
        leads += lexicon.denials.starts(ahead)
        return bool(leads) and lexicon.conjunctions.isdisjoint(ahead[max(leads) :])

    def _follows_other_speaker(self, quotation: int, speaker: str) -> bool:
        """Whether the last verb of speech before the quotation has another person for its subject."""
        words, lexicon = self._words, self._lexicon
        cues = list(lexicon.speech.starts(words[:quotation]))
        if quotation > 1 and words[quotation - 1] in PAUSES and words[quotation - 2] in lexicon.utterances:
            cues.append(quotation - 2)
        if not cues or cues[-1] <= self._cue:
            return False
        subject = cues[-1] - 1
        while subject > self._cue and self._may_follow_subject(subject):
            subject -= 1
        return self._people().get(subject - lexicon.verb_last, speaker) != speaker

    def _may_follow_subject(self, at: int) -> bool:
        lexicon, word = self._lexicon, self._words[at]
        if lexicon.verb_last:
            return word not in lexicon.agent and word not in lexicon.agent_pronouns
        return word in lexicon.before_verbs and word not in lexicon.passives

    def _people(self) -> dict[int, str]:
        """The names of the people in the stretch, by the index of each mention's last word."""
        uses = (use for use in self._candidates.uses(self._stretch) if use.kind == "person")
        return {self._index(use.end) - 1: use.name for use in uses}

    def _index(self, offset: int) -> int:
        """Of the first word that starts at this offset of the article's text, or after it."""
        return bisect_left(self._starts, offset - self._stretch.start)

    def _since_pause(self, end: int) -> Sequence[str]:
        start = end
        while start and self._words[start - 1] not in PAUSES:
            start -= 1
        return self._words[start:end]
