"""The sentences in which the writer judges someone, and does not just report."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from parcferme.analyse.deconstruct.stance.portrayal import Target, can_portray, portrayals, stands_alone
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.speech.attributions import Attribution
from parcferme.analyse.text.tokens import fold, fold_case
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.evidence import Indeterminate, Span

# Set by judgement, on pages of the corpus.
_MAIN_TARGETS = 4
_MAX_READ = 16
"""Mentions shown to the model, spread over the text, which bounds the work."""
_NEGATION_REACH = 18
"""Characters between "not" and the word that it takes back."""
_CLEAR_LEAN = 0.6
"""The gap between the probabilities of positive and negative from which a portrayal takes a side."""
_CONTRARY_LEAN = 0.25
"""A judging word is about somebody else if the target's portrayal leans this far the other way."""
_UNWORDED_WEIGHT = 0.5
"""A portrayal with no judging word may be only good or bad news."""

_SETTINGS = ("place", "event")

Cues = Mapping[str, list[Span]]


class Judgement(NamedTuple):
    sentence: Span
    weight: float
    """Above zero for praise, below for blame."""
    target: str | None


class _Named(NamedTuple):
    span: Span
    sentence: Span
    name: str


class Voice:
    """Tells the writer's own words from those that the writer passes on."""

    def __init__(self, doc: Doc, cues: Cues) -> None:
        self._doc = doc
        spans = [(each.start, each.end) for each in doc.attributions if _is_someone_elses(each, doc.lexicon)]
        self.reported = {(one.start, one.end) for one in doc.sentences if holder(spans, one.end - 1)}
        self.reported.update(doc.sentences_of(doc.unquoted(cues["hearsay"])))
        self._borrowed = self.reported | {(one.start, one.end) for one in doc.sentences if one.kind == "quote"}

    def own(self, spans: Sequence[Span]) -> list[Span]:
        return [span for span in self._doc.unquoted(spans) if self._doc.sentence_of(span) not in self._borrowed]


def _is_someone_elses(attribution: Attribution, lexicon: Lexicon) -> bool:
    """False for "I think" and "we must demand", where the view is the writer's."""
    if attribution.speaker is None:
        return attribution.spoken
    speaker = fold_case(attribution.speaker.text)
    return speaker not in lexicon.personal and speaker not in lexicon.collective


def judging_words(doc: Doc, cues: Cues, voice: Voice) -> dict[Span, int]:
    """For each of the writer's own sentences, its words of praise less its words of blame."""
    nots, late_nots = [end for _, end in cues["not"]], [start for start, _ in cues["not_after"]]
    balance: defaultdict[Span, int] = defaultdict(int)
    for group, sign in (("praise", 1), ("blame", -1)):
        for start, end in voice.own(cues[group]):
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


def judgements(doc: Doc, worded: Mapping[Span, int], voice: Voice, encoder: Encoder | None) -> list[Judgement]:
    language = doc.language
    named = _main_mentions(doc, voice) if can_portray(language, encoder) else []
    read = _spread([mention for mention in named if mention.sentence in worded], _MAX_READ)
    if stands_alone(language, encoder):
        read += _spread([mention for mention in named if mention.sentence not in worded], _MAX_READ - len(read))
    targets = [Target(doc.text[first:last], (start - first, end - first)) for (start, end), (first, last), _ in read]
    probabilities = portrayals(targets, language, encoder)
    found = []
    for mention, lean in zip(read, (probabilities[:, 2] - probabilities[:, 0]).tolist(), strict=True):
        if (balance := worded.get(mention.sentence, 0)) and lean * _sign(balance) > -_CONTRARY_LEAN:
            found.append(Judgement(mention.sentence, _strength(balance), mention.name))
        elif not balance and abs(lean) >= _CLEAR_LEAN:
            found.append(Judgement(mention.sentence, lean * _UNWORDED_WEIGHT, mention.name))
    aimed = Counter(judgement.sentence for judgement in found)
    # A sentence counts once, however many it names.
    return [judgement._replace(weight=judgement.weight / aimed[judgement.sentence]) for judgement in found] + [
        Judgement(sentence, _strength(balance), None) for sentence, balance in worded.items() if sentence not in aimed
    ]


def _sign(balance: int) -> int:
    return 1 if balance > 0 else -1


def _strength(balance: int) -> float:
    return _sign(balance) * sqrt(abs(balance))


def _spread(mentions: list[_Named], count: int) -> list[_Named]:
    return mentions if len(mentions) <= count else [mentions[i * len(mentions) // count] for i in range(count)]


def _main_mentions(doc: Doc, voice: Voice) -> list[_Named]:
    """The mentions of the most frequent names in the writer's own prose, once for each sentence and name."""
    names, text = doc.names, doc.text
    if isinstance(names, Indeterminate):
        return []
    # A last word stands for the whole name, so that "Reed" is "Ann Reed".
    keys = {(n.start, n.end): fold(text[n.start : n.end].split()[-1]) for n in names if n.kind not in _SETTINGS}
    main = dict.fromkeys((key for key, _ in Counter(keys.values()).most_common(_MAIN_TARGETS)), "")
    spans = [span for span, key in keys.items() if key in main]
    for start, end in spans:
        if " " not in main[keys[start, end]]:
            main[keys[start, end]] = text[start:end]
    prose = [(sentence.start, sentence.end) for sentence in doc.sentences if sentence.kind == "prose"]
    quoting = set(doc.sentences_of(edge for a, b in doc.quotations for edge in ((a, b), (b - 1, b))))
    found: dict[tuple[Span, str], _Named] = {}
    for span in voice.own(spans):
        sentence = holder(prose, span[0])
        if sentence and span[1] <= sentence[1] and sentence not in quoting:
            found.setdefault((sentence, keys[span]), _Named(span, sentence, main[keys[span]]))
    return list(found.values())
