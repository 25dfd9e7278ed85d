"""Trains the page-level verdict on every site, and one for each fold as WORK/fold-K/verdict.npz.

Each page is read by the body model in WORK that never saw its site, because that is how the verdict meets new pages.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from evaluation.cut_pages import cut_pages
from evaluation.folds import fold_of
from evaluation.overlap import text_f1
from evaluation.pages import NO_ARTICLE_KINDS
from evaluation.sets import Row
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.reading import first_view
from parcferme.analyse.parse.verdict.model import Probabilities, VerdictModel
from parcferme.analyse.parse.verdict.signals import page_signals
from parcferme.analyse.parse.verdict.view import View
from parcferme.analyse.weights.files import using_weights
from training.body.examples import read_page
from training.body.train import fold_folders
from training.datasets import training_pages
from training.errors import CannotTrain
from training.logistic import fit_logistic
from training.verdict.plain_pages import MIN_DONOR_PARAGRAPHS, plain_page

LABELS = ("no_article", "wrong_text", "no_story")
WRONG_F1 = 0.7
"""Too few texts are badly wrong, under 0.5, to learn from those alone."""
PENALTIES = (10.0, 50.0, 10.0)
"""On the squared weights of standardised signals, for each model. Out of fold, a third or three times does as well."""
PLAIN_PAGE_SHARE = 0.3
"""Of the articles, those that also fill a small made-up page."""
NOTICE = """parcferme verdict model. Licence: MIT.
It holds the names of page-level signals and three weights for each. It holds no page's text.
Trained on pages labelled by the contributors to scrapinghub/article-extraction-benchmark, flairNLP/fundus,
adbar/trafilatura, Murrough-Foley/web-content-extraction-benchmark and mozilla/readability.
The pages belong to their publishers."""


@dataclass(frozen=True, slots=True)
class Example:
    fold: int
    signals: dict[str, float]
    no_article: bool | None = None
    """Here and below, None if the page is no example for that model."""
    wrong_text: bool | None = None
    no_story: bool | None = None


def examples_from(page: Page, row: Row, fold: int) -> Iterator[Example]:
    """The page itself and, for an article, the made-up pages that are filled with its story or cut from it."""
    view = first_view(page)
    if not view.text:
        return
    if row["kind"] != "article":
        yield Example(fold, page_signals(view), no_article=True)
        return
    yield _article_example(fold, view, text_f1(row, view.text))
    story, random = [line for line in view.paragraphs if 70 < len(line) < 350], Random(row["id"])
    if len(story) >= MIN_DONOR_PARAGRAPHS and random.random() < PLAIN_PAGE_SHARE:
        made_up, body = plain_page(story, random)
        if (plain := first_view(made_up)).text:
            yield _article_example(fold, plain, text_f1({"body": body}, plain.text))
    for emptied, left in cut_pages(view, random):
        cut = first_view(emptied)
        found = sum(len(line) for line in left if line in cut.text)
        if cut.text and (not found or found > len(cut.text) / 2):
            yield Example(fold, page_signals(cut), no_story=not found)


def read_examples(corpus: Path, folders: list[Path]) -> list[Example]:
    rows = [row for row in training_pages(corpus) if row["kind"] in ("article", *NO_ARTICLE_KINDS)]
    examples = []
    for fold, folder in enumerate(folders):
        with using_weights(folder):
            for row in (row for row in rows if fold_of(row["site"], len(folders)) == fold):
                examples += examples_from(read_page(corpus / "pages", row), row, fold)
    return examples


def train(examples: list[Example]) -> VerdictModel:
    names = tuple(examples[0].signals)
    table = np.array([[example.signals[name] for name in names] for example in examples], float)
    labels = np.array([[getattr(example, label) for label in LABELS] for example in examples], float)
    columns = [
        fit_logistic(table[taught], column[taught] > 0, penalty)
        for column, taught, penalty in zip(labels.T, ~np.isnan(labels.T), PENALTIES, strict=True)
    ]
    return VerdictModel(names, np.column_stack(columns))


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    folders = fold_folders(work)
    if not all((folder / "body.npz").exists() for folder in folders):
        raise CannotTrain(f"{work} has no folds of the body model; run `python -m training body {corpus} {work}` first")
    examples = read_examples(corpus, folders)
    _save(train(examples), out)
    models = [train([example for example in examples if example.fold != fold]) for fold in range(len(folders))]
    for model, folder in zip(models, folders, strict=True):
        _save(model, folder)
    answers = [(example, models[example.fold].probabilities(example.signals)) for example in examples]
    return {f"{label}, ROC AUC, out of fold": _roc_auc(answers, label) for label in LABELS}


def _save(model: VerdictModel, folder: Path) -> None:
    np.savez_compressed(folder / "verdict.npz", notice=NOTICE, names=model.names, weights=model.weights)


def _roc_auc(answers: list[tuple[Example, Probabilities]], label: str) -> float:
    """How often an example that has the label gets a higher probability than one that does not."""
    having, lacking = (
        [getattr(given, label) for example, given in answers if getattr(example, label) == truth]
        for truth in (True, False)
    )
    return float(np.greater.outer(having, lacking).mean())


def _article_example(fold: int, view: View, f1: float) -> Example:
    is_wrong = f1 < WRONG_F1
    return Example(fold, page_signals(view), False, is_wrong, None if is_wrong else False)
