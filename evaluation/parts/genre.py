"""Type and purpose, as `deconstruct_text` gives them. A record without a sheet is an abstention."""

from pathlib import Path

import parcferme
from evaluation.sets import Answer, Figure, Half, label_figure, load_set
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.evidence import Found
from parcferme.model.record import Sheet

_TARGETS = {"type": 0.60, "purpose": 0.70}
_COUNTS_AS = {"analysis": "opinion", "live": "report"}


def figures(corpus: Path, half: Half, encoder: Encoder | None) -> list[Figure]:
    """Both tiers give the same: the encoder is not used for these fields."""
    found = []
    for name in ("ftd", "core"):
        rows = {field: load_set(corpus, f"{field}/{name}", half) for field in _TARGETS}
        texts = {row["text"] for field_rows in rows.values() for row in field_rows}
        sheets = {text: parcferme.deconstruct_text(text).sheet for text in texts}
        for field, target in _TARGETS.items():
            answers = [_answer(row["label"], sheets[row["text"]], field) for row in rows[field]]
            found.append(label_figure(field, name, "macro-F1", answers, target))
    return found


def _answer(truth: str, sheet: Sheet | None, field: str) -> Answer:
    given = getattr(sheet, field) if sheet else None
    if not isinstance(given, Found):
        return Answer(truth, None)
    return Answer(truth, _COUNTS_AS.get(given.value, given.value), given.confidence)
