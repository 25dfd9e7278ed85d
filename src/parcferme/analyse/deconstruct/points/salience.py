"""How much a passage matters to its article."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from parcferme.analyse.deconstruct.points.claims import check_worthiness
from parcferme.analyse.deconstruct.points.passages import Passage
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.tokens import folded_words
from parcferme.model.evidence import Found

# Shares of the score, which add up to 1. Set by reading the points of real pages.
WORTH = 0.4
POSITION = 0.25
TITLE = 0.15
CENTRALITY = 0.2
HALF_POSITION = 4
"""The passage at this index gets half of the first one's share for position."""
NAMED_QUOTE_WORTH = 0.6
"""A named person's words can be checked with them, whatever they say."""
DANGLING_FACTOR = 0.5
UNNAMED_QUOTE_FACTOR = 0.85
SHORT_WORDS = 9


def title_words(parsed: Parsed, lexicon: Lexicon) -> frozenset[str]:
    title = parsed.metadata.title
    return frozenset(folded_words(title.value) if isinstance(title, Found) else ()) - lexicon.function_words


def centralities(topics: Sequence[frozenset[str]]) -> list[float]:
    """For each set of content words, how far the others repeat it, from 0 to 1."""
    counts = Counter(chain.from_iterable(topics))
    weights = dict.fromkeys(counts, 0) | {
        word: min(count - 1, 4) for word, count in counts.items() if count > 1 and (len(word) > 3 or not word.isascii())
    }
    raw = [sum(map(weights.__getitem__, topic)) / (len(topic) + 8) for topic in topics]
    highest = max(raw, default=0) or 1
    return [value / highest for value in raw]


def saliences(parsed: Parsed, doc: Doc, found: Sequence[Passage]) -> list[float]:
    """A score from 0 to 1 for each passage. It ranks the passages of one article, and is not a probability."""
    lexicon = doc.lexicon
    title = title_words(parsed, lexicon)
    topics = [frozenset(passage.words) - lexicon.function_words for passage in found]
    scores = []
    for index, (passage, topic, centrality) in enumerate(zip(found, topics, centralities(topics), strict=True)):
        worth = check_worthiness(doc.text[passage.start : passage.end], lexicon, passage.words)
        score = (
            WORTH * (max(worth, NAMED_QUOTE_WORTH) if passage.named else worth)
            + POSITION * HALF_POSITION / (HALF_POSITION + index)
            + TITLE * min(2 * len(title & topic) / max(len(title), 1), 1)
            + CENTRALITY * centrality
        )
        if passage.dangles and passage.start:  # The text's first words have nothing to lean on.
            score *= DANGLING_FACTOR
        if passage.kind == "quote" and (not passage.speaker or passage.by_pronoun):
            score *= UNNAMED_QUOTE_FACTOR
        scores.append(score * min(len(passage.words) / SHORT_WORDS, 1))
    return scores
