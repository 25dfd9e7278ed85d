"""Trains the sentence models and the summary's confidence on the model-labelled articles.

The confidence is fitted on summaries that were chosen by sentence models that never saw the article's site.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.folds import fold_of
from evaluation.labelled_articles import labelled_articles
from evaluation.labels import Answer, calibration_error
from evaluation.parts.sheets import summary_check
from evaluation.sets import Row
from parcferme.analyse.deconstruct.points.ratings import probabilities, rate
from parcferme.analyse.deconstruct.points.signals import read_sentences, sentence_signals
from parcferme.analyse.deconstruct.summary import choose_sentences, summary_signals
from parcferme.analyse.text.spans import holder
from training.logistic import fit_logistic
from training.plain_text import doc_of_lines

FOLDS = 5
PENALTY = 15.0
"""On the squared weights of standardised signals. Boosted trees and a small network do no better out of fold."""
SUMMARY_PENALTY = 3.0
NOTICE = """parcferme sentence model. Licence: CC BY-SA 4.0.
It holds weights for the place, shape and kinds of words of a sentence. It holds no article's text.
Trained on model-labelled news pages, which belong to their publishers,
and on MicrosoftTranslator/NTREX (CC BY-SA 4.0)."""

Table = NDArray[np.float64]


class Examples(NamedTuple):
    signals: Table
    labels: NDArray[np.bool_]
    folds: NDArray[np.int64]


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    """Also writes WORK/sentences-fold-K/sentences.npz, whose sentence models lack a fifth of the sites."""
    rows = labelled_articles(corpus, work)
    signals, labels, folds = sentence_examples(rows)
    by_fold = [_fit_sentences(signals[folds != fold], labels[folds != fold]) for fold in range(FOLDS)]
    summaries = summary_examples(rows, by_fold)
    summary_weights = fit_logistic(summaries.signals, summaries.labels, SUMMARY_PENALTY)
    _save(out, _fit_sentences(signals, labels), summary_weights)
    answers = []
    for fold, weights in enumerate(by_fold):
        held = summaries.folds == fold
        of_the_rest = fit_logistic(summaries.signals[~held], summaries.labels[~held], SUMMARY_PENALTY)
        _save(work / f"sentences-fold-{fold}", weights, of_the_rest)
        confidences = probabilities(summaries.signals[held], of_the_rest)
        answers += [
            Answer("good", "good" if is_good else "bad", float(confidence))
            for is_good, confidence in zip(summaries.labels[held], confidences, strict=True)
        ]
    return {
        "summary_good, out of fold": float(summaries.labels.mean()),
        "summary_calibration_error, out of fold": calibration_error(answers) or 0.0,
    }


def sentence_examples(rows: list[Row]) -> Examples:
    """Signals are taken from the whole article, and labels exist for its opening."""
    examples = []
    for row in rows:
        doc = doc_of_lines(row["text"], row["language"])
        readings = read_sentences(doc)
        for reading, signals in zip(readings, sentence_signals(doc, row["title"], readings), strict=True):
            if span := holder(row["sentences"], reading.sentence.start):
                labels = (span in row["main_news_spans"], span in row["key_spans"], span not in row["unfit_spans"])
                examples.append((signals, labels, fold_of(row["site"], FOLDS)))
    return Examples(*map(np.array, zip(*examples, strict=True)))


def summary_examples(rows: list[Row], by_fold: list[Table]) -> Examples:
    examples = []
    for row in (row for row in rows if row["main_news"]):
        doc, fold = doc_of_lines(row["text"], row["language"]), fold_of(row["site"], FOLDS)
        rated = [each for each in rate(doc, row["title"], by_fold[fold]) if each.sentence.start < row["labelled_to"]]
        if chosen := choose_sentences(doc, rated):
            spans = [(each.sentence.start, each.sentence.end) for each in chosen]
            check = summary_check(row, {"text": row["text"], "summary": {"evidence": spans}})
            examples.append((summary_signals(doc, chosen), check.is_right, fold))
    return Examples(*map(np.array, zip(*examples, strict=True)))


def _fit_sentences(signals: Table, labels: NDArray[np.bool_]) -> Table:
    return np.column_stack([fit_logistic(signals, column, PENALTY) for column in labels.T])


def _save(folder: Path, weights: Table, summary_weights: Table) -> None:
    folder.mkdir(exist_ok=True)
    np.savez_compressed(folder / "sentences.npz", notice=NOTICE, weights=weights, summary_weights=summary_weights)
