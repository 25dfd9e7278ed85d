"""How a sentence portrays a target, on NewsMTSC. No set measures an article's overall stance."""

from pathlib import Path

from evaluation.sets import Answer, Figure, Half, label_figure, load_set
from parcferme.analyse.deconstruct.stance.portrayal import LABELS, Target, portrayals
from parcferme.analyse.text.vectors.encoder import Encoder

_BATCH = 64


def figures(corpus: Path, half: Half, encoder: Encoder | None) -> list[Figure]:
    """The models were trained on the working half, so only the reported half says how good they are."""
    rows = load_set(corpus, "stance/newsmtsc", half)
    targets = [Target(row["text"], tuple(row["span"])) for row in rows]
    found = [row for at in range(0, len(rows), _BATCH) for row in portrayals(targets[at : at + _BATCH], "en", encoder)]
    answers = [
        Answer(row["label"], LABELS[chances.argmax()], float(chances.max()))
        for row, chances in zip(rows, found, strict=True)
    ]
    return [label_figure("portrayal", "newsmtsc", "macro-F1", answers, 0.72 if encoder else 0.65)]
