"""The texts that train the models of type and stance: labelled articles and pages of the corpus, and our examples."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evaluation.labelled_articles import labelled_articles
from evaluation.sets import load_set, read_jsonl
from training.datasets import training_pages
from training.vectors.pages import parsed_pages

_HERE = Path(__file__).parent
_KICKER = re.compile(r"\Aopinion: |: (?:our view|opposing view|column)\Z", re.IGNORECASE)
_STANCE_OF_TYPE = {"report": "neutral", "reference": "neutral", "promotion": "supportive"}
SIDED = "sided"
"""The stance of a piece that takes a side which nobody has labelled."""


@dataclass(frozen=True, slots=True)
class Text:
    label: str
    """Its type."""
    language: str | None
    title: str
    text: str
    source: Literal["article", "opinion_page", "page", "example"]
    group: str
    """Texts of one group, such as a site, are held out together."""
    stance: str | None = None
    url: str | None = None


def labelled_texts(corpus: Path, work: Path) -> list[Text]:
    rows = labelled_articles(corpus, work)
    articles = [
        Text(
            row["type"],
            row["language"],
            row["title"] or "",
            row["text"],
            "article",
            row["site"],
            row["stance"],
            row["url"],
        )
        for row in rows
    ]
    measured = [row for file in corpus.glob("sheets/*.jsonl.gz") for row in read_jsonl(file)]
    pages = _pages(corpus, work, left_out={row["id"] for row in (*rows, *measured)})
    return [*articles, *_opinion_pages(corpus), *pages, *examples()]


def _pages(corpus: Path, work: Path, left_out: set[str]) -> list[Text]:
    types, sides = _read_labels("labels.tsv"), _read_labels("sides.tsv")
    by_url = {page.url: page for page in parsed_pages(corpus, work)}
    texts = []
    for row in training_pages(corpus):
        name = f"{row['set']}/{row['id']}"
        if name in types and name not in left_out and (page := by_url.pop(row["url"], None)):
            stance = sides.get(name) or _stance_of(types[name])
            texts.append(Text(types[name], page.language, page.title, page.text, "page", row["site"], stance, page.url))
    return texts


def _opinion_pages(corpus: Path) -> list[Text]:
    """A title loses its "Opinion:", which would give the answer away. Each outlet has both news and opinion."""
    sides, texts = _read_labels("sides.tsv"), []
    for row in load_set(corpus, "article_stance/opinion_pages", "working"):
        kind = "opinion" if row["label"] == "opinion" else "report"
        stance = sides.get(f"opinion_pages/{row['id']}") or _stance_of(kind)
        texts.append(
            Text(kind, "en", _KICKER.sub("", row["title"]), row["text"], "opinion_page", row["source"], stance)
        )
    return texts


def examples() -> list[Text]:
    return [
        Text(label, file.stem, "", text, "example", text, _stance_of(label))
        for file in sorted((_HERE / "examples").glob("*.txt"))
        for label, text in (line.split(": ", 1) for line in file.read_text(encoding="utf-8").splitlines())
    ]


def _stance_of(kind: str) -> str | None:
    return SIDED if kind in ("opinion", "review") else _STANCE_OF_TYPE.get(kind)


def _read_labels(name: str) -> dict[str, str]:
    lines = (_HERE / name).read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
