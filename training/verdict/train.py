"""Train the page-level verdict: `python -m training.verdict.train CORPUS MODELS`.

MODELS holds the `fold-K.npz` of `training.body.train --folds N`, so that every page is read by a body model that never
saw its site. It gets `verdict.npz`, trained on every site, and `verdict-K.npz`, trained without the sites of fold K.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from evaluation.cut_pages import cut_pages
from evaluation.folds import fold_of
from evaluation.overlap import text_f1
from evaluation.pages import NO_ARTICLE_KINDS, read_rows
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.body.model import BodyModel
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.verdict.odds import VerdictModel
from parcferme.analyse.parse.verdict.signals import page_signals
from parcferme.analyse.parse.verdict.view import View
from training.body.examples import read_page
from training.verdict.plain_pages import MIN_DONOR_PARAGRAPHS, plain_page

WRONG_F1 = 0.7
"""Too few texts are badly wrong, under 0.5, to learn from those alone."""
PENALTIES = (10.0, 50.0, 10.0)
"""On the squared weights of standardised signals, for each model. Out of fold, a third or three times does as well."""
PLAIN_PAGE_SHARE = 0.3
"""Of the articles, those that also fill a small made-up page."""
NEWTON_STEPS = 20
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
    """Here and below, None where the page has nothing to teach that model."""
    wrong_text: bool | None = None
    no_story: bool | None = None


def read_body_folds(models: Path) -> list[BodyModel]:
    count = len(list(models.glob("fold-*.npz")))
    return [BodyModel.from_bytes((models / f"fold-{fold}.npz").read_bytes()) for fold in range(count)]


def read_examples(corpus: Path, bodies: list[BodyModel]) -> Iterator[Example]:
    for row in read_rows(corpus):
        if row["kind"] != "article" and row["kind"] not in NO_ARTICLE_KINDS:
            continue
        fold = fold_of(row["site"], len(bodies))
        view = _view(read_page(corpus, row), bodies[fold])
        if not view.text:
            continue
        if row["kind"] != "article":
            yield Example(fold, page_signals(view), no_article=True)
            continue
        yield _article_example(fold, view, text_f1(row, view.text))
        story, random = [line for line in view.paragraphs if 70 < len(line) < 350], Random(row["id"])
        if len(story) >= MIN_DONOR_PARAGRAPHS and random.random() < PLAIN_PAGE_SHARE:
            page, body = plain_page(story, random)
            if (plain := _view(page, bodies[fold])).text:
                yield _article_example(fold, plain, text_f1({"body": body}, plain.text))
        for page, left in cut_pages(view, random):
            cut = _view(page, bodies[fold])
            found = sum(len(line) for line in left if line in cut.text)
            if cut.text and (not found or found > len(cut.text) / 2):
                yield Example(fold, page_signals(cut), no_story=not found)


def train(examples: list[Example]) -> VerdictModel:
    names = tuple(examples[0].signals)
    table = np.array([[example.signals[name] for name in names] for example in examples], float)
    labels = np.array([(example.no_article, example.wrong_text, example.no_story) for example in examples], float)
    columns = [
        _fit(table[taught], column[taught] > 0, penalty)
        for column, taught, penalty in zip(labels.T, ~np.isnan(labels.T), PENALTIES, strict=True)
    ]
    return VerdictModel(names, np.column_stack(columns))


def write_models(corpus: Path, models: Path) -> None:
    bodies = read_body_folds(models)
    examples = list(read_examples(corpus, bodies))
    (models / "verdict.npz").write_bytes(train(examples).to_bytes(NOTICE))
    for fold in range(len(bodies)):
        model = train([example for example in examples if example.fold != fold])
        (models / f"verdict-{fold}.npz").write_bytes(model.to_bytes(NOTICE))


def _article_example(fold: int, view: View, f1: float) -> Example:
    is_wrong = f1 < WRONG_F1
    return Example(fold, page_signals(view), False, is_wrong, None if is_wrong else False)


def _view(page: Page, model: BodyModel) -> View:
    body = extract_body(page, model)
    return View(page, body, body.blocks)


def _fit(table: NDArray[np.float64], labels: NDArray[np.bool_], penalty: float) -> NDArray[np.float64]:
    """Logistic regression by Newton's method: weights for the raw signals, then the bias."""
    centre, scale = table.mean(0), table.std(0) + 0.01
    rows = np.column_stack([(table - centre) / scale, np.ones(len(table))])
    penalties = np.append(np.full(len(centre), penalty), 0.01)
    weights = np.zeros(len(penalties))
    for _ in range(NEWTON_STEPS):
        chance = (1 + np.tanh(rows @ weights / 2)) / 2
        curvature = (rows.T * chance * (1 - chance)) @ rows + np.diag(penalties)
        weights -= np.linalg.solve(curvature, rows.T @ (chance - labels) + penalties * weights)
    raw = weights[:-1] / scale
    return np.append(raw, weights[-1] - centre @ raw)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("models", type=Path, metavar="MODELS")
    args = parser.parse_args()
    if not (args.models / "fold-1.npz").exists():
        parser.error(f"{args.models} has no fold models; run `python -m training.body.train --folds 5` first")
    write_models(args.corpus, args.models)


if __name__ == "__main__":
    main()
