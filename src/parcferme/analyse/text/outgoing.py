"""Old entry points, for fields that do not read the Doc yet. Each docstring names the replacement. Add no caller."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import MIN_WORDS, read_doc
from parcferme.analyse.text.language import listed, load_language
from parcferme.analyse.text.phrases import Phrases
from parcferme.analyse.text.tokens import tokenise
from parcferme.model.evidence import Indeterminate, Span, Unknown

words_of = tokenise
"""`doc.tokens`"""


def language_of(parsed: Parsed) -> str | None:
    """`doc.language.code`"""
    return load_language(parsed.metadata.language.value).code


def spot_names(parsed: Parsed):
    """`doc.names`"""
    return read_doc(parsed.text, parsed.paragraphs, language_of(parsed)).names


def split_sentences(parsed: Parsed):
    """`doc.sentences`, with `doc = pipeline.doc_of(parsed)`"""
    return list(read_doc(parsed.text, parsed.paragraphs, language_of(parsed)).sentences)


@cache
def word_lists(file: Path) -> dict[str, dict[str, list[str]]]:
    """A data file's tables, each holding named word lists."""
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    return {name: {group: listed(entries) for group, entries in table.items()} for name, table in tables.items()}


@cache
def lexicon(file: Path, table: str) -> Phrases:
    """`phrases_of(language, topic)`"""
    return Phrases(word_lists(file)[table])


def find_cues(
    text: str, language: str | None, file: Path, *, min_words: int = MIN_WORDS
) -> defaultdict[str, list[Span]] | Indeterminate:
    """`doc.find_cues(topic)`. `voice.Voice` becomes `doc.unquoted`, `doc.own` and `doc.attributions`."""
    doc = read_doc(text, (), language)
    if language is not None and language not in word_lists(file):
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    if len(doc.tokens) < min_words:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if language is None:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    if not doc.is_in_its_language:
        return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
    return lexicon(file, language).find(doc.tokens)
