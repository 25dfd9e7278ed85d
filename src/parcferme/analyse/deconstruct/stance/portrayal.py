"""How a sentence portrays a target: negative, neutral or positive. Trained by `training/stance`.

One small network serves both tiers. It reads a vector for each token and the token's distance from the target. The
default tier looks the vectors up by word; the `[models]` tier takes them from the encoder.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.tokens import fold
from parcferme.analyse.text.vectors.encoder import Encoder, Vectors
from parcferme.analyse.weights.files import FOLDER, open_weights
from parcferme.model.evidence import Span

LABELS = ("negative", "neutral", "positive")
DATA = Path(__file__).parent / "data"
DISTANCES = np.array([-20, -12, -7, -4, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 21])
"""Tokens from the target at which a new place begins."""
TARGET_PLACE = 7
REACH_CHARS = 300
"""Read on each side of the target, which bounds the work. Few sentences are longer."""
UNKNOWN_WORD, TARGET_WORD = 0, 1

TOKEN = re.compile(r"[\w\u0300-\u036f\u0900-\u0963\u200c\u200d]+|\S")
Indices = NDArray[np.intp]


class Target(NamedTuple):
    sentence: str
    span: Span


def portrayals(targets: Sequence[Target], language: str, encoder: Encoder | None = None) -> Vectors:
    """For each target, the probabilities of `LABELS`. The language must have a table in `data/cues.toml`."""
    if not targets:
        return np.zeros((0, len(LABELS)), dtype=np.float32)
    near = list(map(_surroundings, targets))
    if encoder is None:
        rows, vectors = _word_table(language)
        ids, places = zip(*(word_ids(target, rows) for target in near), strict=True)
        return _network("words").chances(vectors[np.concatenate(ids)].astype(np.float32), places)
    read = {sentence: encoder.encode(sentence) for sentence in {target.sentence for target in near}}
    return _network("encoder").chances(
        np.concatenate([read[sentence].vectors for sentence, _ in near]),
        [token_places(read[sentence].spans, span) for sentence, span in near],
    )


def stands_alone(language: str, encoder: Encoder | None) -> bool:
    """Outside English the default tier knows a few thousand words, and may miss the one that turns a sentence."""
    return encoder is not None or language == "en"


def _surroundings(target: Target) -> Target:
    sentence, (start, end) = target
    if not 0 <= start < end <= len(sentence) or sentence[start:end].isspace():
        raise ValueError(f"the span {start}:{end} holds no target in a sentence of {len(sentence)} characters")
    cut = max(start - REACH_CHARS, 0)
    return Target(sentence[cut : end + REACH_CHARS], (start - cut, end - cut))


def tokens_in(text: str) -> list[str]:
    return TOKEN.findall(fold(text))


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

    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self._weights = {name[4:]: arrays[name].astype(np.float32) for name in arrays if name.startswith("net.")}

    def chances(self, vectors: Vectors, sentences: Sequence[Indices]) -> Vectors:
        weights, places = self._weights, np.concatenate(sentences)
        starts = np.cumsum([0, *map(len, sentences[:-1])])
        states = self._dense("read", vectors) * weights["gain.weight"][places] + weights["place.weight"][places]
        for layer in ("near", "nearer"):
            before, after = np.roll(states, 1, axis=0), np.roll(states, -1, axis=0)
            before[starts] = after[starts - 1] = 0
            states = states + np.maximum(self._dense(layer, np.hstack([before, states, after])), 0)
        heed = np.exp((self._dense("heed", states) + weights["heed_place.weight"][places]).clip(-60, 60))
        pooled = [
            np.add.reduceat(states * share, starts) / np.add.reduceat(share, starts)
            for share in (heed, (places == TARGET_PLACE).astype(np.float32)[:, None])
        ]
        scores = self._dense("answer", np.hstack(pooled))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Vectors = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def _dense(self, name: str, rows: Vectors) -> Vectors:
        mapped: Vectors = rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return mapped


@cache
def _network(name: str) -> _Network:
    return _Network(FOLDER / f"{name}.npz")


@cache
def _word_table(language: str) -> tuple[dict[str, int], NDArray[np.int8]]:
    with open_weights("words") as arrays:
        words = arrays[f"words.{language}"].tobytes().decode().split("\n")
        return {word: row for row, word in enumerate(words)}, arrays[f"vectors.{language}"]
