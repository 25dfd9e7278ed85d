"""The teacher's vectors for words and starts of words. They are alike across languages, so one teaches another."""

import re
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from parcferme.analyse.text.names.features import MAX_PIECE_LETTERS, Keys, piece_hashes
from parcferme.analyse.text.names.rules import SCRIPTS
from training.teachers import LABSE, teacher_file

_OTHERS = 40_000
"""A tagger also has this many of the commonest pieces in digits and Latin letters."""


class Pieces(NamedTuple):
    keys: Keys
    """Sorted."""
    vectors: np.ndarray
    """With a row of zeros at the end, for a word that has no piece."""
    in_script: dict[str, np.ndarray]


def teacher_pieces() -> Pieces:
    vocabulary = teacher_file(LABSE, "vocab.txt").read_text(encoding="utf-8").split("\n")
    letters = {script: re.compile(pattern) for script, pattern in SCRIPTS.items()}
    wanted = re.compile("|".join((*SCRIPTS.values(), "[0-9]")))
    ranks = np.array(
        [at for at, word in enumerate(vocabulary) if wanted.match(word) and len(word) <= MAX_PIECE_LETTERS]
    )
    keys, firsts = np.unique(piece_hashes([vocabulary[rank] for rank in ranks]), return_index=True)
    ranks = ranks[firsts]
    words = [vocabulary[rank] for rank in ranks]
    with safe_open(teacher_file(LABSE, "model.safetensors"), "np") as model:
        vectors = model.get_tensor("embeddings.word_embeddings.weight")[np.append(ranks, 0)]
    vectors -= vectors.mean(axis=0)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors) / vectors.shape[1])[:, None]
    vectors[-1] = 0
    shared = np.array([word.isascii() for word in words]) & (ranks < _OTHERS)
    in_script = {script: shared | [bool(letter.match(word)) for word in words] for script, letter in letters.items()}
    return Pieces(keys, vectors, in_script)
