"""The model-labelled news articles, as the names' recipes read them."""

from pathlib import Path
from zlib import crc32

from evaluation.labelled_articles import labelled_articles
from evaluation.sets import Row
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.names.mentions import NAME_KINDS
from parcferme.analyse.text.names.tagger import KINDS
from training.names.examples import Example

FOLDS = 3


def news(corpus: Path, work: Path) -> list[Row]:
    """Each `text` is cut to its labelled part. The articles of one site share a `fold`."""
    return [
        row | {"text": row["text"][: row["labelled_to"]], "fold": crc32(row["site"].encode()) % FOLDS}
        for row in labelled_articles(corpus, work)
        if Language(row["language"]).covers("entities")
    ]


def fold_folder(work: Path, fold: int) -> Path:
    """For the weights that never saw that fold's articles."""
    folder = work / f"names-fold-{fold}"
    folder.mkdir(exist_ok=True)
    return folder


def example_of(row: Row) -> Example:
    text = row["text"]
    names = [(*span, KINDS[NAME_KINDS.index(each["kind"])]) for each in row["entities"] for span in each["mentions"]]
    names += [(start, end, "MISC") for start, end in row["other_name_spans"] if not text[start:end].islower()]
    apart: list[tuple[int, int, str]] = []
    for name in sorted(names):
        if not apart or apart[-1][1] <= name[0]:
            apart.append(name)
    return Example(row["language"], text, apart)
