"""Top-level domains, as `parcferme.deconstruct_text` gives them from the text alone."""

from collections.abc import Iterator

from evaluation.figures import Figure
from evaluation.labels import Answer, accuracy, label_figures
from evaluation.product import answer_of, fields_of
from evaluation.selection import Selection
from evaluation.sets import Row
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy

SIB_LABELS = {
    "entertainment": "entertainment",
    "health": "health",
    "politics": "politics",
    "science/technology": "science-technology",
    "sports": "sport",
    "travel": "travel",
}
"""Geography is no domain of ours, so its rows are left out."""
_LABELS = SIB_LABELS | {"business": "business", "technology": "technology"}


def figures(selection: Selection) -> Iterator[Figure]:
    for _, name, rows in selection.text_sets_by_language("topic"):
        if answers := [answer(row) for row in rows if row["label"] != "geography"]:
            yield from label_figures(name, "domain", accuracy, answers)


def answer(row: Row) -> Answer:
    """An article's first paragraph is its headline. The confidence is that of the most exact label given."""
    title, _, body = row["text"].partition("\n\n")
    fields = fields_of(body, title) if body.strip() else fields_of(title)
    return answer_of(fields, "domain", default_taxonomy().paths[_LABELS[row["label"]]][0], row["id"])
