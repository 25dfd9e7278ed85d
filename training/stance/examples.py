"""Sentences with the encoder's token vectors: labelled ones from NewsMTSC, and unlabelled ones from the page corpus."""

import pickle
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parcferme.analyse.deconstruct.vectors.encoder import Encoder
from training.vectors.pages import parsed_pages

# A rough guess at a target is enough, since the teacher labels whatever span it is shown.
_TARGET = re.compile(
    r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him)\b|(?<=[\w,] )[A-Z]\w+(?: [A-Z]\w+)*|^[A-Z]\w+(?: [A-Z]\w+)+"
)
_SENTENCE_CHARS = range(30, 170)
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


def page_sentences(corpus: Path, work: Path) -> list[tuple[str, str]]:
    """Languages and sentences."""
    found = defaultdict(set)
    for page in parsed_pages(corpus, work):
        found[page.language].update(
            text for text in page.prose[:40] if len(text) in _SENTENCE_CHARS and _TARGET.search(text)
        )
    return [
        (language, text)
        for language, count in _SENTENCES.items()
        for text in random.Random(0).sample(sorted(found[language]), min(count, len(found[language])))
    ]
