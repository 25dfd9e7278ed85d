"""A user's own labels in a text, by their examples and terms. No model was trained on them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from parcferme.analyse.deconstruct.domain.model import DomainScores, head
from parcferme.analyse.deconstruct.domain.taxonomy import LabelPath, Taxonomy, default_taxonomy
from parcferme.analyse.deconstruct.opening import Opening, without_marks
from parcferme.analyse.text.phrases import Phrases
from parcferme.analyse.text.spans import as_evidence
from parcferme.analyse.text.vectors.static import Vectors, text_vector
from parcferme.model.evidence import Span

# By judgement.
CONFIDENCE = 0.7
_MIN_COSINE = 0.4
_MIN_MENTIONS = 3
"""The uses of its names and terms that a label needs. One in the title counts twice."""
_MIN_BRANCH_PROBABILITY = 0.2


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    path: LabelPath
    origin: str
    mentions: tuple[Span, ...] = ()
    centre: Vectors | None = None


def own_label(opening: Opening, scores: DomainScores, taxonomy: Taxonomy) -> Match | None:
    """A label whose terms the text repeats, or else one whose examples are closer to the text than any other's."""
    if taxonomy is default_taxonomy():
        return None
    terms, centres = _own(taxonomy)

    def is_plausible(name: str) -> bool:
        return scores.probabilities.get(taxonomy.paths[name][0], 1) >= _MIN_BRANCH_PROBABILITY

    in_text, in_title = terms.find(opening.doc.tokens), terms.find(opening.title_words)
    counts = {name: len(in_text[name]) + 2 * len(in_title[name]) for name in filter(is_plausible, list(in_text))}
    if counts and counts[best := max(counts, key=counts.__getitem__)] >= _MIN_MENTIONS:
        return Match(taxonomy.paths[best], "rule:label-terms", mentions=as_evidence(in_text[best]))
    cosines = {name: float(centre @ scores.vector) for name, centre in centres.items() if is_plausible(name)}
    if cosines and cosines[best := max(cosines, key=cosines.__getitem__)] >= _MIN_COSINE:
        rivals = [name not in taxonomy.paths[best] for name in head().names]
        if cosines[best] > (head().centres[rivals] @ scores.vector).max():
            return Match(taxonomy.paths[best], "model:label-examples", centre=centres[best])
    return None


@lru_cache(maxsize=4)
def _own(taxonomy: Taxonomy) -> tuple[Phrases, dict[str, Vectors]]:
    terms, centres = {}, {}
    for name, label in taxonomy.labels.items():
        known = default_taxonomy().labels.get(name)
        terms[name] = label.terms[len(known.terms) :] if known else (name, *label.names, *label.terms)
        total = np.sum([text_vector(without_marks(example)) for example in label.examples], axis=0)
        if length := np.linalg.norm(total):
            centres[name] = total / length
    return Phrases(terms), centres
