"""What each model reads of the pages and texts in this folder, which we wrote. `drift.py` makes digests of it."""

import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from parcferme.analyse.deconstruct.domain.model import article_tokens, desk_inputs, read_subject
from parcferme.analyse.deconstruct.domain.spelling import letter_runs
from parcferme.analyse.deconstruct.genre.model import features as genre_features
from parcferme.analyse.deconstruct.genre.register import own_words
from parcferme.analyse.deconstruct.points.signals import read_sentences, sentence_signals
from parcferme.analyse.deconstruct.stance.portrayal import Target, token_places, word_ids, word_table
from parcferme.analyse.deconstruct.voice import RATES
from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.cues import NAME_SLOTS
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.letters import WORD_SLOTS
from parcferme.analyse.parse.body.outline import read_outline
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.reading import first_view
from parcferme.analyse.parse.verdict.evidence import evidence_of
from parcferme.analyse.parse.verdict.notices import line_features
from parcferme.analyse.stories.articles import text_meaning
from parcferme.analyse.stories.terms import sound_of, words_in
from parcferme.analyse.text.names.features import Index, Lists, list_inputs, list_marks, pieces_of, word_keys
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.names.rating import entity_features
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.phrases import phrases_of
from parcferme.analyse.text.speech.attributions import attribute
from parcferme.analyse.text.speech.model import Options, SpeechModel, with_forms
from parcferme.analyse.text.speech.speakers import Speakers
from parcferme.analyse.text.tokens import tokenise
from parcferme.analyse.text.vectors.static import table, token_ids
from parcferme.analyse.text.vectors.votes import vote_weights
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.model.evidence import Span
from training.openings import opening_of
from training.plain_text import doc_of_lines

Values = Iterator[ArrayLike]

_HERE = Path(__file__).parent
TEXTS: dict[str, str] = tomllib.loads((_HERE / "texts.toml").read_text(encoding="utf-8"))
_OTHER_SCRIPTS = {
    "ne": "सीता शर्माले पोखरामा नयाँ पुलको उद्घाटन गरिन्।",
    "ru": "Анна Петрова открыла новый мост в Казани.",
    "ur": "عائشہ خان نے لاہور میں نئے پل کا افتتاح کیا۔",
}
"""Only the name taggers read these."""


def _pages() -> Iterator[Page]:
    for path in sorted(_HERE.glob("*.html")):
        yield Page(path.read_text(encoding="utf-8"), f"https://news.example/2025/03/{path.stem}")


def _body() -> Values:
    name_weights, word_weights = (np.cos(np.arange(slots)).astype(np.float32) for slots in (NAME_SLOTS, WORD_SLOTS))
    for page in _pages():
        features = Features(read_outline(page, read_layout(page)))
        yield features.fixed()
        yield features.learned(name_weights, word_weights)
        yield features.context(np.linspace(0.03, 0.96, len(features.length), dtype=np.float32))


def _verdict() -> Values:
    for page in _pages():
        evidence = evidence_of(first_view(page))
        yield np.array(list(evidence.signals.values()), float)
        yield from evidence.word_slots()
        for line in (line for zone in evidence.lines.values() for line in zone):
            yield from line_features(line)


def _tokens() -> Values:
    for text in TEXTS.values():
        yield token_ids(text)
        yield table().mean(token_ids(text))


def _domain() -> Values:
    for text in TEXTS.values():
        title, _, body = text.partition("\n\n")
        ids, emphasis = article_tokens(opening_of(body, title))
        yield table().mean(ids, emphasis)
        yield vote_weights(ids, emphasis)
        yield np.sort(letter_runs(text))


def _desks() -> Values:
    for language, text in TEXTS.items():
        opening = opening_of(text, language=language)
        yield desk_inputs(opening, read_subject(opening, None))


def _genre() -> Values:
    for language, text in TEXTS.items():
        opening = opening_of(text, language=language)
        yield genre_features(opening, own_words(opening))
        yield vote_weights(token_ids(text))


def _sentences() -> Values:
    for language, text in TEXTS.items():
        title, _, body = text.partition("\n\n")
        doc = doc_of_lines(body, language)
        yield sentence_signals(doc, title, read_sentences(doc))


def _side() -> Values:
    """Which sentences are the writer's depends on other models, so this covers the word lists."""
    for language, text in TEXTS.items():
        cues = phrases_of(doc_of_lines(text, language).language, "stance").find(tokenise(text))
        yield [len(cues[name]) for name in RATES]


def _targets(text: str) -> list[Target]:
    """The second word of each paragraph."""
    targets = []
    for paragraph in text.split("\n\n"):
        first, second, *_ = paragraph.split(" ")
        targets.append(Target(paragraph, (len(first) + 1, len(first) + 1 + len(second))))
    return targets


def _words() -> Values:
    for language, text in TEXTS.items():
        for target in _targets(text):
            yield from word_ids(target, load_weights("words", word_table, language)[0])


def _encoder() -> Values:
    """The encoder's vectors need a download, and its files are checked by their SHA-256. This covers the places."""
    for target in _targets(TEXTS["en"]):
        offsets = table().pieces.whole.encode(target.sentence, return_type="offset_mapping")["offsets"]
        yield token_places(np.array(offsets, np.intp), target.span)


def _speech() -> Values:
    """Without the name taggers, so that retraining one does not outdate this model."""
    seen: list[str] = []

    class Listener(SpeechModel):
        def speech_probability(self, features: Sequence[str], _: Span) -> float:
            seen.extend(features)
            return 1.0

        def likeliest(self, options: Options, forms: tuple[str, ...], _: Span) -> tuple[str | None, float]:
            seen.extend(feature for features in options.values() for feature in with_forms(features, forms))
            return list(options)[-1], 1.0

    for language, text in TEXTS.items():
        doc = doc_of_lines(text, language)
        speakers = Speakers(doc.text, doc.lexicon, (), Listener({}, {}, {}))
        list(attribute(doc.text, doc.tokens, doc.story, doc.quotations, doc.lexicon, speakers))
    yield np.array([crc32(feature.encode()) for feature in seen])


def _name_tables(arrays: Arrays) -> tuple[Lists, Index]:
    return Lists(arrays["list_keys"], arrays["list_bits"]), Index(arrays["piece_keys"])


def _tagger(script: str, *languages: str) -> Values:
    lists, pieces = load_weights(script, _name_tables)
    for language in languages:
        words = doc_of_lines((TEXTS | _OTHER_SCRIPTS)[language], language).name_tokens
        keys = word_keys(words.written, words.folded, words.gaps, language)
        yield keys.spellings[keys.uses]
        yield keys.gaps[keys.gap_uses]
        yield list_inputs(list_marks(keys.spellings[keys.uses, 0], lists))
        yield from pieces_of(keys.words, pieces)


def _names() -> Values:
    for language, text in TEXTS.items():
        doc = doc_of_lines(text, language)
        yield np.array([candidate.features for candidate in doc.candidates], float)
        entities = merge_mentions(doc.text, doc.names)
        yield np.array(entity_features(doc.text, entities, doc.tagged, (), name_rules(doc.language)), float)


def _stories() -> Values:
    for text in TEXTS.values():
        yield text_meaning(*text.split("\n", 1))
        yield np.array([crc32(sound_of(word).encode()) for word in words_in(text)])


PROBES: dict[str, Callable[[], Values]] = {
    "arabic": partial(_tagger, "arabic", "ur"),
    "body": _body,
    "cyrillic": partial(_tagger, "cyrillic", "ru"),
    "desks": _desks,
    "devanagari": partial(_tagger, "devanagari", "hi", "ne"),
    "domain": _domain,
    "encoder": _encoder,
    "genre": _genre,
    "latin": partial(_tagger, "latin", "en", "de", "fr", "es"),
    "names": _names,
    "sentences": _sentences,
    "side": _side,
    "speech": _speech,
    "stories": _stories,
    "tokens": _tokens,
    "verdict": _verdict,
    "words": _words,
}
