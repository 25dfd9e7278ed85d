"""The domain model's token votes, which are for the top levels."""

import numpy as np

from parcferme.analyse.deconstruct.domain.model import article_tokens
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.settings.schema import ENCODER
from training.openings import opening_of
from training.vectors.pages import Page
from training.vectors.votes import XLM_R, by_rarity, input_vectors, ridge, stored_votes, summed

# What one row of each kind counts for, and the pull to zero. Chosen on the working halves.
WEIGHTS = {"example": 2.0, "lead": 2.0, "term": 0.2, "sib200": 0.4, "word": 0.3}
PENALTY = 0.4
ENCODER_LENGTH = 0.5
"""Of the encoder's input vectors, beside XLM-R's."""


def fit_votes(
    labelled: dict[str, list[tuple[str, str]]], desks: tuple[str, ...], pages: list[Page]
) -> dict[str, np.ndarray]:
    """`labelled` holds texts with their labels, by kind. The pages only tell which tokens are common."""
    vectors = by_rarity(np.hstack([input_vectors(XLM_R), ENCODER_LENGTH * input_vectors(ENCODER)]), pages)
    rows = [(kind, text, name) for kind, texts in labelled.items() for text, name in texts]
    inputs = summed([article_tokens(opening_of(text)) for _, text, _ in rows], vectors)
    labels = np.array([desks.index(default_taxonomy().paths[name][0]) for _, _, name in rows])
    weights = np.array([WEIGHTS[kind] for kind, _, _ in rows])
    return stored_votes(vectors, ridge(inputs, labels, weights, PENALTY))
