"""Train the type model. WORK keeps the parsed pages."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from parcferme.analyse.deconstruct.genre.model import TYPES, UNLISTED, all_ids, features
from parcferme.analyse.deconstruct.genre.register import GROUPS
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.text.language import codes_with
from parcferme.analyse.text.vectors.static import WIDTH
from training.genre.texts import Text, examples, labelled_pages
from training.openings import opening_of
from training.vectors.pages import parsed_pages
from training.vectors.votes import CREDIT, XLM_R, balanced, by_rarity, input_vectors, ridge, stored_votes, summed

LICENCE = (
    "CC BY-SA 4.0, as is the token table that it reads, whose file holds further credits. Trained on model-labelled "
    "pages from the evaluation sets of article-extraction-benchmark (Zyte), Fundus, trafilatura, "
    "web-content-extraction-benchmark and Readability, and on our own examples. It holds none of their text. "
    f"{CREDIT}"
)
# Chosen on the working halves of the ftd and core sets.
LOOSENESS = 0.01
"""The inverse strength of the penalty on weights."""
EXAMPLE_WEIGHT = 4
"""In pages: for most languages the examples are all that the model sees."""
VOTES_EXAMPLE_WEIGHT, VOTES_PENALTY = 10, 0.7
"""The weight of an example, and the pull to zero, for the tokens' votes."""
VECTOR_SCALE, MARK_SCALE = 0.5, 0.8
"""The spread of these features, where that of the word rates is 1."""
OFFSET_PRIOR = 100
"""In crops: a language with this many gets half of its measured offset."""
_LEAD_CHARS, _CENTRING_ROUNDS = 1000, 4


def crops(text: Text) -> Iterator[Opening]:
    """A page is also used as a short text, and as one without its opening."""
    yield opening_of(text.text, text.title, text.language)
    if text.is_page:
        yield opening_of(text.text[:_LEAD_CHARS], text.title, text.language)
    if len(text.text) > 2 * _LEAD_CHARS:
        yield opening_of(text.text[_LEAD_CHARS : _LEAD_CHARS * 5 // 2], "", text.language)


def rows_of(texts: list[Text], *, listed: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each crop's features, type and weight, and its language."""
    rows = []
    for text in texts:
        if text.language in codes_with("register") or not listed:
            parts = list(crops(text))
            weight = (1 if text.is_page else EXAMPLE_WEIGHT) / len(parts)
            label = TYPES.index(text.label)
            rows += [(features(part, with_words=listed), label, weight, text.language) for part in parts]
    return tuple(map(np.array, zip(*rows, strict=True)))


def fitted(inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray, *, listed: bool) -> np.ndarray:
    """A row for each feature, then the intercepts."""
    words = inputs.shape[1] - len(GROUPS) * listed
    spread = inputs.std(axis=0)
    for part, scale in ((slice(WIDTH), VECTOR_SCALE), (slice(WIDTH, words), MARK_SCALE), (slice(words, None), 1)):
        if spread[part].size:
            spread[part] = spread[part].mean() / scale
    centre = inputs.mean(axis=0)
    model = LogisticRegression(C=LOOSENESS, max_iter=500)
    model.fit((inputs - centre) / spread, labels, balanced(labels, weights))
    slopes = (model.coef_ / spread).T
    return np.vstack([slopes, model.intercept_ - centre @ slopes])


def language_offsets(inputs: np.ndarray, labels: np.ndarray, languages: np.ndarray) -> dict[str, np.ndarray]:
    """How far each language's rates lie from those of the same type in all languages. Lists are not equally long."""
    offsets = {language: np.zeros(inputs.shape[1]) for language in sorted(set(languages))}
    for _ in range(_CENTRING_ROUNDS):
        centred = inputs - [offsets[language] for language in languages]
        rest = inputs - np.array([centred[labels == label].mean(axis=0) for label in range(len(TYPES))])[labels]
        for language, offset in offsets.items():
            own = rest[languages == language, WIDTH:]
            offset[WIDTH:] = own.sum(axis=0) / (len(own) + OFFSET_PRIOR)
    return offsets


def trained(texts: list[Text]) -> dict[str, np.ndarray]:
    """A head for each language that has word lists, and one for all others."""
    inputs, labels, weights, _ = rows_of(texts, listed=False)
    heads = {UNLISTED: fitted(inputs, labels, weights, listed=False)}
    inputs, labels, weights, languages = rows_of(texts, listed=True)
    offsets = language_offsets(inputs, labels, languages)
    shared = fitted(inputs - [offsets[language] for language in languages], labels, weights, listed=True)
    for language, offset in offsets.items():
        heads[str(language)] = np.vstack([shared[:-1], shared[-1] - offset @ shared[:-1]])
    return {name: head.astype(np.float32) for name, head in heads.items()}


def fit_votes(texts: list[Text], vectors: np.ndarray) -> dict[str, np.ndarray]:
    rows = []
    for text in texts:
        parts = list(crops(text))
        weight = (1 if text.is_page else VOTES_EXAMPLE_WEIGHT) / len(parts)
        rows += [((all_ids(part), None), TYPES.index(text.label), weight) for part in parts]
    tokens, labels, weights = zip(*rows, strict=True)
    slopes = ridge(summed(tokens, vectors), np.array(labels), np.array(weights), VOTES_PENALTY)
    return stored_votes(vectors, slopes)


def build(corpus: Path, work: Path, out: Path) -> None:
    texts = labelled_pages(corpus, work) + examples()
    print(Counter(text.label for text in texts))
    heads = trained(texts)
    votes = fit_votes(texts, by_rarity(input_vectors(XLM_R), parsed_pages(corpus, work)))
    np.savez_compressed(out / "genre.npz", heads=list(heads), **heads, **votes, licence=LICENCE)
