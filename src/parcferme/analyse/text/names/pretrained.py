"""The `models` tier's second opinion on English names, from a pretrained BERT tagger."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.names.features import Floats
from parcferme.analyse.text.names.tagger import Tags
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.tokens import LETTER, Tokens
from parcferme.analyse.text.vectors.bert import Bert
from parcferme.analyse.text.vectors.location import NAME_MODEL_FILES, models_in_use
from parcferme.analyse.weights.probabilities import softmax
from parcferme.settings.schema import Settings

MAX_PIECES = 5000
"""Word pieces read of one article: about 22,000 characters and 7 CPU seconds, well within the default `timeout`."""
_WINDOW_PIECES = 200
"""Read at once. On model-labelled articles, this did slightly better than single sentences, and was faster."""
_MIN_PROBABILITY = 1e-4
"""Added to each tagger's probabilities, so that neither can rule a name out alone."""
_MAX_WORD_CHARS = 100
"""BERT reads a longer word as unknown."""
_UNKNOWN, _START, _END = 100, 101, 102
_LABELS = [0, 3, 4, 5, 6, 7, 8, 1, 2]
"""The model's labels in the order of `Tags.probabilities`."""
_WORD_OR_MARK = re.compile(rf"{LETTER}++|\S")
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
"""The model was trained on straight quotation marks."""


class _Piece(NamedTuple):
    id: int
    start: int
    """Its offset in the text."""


class NameModel:
    origin = "model:names+bert-base-NER"

    def __init__(self, folder: Path) -> None:
        self._bert = bert = Bert(NAME_MODEL_FILES, folder, prefix="bert.")
        self._weights, self._bias = bert.tensor("classifier.weight")[_LABELS].T, bert.tensor("classifier.bias")[_LABELS]
        pieces = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        self._ids = {piece: number for number, piece in enumerate(pieces)}

    def revised(self, tags: Tags, text: str, tokens: Tokens, sentences: Iterable[Sentence]) -> Tags:
        """The geometric mean of both taggers' probabilities. Words after `MAX_PIECES` keep those of `tags`.

        On model-labelled articles, the mean found more names and fewer wrong ones than either tagger alone.
        """
        read: dict[int, Floats] = {}
        for window in self._windows(text, sentences):
            states = self._bert.states([[_START, *(piece.id for piece in window), _END]])[0, 1:-1]
            shares = softmax(states @ self._weights + self._bias)
            read.update(zip((piece.start for piece in window), shares, strict=True))
        probabilities = tags.probabilities.copy()
        # A word has the label of its first piece.
        if rows := [at for at, start in enumerate(tokens.starts) if start in read]:
            theirs = np.array([read[tokens.starts[at]] for at in rows])
            means = np.sqrt((probabilities[rows] + _MIN_PROBABILITY) * (theirs + _MIN_PROBABILITY))
            probabilities[rows] = means / means.sum(axis=1, keepdims=True)
        return tags._replace(probabilities=probabilities)

    def _windows(self, text: str, sentences: Iterable[Sentence]) -> Iterator[list[_Piece]]:
        """Each holds whole sentences, or a part of one that is longer than a window."""
        window: list[_Piece] = []
        left = MAX_PIECES
        for sentence in sentences:
            words = _WORD_OR_MARK.finditer(text, sentence.start, sentence.end)
            pieces = list(islice((piece for word in words for piece in self._pieces(word[0], word.start())), left))
            left -= len(pieces)
            if window and len(window) + len(pieces) > _WINDOW_PIECES:
                yield window
                window = []
            if len(pieces) > _WINDOW_PIECES:
                yield from (pieces[at : at + _WINDOW_PIECES] for at in range(0, len(pieces), _WINDOW_PIECES))
            else:
                window += pieces
        if window:
            yield window

    def _pieces(self, word: str, start: int) -> list[_Piece]:
        """WordPiece: the longest piece in the vocabulary, again and again. An invisible mark has no pieces."""
        if len(word) == 1 and not word.isprintable():
            return []
        if len(word) > _MAX_WORD_CHARS:
            return [_Piece(_UNKNOWN, start)]
        word, pieces, at = word.translate(_PLAIN_QUOTES), [], 0
        while at < len(word):
            mark = "##" if at else ""
            end = next((end for end in range(len(word), at, -1) if mark + word[at:end] in self._ids), None)
            if end is None:
                return [_Piece(_UNKNOWN, start)]
            pieces.append(_Piece(self._ids[mark + word[at:end]], start + at))
            at = end
        return pieces


def name_model_for(settings: Settings, language: Language) -> NameModel | None:
    """None if it is not in use. Never downloads. Raises `StageFailed` with `model_error` if it cannot be loaded."""
    name = models_in_use(settings).get(NAME_MODEL_FILES)
    return _loaded(name) if name and language.code == "en" else None


@cache
def _loaded(name: str) -> NameModel:
    return NameModel(NAME_MODEL_FILES.folder(name))
