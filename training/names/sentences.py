"""Choose the sentences for the teacher: `python -m training.names.sentences CORPUS WORK LANGUAGE... > OUT.jsonl`.

The teacher's time is short, so a sentence comes early if its capitalised words have seldom been seen before it.
"""

import argparse
import json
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("languages", nargs="+")
    args = parser.parse_args()
    found = {("en", row["text"]) for row in load_set(args.corpus, "stance/newsmtsc", "working")[::2]}
    for page in parsed_pages(args.corpus, args.work):
        named = [text for text in page.prose[:150] if _CAPITALISED.search(text)]
        found.update((page.language, text) for text in named[: _PER_PAGE.get(page.language, _PER_PAGE_IF_RARE)])
        found.update((page.language, text) for text in [page.title, *page.prose[:2]])
    fitting = sorted(row for row in found if row[0] in args.languages and 20 < len(row[1]) < 300)
    for language, text in chosen(fitting):
        print(json.dumps({"language": language, "text": text}))


if __name__ == "__main__":
    main()
