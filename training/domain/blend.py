"""Fit the weights that blend the domain model's scores for the top levels, and the confidence of a declared domain.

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
from parcferme.analyse.deconstruct.calibration import after_reading
from parcferme.analyse.deconstruct.domain.decide import USUAL_PROBABILITY
from parcferme.analyse.deconstruct.domain.declared import declared_domain
from parcferme.analyse.deconstruct.domain.model import desk_inputs, head, read_subject
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.model.evidence import Domain, Indeterminate
from training.blends import FOLDS, calibrated_out_of_fold, fit_blend, fit_calibration, folds_of, held_out_scores
from training.openings import opening_of
from training.vectors.pages import parsed_pages

LICENCE = (
    "CC BY-SA 4.0. Fitted on model-labelled news pages, NTREX (Microsoft; CC BY-SA 4.0) and SIB-200 (Adelani et al.; "
    "CC BY-SA 4.0). It holds none of their text."
)
# Chosen by cross-validation, and on the working half of MasakhaNEWS.
WEIGHTS = {"article": 1, "lead": 0.4, "sentence": 0.15, "sib200": 0.05}
PENALTY = 0.3
_LEAD_CHARS, _SENTENCES = 400, 2


class Example(NamedTuple):
    kind: str
    opening: Opening
    desks: list[str]
    group: str
    declared: Domain | Indeterminate | None = None


def examples(corpus: Path, work: Path) -> Iterator[Example]:
    pages = {page.url: page for page in parsed_pages(corpus, work) if page.url}
    for row in labelled_articles(corpus, work):
        page = pages.get(row["url"])
        declared = page and declared_domain(page.url, page.declared, default_taxonomy(), title=page.title)[0]
        texts = [("article", row["text"], row["title"]), ("lead", row["text"][:_LEAD_CHARS], row["title"])]
        texts += [("sentence", sentence, "") for sentence in row["key"][:_SENTENCES]]
        for kind, text, title in texts:
            yield Example(kind, opening_of(text, title or "", row["language"]), row["domain"], row["site"], declared)
    for row in load_set(corpus, "topic/sib200", "working"):
        if label := SIB_LABELS.get(row["label"]):
            opening, desk = opening_of(row["text"], "", row["language"]), default_taxonomy().paths[label][0]
            yield Example("sib200", opening, [desk], document_of("topic/sib200", row["id"]))


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    found = [one for one in examples(corpus, work) if set(one.desks) & set(head().desks)]
    inputs = np.array([desk_inputs(one.opening, read_subject(one.opening, None)) for one in found])
    right = np.array([[desk in one.desks for desk in head().desks] for one in found])
    weights, folds = np.array([WEIGHTS[one.kind] for one in found]), folds_of(one.group for one in found)
    blends = [fit_blend(inputs, right, weights * (folds != fold), PENALTY) for fold in range(FOLDS)]
    read, declared, sites = [], [], []
    for one, rows, fold in zip(found, inputs, folds, strict=True):
        probabilities = dict(zip(head().desks, softmax(rows @ blends[fold]).tolist(), strict=True))
        if one.kind == "article":
            desk = max(probabilities, key=probabilities.__getitem__)
            read.append(_answer(one, desk, probabilities[desk]))
        if one.kind in ("article", "lead") and isinstance(one.declared, Domain):
            desk = one.declared.path[0]
            probability = after_reading(one.declared.confidence, probabilities[desk], USUAL_PROBABILITY)
            declared.append(_answer(one, desk, probability))
            sites.append(one.group)
    blend, curve = fit_blend(inputs, right, weights, PENALTY), fit_calibration(declared)
    np.savez_compressed(out / "desks.npz", blend=blend, declared_curve=curve, licence=LICENCE)
    scores = held_out_scores("articles, domain", read)
    return scores | held_out_scores("declared, domain", calibrated_out_of_fold(declared, sites))


def _answer(example: Example, desk: str, probability: float) -> Answer:
    return Answer(desk if desk in example.desks else example.desks[0], desk, probability)
