"""How well an article shows where its facts come from. The rubric is published in `docs/rubrics.md`."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from parcferme.analyse.assess.links import outside_sites
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.language import load_language
from parcferme.analyse.text.lexicon import Lexicon, lexicon_of
from parcferme.analyse.text.outgoing import find_cues, language_of, words_of
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import as_evidence
from parcferme.analyse.text.speech.descriptions import description_in
from parcferme.analyse.text.tokens import key_of
from parcferme.analyse.text.voice import Voice, holder, quotations
from parcferme.model.evidence import Entity, Indeterminate, Point, SourceQuality, Span, Unknown

_CUES = Path(__file__).parent / "data" / "sourcing.toml"
# These define the rubric; none is fitted to data.
_MIN_WORDS = 60
_MIN_WORDS_FOR_LOW = 120
"""A brief has no room for sources, so their absence says nothing."""
_HIGH_POINTS = 9
_HIGH_SOURCES = 3
"""Named sources and documents together."""
_MEDIUM_POINTS = 3
_MIN_QUOTE_CHARS = 25
"""Shorter quotations are mostly titles and scare quotes."""
_SPEAKER_REACH = 100
"""Characters from a name to its verb of saying, enough for a job title between commas."""
_VERB_LAST = frozenset({"hi"})
# What may stand between a speaker and the verb: an aside between commas, and two words such as "has also".
_BEFORE_VERB = re.compile(r"(?:,[^“”\"]*,| \([^)]*\))? (?:\w+ ){0,2}")
_AFTER_VERB = re.compile(r" (?:[\w.'’-]+ ){0,4}")
_HINDI_SPEAKER = re.compile(r"(?: \([^)]*\))? (?:ने |का $|$)")
_ADDRESSES_A_HEARER = frozenset({"told", "tells", "warned", "denied", "confirmed", "announced", "reported", "claimed"})


@dataclass(slots=True)
class _Sources:
    named: dict[str, Span] = field(default_factory=dict)
    described: list[Span] = field(default_factory=list)
    """Known by their role: "police said"."""
    unplaced: list[Span] = field(default_factory=list)
    """Attributions whose source we could not tell."""
    anonymous: list[Span] = field(default_factory=list)
    documents: dict[str, Span] = field(default_factory=dict)
    quotes: list[Span] = field(default_factory=list)


def rate_sourcing(
    parsed: Parsed, points: Sequence[Point], sentences: Sequence[Sentence], entities: Sequence[Entity] | None
) -> SourceQuality | Indeterminate:
    """`entities` is None where they are indeterminate."""
    cues = find_cues(parsed.text, language_of(parsed), _CUES, min_words=_MIN_WORDS)
    if isinstance(cues, Indeterminate):
        return cues
    sources = _read_sources(parsed, cues, Voice(parsed, sentences), entities or ())
    _add_speakers(sources, points, entities or (), lexicon_of(load_language(language_of(parsed))))
    counts = {
        "named_sources": len(sources.named),
        "described_sources": len(sources.described),
        "attributed_quotes": len(sources.quotes),
        "documents": len(sources.documents),
        "outside_links": len(outside_sites(parsed.url or parsed.metadata.declared.canonical_url, parsed.links)),
        "anonymous_sources": len(sources.anonymous),
    }
    has = {"byline": parsed.metadata.authors.value is not None, "date": parsed.metadata.published.value is not None}
    checkable = counts["named_sources"] + counts["documents"]
    shown = (
        2 * min(counts["named_sources"], 3)
        + min(counts["documents"], 2)
        + sum(counts[name] > 0 for name in ("described_sources", "attributed_quotes", "outside_links"))
        - (counts["anonymous_sources"] > checkable + counts["described_sources"])
    )
    score = max(0, shown + sum(has.values()))
    value: Literal["high", "medium", "low"] = "low"
    if score >= _HIGH_POINTS and checkable >= _HIGH_SOURCES:
        value = "high"
    elif score >= _MEDIUM_POINTS or (sources.named and shown > 1):
        value = "medium"
    elif parsed.doubt is not None or entities is None:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    elif len(words_of(parsed.text)) < _MIN_WORDS_FOR_LOW:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    elif sources.quotes or len(sources.unplaced) > len(sources.anonymous):
        # Somebody is cited, and it is we who cannot tell who.
        return Indeterminate(reason=Unknown.AMBIGUOUS)
    signals = [f"{name}:{count}" for name, count in counts.items() if count or name == "named_sources"]
    signals += [name if present else f"no_{name}" for name, present in has.items()]
    found = [*sources.named.values(), *sources.documents.values(), *sources.described[:1], *sources.anonymous[:2]]
    return SourceQuality(
        state="INFERRED",
        value=value,
        origin="rule:source-rubric",
        confidence=0.7 if entities is not None and value != "low" else 0.55,
        evidence=as_evidence(found) or as_evidence(sources.quotes),
        signals=(*signals, f"points:{score}"),
    )


def _read_sources(parsed: Parsed, cues: dict[str, list[Span]], voice: Voice, entities: Sequence[Entity]) -> _Sources:
    """Read the whole text: the sheet's points are only a selection."""
    text, verb_last = parsed.text, language_of(parsed) in _VERB_LAST
    sources = _Sources(anonymous=voice.sentences_of(voice.unquoted(cues["anonymous"])))
    for start, end in voice.unquoted(cues["document"]):
        noun = max(key_of(text[start:end]).split(), key=len)
        sources.documents.setdefault(noun, voice.sentence_of((start, end)))
    names = {
        span: entity.name for entity in entities if entity.kind not in ("place", "event") for span in entity.mentions
    }
    speakers = sorted(voice.unquoted([*names, *cues["role"]]))
    according, anonymous, attributing = set(cues["according"]), set(sources.anonymous), set[int]()
    for cue in voice.unquoted(sorted([*cues["said"], *according])):
        sentence = voice.sentence_of(cue)
        if sentence in anonymous:
            continue
        speaker = _speaker(text, cue, sentence, speakers, comes_after=cue in according, verb_last=verb_last)
        if speaker is None:
            sources.unplaced.append(sentence)
        elif speaker in names:
            sources.named.setdefault(names[speaker], sentence)
        else:
            sources.described.append(sentence)
        attributing.add(cue[0])
    paragraphs = [(paragraph.start, paragraph.end) for paragraph in parsed.paragraphs]
    attributed = {holder(paragraphs, start) for start in attributing}
    sources.quotes = [
        (start, end)
        for start, end in quotations(text)
        if end - start >= _MIN_QUOTE_CHARS and holder(paragraphs, start) in attributed
    ]
    return sources


def _speaker(
    text: str, cue: Span, sentence: Span, speakers: list[Span], *, comes_after: bool, verb_last: bool
) -> Span | None:
    """The name or role that a verb of saying belongs to."""
    index = bisect_left(speakers, cue)
    earliest = max(sentence[0], cue[0] - _SPEAKER_REACH)
    before = [span for span in speakers[max(0, index - 4) : index] if span[0] >= earliest and span[1] <= cue[0]]
    for span in () if comes_after else before:
        fits = _HINDI_SPEAKER.match if verb_last else _BEFORE_VERB.fullmatch
        if fits(text, span[1], cue[0]):
            return span
    is_inverted = text[max(0, cue[0] - 4) : cue[0]].rstrip(" a").endswith((",", '"', "”", "»", "“", "’", "'"))
    if comes_after or (is_inverted and not verb_last and text[cue[0] : cue[1]] not in _ADDRESSES_A_HEARER):
        for span in speakers[index : index + 1]:
            if span[1] <= sentence[1] and _AFTER_VERB.fullmatch(text, cue[1], span[0]):
                return span
    return None


def _add_speakers(sources: _Sources, points: Sequence[Point], entities: Sequence[Entity], lexicon: Lexicon) -> None:
    """Count the sheet's speakers too, unless the text has already given them under another form of their name."""
    known = {word for name in sources.named for word in key_of(name).split()}
    people = {word for entity in entities if entity.kind == "person" for word in key_of(entity.name).split()}
    anonymous = sorted(sources.anonymous)
    for point in points:
        words = key_of(point.speaker or "").split()
        if not point.speaker or not words or not known.isdisjoint(words) or holder(anonymous, point.start):
            continue
        is_name = description_in(point.speaker, lexicon) is None
        if is_name and (words[-1] in people or (len(words) > 1 and point.speaker[0].isupper())):
            sources.named[point.speaker] = (point.start, point.end)
            known.update(words)
