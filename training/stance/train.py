"""Train both portrayal models.

The encoder's model learns from the working half of NewsMTSC. It then labels page sentences, and the word model learns
from both. A first round holds out a fifth, which gives the figures and the temperatures; the second uses every row.
"""

import random
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import numpy as np
import torch
from scipy.special import log_softmax, softmax

from evaluation.labels import Answer, calibration_error, macro_f1, when_sure
from evaluation.sets import Row, load_set
from parcferme.analyse.deconstruct.stance.portrayal import (
    LABELS,
    TARGET_WORD,
    Target,
    token_places,
    word_ids,
)
from parcferme.analyse.text.vectors.encoder import WIDTH, Encoder
from parcferme.analyse.text.vectors.location import ENCODER_FILES
from parcferme.settings.schema import ENCODER
from training.stance.examples import encoded, likely_targets, page_sentences
from training.stance.network import Example, Network, WordNetwork, fit, scores
from training.stance.vocabulary import lone_vectors, read_vader, word_features

_FOLDS = 5
_TEACHERS = 2
_SURE_ACCURACY, _SURE_COVERAGE = 0.86, 0.31
"""What sure answers promise (0.85 and 0.30), with a margin."""
_TARGETS_PER_SENTENCE = 3
_RESERVED = ["<unknown>", "<target>"]


class Lessons:
    """Each target as both models read it."""

    def __init__(self, corpus: Path, work: Path, vader_file: Path) -> None:
        encoder, vader = Encoder(ENCODER_FILES.folder(ENCODER, download=True)), read_vader(vader_file)
        self.rows = load_set(corpus, "stance/newsmtsc", "working")
        pages = page_sentences(corpus, work, vader)
        self.languages = {text: language for language, text in pages}
        reads = encoded([row["text"] for row in self.rows], encoder, work / "labelled.pickle")
        reads += encoded(list(self.languages), encoder, work / "unlabelled.pickle")
        self.reads = {read.text: read for read in reads}
        lone = lone_vectors(corpus, work, vader, encoder)
        self.words = {language: [*_RESERVED, *words] for language, words in lone.items()}
        tables = [np.pad(rows, ((len(_RESERVED), 0), (0, 0))) for rows in word_features(lone, vader).values()]
        self.table = np.concatenate(tables)
        self.first = dict(zip(lone, np.cumsum([0, *map(len, tables[:-1])]), strict=True))
        self._rows = {language: {w: row for row, w in enumerate(words)} for language, words in self.words.items()}

    def for_encoder(self, target: Target, probabilities: np.ndarray) -> Example:
        read = self.reads[target.sentence]
        return Example(read.vectors, token_places(read.spans, target.span), probabilities)

    def for_words(self, target: Target, probabilities: np.ndarray) -> Example:
        language = self.languages.get(target.sentence, "en")
        ids, places = word_ids(target, self._rows[language])
        return Example(np.where(ids > TARGET_WORD, ids + self.first[language], ids), places, probabilities)


def labelled(rows: list[Row]) -> list[tuple[Target, np.ndarray]]:
    return [(Target(row["text"], tuple(row["span"])), np.eye(len(LABELS))[LABELS.index(row["label"])]) for row in rows]


def taught(lessons: Lessons, teachers: list[Network], rows: list[Row]) -> list[tuple[Target, np.ndarray]]:
    targets = [
        Target(text, span)
        for text in dict.fromkeys([*lessons.languages, *(row["text"] for row in rows)])
        for span in likely_targets(text)[:_TARGETS_PER_SENTENCE]
    ]
    examples = [lessons.for_encoder(target, np.zeros(len(LABELS))) for target in targets]
    found = np.mean([scores(teacher, examples) for teacher in teachers], axis=0)
    return list(zip(targets, softmax(found, axis=1), strict=True))


def trained(lessons: Lessons, rows: list[Row]) -> tuple[Network, Network]:
    known = labelled(rows)
    examples = [lessons.for_encoder(*pair) for pair in known]
    teachers = [fit(Network(WIDTH, 0.3), examples, epochs=5, rate=3e-3) for _ in range(_TEACHERS)]
    examples = [lessons.for_words(*pair) for pair in known + taught(lessons, teachers, rows)]
    student = fit(WordNetwork(lessons.table, examples), examples, epochs=5, rate=5e-3, size=64)
    return teachers[0], fit(student, examples[: len(known)], epochs=1, rate=5e-4)


def fit_temperature(name: str, network: Network, held: list[Example]) -> float:
    """The likeliest temperature of those at which sure answers keep their promise, or else of all."""
    found, truths = scores(network, held), np.array([example.probabilities for example in held])

    def answers(temperature: float) -> list[Answer]:
        pairs = zip(truths, softmax(found / temperature, axis=1), strict=True)
        return [
            Answer(LABELS[truth.argmax()], LABELS[probabilities.argmax()], probabilities.max())
            for truth, probabilities in pairs
        ]

    def merit(temperature: float) -> tuple[bool, float]:
        right, share = when_sure(answers(temperature))
        keeps_promise = share >= _SURE_COVERAGE and right >= _SURE_ACCURACY
        return keeps_promise, (log_softmax(found / temperature, axis=1) * truths).sum()

    best = max(np.arange(0.5, 2, 0.02), key=merit)
    print(f"{name}: macro-F1 {macro_f1(answers(best)):.3f}, temperature {best:.2f}", end=", ")
    print(f"calibration error {calibration_error(answers(best)):.3f}, sure {when_sure(answers(best))}", flush=True)
    return float(best)


def weights_of(network: Network, temperature: float) -> dict[str, np.ndarray]:
    weights = {f"net.{name}": value.numpy() for name, value in network.state_dict().items()}
    return {name: value / temperature if name.startswith("net.answer") else value for name, value in weights.items()}


def save(lessons: Lessons, networks: tuple[Network, Network], temperatures: tuple[float, float], out: Path) -> None:
    licence = Path(__file__).with_name("NOTICE.txt").read_text("utf-8")
    teacher, student = map(weights_of, networks, temperatures)
    np.savez_compressed(out / "encoder.npz", licence=licence, **teacher)
    # The first layer is worked out for each word beforehand, which leaves it only the rounding to undo.
    vectors = networks[1].first_layer(torch.arange(len(lessons.table))).detach().numpy() - student["net.read.bias"]
    del student["net.correction.weight"]
    scales = np.abs(vectors).max(axis=0) / 127
    student["net.read.weight"] = np.diag(scales)
    for language, words in lessons.words.items():
        student[f"words.{language}"] = np.frombuffer("\n".join(words).encode(), np.uint8)
        student[f"vectors.{language}"] = np.rint(vectors[lessons.first[language] :][: len(words)] / scales).astype("i1")
    np.savez_compressed(out / "words.npz", licence=licence, **student)


def is_held(row: Row) -> bool:
    return sha256(row["id"].partition("#")[0].encode()).digest()[1] % _FOLDS == 0


def build(corpus: Path, work: Path, out: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    lessons = Lessons(corpus, work, Path(str(files("vaderSentiment") / "vader_lexicon.txt")))
    held = labelled([row for row in lessons.rows if is_held(row)])
    teacher, student = trained(lessons, [row for row in lessons.rows if not is_held(row)])
    temperatures = (
        fit_temperature("encoder", teacher, [lessons.for_encoder(*pair) for pair in held]),
        fit_temperature("words", student, [lessons.for_words(*pair) for pair in held]),
    )
    save(lessons, trained(lessons, lessons.rows), temperatures, out)
