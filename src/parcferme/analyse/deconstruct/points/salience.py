"""How much a passage matters to its article."""

from bisect import bisect_left
from collections.abc import Sequence

from parcferme.analyse.deconstruct.points.claims import check_worthiness
from parcferme.analyse.deconstruct.points.passages import Passage
from parcferme.analyse.deconstruct.points.ratings import Rated, rated_sentences
from parcferme.analyse.deconstruct.points.signals import needs_context
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc

ALONE_POWER = 3
"""Out of fold, a lower power puts more unfit sentences among the first five points, and a higher one less news."""
CONTEXT_FACTOR = 0.01
"""A passage that opens with an unexplained pronoun or link word goes below nearly all that do not."""
WORTH_SHARE = 0.15
"""The share of the salience that depends on how much there is to check."""


def saliences(parsed: Parsed, doc: Doc, found: Sequence[Passage]) -> list[float]:
    """A score from 0 to 1 for each passage. It ranks the passages of one article, and is not a probability."""
    rated = rated_sentences(doc, parsed.metadata.title.value)
    starts = [each.sentence.start for each in rated]
    merits = [_merit(doc, rated[bisect_left(starts, each.start) : bisect_left(starts, each.end)]) for each in found]
    best = max(merits, default=0) or 1
    worths = (check_worthiness(doc.text[each.start : each.end], doc.lexicon, each.words) for each in found)
    # The root keeps their order, and keeps low scores from rounding to 0.
    return [
        (merit / best) ** (1 / ALONE_POWER) * (1 - WORTH_SHARE * (1 - worth))
        for merit, worth in zip(merits, worths, strict=True)
    ]


def _merit(doc: Doc, sentences: Sequence[Rated]) -> float:
    matters = max(each.main_news + each.key for each in sentences)
    merit = matters * min(each.stands_alone for each in sentences) ** ALONE_POWER
    return merit * CONTEXT_FACTOR if needs_context(doc, sentences[0].sentence, sentences[0].words) else merit
