"""The figures of `sheets` on the labelled part of the articles that the models learn from, so they are too high."""

from collections.abc import Iterator

from evaluation.figures import Figure
from evaluation.labelled_articles import labelled_articles
from evaluation.parts.sheets import sheet_figures
from evaluation.selection import Selection

NAME = "training_data"


def figures(selection: Selection) -> Iterator[Figure]:
    if selection.includes(NAME):
        rows = selection.sampled(labelled_articles(selection.corpus))
        yield from sheet_figures(NAME, [row | {"text": row["text"][: row["labelled_to"]]} for row in rows])
