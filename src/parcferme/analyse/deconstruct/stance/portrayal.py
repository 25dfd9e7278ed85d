"""How a sentence portrays a target: negative, neutral or positive. Trained by `training/stance`.

One small network serves both tiers. It reads a vector for each token and the token's distance from the target. The
default tier looks the vectors up by word; the `[models]` tier takes them from the encoder.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.tokens import fold, tokenise
from parcferme.analyse.text.vectors.encoder import Encoder, Vectors
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import softmax
from parcferme.model.evidence import Span

LABELS = ("negative", "neutral", "positive")
DISTANCES = np.array([-20, -12, -7, -4, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 21])
"""A token's place is its distance from the target, binned at these edges."""
TARGET_PLACE = 7
REACH_CHARS = 300
"""Read on each side of the target, which bounds the work. Few sentences are longer."""
UNKNOWN_WORD, TARGET_WORD = 0, 1

Indices = NDArray[np.intp]


class Target(NamedTuple):
    sentence: str
    span: Span


def portrayals(targets: Sequence[Target], language: Language, encoder: Encoder | None = None) -> Vectors:
    """For each target, the probabilities of `LABELS`. `can_portray` must hold."""
    if not targets:
        return np.zeros((0, len(LABELS)), dtype=np.float32)
    near = list(map(_surroundings, targets))
    if encoder is None:
        rows, vectors = load_weights("words", word_table, str(language.code))
        ids, places = zip(*(word_ids(target, rows) for target in near), strict=True)
        return load_weights("words", _Network).probabilities(vectors[np.concatenate(ids)].astype(np.float32), places)
    read = {sentence: encoder.encode(sentence) for sentence in {target.sentence for target in near}}
    return load_weights("encoder", _Network).probabilities(
        np.concatenate([read[sentence].vectors for sentence, _ in near]),
        [token_places(read[sentence].spans, span) for sentence, span in near],
    )


def can_portray(language: Language, encoder: Encoder | None) -> bool:
    """Without the encoder, the model needs a word table for the language."""
    return encoder is not None or f"words.{language.code}" in load_weights("words", frozenset)


def _surroundings(target: Target) -> Target:
    sentence, (start, end) = target
    if not 0 <= start < end <= len(sentence) or sentence[start:end].isspace():
        raise ValueError(f"the span {start}:{end} holds no target in a sentence of {len(sentence)} characters")
    cut = max(start - REACH_CHARS, 0)
    return Target(sentence[cut : end + REACH_CHARS], (start - cut, end - cut))


def tokens_in(text: str) -> list[str]:
    """The folded words, and each punctuation mark between them."""
    tokens = tokenise(text)
    pairs = zip(tokens.gaps, [*tokens.folded, ""], strict=True)
    return [token for gap, word in pairs for token in (*fold(gap), word) if token.strip()]


def word_ids(target: Target, rows: dict[str, int]) -> tuple[Indices, Indices]:
    """Each token's row and place. The target is one blank token, so that who it is cannot sway the answer."""
    sentence, (start, end) = target
    before, after = ([rows.get(t, UNKNOWN_WORD) for t in tokens_in(p)] for p in (sentence[:start], sentence[end:]))
    places = DISTANCES.searchsorted(np.arange(-len(before), len(after) + 1), side="right")
    return np.array([*before, TARGET_WORD, *after]), places


def token_places(spans: NDArray[np.int64], target: Span) -> Indices:
    first = min(int((spans[:, 1] <= target[0]).sum()), len(spans) - 1)
    last = max(int((spans[:, 0] < target[1]).sum()) - 1, first)
    index = np.arange(len(spans))
    return DISTANCES.searchsorted(np.minimum(index - first, 0) + np.maximum(index - last, 0), side="right")


class _Network:
    """Mirrors `training/stance/network.py`, on sentences laid end to end."""

    def __init__(self, arrays: Arrays) -> None:
        self._weights = {name[4:]: arrays[name].astype(np.float32) for name in arrays if name.startswith("net.")}

    def probabilities(self, vectors: Vectors, sentences: Sequence[Indices]) -> Vectors:
        weights, places = self._weights, np.concatenate(sentences)
        starts = np.cumsum([0, *map(len, sentences[:-1])])
        states = self._dense("read", vectors) * weights["gain.weight"][places] + weights["place.weight"][places]
        for layer in ("near", "nearer"):
            before, after = np.roll(states, 1, axis=0), np.roll(states, -1, axis=0)
            before[starts] = after[starts - 1] = 0
            states = states + np.maximum(self._dense(layer, np.hstack([before, states, after])), 0)
        attention = np.exp((self._dense("attention", states) + weights["attention_place.weight"][places]).clip(-60, 60))
        pooled = [
            np.add.reduceat(states * share, starts) / np.add.reduceat(share, starts)
            for share in (attention, (places == TARGET_PLACE).astype(np.float32)[:, None])
        ]
        return softmax(self._dense("answer", np.hstack(pooled)))

    def _dense(self, name: str, rows: Vectors) -> Vectors:
        mapped: Vectors = rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return mapped


def word_table(arrays: Arrays, code: str) -> tuple[dict[str, int], NDArray[np.int8]]:
    """A language's words with their rows, and a vector for each row."""
    words = arrays[f"words.{code}"].tobytes().decode().split("\n")
    return {word: row for row, word in enumerate(words)}, arrays[f"vectors.{code}"]
