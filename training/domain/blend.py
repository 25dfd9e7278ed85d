"""Fit the weights that blend the domain model's scores for the top levels.

The labelled articles are read whole, as a lead and as single sentences. The domain model did not learn from their
labels. It did learn from SIB-200, whose sentences therefore count for little.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from evaluation.labelled_articles import labelled_articles
from evaluation.labels import Answer
from evaluation.parts.domain import SIB_LABELS
from evaluation.sets import document_of, load_set
from parcferme.analyse.deconstruct.domain.model import desk_inputs, head, read_subject
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.analyse.deconstruct.opening import Opening
from training.blends import FOLDS, fit_blend, folds_of, held_out_scores
from training.openings import opening_of

LICENCE = (
    "CC BY-SA 4.0. Fitted on model-labelled news pages, NTREX (Microsoft; CC BY-SA 4.0) and SIB-200 (Adelani et al.; "
    "CC BY-SA 4.0). It holds none of their text."
)
# Chosen by cross-validation, and on the working half of MasakhaNEWS.
WEIGHTS = {"article": 1, "lead": 0.4, "sentence": 0.15, "sib200": 0.05}
PENALTY = 0.05
_LEAD_CHARS, _SENTENCES = 400, 2


class Example(NamedTuple):
    kind: str
    opening: Opening
    desks: list[str]
    group: str


def examples(corpus: Path, work: Path) -> Iterator[Example]:
    for row in labelled_articles(corpus, work):
        texts = [("article", row["text"], row["title"]), ("lead", row["text"][:_LEAD_CHARS], row["title"])]
        texts += [("sentence", sentence, "") for sentence in row["key"][:_SENTENCES]]
        for kind, text, title in texts:
            yield Example(kind, opening_of(text, title or "", row["language"]), row["domain"], row["site"])
    for row in load_set(corpus, "topic/sib200", "working"):
        if label := SIB_LABELS.get(row["label"]):
            opening, desk = opening_of(row["text"], "", row["language"]), default_taxonomy().paths[label][0]
            yield Example("sib200", opening, [desk], document_of("topic/sib200", row["id"]))


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    found = [one for one in examples(corpus, work) if set(one.desks) & set(head().desks)]
    inputs = np.array([desk_inputs(one.opening, read_subject(one.opening, None)) for one in found])
    right = np.array([[desk in one.desks for desk in head().desks] for one in found])
    weights, folds = np.array([WEIGHTS[one.kind] for one in found]), folds_of(one.group for one in found)
    np.savez_compressed(out / "desks.npz", blend=fit_blend(inputs, right, weights, PENALTY), licence=LICENCE)
    blends = [fit_blend(inputs, right, weights * (folds != fold), PENALTY) for fold in range(FOLDS)]
    answers = []
    for one, rows, fold in zip(found, inputs, folds, strict=True):
        if one.kind == "article":
            probabilities = softmax(rows @ blends[fold])
            given = head().desks[probabilities.argmax()]
            answers.append(Answer(given if given in one.desks else one.desks[0], given, float(probabilities.max())))
    return held_out_scores("articles, domain", answers)
