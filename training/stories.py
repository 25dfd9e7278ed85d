"""Fits how stories are matched across languages: a projection of the token vectors, and a logistic regression."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluation.folds import fold_of
from evaluation.parts.stories import labelled_stories, profile_of_row
from evaluation.sets import Row, document_of, load_set
from parcferme.analyse.stories.articles import text_meaning
from parcferme.analyse.stories.commonness import Commonness
from parcferme.analyse.stories.likeness import WINDOW_DAYS, Comparer, days_between
from parcferme.analyse.text.vectors.static import WIDTH
from parcferme.analyse.weights.files import using_weights
from training.logistic import fit_logistic

Table = NDArray[np.float64]
Pair = tuple[Sequence[float], bool]

SETS = ("ntrex", "meantime")
NOTICE = (
    "Fitted on NTREX and SIB-200 (CC BY-SA 4.0) and on MEANTIME and Article-Bias-Prediction (Apache-2.0)."
    " Licence: CC BY-SA 4.0."
)
# The shares of what the projection shrinks, beside the differences between translations of an article.
SENTENCE_SHARE, SUBJECT_SHARE, RIDGE = 0.5, 3.0, 0.5
PENALTY = 5.0
FOLDS = 3
_OPINION_PAGES = "article_stance/opinion_pages"


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    working = [labelled_stories(corpus, name, "working") for name in SETS]
    sentences, pages = load_set(corpus, "topic/sib200", "working"), load_set(corpus, _OPINION_PAGES, "working")
    pairs: list[Pair] = []
    for fold in range(FOLDS):  # The regression must see the projection at work on stories that it was not fitted to.
        others = [row for rows in working for row in rows if fold_of(row["story"], FOLDS) != fold]
        _save(work / f"stories-{fold}", _projection(others, sentences, pages), np.zeros(0))
        with using_weights(work / f"stories-{fold}"):
            pairs += [pair for rows in working for pair in _pairs(rows, fold)]
    weights = fit_logistic(*_table(pairs), PENALTY)
    _save(out, _projection([row for rows in working for row in rows], sentences, pages), weights)
    with using_weights(out):
        unseen, truth = _table([pair for name in SETS for pair in _pairs(labelled_stories(corpus, name, "reported"))])
    found = unseen @ weights[:-1] + weights[-1] > 0
    return {
        "precision of pairs across languages, reported half": float(truth[found].mean()),
        "recall of pairs across languages, reported half": float(found[truth].mean()),
    }


def _projection(articles: Sequence[Row], sentences: Sequence[Row], pages: Sequence[Row]) -> Table:
    """Whitens the vectors by how translations differ, and by how articles do."""
    ours = np.array([text_meaning(row["title"], row["text"]) for row in articles], float)
    theirs = np.array([text_meaning("", row["text"]) for row in sentences], float)
    subjects = np.array([text_meaning(row["title"] or "", row["text"]) for row in pages], float)
    spread = (
        _spread(_within(ours, [row["story"] for row in articles]))
        + SENTENCE_SHARE * _spread(_within(theirs, [document_of("topic/sib200", row["id"]) for row in sentences]))
        + SUBJECT_SHARE * (_spread(ours) + _spread(theirs) + _spread(subjects)) / 3
        + RIDGE * np.eye(WIDTH) / WIDTH
    )
    sizes, axes = np.linalg.eigh(spread)
    projection: Table = axes / np.sqrt(sizes) @ axes.T
    return projection


def _within(vectors: Table, documents: Sequence[str]) -> Table:
    names = np.array(documents)
    return np.concatenate([vectors[names == name] - vectors[names == name].mean(0) for name in np.unique(names)])


def _spread(vectors: Table) -> Table:
    moments = vectors.T @ vectors
    scaled: Table = moments / np.trace(moments)
    return scaled


def _table(pairs: Sequence[Pair]) -> tuple[Table, NDArray[np.bool_]]:
    signals, labels = zip(*pairs, strict=True)
    return np.array(signals, float), np.array(labels)


def _pairs(rows: Sequence[Row], fold: int | None = None) -> Iterator[Pair]:
    """The signals and label of each pair across languages; with `fold`, of those whose first article is in it."""
    nothing_common = Commonness()
    profiles = [(profile, row["story"]) for row in rows if (profile := profile_of_row(row))]
    articles = [(Comparer(profile, "", nothing_common), profile, story) for profile, story in profiles]
    for (comparer, one, story), (_, other, other_story) in combinations(articles, 2):
        is_wanted = fold in (None, fold_of(story, FOLDS))
        if is_wanted and one.language != other.language and days_between(one, other) <= WINDOW_DAYS:
            yield comparer.translation_signals(other), story == other_story


def _save(folder: Path, projection: Table, weights: Table) -> None:
    folder.mkdir(exist_ok=True)
    np.savez_compressed(
        folder / "stories.npz", notice=NOTICE, projection=projection.astype(np.float16), weights=weights
    )
