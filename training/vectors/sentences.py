"""The sentences that the table is fitted to, each with the encoder's vector."""

import pickle
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from evaluation.sets import document_of, load_set
from parcferme.analyse.text.vectors.encoder import Encoder, Vectors
from training.vectors.pages import parsed_pages

_SENTENCE_CHARS = range(20, 220)
_PER_LANGUAGE = {"en": 10_000, "de": 3000}
_PER_OTHER_LANGUAGE = 1500
_PER_SET = 2500


def taught_sentences(corpus: Path, work: Path, encoder: Encoder) -> tuple[list[str], Vectors]:
    kept = work / "sentences.pickle"
    if not kept.exists():
        texts = _page_sentences(corpus, work)
        for name in ("entities/hiner", "stance/newsmtsc"):
            # One for each ending, since many rows repeat a stock sentence.
            texts += _sample(
                list({row["text"][-25:]: row["text"] for row in load_set(corpus, name, "working")}.values()), _PER_SET
            )
        vectors = list(encoder.sentence_vectors(texts))
        # A translation learns the vector of its English original, which the encoder reads best.
        rows = {row["id"]: row["text"] for row in load_set(corpus, "topic/sib200", "working")}
        english = {key: encoder.encode(text).sentence for key, text in rows.items() if key.startswith("en-")}
        texts += rows.values()
        vectors += [english[f"en-{document_of('topic/sib200', key)}"] for key in rows]
        kept.write_bytes(pickle.dumps((texts, vectors)))
    texts, vectors = pickle.loads(kept.read_bytes())
    return texts, np.array(vectors)


def _page_sentences(corpus: Path, work: Path) -> list[str]:
    found = defaultdict(list)
    for page in parsed_pages(corpus, work):
        found[page.language] += [page.title, *page.prose[:40]]
    return [
        text
        for language, texts in found.items()
        for text in _sample(texts, _PER_LANGUAGE.get(language, _PER_OTHER_LANGUAGE))
    ]


def _sample(texts: list[str], count: int) -> list[str]:
    usable = sorted({text for text in texts if len(text) in _SENTENCE_CHARS})
    return random.Random(0).sample(usable, min(count, len(usable)))
