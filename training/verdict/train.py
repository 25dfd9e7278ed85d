"""Trains the verdict on every site, and one for each fold as WORK/fold-K/verdict.npz.

The model's inputs include the scores of two models that read words. It is trained on their out-of-fold scores,
so that it trusts them as far as they deserve on a new site.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import numpy as np
from scipy import sparse

from parcferme.analyse.parse.verdict.evidence import WORD_SLOTS
from parcferme.analyse.parse.verdict.model import KINDS, VerdictModel, kind_scores
from parcferme.analyse.parse.verdict.notices import NOTICES, NoticeModel, zone_features
from parcferme.analyse.parse.verdict.trees import Trees
from parcferme.analyse.parse.verdict.verdict import LIKELY_ARTICLE
from parcferme.analyse.text.vectors.static import Ids, Vectors
from parcferme.analyse.weights.probabilities import softmax
from training.body.train import fold_folders
from training.errors import CannotTrain
from training.verdict.boosting import fit_trees
from training.verdict.examples import Example, read_examples
from training.verdict.network import fit_calibration, fit_network, unscaled
from training.verdict.wording import fit_notices, fit_softmax, read_lines, sparse_rows
from training.verdict.written import written_notices

SET_WEIGHTS = {"wild": 2.0, "near_misses": 2.0, "walls": 2.5, "trafilatura": 0.5}
"""`wild` is the only sample of the links that users send. Many of trafilatura's pages are hardly articles."""
MISREAD_SHARE = 0.3
MADE_WEIGHT = 0.4
MADE_CALIBRATION_SHARE = 0.25
"""Of their weight. Without them, the kinds that the corpus lacks would be ruled out."""
WORD_PENALTY = 0.1
WRONG_TEXT_PENALTY = 100.0
_WORD_GROUPS = {"home": 1, "section": 1, "product": 2, "media": 3, "other_page": 4}
_WORD_GROUPS |= dict.fromkeys(("article", "paywall", "excerpt", "no_story"), 0)
"""What the words of a page tell apart. The other walls are the last group."""
_WALL_GROUP = 5
NOTICE = """parcferme verdict model. Licence: CC BY-SA 4.0, as it is fitted to the vectors of tokens.npz.
It holds the names of page-level signals, and weights for them and for hashed words. It holds no page's text.
Trained on pages labelled by the contributors to scrapinghub/article-extraction-benchmark, flairNLP/fundus,
adbar/trafilatura, Murrough-Foley/web-content-extraction-benchmark, mozilla/readability,
alan-turing-institute/misinformation-crawler, AndreasMadsen/article and adbar/htmldate, on model-labelled pages, and on
model-written notices. The pages belong to their publishers."""


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    folders = fold_folders(work)
    if not all((folder / "body.npz").exists() for folder in folders):
        raise CannotTrain(f"{work} has no folds of the body model; run `python -m training body {corpus} {work}` first")
    return train(list(read_examples(corpus, folders)), [*folders, out])


def train(pages: Sequence[Example], folders: Sequence[Path]) -> dict[str, float]:
    """Saves a model without each fold, and in the last folder one with all. Returns out-of-fold scores."""
    examples, weights = _with_other_addresses(pages)
    folds, kinds = np.array([each.fold for each in examples]), np.array([KINDS.index(each.kind) for each in examples])
    is_real = np.array([each.making == "real" for each in examples])
    names = tuple(examples[0].evidence.signals)
    signals = np.array([[each.evidence.signals[name] for name in names] for each in examples], np.float32)
    words = sparse_rows([each.evidence.word_slots() for each in examples], WORD_SLOTS)
    groups = np.eye(_WALL_GROUP + 1, dtype=np.float32)[[_WORD_GROUPS.get(each.kind, _WALL_GROUP) for each in examples]]
    every = range(len(folders))  # No example is in the last fold.
    taught = [is_real & (folds != fold) for fold in every]
    word_models = [fit_softmax(words[rows], groups[rows], weights[rows], WORD_PENALTY) for rows in taught]
    notice_models = [_notices_without(fold, pages) for fold in every]

    order = np.argsort(np.concatenate([np.flatnonzero(folds == fold) for fold in every[:-1]]))
    word_scores = np.vstack([words[folds == fold] @ word_models[fold] for fold in every[:-1]])[order]
    zones = np.vstack([_zones([each for each in examples if each.fold == k], notice_models[k]) for k in every[:-1]])
    table = np.hstack([signals, word_scores, zones[order]])
    fitted = [_fit_kinds(table[folds != fold], kinds[folds != fold], weights[folds != fold]) for fold in every]
    scores = np.array([kind_scores(row, *fitted[fold]) for row, fold in zip(table, folds, strict=True)])
    calibration = fit_calibration(scores, kinds, weights * np.where(is_real, 1, MADE_CALIBRATION_SHARE))

    for fold, folder in enumerate(folders):
        wrong_text = _fit_wrong_text(signals, [each.wrong_text if each.fold != fold else None for each in pages])
        _save(
            VerdictModel(names, notice_models[fold], word_models[fold], *fitted[fold], calibration, wrong_text), folder
        )
    return _report(pages, softmax(calibration[0] * scores + calibration[1:])[: len(pages)])


def _with_other_addresses(pages: Sequence[Example]) -> tuple[list[Example], Vectors]:
    """Each real page also with no address, and each wall at an article's. The sets differ in which have one."""
    addresses = [each.row["url"] for each in pages if each.kind == "article" and each.row and each.row.get("url")]
    examples, random = list(pages), Random(0)
    weights = [_weight(page) for page in pages]
    for at, page in enumerate(pages):
        if page.making == "real":
            examples.append(replace(page, evidence=page.evidence.at(None)))
            weights.append(weights[at] / 4)
            if page.kind in NOTICES:
                weights[at] /= 2
                examples.append(replace(page, evidence=page.evidence.at(random.choice(addresses))))
                weights.append(weights[at])
    return examples, np.array(weights, np.float32)


def _weight(page: Example) -> float:
    if not (page.row and page.making == "real"):
        return MADE_WEIGHT
    # An article whose text was missed would teach that a notice or a caption is a story.
    is_misread = page.kind == "article" and (page.wrong_text or page.evidence.signals["no_text"])
    return SET_WEIGHTS.get(page.row["set"], 1.0) * (MISREAD_SHARE if is_misread else 1)


def _notices_without(fold: int, pages: Sequence[Example]) -> NoticeModel:
    written = [notice for notice in written_notices() if notice.fold != fold]
    return fit_notices(written, [page for page in pages if page.fold != fold and page.making == "real"])


def _zones(examples: Sequence[Example], model: NoticeModel) -> Vectors:
    lines = sorted({line for each in examples for zone in each.evidence.lines.values() for line in zone})
    read = dict(zip(lines, read_lines(model, lines), strict=True))
    return np.array([zone_features(each.evidence.lines, read) for each in examples])


def _fit_kinds(table: Vectors, kinds: Ids, weights: Vectors) -> tuple[Vectors, Vectors, Trees]:
    return *fit_network(table, kinds, weights), fit_trees(table, kinds == KINDS.index("article"), weights)


def _fit_wrong_text(signals: Vectors, labels: Sequence[bool | None]) -> Vectors:
    known = [at for at, label in enumerate(labels) if label is not None]
    centre, scale = signals[known].mean(0), signals[known].std(0) + 0.1
    # A large constant leaves the bias almost free of the penalty.
    rows = sparse.csr_matrix(np.column_stack([(signals[known] - centre) / scale, np.full(len(known), 10)]))
    truth = np.eye(2, dtype=np.float32)[[int(bool(labels[at])) for at in known]]
    found = fit_softmax(rows, truth, np.ones(len(known), np.float32), WRONG_TEXT_PENALTY, 300)
    found[-1] *= 10
    return unscaled(found[:, 1:] - found[:, :1], centre, scale)[:, 0]


def _save(model: VerdictModel, folder: Path) -> None:
    np.savez_compressed(
        folder / "verdict.npz",
        notice=NOTICE,
        names=model.names,
        notice_weights=model.notices.weights,
        notice_votes=_coarse(model.notices.votes),
        words=_coarse(model.words),
        hidden=model.hidden,
        output=model.output,
        calibration=model.calibration,
        wrong_text=model.wrong_text,
        **{f"tree_{name}": values for name, values in asdict(model.trees).items()},
    )


def _coarse(weights: Vectors) -> Vectors:
    """Rounded, so that the file is small and quick to load."""
    return (np.round(weights * 128) / 128 + 0).astype(np.float16)


def _report(pages: Sequence[Example], probabilities: Vectors) -> dict[str, float]:
    real = np.array([page.making == "real" for page in pages])
    given, truth = probabilities[real, 0], np.array([page.kind == "article" for page in pages])[real]
    passed, tenths = given >= LIKELY_ARTICLE, np.minimum(given * 10, 9).astype(int)
    return {
        "passed pages that are articles, out of fold": float(truth[passed].mean()),
        "articles passed, out of fold": float(passed[truth].mean()),
        "calibration error, out of fold": float(np.abs(np.bincount(tenths, given - truth)).sum() / len(given)),
    }
