"""Train the body model: `python -m training.body.train CORPUS OUT`.

CORPUS holds a folder for each set, with `truth.jsonl` and `pages/`. OUT gets `body.npz`, trained on every site.
With `--folds N` it also gets `fold-K.npz`, trained without the sites of fold K; `folds.json`, which gives the fold of
each page by set and id; and `SET.jsonl`, each page's body as read by the model that never saw its site.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from evaluation.folds import fold_of
from evaluation.pages import read_rows
from parcferme.analyse.parse.body.cues import NAME_SLOTS
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.body.letters import WORD_SLOTS
from parcferme.analyse.parse.body.model import BodyModel, predict
from parcferme.analyse.parse.body.second_opinion import second_opinion
from training.body.examples import Example, label_page, read_page
from training.body.lexicon import Lexicon, name_evidence, word_evidence
from training.body.made_up import MIN_DONOR_PARAGRAPHS, made_up_example
from training.body.network import fit_network

PASSES = 3
NOTICE = """parcferme body model. Licence: MIT.
It holds numbers only: weights for hashed names and word beginnings, and for the networks. It holds no page's text.
Trained on pages labelled by the contributors to scrapinghub/article-extraction-benchmark, flairNLP/fundus,
adbar/trafilatura, Murrough-Foley/web-content-extraction-benchmark and mozilla/readability, and on trafilatura's output.
The pages belong to their publishers."""


def read_examples(corpus: Path, weak_bodies: Path) -> list[Example]:
    """trafilatura's bodies, which stand in where the corpus has only snippets, are slow to get and kept in a file."""
    weak = json.loads(weak_bodies.read_text(encoding="utf-8")) if weak_bodies.exists() else {}
    examples = []
    for row in read_rows(corpus):
        if row["kind"] == "article":
            page, key = read_page(corpus, row), f"{row['set']}/{row['id']}"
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


def cross_validate(corpus: Path, examples: list[Example], folds: int, out: Path) -> None:
    models = []
    for fold in range(folds):
        content = train([e for e in examples if fold_of(e.site, folds) != fold]).to_bytes(NOTICE)
        (out / f"fold-{fold}.npz").write_bytes(content)
        models.append(BodyModel.from_bytes(content))
    assignment: dict[str, dict[str, int]] = defaultdict(dict)
    answers = defaultdict(list)
    for row in read_rows(corpus):
        fold = assignment[row["set"]][row["id"]] = fold_of(row["site"], folds)
        body = extract_body(read_page(corpus, row), models[fold])
        answers[row["set"]].append(json.dumps({"id": row["id"], "body": body.text, "confidence": body.confidence}))
    (out / "folds.json").write_text(json.dumps(assignment), encoding="utf-8")
    for name, lines in answers.items():
        (out / f"{name}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--folds", type=int, default=0)
    args = parser.parse_args()
    if args.folds == 1 or args.folds < 0:
        parser.error("--folds takes 2 or more")
    args.out.mkdir(parents=True, exist_ok=True)
    examples = read_examples(args.corpus, args.out / "weak-bodies.json")
    if not examples:
        parser.error(f"{args.corpus} has no set with a truth.jsonl that lists an article")
    if args.folds and len({fold_of(example.site, args.folds) for example in examples}) < 2:
        parser.error("every site falls in one fold, which leaves none to train on; add sites or change --folds")
    (args.out / "body.npz").write_bytes(train(examples).to_bytes(NOTICE))
    if args.folds:
        cross_validate(args.corpus, examples, args.folds, args.out)


if __name__ == "__main__":
    main()
