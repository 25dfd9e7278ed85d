"""Whether salience, as `parcferme.deconstruct_text` gives it, ranks claims above other sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from evaluation.figures import Figure
from evaluation.product import fields_of, points_of
from evaluation.selection import Selection


def figures(selection: Selection) -> Iterator[Figure]:
    """The baseline puts every sentence with a digit first, and the longer before the shorter."""
    for name, rows in selection.text_sets("claims"):
        texts, truths = [row["text"] for row in rows], [row["label"] == "claim" for row in rows]
        if not any(truths):
            continue
        saliences = [max((point["salience"] for point in points_of(fields_of(text))), default=0) for text in texts]
        baseline = average_precision([any(map(str.isdigit, text)) + len(text) / 10_000 for text in texts], truths)
        top = sorted(zip(saliences, truths, texts, strict=True), reverse=True)[: sum(truths)]
        errors = [f"no claim, but salience {salience}: {text}" for salience, is_claim, text in top if not is_claim]
        ours = average_precision(saliences, truths)
        yield Figure(name, "average_precision", ours, len(rows), {"baseline": baseline}, errors)
        yield Figure(name, "coverage", sum(map(bool, saliences)) / len(rows), len(rows))


def average_precision(scores: Sequence[float], truths: Sequence[bool]) -> float:
    """Rows of equal score are passed together, so the order of the file does not matter."""
    seen = hits = 0
    total = 0.0
    for _, tied in groupby(sorted(zip(scores, truths, strict=True), reverse=True), key=lambda pair: pair[0]):
        group = [truth for _, truth in tied]
        seen, hits = seen + len(group), hits + sum(group)
        total += sum(group) * hits / seen
    return total / hits
