"""Top-level domains against people's labels, from the text alone, as `deconstruct_text` gives them."""

import os
from pathlib import Path
from unittest.mock import patch

import parcferme
from evaluation.sets import Answer, Figure, Half, Row, label_figure, load_set
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.evidence import Domain

SIB_LABELS = {
    "entertainment": "entertainment",
    "health": "health",
    "politics": "politics",
    "science/technology": "science-technology",
    "sports": "sport",
    "travel": "travel",
}
"""Geography is no domain of ours."""
_LABELS = SIB_LABELS | {"business": "business", "technology": "technology"}


def figures(corpus: Path, half: Half, encoder: Encoder | None) -> list[Figure]:
    news = load_set(corpus, "topic/masakhanews", half)
    sib = [row for row in load_set(corpus, "topic/sib200", half) if row["label"] in SIB_LABELS]
    with patch.dict(os.environ, PARCFERME_TIER="models" if encoder else "default"):
        articles = {language: [answer(row) for row in news if row["language"] == language] for language in ("en", "fr")}
        found = [
            label_figure("domain", "masakhanews en+fr", "accuracy", articles["en"] + articles["fr"], 0.85),
            *(label_figure("domain", f"masakhanews {code}", "accuracy", rows, 0.85) for code, rows in articles.items()),
        ]
        for language in sorted({row["language"] for row in sib}):
            answers = [answer(row) for row in sib if row["language"] == language]
            target = 0.75 if language in ("en", "hi") else None
            found.append(label_figure("domain", f"sib200 {language}", "accuracy", answers, target))
    return found


def answer(row: Row) -> Answer:
    """An article's first paragraph is its headline. The confidence is that of the most exact label given."""
    title, _, body = row["text"].partition("\n\n")
    record = parcferme.deconstruct_text(body, title) if body.strip() else parcferme.deconstruct_text(title)
    truth = default_taxonomy().paths[_LABELS[row["label"]]][0]
    if record.sheet and isinstance(domain := record.sheet.domain, Domain):
        return Answer(truth, domain.path[0], domain.confidence)
    return Answer(truth, None)
