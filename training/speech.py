"""Fits the two speech models to the model-labelled articles, and scores them on held-out sites."""

import pkgutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from zlib import crc32

import faker.providers.person
import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from evaluation.labelled_articles import labelled_articles
from evaluation.parts.sheets import name_key, name_keys
from evaluation.sets import Row
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.speech.attributions import Attribution, attribute
from parcferme.analyse.text.speech.model import Options, SpeechModel, with_forms
from parcferme.analyse.text.speech.speakers import Speakers
from parcferme.model.evidence import Entity, Indeterminate, Span
from training.plain_text import doc_of_lines

FOLDS = 5
PENALTY = 3.0
MIN_USES = 3
"""A rarer feature gets no weight."""
NOTICE = "MIT. Fitted to parcferme's model-labelled articles. The given names are from Faker (MIT)."

Choice = tuple[list[Sequence[str]], list[bool]]
"""The options' features, and which options are right."""
Article = tuple[Row, Doc, tuple[Entity, ...]]


@dataclass(frozen=True)
class Recorder(SpeechModel):
    """Notes each decision with its label. While it has no weights, it answers with the label."""

    row: Row = field(default_factory=dict)
    speech: list[Choice] = field(default_factory=list)
    speakers: list[Choice] = field(default_factory=list)

    def speech_probability(self, features: Sequence[str], place: Span) -> float:
        said = _labels_at(self.row, place)
        self.speech.append(([features, ()], [bool(said), not said]))
        return super().speech_probability(features, place) if self.speech_weights else float(bool(said))

    def likeliest(self, options: Options, forms: tuple[str, ...], place: Span) -> tuple[str | None, float]:
        said = _labels_at(self.row, place)
        names = [name for name in options if name]
        exact = [name for name in names if _is_right(name, said, self.row)]
        right: Sequence[str | None] = exact or [name for name in names if _is_part(name, said, self.row)] or [None]
        if said:
            features = [with_forms(signs, forms) for signs in options.values()]
            self.speakers.append((features, [name in right for name in options]))
        return super().likeliest(options, forms, place) if self.speaker_weights else (right[0], 1.0)


def build(corpus: Path, work: Path, out: Path) -> dict[str, float]:
    articles = [_article(row) for row in labelled_articles(corpus, work)]
    blank = SpeechModel({}, {}, _genders())
    # The second round adds the states that the model's own mistakes lead to.
    first = [_recorded(article, blank) for article in articles]
    checks = defaultdict(list)
    second = {}
    for fold in range(FOLDS):
        held = [at for at, (row, *_) in enumerate(articles) if crc32(row["site"].encode()) % FOLDS == fold]
        model = _fitted([each for at, each in enumerate(first) if at not in held], blank)
        for at in held:
            second[at] = _recorded(articles[at], model)
            for figure, is_right in _checks(articles[at], model):
                checks[figure].append(is_right)
                checks[f"{figure} {articles[at][0]['language']}"].append(is_right)
    model = _fitted([*first, *second.values()], blank, penalty=2 * PENALTY)
    np.savez_compressed(
        out / "speech.npz",
        notice=NOTICE,
        speech_features=_packed(list(model.speech_weights)),
        speech_weights=np.array(list(model.speech_weights.values()), np.float16),
        speaker_features=_packed(list(model.speaker_weights)),
        speaker_weights=np.array(list(model.speaker_weights.values()), np.float16),
        he=_packed([name for name, gender in model.genders.items() if gender == "he"]),
        she=_packed([name for name, gender in model.genders.items() if gender == "she"]),
    )
    return {figure: float(np.mean(held)) for figure, held in sorted(checks.items()) if len(held) >= 50}


def _article(row: Row) -> Article:
    doc = doc_of_lines(row["text"][: row["labelled_to"]], row["language"])
    return row, doc, () if isinstance(doc.names, Indeterminate) else merge_mentions(doc.text, doc.names)


def _attributions(article: Article, model: SpeechModel) -> list[Attribution]:
    _, doc, entities = article
    speakers = Speakers(doc.text, doc.lexicon, entities, model)
    return list(attribute(doc.text, doc.tokens, doc.story, doc.quotations, doc.lexicon, speakers))


def _recorded(article: Article, model: SpeechModel) -> Recorder:
    recorder = Recorder(model.speech_weights, model.speaker_weights, model.genders, article[0])
    _attributions(article, recorder)
    return recorder


def _labels_at(row: Row, place: Span) -> list[Row]:
    return [each for each in row["speech"] if each["span"][0] < place[1] and each["span"][1] > place[0]]


def _is_right(name: str, said: Sequence[Row], row: Row) -> bool:
    speakers = {name_key(each["speaker"] or "") for each in said}
    forms = [keys for entity in row["entities"] if not speakers.isdisjoint(keys := name_keys([entity]))]
    return any(name_key(name) in keys or max(keys, key=len) in name_key(name) for keys in forms)


def _is_part(name: str, said: Sequence[Row], row: Row) -> bool:
    """A name that the tagger cut short still means the right speaker."""
    labelled = (name_key(each["speaker"] or "") for each in said)
    return any(key in name_keys(row["entities"]) and len(name) > 3 and name_key(name) in key for key in labelled)


def _checks(article: Article, model: SpeechModel) -> Iterator[tuple[str, bool]]:
    row, names = article[0], name_keys(article[0]["entities"])
    found = [each for each in _attributions(article, model) if each.spoken]
    for each in found:
        said = _labels_at(row, (each.start, each.end))
        name = each.speaker.text if each.speaker and each.speaker.named else None
        is_right = name is not None and _is_right(name, said, row)
        if name and article[2]:
            yield "attributions_right", is_right
        if any(name_key(label["speaker"] or "") in names for label in said):
            yield "speakers_named", is_right
    for start, end in (label["span"] for label in row["speech"] if label["direct"]):
        yield "direct_quotes_found", any(each.start < end and each.end > start for each in found)


def _fitted(records: Sequence[Recorder], blank: SpeechModel, penalty: float = PENALTY) -> SpeechModel:
    return replace(
        blank,
        speech_weights=_fit([choice for each in records for choice in each.speech], penalty),
        speaker_weights=_fit([choice for each in records for choice in each.speakers], penalty),
    )


def _fit(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    """Maximises the probability that a softmax gives to the right options."""
    rows = [features for options, _ in choices for features in options]
    uses = Counter(feature for features in rows for feature in features)
    columns = {name: at for at, name in enumerate(sorted(name for name in uses if uses[name] >= MIN_USES))}
    cells = [(at, columns[name]) for at, features in enumerate(rows) for name in features if name in columns]
    matrix = csr_matrix((np.ones(len(cells)), tuple(np.array(cells).T)), shape=(len(rows), len(columns)))
    owner = np.repeat(np.arange(len(choices)), [len(options) for options, _ in choices])
    right = np.concatenate([flags for _, flags in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(matrix @ weights, -50, 50))
        total, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = odds * (1 / total[owner] - right / good[owner])
        value = np.log(total / good).sum() + penalty / 2 * weights @ weights
        return value, matrix.T @ slope + penalty * weights

    found = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return dict(zip(columns, found.x.tolist(), strict=True))


def _genders() -> dict[str, str]:
    """The given names in Latin letters that Faker's locales list for one gender only."""
    found = defaultdict(set)
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = import_module(f"faker.providers.person.{locale.name}").Provider
        for gender, key in (("he", "first_names_male"), ("she", "first_names_female")):
            names = getattr(provider, key, ())
            for name in names if isinstance(names, list | tuple | dict) else ():
                if name.isalpha() and max(name) < "\u0180" and locale.name[:2] in ("en", "de", "es", "fr", "it", "pt"):
                    found[name].add(gender)
    return {name: genders.pop() for name, genders in sorted(found.items()) if len(genders) == 1}


def _packed(lines: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
