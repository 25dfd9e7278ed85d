"""A summary in the article's own sentences: those likely to share the most words with a person's."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from parcferme.analyse.deconstruct.points.filler import is_statement
from parcferme.analyse.deconstruct.points.passages import leans_back
from parcferme.analyse.deconstruct.points.salience import title_words
from parcferme.analyse.deconstruct.points.select import is_repeat
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.speech.quotes import DASHES
from parcferme.analyse.text.tokens import folded_words
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

OPENING_SENTENCES = 100
"""Only this many statements are considered: news puts what matters first."""
LONG_WORDS = 45
# Round numbers, guided by ROUGE-1 on half of GUM's summaries. Their neighbours score about the same.
GIST_WORDS = 45
"""The length of a summary that a person writes."""
LATE_WEIGHT = 0.3
"""What a word counts for late in the text. In the first statement it counts for one more."""
TITLE_USES = 0.6
NAME_FACTOR = 2
LIGHT_WORD_FACTOR = 0.8
TALK_FACTOR = 0.3
"""For pronouns, auxiliaries and hedges, which a summary drops."""
LEAD_FACTOR = 1.15
LEAD_TITLE_WORDS = 2
"""A first statement with this many of the title's words tells the news, and is always taken."""
THIRD_SENTENCE_GAIN = 1.05
"""A third sentence must better the score of two by this factor."""
DEPENDENT_FACTOR = 0.7
"""For a sentence that leans on another, quotes somebody or is not prose."""
IN_QUOTATION_FACTOR = 0.3
CONFIDENCE = 0.6
THIN_CONFIDENCE = 0.3
"""For a text of one statement. Neither confidence is calibrated: a summary is not right or wrong."""

_NAME = re.compile(r" ([A-ZÀ-ÖØ-ÞА-Я]\w+)")
_QUOTATION_MARKS = tuple("“”–—-")


class _Statement(NamedTuple):
    sentence: Sentence
    words: list[str]
    topic: frozenset[str]
    in_quotation: bool
    """It starts in the middle of somebody's words."""


def summarise(parsed: Parsed, doc: Doc) -> FoundText | Indeterminate:
    """Two or three sentences in the article's order; one, if it states no more."""
    lexicon = doc.lexicon
    statements = list(islice(_statements(doc), OPENING_SENTENCES))
    if not statements:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    title = title_words(parsed, lexicon)
    tells_the_news = len(statements[0].topic & title) >= LEAD_TITLE_WORDS
    chosen = _choose(statements, _probabilities(statements, title, lexicon), lexicon, takes_lead=tells_the_news)
    ordered = sorted((statement.sentence for statement in chosen), key=lambda sentence: sentence.start)
    return FoundText(
        state="INFERRED",
        value=" ".join(parsed.text[sentence.start : sentence.end] for sentence in ordered),
        origin="rule:key-words",
        confidence=CONFIDENCE if len(ordered) > 1 else THIN_CONFIDENCE,
        evidence=tuple((sentence.start, sentence.end) for sentence in ordered),
    )


def _statements(doc: Doc) -> Iterator[_Statement]:
    for sentence in doc.story.sentences:
        words = folded_words(sentence.text)
        if is_statement(sentence.text, words, doc.lexicon, quoted=False):
            topic = frozenset(words) - doc.lexicon.light_words
            is_answer = sentence.paragraph in doc.story.answers
            yield _Statement(sentence, words, topic, is_answer or _is_in_quotation(doc, sentence))


def _is_in_quotation(doc: Doc, sentence: Sentence) -> bool:
    start = doc.paragraphs[sentence.paragraph].start
    if doc.lexicon.dash_quotes and doc.text.startswith(DASHES, start, sentence.start):
        return True
    quotation = holder(doc.quotations, sentence.start)
    return quotation is not None and quotation[0] < sentence.start


def _probabilities(statements: Sequence[_Statement], title: frozenset[str], lexicon: Lexicon) -> dict[str, float]:
    """How likely each word is to be in a person's summary: more so if it recurs, is early, a name or in the title."""
    counts: dict[str, float] = {}
    for number, statement in enumerate(statements, 1):
        weight = 1 / number + LATE_WEIGHT
        for word in statement.words:
            counts[word] = counts.get(word, 0) + weight
    names = set(folded_words(" ".join(set(_NAME.findall("\n".join(each.sentence.text for each in statements))))))
    scale = GIST_WORDS / sum(counts.values())
    probabilities = {word: (uses := count * scale) / (1 + uses) for word, count in counts.items()}
    for word in names.union(lexicon.light_words, title).intersection(counts):
        factor = LIGHT_WORD_FACTOR if word in lexicon.light_words else NAME_FACTOR if word in names else 1
        factor = TALK_FACTOR if word in lexicon.talk_words else factor
        uses = factor * (counts[word] * scale + TITLE_USES * (word in title))
        probabilities[word] = uses / (1 + uses)
    return probabilities


def _choose(
    statements: Sequence[_Statement], probabilities: dict[str, float], lexicon: Lexicon, *, takes_lead: bool
) -> list[_Statement]:
    """Takes, in turn, the sentence that gives the most shared words for the summary's length."""
    chosen: list[_Statement] = []
    worth = dict(probabilities)
    shared, length = 0.0, GIST_WORDS
    remaining = [
        (each, _independence(each, lexicon) * (1 if number else LEAD_FACTOR), itemgetter(*dict.fromkeys(each.words)))
        for number, each in enumerate(statements)
    ]
    while remaining and len(chosen) < 3:
        gains = [factor * sum(of_its_words(worth)) for _, factor, of_its_words in remaining]
        scores = [
            (shared + gain) / (length + len(each.words)) for gain, (each, _, _) in zip(gains, remaining, strict=True)
        ]
        if len(chosen) == 2 and max(scores) < THIRD_SENTENCE_GAIN * shared / length:
            break
        index = 0 if takes_lead and not chosen else scores.index(max(scores))
        best = remaining.pop(index)[0]
        chosen.append(best)
        shared, length = shared + gains[index], length + len(best.words)
        for word in best.words:  # A word is less likely to be used once more.
            worth[word] *= probabilities[word]
        if len(chosen) < 3:
            remaining = [entry for entry in remaining if not is_repeat(entry[0].topic, best.topic)]
    return chosen


def _independence(statement: _Statement, lexicon: Lexicon) -> float:
    sentence, words = statement.sentence, statement.words
    quotes = sentence.text.startswith(_QUOTATION_MARKS) or sentence.text.rstrip(".").endswith(_QUOTATION_MARKS)
    leans = leans_back(sentence.text, words, lexicon) or not lexicon.personal.isdisjoint(words)
    factor = DEPENDENT_FACTOR if quotes or leans or sentence.kind != "prose" else 1
    factor *= IN_QUOTATION_FACTOR if statement.in_quotation else 1
    return factor * min(LONG_WORDS / len(words), 1)
