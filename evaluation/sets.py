"""The labelled sets, their split into a working and a reported half, and the measures that every field shares.

Each field's module has `figures(corpus, half, encoder) -> list[Figure]`. `corpus` is the folder that holds `text/`.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

Half = Literal["working", "reported"]
Row = dict[str, Any]

SURE = 0.85
"""The confidence from which a label is promised to be right that often."""
_BINS = 10


def load_set(corpus: Path, name: str, half: Half) -> list[Row]:
    """One half of a set such as `topic/sib200`."""
    with gzip.open(corpus / "text" / f"{name}.jsonl.gz") as lines:
        return [row for row in map(json.loads, lines) if half_of(document_of(name, row["id"])) == half]


def document_of(name: str, row_id: str) -> str:
    """What the rows that must stay together share: a sentence's translations, a document's sentences."""
    if name == "topic/sib200":
        return row_id.rpartition("-")[2]
    if name.endswith("/gum"):
        return re.sub(r"-\d+$", "", row_id)
    return row_id.partition("#")[0]


def half_of(document: str) -> Half:
    return "reported" if sha256(document.encode()).digest()[0] % 2 else "working"


@dataclass(frozen=True, slots=True)
class Answer:
    truth: str
    given: str | None
    """None is an abstention, which counts as wrong."""
    confidence: float = 0

    @property
    def is_right(self) -> bool:
        return self.given == self.truth


@dataclass(frozen=True, slots=True)
class Figure:
    """One row of the benchmark's table. None is a measure that does not apply."""

    field: str
    set: str
    measure: str
    value: float
    rows: int
    target: float | None = None
    baseline: float | None = None
    coverage: float | None = None
    calibration_error: float | None = None
    sure_accuracy: float | None = None
    sure_coverage: float | None = None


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


def label_figure(
    field: str, name: str, measure: Literal["accuracy", "macro-F1"], answers: Sequence[Answer], target: float | None
) -> Figure:
    """A label's row. Its baseline is always to give the commonest truth."""
    score = accuracy if measure == "accuracy" else macro_f1
    truths = [answer.truth for answer in answers]
    commonest = max(sorted(set(truths)), key=truths.count)
    return Figure(
        field,
        name,
        measure,
        score(answers),
        len(answers),
        target,
        score([Answer(truth, commonest) for truth in truths]),
        coverage(answers),
        calibration_error(answers),
        *when_sure(answers),
    )
