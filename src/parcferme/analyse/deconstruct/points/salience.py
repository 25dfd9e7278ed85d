"""How much a passage matters to its article."""

from bisect import bisect_left
from collections.abc import Sequence

from parcferme.analyse.deconstruct.points.passages import Passage
from parcferme.analyse.deconstruct.points.ratings import Rated, rated_sentences
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc

ALONE_POWER = 3
"""The power of the probability that a sentence stands alone. Chosen out of fold, by the first five points."""
CONTEXT_FACTOR = 0.01
"""A passage that opens with an unexplained pronoun or link word goes below nearly all that do not."""
WORTH_SHARE = 0.15
"""The share of the salience that depends on how much there is to check."""


def saliences(parsed: Parsed, doc: Doc, found: Sequence[Passage]) -> list[float]:
    """A score from 0 to 1 for each passage. It ranks the passages of one article, and is not a probability."""
    rated = rated_sentences(doc, parsed.metadata.title.value, found)
    starts = [each.sentence.start for each in rated]
    held = [rated[bisect_left(starts, passage.start) : bisect_left(starts, passage.end)] for passage in found]
    merits = list(map(_merit, held))
    best = max(merits, default=0) or 1
    worths = (max(each.worth for each in sentences) for sentences in held)
    # The root keeps their order, and keeps low scores from rounding to 0.
    return [
        (merit / best) ** (1 / ALONE_POWER) * (1 - WORTH_SHARE * (1 - worth))
        for merit, worth in zip(merits, worths, strict=True)
    ]


def _merit(sentences: Sequence[Rated]) -> float:
    merit = max(each.matters for each in sentences) * min(each.stands_alone for each in sentences) ** ALONE_POWER
    return merit * CONTEXT_FACTOR if sentences[0].needs_context else merit
