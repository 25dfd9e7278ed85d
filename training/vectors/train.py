"""Build the static token table.

Each token starts from what the encoder makes of it alone, weighted by its rarity. The table is then fitted so that a
sentence's mean points where the encoder's vector for that sentence does. WORK keeps the slow steps' results.
Every classifier that reads the table must be trained again after it.
"""

from hashlib import sha256
from pathlib import Path

import numpy as np
from scipy import sparse
from sentencepiece import SentencePieceProcessor

from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.location import ENCODER_FILES
from parcferme.analyse.text.vectors.static import WIDTH
from parcferme.settings.schema import ENCODER
from training.vectors.pages import parsed_pages
from training.vectors.sentences import taught_sentences
from training.vectors.vocabulary import Vocabulary, choose_vocabulary, latin_part

LICENCE = (
    f"CC BY-SA 4.0. Taught by {ENCODER} (Reimers and Gurevych; Apache-2.0), whose vocabulary comes from XLM-R "
    "(Conneau et al.; MIT). Fitted to sentences of web pages, SIB-200 (Adelani et al.; CC BY-SA 4.0), HiNER "
    "(CFILT; CC BY-SA 4.0) and NewsMTSC (Hamborg and Donnay; MIT). It holds none of their text."
)
HALF_WEIGHT_SHARE = 3e-4
"""The share of running text at which a token starts with half the weight of a rare one."""
STIFFNESS = 0.5
"""How firmly tokens keep their starting vectors. Chosen by the cosine on held-out sentences."""
STEPS = 31
"""Levels on each side of zero. Six bits compress to two thirds of eight."""
_BATCH, _ROUNDS, _HELD_OUT_EVERY = 128, 12, 20


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


def lone_vectors(vocabulary: Vocabulary, encoder: Encoder, work: Path) -> np.ndarray:
    kept = work / f"lone-{sha256(vocabulary.model).hexdigest()[:8]}.npy"
    if not kept.exists():
        rows = [[piece] for piece in vocabulary.teacher_ids]
        batches = [encoder.states(rows[at : at + _BATCH]).mean(axis=1) for at in range(0, len(rows), _BATCH)]
        np.save(kept, np.concatenate(batches))
    return np.load(kept)


def token_counts(vocabulary: Vocabulary, texts: list[str]) -> sparse.csr_array:
    rows = list(map(SentencePieceProcessor(model_proto=vocabulary.model).encode, texts))
    ids = np.array([piece for row in rows for piece in row])
    parts = ((ids > 0).astype(np.float32), ids, np.cumsum([0, *map(len, rows)]))
    return sparse.csr_array(parts, shape=(len(rows), len(vocabulary.shares)))


def fitted(start: np.ndarray, counts: sparse.csr_array, targets: np.ndarray, stiffness: float) -> np.ndarray:
    """One linear map for all tokens, then a ridge correction for each, by conjugate gradients."""
    means = sparse.diags_array(1 / np.maximum(np.linalg.norm(counts @ start, axis=1), 0.5)) @ counts
    inputs = means @ start
    rows = start @ np.linalg.solve(inputs.T @ inputs + 10 * np.eye(start.shape[1], dtype="f4"), inputs.T @ targets)
    seen = np.unique(means.indices)
    local = means[:, seen]
    diagonal = (local * local).sum(axis=0)[:, None] + stiffness
    residual = local.T @ (targets - means @ rows)
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(_ROUNDS):
        pushed = local.T @ (local @ direction) + stiffness * direction
        step = size / (direction * pushed).sum(axis=0)
        rows[seen] += step * direction
        residual -= step * pushed
        size, last = (residual * residual / diagonal).sum(axis=0), size
        direction = residual / diagonal + size / last * direction
    return rows


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    folder = ENCODER_FILES.folder(ENCODER, download=True)
    encoder = Encoder(folder)
    prose = (sentence for page in parsed_pages(corpus, work) for sentence in page.prose[:60])
    vocabulary = choose_vocabulary(folder / "sentencepiece.bpe.model", prose)
    lone = lone_vectors(vocabulary, encoder, work)
    texts, taught = taught_sentences(corpus, work, encoder)

    centred = taught - taught.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1][:, :WIDTH]
    targets = unit(centred @ axes)
    # Not normalised, so that a token with little meaning, which lies near the centre, gets little weight.
    start = lone - lone.mean(axis=0)
    start *= (HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + np.array(vocabulary.shares, dtype="f4")))[:, None]
    start /= np.linalg.norm(start, axis=1).mean()
    counts = token_counts(vocabulary, texts)
    held = np.arange(len(texts)) % _HELD_OUT_EVERY == 0
    trial = fitted(start, counts[~held], targets[~held], STIFFNESS)
    cosine = (unit(counts[held] @ trial) * targets[held]).sum(axis=1).mean()

    rows = fitted(start, counts, targets, STIFFNESS)
    scales = np.abs(rows).max(axis=1) / STEPS
    steps = np.rint(rows / scales[:, None]).astype(np.int8)
    scales[0] = 0
    latin, latin_ids = latin_part(vocabulary.model)
    # Not compressed: to inflate it would take a tenth of a second at every start.
    np.savez(
        out / "tokens.npz",
        vocabulary=np.frombuffer(vocabulary.model, np.uint8),
        steps=steps,
        scales=scales.astype(np.float16),
        licence=LICENCE,
        latin_vocabulary=np.frombuffer(latin, np.uint8),
        latin_ids=np.array(latin_ids, np.int32),
    )
    return {"cosine with the encoder, held-out sentences": float(cosine)}
