"""The corpus's sets that weights are trained on. A set is named by its path in the corpus."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from evaluation.pages import read_rows
from evaluation.sets import Row
from parcferme.analyse.weights.manifest import sha256_of

PAGE_SETS = ("pages/fundus", "pages/readability", "pages/trafilatura", "pages/wcxb", "pages/zyte")
BODY_SETS = (*PAGE_SETS, "pages/fresh", "pages/indic")
ARTICLE_SETS = (
    *(f"pages/{name}" for name in ("fresh", "fundus", "indic", "near_misses", "wild", "zyte")),
    "text/stories/ntrex",
)
"""Where the texts of `evaluation.labelled_articles` come from."""
VERDICT_SETS = (*BODY_SETS, "pages/near_misses", "pages/walls", "pages/wild")
_NAME_LICENCES = {
    "CC-BY-4.0": ("btc", "germeval", "ilner", "wikigold"),
    "CC-BY-SA-4.0": ("bosque", "ewt", "hiner", "pud", "turkish"),
    "MIT": ("crossner", "factrueval", "idner", "nepali", "redocred"),
}
NAME_SETS = {f"text/entities/{name}": licence for licence, names in _NAME_LICENCES.items() for name in names}
_TEXT_LICENCES = {
    **NAME_SETS,
    "text/article_stance/opinion_pages": "Apache-2.0",
    "text/stories/meantime": "Apache-2.0",
    "text/stories/ntrex": "CC-BY-SA-4.0",
    "text/stance/newsmtsc": "MIT",
    "text/topic/sib200": "CC-BY-SA-4.0",
}


def training_pages(corpus: Path, sets: tuple[str, ...] = PAGE_SETS) -> Iterator[Row]:
    return (row for row in read_rows(corpus / "pages") if f"pages/{row['set']}" in sets)


def path_of(corpus: Path, name: str) -> Path:
    return corpus / (name if name.startswith("pages/") else f"{name}.jsonl.gz")


def describe_set(corpus: Path, name: str) -> dict[str, str]:
    """For the manifest. A set of pages has the digest of its files' digests, in the order of their paths."""
    path = path_of(corpus, name)
    if not name.startswith("pages/"):
        return {"name": name, "split": "working half", "licence": _TEXT_LICENCES[name], "sha256": sha256_of(path)}
    files = [*sorted(path.glob("pages/*.html.gz")), path / "truth.jsonl"]
    digest = sha256("".join(map(sha256_of, files)).encode()).hexdigest()
    return {"name": name, "split": "all", "licence": "each page is its publisher's", "sha256": digest}
