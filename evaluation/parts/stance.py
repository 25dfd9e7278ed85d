"""The side that a whole article takes, as `parcferme.deconstruct_text` gives it."""

from collections.abc import Iterator

from evaluation.figures import Check, Figure, shares
from evaluation.labels import accuracy, label_figures, macro_f1
from evaluation.product import answer_of, fields_of
from evaluation.selection import Selection


def figures(selection: Selection) -> Iterator[Figure]:
    for name, rows in selection.text_sets("article_stance"):
        answers = [answer_of(fields_of(row["text"], row["title"]), "stance", row["label"], row["id"]) for row in rows]
        if name == "opinion_pages":  # Its labels say which section an article is from, not which side it takes.
            checks = (
                Check("opinions_given_a_side", a.given not in (None, "neutral"), f"{a.id}: {a.given}")
                if a.truth == "opinion"
                else Check("reports_neutral", a.given == "neutral", f"{a.id}: {a.given}")
                for a in answers
            )
            yield from shares(name, checks)
        else:
            yield next(label_figures(name, "stance", macro_f1, answers))
            yield from label_figures(name, "stance", accuracy, answers)
