"""The summary that `parcferme.deconstruct_text` gives, against people's summaries."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from evaluation.figures import Figure
from evaluation.product import fields_of, value_of
from evaluation.selection import Selection

BASELINE_WORDS = 50


def figures(selection: Selection) -> Iterator[Figure]:
    """The baseline is the text's first words. A summary that scores under it is listed as an error."""
    for name, rows in selection.text_sets("summary"):
        summaries = [value_of(fields_of(row["text"], row.get("title")), "summary") or "" for row in rows]
        ours = [rouge_1(summary, row["summary"]) for summary, row in zip(summaries, rows, strict=True)]
        baseline = [rouge_1(" ".join(row["text"].split()[:BASELINE_WORDS]), row["summary"]) for row in rows]
        errors = [f"{row['id']}: {summaries[at]}" for at, row in enumerate(rows) if ours[at] < baseline[at]]
        yield Figure(name, "rouge_1", fmean(ours), len(rows), {"baseline": fmean(baseline)}, errors)
        yield Figure(name, "coverage", fmean(map(bool, summaries)), len(rows))


def rouge_1(summary: str, reference: str) -> float:
    """The F score of the words in common, in lower case, with no stemming."""
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (summary, reference))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())
