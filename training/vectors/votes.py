"""Token votes: a ridge regression on pretrained models' input vectors, folded into a row of scores for each token."""

from collections.abc import Sequence

import numpy as np
from safetensors import safe_open
from scipy import sparse
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from parcferme.analyse.text.vectors.static import OPENING_CHARS, table, token_ids
from parcferme.analyse.text.vectors.votes import vote_weights
from training.teachers import XLM_R, teacher_file
from training.vectors.pages import Page
from training.vectors.train import HALF_WEIGHT_SHARE, unit
from training.vectors.vocabulary import folded_pieces

CREDIT = f"Its token votes draw on the input vectors of {XLM_R} (Conneau et al.; MIT)."
_STEPS_PER_DEVIATION = 4


def input_vectors(model: str) -> np.ndarray:
    """For each token of the table, the mean of its spellings' vectors in a model, centred and at length 1."""
    pieces = ModelProto.FromString(teacher_file(model, "sentencepiece.bpe.model").read_bytes())
    weights = safe_open(teacher_file(model, "model.safetensors"), framework="np")
    (name,) = (name for name in weights.offset_keys() if name.endswith("word_embeddings.weight"))
    # The model numbers its tokens one higher than its sentencepiece file does.
    theirs = weights.get_tensor(name)[1:]
    spellings = [(share, table().pieces.whole.piece_to_id(piece), at) for at, piece, share in folded_pieces(pieces)]
    shares, rows, columns = map(np.array, zip(*spellings, strict=True))
    mixing = sparse.csr_array((shares / np.bincount(rows, shares)[rows], (rows, columns)), (len(table()), len(theirs)))
    ours = mixing.astype("f4") @ theirs
    return unit(ours - ours.mean(axis=0))


def by_rarity(vectors: np.ndarray, pages: Sequence[Page]) -> np.ndarray:
    """The tokens' vectors, shortened the more the commoner a token is. The unknown token's is zero."""
    ids = np.concatenate([token_ids(page.text[:OPENING_CHARS]) for page in pages])
    in_pages = np.bincount(ids, minlength=len(table())) / len(ids)
    in_general = np.exp(table().pieces.whole.get_score(list(range(len(table())))))
    rarity = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + (in_pages + in_general) / 2)
    rarity[0] = 0
    return vectors * rarity.astype("f4")[:, None]


def summed(texts: Sequence[tuple[np.ndarray, np.ndarray | None]], vectors: np.ndarray) -> np.ndarray:
    """For each text, given as ids and emphasis, its tokens' vectors, weighted as their votes will be."""
    return np.array([vote_weights(ids, emphasis) @ vectors[ids] for ids, emphasis in texts])


def balanced(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Gives every label the same total weight. Otherwise rare labels are seldom predicted."""
    totals = np.bincount(labels, weights)
    return weights * totals.mean() / totals[labels]


def ridge(inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """A column of slopes for each label. A text's scores add up to zero."""
    truths = np.eye(labels.max() + 1)[labels] - 1 / (labels.max() + 1)
    weighted = inputs.T * balanced(labels, weights)
    return np.linalg.solve(weighted @ inputs + penalty * np.eye(len(weighted)), weighted @ truths)


def stored_votes(vectors: np.ndarray, slopes: np.ndarray) -> dict[str, np.ndarray]:
    """The arrays that `Votes.stored_in` reads. Coarse steps compress well."""
    votes = vectors @ slopes.astype("f4")
    step = max(votes.std() / _STEPS_PER_DEVIATION, np.abs(votes).max() / np.iinfo(np.int8).max)
    return {"votes": np.rint(votes / step).astype(np.int8), "vote_step": np.float32(step)}
