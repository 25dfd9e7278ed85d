"""A summary in the article's own sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import fsum

from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.lexicon import Lexicon, lexicon_for
from parcferme.analyse.deconstruct.points.passages import STORY_KINDS, leans_back
from parcferme.analyse.deconstruct.points.salience import title_words
from parcferme.analyse.deconstruct.points.select import is_repeat
from parcferme.analyse.deconstruct.points.words import words_of
from parcferme.analyse.deconstruct.sentences import Sentence, language_of
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

OPENING_SENTENCES = 40
"""Only this many statements are considered: news puts what matters first."""
ENOUGH_WORDS = 48
"""Two sentences with fewer words than this get a third."""
LONG_WORDS = 35
LENGTH_SLACK = 10
"""Words added to every length, so that the shortest sentence does not always win."""
# The weights of words, chosen by ROUGE-1 on half of GUM's summaries.
HALF_POSITION = 3
TITLE_WEIGHT = 2.5
RECURRENCE_WEIGHT = 0.3
MAX_WEIGHT = 4.0
NAME_FACTOR = 2
LEAD_FACTOR = 1.3
"""Writers put the gist in their first sentence."""
DEPENDENT_FACTOR = 0.55
"""For a sentence that leans on another, quotes somebody or is not prose."""
CONFIDENCE = 0.6
THIN_CONFIDENCE = 0.3
"""For a text of one statement. Neither confidence is calibrated: a summary is not right or wrong."""

_NAME = re.compile(r" ([A-ZÀ-ÖØ-ÞА-Я]\w+)")
_QUOTATION_MARKS = tuple("\"“”„«»「」'‘–—-")


@dataclass(frozen=True, slots=True)
class _Statement:
    sentence: Sentence
    words: list[str]
    topic: frozenset[str]


def summarise(parsed: Parsed, sentences: Sequence[Sentence]) -> FoundText | Indeterminate:
    """Two or three sentences in the article's order; one, if it states no more."""
    lexicon = lexicon_for(parsed.text, language_of(parsed))
    statements = list(islice(_statements(sentences, lexicon), OPENING_SENTENCES))
    if not statements:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    chosen = _choose(statements, _word_weights(statements, title_words(parsed, lexicon)), lexicon)
    ordered = sorted((statement.sentence for statement in chosen), key=lambda sentence: sentence.start)
    return FoundText(
        state="INFERRED",
        value=" ".join(sentence.text for sentence in ordered),
        origin="rule:key-words",
        confidence=CONFIDENCE if len(ordered) > 1 else THIN_CONFIDENCE,
        evidence=tuple((sentence.start, sentence.end) for sentence in ordered),
    )


def _statements(sentences: Sequence[Sentence], lexicon: Lexicon) -> Iterator[_Statement]:
    for sentence in sentences:
        if sentence.kind in STORY_KINDS:
            words = words_of(sentence.text)
            if is_statement(sentence.text, words, lexicon):
                yield _Statement(sentence, words, frozenset(words) - lexicon.light_words)


def _word_weights(statements: Sequence[_Statement], title: frozenset[str]) -> dict[str, float]:
    """A word matters when it recurs, comes early, stands in the title or is part of a name."""
    weights = dict.fromkeys(title, TITLE_WEIGHT)
    for index, statement in enumerate(statements):
        earliness = HALF_POSITION / (HALF_POSITION + index)
        for word in statement.topic:
            weights[word] = weights.get(word, 0) + earliness + RECURRENCE_WEIGHT
    names = set(words_of(" ".join(name for each in statements for name in _NAME.findall(each.sentence.text))))
    return {word: min(weight, MAX_WEIGHT) * (NAME_FACTOR if word in names else 1) for word, weight in weights.items()}


def _choose(statements: Sequence[_Statement], weights: dict[str, float], lexicon: Lexicon) -> list[_Statement]:
    """Takes, in turn, the sentence that adds the most weight for its length."""
    chosen: list[_Statement] = []
    told: frozenset[str] = frozenset()
    length = 0
    remaining = [(statement, _independence(statement, lexicon)) for statement in statements]
    remaining[0] = (statements[0], remaining[0][1] * LEAD_FACTOR)
    while remaining and (len(chosen) < 2 or (len(chosen) == 2 and length < ENOUGH_WORDS)):
        gains = [
            independence * fsum(map(weights.__getitem__, each.topic - told)) / (length + len(each.words) + LENGTH_SLACK)
            for each, independence in remaining
        ]
        best, _ = remaining.pop(gains.index(max(gains)))
        chosen.append(best)
        told |= best.topic
        length += len(best.words)
        remaining = [pair for pair in remaining if not is_repeat(pair[0].topic, best.topic)]
    return chosen


def _independence(statement: _Statement, lexicon: Lexicon) -> float:
    sentence, words = statement.sentence, statement.words
    quotes = sentence.text.startswith(_QUOTATION_MARKS) or sentence.text.rstrip(".").endswith(_QUOTATION_MARKS)
    leans = leans_back(sentence.text, words, lexicon) or not lexicon.personal.isdisjoint(words)
    factor = DEPENDENT_FACTOR if quotes or leans or sentence.kind != "prose" else 1
    return factor * min(LONG_WORDS / len(words), 1)
