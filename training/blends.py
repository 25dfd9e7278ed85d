"""Fits the few weights that blend a label's scores, and the curve that turns its probability into a confidence."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from evaluation.labels import Answer, accuracy, calibration_error
from parcferme.analyse.deconstruct.calibration import calibrated, log_odds

FOLDS = 5


def folds_of(groups: Iterable[str]) -> np.ndarray:
    return np.array([crc32(group.encode()) % FOLDS for group in groups])


def fit_blend(
    scores: np.ndarray, right: np.ndarray, weights: np.ndarray, penalty: float, offsets: np.ndarray | float = 0
) -> np.ndarray:
    """The weights of a softmax over `scores[text, label] @ weights + offsets`. `right` marks the right labels."""

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = softmax(scores @ slopes + offsets, axis=1) + 1e-12
        hit = (probabilities * right).sum(axis=1)
        gap = weights[:, None] * (probabilities - probabilities * right / hit[:, None])
        cost = -weights @ np.log(hit) + (penalty * slopes) @ slopes / 2
        return cost, np.tensordot(gap, scores, 2) + penalty * slopes

    return minimize(loss, np.zeros(scores.shape[2]), jac=True, method="L-BFGS-B").x


def fit_calibration(answers: Sequence[Answer], signals: Sequence[Sequence[float]] | None = None) -> np.ndarray:
    """The curve that `calibrated` reads. The answers are for held-out texts, with a probability as their confidence."""
    odds = [[log_odds(answer.confidence), *(signals[at] if signals else ())] for at, answer in enumerate(answers)]
    model = LogisticRegression(C=10).fit(odds, [answer.is_right for answer in answers])
    return np.append(model.coef_[0], model.intercept_)


def with_confidence(answer: Answer, curve: np.ndarray, signals: Sequence[float] = ()) -> Answer:
    return replace(answer, confidence=calibrated(answer.confidence, curve, signals))


def calibrated_out_of_fold(answers: Sequence[Answer], groups: Iterable[str]) -> list[Answer]:
    """Each answer with its confidence from a curve that was fitted without its group."""
    pairs = list(zip(answers, folds_of(groups), strict=True))
    curves = [fit_calibration([answer for answer, at in pairs if at != fold]) for fold in range(FOLDS)]
    return [with_confidence(answer, curves[at]) for answer, at in pairs]


def held_out_scores(name: str, answers: Sequence[Answer]) -> dict[str, float]:
    return {f"{name}_accuracy": accuracy(answers), f"{name}_calibration_error": calibration_error(answers)}
