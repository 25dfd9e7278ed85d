"""Scores labels that come with a confidence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from evaluation.figures import Figure

SURE = 0.85
"""The confidence from which a label counts as sure."""
_BINS = 10


@dataclass(frozen=True, slots=True)
class Answer:
    truth: str
    given: str | None
    """None is an abstention, which counts as wrong."""
    confidence: float = 0
    id: str = ""

    @property
    def is_right(self) -> bool:
        return self.given == self.truth


def accuracy(answers: Sequence[Answer]) -> float:
    return sum(answer.is_right for answer in answers) / len(answers)


def macro_f1(answers: Sequence[Answer]) -> float:
    """The mean F1 of the labels that occur as a truth."""
    scores = []
    for label in sorted({answer.truth for answer in answers}):
        hits = sum(answer.is_right for answer in answers if answer.truth == label)
        scores.append(2 * hits / sum((answer.truth == label) + (answer.given == label) for answer in answers))
    return sum(scores) / len(scores)


def coverage(answers: Sequence[Answer]) -> float:
    return sum(answer.given is not None for answer in answers) / len(answers)


def calibration_error(answers: Sequence[Answer]) -> float | None:
    """The mean gap between confidence and accuracy, in ten equal bins, over the rows that were answered."""
    gaps: defaultdict[int, float] = defaultdict(float)
    given = [answer for answer in answers if answer.given is not None]
    for answer in given:
        gaps[min(int(answer.confidence * _BINS), _BINS - 1)] += answer.is_right - answer.confidence
    return sum(map(abs, gaps.values())) / len(given) if given else None


def when_sure(answers: Sequence[Answer]) -> tuple[float | None, float]:
    """The accuracy of the answers with a confidence of `SURE` or more, and their share of all rows."""
    sure = [answer for answer in answers if answer.given is not None and answer.confidence >= SURE]
    return accuracy(sure) if sure else None, len(sure) / len(answers)


def label_figures(
    set_name: str, field: str, measure: Callable[[Sequence[Answer]], float], answers: Sequence[Answer]
) -> Iterator[Figure]:
    """The baseline always gives the commonest label."""
    truths = [answer.truth for answer in answers]
    commonest = max(sorted(set(truths)), key=truths.count)
    baseline = measure([Answer(truth, commonest) for truth in truths])
    errors = [f"{answer.id}: {answer.given} for {answer.truth}" for answer in answers if not answer.is_right]
    yield Figure(
        set_name, f"{field}_{measure.__name__}", measure(answers), len(answers), {"baseline": baseline}, errors
    )
    right_when_sure, share_sure = when_sure(answers)
    for name, value, cases in (
        ("coverage", coverage(answers), len(answers)),
        ("calibration_error", calibration_error(answers), sum(answer.given is not None for answer in answers)),
        ("right_when_sure", right_when_sure, round(share_sure * len(answers))),
        ("share_sure", share_sure, len(answers)),
    ):
        if value is not None:
            yield Figure(set_name, f"{field}_{name}", value, cases)
