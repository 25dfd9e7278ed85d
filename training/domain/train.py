"""Train the domain model.

A head on the encoder learns from our examples, the taxonomy's words and the working half of SIB-200. It then labels
the page corpus, and the head on the static vectors learns from all of these, and from the pages' own sections.
A ridge regression on runs of letters learns the top levels from SIB-200 (English, French, Hindi) and our own texts.
Another, on pretrained input vectors, learns them from SIB-200 and our texts, and becomes the tokens' votes.
"""

import pickle
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import lsqr
from scipy.special import softmax

from evaluation.parts.domain import SIB_LABELS
from evaluation.sets import Row, document_of, load_set
from parcferme.analyse.deconstruct.domain.declared import domain_hint
from parcferme.analyse.deconstruct.domain.model import article_tokens, descent
from parcferme.analyse.deconstruct.domain.spelling import BUCKETS, letter_runs
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.analyse.deconstruct.domain.words import word_counts
from parcferme.analyse.deconstruct.opening import without_marks
from parcferme.analyse.text.language import Language, codes_with, read_lists
from parcferme.analyse.text.tokens import tokenise
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.location import ENCODER_FILES
from parcferme.analyse.text.vectors.static import table, text_vector
from parcferme.settings.schema import ENCODER
from training.domain.votes import fit_votes
from training.openings import opening_of
from training.vectors.pages import Page, parsed_pages
from training.vectors.sentences import taught_sentences
from training.vectors.train import unit
from training.vectors.votes import CREDIT

LICENCE = (
    "CC BY-SA 4.0. Trained on SIB-200 (Adelani et al.; CC BY-SA 4.0), our own examples, and web pages and sentences "
    f"of HiNER (CFILT; CC BY-SA 4.0) and NewsMTSC (Hamborg and Donnay; MIT) labelled with {ENCODER} (Reimers and "
    f"Gurevych; Apache-2.0). {CREDIT} It holds none of their text."
)
NAMES = tuple(default_taxonomy().labels)
PLACES = (Path(__file__).parent / "places.txt").read_text(encoding="utf-8").split()
DESKS = tuple(name for name in NAMES if len(default_taxonomy().paths[name]) == 1)
BELOW = descent(NAMES)
MEMBERS = BELOW[[NAMES.index(desk) for desk in DESKS]]
# What one row of each kind counts for, and the pull to zero. Chosen on the working halves.
WEIGHTS = {"example": 2.0, "lead": 1.5, "term": 0.1, "sib200": 0.25, "sentence": 0.1, "page": 0.3, "section": 0.5}
PENALTY = 0.25
SPELLING_PENALTY = 1.0
SPELLING_STEP = 1 / 64
"""Weights are rounded to this, so that they compress."""
PLACE_AXES = 8
"""Directions that tell countries apart. They are ignored, or every story from China would be politics."""
PRIOR = 8.0
"""The length of a label's starting weights."""
MIN_TEACHER_PROBABILITY = 0.6
"""Most sentences are about nothing in particular; only those that the teacher can place are learnt from."""


@dataclass(frozen=True, slots=True)
class Rows:
    vectors: np.ndarray
    labels: np.ndarray
    """A distribution over the labels or, if `is_partial`, the labels of which one is right."""
    weight: float
    is_partial: bool = False


def fit(groups: list[Rows], places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A softmax that starts from each label's own examples: the first group's mean direction."""
    vectors = np.concatenate([group.vectors for group in groups]).astype("f4")
    labels = np.concatenate([group.labels for group in groups]).astype("f4")
    weight = np.concatenate([np.full((len(group.vectors), 1), group.weight, "f4") for group in groups])
    partial = np.concatenate([np.full(len(group.vectors), group.is_partial) for group in groups])
    centre = groups[0].vectors.mean(axis=0)
    axes = np.linalg.svd(places - centre, full_matrices=False).Vh[:PLACE_AXES]
    placeless = np.eye(len(centre), dtype="f4") - axes.T @ axes
    inputs = np.hstack([(vectors - centre) @ placeless, np.ones((len(vectors), 1), "f4")])
    prior = np.hstack([PRIOR * unit(groups[0].labels.T @ (groups[0].vectors - centre)), np.zeros((len(NAMES), 1))])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(prior.shape)
        probabilities = softmax(inputs @ (prior + change).T.astype("f4"), axis=1) + 1e-12
        allowed = probabilities[partial] * labels[partial]
        wanted = labels.copy()
        wanted[partial] = allowed / allowed.sum(axis=1, keepdims=True)
        costs = -(labels * np.log(probabilities)).sum(axis=1)
        costs[partial] = -np.log(allowed.sum(axis=1))
        slope = (weight * (probabilities - wanted)).T @ inputs + PENALTY * change
        return weight[:, 0].astype("f8") @ costs + PENALTY / 2 * flat @ flat, slope.ravel()

    found = minimize(loss, np.zeros(prior.size), jac=True, method="L-BFGS-B", options={"maxiter": 40})
    solution = prior + found.x.reshape(prior.shape)
    weights = solution[:, :-1] @ placeless
    return weights, solution[:, -1] - weights @ centre


def listed_words() -> list[tuple[str, str]]:
    by_language = [read_lists(code, "domain_words") for code in codes_with("domain_words")]
    return [(word, desk) for lists in by_language for desk in DESKS for word in lists[desk].split()]


def fit_spelling(labelled: dict[str, list[tuple[str, str]]], sib: list[Row]) -> np.ndarray:
    rows = [row for kind in ("example", "lead", "term") for row in labelled[kind]]
    rows += [(row["text"], SIB_LABELS[row["label"]]) for row in sib if row["language"] in codes_with("domain_words")]
    rows += listed_words()
    runs = [letter_runs(text) for text, _ in rows]
    sizes = np.array(list(map(len, runs)))
    parts = (np.repeat(sizes, sizes) ** -0.5, np.concatenate(runs), np.cumsum([0, *sizes]))
    inputs = sparse.csr_array(parts, shape=(len(rows), BUCKETS))
    truths = MEMBERS[:, [NAMES.index(name) for _, name in rows]].astype("f8")
    weights = np.array([lsqr(inputs, truth, damp=SPELLING_PENALTY**0.5)[0] for truth in truths]).T
    return (np.rint(weights / SPELLING_STEP) * SPELLING_STEP).astype(np.float16)


def usable_rows(sib: list[Row]) -> list[Row]:
    """SIB-200 has no label for disasters, and files a crash under health or travel. Such rows would mislead."""

    def is_disaster(text: str) -> bool:
        counts = word_counts(tokenise(""), tokenise(text), Language("en"))
        return counts["disaster"] >= max(0.5, *counts.values(), 0)

    english = (row for row in sib if row["language"] == "en")
    left_out = {document_of("topic/sib200", row["id"]) for row in english if is_disaster(row["text"])}
    return [row for row in sib if row["label"] in SIB_LABELS and document_of("topic/sib200", row["id"]) not in left_out]


def labelled_texts(sib: list[Row]) -> dict[str, list[tuple[str, str]]]:
    written, leads = (
        tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))
        for name in ("examples.toml", "leads.toml")
    )
    labels = default_taxonomy().labels.values()
    return {
        "example": [(text, one.name) for one in labels for text in (one.about, *written[one.name].splitlines())],
        "lead": [(text, name) for name, lines in leads.items() for text in lines.splitlines()],
        "term": [(text, one.name) for one in labels for text in (*one.terms, *one.names)],
        "sib200": [(row["text"], SIB_LABELS[row["label"]]) for row in sib],
    }


def static_vector(text: str) -> np.ndarray:
    return text_vector(without_marks(text))


def as_rows(kind: str, names: list[str], vectors: np.ndarray) -> Rows:
    is_partial = kind != "example"
    labels = (BELOW if is_partial else np.eye(len(NAMES)))[[NAMES.index(name) for name in names]]
    return Rows(vectors, labels, WEIGHTS[kind], is_partial)


def taught_rows(kind: str, teacher: tuple[np.ndarray, np.ndarray], seen: np.ndarray, vectors: np.ndarray) -> Rows:
    probabilities = softmax(seen @ teacher[0].T + teacher[1], axis=1)
    is_placed = (probabilities @ MEMBERS.T).max(axis=1) >= MIN_TEACHER_PROBABILITY
    sharpened = probabilities[is_placed] ** 1.5
    return Rows(vectors[is_placed], sharpened / sharpened.sum(axis=1, keepdims=True), WEIGHTS[kind])


def add_vectors(texts: list[str], known: dict[str, np.ndarray], encoder: Encoder, work: Path) -> None:
    if missing := sorted(set(texts) - set(known)):
        kept = work / "domain.pickle"
        more = pickle.loads(kept.read_bytes()) if kept.exists() else {}
        more |= {text: encoder.encode(text).sentence for text in missing if text not in more}
        kept.write_bytes(pickle.dumps(more))
        known |= more


def train(
    labelled: dict[str, list[tuple[str, str]]], pages: list[Page], sentences: list[str], known: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """`known` holds the encoder's vector for each labelled text, sentence and title."""

    def groups(vector_of: Callable[[str], np.ndarray]) -> list[Rows]:
        return [
            as_rows(kind, [name for _, name in rows], np.array([vector_of(text) for text, _ in rows]))
            for kind, rows in labelled.items()
        ]

    teacher = fit(groups(known.__getitem__), np.array([known[place] for place in PLACES]))
    rows = groups(static_vector)
    page_vectors = np.array([table().mean(*article_tokens(opening_of(page.text, page.title))) for page in pages])
    seen = unit(
        np.array([sum(known[text] for text in (page.title, *page.prose[:40]) if text in known) for page in pages])
    )
    hints = [domain_hint(page.url, page.declared) for page in pages]
    filed = [at for at, hint in enumerate(hints) if hint.value and hint.confidence > 0.7]
    rows += [
        taught_rows(
            "sentence",
            teacher,
            np.array([known[text] for text in sentences]),
            np.array(list(map(static_vector, sentences))),
        ),
        taught_rows("page", teacher, seen, page_vectors),
        as_rows("section", [hints[at].value for at in filed], page_vectors[filed]),
    ]
    parts = (*fit(rows, np.array(list(map(static_vector, PLACES)))), *teacher, unit(rows[0].labels.T @ rows[0].vectors))
    names = ("weights", "bias", "encoder_weights", "encoder_bias", "centres")
    return {name: part.astype(np.float16) for name, part in zip(names, parts, strict=True)}


def build(corpus: Path, work: Path, out: Path) -> None:
    encoder = Encoder(ENCODER_FILES.folder(ENCODER, download=True))
    sib = usable_rows(load_set(corpus, "topic/sib200", "working"))
    labelled, pages = labelled_texts(sib), parsed_pages(corpus, work)
    known = dict(zip(*taught_sentences(corpus, work, encoder), strict=True))
    in_sib = {row["text"] for row in load_set(corpus, "topic/sib200", "working")}
    sentences = [text for text in known if text not in in_sib]
    texts = [text for rows in labelled.values() for text, _ in rows] + [page.title for page in pages]
    add_vectors(texts + PLACES, known, encoder, work)
    parts = train(labelled, pages, sentences, known) | {"spelling": fit_spelling(labelled, sib)}
    parts |= fit_votes(labelled | {"word": listed_words()}, DESKS, pages)
    np.savez_compressed(out / "domain.npz", names=NAMES, desks=DESKS, licence=LICENCE, **parts)
