"""Train the model of the side that an article takes. Run the `genre` recipe with the same WORK first."""

import pickle
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from evaluation.labels import Answer
from parcferme.analyse.deconstruct.stance.article import why_unreadable
from parcferme.analyse.deconstruct.stance.model import SIDES, SideModel, neutral_signals, side_features, voice_features
from parcferme.analyse.deconstruct.stance.tone import read_tone
from parcferme.analyse.deconstruct.voice import voice_of
from parcferme.analyse.text.vectors.static import WIDTH, table, text_vector, token_ids
from parcferme.model.record import FoundType
from training.blends import FOLDS, fit_calibration, folds_of, held_out_scores, with_confidence
from training.errors import CannotTrain
from training.genre.texts import SIDED, Text, labelled_texts
from training.genre.train import HELD_OUT, SOURCES
from training.plain_text import doc_of_lines
from training.stance.vocabulary import read_vader

LICENCE = (
    f"CC BY-SA 4.0, as is the token table that it reads. Trained on {SOURCES} and on the VADER lexicon (Hutto and "
    "Gilbert; MIT). It holds none of their text."
)
# Chosen by cross-validation.
LOOSENESS = 0.1
WEIGHTS = {"article": 1, "opinion_page": 1, "page": 0.4}
"""Most pages have a stance only by their type."""
_READ_CHARS = 20_000


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    text: Text
    voice: np.ndarray
    side: np.ndarray
    signals: tuple[float, ...]


def valence_direction(texts: list[Text]) -> np.ndarray:
    """Fitted on English words. Translations have close vectors, so it holds in other languages too."""
    ratings = read_vader(Path(str(files("vaderSentiment") / "vader_lexicon.txt")))
    vectors = np.array([text_vector(word) for word in ratings])
    direction = np.linalg.solve(vectors.T @ vectors + np.eye(WIDTH), vectors.T @ list(ratings.values()))
    ids = np.concatenate([token_ids(text.text[:1000]) for text in texts])
    return (direction / (table().vectors(ids) @ direction).std()).astype(np.float32)


def read_examples(texts: list[Text], types: dict[str, Answer], direction: np.ndarray) -> list[Example]:
    examples = []
    for text in texts:
        doc, answer = doc_of_lines(text.text[:_READ_CHARS], text.language), types[text.text]
        kind = FoundType(state="OBSERVED", value=answer.given, origin="meta", confidence=answer.confidence)
        if not why_unreadable(doc, kind) and (voice := voice_of(doc)).own:
            tone = read_tone(doc, voice, direction, None)
            features = voice_features(voice, kind), side_features(voice, kind, tone)
            examples.append(Example(text, *features, neutral_signals(kind)))
    return examples


def regression(rows: list[tuple[np.ndarray, object, float]]) -> np.ndarray:
    """From features, label and weight: a row of slopes for each feature, then the intercepts."""
    inputs, labels, weights = map(np.array, zip(*rows, strict=True))
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread[spread == 0] = 1
    model = LogisticRegression(C=LOOSENESS, max_iter=500).fit((inputs - centre) / spread, labels, weights)
    slopes = (model.coef_ / spread).T
    return np.vstack([slopes, model.intercept_ - centre @ slopes])


def trained(examples: list[Example], direction: np.ndarray) -> SideModel:
    sided = regression([(one.voice, one.text.stance != "neutral", WEIGHTS[one.text.source]) for one in examples])
    known = [one for one in examples if one.text.stance in SIDES]
    sides = regression([(one.side, SIDES.index(one.text.stance), WEIGHTS[one.text.source]) for one in known])
    return SideModel(direction, sided[:, 0], sides, np.array([1, 0]), np.array([1, 0]))


def answer_of(model: SideModel, example: Example) -> Answer:
    sided, sides = model.probability_of_a_side(example.voice), model.side_probabilities(example.side)
    side = max(sides, key=sides.__getitem__)
    return Answer(example.text.stance, *(("neutral", 1 - sided) if sided < 0.5 else (side, sided * sides[side])))


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    if not (kept := work / "genre" / HELD_OUT).exists():
        raise CannotTrain(f"{kept} is missing; run python -m training genre CORPUS WORK first")
    texts = [text for text in labelled_texts(corpus, work) if text.stance and text.source in WEIGHTS]
    direction = valence_direction(texts)
    examples = read_examples(texts, pickle.loads(kept.read_bytes()), direction)
    in_fold = list(zip(examples, folds_of(one.text.group for one in examples), strict=True))
    models = [trained([one for one, at in in_fold if at != fold], direction) for fold in range(FOLDS)]
    answers = [(one, answer_of(models[at], one)) for one, at in in_fold if one.text.stance != SIDED]
    read = [(answer, one.signals) for one, answer in answers if one.text.source != "page"]
    neutral = fit_calibration(*zip(*(pair for pair in read if pair[0].given == "neutral"), strict=True))
    side = fit_calibration([answer for answer, _ in read if answer.given != "neutral"])
    model = replace(trained(examples, direction), neutral_curve=neutral, side_curve=side)
    np.savez_compressed(out / "side.npz", **{name: getattr(model, name) for name in model.__slots__}, licence=LICENCE)
    found = [
        (one.text, with_confidence(a, neutral, one.signals) if a.given == "neutral" else with_confidence(a, side))
        for one, a in answers
    ]
    scores = held_out_scores("articles, stance", [answer for text, answer in found if text.source == "article"])
    for language in ("de", "en", "es", "fr", "hi"):
        scores |= held_out_scores(
            f"{language}, stance", [answer for text, answer in found if text.language == language]
        )
    return scores
