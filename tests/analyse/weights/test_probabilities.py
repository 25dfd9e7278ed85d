import numpy as np
import pytest

from parcferme.analyse.weights.probabilities import logistic, softmax


def test_softmax_of_huge_scores_does_not_overflow():
    scores = np.array([[1000, 1000 + np.log(3)], [-1000, -1000]])
    assert softmax(scores) == pytest.approx(np.array([[0.25, 0.75], [0.5, 0.5]]))
    assert softmax(scores.T, axis=0) == pytest.approx(softmax(scores).T)


def test_logistic_takes_a_number_or_an_array_of_any_size():
    assert logistic(np.log(3)) == pytest.approx(0.75)
    assert type(logistic(0)) is float
    assert logistic(np.array([-1e6, 0, 1e6])).tolist() == pytest.approx([0, 0.5, 1])
