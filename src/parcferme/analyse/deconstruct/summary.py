"""A summary in the article's own sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.lexicon import Lexicon, lexicon_for
from parcferme.analyse.deconstruct.points.passages import STORY_KINDS
from parcferme.analyse.deconstruct.points.salience import centralities, title_words
from parcferme.analyse.deconstruct.points.select import is_repeat
from parcferme.analyse.deconstruct.points.words import words_of
from parcferme.analyse.deconstruct.sentences import Sentence, language_of
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

OPENING_SENTENCES = 14
"""Only this many statements are considered: news puts what matters first."""
ENOUGH_WORDS = 42
"""Two sentences with fewer words than this get a third."""
SHORT_WORDS = 12
LONG_WORDS = 40
HALF_POSITION = 2
TITLE = 0.4
CENTRALITY = 0.8
DEPENDENT_FACTOR = 0.55
"""For a sentence that leans on another, quotes somebody or is not prose."""
CONFIDENCE = 0.6
THIN_CONFIDENCE = 0.3
"""For a text of one statement. Neither confidence is calibrated: a summary is not right or wrong."""

_QUOTATION_MARKS = tuple("\"“”„«»「」'‘–—")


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
    scores = list(_scores(statements, title_words(parsed, lexicon), lexicon))
    chosen: list[_Statement] = []
    for _, statement in sorted(zip(scores, statements, strict=True), key=lambda pair: -pair[0]):
        if not any(
            is_repeat(statement.topic, other.topic) or is_repeat(other.topic, statement.topic) for other in chosen
        ):
            chosen.append(statement)
        if len(chosen) == 3 or (len(chosen) == 2 and sum(len(each.words) for each in chosen) >= ENOUGH_WORDS):
            break
    ordered = sorted((statement.sentence for statement in chosen), key=lambda sentence: sentence.start)
    return FoundText(
        state="INFERRED",
        value=" ".join(sentence.text for sentence in ordered),
        origin="rule:lead-and-centrality",
        confidence=CONFIDENCE if len(ordered) > 1 else THIN_CONFIDENCE,
        evidence=tuple((sentence.start, sentence.end) for sentence in ordered),
    )


def _statements(sentences: Sequence[Sentence], lexicon: Lexicon) -> Iterator[_Statement]:
    for sentence in sentences:
        if sentence.kind in STORY_KINDS:
            words = words_of(sentence.text)
            if is_statement(sentence.text, words, lexicon):
                yield _Statement(sentence, words, frozenset(words) - lexicon.function_words)


def _scores(statements: Sequence[_Statement], title: frozenset[str], lexicon: Lexicon) -> Iterator[float]:
    for index, centrality in enumerate(centralities([statement.topic for statement in statements])):
        sentence, words = statements[index].sentence, statements[index].words
        score = (
            HALF_POSITION / (HALF_POSITION + index)
            + TITLE * len(title & statements[index].topic) / max(len(title), 1)
            + CENTRALITY * centrality
        )
        quotes = sentence.text.startswith(_QUOTATION_MARKS) or sentence.text.endswith(_QUOTATION_MARKS)
        if quotes or sentence.kind != "prose" or lexicon.dangling.length_at(words) or lexicon.personal & set(words):
            score *= DEPENDENT_FACTOR
        yield score * min(len(words) / SHORT_WORDS, 1, LONG_WORDS / len(words))
