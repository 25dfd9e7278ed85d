"""Trains the body model on every site, and one for each fold without that fold's sites, as WORK/fold-K/body.npz."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from evaluation.folds import fold_of
from evaluation.overlap import text_f1
from evaluation.pages import read_rows
from parcferme.analyse.parse.body.cues import NAME_SLOTS
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.body.letters import WORD_SLOTS
from parcferme.analyse.parse.body.model import BodyModel, predict
from parcferme.analyse.parse.body.second_opinion import second_opinion
from parcferme.analyse.weights.files import using_weights
from training.body.examples import Example, label_page, read_page
from training.body.lexicon import Lexicon, name_evidence, word_evidence
from training.body.made_up import MIN_DONOR_PARAGRAPHS, made_up_example
from training.body.network import fit_network
from training.datasets import BODY_SETS, training_pages
from training.errors import CannotTrain

PASSES = 3
FOLDS = 5
NOTICE = """parcferme body model. Licence: MIT.
It holds numbers only: weights for hashed names and word beginnings, and for the networks. It holds no page's text.
Trained on pages labelled by the contributors to scrapinghub/article-extraction-benchmark, flairNLP/fundus,
adbar/trafilatura, Murrough-Foley/web-content-extraction-benchmark, mozilla/readability, adbar/htmldate,
alan-turing-institute/misinformation-crawler and AndreasMadsen/article, on model-labelled pages in South Asian
languages, and on trafilatura's output.
The pages belong to their publishers."""


def read_examples(corpus: Path, weak_bodies: Path) -> list[Example]:
    """Where the corpus has only snippets, trafilatura's body is the label. It is slow, so `weak_bodies` keeps it."""
    weak = json.loads(weak_bodies.read_text(encoding="utf-8")) if weak_bodies.exists() else {}
    examples = []
    for row in training_pages(corpus, BODY_SETS):
        if row["kind"] == "article":
            page, key = read_page(corpus / "pages", row), f"{row['set']}/{row['id']}"
            if not row.get("body") and key not in weak:
                weak[key] = second_opinion(page).text
            if example := label_page(page, row, weak.get(key, "")):
                examples.append(example)
    weak_bodies.write_text(json.dumps(weak), encoding="utf-8")
    return examples


def train(real: list[Example]) -> BodyModel:
    donors = [example for example in real if len(example.story) >= MIN_DONOR_PARAGRAPHS]
    examples = real + [made_up_example(donor, seed) for seed, donor in enumerate(donors * 2)]
    names, words = Lexicon(real, NAME_SLOTS, name_evidence), Lexicon(real, WORD_SLOTS, word_evidence)
    own = [[e.fixed, e.features.learned(names.without(e.site), words.without(e.site))] for e in examples]
    labels, weights = np.concatenate([e.labels for e in examples]), np.concatenate([e.weights for e in examples])
    inputs, passes = own, []
    for number in range(PASSES):
        if passes:
            contexts = (e.features.context(predict(passes[-1], rows)) for e, rows in zip(examples, inputs, strict=True))
            inputs = [[*rows, context] for rows, context in zip(own, contexts, strict=True)]
        table = np.ascontiguousarray(np.concatenate([np.concatenate(rows).T for rows in inputs]))
        passes.append(fit_network(table, labels, weights, seed=number))
    return BodyModel(names.weights, words.weights, tuple(passes))


def save(model: BodyModel, folder: Path) -> None:
    arrays = {"names": model.name_weights, "words": model.word_weights}
    for number, network in enumerate(model.passes):
        for depth, (weights, bias) in enumerate(network):
            arrays |= {f"weights_{number}_{depth}": weights, f"bias_{number}_{depth}": bias}
    halves = {name: array.astype(np.float16) for name, array in arrays.items()}
    np.savez_compressed(folder / "body.npz", notice=NOTICE, shape=[len(model.passes), len(model.passes[0])], **halves)


def fold_folders(work: Path) -> list[Path]:
    return [work / f"fold-{fold}" for fold in range(FOLDS)]


def out_of_fold_scores(corpus: Path, work: Path) -> dict[str, float]:
    """For each set, the mean F1 of its articles, each read by the model that never saw its site."""
    rows = [row for row in read_rows(corpus / "pages") if row["kind"] == "article" and row.keys() & {"body", "with"}]
    scores = defaultdict(list)
    for fold, folder in enumerate(fold_folders(work)):
        with using_weights(folder):
            for row in (row for row in rows if fold_of(row["site"], FOLDS) == fold):
                scores[row["set"]].append(text_f1(row, extract_body(read_page(corpus / "pages", row)).text))
    return {f"{name}, mean page F1, out of fold": fmean(scores[name]) for name in sorted(scores)}


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    examples = read_examples(corpus, work / "weak-bodies.json")
    if len({fold_of(example.site, FOLDS) for example in examples}) < 2:
        raise CannotTrain(f"the articles in {corpus / 'pages'} come from too few sites to fill two folds")
    save(train(examples), out)
    for fold, folder in enumerate(fold_folders(work)):
        folder.mkdir(exist_ok=True)
        (folder / "verdict.npz").unlink(missing_ok=True)  # It was fitted to the body model that this one replaces.
        save(train([example for example in examples if fold_of(example.site, FOLDS) != fold]), folder)
    return out_of_fold_scores(corpus, work)
