"""Type and purpose, as `parcferme.deconstruct_text` gives them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from evaluation.figures import Figure
from evaluation.labels import label_figures, macro_f1
from evaluation.product import answer_of, fields_of
from evaluation.selection import Selection

_COUNTS_AS: dict[str | None, str] = {"analysis": "opinion", "live": "report"}
"""The sets lack these two types."""


def figures(selection: Selection) -> Iterator[Figure]:
    read_once = cache(fields_of)  # The sets for type and for purpose hold the same texts.
    for field in ("type", "purpose"):
        for name, rows in selection.text_sets(field):
            answers = [answer_of(read_once(row["text"]), field, row["label"], row["id"]) for row in rows]
            answers = [replace(answer, given=_COUNTS_AS.get(answer.given, answer.given)) for answer in answers]
            yield from label_figures(name, field, macro_f1, answers)
