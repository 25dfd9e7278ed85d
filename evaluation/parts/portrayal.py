"""How one sentence portrays a person. Records do not show this step of stance, so it is called directly."""

from collections.abc import Iterator

from evaluation.figures import Figure
from evaluation.labels import Answer, label_figures, macro_f1
from evaluation.selection import Selection
from parcferme.analyse.deconstruct.stance.portrayal import LABELS, Target, portrayals
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.vectors.encoder import encoder_for
from parcferme.settings.loading import load_settings

_BATCH = 64


def figures(selection: Selection) -> Iterator[Figure]:
    """The models were trained on the working half, so only the reported half says how good they are."""
    encoder = encoder_for(load_settings({}))
    for name, rows in selection.text_sets("stance"):
        targets = [Target(row["text"], tuple(row["span"])) for row in rows]
        batches = (targets[at : at + _BATCH] for at in range(0, len(rows), _BATCH))
        found = [probabilities for batch in batches for probabilities in portrayals(batch, Language("en"), encoder)]
        answers = [
            Answer(row["label"], LABELS[probabilities.argmax()], float(probabilities.max()), row["id"])
            for row, probabilities in zip(rows, found, strict=True)
        ]
        yield from label_figures(name, "portrayal", macro_f1, answers)
