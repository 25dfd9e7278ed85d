"""Attributions in a paragraph: what was said, directly or in report, and the words that name who said it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.quotations import CLOSER, OPENER
from parcferme.analyse.text.speech.clauses import QUOTED, Clause, read_clause
from parcferme.analyse.text.speech.frames import framed_clause
from parcferme.analyse.text.tokens import folded_words
from parcferme.model.evidence import Span

MIN_QUOTATION_WORDS = 4
"""Fewer words in quotation marks, with no verb of speech, are a title or a term."""
LONG_QUOTATION_WORDS = 10
"""This many words in lower case are somebody's speech, wherever in the sentence they stand. By judgement."""
MIN_QUOTED_SHARE = 0.5
"""Of a sentence with no verb of speech, for it to count as a quote."""
MAX_CLAUSE_CHARS = 4000
MAX_TAG_OPENING_WORDS = 4
_EXCLAIMED = re.compile(r"""[?!]”{1,2} $""")
_QUOTATION = re.compile(f"{QUOTED}+")
DASHES = ("– ", "— ", "- ", "− ")


class Report(NamedTuple):
    """What one stretch shows of who says what, before its speaker is looked up."""

    speaker: Span | None
    """The words as written: a name, a description or a pronoun."""
    spoken: bool
    """False when a view is reported, or an utterance only described."""
    uttered: bool = False
    """An utterance is described: "accused", "urged"."""


class Stretch(NamedTuple):
    """A sentence, or several that one quotation runs through."""

    start: int
    end: int
    own_words: str
    """Its text, with quotations overwritten."""
    report: Report | None


def stretches(paragraph: str, sentences: Sequence[Span], quotations: Sequence[Span], lexicon: Lexicon) -> list[Stretch]:
    """A paragraph cut at those ends of its `sentences` that lie outside quotations."""
    found: list[Stretch] = []
    speaker = None
    dashed = lexicon.dash_quotes and paragraph.startswith(DASHES)
    for start, end, quoted in _join(_with_tags(paragraph, sentences, lexicon), quotations):
        own_words = _overwrite(paragraph, start, end, quoted) if quoted else paragraph[start:end]
        clause = None
        if len(own_words) <= MAX_CLAUSE_CHARS and _may_attribute(own_words, lexicon):
            clause = read_clause(own_words, lexicon)
        elif len(own_words) <= MAX_CLAUSE_CHARS and not lexicon.covered:
            clause = framed_clause(own_words)
        report = _attribute(clause, start, quoted, paragraph) if clause else None
        if report is None and dashed:
            report = Report(None, spoken=True)
        elif report is None and quoted and _is_utterance(paragraph, own_words, quoted, lexicon):
            # A quotation that stands alone carries on the words of whoever spoke just before.
            alone = not any(map(str.isalpha, own_words))
            report = Report(speaker if alone else None, spoken=True)
        speaker = report.speaker if report else None
        found.append(Stretch(start, end, own_words, report))
    return found


def announced_speaker(stretch: Stretch, lexicon: Lexicon) -> Span | None:
    """Who is about to speak, in a stretch such as "Ruiz went on:" that leaves the words to the next paragraph."""
    own_words = stretch.own_words
    if not own_words.endswith(":") or len(own_words) > MAX_CLAUSE_CHARS or not _may_attribute(own_words, lexicon):
        return None
    clause = read_clause(own_words, lexicon)
    if clause is None or clause.speaker is None or not (clause.spoken or clause.uttered):
        return None
    return stretch.start + clause.speaker[0], stretch.start + clause.speaker[1]


def words_said(stretch: Stretch, paragraph: str, lexicon: Lexicon) -> list[Span]:
    """The speaker's own words: those in quotation marks, titles apart, or those after a speech dash."""
    if lexicon.dash_quotes and paragraph.startswith(DASHES):
        start, end = max(stretch.start, len(DASHES[0])), stretch.end
        if stretch.report and stretch.report.speaker and start < stretch.report.speaker[0] < end:
            end = max(paragraph.rfind(mark, start, stretch.report.speaker[0]) for mark in ",?!–—")
        return [(start, end)] if start < end else []
    spans = []
    for run in _QUOTATION.finditer(stretch.own_words):
        written = paragraph[stretch.start + run.start() : stretch.start + run.end()]
        inner = written.removeprefix(OPENER).removesuffix(CLOSER).strip()
        if inner and not _is_title(inner, lexicon):
            start = stretch.start + run.start() + written.index(inner)
            spans.append((start, start + len(inner)))
    return spans


def _is_title(quotation: str, lexicon: Lexicon) -> bool:
    """The name of a work or a thing has a capital on each word that is no function word."""
    words = [word for word in quotation.split() if word not in lexicon.function_words]
    return quotation[0].isupper() and quotation[-1] not in ".,!?" and all(word[0].isupper() for word in words)


def _may_attribute(own_words: str, lexicon: Lexicon) -> bool:
    if lexicon.inverts and f"{QUOTED}, " in own_words:
        return True
    return bool(lexicon.cue_words) and not lexicon.cue_words.isdisjoint(folded_words(own_words.strip(QUOTED)))


def _with_tags(paragraph: str, sentences: Sequence[Span], lexicon: Lexicon) -> list[Span]:
    """Puts "Ruiz said." back on a quotation that ends in a question or exclamation mark."""
    joined = list(sentences[:1])
    for start, end in sentences[1:]:
        if _EXCLAIMED.search(paragraph[max(0, start - 5) : start]) and _is_tag(paragraph[start:end], lexicon):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def _is_tag(sentence: str, lexicon: Lexicon) -> bool:
    words = folded_words(sentence)
    verbs = lexicon.speech.starts(words[:MAX_TAG_OPENING_WORDS])
    if not verbs or OPENER in sentence:
        return False
    after = words[verbs[0] + 1 :]
    return not after or any(after[0] in kind for kind in (lexicon.prepositions, lexicon.days, lexicon.adverbs))


def _join(sentences: Sequence[Span], quoted: Sequence[Span]) -> Iterator[tuple[int, int, list[Span]]]:
    index, opened = 0, None
    inside: list[Span] = []
    for number, (start, end) in enumerate(sentences, 1):
        opened = start if opened is None else opened
        while index < len(quoted) and quoted[index][0] < end:
            inside.append(quoted[index])
            index += 1
        if not inside or inside[-1][1] <= end or number == len(sentences):
            yield opened, end, [(first, min(last, end)) for first, last in inside]
            opened, inside = None, []


def _overwrite(paragraph: str, start: int, end: int, quoted: Sequence[Span]) -> str:
    pieces = []
    for first, last in quoted:
        pieces += [paragraph[start:first], QUOTED * (last - first)]
        start = last
    return "".join([*pieces, paragraph[start:end]])


def _is_utterance(paragraph: str, own_words: str, quoted: Sequence[Span], lexicon: Lexicon) -> bool:
    """Whether a stretch with no known verb of speech is mostly somebody's words, rather than a long title."""
    if any(_is_long_speech(paragraph[start:end]) for start, end in quoted):
        return True
    if lexicon.covered and not own_words.startswith(QUOTED) and f": {QUOTED}" not in own_words:
        return False
    return own_words.count(QUOTED) >= MIN_QUOTED_SHARE * len(own_words) and any(
        len(folded_words(paragraph[start:end])) >= MIN_QUOTATION_WORDS for start, end in quoted
    )


def _is_long_speech(quotation: str) -> bool:
    return sum(word.islower() for word in quotation.split()) >= LONG_QUOTATION_WORDS


def _attribute(clause: Clause, offset: int, quoted: Sequence[Span], paragraph: str) -> Report | None:
    speaker = (clause.speaker[0] + offset, clause.speaker[1] + offset) if clause.speaker else None
    if not clause.spoken and speaker:  # a quotation ahead of "shows" is likely to be the title of a report
        quoted = [span for span in quoted if span[0] > speaker[0] or paragraph[span[1] - 2] in ",.!?"]
    if not (quoted or clause.has_content):
        return None
    direct = any(paragraph.count(" ", start, end) >= MIN_QUOTATION_WORDS - 1 for start, end in quoted)
    return Report(speaker, spoken=clause.spoken or direct, uttered=clause.uttered)
