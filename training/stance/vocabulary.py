"""The default tier's words, each with what the encoder makes of it alone and its polarity."""

import pickle
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from evaluation.sets import load_set
from parcferme.analyse.deconstruct.stance.portrayal import tokens_in
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import speech_verbs
from parcferme.analyse.text.tokens import tokenise
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.location import ENCODER_FILES
from parcferme.settings.schema import ENCODER
from training.vectors.pages import parsed_pages

_COMMONEST = {"en": 15_000, "hi": 4000, "de": 4000, "fr": 2500, "es": 2500}
_AXES = 128
_SAME_MEANING = 0.85
"""The cosine from which a word of another language takes an English word's polarity. By judgement."""
_JUDGING_POLARITY = 2.5
"""On VADER's scale of -4 to 4."""
_BATCH = 64


def read_vader(file: Path) -> dict[str, float]:
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    return {row[0]: float(row[1]) for row in rows if row[0].isalpha() and row[0].islower()}


def lone_vectors(corpus: Path, work: Path, vader: dict[str, float], encoder: Encoder) -> dict[str, dict]:
    """For each language, each folded word's vector. The encoder sees the word's commonest spelling."""
    spellings = _spellings(corpus, work, vader)
    kept = work / "lone.pickle"
    known = pickle.loads(kept.read_bytes()) if kept.exists() else {}
    pieces = SentencePieceProcessor(model_file=str(ENCODER_FILES.folder(ENCODER) / "sentencepiece.bpe.model"))
    by_length = defaultdict(list)
    for word in sorted({word for words in spellings.values() for word in words.values()} - set(known)):
        ids = pieces.encode(word)
        by_length[len(ids)].append((word, ids))
    for group in by_length.values():
        for at in range(0, len(group), _BATCH):
            words, ids = zip(*group[at : at + _BATCH], strict=True)
            known.update(zip(words, encoder.states(ids).mean(axis=1).astype(np.float16), strict=True))
    if by_length:
        kept.write_bytes(pickle.dumps(known))
    return {language: {key: known[word] for key, word in words.items()} for language, words in spellings.items()}


def _spellings(corpus: Path, work: Path, vader: dict[str, float]) -> dict[str, dict[str, str]]:
    texts = defaultdict(list)
    for page in parsed_pages(corpus, work):
        texts[page.language] += page.prose[:40]
    for name in ("stance/newsmtsc", "entities/hiner", "topic/sib200"):
        for row in load_set(corpus, name, "working"):
            texts[row["language"]].append(row["text"])
    found = {}
    for language, count in _COMMONEST.items():
        counts = Counter(_written_tokens(" ".join(texts[language])))
        # Names are left out, so that nobody's reputation is learnt. German gives every noun a capital.
        words = [w for w, _ in counts.most_common() if language == "de" or w == w.lower() or w == "I"]
        words = [word for word in words if not word[0].isdigit()][:count]
        lists = Language(language).lists("stance").values()
        cues = [*(entries for entries in lists if isinstance(entries, str)), *speech_verbs(Language(language))]
        words += tokenise(" ".join(cues)).written
        words += vader if language == "en" else ()
        keyed = [(tokens_in(word), word) for word in reversed(words)]
        found[language] = {key[0]: word for key, word in keyed if len(key) == 1 and key != ["trump"]}
    return found


def _written_tokens(text: str) -> list[str]:
    tokens = tokenise(text)
    return [*tokens.written, *"".join("".join(tokens.gaps).split())]


def word_features(lone: dict[str, dict], vader: dict[str, float]) -> dict[str, np.ndarray]:
    """For each language, a row for each word: its vector's main axes, a guessed polarity, and a listed one."""
    english = np.array(list(lone["en"].values()), dtype=np.float32)
    centre = english.mean(axis=0)
    english = _unit(english - centre)
    axes = np.linalg.eigh(english.T @ english).eigenvectors[:, -_AXES:]
    polarity = np.array([vader.get(word, 0) for word in lone["en"]], dtype=np.float32)
    rated = english[polarity != 0]
    guess = np.linalg.solve(rated.T @ rated + np.eye(len(centre)), rated.T @ polarity[polarity != 0])
    features = {}
    for language, words in lone.items():
        vectors, given = _unit(np.array(list(words.values()), dtype=np.float32) - centre), polarity.copy()
        if language != "en":
            likeness = vectors @ english.T
            given = polarity[likeness.argmax(axis=1)] * (likeness.max(axis=1) >= _SAME_MEANING)
        for group, sign in (("praise", 1), ("blame", -1)):
            judging = {" ".join(tokens_in(cue)) for cue in Language(language).words("stance", group)}
            given[[word in judging for word in words]] = sign * _JUDGING_POLARITY
        signed = [np.maximum(sign * values, 0) for values in (vectors @ guess, given) for sign in (1, -1)]
        features[language] = np.column_stack([vectors @ axes * 5, *signed]).astype(np.float32)
    return features


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
