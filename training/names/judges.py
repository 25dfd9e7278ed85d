"""The recipe for the models that judge a name from all its mentions: its kind, its confidence and its salience.

They learn from articles that the tagger has not seen, so run the `taggers` recipe first, with the same work folder.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from evaluation.figures import Check, shares
from evaluation.labels import Answer, calibration_error
from evaluation.parts.sheets import name_checks, name_key, name_keys
from evaluation.sets import Row
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.names.mentions import NAME_KINDS, spans_of
from parcferme.analyse.text.names.rating import entity_features
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.weights.files import using_weights
from parcferme.model.evidence import Indeterminate
from training.errors import CannotTrain
from training.names.gazetteer import gazetteer_arrays
from training.names.news import FOLDS, fold_folder, news
from training.plain_text import doc_of_lines

LICENCE = (
    "CC BY-SA 4.0. "
    "Trained on the output of the name taggers for model-labelled articles. The hashed names are from the sets that "
    "docs/credits.md lists for names, Unicode CLDR (Unicode License v3), GeoNames (CC BY 4.0) and Faker (MIT)."
)
_STRENGTH = 0.3
"""scikit-learn's C."""

Case = tuple[int, np.ndarray, int]
"""A fold, features and the right answer."""


def held_out(articles: list[Row], work: Path) -> Iterator[tuple[Row, Doc]]:
    """Each article whose names can be read. Its fold's weights are in use until the next is asked for."""
    for fold in range(FOLDS):
        with using_weights(fold_folder(work, fold)):
            for row in articles:
                doc = doc_of_lines(row["text"], row["language"]) if row["fold"] == fold else None
                if doc and not isinstance(doc.candidates, Indeterminate):
                    yield row, doc


def kind_cases(row: Row, doc: Doc) -> Iterator[Case]:
    kinds = {key: NAME_KINDS.index(each["kind"]) for each in row["entities"] for key in name_keys([each])}
    for candidate in doc.candidates:
        start, end = spans_of(doc.name_tokens, candidate)[0]
        yield row["fold"], candidate.features, kinds.get(name_key(doc.text[start:end]), len(NAME_KINDS))


def entity_cases(row: Row, doc: Doc) -> Iterator[tuple[str, Case]]:
    """An entity is right if it has a labelled name and kind, and none before it in the list is the same one."""
    entities, attributions = doc.linked
    if not entities:
        return
    speakers = {each.speaker.text for each in attributions if each.speaker and each.speaker.named}
    features = entity_features(doc.text, entities, doc.tagged, speakers, name_rules(doc.language))
    unmatched, main = list(row["entities"]), name_keys(each for each in row["entities"] if each["main"])
    for entity, values in zip(entities, features, strict=True):
        key = name_key(entity.name)
        match = next((each for each in unmatched if each["kind"] == entity.kind and key in name_keys([each])), None)
        if match:
            unmatched.remove(match)
        if entity.kind in NAME_KINDS:
            yield "right", (row["fold"], values, int(match is not None))
            yield "main", (row["fold"], values, int(key in main))


def fitted(cases: list[Case], without: int | None) -> np.ndarray:
    """A column of weights for each answer, with the biases in the last row."""
    _, features, answers = zip(*(case for case in cases if case[0] != without), strict=True)
    model = LogisticRegression(C=_STRENGTH, solver="newton-cholesky").fit(np.array(features, float), answers)
    weights = np.vstack([model.coef_.T, model.intercept_])
    return weights if weights.shape[1] > 1 else np.hstack([np.zeros_like(weights), weights])


def save(cases: dict[str, list[Case]], work: Path, out: Path, **others: np.ndarray | float) -> None:
    for fold in (None, *range(FOLDS)):
        models = {name: fitted(of_model, fold) for name, of_model in cases.items()}
        np.savez((out if fold is None else fold_folder(work, fold)) / "names.npz", **models, **others, licence=LICENCE)


def scores(articles: list[Row], work: Path) -> dict[str, float]:
    checks: defaultdict[str, list[Check]] = defaultdict(list)
    answers, saliences, are_main = [], [], []
    for row, doc in held_out(articles, work):
        main = name_keys(each for each in row["entities"] if each["main"])
        for check, confidence in name_checks(row, [entity.model_dump() for entity in doc.entities]):
            checks["all"].append(check)
            checks[row["language"]].append(check)
            if confidence is not None:
                answers.append(Answer("right", "right" if check.is_right else "wrong", confidence))
        saliences += [entity.salience for entity in doc.entities]
        are_main += [name_key(entity.name) in main for entity in doc.entities]
    salient = [
        Answer("main", "main" if is_main else "", share) for share, is_main in zip(saliences, are_main, strict=True)
    ]
    languages = [code for code, count in Counter(row["language"] for row in articles).most_common() if count > 20]
    return {f"{f.set}, {f.name}": f.value for name in ("all", *languages) for f in shares(name, checks[name])} | {
        "confidence, calibration_error": calibration_error(answers),
        "salience, calibration_error": calibration_error(salient),
        "salience, roc_auc": roc_auc_score(are_main, saliences),
    }


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    if not all((fold_folder(work, fold) / "latin.npz").exists() for fold in range(FOLDS)):
        raise CannotTrain(f"{work} lacks the taggers' folds; run python -m training taggers CORPUS WORK first")
    articles = news(corpus, work)
    known = gazetteer_arrays(corpus)
    save({}, work, out, **known)
    cases = {"kind": [case for row, doc in held_out(articles, work) for case in kind_cases(row, doc)]}
    save(cases, work, out, **known)
    counts = []
    for row, doc in held_out(articles, work):
        counts.append((len(doc.linked[0]), len(row["entities"])))
        for model, case in entity_cases(row, doc):
            cases.setdefault(model, []).append(case)
    empty = [not labelled for found, labelled in counts if not found]
    save(cases, work, out, **known, empty=(sum(empty) + 1) / (len(empty) + 2))
    return scores(articles, work)
