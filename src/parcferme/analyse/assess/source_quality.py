"""How well an article shows where its facts come from. The rubric is published in `docs/rubrics.md`."""

from dataclasses import dataclass, field
from typing import Literal

from parcferme.analyse.assess.entities import find_entities
from parcferme.analyse.assess.links import outside_sites
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.spans import as_evidence, holder
from parcferme.analyse.text.speech.speakers import Speaker
from parcferme.analyse.text.tokens import key_of
from parcferme.model.evidence import Indeterminate, SourceQuality, Span, Unknown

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


def rate_sourcing(parsed: Parsed, doc: Doc) -> SourceQuality | Indeterminate:
    cues = doc.find_cues("sourcing", min_words=_MIN_WORDS)
    if isinstance(cues, Indeterminate):
        return cues
    sources, knows_names = _read_sources(doc, cues), not isinstance(find_entities(doc), Indeterminate)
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
    elif parsed.doubt is not None or not knows_names:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    elif len(doc.tokens) < _MIN_WORDS_FOR_LOW:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    elif sources.quotes or len(sources.unplaced) > len(sources.anonymous):
        # The article cites somebody, but we cannot tell whom.
        return Indeterminate(reason=Unknown.AMBIGUOUS)
    signals = [f"{name}:{count}" for name, count in counts.items() if count or name == "named_sources"]
    signals += [name if present else f"no_{name}" for name, present in has.items()]
    found = [*sources.named.values(), *sources.documents.values(), *sources.described[:1], *sources.anonymous[:2]]
    return SourceQuality(
        state="INFERRED",
        value=value,
        origin="rule:source-rubric",
        confidence=0.7 if knows_names and value != "low" else 0.55,
        evidence=as_evidence(found) or as_evidence(sources.quotes),
        signals=(*signals, f"points:{score}"),
    )


def _read_sources(doc: Doc, cues: dict[str, list[Span]]) -> _Sources:
    sources = _Sources(anonymous=doc.sentences_of(doc.unquoted(cues["anonymous"])))
    for start, end in doc.unquoted(cues["document"]):
        noun = max(key_of(doc.text[start:end]).split(), key=len)
        sources.documents.setdefault(noun, doc.sentence_of((start, end)))
    anonymous, attributed = set(sources.anonymous), []
    for each in doc.attributions:
        span, speaker = (each.start, each.end), each.speaker
        if not (each.spoken or each.is_answer) or not anonymous.isdisjoint(
            doc.sentences_of([span, (each.end - 1, each.end)])
        ):
            continue
        if speaker is None or speaker.is_pronoun:
            sources.unplaced.append(span)
        elif _is_named_source(speaker):
            sources.named.setdefault(speaker.text, span)
        else:
            sources.described.append(span)
        if speaker:
            attributed.append(span)
    sources.quotes = [
        (start, end) for start, end in doc.quotations if end - start >= _MIN_QUOTE_CHARS and holder(attributed, start)
    ]
    return sources


def _is_named_source(speaker: Speaker) -> bool:
    """A place, as in "China said", names nobody. Where entities are not found, only a full name is sure to be one."""
    if speaker.kind is None:
        return speaker.named and " " in speaker.text
    return speaker.kind not in ("place", "event")
