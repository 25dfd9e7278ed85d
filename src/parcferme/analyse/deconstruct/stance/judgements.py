"""The sentences in which the writer judges someone, as against telling what happened or what was said."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from parcferme.analyse.deconstruct.stance.portrayal import Target, portrayals, stands_alone
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.outgoing import spot_names
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.tokens import fold
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.voice import Voice, holder, quotations
from parcferme.model.evidence import Indeterminate, Span

# Set by judgement, on pages of the corpus.
_MAIN_TARGETS = 4
_MAX_READ = 16
"""Mentions shown to the model, spread over the text, which bounds the work."""
_NEGATION_REACH = 18
"""Characters between "not" and the word that it takes back."""
_CLEAR_LEAN = 0.6
"""The gap between the chances of positive and negative from which a portrayal takes a side."""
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


def judging_words(text: str, cues: Cues, voice: Voice) -> dict[Span, int]:
    """For each of the writer's own sentences, its words of praise less its words of blame."""
    nots, late_nots = [end for _, end in cues["not"]], [start for start, _ in cues["not_after"]]
    balance: defaultdict[Span, int] = defaultdict(int)
    for group, sign in (("praise", 1), ("blame", -1)):
        for start, end in voice.own(cues[group]):
            first, last = sentence = voice.sentence_of((start, end))
            is_denied = _any_in(nots, max(start - _NEGATION_REACH, first), start + 1) or _any_in(
                late_nots, end, min(end + _NEGATION_REACH, last)
            )
            is_in_name = start > first and text[start:end].istitle()
            if not (is_denied or is_in_name or text[last - 1] == "?"):
                balance[sentence] += sign
    return {sentence: count for sentence, count in balance.items() if count}


def _any_in(offsets: list[int], start: int, end: int) -> bool:
    return bisect_left(offsets, start) < bisect_left(offsets, end)


def judgements(
    parsed: Parsed,
    sentences: Sequence[Sentence],
    voice: Voice,
    worded: Mapping[Span, int],
    *,
    language: str,
    encoder: Encoder | None,
) -> list[Judgement]:
    named = _main_mentions(parsed, sentences, voice)
    read = _spread([mention for mention in named if mention.sentence in worded], _MAX_READ)
    if stands_alone(language, encoder):
        read += _spread([mention for mention in named if mention.sentence not in worded], _MAX_READ - len(read))
    targets = [Target(parsed.text[first:last], (start - first, end - first)) for (start, end), (first, last), _ in read]
    chances = portrayals(targets, language, encoder)
    found = []
    for mention, lean in zip(read, (chances[:, 2] - chances[:, 0]).tolist(), strict=True):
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


def _main_mentions(parsed: Parsed, sentences: Sequence[Sentence], voice: Voice) -> list[_Named]:
    """Where the writer's own prose names those whom the article names most, once for each sentence and name."""
    names = spot_names(parsed)
    if isinstance(names, Indeterminate):
        return []
    text = parsed.text
    # A last word stands for the whole name, so that "Reed" is "Ann Reed".
    keys = {(n.start, n.end): fold(text[n.start : n.end].split()[-1]) for n in names if n.kind not in _SETTINGS}
    main = dict.fromkeys((key for key, _ in Counter(keys.values()).most_common(_MAIN_TARGETS)), "")
    spans = [span for span, key in keys.items() if key in main]
    for start, end in spans:
        if " " not in main[keys[start, end]]:
            main[keys[start, end]] = text[start:end]
    prose = [(sentence.start, sentence.end) for sentence in sentences if sentence.kind == "prose"]
    quoting = set(voice.sentences_of(edge for a, b in quotations(text) for edge in ((a, b), (b - 1, b))))
    found: dict[tuple[Span, str], _Named] = {}
    for span in voice.own(spans):
        sentence = holder(prose, span[0])
        if sentence and span[1] <= sentence[1] and sentence not in quoting:
            found.setdefault((sentence, keys[span]), _Named(span, sentence, main[keys[span]]))
    return list(found.values())
