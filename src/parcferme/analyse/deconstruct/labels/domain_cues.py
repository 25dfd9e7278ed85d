"""A domain from the taxonomy's telling terms in the text."""

from collections import Counter, defaultdict

from parcferme.analyse.deconstruct.labels.taxonomy import LabelPath, Taxonomy
from parcferme.analyse.deconstruct.labels.words import (
    MIN_WORDS,
    as_evidence,
    fold,
    language_of,
    split_words,
    words_of,
)
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Domain, Indeterminate, Span, Unknown

_LANGUAGES = frozenset({"en", "hi"})
# By judgement. A term scores 1, or 1.5 if repeated, and 1 more in the title.
_MIN_SCORE = 3.0
_WORDS_PER_SCORE = 300
"""A long text touches many subjects in passing, so it needs one more for each so many words."""
_MIN_LEAD = 1.8
"""Times the runner-up's score."""


def domain_from_text(parsed: Parsed, taxonomy: Taxonomy) -> Domain | Indeterminate:
    language, words = language_of(parsed), words_of(parsed.text)
    if language is not None and language not in _LANGUAGES:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    found = taxonomy.terms.find(words)
    own = Counter({name: len(spans) for name, spans in taxonomy.terms.find(split_words(_title(parsed))).items()})
    scores: defaultdict[LabelPath, float] = defaultdict(float)
    evidence: defaultdict[LabelPath, list[Span]] = defaultdict(list)
    for name, spans in found.items():
        uses = Counter(fold(parsed.text[start:end]) for start, end in spans)
        score = own[name] + sum(1.5 if count > 1 else 1 for count in uses.values())
        for depth in range(1, len(taxonomy.paths[name]) + 1):
            scores[taxonomy.paths[name][:depth]] += score
            evidence[taxonomy.paths[name][:depth]] += spans
    path: LabelPath = ()
    while children := sorted(((score, p) for p, score in scores.items() if p[:-1] == path), reverse=True):
        (best, child), runner_up = children[0], children[1][0] if len(children) > 1 else 0
        if best < max(_MIN_SCORE, len(words) / _WORDS_PER_SCORE, runner_up * _MIN_LEAD, scores.get(path, 0) / 3):
            break
        path = child
    is_thin = len(words) < MIN_WORDS
    if not path:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT if is_thin else Unknown.NO_CLEAR_SIGNAL)
    return Domain(
        state="INFERRED",
        value=path[-1],
        path=path,
        origin="rule:domain-terms",
        confidence=0.4 if is_thin else round(min(0.8, 0.45 + 0.04 * scores[path]), 2),
        evidence=as_evidence(evidence[path]),
    )


def _title(parsed: Parsed) -> str:
    return parsed.metadata.title.value or ""
