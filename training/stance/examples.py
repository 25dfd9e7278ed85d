"""Sentences with the encoder's token vectors: labelled ones from NewsMTSC, and unlabelled ones from the page corpus."""

import pickle
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parcferme.analyse.text.vectors.encoder import Encoder
from training.vectors.pages import parsed_pages

# A rough guess at a target is enough, since the teacher labels whatever span it is shown.
_TARGET = re.compile(
    r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him)\b|(?<=[\w,] )[A-Z]\w+(?: [A-Z]\w+)*|^[A-Z]\w+(?: [A-Z]\w+)+"
)
_PERSON = re.compile(
    r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him|who|Mr|President)\b|\b[A-Z][a-z]+ (?:[a-z]+ed|has|had|was)\b"
)
_SENTENCE_CHARS, _CHARGED_CHARS = range(30, 170), range(30, 260)
_CHARGED_SENTENCES = 7000
_SENTENCES = {"en": 7000, "de": 700, "fr": 400, "es": 400}


class Read(NamedTuple):
    text: str
    vectors: np.ndarray
    spans: np.ndarray


def likely_targets(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TARGET.finditer(text)]


def encoded(texts: list[str], encoder: Encoder, kept: Path) -> list[Read]:
    known = pickle.loads(kept.read_bytes()) if kept.exists() else {}
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        for text in missing:
            found = encoder.encode(text)
            known[text] = (found.vectors.astype(np.float16), found.spans)
        kept.write_bytes(pickle.dumps(known))
    return [Read(text, *known[text]) for text in texts]


def page_sentences(corpus: Path, work: Path, vader: dict[str, float]) -> list[tuple[str, str]]:
    """Languages and sentences: a plain sample, and more that speak of people in charged words, as those teach most."""
    found, charged = defaultdict(set), set()
    for page in parsed_pages(corpus, work):
        found[page.language].update(
            text for text in page.prose[:40] if len(text) in _SENTENCE_CHARS and _TARGET.search(text)
        )
        if page.language == "en":
            charged.update(text for text in [page.title, *page.prose[:150]] if _is_charged(text, vader))
    plain = [(language, text) for language, count in _SENTENCES.items() for text in _sample(found[language], count)]
    return plain + [("en", text) for text in _sample(charged - {text for _, text in plain}, _CHARGED_SENTENCES)]


def _is_charged(text: str, vader: dict[str, float]) -> bool:
    return (
        len(text) in _CHARGED_CHARS
        and bool(_PERSON.search(text))
        and any(abs(vader.get(word, 0)) >= 1 for word in text.lower().split())
    )


def _sample(texts: set[str], count: int) -> list[str]:
    return random.Random(0).sample(sorted(texts), min(count, len(texts)))
