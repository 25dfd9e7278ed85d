"""The summary that `parcferme.deconstruct_text` gives, against people's summaries."""

import re
from collections import Counter
from pathlib import Path
from statistics import fmean

import parcferme
from evaluation.sets import Figure, Half, load_set
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.reasons import Reason
from parcferme.model.record import Sheet

BASELINE_WORDS = 50


def figures(corpus: Path, half: Half, encoder: Encoder | None) -> list[Figure]:
    """The target is the baseline: the text's first words. The summary does not use the encoder."""
    rows = load_set(corpus, "summary/gum", half)
    summaries = [summary_of(row["text"]) for row in rows]
    score = fmean(rouge_1(summary, row["summary"]) for summary, row in zip(summaries, rows, strict=True))
    baseline = fmean(rouge_1(" ".join(row["text"].split()[:BASELINE_WORDS]), row["summary"]) for row in rows)
    return [Figure("summary", "gum", "ROUGE-1 F", score, len(rows), baseline, baseline, fmean(map(bool, summaries)))]


def sheet_of(text: str) -> Sheet | None:
    """None if the text gives no sheet. A broken line is an error, not a low score."""
    record = parcferme.deconstruct_text(text)
    if record.fault and record.fault.reason in (Reason.INTERNAL_ERROR, Reason.MODEL_ERROR):
        raise RuntimeError("\n".join(record.fault.observed))
    return record.sheet


def summary_of(text: str) -> str:
    sheet = sheet_of(text)
    return (sheet.summary.value if sheet else None) or ""


def rouge_1(summary: str, reference: str) -> float:
    """The F score of the words in common, in lower case, with no stemming."""
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (summary, reference))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())
