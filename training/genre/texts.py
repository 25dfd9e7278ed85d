"""The texts that train the type model: model-labelled pages of the corpus, and our own examples."""

import json
from dataclasses import dataclass
from pathlib import Path

from training.vectors.pages import parsed_pages

_HERE = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class Text:
    label: str
    language: str | None
    title: str
    text: str
    is_page: bool


def labelled_pages(corpus: Path, work: Path) -> list[Text]:
    lines = (_HERE / "labels.tsv").read_text(encoding="utf-8").splitlines()
    labels = dict(line.split("\t") for line in lines if not line.startswith("#"))
    by_url = {}
    for truth in sorted(corpus.glob("pages/*/truth.jsonl")):
        for row in map(json.loads, truth.read_bytes().splitlines()):
            if label := labels.get(f"{truth.parent.name}/{row['id']}"):
                by_url[row["url"]] = label
    pages = {page.url: page for page in parsed_pages(corpus, work) if page.url in by_url}
    return [Text(by_url[url], page.language, page.title, page.text, True) for url, page in pages.items()]


def examples() -> list[Text]:
    return [
        Text(label, file.stem, "", text, False)
        for file in sorted((_HERE / "examples").glob("*.txt"))
        for label, text in (line.split(": ", 1) for line in file.read_text(encoding="utf-8").splitlines())
    ]
