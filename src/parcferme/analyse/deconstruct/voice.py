"""The writer's own voice: which sentences are the writer's, and how often they judge or argue."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import sqrt
from weakref import WeakKeyDictionary

from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.speech.attributions import Attribution
from parcferme.analyse.text.tokens import fold_case
from parcferme.model.evidence import Indeterminate, Span

RATES = ("praise", "blame", "argues", "i", "not", "happened", "reported", "has_lists")
_PRIOR_SENTENCES = 5
"""Added to a text's length, so that one word in a short text makes no high rate."""
_NEGATION_REACH = 18
"""By judgement: characters between "not" and the word that it takes back."""


@dataclass(frozen=True, slots=True)
class Voice:
    own: tuple[Span, ...]
    """The sentences that pass on nobody else's words."""
    reporting: frozenset[Span]
    """The sentences that attribute words or tell of an event."""
    judged: Mapping[Span, int]
    """For the writer's sentences that judge, the words of praise less the words of blame."""
    rates: tuple[float, ...]
    """For each of `RATES`, the root of its count per sentence. All are zero in a language without word lists."""


_voices: WeakKeyDictionary[Doc, Voice] = WeakKeyDictionary()


def voice_of(doc: Doc) -> Voice:
    """Worked out once, as both the type and the stance read it."""
    if doc not in _voices:
        _voices[doc] = _read_voice(doc)
    return _voices[doc]


def _read_voice(doc: Doc) -> Voice:
    found = doc.find_cues("stance", min_words=0)
    cues = defaultdict[str, list[Span]](list) if isinstance(found, Indeterminate) else found
    passed_on = [(each.start, each.end) for each in doc.attributions if _is_someone_elses(each, doc.lexicon)]
    reported = {(one.start, one.end) for one in doc.sentences if holder(passed_on, one.end - 1)}
    reported.update(doc.sentences_of(doc.unquoted(cues["hearsay"])))
    own = {(one.start, one.end) for one in doc.sentences if one.kind != "quote"} - reported
    used = {name: [span for span in doc.unquoted(cues[name]) if doc.sentence_of(span) in own] for name in RATES}
    judged = _judged(doc, cues, used["praise"], used["blame"])
    counts = {name: len(spans) for name, spans in used.items()} | {
        "praise": sum(balance for balance in judged.values() if balance > 0),
        "blame": -sum(balance for balance in judged.values() if balance < 0),
        "reported": len(reported),
    }
    rates = {name: sqrt(count / (len(doc.sentences) + _PRIOR_SENTENCES)) for name, count in counts.items()}
    rates = dict.fromkeys(RATES, 0) if isinstance(found, Indeterminate) else rates | {"has_lists": 1}
    reporting = frozenset(reported.union(doc.sentences_of(used["happened"])))
    return Voice(tuple(sorted(own)), reporting, judged, tuple(rates.values()))


def _is_someone_elses(attribution: Attribution, lexicon: Lexicon) -> bool:
    """False for "I think" and "we must demand", where the view is the writer's."""
    if attribution.speaker is None:
        return attribution.spoken
    speaker = fold_case(attribution.speaker.text)
    return speaker not in lexicon.personal and speaker not in lexicon.collective


def _judged(doc: Doc, cues: Mapping[str, list[Span]], praise: Iterable[Span], blame: Iterable[Span]) -> dict[Span, int]:
    nots, late_nots = [end for _, end in cues["not"]], [start for start, _ in cues["not_after"]]
    balance: defaultdict[Span, int] = defaultdict(int)
    for words, sign in ((praise, 1), (blame, -1)):
        for start, end in words:
            first, last = sentence = doc.sentence_of((start, end))
            is_denied = _any_in(nots, max(start - _NEGATION_REACH, first), start + 1) or _any_in(
                late_nots, end, min(end + _NEGATION_REACH, last)
            )
            is_in_name = start > first and doc.text[start:end].istitle()
            if not (is_denied or is_in_name or doc.text[last - 1] == "?"):
                balance[sentence] += sign
    return {sentence: count for sentence, count in balance.items() if count}


def _any_in(offsets: list[int], start: int, end: int) -> bool:
    return bisect_left(offsets, start) < bisect_left(offsets, end)
