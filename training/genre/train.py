"""Train the type model. WORK keeps the parsed pages.

The linear model and the tokens' votes are fitted five times, each time without a fifth of the sites. Their blend and
the confidence curves are fitted on what they then say of the texts that they did not see.
"""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from evaluation.labels import Answer
from parcferme.analyse.deconstruct.calibration import after_reading
from parcferme.analyse.deconstruct.domain.address import read_address
from parcferme.analyse.deconstruct.genre.cues import interview_questions
from parcferme.analyse.deconstruct.genre.decide import USUAL_PROBABILITY
from parcferme.analyse.deconstruct.genre.declared import declared_types
from parcferme.analyse.deconstruct.genre.model import TYPES, UNLISTED, blend_inputs, features, sureness
from parcferme.analyse.deconstruct.genre.register import GROUPS, own_words
from parcferme.analyse.deconstruct.genre.text import PURPOSES, conversation_odds, purpose_probabilities, type_signals
from parcferme.analyse.deconstruct.opening import Opening, read_opening
from parcferme.analyse.deconstruct.voice import voice_of
from parcferme.analyse.text.language import codes_with
from parcferme.analyse.text.vectors.static import WIDTH
from training.blends import (
    FOLDS,
    calibrated_out_of_fold,
    fit_blend,
    fit_calibration,
    folds_of,
    held_out_scores,
    with_confidence,
)
from training.genre.texts import Text, labelled_texts
from training.openings import opening_of
from training.plain_text import doc_of_lines
from training.vectors.pages import Page, parsed_pages
from training.vectors.votes import CREDIT, XLM_R, balanced, by_rarity, input_vectors, ridge, stored_votes, summed

SOURCES = (
    "model-labelled pages from the evaluation sets of article-extraction-benchmark (Zyte), Fundus, trafilatura, "
    "web-content-extraction-benchmark and Readability, other model-labelled news pages, NTREX (Microsoft; "
    "CC BY-SA 4.0), Article-Bias-Prediction (Baly et al.; Apache-2.0)"
)
LICENCE = (
    f"CC BY-SA 4.0, as is the token table that it reads, whose file holds further credits. Trained on {SOURCES} and "
    f"on our own examples. It holds none of their text. {CREDIT}"
)
HELD_OUT = "held_out.pickle"
"""For `training/side`: the type that each text gets from models that did not see it."""
# Chosen on the working halves of the ftd and core sets.
LOOSENESS = 0.01
"""The inverse strength of the penalty on weights."""
EXAMPLE_WEIGHT = 4
"""In pages: for most languages the examples are all that the model sees."""
VOTES_EXAMPLE_WEIGHT, VOTES_PENALTY = 10, 0.7
"""The weight of an example, and the pull to zero, for the tokens' votes."""
VECTOR_SCALE, MARK_SCALE = 0.5, 0.8
"""The spread of these features, where that of the word rates is 1."""
OFFSET_PRIOR = 100
"""In crops: a language with this many gets half of its measured offset."""
BLEND_WEIGHTS, BLEND_PENALTY = {"article": 4, "opinion_page": 1, "page": 1, "example": 1}, 0.3
"""The articles are nearest to what users send, so they count most in the blend."""
PROMOTION_WEIGHT = 2
"""Without it the blend misses many promotions. At 3 it takes more news of products for promotion."""
_LEAD_CHARS, _READ_CHARS, _CENTRING_ROUNDS = 1000, 12_000, 4
_LEARNT_AS = {kind: at for at, kind in enumerate(TYPES)} | {"live": TYPES.index("report")}
"""The model gives neither analysis nor satire, so those texts only lower its confidence."""


@dataclass(frozen=True, slots=True, eq=False)
class Crop:
    text: Text
    opening: Opening
    share: float
    """Of its text's weight."""
    is_whole: bool
    inputs: np.ndarray
    vector: np.ndarray
    """What the votes are fitted on."""

    @property
    def is_listed(self) -> bool:
        return self.text.language in codes_with("register")


def openings(text: Text) -> Iterator[Opening]:
    """A page is also used as a short text, and as one without its opening."""
    yield read_opening(doc_of_lines(text.text[:_READ_CHARS], text.language), text.title)
    if text.source != "example":
        yield opening_of(text.text[:_LEAD_CHARS], text.title, text.language)
    if len(text.text) > 2 * _LEAD_CHARS:
        yield opening_of(text.text[_LEAD_CHARS : _LEAD_CHARS * 5 // 2], "", text.language)


def read_crops(corpus: Path, work: Path) -> tuple[list[Crop], np.ndarray]:
    """Also returns the tokens' input vectors."""
    vectors, crops = by_rarity(input_vectors(XLM_R), parsed_pages(corpus, work)), []
    for text in labelled_texts(corpus, work):
        parts = list(openings(text))
        for part in parts:
            inputs = features(part, own_words(part) if text.language in codes_with("register") else None)
            vector = summed([(part.ids, None)], vectors)[0]
            crops.append(Crop(text, part, 1 / len(parts), part is parts[0], inputs, vector))
    return crops, vectors


def labels_and_weights(crops: list[Crop], example_weight: float) -> tuple[np.ndarray, np.ndarray]:
    weights = [crop.share * (example_weight if crop.text.source == "example" else 1) for crop in crops]
    return np.array([_LEARNT_AS[crop.text.label] for crop in crops]), np.array(weights)


def fitted(inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray, *, listed: bool) -> np.ndarray:
    """A row for each feature, then the intercepts."""
    words = inputs.shape[1] - len(GROUPS) * listed
    spread = inputs.std(axis=0)
    for part, scale in ((slice(WIDTH), VECTOR_SCALE), (slice(WIDTH, words), MARK_SCALE), (slice(words, None), 1)):
        if spread[part].size:
            spread[part] = spread[part].mean() / scale
    centre = inputs.mean(axis=0)
    model = LogisticRegression(C=LOOSENESS, max_iter=500)
    model.fit((inputs - centre) / spread, labels, balanced(labels, weights))
    slopes = (model.coef_ / spread).T
    return np.vstack([slopes, model.intercept_ - centre @ slopes])


def language_offsets(inputs: np.ndarray, labels: np.ndarray, languages: np.ndarray) -> dict[str, np.ndarray]:
    """How far each language's rates lie from those of the same type in all languages. Lists are not equally long."""
    offsets = {language: np.zeros(inputs.shape[1]) for language in sorted(set(languages))}
    for _ in range(_CENTRING_ROUNDS):
        centred = inputs - [offsets[language] for language in languages]
        rest = inputs - np.array([centred[labels == label].mean(axis=0) for label in range(len(TYPES))])[labels]
        for language, offset in offsets.items():
            own = rest[languages == language, WIDTH:]
            offset[WIDTH:] = own.sum(axis=0) / (len(own) + OFFSET_PRIOR)
    return offsets


def trained(crops: list[Crop]) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """A head for each language that has word lists and one for all others, and the slopes of the votes."""
    crops = [crop for crop in crops if crop.text.label in _LEARNT_AS]
    general = np.array([crop.inputs[: -len(GROUPS)] if crop.is_listed else crop.inputs for crop in crops])
    heads = {UNLISTED: fitted(general, *labels_and_weights(crops, EXAMPLE_WEIGHT), listed=False)}
    listed = [crop for crop in crops if crop.is_listed]
    inputs, languages = np.array([crop.inputs for crop in listed]), np.array([crop.text.language for crop in listed])
    labels, weights = labels_and_weights(listed, EXAMPLE_WEIGHT)
    offsets = language_offsets(inputs, labels, languages)
    shared = fitted(inputs - [offsets[language] for language in languages], labels, weights, listed=True)
    for language, offset in offsets.items():
        heads[str(language)] = np.vstack([shared[:-1], shared[-1] - offset @ shared[:-1]])
    vectors = np.array([crop.vector for crop in crops])
    slopes = ridge(vectors, *labels_and_weights(crops, VOTES_EXAMPLE_WEIGHT), VOTES_PENALTY)
    return {name: head.astype(np.float32) for name, head in heads.items()}, slopes


def held_out(crops: list[Crop], usual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The blend's weights, and each crop's probabilities from models that did not see its site."""
    folds = folds_of(crop.text.group for crop in crops)
    models = [trained([crop for crop, at in zip(crops, folds, strict=True) if at != fold]) for fold in range(FOLDS)]
    rows, offsets = [], np.zeros((len(crops), len(TYPES)))
    for crop, fold, offset in zip(crops, folds, offsets, strict=True):
        heads, slopes = models[fold]
        head = heads[crop.text.language if crop.is_listed else UNLISTED]
        linear = crop.inputs @ head[:-1] + head[-1]
        rows.append(blend_inputs(crop.opening, linear, crop.vector @ slopes, usual, is_listed=crop.is_listed))
        odds = conversation_odds(interview_questions(crop.opening.doc))
        offset[TYPES.index("interview")] = sureness(crop.opening) * odds
    inputs = np.array(rows)
    right = np.array([[_LEARNT_AS.get(crop.text.label) == at for at in range(len(TYPES))] for crop in crops])
    weights = np.array([crop.share * BLEND_WEIGHTS[crop.text.source] for crop in crops])
    weights[right[:, TYPES.index("promotion")]] *= PROMOTION_WEIGHT
    known = right.any(axis=1)
    blend = fit_blend(inputs[known], right[known], weights[known], BLEND_PENALTY, offsets[known])
    return blend, softmax(inputs @ blend + offsets, axis=1)


def answers(crop: Crop, probabilities: np.ndarray) -> dict[str, Answer]:
    """The type and the purpose, each with its probability."""
    kind, truth = TYPES[probabilities.argmax()], crop.text.label
    purposes = purpose_probabilities(dict(zip(TYPES, probabilities.tolist(), strict=True)), kind)
    purpose = max(purposes, key=purposes.__getitem__)
    return {
        "type": Answer(truth, kind, probabilities.max()),
        "purpose": Answer(PURPOSES.get(truth, truth), purpose, purposes[purpose]),
    }


def declared_answers(whole: list[tuple[Crop, np.ndarray]], pages: list[Page]) -> Iterator[tuple[str, Answer]]:
    """For each page that declares one of `TYPES` and no other type: its site, and that type's probability.

    A declared promotion is left out, as a press release is one whatever it reads like.
    """
    by_url = {page.url: page for page in pages if page.url}
    for crop, probabilities in whole:
        page = by_url.get(crop.text.url)
        declared = list(declared_types(page.declared, page.title, read_address(page.url)).values()) if page else []
        if len(declared) == 1 and (kind := declared[0].value) in TYPES and kind != "promotion":
            probability = after_reading(declared[0].confidence, probabilities[TYPES.index(kind)], USUAL_PROBABILITY)
            yield crop.text.group, Answer(crop.text.label, kind, probability)


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    crops, vectors = read_crops(corpus, work)
    heads, slopes = trained(crops)
    usual = np.mean([rates for crop in crops if any(rates := voice_of(crop.opening.doc).rates)], axis=0)
    blend, probabilities = held_out(crops, usual)
    pairs = zip(crops, probabilities, strict=True)
    whole = [(crop, row) for crop, row in pairs if crop.is_whole and crop.text.source != "example"]
    found = [(crop, answers(crop, row)) for crop, row in whole]
    sites, declared = zip(*declared_answers(whole, parsed_pages(corpus, work)), strict=True)
    signals = [type_signals(both["type"].given, crop.opening.doc) for crop, both in found]
    curves = {
        "type": fit_calibration([both["type"] for _, both in found], signals),
        "purpose": fit_calibration([both["purpose"] for _, both in found]),
        "declared": fit_calibration(declared),
    }
    for (_, both), of_type in zip(found, signals, strict=True):
        both["type"] = with_confidence(both["type"], curves["type"], of_type)
        both["purpose"] = with_confidence(both["purpose"], curves["purpose"])
    (out / HELD_OUT).write_bytes(pickle.dumps({crop.text.text: both["type"] for crop, both in found}))
    np.savez_compressed(
        out / "genre.npz",
        heads=list(heads),
        **heads,
        **stored_votes(vectors, slopes),
        blend=blend,
        usual_voice=usual,
        **{f"{field}_curve": curve for field, curve in curves.items()},
        licence=LICENCE,
    )
    scores = held_out_scores("declared, type", calibrated_out_of_fold(declared, sites))
    for field in ("type", "purpose"):
        for source in ("article", "opinion_page", "page"):
            given = [both[field] for crop, both in found if crop.text.source == source]
            scores |= held_out_scores(f"{source}s, {field}", given)
    return scores
