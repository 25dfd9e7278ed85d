"""The rubrics' word lists, looked up in an article."""

from collections import defaultdict
from pathlib import Path

from parcferme.analyse.deconstruct.labels.words import MIN_WORDS, lexicon, word_lists, words_of
from parcferme.analyse.deconstruct.points.lexicon import lexicon_for, lexicon_of
from parcferme.analyse.deconstruct.sentences import language_of
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate, Span, Unknown


def rubric_cues(parsed: Parsed, file: Path, min_words: int = MIN_WORDS) -> defaultdict[str, list[Span]] | Indeterminate:
    """The spans of a file's lists for the article's language, or why their absence would mean nothing."""
    language, words = language_of(parsed), words_of(parsed.text)
    if language is not None and language not in word_lists(file):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    if len(words) < min_words:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if language is None:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    if lexicon_for(parsed.text, language) is not lexicon_of(language):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    return lexicon(file, language).find(words)
