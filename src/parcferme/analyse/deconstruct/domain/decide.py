"""An article's domain: what its text is about, joined with where the publisher filed it."""

from collections.abc import Mapping

import numpy as np

from parcferme.analyse.deconstruct.calibration import after_reading, calibrated
from parcferme.analyse.deconstruct.domain import own as domain_own
from parcferme.analyse.deconstruct.domain.declared import TAGGED, declared_domain
from parcferme.analyse.deconstruct.domain.model import fitted, head, score_domains
from parcferme.analyse.deconstruct.domain.taxonomy import LabelPath, Taxonomy, default_taxonomy
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.static import Vectors
from parcferme.model.evidence import Domain, Indeterminate, Span, Unknown, amended

# Chosen on the working halves of SIB-200 and MasakhaNEWS.
_MIN_PROBABILITY = 0.25
_CEILING = ((10, 24, 150), (0.5, 0.86, 0.95))
"""Three text lengths in tokens, and the highest confidence that is allowed at each."""
# By judgement.
_MIN_TOKENS = 5
_MIN_SHARE_OF_PARENT = 0.7
USUAL_PROBABILITY = 1 / 13
"""The probability of any one top-level domain, before the text is read."""


def find_domain(
    parsed: Parsed, opening: Opening, *, taxonomy: Taxonomy | None = None, encoder: Encoder | None = None
) -> Domain | Indeterminate:
    """The most exact label that the address, the metadata and the text support."""
    taxonomy, title = taxonomy or default_taxonomy(), parsed.metadata.title.value or ""
    hint, filed_under = declared_domain(parsed.url, parsed.metadata.declared, taxonomy, title=title)
    if taxonomy.at_address(parsed.url) and isinstance(hint, Domain):
        return hint
    scores = score_domains(opening, encoder)
    probabilities = scores.probabilities
    if scores.tokens < _MIN_TOKENS:
        return hint if isinstance(hint, Domain) else Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    ceiling = float(np.interp(scores.tokens, *_CEILING))
    if isinstance(hint, Domain):
        hint = _weighed(hint, probabilities, ceiling)
    tops = head().desks
    # Where sections disagree, the text may settle between them.
    top = max([name for name in tops if name in filed_under] or tops, key=probabilities.__getitem__)
    probability = min(probabilities[top], ceiling)
    # A section is more reliable than the model. A keyword must agree with the text, or be surer than it.
    stands = isinstance(hint, Domain) and (filed_under or hint.path[0] == top or hint.confidence >= probability)
    kept = hint if stands and isinstance(hint, Domain) else None
    start: LabelPath = kept.path if kept else (top,)

    own = domain_own.own_label(opening, scores, taxonomy)
    if own and (not kept or own.path[: len(start)] == start) and not (kept and own.path == start):
        evidence = own.mentions if own.centre is None else _evidence(opening, own.centre)
        return _inferred(own.path, own.origin, min(domain_own.CONFIDENCE, ceiling), evidence)
    if probabilities.get(start[-1], 0) < _MIN_PROBABILITY:
        return kept or Indeterminate(reason=Unknown.CONFLICTING if filed_under else Unknown.NO_CLEAR_SIGNAL)
    path = _sharpened(start, probabilities, taxonomy)
    if kept and path == start:
        return kept
    confidence = (kept.confidence if kept else probabilities[top]) * probabilities[path[-1]] / probabilities[start[-1]]
    evidence = _evidence(opening, head().centres[head().names.index(path[-1])])
    return _inferred(path, scores.origin, min(confidence, ceiling), evidence)


def _weighed(hint: Domain, probabilities: Mapping[str, float], ceiling: float) -> Domain:
    """The declared label's confidence after reading the text."""
    known = [probabilities[name] for name in hint.path if name in probabilities]
    if not known:
        return hint
    confidence = calibrated(after_reading(hint.confidence, known[0], USUAL_PROBABILITY), fitted("declared_curve"))
    is_supported = known[-1] >= known[0] / 2
    most = max(ceiling, hint.confidence) if is_supported else min(hint.confidence, TAGGED)
    return amended(hint, confidence=round(min(confidence, most), 2))


def _sharpened(path: LabelPath, probabilities: Mapping[str, float], taxonomy: Taxonomy) -> LabelPath:
    """The deepest label under `path` that takes most of its probability."""
    enough = max(probabilities[path[-1]] * _MIN_SHARE_OF_PARENT, 0.5)
    paths = (taxonomy.paths[name] for name, probability in probabilities.items() if probability >= enough)
    return max((path, *(deeper for deeper in paths if deeper[: len(path)] == path)), key=len)


def _evidence(opening: Opening, direction: Vectors) -> tuple[Span, ...]:
    """The sentences that point most towards the label."""
    return opening.best_sentences(
        opening.by_sentence(opening.vectors @ direction) / np.sqrt(np.diff(opening.edges) + 1)
    )


def _inferred(path: LabelPath, origin: str, confidence: float, evidence: tuple[Span, ...]) -> Domain:
    return Domain(
        state="INFERRED", value=path[-1], path=path, origin=origin, confidence=round(confidence, 2), evidence=evidence
    )
