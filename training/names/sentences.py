"""Chooses the sentences for the teachers.

The teachers are slow, so a sentence is kept mainly if its capitalised words are rare among those before it.
"""

import random
import re
from collections import Counter
from pathlib import Path

from evaluation.sets import load_set
from training.vectors.pages import parsed_pages

_CAPITALISED = re.compile(r"(?<= )[A-ZÀ-ÖØ-Þ]\w+")
_PER_PAGE = {"en": 16, "de": 12}
_PER_PAGE_IF_RARE = 80
_PLAIN_SHARE = 0.04
"""Of sentences with nothing new, which teach what is not a name."""


def chosen(sentences: list[tuple[str, str]]) -> list[tuple[str, str]]:
    draw, seen, kept = random.Random(0), Counter[str](), []
    draw.shuffle(sentences)
    for language, text in sentences:
        words = _CAPITALISED.findall(text)
        if sum(1 / (1 + seen[word]) for word in words) > len(text) / 160 or draw.random() < _PLAIN_SHARE:
            seen.update(words)
            kept.append((language, text))
    return kept


def sentences_to_label(corpus: Path, work: Path, languages: tuple[str, ...]) -> list[dict]:
    found = {("en", row["text"]) for row in load_set(corpus, "stance/newsmtsc", "working")[::2]}
    for page in parsed_pages(corpus, work):
        named = [text for text in page.prose[:150] if _CAPITALISED.search(text)]
        found.update((page.language, text) for text in named[: _PER_PAGE.get(page.language, _PER_PAGE_IF_RARE)])
        found.update((page.language, text) for text in [page.title, *page.prose[:2]])
    fitting = sorted(row for row in found if row[0] in languages and 20 < len(row[1]) < 300)
    return [{"language": language, "text": text} for language, text in chosen(fitting)]
