"""The parts of the verdict's recipe recover what they were shown."""

import numpy as np
import pytest

from parcferme.analyse.parse.verdict.model import kind_scores
from parcferme.analyse.weights.probabilities import softmax
from training.verdict.boosting import fit_trees
from training.verdict.network import fit_network


def test_network_and_trees_recover_the_rates_they_were_shown():
    random = np.random.default_rng(0)
    table = np.repeat(np.float32([[0] * 8, [7] * 8]), 1000, axis=0)
    kinds = (random.random(2000) < np.where(table[:, 0], 0.8, 0.1)).astype(int)
    weights = np.ones(2000, np.float32)
    fitted = *fit_network(table, kinds, weights), fit_trees(table, kinds == 0, weights)
    assert [softmax(kind_scores(row, *fitted))[1] for row in table[[0, -1]]] == pytest.approx([0.1, 0.8], abs=0.05)
